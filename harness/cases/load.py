"""Finding case files, reading them, and selecting among their cases."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

from harness._support.errors import HarnessError, Mistake, suggest
from harness._support.files import DATA
from harness._support.formats import Document, read_yaml
from harness.cases.file_checks import Entry, FileFormat, checked_entries, raise_mistakes
from harness.cases.model import Case
from harness.cases.upstream import CHECKOUT_CASES, is_upstreams, upstream_cases
from harness.cases.validate import mistakes

#: The folder of ``fixtures/`` that holds runtime scenarios instead of Dags.
SCENARIOS = "runtime"

CASE_FILES = FileFormat("cases", list_key="dags", id_key="dag_id", id_name="Dag id", check=mistakes)


def yaml_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the YAML files below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = yaml_files_below(path) if path.is_dir() else [path]
        if not files:
            raise HarnessError(f"{path}: holds no .yaml file.", "Name a file of cases, or a folder of them.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def yaml_files_below(folder: Path) -> list[Path]:
    """Those that are not hidden, in order. A folder that does not exist has none."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def corpus_files(checkout: Path | None = None) -> list[Path]:
    """The shipped cases, and those of the checkout."""
    by_topic = [file for file in yaml_files_below(DATA / "fixtures") if file.parent.name != SCENARIOS]
    upstreams = [checkout / CHECKOUT_CASES] if checkout and (checkout / CHECKOUT_CASES).is_file() else []
    return [DATA / "test_dags.yaml", *by_topic, *upstreams]


def read_documents(paths: Iterable[Path]) -> list[Document]:
    """The YAML of these files, and of the files in these folders."""
    return [read_yaml(file, lenient=is_upstreams(file)) for file in yaml_files(paths)]


def load_cases(paths: Iterable[Path]) -> list[Case]:
    """Every case in these files and folders."""
    return cases_in(read_documents(paths))


def cases_in(documents: Iterable[Document], *, taken: Collection[str] = ()) -> list[Case]:
    """Every case in these files. Their mistakes are raised together, but a checkout's file has none.

    ``taken`` holds ids that are used outside these files, which a checkout's Dags must keep clear of.
    """
    documents = list(documents)
    upstreams = [document for document in documents if is_upstreams(document.path)]
    entries = checked_entries((document for document in documents if document not in upstreams), CASE_FILES)
    cases = [Case(entry.data, entry.document.path) for entry in entries.values()]
    for document in upstreams:
        cases += upstream_cases(document, cases, taken)
    raise_mistakes(_twin_mistakes(cases, entries))
    return cases


def _twin_mistakes(cases: list[Case], entries: dict[str, Entry]) -> Iterator[Mistake]:
    valid = {case.id for case in cases if case.twin is None}
    for case in cases:
        if case.twin is not None and case.twin not in valid:
            message = f"there is no valid case {case.twin!r}. {suggest(case.twin, valid)}"
            yield entries[case.id].mistake(["invalid", "twin"], message)


def matches(case_id: str, text: str) -> bool:
    """Whether ``-k TEXT`` selects the case."""
    return text.casefold() in case_id.casefold()


def passes_filters(case_id: str, texts: Collection[str]) -> bool:
    """Whether the case runs under these ``-k`` texts. Without any, every case does."""
    return not texts or any(matches(case_id, text) for text in texts)


def select(cases: Sequence[Case], wanted: Callable[[str], bool]) -> list[Case]:
    """The cases whose id is wanted, with the twins that make their refusals count."""
    ids = {name for case in cases if wanted(case.id) for name in (case.id, case.twin)}
    return [case for case in cases if case.id in ids]
