"""A side of a diff: the Dags of a file or a Dags folder, or of several, and how they are read."""

import shutil
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from harness._support import progress
from harness._support.errors import HarnessError
from harness._support.formats import Json
from harness._support.formats.json_file import read_json
from harness._support.text import pluralize, show
from harness.diff.client import DiffClient
from harness.sdks.answers import Refused, Written, answer_in
from harness.worker.models.diff import DagFile, Lookup, OperatorDetails, ParsedDag, ParseReply


class SourceKind(StrEnum):
    PYTHON = "Python file"
    YAML = "YAML file"
    BUNDLE = "bundle"
    SAVED = "saved output"
    FOLDER = "Dags folder"
    SEVERAL = "several sources"


#: The program that Airflow runs each kind of bundle with. An executable needs none.
_BUNDLE_PROGRAMS = {".jar": "java", ".min.mjs": "node"}
_KINDS_BY_SUFFIX = {
    ".py": SourceKind.PYTHON,
    ".zip": SourceKind.PYTHON,
    ".yaml": SourceKind.YAML,
    ".yml": SourceKind.YAML,
}
_REMEDY_FOR_UNKNOWN_FILE = (
    "Give a Dags folder, a Dag file (.py, .yaml), a saved output (JSON), or a bundle under a name that "
    "Airflow parses: .jar, .min.mjs, or an executable without an extension."
)
_REMEDY_FOR_NO_DAG = {
    SourceKind.PYTHON: "Importing it must create one.",
    SourceKind.YAML: "It must name Airflow's schema of Dags in `$schema`.",
    SourceKind.BUNDLE: "It must declare one, not only task handlers.",
    SourceKind.SAVED: "Save the output again.",
    SourceKind.FOLDER: "Check its .airflowignore, and that it is the folder that holds the Dag files.",
}
_REMEDY_FOR_ERRORS = {
    SourceKind.BUNDLE: "Fix the bundle and pack it again. If it needs longer, see --timeout.",
    SourceKind.SAVED: "Fix the Dags and save the output again.",
}
_REMEDY_FOR_OTHER_ERRORS = (
    "Fix the file. If it lacks a module, see --python and --import-path; if a Variable, --variables; "
    "if it needs longer, --timeout."
)


class Source(Struct, frozen=True):
    """A file or a folder that a side is read from."""

    path: Path
    kind: SourceKind


class SourceDag(Struct, frozen=True):
    """One Dag, with all that its source tells about it."""

    kind: SourceKind
    #: ``{"__version": ..., "dag": {...}}``. Below that it may be malformed.
    serialized: Json
    #: By task id. Only a Python file has any.
    operators: dict[str, OperatorDetails] = {}
    #: The file that was parsed for it. A saved output has none.
    file: DagFile | None = None
    #: When that parse began and ended, in seconds since 1970.
    period: Sequence[float] = ()


class Side(Struct, frozen=True):
    """The Dags that were read, and what went wrong on the way."""

    #: For several sources, their paths in one.
    path: Path
    kind: SourceKind
    dags: dict[str, SourceDag] = {}
    #: By id, why a Dag is not among ``dags``: its SDK refused it, or Airflow would reject it.
    dag_errors: dict[str, str] = {}
    #: The errors that belong to no one Dag. Any number of Dags may be missing because of them.
    file_errors: list[str] = []
    #: By file: the Variables and Connections that it asked for.
    lookups: dict[Path, list[Lookup]] = {}
    #: By file: what it printed and logged, if it made no Dag.
    outputs: dict[Path, str] = {}

    @property
    def ids(self) -> list[str]:
        """Of every Dag, also of those with an error."""
        return [*self.dags, *self.dag_errors]

    @property
    def import_errors(self) -> list[str]:
        """The errors of both kinds, as the user is shown them."""
        of_dags = (f"The Dag {show(dag_id)} is refused: {why}" for dag_id, why in self.dag_errors.items())
        return [*self.file_errors, *of_dags]


