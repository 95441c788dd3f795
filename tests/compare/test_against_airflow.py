"""A rule may excuse only what real Airflow treats alike. One Airflow stores and schedules all these Dags."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from harness.cases.model import Case
from harness.compare.dags import Comparer
from harness.compare.difference import same
from harness.compare.indexed_dag import IndexedDag
from harness.compare.rules import DIFF_RULES, RUN_RULES, CaseContext
from harness.compare.schema import DagSchema
from harness.reference.client import ReferenceClient, reply_cache
from harness.reference.process import worker_variables
from tests.compare.edits import edited
from tests.helpers.scripted import correct_answer

CASE = {
    "dag_id": "rich",
    "spec": {"max_active_runs": 3, "params": [{"name": "region", "default": "eu"}]},
    "groups": ["until", "counted"],
    "loops": [
        {"group": "until", "max_iterations": 3, "until": "gate"},
        {"group": "counted", "max_iterations": 2},
    ],
    "tasks": [
        {
            "task_id": "a",
            "spec": {"retries": 2, "pool_slots": 2, "max_active_tis_per_dag": 1, "owner": "data"},
        },
        {"task_id": "b", "upstream": ["a"], "literals": [2]},
        {"task_id": "mapped", "mapped": {"expand": {"arg0": [1, 2]}}},
        {"task_id": "trigger", "trigger_dag_run": {"trigger_dag_id": "other"}},
        {"task_id": "ask", "approval": {"subject": "Go on?"}},
        {"task_id": "terminal", "group": "until"},
        {"task_id": "step", "group": "counted"},
    ],
}
SETTINGS = {
    "core.default_task_retries": 3,
    "core.default_task_retry_delay": 60,
    "operators.default_owner": "platform",
}
#: Every task has the deployment's owner.
DEPLOYED = {"dag_id": "deployed", "settings": SETTINGS, "tasks": [{"task_id": "a"}, {"task_id": "b"}]}
#: One task overrules the deployment with Airflow's own defaults.
OVERRULED = DEPLOYED | {
    "tasks": [{"task_id": "a", "spec": {"owner": "airflow", "retries": 0}}, {"task_id": "b"}]
}

TO_TASKS = """
defaults = envelope.pop("client_defaults")["tasks"]
for task in tasks: task.update(defaults | task)
"""
AS_FLOATS = """
import json
dag.update(json.loads(json.dumps(dag), parse_int=float))
"""
KEYS_REVERSED = """
import json
dag.update(json.loads(json.dumps(dag), object_pairs_hook=lambda pairs: dict(pairs[::-1])))
"""
#: Where Airflow keeps a task's class, to show it.
CLASS = r"\w+\.(instance\.(custom_)?operator(_name)?|task\.task_type|rest\.(class_ref|operator_name))"

#: A rule, a case, a change that it excuses, and where Airflow may show that change without acting on it.
ALIKE = [
    (
        "location",
        CASE,
        'dag.update(fileloc="/b/x", relative_fileloc="x", _processor_dags_folder=None)',
        r"dag\.\w*fileloc",
    ),
    ("client-defaults", DEPLOYED, TO_TASKS, None),
    ("client-defaults", DEPLOYED, 'del a["retry_delay"]', None),
    ("no-client-defaults", CASE, 'envelope["client_defaults"] = {"tasks": {}}', None),
    ("schema-default", CASE, 'for key in ("retry_delay", "template_fields"): del a[key]', None),
    (
        "schema-default",
        OVERRULED,
        'del a["retries"], envelope["client_defaults"]["tasks"]["retries"]; b["retries"] = 3',
        None,
    ),
    ("mapped-default", CASE, 'del mapped["partial_kwargs"]["retry_delay"]', None),
    ("language", CASE, 'for task in tasks: task["language"] = "go"', None),
    (
        "bookkeeping",
        CASE,
        'for task in (a, gate): del task["_needs_expansion"], task["has_retry_policy"]',
        None,
    ),
    ("inherited-params", CASE, 'del a["params"]', r"a\.rest\.params"),
    (
        "no-handler",
        CASE,
        'for task in (trigger, ask, __loop_gate): task["is_stub"] = True',
        r".*\.instance\.is_stub",
    ),
    (
        "human-input",
        CASE,
        'ask.update(_operator_name=ask["task_type"], task_type="Own")',
        r"ask\.(instance\.operator|task\.task_type|rest\.class_ref)",
    ),
    (
        "task-identity",
        CASE,
        'for task in (a, mapped): task.update(task_type="Own", _task_module="own")',
        CLASS,
    ),
    (
        "task-identity",
        CASE,
        'a["task_type"], b["task_type"] = "EmptyOperator", "ShortCircuitOperator"',
        CLASS,
    ),
    ("task-identity", CASE, 'gate["_task_module"] = "own"', r"until\.gate\.rest\.class_ref"),
    (
        "gate-argument",
        CASE,
        'gate["_arg_bindings"] = [{"name": "last", "kind": "xcom", "task_id": "until.terminal"}]',
        r"until\.gate\.run\.arguments",
    ),
    (
        "arguments",
        CASE,
        'for each in bindings: each.update(name=each["kind"], value_schema={}, from_default=False)',
        None,
    ),
    ("arguments", CASE, 'a["_arg_bindings"] = []', None),
    ("numbers", CASE, AS_FLOATS, None),
    ("order of keys", CASE, KEYS_REVERSED, None),
]
#: A case, a change that looks as harmless, the field that is reported, and where Airflow acts on it or
#: what its error names.
UNLIKE = [
    (
        CASE,
        'envelope["client_defaults"] = {"tasks": {"max_active_tis_per_dag": 1}}\n'
        'del a["max_active_tis_per_dag"]',
        "task.max_active_tis_per_dag",
        "dag.has_task_concurrency_limits",
    ),
    (CASE, 'envelope["client_defaults"] = {"tasks": {"owner": a.pop("owner")}}', "task.owner", "dag.owners"),
    (OVERRULED, TO_TASKS, "task.owner", "dag.owners"),
    (OVERRULED, 'del a["owner"], envelope["client_defaults"]["tasks"]["owner"]', "task.owner", "dag.owners"),
    (OVERRULED, 'del a["retries"]', "task.retries", "a.instance.max_tries"),
    (CASE, 'gate["task_type"] = "Gate"', "task.task_type", "until.gate.run.is_gate"),
    (CASE, 'a["task_type"] = "LoopGateOperator"', "task.task_type", "a.run.is_gate"),
    (CASE, 'del terminal["_needs_expansion"]', "task._needs_expansion", "terminal_is_mapped"),
    (CASE, 'mapped["_needs_expansion"] = False', "task._needs_expansion", "mapped.run.expands"),
    (CASE, 'del b["is_stub"]', "task.is_stub", "b.run.arguments"),
    (CASE, 'bindings[0]["value_schema"] = "int"', "task._arg_bindings[0].value_schema", "value_schema"),
    (CASE, 'a["_is_sensor"] = False', "task._is_sensor", "_is_sensor=False"),
    (CASE, 'a["owner"], b["owner"] = "data", "airflow"', "task.owner", "dag.owners"),
]


def numbered(names):
    return [f"{number}-{name}" for number, name in enumerate(names)]


@pytest.fixture(scope="module")
def correct(airflow, reference):
    """What a faultless SDK writes for a case."""
    with ReferenceClient(airflow, reply_cache(airflow), Case(DEPLOYED).settings) as deployed:
        yield lambda case: correct_answer(deployed if "settings" in case else reference, case)


@pytest.fixture(scope="module")
def at_defaults(reference):
    """An edit that writes out each key that a rule lets a task leave out."""
    defaults = DagSchema(reference.dag_schema).task_defaults
    defaults = {key: value for key, value in defaults.items() if key not in ("owner", "task_type")}
    return f"for task in (b, mapped): task.update({defaults} | task)"


@pytest.fixture(scope="module")
def changes_seen(airflow, correct, at_defaults, tmp_path_factory):
    """For a case and an edit, the places in which Airflow then holds something else."""
    edits = [(case, edit) for _, case, edit, _ in ALIKE] + [(case, edit) for case, edit, *_ in UNLIKE]
    edits += [(CASE, at_defaults), (CASE, "pass"), (DEPLOYED, "pass"), (OVERRULED, "pass")]
    home = tmp_path_factory.mktemp("airflow")
    dags = {repr((case, edit)): edited(correct(case), edit) for case, edit in edits}
    (home / "dags.json").write_text(json.dumps(dags))
    program = [airflow.python, Path(__file__).with_name("airflow_view.py"), "dags.json", "views.json"]
    variables = worker_variables(airflow, home) | dict(Case(DEPLOYED).settings)
    subprocess.run(program, cwd=home, env=variables | {"AIRFLOW__CORE__LOAD_EXAMPLES": "false"}, check=True)
    views = json.loads((home / "views.json").read_bytes())

    def changes_seen(case, edit):
        before, after = views[repr((case, "pass"))], views[repr((case, edit))]
        assert "error" not in before, before
        if "error" in after:
            return {"error": after["error"]}
        return {
            key: (before.get(key), after.get(key))
            for key in before | after
            if not same(before.get(key), after.get(key))
        }

    return changes_seen


@pytest.fixture
def reported(reference, correct):
    """The fields that a list of rules reports for an edit."""

    def reported(rules, case, edit):
        before = correct(case)
        after = edited(before, edit)
        context = CaseContext(case.get("spec", {}), after["dag"])
        comparer = Comparer(reference.dag_schema, reference.config_defaults)
        return {
            each.field for each in comparer.differences(IndexedDag(before), IndexedDag(after), rules, context)
        }

    return reported


@pytest.mark.parametrize(("rule", "case", "edit", "shown"), ALIKE, ids=numbered(row[0] for row in ALIKE))
def test_airflow_treats_alike_what_a_rule_excuses(reported, changes_seen, rule, case, edit, shown):
    assert reported(RUN_RULES, case, edit) == set()
    others = [each for each in RUN_RULES if each.name != rule]
    assert others == RUN_RULES or reported(others, case, edit)
    seen = changes_seen(case, edit)
    assert {key: seen[key] for key in seen if not (shown and re.fullmatch(shown, key))} == {}


def test_airflow_reads_an_absent_key_as_its_default_in_the_schema(reported, changes_seen, at_defaults):
    assert reported(DIFF_RULES, CASE, at_defaults) == set()
    assert changes_seen(CASE, at_defaults) == {}


def test_airflow_fills_in_the_settings_that_diff_assumes(reference, correct):
    filled = reference.load(correct(CASE)).dag
    assert filled == reference.expected_for(Case(CASE)).dag != correct(CASE)
    comparer = Comparer(reference.dag_schema, reference.config_defaults)
    assert comparer.differences(IndexedDag(filled), IndexedDag(correct(CASE)), DIFF_RULES) == []


def test_every_rule_is_tried_on_airflow():
    assert {rule.name for rule in RUN_RULES + DIFF_RULES} - {row[0] for row in ALIKE} == {"settings"}


@pytest.mark.parametrize(("case", "edit", "field", "place"), UNLIKE, ids=numbered(row[2] for row in UNLIKE))
def test_what_airflow_treats_differently_is_reported(reported, changes_seen, case, edit, field, place):
    seen = changes_seen(case, edit)
    assert place in seen.get("error", seen)
    assert field in reported(RUN_RULES, case, edit)
    assert field in reported(DIFF_RULES, case, edit)
