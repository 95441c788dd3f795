"""What a case needs of a program, and of its variables."""

import pytest

from harness.cases.features import feature_list, parse_features
from harness.cases.model import SYSTEM_ZONE, Case


@pytest.mark.parametrize(
    ("words", "has_groups"),
    [("", True), ("all", True), ("all,-all", True), ("-groups,all", False), ("-groups,groups", True)],
)
def test_groups_are_on_until_they_are_removed_by_name(words, has_groups):
    features = parse_features(words.split(","))

    assert ("groups" in features) == has_groups
    assert parse_features(feature_list(features)) == features


@pytest.mark.parametrize(
    ("groups", "needed"), [([], set()), (["g"], {"groups"}), ([{"id": "g"}], {"groups", "group_options"})]
)
def test_a_case_needs_groups_only_if_it_has_one(groups, needed):
    assert Case({"dag_id": "d", "tasks": [], "groups": groups}).features == needed


@pytest.mark.parametrize(("value", "zone"), [("system", SYSTEM_ZONE), ("System", SYSTEM_ZONE), ("UTC", None)])
def test_the_systems_zone_is_the_same_on_every_machine(value, zone):
    case = Case({"dag_id": "d", "tasks": [], "settings": {"core.default_timezone": value}})

    assert dict(case.settings).get("TZ") == zone
