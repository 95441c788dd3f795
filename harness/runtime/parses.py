"""What parsing an SDK's bundle has shown: whether it replies, twice alike, and as its serializer does."""

import json
from collections.abc import Iterator, Mapping

from harness._support.formats import Json
from harness._support.text import show
from harness.compare.difference import ABSENT, Difference
from harness.compare.indexed_dag import IndexedDag, field_differences
from harness.compare.rules import PARSE_RULES, CaseContext, DagPair
from harness.runtime.effect_model import (
    UNLIKE_SERIALIZER,
    UNSTABLE_PARSE,
    VIOLATION,
    WRONG_FILE,
    Effect,
    Field,
    Violation,
)
from harness.runtime.job import Job
from harness.runtime.launch_files import read_journal
from harness.sdks.answers import Answer, Written
from harness.worker.models.parses import PARSE_FOLDER, PARSES_FILE, PROBE_FOLDER, DagVersion, Parses
from harness.worker.models.runtime import DEPLOYMENT, JOURNAL_FILE, place_name

_PLACE = place_name(DEPLOYMENT)


def read_parses(job: Job) -> Parses | None:
    """None for a job in which no bundle was parsed."""
    path = job.folder / PARSE_FOLDER / PARSES_FILE
    parses: Parses | None = json.loads(path.read_bytes()) if path.exists() else None
    return parses


def _has_failed(parses: Parses) -> bool:
    return bool(parses["first"]["import_errors"] and not parses["first"]["dags"])


def why_unsupported(job: Job, parses: Parses) -> str:
    """Why the parse shows nothing against the SDK, if it does not."""
    assert job.probe
    assert job.probe["bundle"]
    if _has_failed(parses) and not job.probe["bundle"]["declares_dags"]:
        # Such a probe was never asked to be parsed, and may itself be what fails.
        why = parses["first"]["import_errors"][0].strip().partition("\n")[0]
        return f"its bundle does not reply to Airflow's parse request: {why}"
    return read_journal(job.folder / PARSE_FOLDER / PROBE_FOLDER / JOURNAL_FILE, []).unsupported


def log_of_parse(parses: Parses) -> Iterator[str]:
    first = parses["first"]
    if first["import_errors"] or first["output"]:
        yield "Log of the parse:"
        yield from first["output"]
        yield from (f"Import error: {error}" for error in first["import_errors"])


def forbidden_effects(parses: Parses) -> Iterator[Effect]:
    """A parse that has failed, a Dag that names another file, and a Dag that changes between parses."""
    if _has_failed(parses):
        yield Effect(_PLACE, Field(VIOLATION), Violation.PARSE_FAILED.value)
    for dag_id, version in parses["first"]["dags"].items():
        if (named := version["serialized"]["dag"].get("relative_fileloc")) != version["file"]:
            yield Effect(_PLACE, Field(WRONG_FILE, dag_id), f"{show(named)}, not {show(version['file'])}")
    if parses["second"]:
        yield from _changes(parses["first"]["dags"], parses["second"]["dags"])


def _changes(first: Mapping[str, DagVersion], second: Mapping[str, DagVersion]) -> Iterator[Effect]:
    for dag_id in sorted({*first, *second}):
        if dag_id not in first or dag_id not in second:
            yield Effect(_PLACE, Field(UNSTABLE_PARSE, dag_id), ["only one parse has the Dag"])
        elif first[dag_id]["hash"] != second[dag_id]["hash"]:
            changes = field_differences(*(IndexedDag(each[dag_id]["serialized"]) for each in (first, second)))
            yield Effect(_PLACE, Field(UNSTABLE_PARSE, dag_id), sorted({each.field for each in changes}))


def unlike_serializer(
    parses: Parses, dag_id: str, answer: Answer, *, named_parameters: bool
) -> Iterator[Effect]:
    """A forbidden effect, if the bundle's Dag is not what the serializer writes for the same case."""
    found = ["the serializer does not write this Dag"]
    if isinstance(answer, Written):
        parsed = parses["first"]["dags"][dag_id]["serialized"]
        context = CaseContext(parameter_names=named_parameters)
        found = list(map(_in_words, _differences(answer.dag, parsed, parses["config_defaults"], context)))
    if found:
        yield Effect(_PLACE, Field(UNLIKE_SERIALIZER, dag_id), found)


def _differences(
    written: Json, parsed: Json, config_defaults: Mapping[str, object], case: CaseContext
) -> Iterator[Difference]:
    as_loaded = written | {"dag": {**config_defaults, **written["dag"]}}
    pair = DagPair(IndexedDag(as_loaded), IndexedDag(parsed), task_defaults={}, config_defaults={}, case=case)
    for rule in PARSE_RULES:
        rule.apply(pair)
    return field_differences(*pair.sides)


def _in_words(difference: Difference) -> str:
    written, parsed = (
        "absent" if each is ABSENT else show(each) for each in (difference.expected, difference.actual)
    )
    place = f" of {difference.at}" if difference.at else ""
    return f"{difference.field}{place}: {written} from the serializer, {parsed} from the bundle"
