"""Faults planted in a copy of the example are caught when Airflow parses its bundle and runs its Dags."""

import shutil

import pytest

from tests.helpers import ROOT
from tests.runtime.support import shipped, write_scenarios

pytestmark = pytest.mark.usefixtures("built")

#: One build has all the faults. Each acts only in the scenarios that are named after it.
IS_PLANTED = """package PACKAGE

import (
\t"os"
\t"strings"
)

func planted(fault string) bool {
\treturn strings.Contains(os.Getenv("SDK_CONFORMANCE_JOURNAL"), "/"+fault+".")
}

var processID = os.Getpid()
"""
SERIALIZE = "\tresult := object{"
#: By fault: a file, a text in it, and the code that goes before that text.
FAULTS = {
    "swapped_branches": (
        "dag/run.go",
        "\tswitch {\n\tcase !is[bool](answer):",
        "answer = answer != true",
    ),
    "first_case": ("dag/run.go", "\tfor _, choice := range choices {", "return choices[0], nil"),
    "never_repeats": ("dag/run.go", "\tisLast := ", "ctx.DecideLoop(true); return nil"),
    "never_stops": ("dag/run.go", "\tctx.DecideLoop(stop)", "stop = isLast"),
    "loses_conf": ("dag/run.go", '\tif text, ok := fields["logical_date"]', "trigger.Conf = nil"),
    "wrong_handler": (
        "dag/run.go",
        "\tfor _, t := range d.tasks {\n\t\tif t.id == taskID",
        'taskID = taskID[strings.LastIndex(taskID, ".")+1:]',
    ),
    "wrong_arguments": (
        "dag/operators.go",
        "\treturn Operator{fields, func(",
        "return Operator{fields, func(_ *Task, c *task.Context) (any, error) {"
        "if a := c.Arguments; len(a) == 2 { a[0].Value, a[1].Value = a[1].Value, a[0].Value };"
        "return handler(c) }}",
    ),
    "forgets_owner": ("dag/run.go", "\treturn owner\n", 'owner = ""'),
    "unstable_parse": (
        "dag/operators.go",
        "\tif bindings != nil {",
        'fields["task_type"] = fmt.Sprint(processID)',
    ),
    "other_dag": ("dag/dag.go", "\ttasks := make([]Object", 'delete(d.options, "description")'),
    "wrong_file": ("bundle/bundle.go", "\tserialized := ", 'relative = "main.go"'),
    "no_answer": ("bundle/bundle.go", "\tvar request ", 'return fmt.Errorf("unknown message")'),
    "one_fails_all": (
        "bundle/bundle.go",
        SERIALIZE,
        'if strings.Contains(fmt.Sprint(serialized), "61 * *") {'
        'serialized, refusals = []object{}, []string{"bad cron"} }',
    ),
    "drops_silently": ("bundle/bundle.go", SERIALIZE, "serialized = append(serialized[:1], serialized[2])"),
}
RUN = {"dag_id": "billing", "state": "queued", "conf": {}, "logical_date": "2026-01-01T09:00:00+00:00"}
FAILED_PARSE = {("deployment", "finding"): (None, "parse failed")}
#: A fault, a scenario, and differences that it must show: Python's value and the SDK's, by place and field.
CAUGHT = [
    (
        "swapped_branches",
        "native_condition_true",
        {("load", "states"): (["success"], ["skipped"]), ("alert", "states"): (["skipped"], ["success"])},
    ),
    ("first_case", "native_switch_last", {("large", "states"): (["success"], ["skipped"])}),
    ("never_repeats", "native_loop_counts", {("g.work", "steps_begun"): ([2, 2], [2])}),
    ("never_stops", "native_loop_until", {("last", "states"): (["success"], [None])}),
    ("wrong_handler", "native_groups", {("outer.work", "step1.handler"): ("outer.work", "work")}),
    (
        "wrong_arguments",
        "native_constant_before_a_result",
        {("store", "step2.arguments"): ({"arg0": "orders", "arg1": [7]}, {"arg0": [7], "arg1": "orders"})},
    ),
    (
        "forgets_owner",
        "native_environment_tells_the_owner",
        {("work", "step1.environment"): ({"AIRFLOW_CTX_DAG_OWNER": "ada"}, {"AIRFLOW_CTX_DAG_OWNER": None})},
    ),
    (
        "loses_conf",
        "native_trigger",
        {("deployment", "dag_run.january"): (RUN | {"conf": {"month": 1}}, RUN)},
    ),
    (
        "unstable_parse",
        "native_dag_options",
        {("deployment", "unstable_parse.nightly"): (None, ["task.task_type"])},
    ),
    (
        "other_dag",
        "native_dag_options",
        {
            ("deployment", "unlike_serializer.nightly"): (
                None,
                ['dag.description: "Café orders" from the serializer, absent from the bundle'],
            )
        },
    ),
    (
        "wrong_file",
        "native_params",
        {("deployment", "wrong_file.with_params"): (None, '"main.go", not "packed"')},
    ),
    ("no_answer", "native_dag_runs", FAILED_PARSE),
    ("no_answer", "bundle_answers_the_parse_request", FAILED_PARSE),
    ("one_fails_all", "native_bad_dag_spares_the_others", FAILED_PARSE),
    ("drops_silently", "native_bad_dag_spares_the_others", {("deployment", "import_error"): (True, False)}),
]


def plant_faults(sdk):
    for package in ("dag", "bundle"):
        (sdk / package / "planted.go").write_text(IS_PLANTED.replace("PACKAGE", package))
    for fault, (name, text, code) in FAULTS.items():
        source = (sdk / name).read_text()
        assert source.count(text) == 1, fault
        (sdk / name).write_text(source.replace(text, f'\tif planted("{fault}") {{ {code} }}\n{text}'))


def test_each_planted_fault_is_caught(cli, tmp_path):
    """It is one test, so that pytest's processes do not each build the SDK and start Airflow."""
    sdk = shutil.copytree(ROOT / "sdks" / "example", tmp_path / "example")
    plant_faults(sdk)
    entries = [shipped()[f"runtime_{name}"].entry | {"id": f"{fault}.{name}"} for fault, name, _ in CAUGHT]
    results = cli("run", "--sdk", sdk, "--cases", write_scenarios(tmp_path, entries)).results

    for fault, scenario, shown in CAUGHT:
        result = results[f"{fault}.{scenario}"]
        assert result["outcome"] == "fail", result
        found = {
            (each["at"], each["field"]): (each.get("expected"), each.get("actual"))
            for each in result["differences"]
        }
        assert {key: found.get(key) for key in shown} == shown, result

    # A failed parse shows what the bundle and Airflow said.
    assert "unknown message" in results["no_answer.native_dag_runs"]["output"]
    assert "Import error: bad cron" in results["one_fails_all.native_bad_dag_spares_the_others"]["output"]
