"""A rule may drop a difference only if Airflow treats both forms alike. Else it is shown, or it counts."""

import json
import subprocess
from pathlib import Path

import pytest

from harness.diff.dags import TRIGGER_DEFAULTS
from harness.diff.sides import SourceKind
from harness.reference.process import worker_variables
from tests.diff.bundles import example_bundle
from tests.diff.sides import PYTHON, as_kind, as_saved, changed, edited, fields, needs_go, serialized

IMPORTS = """\
from datetime import datetime, timedelta
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import DAG, BaseOperator, TaskGroup, task, task_group
"""
#: It has two items in each list that the rule `order` sorts.
SETS = """
with DAG("sets", tags=["x", "y"], allowed_run_types=["manual", "backfill"]):
    first = [TriggerDagRunOperator(task_id=name, trigger_dag_id=name) for name in "ab"]
    groups = {name: TaskGroup(name) for name in ("before", "early", "middle", "late", "after")}
    for group in groups.values():
        EmptyOperator(task_id="t", task_group=group)
    last = [EmptyOperator(task_id=name) for name in "yz"]
    for node in (*first, groups["before"], groups["early"]):
        node >> groups["middle"]
    for node in (*last, groups["late"], groups["after"]):
        groups["middle"] >> node

    @task
    def mapped(x): ...

    mapped.expand(x=[1])
"""


def _reverse_sets(dag, tasks):
    middle = dag["task_group"]["children"]["middle"][1]
    lists = [dag["tasks"], dag["tags"], dag["allowed_run_types"], tasks["middle.t"]["downstream_task_ids"]]
    lists += [middle[f"{way}stream_{kind}_ids"] for way in ("up", "down") for kind in ("task", "group")]
    for items in lists:
        assert len(items) > 1
        items.reverse()


def _as_a_port(tasks):
    tasks["mapped"]["language"] = "go"
    return tasks["mapped"]


EDITS = {
    "nothing": lambda dag, _: None,
    "sets": _reverse_sets,
    "links": lambda dag, _: dag["dag_dependencies"].reverse(),
    "bundle": lambda dag, _: dag.update(bundle_name="other"),
    "queue in partial_kwargs": lambda _, tasks: _as_a_port(tasks)["partial_kwargs"].update(queue="go"),
}


@pytest.fixture(scope="module")
def variants(python):
    side = as_kind(python(IMPORTS + SETS), SourceKind.BUNDLE)
    return {name: edited(side, edit) for name, edit in EDITS.items()}


@pytest.fixture(scope="module")
def in_airflow(variants, airflow, tmp_path_factory):
    """What Airflow reads from each variant."""
    home = tmp_path_factory.mktemp("airflow")
    subprocess.run(
        [airflow.python, Path(__file__).parent / "programs" / "read_dags.py", home / "read.json"],
        input=json.dumps([serialized(side)[0] for side in variants.values()]).encode(),
        env=worker_variables(airflow, home),
        check=True,
    )
    return dict(zip(variants, json.loads((home / "read.json").read_text()), strict=True))


@pytest.mark.parametrize(
    ("name", "proof"), [("sets", "version"), ("bundle", "version"), ("links", "changes")]
)
def test_what_is_dropped_makes_no_difference_to_airflow(variants, in_airflow, compare, name, proof):
    assert serialized(variants[name]) != serialized(variants["nothing"])
    assert compare(variants["nothing"], variants[name]).same
    for reading in (proof, "upstream", "graph_order"):
        assert in_airflow[name][reading] == in_airflow["nothing"][reading]


def test_the_queue_of_a_mapped_task_is_taken_from_where_airflow_reads_it(variants, in_airflow, compare):
    assert in_airflow["queue in partial_kwargs"]["queues"]["mapped"] == "go"
    python, port = variants["nothing"], variants["queue in partial_kwargs"]
    assert fields(compare(python, port)) == set()
    assert fields(compare(python, port), "language") == {("mapped", "task.queue")}
    named = edited(python, lambda _, tasks: tasks["mapped"]["partial_kwargs"].update(queue="go"))
    misplaced = edited(python, lambda _, tasks: _as_a_port(tasks).update(queue="go"))
    assert ("mapped", "task.partial_kwargs.queue") in fields(compare(named, misplaced))


def test_the_trigger_defaults_are_those_of_the_operator(python):
    [dag] = python(
        IMPORTS + "with DAG('a'): TriggerDagRunOperator(task_id='t', trigger_dag_id='b')"
    ).dags.values()
    read = dag.serialized["dag"]["tasks"][0]["__var"] | dag.operators["t"]["trigger_options"]
    assert {key: read.get(key, "NOTSET") for key in TRIGGER_DEFAULTS} == TRIGGER_DEFAULTS


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("0 0 * * *", "@daily", True),
        ("0 6 * * 0", "0 6 * * SUN", True),
        ("0 6 * * 0", "0 6 * * 7", True),
        ("0,30 * * * *", "*/30 0-23 * * *", True),
        ("0 6 * * 1", "0 6 1-31 * 1", False),  # A day of the month OR a day of the week.
        ("0 6 1 * *", "0 6 1 * 0-6", False),
        ("0 6 * * 1", "0 6 * * 1#2", False),
    ],
)
def test_two_crons_are_the_same_if_airflow_fires_them_alike(python, compare, reference, one, other, alike):
    left = python(IMPORTS + f"dag = DAG('a', schedule={one!r}, start_date=datetime(2026, 1, 1))")
    right = edited(left, lambda dag, _: dag["timetable"]["__var"].update(expression=other))
    left_runs, right_runs = reference.next_runs(serialized(left)[0], serialized(right)[0])
    assert left_runs
    assert compare(left, right).same is (left_runs == right_runs) is alike


