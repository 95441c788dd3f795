"""Ports of sensors, short circuits, templates, groups and dates: the right ones and the wrong ones."""

import pytest

from tests.diff.bundles import example_bundle
from tests.diff.sides import edited, fields, needs_go

IMPORTS = """\
from datetime import datetime, timedelta
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.hitl import ApprovalOperator
from airflow.providers.standard.operators.python import ShortCircuitOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.providers.standard.sensors.filesystem import FileSensor
from airflow.sdk import DAG, Label, TaskGroup, task

@task
def a(): ...
@task
def b(): ...
@task
def use(x): ...
def bash(command): return BashOperator(task_id="use", bash_command=command)
def pull(arguments): return "{{ ti.xcom_pull(" + arguments + ") }}"
def pulls_a(**context): context["ti"].xcom_pull(task_ids="a")
def with_env(value): return task.bash(lambda: "", task_id="use", env={"X": value})()
class Gate(ShortCircuitOperator): ...
"""
A_THEN_B = "tasks: [{task_id: a}, {task_id: b}], order_edges: [[a, b]]"
CONDITION = "tasks: [{task_id: a, branch: {then: b}}, {task_id: b}]"
USE_A = "tasks: [{task_id: a}, {task_id: use, upstream: [a]}]"
AFTER_A = "tasks: [{task_id: a}, {task_id: use}], order_edges: [[a, use]]"
USE_B = "tasks: [{task_id: a}, {task_id: b}, {task_id: use, upstream: [b]}], order_edges: [[a, use]]"
USE_A_AFTER_B = (
    "tasks: [{task_id: a}, {task_id: b}, {task_id: use, upstream: [a]}], order_edges: [[a, b], [b, use]]"
)
GROUP = "groups: [g], tasks: [{task_id: a}, {task_id: b, group: g}, {task_id: c, group: g}], order_edges: "
IN_GROUP = "g = TaskGroup('g'); [b.override(task_id=name, task_group=g)() for name in 'bc']; "

#: By Dag id: the Python Dag's body, its port, and the fields that must count.
PORTS = {
    "poke": ("FileSensor(task_id='a', filepath='/x') >> b()", A_THEN_B, set()),
    "reschedule": (
        "FileSensor(task_id='a', filepath='/x', mode='reschedule') >> b()",
        A_THEN_B,
        {"reschedule"},
    ),
    "condition": ("task.branch(lambda: 0, task_id='a')() >> b()", CONDITION, set()),
    "short_circuit": ("task.short_circuit(lambda: 0, task_id='a')() >> b()", CONDITION, {"short_circuit"}),
    "own_short_circuit": ("Gate(task_id='a', python_callable=bool) >> b()", CONDITION, {"short_circuit"}),
    "short_circuit_of_next_tasks": (
        "Gate(task_id='a', python_callable=bool, ignore_downstream_trigger_rules=False) >> b()",
        CONDITION,
        set(),
    ),
    "dag_sensor": ("ExternalTaskSensor(task_id='a', external_dag_id='other') >> b()", A_THEN_B, set()),
    "hook": ("a.override(pre_execute=pulls_a)() >> b()", A_THEN_B, set()),
    "approval": ("ApprovalOperator(task_id='a', subject='Go?') >> b()", CONDITION, {"human_input"}),
    "passed": ("bash(a())", USE_A, set()),
    "passed_and_dropped": ("bash(a())", AFTER_A, {"results_taken"}),
    "passed_another": ("b() >> bash(a())", USE_B, {"results_taken"}),
    "pulled_in_command": ("a() >> bash('echo ' + pull('\"a\"'))", USE_A, set()),
    "pulled_in_code": ("a() >> bash('echo ' + pull('\"a\"'))", AFTER_A, set()),
    "pulled_another": ("[a(), b()] >> bash('echo ' + pull('\"a\"'))", USE_B, {"results_taken"}),
    "passed_a_key": ("bash(a()['k'])", USE_A, {"results_taken"}),
    "pulled_a_key": ('a() >> bash(pull(\'"a", key="k"\'))', USE_A, {"results_taken"}),
    "pulled_a_key_of_the_result": (
        "task(pulls_a, task_id='a', multiple_outputs=True)() >> bash(pull('\"a\", key=\"k\"'))",
        USE_A,
        {"multiple_outputs"},
    ),
    "pulled_in_a_list": ("a() >> bash(pull('[\"a\"]'))", USE_A, set()),
    "beside_arguments": ("with_env(a())", USE_A, set()),
    "beside_arguments_and_dropped": ("with_env(a())", AFTER_A, {"results_taken"}),
    "pulled_in_function": ("a() >> task(pulls_a, task_id='use')()", USE_A, set()),
    "pulled_in_both_functions": ("a() >> task(pulls_a, task_id='use')()", AFTER_A, set()),
    "pulled_another_in_function": ("[a(), b()] >> task(pulls_a, task_id='use')()", USE_B, {"_arg_bindings"}),
    "pull_trimmed": ("a() >> use('{{- ti.xcom_pull(\"a\") -}}')", USE_A, set()),
    "pull_with_default": ("a() >> use(pull('\"a\", default=0'))", USE_A, {"_arg_bindings"}),
    "pull": ("a() >> use(pull('task_ids=\"a\"'))", USE_A, set()),
    "pull_another": ("[a(), b()] >> use(pull('task_ids=\"a\"'))", USE_B, {"_arg_bindings"}),
    "pull_a_key": ('a() >> use(pull(\'task_ids="a", key="k"\'))', USE_A, {"_arg_bindings"}),
    "pull_of_other_dag": ('a() >> use(pull(\'"a", "other"\'))', USE_A, {"_arg_bindings"}),
    "pull_in_text": ("a() >> use('x' + pull('\"a\"'))", USE_A, {"_arg_bindings"}),
    "pull_from_further_up": ("a() >> b() >> use(pull('\"a\"'))", USE_A_AFTER_B, set()),
    "pull_past_a_failure": (
        "a() >> b.override(trigger_rule='all_done')() >> use(pull('\"a\"'))",
        USE_A_AFTER_B.replace("task_id: b", "task_id: b, spec: {trigger_rule: all_done}"),
        {"downstream_task_ids"},
    ),
    "group": (IN_GROUP + "a() >> g", GROUP + "[[a, g.b], [a, g.c]]", set()),
    "part_of_group": (IN_GROUP + "a() >> g", GROUP + "[[a, g.b]]", {"downstream_task_ids"}),
    "labelled_group": (IN_GROUP + "a() >> Label('go') >> g", GROUP + "[[a, g, go]]", set()),
    "label_lost": (IN_GROUP + "a() >> Label('go') >> g", GROUP + "[[a, g]]", {"edge_info"}),
    "set": ("use({'k': {1, 2}})", "tasks: [{task_id: use, literals: [{k: [2, 1]}]}]", set()),
    "other_set": ("use({1, 2})", "tasks: [{task_id: use, literals: [[1, 2, 2]]}]", {"_arg_bindings"}),
    "list": ("use([1, 2])", "tasks: [{task_id: use, literals: [[2, 1]]}]", {"_arg_bindings"}),
}


