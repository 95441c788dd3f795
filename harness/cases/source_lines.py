"""The file and the line in which each case and scenario is written."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from harness._support.errors import HarnessError, InvalidFileError
from harness._support.formats import Document, Keys
from harness.cases.load import read_documents
from harness.cases.model import Case

_ID_KEYS = {"dags": "dag_id", "scenarios": "id"}


class Location(Struct, frozen=True):
    file: Path
    line: int


def locate_cases(ids: Collection[str], paths: Iterable[Path]) -> dict[str, Location]:
    """The location of each id that these files, or the files in these folders, hold."""
    return {
        name: Location(document.path.resolve(), document.line(keys))
        for name, document, keys in _entries(paths)
        if name in ids
    }


def mistake_in(case: Case, keys: Keys, message: str) -> HarnessError:
    """An error that points at these keys of a case, with their line if the file has the case's id."""
    for name, document, place in _entries([case.file] if case.file else []):
        if name == case.id:
            return InvalidFileError([document.mistake([*place, *keys], message)])
    return HarnessError(f"{case.id}: {message}")


def ids_in(paths: Iterable[Path]) -> set[str]:
    """The ids of the cases and scenarios in these files and folders, which are not checked."""
    return {name for name, _, _ in _entries(paths)}


def _entries(paths: Iterable[Path]) -> Iterator[tuple[str, Document, Keys]]:
    """The id of each case and scenario, its file, and the keys that lead to it there."""
    for document in read_documents(paths):
        for key, id_key in _ID_KEYS.items():
            entries = document.data.get(key) if isinstance(document.data, dict) else None
            for index, entry in enumerate(entries if isinstance(entries, list) else ()):
                if isinstance(entry, dict):
                    yield str(entry.get(id_key)), document, [key, index]
