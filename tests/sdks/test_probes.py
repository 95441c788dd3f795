"""The probes of go, java and ts, and what the harness makes of a probe that is unconfirmed.

The miniature only declares signatures. Building against it finds slips, and does not show that a probe works.
"""

import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from harness.matrix.build import join
from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.cells import CellStatus
from harness.matrix.manifest import claims_of
from harness.report.html import render_html
from harness.results.model import Passed, SdkInfo, Suite
from harness.results.storage import load_report
from harness.runtime.probe_definition import read_probe
from harness.sdks.build import build_sdk
from harness.sdks.definition import require_sdk
from tests.helpers.checkouts import SDKS, commit, edit, git, needs, write
from tests.runtime.support import VERSION, write_sdk

#: For each SDK: the file with its supervisor schema version, and how that is written.
SCHEMA_VERSIONS = {
    "go": ("go-sdk/pkg/execution/messages.go", 'package execution\nconst SupervisorSchemaVersion = "{}"'),
    "java": ("java-sdk/gradle.properties", "airflowSupervisorSchemaVersion={}"),
    "ts": ("ts-sdk/src/generated/supervisor.ts", 'export const SUPERVISOR_API_VERSION = "{}";'),
}
MANIFEST = f"""
sdk: {{}}
min_airflow_version: "3.4.1"
supervisor_schema_version: "{VERSION}"
states:
  failed: {{{{supported: true, since: "3.4.1", sdk_version: "1.0.0"}}}}
capabilities: {{{{}}}}
"""


@pytest.mark.parametrize("name", SDKS)
@pytest.mark.slow
def test_a_probe_builds_against_the_declared_signatures(checkout, name):
    file, text = SCHEMA_VERSIONS[name]
    commit(write(checkout, {file: text.format("2031-01-01")}))
    sdk = require_sdk(name)

    probe = read_probe(sdk, build_sdk(sdk, checkout), None)

    started = subprocess.run(probe["command"], capture_output=True, text=True, check=False)
    assert "the miniature runs no task" in started.stderr
    assert Path(probe["bundle"]["path"]).exists()
    assert probe["supervisor_schema_version"] == "2031-01-01"
    assert git(checkout, "status", "--porcelain") == ""


@needs("go")
def test_a_probe_that_does_not_compile_is_not_run_and_costs_the_other_suite_nothing(cli, checkout):
    edit(checkout / "go-sdk/sdk/sdk.go", "DeleteVariable(", "RemoveVariable(")
    run = "run", "--sdk", "go", "--checkout", checkout

    ran = cli(*run, "--suite", "runtime")

    assert (ran.status, ran.outcomes) == (2, {})
    assert "not run: its unconfirmed probe does not work: the build failed" in ran.stdout
    page = render_html(load_report(ran.cwd / "reports/latest"))
    assert all("client.DeleteVariable undefined" in text for text in (ran.stdout, page))
    assert cli(*run, "-k", "mini_plain", "-k", "runtime_failed").outcomes == {"mini_plain": "pass"}


def test_an_unconfirmed_probe_has_to_be_asked_for(cli, tmp_path):
    ran = cli("run", "--sdk", write_sdk(tmp_path, unconfirmed=True))

    assert ran.status == 2
    assert "Add --suite runtime" in ran.stderr


@pytest.mark.slow
def test_its_results_are_shown_and_marked_but_count_for_no_cell(cli, tmp_path):
    sdk = write_sdk(tmp_path, "always_succeeds", unconfirmed=True)
    write(sdk, {"capabilities.yaml": MANIFEST.format(sdk.name)})

    ran = cli("run", "--sdk", sdk, "--suite", "runtime", "-k", "runtime_failed", "-k", "runtime_success")

    assert ran.status == 1
    assert (ran.outcomes["runtime_failed"], ran.outcomes["runtime_success"]) == ("fail", "pass")
    assert "(unconfirmed probe)" in ran.stdout
    assert "To confirm it" in ran.stdout
    assert all("--suite runtime" in cause["rerun"] for cause in ran.report["causes"])
    report = load_report(ran.cwd / "reports/latest")
    assert "has an unconfirmed probe" in render_html(report)
    (column,) = join(report, shipped_catalogues()).columns
    assert column.cells["failed"].status is CellStatus.CLAIMED_NOT_RUN
    assert column.outcomes == {}


def test_one_that_fails_the_simplest_task_is_not_run(cli, tmp_path):
    sdk = write_sdk(tmp_path, "silent", unconfirmed=True)

    ran = cli("run", "--sdk", sdk, "--suite", "runtime", "-k", "runtime_failed")

    assert (ran.status, ran.outcomes) == (2, {})
    assert "not run: its unconfirmed probe does not work: even in the simplest task" in ran.stdout


def test_it_takes_away_no_tick_that_the_serializer_earns(cli):
    """Native Dags, and some edge scenarios, cover the same rows as the serializer's cases."""
    listed = cli("run", "--sdk", "python", "-k", "core_one_task")
    corpus = load_report(listed.cwd / "reports/latest")
    passed = [Passed("go", case.id, case.suite) for case in corpus.cases if case.suite is Suite.SERIALIZATION]

    def ticks(**facts):
        sdk = SdkInfo("go", "Go", claims=claims_of(require_sdk("go"), None), **facts)
        (column,) = join(replace(corpus, sdks=(sdk,), results=tuple(passed)), shipped_catalogues()).columns
        return column.rows_with(CellStatus.VERIFIED)

    assert ticks(has_unconfirmed_probe=True) == ticks(without_suites=(Suite.RUNTIME,))
    assert {"dag-args", "if-else-branching"} <= set(ticks(has_unconfirmed_probe=True))