def no_dags_error(side: Side) -> HarnessError:
    """The error for a side without a Dag, with all that may tell why."""
    if side.import_errors:
        remedy = _REMEDY_FOR_ERRORS.get(side.kind, _REMEDY_FOR_OTHER_ERRORS)
    else:
        remedy = _REMEDY_FOR_NO_DAG.get(side.kind, "Give each source alone to see why.")
    lookups = [each for asked in side.lookups.values() for each in asked]
    missing = [
        f"The {each['kind']} {show(each['name'])} is not set." for each in lookups if not each["found"]
    ]
    output = "\n".join([*side.outputs.values(), *dict.fromkeys(missing), *side.import_errors])
    return HarnessError(f"{side.path}: Airflow gets no Dag from it.", remedy, output=output)


def identify(path: Path) -> Source:
    """Find out what a file is. Like Airflow, this goes by its name. JSON is also known by its start."""
    return Source(path, _kind_of(path))


def _kind_of(path: Path) -> SourceKind:
    try:
        if path.is_dir():
            return SourceKind.FOLDER
        if path.is_fifo():  # A pipe can be read only once.
            return SourceKind.SAVED
        with path.open("rb") as file:
            start = file.read(1024).removeprefix(BOM_UTF8).lstrip()
    except OSError as error:
        raise HarnessError(f"{path}: cannot be read: {error.strerror}.", _REMEDY_FOR_UNKNOWN_FILE) from None
    if path.suffix in _KINDS_BY_SUFFIX:
        return _KINDS_BY_SUFFIX[path.suffix]
    if path.suffix.lower() == ".json" or start.startswith(b"{"):
        return SourceKind.SAVED
    if path.suffix and not path.name.endswith(tuple(_BUNDLE_PROGRAMS)):
        raise HarnessError(f"{path}: is no kind of file that holds Dags.", _REMEDY_FOR_UNKNOWN_FILE)
    _require_program(path)
    return SourceKind.BUNDLE


def _require_program(bundle: Path) -> None:
    for suffix, program in _BUNDLE_PROGRAMS.items():
        if bundle.name.endswith(suffix) and not shutil.which(program):
            raise HarnessError(
                f"{bundle}: Airflow runs a {suffix} bundle with `{program}`, which is not on PATH.",
                f"Install {program}, or add it to PATH.",
            )


def read_sides(sources: Sequence[Source], client: DiffClient) -> Side:
    """One side with the Dags of all these sources."""
    sides = [read_side(source, client) for source in dict.fromkeys(sources)]
    if len(sides) == 1:
        return sides[0]
    for side in sides:
        if not (side.dags or side.import_errors):
            raise no_dags_error(side)
    return _merged(Path(", ".join(str(side.path) for side in sides)), SourceKind.SEVERAL, sides)


def read_side(source: Source, client: DiffClient) -> Side:
    """Read a saved output, or have Airflow parse files, which executes them."""
    path, kind = source.path, source.kind
    if kind is SourceKind.SAVED:
        return saved_side(path, read_json(path))
    with progress.step(f"Parsing {path}"):
        if kind is SourceKind.FOLDER:
            return _read_folder(path, client)
        root = path.parent.resolve()
        file = DagFile(path=str(root / path.name), root=str(root), is_bundle=kind is SourceKind.BUNDLE)
        [(_, reply)] = client.parse([file])
    return parsed_side(path, kind, file, reply)


def _read_folder(folder: Path, client: DiffClient) -> Side:
    listed = client.list_files(folder)
    sides = [Side(folder, SourceKind.FOLDER, file_errors=listed["import_errors"])]
    with progress.step(pluralize(len(listed["files"]), "file"), total=len(listed["files"])) as advance:
        for file, reply in client.parse(listed["files"]):
            path = folder / Path(file["path"]).relative_to(file["root"])
            kind = SourceKind.BUNDLE if file["is_bundle"] else SourceKind.PYTHON
            try:
                sides.append(parsed_side(path, kind, file, reply))
            except HarnessError as error:
                sides.append(Side(path, kind, file_errors=[error.message]))
            advance(1)
    return _merged(folder, SourceKind.FOLDER, sides)


