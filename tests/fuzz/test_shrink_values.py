"""Simplifying one value."""

import json

import pytest

from harness.fuzz.shrink_values import simpler


@pytest.mark.parametrize(
    ("value", "shows", "simplest"),
    [
        ("x" * 5000, lambda text: len(text) > 4096, "a" * 4097),
        ("Daily \U0001f600 report", lambda text: not text.isascii(), "\u00e9"),
        (2**63 - 1, lambda number: number >= 2**31, 2**31),
        ({"k": [1, {"j": None}], "l": 2}, lambda value: "null" in json.dumps(value), None),
        ({"!timedelta": 198.447}, lambda value: value["!timedelta"] % 1, {"!timedelta": 0.5}),
        (
            {"!datetime": "1900-01-01T00:00:00-00:30"},
            lambda value: value["!datetime"].endswith("-00:30"),
            {"!datetime": "2026-01-01T00:00:00-00:30"},
        ),
    ],
    ids=["long", "awkward", "large", "nested", "duration", "date"],
)
def test_values_end_on_the_simplest_that_shows(value, shows, simplest):
    while better := list(filter(shows, simpler(value, any_type=simplest is None))):
        value = better[0]

    assert value == simplest
