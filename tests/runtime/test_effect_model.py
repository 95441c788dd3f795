"""The names of an effect's fields."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.runtime.effect_model import Field


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("states", Field("states")),
        ("xcom.", Field("xcom", "")),
        ("xcom.step1.log", Field("xcom", "step1.log")),
        ("launch12.finding", Field("finding", launch=12)),
        ("launch2.step10.log", Field("log", launch=2, step=10)),
    ],
)
def test_a_name_under_expect_is_the_field_that_has_that_name(name, field):
    assert (field.name, Field.from_name(name)) == (name, field)


@given(st.lists(st.sampled_from(["launch1", "launch2", "step01", "step1", "log", "", "\n"])).map(".".join))
def test_any_name_under_expect_is_reported_as_it_was_written(name):
    assert Field.from_name(name).name == name
