"""A symptom is what stays the same about a difference from one Dag to the next.

That is its field, without ids and indexes, and the kind of change.
"""

import re
from collections import Counter
from enum import Enum
from math import isclose
from typing import Any

from msgspec import Struct

from harness.compare.difference import ABSENT, Difference
from harness.results.model import REJECTED, WHOLE_DAG

#: The factors between units of time, with their reciprocals.
_SCALES = [factor**power for factor in (60, 3600, 86400, 10**3, 10**6, 10**9) for power in (1, -1)]
#: What Airflow wraps a typed value in.
_WRAPPER = {"__type", "__var"}
#: Fields that are another's copy, or its details, with the field that they belong to.
_ALIASES = (
    (r"dag\.timetable\.__var\.timezone$", "dag.timezone"),
    (r"task\.partial_kwargs\.(\w+).*", r"task.\1"),
    (r"(dag\.tasks\.order|(dag|task|group)\.\w+).*", r"\1"),
    # The effects of a running task.
    (r"(launch\d+\.)?step\d+\.(\w+).*", r"step.\2"),
    (r"(launch\d+\.)?(?!dag\.|task\.|group\.|step\.)(\w+).*", r"\2"),
)
#: Effects with few values, each of which tells of another fault. ``finding`` holds a violation.
_TOLD_BY_VALUE = ("states", "finding")
#: Quotations, and words with a digit, a slash or an underscore: values, paths, addresses and ids.
_INCIDENTAL = re.compile(r"""(?<!\w)(["'`]).*?\1|\S*[\d/_]\S*""")


class Change(Enum):
    """How a value departs from Python's, worded to follow the field's name."""

    MISSING = "is missing"
    EXTRA = "is written, though Python leaves it out"
    FEWER = "lacks some items"
    MORE = "has items too many"
    REORDERED = "is in another order"
    SCALED = "is in another unit"
    ROUNDED = "is rounded"
    UNWRAPPED = "lacks the wrapper of __type and __var"
    RETYPED = "has another type"
    OTHER = "has another value"
    UNSTABLE = "changes from one call to the next"
    #: The Dag as a whole was refused, accepted, rejected or lost.
    OUTCOME = ""


#: A fault of these kinds lies in how a value is written, so it shows in any field that has such a value.
IN_ANY_FIELD = (Change.SCALED, Change.ROUNDED, Change.UNWRAPPED)


class Symptom(Struct, frozen=True):
    field: str
    change: Change
    #: What else tells it from others: the factor of a scaled value, or the gist of a message.
    detail: str = ""


def symptom_of(difference: Difference, output: str = "") -> Symptom:
    """``output`` is what the SDK said, which tells one refusal from another."""
    expected, actual = difference.expected, difference.actual
    if difference.field == WHOLE_DAG:
        # Airflow's loader words a fault after the colon in terms of the Dag.
        message = difference.meaning.partition(":")[0] if actual == REJECTED else output or difference.meaning
        return Symptom(WHOLE_DAG, Change.OUTCOME, f"{actual}: {gist(message)}")
    field = general_field(difference.field)
    if field in _TOLD_BY_VALUE and actual is not ABSENT:
        return Symptom(field, Change.OTHER, repr(actual))
    if _lost_its_wrapper(difference):
        return Symptom(field, Change.UNWRAPPED)
    if factor := scale_of(expected, actual):
        return Symptom(field, Change.SCALED, f"{factor:g}")
    if _is_rounded(expected, actual):
        return Symptom(field, Change.ROUNDED)
    return Symptom(field, _change(expected, actual))


def general_field(field: str) -> str:
    """The key of the Dag, task or group that a field lies in, such as ``dag.edge_info``."""
    for pattern, general in _ALIASES:
        if found := re.fullmatch(pattern, field, re.DOTALL):
            return found.expand(general)
    return field


def scale_of(expected: Any, actual: Any) -> float | None:
    """The factor between two numbers, if it is that between two units of time."""
    if not (_is_number(expected) and _is_number(actual)):
        return None
    if expected == 0 or max(abs(expected), abs(actual)) >= 1e200:  # A float could not hold the product.
        return None
    return next((factor for factor in _SCALES if isclose(expected * factor, actual, rel_tol=1e-6)), None)


def gist(message: str) -> str:
    """The words of a message that do not depend on the Dag. Of a long one, only the start and end count."""
    lines = [line for line in message.splitlines() if line.strip()]
    telling = "\n".join(line[:1000] for line in lines[:3] + lines[3:][-2:])
    return " ".join(dict.fromkeys(re.findall(r"[A-Za-z]{3,}", _INCIDENTAL.sub(" ", telling))))


def _is_rounded(expected: Any, actual: Any) -> bool:
    """Up or down, to a whole number or to thousandths."""
    if not (type(expected) is float and _is_number(actual)):
        return False
    return any(
        round(actual, digits) == actual != expected
        and round(expected, digits) != expected
        and expected - 10**-digits < actual < expected + 10**-digits
        for digits in (0, 3)
    )


def _lost_its_wrapper(difference: Difference) -> bool:
    if difference.actual is ABSENT:
        return difference.field.endswith(".__var")
    expected = difference.expected
    is_wrapped = isinstance(expected, dict) and expected.keys() == _WRAPPER
    return is_wrapped and expected["__var"] == difference.actual


def _change(expected: Any, actual: Any) -> Change:
    if actual is ABSENT:
        return Change.MISSING
    if expected is ABSENT:
        return Change.EXTRA
    if isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            return Change.FEWER if len(actual) < len(expected) else Change.MORE
        if Counter(map(repr, expected)) == Counter(map(repr, actual)):
            return Change.REORDERED
    is_same_type = type(expected) is type(actual) or (_is_number(expected) and _is_number(actual))
    return Change.OTHER if is_same_type else Change.RETYPED


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
