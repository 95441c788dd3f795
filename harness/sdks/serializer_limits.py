"""What an SDK's serializer program cannot read or build, through no fault of the SDK.

A limit is about the way from the case to the SDK's API, or from its result to the JSON file. What the SDK
then does with a value that reached it intact is never a limit.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from msgspec import Struct

from harness.cases.dump import dump_cases
from harness.cases.model import branch_targets, count_arguments, group_name
from harness.worker.models.cases import DagEntry, task_name
from harness.worker.models.tags import DATETIME, TIMEDELTA, tag_of

#: Up to here, a double holds every whole number.
_EXACT_IN_DOUBLE = 2**53
#: From here on, the common JSON writers give a double an exponent.
_PRINTED_WITH_EXPONENT = 1e21
_NANOSECONDS = 10**9
_BACKOFF = "retry_exponential_backoff"
#: ``str()`` of a datetime that has an offset.
_PYTHON_DATETIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.(?!0{6})\d{6})?[+-]\d\d:\d\d", re.ASCII)


class Limit(Struct, frozen=True):
    #: What the program cannot take. ``{}`` stands for the maximum of a counted limit.
    what: str
    #: How much of that a Dag holds.
    measure: Callable[[DagEntry], int]
    #: Whether ``sdk.yaml`` gives a maximum, rather than ``true`` for "none at all".
    counted: bool = False


def _options(dag: DagEntry) -> Iterator[tuple[str, Any]]:
    """Every option of the Dag, its groups, its tasks and their triggers."""
    yield from dag.get("spec", {}).items()
    for group in dag.get("groups", ()):
        if isinstance(group, dict):
            yield from group.get("spec", {}).items()
    for task in dag["tasks"]:
        yield from task.get("spec", {}).items()
        yield from task.get("trigger_dag_run", {}).items()


def _tagged(dag: DagEntry, tag: str) -> Iterator[Any]:
    return (value[tag] for _, value in _options(dag) if tag_of(value) == tag)


def _numbers(dag: DagEntry) -> Iterator[int | float]:
    """Every number in an option or a literal, at any depth."""
    left = [value for _, value in _options(dag)]
    left += [task.get(key) for task in dag["tasks"] for key in ("leading_literals", "literals")]
    while left:
        value = left.pop()
        if isinstance(value, dict | list):
            left += value.values() if isinstance(value, dict) else value
        elif type(value) in (int, float):
            yield value


def _repeats(items: Iterable[object]) -> bool:
    listed = list(items)
    return len(listed) > len(set(listed))


def _refers_to_decider(dag: DagEntry) -> bool:
    """Whether an edge, an argument or a choice names a condition or a switch."""
    deciders = {task_name(task) for task in dag["tasks"] if "branch" in task}
    if not deciders:
        return False
    ends = {end for edge in dag.get("order_edges", ()) for end in edge[:2]}
    named = ends - set(map(group_name, dag.get("groups", ())))
    for task in dag["tasks"]:
        named.update(task.get("upstream", ()), branch_targets(task))
    return not deciders.isdisjoint(named)


def _switch_between_deciders(dag: DagEntry) -> bool:
    """Whether a switch chooses between two conditions, or between two switches."""
    is_switch = {task_name(task): "cases" in task["branch"] for task in dag["tasks"] if "branch" in task}
    choices = (set(task["branch"].get("cases", ())) for task in dag["tasks"] if "branch" in task)
    return any(_repeats(is_switch[name] for name in names & is_switch.keys()) for names in choices)


def _option_bits(dag: DagEntry) -> int:
    """The width of the signed integer that holds every whole-number option."""
    numbers = (int(value) for key, value in _options(dag) if type(value) in (int, float) and key != _BACKOFF)
    return max((max(number, ~number).bit_length() + 1 for number in numbers), default=0)


def _misprinted(number: int | float) -> bool:
    """Whether its shortest digits, padded with zeros, spell a whole number other than itself."""
    padded = isinstance(number, float) and _EXACT_IN_DOUBLE < abs(number) < _PRINTED_WITH_EXPONENT
    return padded and Decimal(repr(number)) != Decimal(number)


def _truncated(seconds: float) -> bool:
    """Whether the duration overflows, or loses a digit, when a double is multiplied out to nanoseconds."""
    nanoseconds = float(seconds) * _NANOSECONDS
    return abs(nanoseconds) >= 2**63 or int(nanoseconds) != Decimal(repr(seconds)) * _NANOSECONDS


def _free_form_logical_date(dag: DagEntry) -> bool:
    dates = (value for key, value in _options(dag) if key == "logical_date" and isinstance(value, str))
    return not all(map(_PYTHON_DATETIME.fullmatch, dates))


LIMITS = {
    "arguments_per_task": Limit(
        "more than {} arguments for a task",
        lambda dag: max(map(count_arguments, dag["tasks"]), default=0),
        counted=True,
    ),
    "tasks_per_dag": Limit(
        "more than {} tasks in a Dag, deciders apart",
        lambda dag: sum("branch" not in task for task in dag["tasks"]),
        counted=True,
    ),
    "characters_per_dag": Limit(
        "a Dag of more than {:,} characters of YAML", lambda dag: len(dump_cases([dag])), counted=True
    ),
    "option_bits": Limit("a whole-number option of more than {} bits", _option_bits, counted=True),
    "large_integers": Limit(
        "a whole number past 2^53",
        lambda dag: any(type(number) is int and abs(number) > _EXACT_IN_DOUBLE for number in _numbers(dag)),
    ),
    "misprinted_floats": Limit(
        "a float past 2^53 that it would write as another whole number",
        lambda dag: any(map(_misprinted, _numbers(dag))),
    ),
    "null_options": Limit(
        "an option set to null", lambda dag: any(value is None for _, value in _options(dag))
    ),
    "boolean_backoff": Limit(
        f"true or false for {_BACKOFF}",
        lambda dag: any(key == _BACKOFF and isinstance(value, bool) for key, value in _options(dag)),
    ),
    "truncated_durations": Limit(
        "a duration that changes when it is multiplied out to nanoseconds",
        lambda dag: any(map(_truncated, set(_tagged(dag, TIMEDELTA)))),
    ),
    "microsecond_dates": Limit(
        "a date finer than a millisecond",
        lambda dag: any(re.search(r"\.\d{3}0*[1-9]", date) for date in _tagged(dag, DATETIME)),
    ),
    "free_form_logical_dates": Limit(
        "a logical_date that is not spelled like 2026-01-31 09:00:00+00:00", _free_form_logical_date
    ),
    "trigger_upstreams": Limit(
        "`upstream` on a trigger task",
        lambda dag: any("trigger_dag_run" in task and task.get("upstream") for task in dag["tasks"]),
    ),
    "repeated_upstreams": Limit(
        "the same upstream task twice among a task's arguments",
        lambda dag: any(_repeats(task["upstream"]) for task in dag["tasks"] if "upstream" in task),
    ),
    "decider_references": Limit("an edge or an argument that names a decider", _refers_to_decider),
    "switches_between_deciders": Limit(
        "a switch between two conditions, or between two switches", _switch_between_deciders
    ),
    "empty_switches": Limit(
        "a switch without cases",
        lambda dag: any(task.get("branch") == {"cases": []} for task in dag["tasks"]),
    ),
}


def exceeded_limit(limits: Mapping[str, int | bool], dag: DagEntry) -> str | None:
    """Why a program with these limits cannot be given this Dag, if it cannot."""
    for name, value in limits.items():
        limit = LIMITS[name]
        if value is not False and limit.measure(dag) > (value if limit.counted else 0):
            return f"its program cannot take {limit.what.format(value)}"
    return None
