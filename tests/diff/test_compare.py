"""A Python Dag against its port: what counts, and what comes with the language."""

import pytest

from tests.diff.bundles import example_bundle
from tests.diff.sides import PORT, PYTHON, as_saved, changed, edited, fields, needs_go

pytestmark = needs_go


@pytest.fixture(scope="module")
def original(python):
    return python(PYTHON)


def test_a_faithful_port_is_the_same_from_either_side(original, port, compare):
    for comparison in (compare(original, port), compare(port, original)):
        assert fields(comparison) == set()
        assert fields(comparison, "language") >= {
            ("", "dag.default_args"),
            ("extract", "task.operator"),
            ("extract", "task.python_callable_name"),
            ("extract", "task.doc_md"),
            ("extract", "task.multiple_outputs"),
            ("extract", "task.queue"),
            ("bill", "task.queue"),
            ("report", "task.bash_command"),
            ("report", "task.operator_options.skip_on_exit_code"),
            ("skip", "task._is_empty"),
        }


@pytest.mark.parametrize(
    ("old", "new", "at", "field"),
    [
        ("* MON", "1 MON", "", "dag.timetable.__var.expression"),
        ("2026, 1, 1", "2026, 2, 1", "", "dag.start_date"),
        ('DAG("etl",', 'DAG("etl", catchup=True,', "", "dag.catchup"),
        ('DAG("etl",', 'DAG("etl", params={"n": 1},', "", "dag.params"),
        ('"retries": 2', '"retries": 3', "report", "task.retries"),
        (
            '"retries": 2',
            '"retries": 2, "on_failure_callback": print',
            "skip",
            "task.has_on_failure_callback",
        ),
        ("minutes=5", "minutes=6", "load.clean", "task.execution_timeout"),
        ("@task(execution", '@task(queue="big", execution', "load.clean", "task.queue"),
        ("@task(execution", "@task(multiple_outputs=True, execution", "load.clean", "task.multiple_outputs"),
        ("@task(execution", '@task(doc_md="Cleans.", execution', "load.clean", "task.doc_md"),
        ('stub(queue="go")', "stub", "load.store", "task.queue"),
        ("@task.branch", "@task", "enough", "task._can_skip_downstream"),
        ("stored >> enough", "enough", "load.store", "task.downstream_task_ids"),
        ('task_id="skip"', 'task_id="idle"', "skip", "task"),
        ('TaskGroup("load")', 'TaskGroup("load", tooltip="Loads")', "load", "group.tooltip"),
        ('mode="quick"', 'mode="slow"', "load.clean", "task._arg_bindings[1].value"),
        (', mode="quick"', "", "load.clean", "task._arg_bindings[1].value"),
        ('mode="quick"', 'mode="quick", limit=10', "load.clean", "task._arg_bindings"),
        ("clean(rows, mode", 'clean(rows["all"], mode', "load.clean", "task._arg_bindings[0].key"),
        ("clean(rows, mode", "clean([rows], mode", "load.clean", "task._arg_bindings[0].kind"),
        ("enough(rows) >>", "enough(stored) >>", "enough", "task._arg_bindings[0].task_id"),
        ('table="rows"', 'table="all"', "load.store", "task._arg_bindings[1].value"),
        ('table="rows"', 'table="rows", append=True', "load.store", "task._arg_bindings"),
        ('{"n": 3}', '{"n": True}', "count", "task._arg_bindings[1].value"),
        ('{"n": 3}', "rows", "count", "task.op_kwargs"),
        ("enough(rows) >>", "enough.expand(rows=[1, 2]) >>", "enough", "task._is_mapped"),
        ('"region": "eu"', '"region": "us"', "bill", "task.conf.region"),
        ('"billing"', '"audit"', "bill", "task.trigger_dag_id"),
        ('"billing"', '"billing", wait_for_completion=True', "bill", "task.wait_for_completion"),
        ('"billing"', '"billing", reset_dag_run=True', "bill", "task.reset_dag_run"),
        ('"billing"', '"billing", failed_states=[]', "bill", "task.failed_states"),
        ('"billing"', '"billing", queue="big"', "bill", "task.queue"),
        ('"echo done"', 'rows["command"]', "extract", "task.multiple_outputs"),
    ],
)
def test_a_change_of_behaviour_counts(python, port, compare, old, new, at, field):
    assert (at, field) in fields(compare(python(changed(PYTHON, old, new)), port))


