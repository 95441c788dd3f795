"""What the rules let pass, and the near misses that they must not."""

import json
import subprocess
import sys

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.cases.model import Case
from harness.compare.dags import Comparer
from harness.compare.difference import ABSENT, member, mismatches, same
from harness.results.model import differences_of
from harness.sdks.answers import Written
from harness.serialization.judge import Judge
from tests.compare.edits import edited
from tests.helpers.scripted import correct_answer

CASE = {
    "dag_id": "rules",
    "spec": {"max_active_runs": 16},
    "tasks": [
        {"task_id": "a", "spec": {"retries": 2}},
        {"task_id": "b", "upstream": ["a"], "literals": [[2, 2**53, True]]},
        {"task_id": "t", "trigger_dag_run": {"trigger_dag_id": "other"}},
    ],
}


@pytest.fixture
def fields_after(reference):
    def fields_after(edit, case=CASE):
        written = edited(correct_answer(reference, case), edit)
        result = Judge(reference).result(
            "sdk", Case(case), reference.expected_for(Case(case)), Written(written)
        )
        return [each.field for each in differences_of(result)]

    return fields_after


@pytest.mark.parametrize(
    "edit",
    [
        'a["retries"] = 2.0',
        'a.update(language="go", task_type="GoOperator", _task_module="elsewhere")',
        'bindings[0].update(name="rows", value_schema={"type": "integer"})',
        't["is_stub"] = True',
        'dag.update(fileloc="", relative_fileloc=".")',
        'envelope["client_defaults"] = {}',
    ],
)
def test_what_must_be_free_to_differ_passes(fields_after, edit):
    assert fields_after(edit) == []


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ('bindings[1]["value"][1] += 1', "task._arg_bindings[1].value"),
        ('bindings[1]["value"][0] = 2.0', "task._arg_bindings[1].value[0]"),
        ('bindings[1]["value"][2] = 1', "task._arg_bindings[1].value"),
        ('bindings[1]["name"] = bindings[0]["name"]', "task._arg_bindings[1].name"),
        ('bindings[0]["name"] = ""', "task._arg_bindings[0].name"),
        ('bindings[0]["task_id"] = "t"', "task._arg_bindings[0].task_id"),
        ('del a["is_stub"]', "task.is_stub"),
        ('a["task_type"] = ""', "task.task_type"),
        ('t["task_type"] = "GoOperator"', "task.task_type"),
        ('dag["max_active_tasks"] = 16', "dag.max_active_tasks"),
        ('del dag["max_active_runs"]', "dag.max_active_runs"),
        ('b["retries"] = 0', "task.retries"),
        ('a["has_retry_policy"] = True', "task.has_retry_policy"),
        ('envelope["client_defaults"] = {"tasks": {"retries": 2}}', "client_defaults"),
        ('envelope["client_defaults"] = {"tasks": {"_is_mapped": True}}', "client_defaults"),
        ('dag["relative_fileloc"] = "/bundles/app/etl"', "dag.relative_fileloc"),
        ('dag["relative_fileloc"] = "../etl"', "dag.relative_fileloc"),
        ('dag["relative_fileloc"] = ""', "dag.relative_fileloc"),
        ('dag["has_on_failure_callback"] = False', "dag.has_on_failure_callback"),
    ],
)
def test_a_near_miss_is_reported(fields_after, edit, field):
    assert set(fields_after(edit)) == {field}


def test_another_order_is_one_difference_and_the_comparison_goes_on(fields_after):
    assert fields_after('dag["tasks"].reverse(); a["retries"] = 3') == ["dag.tasks.order", "task.retries"]


def test_a_repeated_task_is_not_hidden_behind_its_first(fields_after):
    assert "dag.tasks" in fields_after('dag["tasks"].append(dag["tasks"][0])')


@pytest.mark.parametrize("edit", ["pass", 'del dag["fileloc"]', 'dag["fileloc"] = 1', 'dag["surplus"] = 1'])
def test_the_schema_check_agrees_with_the_validator_that_airflow_uses(reference, edit):
    correct = correct_answer(reference, CASE)
    written = edited(correct, edit)
    valid = jsonschema.Draft7Validator(reference.dag_schema).is_valid(written)
    assert (
        Comparer(reference.dag_schema, reference.config_defaults).violations(correct, written) == []
    ) == valid


