"""What a difference means, where that takes Airflow to say, and not just the two values."""

from msgspec.structs import replace

from harness._support.formats import Json
from harness.compare.difference import ABSENT, Difference
from harness.compare.indexed_dag import SCHEDULE_FIELDS, IndexedDag
from harness.reference.client import ReferenceClient

_IN_AIRFLOW = "The cause lies in Airflow, which neither sends this setting to an SDK nor fills it in."


def with_next_runs(
    found: list[Difference], expected: Json, actual: Json, reference: ReferenceClient
) -> list[Difference]:
    """Have each difference in the schedule say when the first runs would fire on each side."""
    if not any(each.field.startswith(SCHEDULE_FIELDS) for each in found):
        return found
    runs = _next_runs_compared(expected, actual, reference)
    return [
        replace(each, meaning=runs) if runs and each.field.startswith(SCHEDULE_FIELDS) else each
        for each in found
    ]


def _next_runs_compared(expected: Json, actual: Json, reference: ReferenceClient) -> str:
    expected_runs, actual_runs = reference.next_runs(expected, actual)
    if expected_runs != actual_runs:
        return f"Runs would fire at {_first_two(actual_runs)} instead of {_first_two(expected_runs)}."
    if not expected_runs:
        return ""
    return f"It is stored differently, but the runs fire alike: {_first_two(expected_runs)}."


def _first_two(runs: list[str]) -> str:
    return "; ".join(runs[:2]) or "no time"


def with_config_defaults(found: list[Difference], reference: ReferenceClient) -> list[Difference]:
    """Explain why a key that Airflow can fill in must be written exactly when the case sets it."""
    fields = {f"dag.{key}" for key in reference.config_defaults}

    def explain(difference: Difference) -> Difference:
        if difference.field in fields and difference.expected is ABSENT:
            meaning = "The case leaves it unset, so this value would overrule the deployment's setting."
        elif difference.field in fields and difference.actual is ABSENT:
            meaning = "The case sets it, but without it the deployment's setting would win."
        else:
            return difference
        return replace(difference, meaning=meaning)

    return list(map(explain, found))


def could_come_of_settings(found: list[Difference], expected: Json) -> bool:
    """Whether settings decide all these fields. It spares starting another Airflow to make sure."""
    task_defaults = [f"task.{key}" for key in IndexedDag(expected).client_defaults]
    return all(each.field.startswith(("dag.timetable", "dag.timezone", *task_defaults)) for each in found)


def blamed_on_airflow(found: list[Difference]) -> list[Difference]:
    """For a Dag that would be right but for the case's settings."""
    return [replace(each, meaning=f"{each.meaning} {_IN_AIRFLOW}".strip(), in_airflow=True) for each in found]