@pytest.mark.parametrize("option", [{"timezone": "Asia/Seoul"}, {"interval": 60}, {"run_immediately": True}])
def test_the_options_of_a_respelt_cron_count(python, compare, option):
    left = python(IMPORTS + "dag = DAG('a', schedule='@daily')")
    right = edited(left, lambda dag, _: dag["timetable"]["__var"].update(option, expression="@daily"))
    assert not compare(left, right).same


def test_a_start_date_in_default_args_counts_between_python_files(python, compare):
    """Airflow refuses a manual run before it, and does not refuse one before the Dag's own."""
    text = (
        IMPORTS + "day = datetime(2026, 1, 1)\nwith DAG('a', start_date=day, {}): BaseOperator(task_id='t')"
    )
    comparison = compare(python(text.format("")), python(text.format("default_args={'start_date': day}")))
    assert fields(comparison) == {("", "dag.default_args")}


def test_a_template_field_counts_whatever_its_name(python, compare):
    text = IMPORTS + (
        "class Own(BaseOperator):\n"
        "    template_fields = ['operator', 'operator_options']\n"
        "    operator = operator_options = {!r}\n"
        "with DAG('a'): Own(task_id='t')"
    )
    comparison = compare(python(text.format("<")), python(text.format(">")))
    assert fields(comparison) == {("t", "task.operator"), ("t", "task.operator_options")}


def test_options_that_cannot_be_compared_are_shown(python, compare):
    text = IMPORTS + (
        "class Own(BaseOperator):\n"
        "    def __init__(self, at, **options): super().__init__(**options)\n"
        "with DAG('a'):\n"
        "    Own(task_id='own', at=datetime.now().replace(microsecond=1) + timedelta({}))\n"
        "    TriggerDagRunOperator(task_id='trigger', trigger_dag_id='b', reset_dag_run=True)"
    )
    today, tomorrow = python(text.format(0)), python(text.format(1))
    time, reset = ("own", "task.operator_options.at"), ("trigger", "task.operator_options.reset_dag_run")
    for other, shown in ((tomorrow, {time}), (as_saved(today), {time, reset})):
        comparison = compare(today, other)
        assert (fields(comparison), fields(comparison, "language")) == (set(), shown)


@needs_go
def test_arguments_in_another_order_and_defaults_left_to_the_port_are_shown(python, port, compare):
    reordered = edited(port, lambda _, tasks: tasks["load.store"]["_arg_bindings"].reverse())
    for binding, name in zip(_task(reordered, "load.store")["_arg_bindings"], ("table", "rows"), strict=True):
        binding["name"] = name
    comparison = compare(python(PYTHON), reordered)
    assert comparison.same
    assert fields(comparison, "language") >= {
        ("load.store", "task.argument_order"),
        ("load.clean", "task.parameter_defaults"),
    }


def _task(side, task_id):
    tasks = (task["__var"] for task in serialized(side)[0]["dag"]["tasks"])
    return next(task for task in tasks if task["task_id"] == task_id)


@needs_go
@pytest.mark.parametrize("spoilt", [{"_is_sensor": False}, {"template_fields": 5}])
def test_an_excused_field_that_airflow_cannot_load_counts(python, port, compare, spoilt):
    original, saved = python(PYTHON), as_saved(port)
    assert compare(original, saved).same
    broken = edited(saved, lambda _, tasks: tasks["report"].update(spoilt))
    assert fields(compare(original, broken)) == fields(compare(broken, original)) == {("", "verdict")}


@needs_go
def test_a_limit_that_a_port_moved_into_client_defaults_counts(python, port, compare):
    original = python(changed(PYTHON, '"retries": 2', '"retries": 2, "max_active_tis_per_dag": 1'))
    limit = {"max_active_tis_per_dag": 1}
    on_tasks = edited(port, lambda _, tasks: [task.update(limit) for task in tasks.values()])
    assert compare(original, on_tasks).same
    moved = edited(port, EDITS["nothing"])
    serialized(moved)[0]["client_defaults"] = {"tasks": limit}
    for comparison in (compare(original, moved), compare(moved, original)):
        assert ("report", "task.max_active_tis_per_dag") in fields(comparison)


@needs_go
@pytest.mark.parametrize("until", ["", "done"])
def test_the_gate_of_a_ported_loop_must_have_pythons_type(python, read, compare, tmp_path, until):
    original = python(
        IMPORTS + "def done(): ...\n"
        "@task\ndef step(): ...\n"
        "@task_group\ndef g(): step()\n"
        f"with DAG('a'): g.loop(max_iterations=3, until={until or None})"
    )
    loop = f"{{group: g, max_iterations: 3{', until: done' if until else ''}}}"
    case = f"dags: [{{dag_id: a, groups: [g], loops: [{loop}], tasks: [{{task_id: step, group: g}}]}}]"
    port = read(example_bundle(tmp_path / "loop", case))
    assert fields(compare(original, port)) == fields(compare(port, original)) == set()
    gate = f"g.{until or '__loop_gate'}"
    renamed = edited(port, lambda _, tasks: tasks[gate].update(task_type="Gate"))
    for comparison in (compare(original, renamed), compare(renamed, original), compare(port, renamed)):
        assert (gate, "task.task_type") in fields(comparison)
