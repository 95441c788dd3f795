"""Whole numbers that an SDK has turned into floats, in values that Airflow hands on to a user's code.

Elsewhere 5.0 equals 5. But a task that is given 5.0 cannot count to it, and a template renders it as "5.0".
The reverse is no difference: JavaScript cannot tell the two apart, and Go writes the float 5.0 as 5.
"""

from collections.abc import Iterator
from typing import Any

from harness._support.formats import Json
from harness.compare.difference import Difference, Mismatch, member
from harness.compare.indexed_dag import IndexedDag

#: The keys of a Dag, a task or a group that hold such values.
_HANDED_ON = ("params", "conf", "_arg_bindings", "expand_input")
#: Beyond this, a language that has only floats cannot write a whole number.
_LARGEST = 2**53
_MEANING = "A task is given a float in place of a whole number."


def turned_into_floats(expected: IndexedDag, actual: IndexedDag) -> Iterator[Difference]:
    """Each place where ``expected`` has a whole number, and ``actual`` the float of the same value."""
    yield from _in_part("dag", "", expected.dag, actual.dag)
    for kind, left, right in (
        ("task", expected.tasks, actual.tasks),
        ("group", expected.groups, actual.groups),
    ):
        for name, fields in left.items():
            yield from _in_part(kind, name, fields, right.get(name, {}))


def _in_part(kind: str, name: str, expected: Json, actual: Json) -> Iterator[Difference]:
    for key in _HANDED_ON:
        if key in actual and _holds_float(actual[key]):
            for found in _floats(member(kind, key), expected.get(key), actual[key]):
                yield Difference(*found, at=name, meaning=_MEANING)


def _holds_float(value: Any) -> bool:
    """It spares naming each field of a large Dag."""
    values = [value]
    for each in values:
        if type(each) is float:
            return True
        if type(each) in (dict, list):
            values += each.values() if type(each) is dict else each
    return False


def _floats(field: str, expected: Any, actual: Any) -> Iterator[Mismatch]:
    if type(expected) is int and type(actual) is float:
        if expected == actual and abs(expected) <= _LARGEST:
            yield field, expected, actual
    elif type(expected) is dict and type(actual) is dict:
        for key, value in expected.items():
            yield from _floats(member(field, key), value, actual.get(key))
    elif type(expected) is list and type(actual) is list and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from _floats(member(field, index), *pair)
