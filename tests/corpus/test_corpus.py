"""What must hold of the shipped cases, so that their outcomes mean what the matrix says."""

import re

import pytest

from harness._support.formats.schemas import shipped
from harness.cases.features import GROUPS, UPSTREAM_FEATURES, all_features
from harness.sdks.definition import shipped_sdks
from harness.sdks.serializer_limits import exceeded_limit
from tests.corpus.trial import PLAIN_FEATURES
from tests.helpers import ROOT
from tests.runtime.support import shipped as shipped_scenarios

#: The features without which an SDK cannot have a row. Any other row needs none.
FEATURES_OF_ROWS = {
    "dag-params": {"params"},
    "dag-callbacks": {"dag_callbacks"},
    "edge-labels": {"edge_labels"},
    "task-group": {GROUPS},
    "task-loops": {"loops", GROUPS},
    "if-else-branching": {"branch"},
    "switch-case-branching": {"switch"},
    "trigger-dag-run": {"trigger_dag_run"},
    "human-in-the-loop": {"hitl"},
    "asset-definition": {"inlets_outlets"},
    "asset-scheduling": {"asset_schedules"},
    "mapped-tasks/dag-definition": {"mapped_tasks"},
    "asset-inlets-outlets/dag-definition": {"inlets_outlets"},
    "task-callbacks/dag-definition": {"task_callbacks"},
}


@pytest.fixture(scope="module")
def required(corpus):
    return [case for case in corpus if not case.entry.get("edge")]


@pytest.fixture(scope="module")
def plain(corpus):
    """The valid Dags in upstream's vocabulary."""
    return [case.dag for case in corpus if case.features <= PLAIN_FEATURES and not case.twin]


def test_every_case_covers_a_row(corpus):
    assert [case.id for case in corpus if not case.entry.get("covers")] == []


def test_a_required_case_needs_only_the_features_of_its_row(required):
    assert [
        (case.id, row)
        for case in required
        for row in case.entry["covers"]
        if not case.features <= FEATURES_OF_ROWS.get(row, set())
    ] == []


def test_a_required_case_is_within_the_limits_of_every_program(required):
    limits = {sdk.id: sdk.serializer.limits for sdk in shipped_sdks() if sdk.serializer}
    assert all(limits[sdk] for sdk in ("go", "java", "ts"))
    assert [
        (case.id, sdk) for case in required for sdk in limits if exceeded_limit(limits[sdk], case.dag)
    ] == []


def test_a_required_native_scenario_asks_no_more_than_a_required_case():
    limits = [sdk.serializer.limits for sdk in shipped_sdks() if sdk.serializer]
    for scenario in (each for each in shipped_scenarios().values() if not each.info.edge):
        for case in scenario.dags:
            assert all(case.features <= FEATURES_OF_ROWS.get(row, set()) for row in scenario.info.covers)
            assert not any(exceeded_limit(each, case.dag) for each in limits), scenario.id


def test_a_twin_needs_what_its_invalid_case_needs(corpus):
    by_id = {case.id: case for case in corpus}
    pairs = [(case, by_id[case.twin]) for case in corpus if case.twin]
    assert [
        case.id
        for case, twin in pairs
        if not case.features <= twin.features or case.settings != twin.settings
    ] == []


def test_few_sets_of_settings_keep_a_run_quick(corpus):
    assert len({case.settings for case in corpus}) <= 8


def test_every_feature_has_a_case_and_is_documented(corpus):
    assert set().union(*(case.features for case in corpus)) == all_features()
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "fixtures.md").read_text()))
    assert all_features() - documented == set()


@pytest.mark.parametrize(
    ("definition", "specs"),
    [
        ("dag_spec", lambda case: [case.get("spec", {})]),
        ("task_spec", lambda case: [task.get("spec", {}) for task in case["tasks"]]),
        ("trigger", lambda case: [task.get("trigger_dag_run", {}) for task in case["tasks"]]),
        ("group_spec", lambda case: [g.get("spec", {}) for g in case.get("groups", ()) if type(g) is dict]),
    ],
)
def test_every_option_and_every_known_value_has_a_case(corpus, definition, specs):
    given = [item for case in corpus for spec in specs(case.dag) for item in spec.items()]
    options = shipped("cases")["$defs"][definition]["properties"]
    assert options.keys() - {key for key, _ in given} == set()
    known = [(key, value) for key, rule in options.items() for value in rule.get("examples", ())]
    assert [item for item in known if item not in given] == []


@pytest.mark.parametrize("key", ["group", "upstream", "then", "cases", "trigger_dag_run"])
def test_every_task_option_is_tried_on_every_kind_of_task(plain, key):
    tasks = [task for dag in plain for task in dag["tasks"]]
    of_kind = [task for task in tasks if key in task or key in task.get("branch", ())]
    assert options_set(of_kind) == options_set(tasks)


@pytest.mark.parametrize("schedule", [None, "@once", "@continuous", "@monthly", "15 4 * * *"])
def test_every_dag_option_is_tried_with_every_kind_of_schedule(plain, schedule):
    scheduled = [dag for dag in plain if dag.get("spec", {}).get("schedule") == schedule]
    assert options_set(scheduled) | {"schedule"} == options_set(plain)


def options_set(holders):
    return {option for holder in holders for option in holder.get("spec", ())}


def test_the_core_cases_suit_upstreams_own_tool(corpus):
    for case in (case for case in corpus if case.file.name == "test_dags.yaml"):
        assert case.features - {GROUPS} == set(case.entry.get("requires", ())) <= UPSTREAM_FEATURES
        assert (case.settings, case.twin) == ((), None)