def test_a_cron_that_parts_only_after_hundreds_of_runs_differs(python, port, compare):
    def every_minute(dag, _):
        dag["timetable"]["__var"]["expression"] = "* * * * *"

    in_january = python(changed(PYTHON, "0 6 * * MON", "* * * 1 *"))
    assert fields(compare(in_january, edited(port, every_minute))) == {("", "dag.timetable.__var.expression")}


def test_python_renders_a_template_that_a_port_would_get_as_text(python, port, compare):
    def templated(_, tasks):
        tasks["load.clean"]["_arg_bindings"][1]["value"] = "{{ ds }}"

    comparison = compare(python(changed(PYTHON, '"quick"', '"{{ ds }}"')), edited(port, templated))
    assert fields(comparison) == {("load.clean", "task._arg_bindings[1].kind")}


def _clean_takes(*bindings):
    def edit(_, tasks):
        rows = tasks["load.clean"]["_arg_bindings"][0]
        literals = [{"name": name, "kind": "literal", "value": value} for name, value in bindings]
        tasks["load.clean"]["_arg_bindings"] = [rows, *literals]

    return edit


@pytest.mark.parametrize(
    ("bindings", "same"),
    [
        ([("arg1", "quick"), ("arg2", 10)], True),
        ([("arg1", "quick"), ("arg2", 11)], False),
        ([("arg1", 10), ("arg2", "quick")], False),
        ([("Limit", 10), ("mode", "quick")], True),
        ([("limit", "quick"), ("mode", 10)], False),
        ([("limit", 10)], False),
        ([], False),
    ],
)
def test_arguments_are_matched_by_name_or_else_in_order(original, port, compare, bindings, same):
    other = edited(port, _clean_takes(*bindings))
    assert compare(original, other).same is compare(other, original).same is same


def test_a_port_that_takes_arguments_must_be_a_stub(original, port, compare):
    unmarked = edited(port, lambda _, tasks: [tasks[name].pop("is_stub") for name in ("count", "extract")])
    assert fields(compare(original, unmarked)) == {("count", "task.is_stub")}


def test_so_must_the_port_of_a_task_that_waited_for_a_person(original, port, compare):
    def unmarked(_, tasks):
        del tasks["report"]["is_stub"]
        tasks["report"]["_arg_bindings"] = tasks["count"]["_arg_bindings"]

    waiting = edited(original, lambda _, tasks: tasks["report"].update(task_type="HITLOperator"))
    assert ("report", "task.is_stub") in fields(compare(waiting, edited(port, unmarked)))


def test_a_port_that_is_marked_as_empty_would_never_run(original, port, compare):
    empty = edited(port, lambda _, tasks: [tasks[name].update(_is_empty=True) for name in ("count", "skip")])
    assert fields(compare(original, empty)) == {("count", "task._is_empty")}


def test_a_long_conf_that_the_sdk_cut_short_is_compared_by_its_start(python, read, compare, tmp_path):
    long = "eu" * 3000
    other = read(example_bundle(tmp_path / "etl", changed(PORT, "region: eu", f"region: {long}")))
    faithful, slipped = (python(changed(PYTHON, '"eu"', repr(text))) for text in (long, f"us{long}"))
    assert fields(compare(faithful, other)) == fields(compare(other, faithful)) == set()
    assert ("bill", "task.conf") in fields(compare(faithful, other), "language")
    assert fields(compare(slipped, other)) == {("bill", "task.conf")}


def test_an_empty_task_takes_no_arguments(original, port, compare):
    other = edited(port, lambda _, tasks: tasks["skip"].update(_arg_bindings=tasks["count"]["_arg_bindings"]))
    assert fields(compare(original, other)) == {("skip", "task._arg_bindings")}


