"""What the client makes of a reference that is newer than the harness, or of a setting that it lacks."""

import pytest
from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness.cases.dump import dump_cases
from harness.cases.load import load_cases
from harness.cases.model import Case
from harness.cases.upstream import CHECKOUT_CASES
from harness.reference.client import Invalid, ReferenceClient, reply_cache
from harness.sdks.answers import Written
from harness.serialization.judge import Judge
from tests.compare.edits import edited
from tests.helpers.scripted import correct_answer, simple

#: Gives Airflow 3.4.1 the two functions that its successor has for loops, and takes away others.
CHANGES = """
import os
from airflow import dag_processing
from airflow.sdk.definitions._internal import loop

dag_processing.__path__.append(os.path.dirname(__file__))

def add_loop_gate(group, until):
    [terminal] = group.get_leaves()
    gate = loop.LoopGateOperator(task_id=until.__name__, dag=group.dag, task_group=group, doc_md="by Airflow")
    terminal >> gate
    group.terminal_task_id, group.gate_task_id = terminal.task_id, gate.task_id
    loop.redirect_outside_edges_to_gate(group, gate)

loop.add_loop_gate = add_loop_gate

from airflow.sdk.definitions import taskgroup
taskgroup.MappedTaskGroup.__init__ = lambda self, renamed: None
from airflow.sdk import DAG
del DAG.add_result
"""
LOOP_CHECKS = """
def normalize_loops(data, dag):
    tasks = {task["__var"]["task_id"]: task["__var"] for task in data["dag"]["tasks"]}
    if "g.second" in tasks:
        raise ValueError("The body of loop 'g' has to end in exactly one task")
    if "g.done" in tasks:
        tasks["g.step"]["downstream_task_ids"], tasks["g.done"]["downstream_task_ids"] = ["g.done"], ["after"]
"""
LOOP = {
    "dag_id": "loop",
    "spec": {"queue": "compiled"},
    "groups": ["g"],
    "loops": [{"group": "g", "max_iterations": 2, "until": "done"}],
    "tasks": [{"task_id": "step", "group": "g"}, {"task_id": "after", "upstream": ["g.step"]}],
}
NOT_REWIRED = 'step["downstream_task_ids"] = ["after", "g.done"]; del done["downstream_task_ids"]'


def changed(airflow, folder, changes):
    (folder / "sitecustomize.py").write_text(changes)
    return ReferenceClient(replace(airflow, python_path=folder), None)


@pytest.fixture(scope="module")
def newer(airflow, tmp_path_factory):
    folder = tmp_path_factory.mktemp("newer")
    (folder / "loop_checks.py").write_text(LOOP_CHECKS)
    with changed(airflow, folder, CHANGES) as reference:
        yield reference


def outcome(reference, entry, written):
    case = Case(entry)
    return Judge(reference).result("sdk", case, reference.expected_for(case), Written(written)).outcome


def test_a_gate_is_added_by_the_reference_where_it_can(newer):
    gate = newer.expected_for(Case(LOOP)).dag["dag"]["tasks"][-1]["__var"]
    assert (gate["task_id"], gate["doc_md"], gate["queue"]) == ("g.done", "by Airflow", "compiled")


def test_edges_out_of_a_loop_may_be_left_only_to_a_reference_that_moves_them(reference, newer):
    for each, expected in ((newer, "pass"), (reference, "fail")):
        assert outcome(each, LOOP, edited(correct_answer(each, LOOP), NOT_REWIRED)) == expected


def test_a_loops_check_may_be_left_only_to_a_reference_that_makes_it(reference, newer):
    invalid = LOOP | {"tasks": [{"task_id": "step", "group": "g"}, {"task_id": "second", "group": "g"}]}
    chained = LOOP | {"tasks": [invalid["tasks"][0], invalid["tasks"][1] | {"upstream": ["g.step"]}]}
    unchecked = edited(correct_answer(reference, chained), 'del step["downstream_task_ids"]')
    case = Case(invalid)
    for each, expected in ((newer, "pass"), (reference, "fail")):
        assert (
            Judge(each).result("sdk", case, reference.expected_for(case), Written(unchecked)).outcome
            == expected
        )


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"tasks": [{"task_id": "a", "dag_result": True}]}, "AttributeError"),
        ({"groups": [{"id": "g", "expand": {"n": [1]}}]}, "TypeError"),
    ],
)
def test_a_changed_api_is_the_harnesss_error_and_no_refusal(newer, keys, error):
    with pytest.raises(HarnessError, match=r"does not work with the reference, Airflow 3\.") as caught:
        newer.expected_for(Case(simple("case", **keys)))
    assert error in caught.value.output


def test_a_loader_that_has_moved_refuses_nothing(airflow, reference, tmp_path):
    changes = "from airflow.serialization import serialized_objects as s\n"
    with changed(airflow, tmp_path, f"{changes}del s.DagSerialization.validate_serialized_dag") as moved:
        with pytest.raises(HarnessError, match="No SDK is at fault"):
            moved.load(correct_answer(reference, simple("case")))
        with pytest.raises(HarnessError, match="No SDK is at fault"):
            moved.expected_for(Case(simple("case")))


@pytest.mark.parametrize("spec", [{"no_such_option": 1}, {"priority_weight": "high"}])
def test_a_type_error_that_the_case_itself_causes_is_a_refusal(reference, spec):
    expected = reference.expected_for(Case(simple("case", tasks=[{"task_id": "a", "spec": spec}])))
    assert isinstance(expected, Invalid)
    assert expected.refusal.startswith("TypeError")


def test_the_loader_may_stumble_over_what_an_sdk_wrote(reference):
    written = edited(correct_answer(reference, simple("case")), 'del dag["timetable"]')
    assert "AttributeError" in reference.load(written).rejection


def test_a_misspelt_setting_is_named_with_its_place(reference, tmp_path):
    file = tmp_path / "cases.yaml"
    file.write_text(
        "dags:\n- dag_id: a\n  tasks: [{task_id: a}]\n  settings:\n"
        "    core.parallelism: 3\n    core.default_time_zone: UTC\n"
    )
    with pytest.raises(HarnessError) as caught:
        reference.expected_for(*load_cases([file]))
    assert str(caught.value).startswith(f"{file}:6: ")
    assert "no setting 'core.default_time_zone'. Did you mean 'core.default_timezone'?" in str(caught.value)


def test_a_misspelt_setting_in_a_checkouts_renamed_dag_is_named_too(reference, tmp_path):
    ours, upstreams = tmp_path / "cases.yaml", tmp_path / CHECKOUT_CASES
    upstreams.parent.mkdir(parents=True)
    ours.write_text(dump_cases([simple("a")]))
    upstreams.write_text(dump_cases([simple("a", settings={"core.default_time_zone": "UTC"})]))
    with pytest.raises(HarnessError, match=r"a_upstream: .* has no setting 'core\.default_time_zone'"):
        reference.expected_for(load_cases([ours, upstreams])[-1])


def test_a_load_is_not_remembered_across_settings(airflow, reference):
    written = correct_answer(reference, simple("case", spec={"schedule": "0 3 * * *"}))
    settings = Case(simple("case", settings={"scheduler.catchup_by_default": True})).settings
    assert not reference.load(written).rejection
    with ReferenceClient(airflow, reply_cache(airflow), settings) as catching_up:
        assert "no start_date" in catching_up.load(written).rejection
