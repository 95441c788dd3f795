"""A difference, and how to find those between two JSON values."""

import json
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import itemgetter
from typing import Any

from msgspec import UNSET, Struct

from harness._support.formats import Json

#: Stands for a key that one side does not write. It is not null.
ABSENT: Any = UNSET
#: The name of a field, and its value on each side.
Mismatch = tuple[str, Any, Any]


class Difference(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One field in which an SDK departs from the reference. A side that lacks the field has no value."""

    #: Such as ``dag.timetable.__var.expression``, ``task.queue`` or ``group.tooltip``.
    field: str
    expected: Any = ABSENT
    actual: Any = ABSENT
    #: The id of the task or group that holds the field.
    at: str = ""
    #: What it means for a user, where we know.
    meaning: str = ""
    #: Whether it comes of a setting that Airflow does not send to an SDK.
    in_airflow: bool = False
    #: The reason of the known difference that excuses it, and that entry's link.
    known: str = ""
    link: str = ""


def same(left: Any, right: Any) -> bool:
    """Whether two JSON values are equal: numbers by exact value, and a boolean never as a number."""
    if left != right:
        return False
    # Python takes True for 1, so look at each pair of values that it has called equal.
    pairs = [(left, right)]
    for one, other in pairs:
        if type(one) is dict:
            pairs += [(value, other[key]) for key, value in one.items()]
        elif type(one) is list:
            pairs += zip(one, other, strict=True)
        elif (type(one) is bool) != (type(other) is bool):
            return False
    return True


def mismatches(field: str, left: Json, right: Json) -> Iterator[Mismatch]:
    """The innermost fields in which two objects differ, with both values.

    A list of plain values, or one that changed its length, differs as a whole.
    """
    if same(left, right):
        return
    for name, one, other in _unequal_parts(field, left, right):
        # DeepDiff takes 0.25 ms for even a small value, so it is not asked where there is only one way to go.
        while _has_parts(one, other) and len(parts := _unequal_parts(name, one, other)) == 1:
            [(name, one, other)] = parts
        if _has_parts(one, other):
            yield from _mismatches_inside(name, one, other)
        else:
            yield name, one, other


def _unequal_parts(field: str, left: Any, right: Any) -> list[Mismatch]:
    """The keys of two objects, or the items of two lists, that are not the same."""
    if type(left) is list:
        left, right = dict(enumerate(left)), dict(enumerate(right))
    parts = ((key, left.get(key, ABSENT), right.get(key, ABSENT)) for key in left | right)
    return [(member(field, key), one, other) for key, one, other in parts if not same(one, other)]


def _has_parts(left: Any, right: Any) -> bool:
    """Whether two values can be compared part by part."""
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and any(type(item) in (dict, list) for item in left)
    return type(left) is dict and type(right) is dict


class _WholeValues:
    """Has DeepDiff leave to ``same`` each value that has no parts, and skip the parts that are equal.

    By itself, DeepDiff either tells 2 from 2.0, or takes true for 1 and 2^53 for 2^53+1.
    """

    def match(self, level: Any) -> bool:
        return True

    def give_up_diffing(self, level: Any, diff_instance: Any) -> bool:
        if same(level.t1, level.t2):
            return True
        if _has_parts(level.t1, level.t2):
            return False
        diff_instance.custom_report_result("values_changed", level)
        return True


def _mismatches_inside(field: str, left: Any, right: Any) -> list[Mismatch]:
    # It takes a tenth of a second to import, which a run without such a difference is spared.
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    try:
        tree = DeepDiff(
            left,
            right,
            view="tree",
            custom_operators=[_WholeValues()],
            ignore_private_variables=False,  # Else it skips `__type` and `__var`.
            threshold_to_diff_deeper=0,  # Else it reports a much-changed object as a whole.
            zip_ordered_iterables=True,
        )
    except RecursionError:
        return [(field, left, right)]
    found = []
    for level in chain.from_iterable(tree.values()):
        one, other = (ABSENT if value is notpresent else value for value in (level.t1, level.t2))
        found.append((reduce(member, level.path(output_format="list"), field), one, other))
    return sorted(found, key=itemgetter(0))


def member(field: str, key: str | int) -> str:
    """The name of a key or an index inside a field."""
    if isinstance(key, int) or not (key.isidentifier() and key.isascii()):
        return f"{field}[{json.dumps(key, ensure_ascii=False)}]"
    return f"{field}.{key}" if field else key