def test_trigger_options_that_python_does_not_serialize_are_compared(python, port, compare):
    options = 'poke_interval=5, allowed_states=["success", "queued"], '
    options += 'run_after=datetime.fromisoformat("2026-01-01T00Z")'
    run_after = {"__type": "datetime", "__var": 1767225600}
    written = {
        "poke_interval": 5,
        "allowed_states": ["queued", "success"],
        "run_after": run_after,
        "deferrable": False,
    }
    other = edited(port, lambda _, tasks: tasks["bill"].update(written))
    assert fields(compare(python(changed(PYTHON, '"billing"', f'"billing", {options}')), other)) == set()


def test_a_trigger_that_keeps_its_options_in_code_is_compared_by_its_target(python, original, port, compare):
    def in_code(_, tasks):
        tasks["bill"].clear()
        tasks["bill"] |= tasks["skip"] | {"task_id": "bill", "_operator_name": "TriggerDagRunOperator"}

    other = edited(port, in_code)
    comparison = compare(original, other)
    assert comparison.same
    assert {field for at, field in fields(comparison, "language") if at == "bill"} == {
        "task._operator_extra_links",
        "task.conf",
        "task.operator",
        "task.trigger_dag_id",
    }
    audit = python(changed(PYTHON, '"billing"', '"audit"'))
    assert fields(compare(audit, other)) == {("", "dag.dag_dependencies[0].target")}
    assert not compare(original, edited(other, lambda _, tasks: tasks["bill"].pop("_operator_name"))).same


def test_params_are_compared_on_the_dag_and_where_a_task_has_its_own(python, port, compare):
    text = changed(PYTHON, 'DAG("etl",', 'DAG("etl", params={"n": 1},')
    with_params = python(text)
    other = edited(
        port, lambda dag, _: dag.update(params=with_params.dags["etl"].serialized["dag"]["params"])
    )
    assert compare(with_params, other).same
    own = python(changed(text, 'task_id="skip"', 'task_id="skip", params={"n": 2}'))
    assert fields(compare(own, other)) == {("skip", "task.params")}


def test_two_stubs_call_one_handler_so_names_and_order_count(python, original, compare):
    reordered = changed(changed(PYTHON, 'rows, table="rows"', "table, rows"), "= store(", '= store("rows", ')
    assert not compare(original, python(reordered)).same
    renamed = python(changed(PYTHON, 'table="rows"', 'view="rows"'))
    assert fields(compare(original, renamed)) == {("load.store", "task._arg_bindings[1].keyword")}


def test_a_task_that_became_a_stub_is_the_same(python, original, compare):
    stub = python(changed(PYTHON, "@task\n    def extract", '@task.stub(queue="go")\n    def extract'))
    comparison = compare(original, stub)
    assert fields(comparison) == set()
    assert fields(comparison, "language") == {("extract", "task.operator"), ("extract", "task.queue")}


@pytest.mark.parametrize(
    ("old", "new", "at", "field"),
    [
        ("echo done", "rm -r data", "report", "task.bash_command"),
        ("@task.branch", "@task.short_circuit", "enough", "task.operator"),
        ("limit=10", "limit=20", "load.clean", "task._arg_bindings[2].value"),
        ('"retries": 2', '"retries": 2, "append_env": True', "report", "task.operator_options.append_env"),
        ("exit_code=3", "exit_code=4", "report", "task.operator_options.skip_on_exit_code"),
    ],
)
def test_between_two_python_files_nothing_comes_with_the_language(
    python, original, compare, old, new, at, field
):
    assert fields(compare(original, python(changed(PYTHON, old, new)))) >= {(at, field)}


def test_a_saved_python_dag_has_its_arguments_compared_too(original, port, compare):
    saved = as_saved(original)
    assert compare(saved, original).same
    of_unknown_origin = {("extract", "task.doc_md"), ("extract", "task.multiple_outputs")}
    assert fields(compare(saved, port)) == of_unknown_origin
    slow = edited(port, _clean_takes(("arg1", "slow")))
    assert fields(compare(saved, slow)) - of_unknown_origin == {("load.clean", "task._arg_bindings[1].value")}
