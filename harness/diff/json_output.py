"""What ``diff`` found, as JSON for a script. ``docs/diff.md`` describes the keys."""

from harness._support.formats import Json
from harness.compare.difference import ABSENT, Difference
from harness.diff.model import Comparison, DagComparison, DagStatus
from harness.diff.sides import Side
from harness.diff.team_airflow import Setting


def comparison_json(comparison: Comparison, settings: list[Setting]) -> Json:
    return {
        "same": comparison.same,
        "counts": {status.value: len(comparison.with_status(status)) for status in DagStatus},
        "dags": list(map(_dag_json, comparison.dags)),
        "stale_known_differences": [
            {"dag_id": each.case, "field": each.entry.field} for each in comparison.stale
        ],
        "left": source_json(comparison.left),
        "right": source_json(comparison.right),
        "settings": settings_json(settings),
    }


def side_json(side: Side, settings: list[Setting]) -> Json:
    """For a diff of one side alone."""
    return {
        "accepted": not side.import_errors,
        "dags": [{"dag_id": dag_id} for dag_id in side.dags],
        "left": source_json(side),
        "settings": settings_json(settings),
    }


def source_json(side: Side) -> Json:
    """All that a side holds besides its Dags."""
    return {
        "path": str(side.path),
        "kind": side.kind.value,
        "import_errors": side.import_errors,
        "lookups": [
            {"file": str(file), **each} for file, lookups in side.lookups.items() for each in lookups
        ],
        "outputs": {str(file): output for file, output in side.outputs.items()},
    }


def settings_json(settings: list[Setting]) -> Json:
    """A value that may be a secret is null."""
    return {setting.name: setting.value if setting.is_airflows else None for setting in settings}


def _dag_json(dag: DagComparison) -> Json:
    lists = {
        "differences": dag.counted,
        "known": dag.known,
        "from_airflow_version": dag.from_version,
        "check_by_hand": dag.by_hand,
        "language": dag.nothing_to_check,
    }
    head = {
        "dag_id": dag.ids.left,
        "right_dag_id": dag.ids.right,
        "status": dag.status.value,
        "may_come_from_airflow_version": dag.may_come_from_version,
    }
    return head | {key: list(map(_difference_json, differences)) for key, differences in lists.items()}


def _difference_json(difference: Difference) -> Json:
    values = {"left": difference.expected, "right": difference.actual}
    notes = {"meaning": difference.meaning, "reason": difference.known}
    return (
        {"field": difference.field, "at": difference.at}
        | {side: value for side, value in values.items() if value is not ABSENT}
        | {key: text for key, text in notes.items() if text}
    )
