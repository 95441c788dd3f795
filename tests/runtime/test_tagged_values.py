"""Values keep their types on the way to being compared."""

from hypothesis import given
from hypothesis import strategies as st

from harness.compare.difference import same
from harness.runtime.tagged_values import as_effect, canonical, escape_tags

KEYS = st.sampled_from(["a", "$float", "$$float", "$int", "!datetime"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 1.0, 0.5, 2**53, 2**53 + 1, "1.0", "1", "a" * 3000, "a" * 3001]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=1),
    max_leaves=3,
)


@given(VALUES, VALUES)
def test_stored_values_are_equal_as_effects_only_if_they_are_the_same(one, other):
    assert same(as_effect(escape_tags(one)), as_effect(escape_tags(other))) == (repr(one) == repr(other))


@given(VALUES)
def test_a_canonical_value_stays_as_it_is(value):
    assert repr(canonical(canonical(value))) == repr(canonical(value))