@pytest.fixture(scope="module")
def compared(python, read, compare, tmp_path_factory):
    original = python(IMPORTS + "".join(f"with DAG({name!r}): {port[0]}\n" for name, port in PORTS.items()))
    cases = "dags:\n" + "".join(f"  - {{dag_id: {name}, {port[1]}}}\n" for name, port in PORTS.items())
    ported = read(example_bundle(tmp_path_factory.mktemp("ports") / "ports", cases))
    assert original.import_errors == ported.import_errors == []
    return [
        {dag.ids.left: dag for dag in each.dags}
        for each in (compare(original, ported), compare(ported, original))
    ]


@needs_go
@pytest.mark.parametrize("name", PORTS)
def test_only_what_changes_behaviour_counts_from_either_side(compared, name):
    for dags in compared:
        assert {each.field.split(".")[1].partition("[")[0] for each in dags[name].behaviour} == PORTS[name][2]


@needs_go
def test_a_sensors_waiting_and_a_pulled_template_are_left_to_check_by_hand(compared):
    by_hand = {name: {each.field: each.expected for each in dag.by_hand} for name, dag in compared[0].items()}
    assert by_hand["poke"]["task.operator_options.timeout"] == 7 * 24 * 3600
    assert by_hand["poke"]["task.filepath"] == "/x"
    assert by_hand["pull"] == {"task.pulled": {"x": '{{ ti.xcom_pull(task_ids="a") }}'}}
    assert by_hand["dag_sensor"]["task.waits_for_dag"] == "other"
    assert list(by_hand["hook"]) == ["task.operator_options.pre_execute"]
    assert by_hand["group"] == {}


@needs_go
@pytest.mark.parametrize(("name", "same"), [("ApprovalOperator", True), ("HITLOperator", False)])
def test_a_port_of_an_approval_must_be_an_approval(python, read, compare, tmp_path, name, same):
    def as_an_sdk_writes(dag, tasks):
        tasks["a"] |= {"_operator_name": name, "subject": "Go?"}

    original = python(IMPORTS + f"with DAG('a'): {PORTS['approval'][0]}")
    port = read(example_bundle(tmp_path / "port", f"dags: [{{dag_id: a, {CONDITION}}}]"))
    assert compare(original, edited(port, as_an_sdk_writes)).same is same


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("wait().soft_fail = True", "wait()", {"task.operator_options.soft_fail"}),
        ("wait().recursive = True", "wait(recursive=True)", set()),
        ("wait(timeout=5).timeout = 9", "wait(timeout=5)", {"task.operator_options.timeout"}),
        (
            "wait(pre_execute=print)",
            "wait()",
            {"task.operator_options.pre_execute", "task._pre_execute_hook"},
        ),
    ],
)
def test_an_option_counts_whenever_it_was_assigned(python, compare, one, other, found):
    text = (
        IMPORTS + "def wait(**given): return FileSensor(task_id='w', filepath='/x', **given)\nwith DAG('a'): "
    )
    assert {field for _, field in fields(compare(python(text + one), python(text + other)))} == found


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("datetime.now()", "datetime.now()", True),
        ("datetime.now() - timedelta(1)", "datetime.now() - timedelta(1)", True),
        ("datetime.now() - timedelta(1)", "datetime.now()", False),
        ("datetime.now()", "datetime(2026, 1, 1)", False),
        ("datetime(2026, 1, 1)", "datetime(2026, 1, 1, 0, 0, 1)", False),
    ],
)
def test_a_date_from_the_clock_equals_only_its_own_copy(python, compare, one, other, same):
    text = (
        "with DAG('a', start_date={0}, default_args=dict(start_date={0})): a(), use.expand(x=[1])\n"
        "with DAG('argument'): use({0})"
    )
    found = compare(python(IMPORTS + text.format(one)), python(IMPORTS + text.format(other)))
    assert [not dag.behaviour for dag in found.dags] == [same, same]