def _merged(path: Path, kind: SourceKind, sides: list[Side]) -> Side:
    merged = Side(path, kind)
    holders: dict[str, list[str]] = {}
    for side in sides:
        merged.dags.update(side.dags)
        merged.dag_errors.update(side.dag_errors)
        merged.lookups.update(side.lookups)
        merged.outputs.update(side.outputs)
        merged.file_errors.extend(f"{side.path}: {error}" for error in side.file_errors)
        for dag_id in side.ids:
            holders.setdefault(dag_id, []).append(str(side.path))
    for dag_id, paths in holders.items():
        if len(paths) > 1:
            merged.dags.pop(dag_id, None)
            merged.dag_errors[dag_id] = (
                f"{' and '.join(paths)} each have a Dag of this id, and Airflow keeps one."
            )
    return merged


def parsed_side(path: Path, kind: SourceKind, file: DagFile, reply: ParseReply) -> Side:
    """The side that one parsed file is."""
    side = _side_from_list(path, kind, reply["dags"], reply["import_errors"])
    if kind is SourceKind.BUNDLE:
        _reject_dags_of_other_files(side)
    return replace(
        side,
        dags={dag_id: replace(dag, file=file, period=reply["period"]) for dag_id, dag in side.dags.items()},
        lookups={path: reply["lookups"]} if reply["lookups"] else {},
        outputs={path: reply["output"]} if reply["output"] else {},
    )


def _reject_dags_of_other_files(bundle: Side) -> None:
    """Airflow believes what a bundle says of a Dag's file. No comparison can tell whether that is true."""
    for dag_id, dag in list(bundle.dags.items()):
        named = dag.serialized["dag"].get("relative_fileloc")
        if named != bundle.path.name:
            del bundle.dags[dag_id]
            bundle.dag_errors[dag_id] = (
                f"Its relative_fileloc is {show(named)}, and must be {show(bundle.path.name)}. "
                "Airflow starts the Dag's tasks from that file, and deactivates the Dag if there is none."
            )


def saved_side(path: Path, document: Any) -> Side:
    """The side in a ``DagFileParsingResult``, in one serialized Dag, or in a serializer's output."""
    dags: list[Any]
    match document:
        case {"serialized_dags": list(entries)}:
            dags = [entry.get("data") if isinstance(entry, dict) else entry for entry in entries]
            import_errors = _messages_in(document.get("import_errors"))
        case {"__version": int() | str(), "dag": dict()}:
            dags, import_errors = [document], []
        case dict():
            return _side_from_output(path, document)
        case _:
            raise _not_a_dag_error(path, document)
    parsed = [ParsedDag(serialized=dag, operators={}) for dag in dags]
    return _side_from_list(path, SourceKind.SAVED, parsed, import_errors)


def _messages_in(import_errors: Any) -> list[str]:
    if isinstance(import_errors, dict):
        return [str(message) for message in import_errors.values()]
    return [str(import_errors)] if import_errors else []


def _side_from_list(path: Path, kind: SourceKind, dags: list[ParsedDag], import_errors: list[str]) -> Side:
    side = Side(path, kind, file_errors=list(import_errors))
    ids = [_id_of(path, dag["serialized"]) for dag in dags]
    for dag_id, dag in zip(ids, dags, strict=True):
        side.dags[dag_id] = SourceDag(kind, dag["serialized"], dag["operators"])
    for dag_id, times in Counter(ids).items():
        if times > 1:
            del side.dags[dag_id]
            side.file_errors.append(f"More than one Dag has the id {show(dag_id)}, and Airflow keeps one.")
    return side


def _id_of(path: Path, serialized: Any) -> str:
    match serialized:
        case {"dag": {"dag_id": str(dag_id)}}:
            return dag_id
    raise _not_a_dag_error(path, serialized)


def _side_from_output(path: Path, output: Json) -> Side:
    side = Side(path, SourceKind.SAVED)
    for dag_id, entry in output.items():
        match answer_in(output, dag_id):
            case Written(serialized):
                side.dags[dag_id] = SourceDag(SourceKind.SAVED, serialized)
            case Refused(why):
                side.dag_errors[dag_id] = why
            case _:
                raise _not_a_dag_error(path, {dag_id: entry})
    return side


def _not_a_dag_error(path: Path, value: Any) -> HarnessError:
    return HarnessError(
        f"{path}: holds {show(value)} where a serialized Dag belongs.",
        'A saved output maps Dag ids to {"__version": 3, "dag": {...}}, or is a DagFileParsingResult.',
    )
