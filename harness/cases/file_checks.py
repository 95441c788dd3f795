"""Checking the entries of case files and scenario files alike: their schema, their sense, and their ids."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct

from harness._support.errors import InvalidFileError, Mistake
from harness._support.formats import Document, Keys

#: Mistakes in one entry, each with the keys that lead to it from there.
Mistakes = Iterator[tuple[Keys, str]]


class FileFormat(Struct, frozen=True):
    """A kind of file that holds one list of entries."""

    #: The name of its schema in ``schemas/``.
    schema: str
    list_key: str
    id_key: str
    #: What a message calls an id, such as "Dag id".
    id_name: str
    #: Finds what the schema cannot see. It is given only entries that fit the schema.
    check: Callable[[Any], Mistakes]


class Entry(Struct, frozen=True):
    """One item of a file's list, and where it is."""

    data: Any
    document: Document
    keys: Keys

    def mistake(self, keys: Keys, message: str) -> Mistake:
        return self.document.mistake([*self.keys, *keys], message)


def checked_entries(documents: Iterable[Document], file_format: FileFormat) -> dict[str, Entry]:
    """The entries of these files, by id. The mistakes of all the files are raised together."""
    entries: dict[str, Entry] = {}
    raise_mistakes(mistake for document in documents for mistake in _collect(document, file_format, entries))
    return entries


def raise_mistakes(mistakes: Iterable[Mistake]) -> None:
    """Raise the mistakes together, if there are any."""
    error = InvalidFileError(mistakes)
    if error.mistakes:
        raise error


def _collect(document: Document, file_format: FileFormat, entries: dict[str, Entry]) -> Iterator[Mistake]:
    """Add one file's entries to ``entries``, and yield its mistakes."""
    list_key = file_format.list_key
    if document.data in (None, {list_key: None}, {list_key: []}):
        yield document.mistake([], f"the file is empty. List at least one entry under `{list_key}:`.")
        return
    if broken := document.mistakes(file_format.schema):
        yield from broken
        return
    for index, data in enumerate(document.data[list_key]):
        entry = Entry(data, document, [list_key, index])
        for keys, message in file_format.check(data):
            yield entry.mistake(keys, message)
        name = data[file_format.id_key]
        first = entries.setdefault(name, entry)
        if first is not entry:
            place = f"{first.document.path}:{first.document.line(first.keys)}"
            message = f"the {file_format.id_name} {name!r} is already used at {place}. Rename one."
            yield entry.mistake([file_format.id_key], message)
