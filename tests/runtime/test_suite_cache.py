"""The suite's cache of Python's effects."""

import msgspec
import pytest

from harness._support import cache
from harness.runtime.effect_model import Effect, Field
from harness.runtime.model import Scenario
from harness.runtime.suite import cache_key, cached_observation
from tests.runtime.support import shipped


def test_pythons_effects_are_cached_by_all_that_decides_them():
    entry = shipped()["runtime_variable_get"].entry
    changes = [{}, {"id": "other"}, {"variables": {}}, {"watch": ["listeners"]}, {"run": {"conf": {"a": 1}}}]
    assert len({cache_key(Scenario(entry | change)) for change in changes}) == len(changes)
    assert cache_key(Scenario(entry | {"covers": [], "edge": True})) == cache_key(Scenario(entry))


STATES = {"place": "probe", "field": {"kind": "states"}, "value": ["success"]}


@pytest.mark.parametrize(
    "reply",
    [
        7,
        [],
        {},
        {"probe": {"states": ["success"]}},
        [STATES],
        [STATES, {"place": "probe"}],
        [STATES | {"field": 1}],
    ],
)
def test_a_cached_reply_of_the_wrong_shape_counts_as_none(tmp_path, monkeypatch, reply):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))
    replies, scenario = cache.ReplyCache("namespace"), shipped()["runtime_failed"]
    replies.put(cache_key(scenario), reply)
    assert cached_observation(scenario, replies) is None

    effects = Effect("probe", Field("states"), ["failed"]), Effect("probe", Field("steps_begun"), [1])
    replies.put(cache_key(scenario), msgspec.to_builtins(effects))
    assert cached_observation(scenario, replies).effects == effects
