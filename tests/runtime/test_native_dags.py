"""Scenarios with native Dags: their mistakes, their tasks, and a probe that knows nothing of them."""

import re

import pytest

from harness._support.errors import InvalidFileError
from harness._support.formats import read_yaml
from harness.runtime.load import scenarios_in
from tests.runtime.support import write_sdk

WORK = "{dag_id: d, tasks: [{task_id: work}]}"
LOOP = "{dag_id: d, groups: [g], loops: [{group: g, max_iterations: 2%s}], tasks: [{task_id: a, group: g}]}"


def read(folder, dags, tasks="{work: {}}", more=""):
    (folder / "s.yaml").write_text(f"scenarios:\n  - {{id: s, dags: [{dags}], tasks: {tasks}, {more}}}\n")
    return scenarios_in([read_yaml(folder / "s.yaml")])[0]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (["{dag_id: d, task: []}"], "Did you mean 'tasks'?"),
        (["7"], "expected a mapping"),
        (["{dag_id: d, tasks: [{task_id: work, upstream: [wrok]}]}"], "there is no task 'wrok'"),
        (["{dag_id: d, covers: [x], tasks: [{task_id: work}]}"], "Dag cannot have covers"),
        (["{dag_id: conformance, tasks: [{task_id: work}]}"], "has a Dag 'conformance' already"),
        ([f"{WORK}, {WORK}"], "has a Dag 'd' already"),
        (["{dag_id: d, tasks: [{task_id: work, mapped: {expand: {arg0: [1]}}}]}"], "with mapped_tasks"),
        ([WORK, "{wrok: {}}"], "Did you mean 'work'?"),
        ([WORK, "{work: {python: true}}"], "cannot have python"),
        ([WORK, "{work: {steps: [defer: {seconds: 1}]}}"], "cannot have the step defer"),
        ([WORK, "{work: {steps: [echo: {}]}}"], "echo has nothing to return"),
        ([WORK, "{work: {}}", "live: true"], "with `dags` cannot have live"),
        ([LOOP % "", "{g.__loop_gate: {steps: [handler: {}]}}"], "has no handler"),
        ([LOOP % ", until: a", "{g.a: {}}"], "that no task of the loop has"),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, parts, message):
    with pytest.raises(InvalidFileError, match=rf"s\.yaml:2: .*{re.escape(message)}"):
        read(tmp_path, *parts)


def test_every_task_has_steps_for_each_iteration_unless_it_has_no_handler(tmp_path):
    tasks = read(tmp_path, LOOP % "", "{g.a: {}}").tasks
    assert tasks == {
        "g.a": {"launches": [[{"handler": {}}, {"arguments": {}}]] * 2},
        "g.__loop_gate": {"launches": [[], []]},
    }


def test_a_bundle_without_code_for_the_parse_request_fails_no_run_and_has_no_tick(cli, tmp_path):
    ran = cli("run", "--sdk", write_sdk(tmp_path), "-k", "runtime_bundle_", "-k", "runtime_native_dag_runs")
    assert ran.status == 0, ran.text
    assert ran.outcomes == {
        "runtime_bundle_is_accepted": "pass",
        "runtime_bundle_answers_the_parse_request": "unsupported",
        "runtime_native_dag_runs": "unsupported",
    }
    assert "does not reply" in ran.results["runtime_bundle_answers_the_parse_request"]["reason"]
    shown = cli("matrix", "--report", "reports/latest", "--format", "markdown").stdout
    assert "self-contained-bundle" in shown
    assert "passing but unclaimed" not in shown