def test_the_types_of_task_keys_are_checked_though_airflow_never_does(reference):
    correct = correct_answer(reference, CASE)
    [violation] = Comparer(reference.dag_schema, {}).violations(
        correct, edited(correct, 'a["retries"] = "two"')
    )
    assert (violation.field, violation.at) == ("task.retries", "a")


def test_a_violation_that_python_shares_is_excused_only_with_pythons_value(fields_after):
    case = {"dag_id": "rules", "tasks": [{"task_id": "a", "spec": {"retry_exponential_backoff": True}}]}
    assert fields_after("pass", case) == []
    assert fields_after('a["retry_exponential_backoff"] = "1"', case) == ["task.retry_exponential_backoff"]


@pytest.mark.parametrize(
    ("loop", "binding", "fields"),
    [
        ({"until": "gate"}, {"kind": "xcom", "task_id": "g.last"}, []),
        ({"until": "gate"}, {"kind": "xcom", "task_id": "g.first"}, ["task._arg_bindings"]),
        ({"until": "gate"}, {"kind": "literal", "value": 1}, ["task._arg_bindings"]),
        ({}, {"kind": "xcom", "task_id": "g.last"}, ["task._arg_bindings"]),
    ],
)
def test_a_gate_may_take_only_the_result_that_it_decides_on(fields_after, loop, binding, fields):
    case = {
        "dag_id": "rules",
        "groups": ["g"],
        "loops": [{"group": "g", "max_iterations": 2} | loop],
        "tasks": [
            {"task_id": "first", "group": "g"},
            {"task_id": "last", "group": "g", "upstream": ["g.first"]},
        ],
    }
    assert fields_after(f'tasks[-1]["_arg_bindings"] = [{binding | {"name": "result"}}]', case) == fields


# Few values, so that two draws are often equal. These are the pairs that `==` or DeepDiff gets wrong.
SCALARS = st.sampled_from([None, True, False, 0, 1, 1.0, 2**53, 2**53 + 1, 1e-13, 2e-13, "", "1"])
KEYS = st.sampled_from(["a", "__var", 'it\'s "odd"', "0"])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6
)


def canonical(value):
    return json.dumps(json.loads(json.dumps(value).replace("1.0", "1")), sort_keys=True)


@given(VALUES, VALUES)
def test_values_are_the_same_if_their_json_is(left, right):
    assert same(left, right) == (canonical(left) == canonical(right))
    assert same(left, json.loads(json.dumps(left)))


@given(st.dictionaries(KEYS, st.tuples(SCALARS, SCALARS), min_size=2))
def test_each_unequal_part_of_a_nested_value_is_found_under_its_own_name(parts):
    left, right = ({"v": [{key: pair[side] for key, pair in parts.items()}]} for side in (0, 1))
    unequal = {
        member("x.v[0]", key): pair for key, pair in parts.items() if len(set(map(canonical, pair))) > 1
    }
    assert {field: (ours, theirs) for field, ours, theirs in mismatches("x", left, right)} == unequal


def test_absent_keys_and_lists_that_differ_as_a_whole():
    left = {
        "v": {"__gone": None, "ids": ["a", "b"], "longer": [{}], "kind": {}, "deep": [{"n": 1}, {"n": 2}]}
    }
    right = {
        "v": {"new": None, "ids": ["a", "c"], "longer": [{}, {}], "kind": [], "deep": [{"n": 2}, {"n": 1}]}
    }
    assert list(mismatches("", left, right)) == [
        ("v.__gone", None, ABSENT),
        ("v.deep[0].n", 1, 2),
        ("v.deep[1].n", 2, 1),
        ("v.ids", ["a", "b"], ["a", "c"]),
        ("v.kind", {}, []),
        ("v.longer", [{}], [{}, {}]),
        ("v.new", ABSENT, None),
    ]


def test_values_as_deep_as_a_file_may_hold_are_compared():
    left, right = 1, 2
    for _ in range(390):
        left, right = {"a": left, "b": 1}, {"a": right, "b": 2}
    assert list(mismatches("", left, right))


def test_equal_dags_do_not_import_deepdiff():
    program = """
import sys
from harness.compare.difference import mismatches
assert not list(mismatches("", {"a": [{"b": 2}]}, {"a": [{"b": 2.0}]}))
sys.exit("deepdiff" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
