"""What ``run`` takes, prints and leaves behind."""

import json
import os
import pty
import subprocess
from contextlib import suppress
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.helpers import COMMAND, ROOT
from tests.helpers.scripted import ScriptedSdk, simple

EVERY_QUEUE = 'for name in ids: task(name)["queue"] = "slow"'


def test_one_fault_in_many_cases_is_shown_once_with_its_meaning(cli, sdk):
    ran = cli(*sdk.arguments(EVERY_QUEUE))
    assert ran.stdout.startswith("Reference: Airflow 3.4.1\n")
    assert ran.stdout.count('"slow"') == 1
    assert "task.queue is written, though Python leaves it out  (in the SDK; 6 cases)" in ran.stdout
    assert "other workers" in ran.stdout
    assert "\x1b" not in ran.text


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_it_asks_for_none(sdk, no_color):
    ours, theirs = pty.openpty()
    variables = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    arguments = [*COMMAND, *map(str, sdk.arguments(EVERY_QUEUE))]
    shown = b""
    with subprocess.Popen(arguments, cwd=sdk.folder, env=variables, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # Linux ends a terminal with an error.
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert b"Judging cases" in shown
    assert (b'\x1b[31m"slow"' in shown) != bool(no_color)


def test_filters_add_up_and_each_must_match(cli, sdk):
    assert cli(*sdk.arguments("", "-k", "ONE", "-k", "ix")).outcomes == {"one": "pass", "six": "pass"}
    assert cli(*sdk.arguments("", "-k", "one", "-k", "seven")).status == 2


def test_the_name_of_a_command_is_free_text(cli, sdk):
    assert cli("run", "--sdk", "../caf\udce9 *", "--cases", sdk.cases, "--", *sdk.command()).status == 0


def test_the_report_folder_holds_the_evidence_of_this_run_only(cli, sdk, tmp_path):
    out = tmp_path / "reports" / "latest"
    ran = cli(*sdk.arguments('task("four")["retries"] = 1'))
    jsonschema.validate(ran.report, json.loads((ROOT / "schemas/report.schema.json").read_bytes()))
    [failure] = ElementTree.parse(out / "junit.xml").findall(".//testcase[failure]")
    assert failure.get("name") == "four"
    folder = out / "failures" / "fake" / "four"
    assert {path.name for path in folder.iterdir()} == {"input.yaml", "expected.json", "actual.json"}
    (tmp_path / "input.yaml").write_bytes((folder / "input.yaml").read_bytes())
    assert cli("run", "--cases", "input.yaml", "--", *sdk.command()).outcomes == {"four": "pass"}
    assert not (out / "failures").exists()


def test_a_run_leaves_git_status_clean(cli, sdk, tmp_path):
    repository = tmp_path / "repository"
    subprocess.run(["git", "init", "-q", repository], check=True)
    assert cli(*sdk.arguments(EVERY_QUEUE), cwd=repository).status == 1
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=repository) == b""


def test_features_decide_which_cases_run(cli, tmp_path, reference):
    sdk = ScriptedSdk(
        tmp_path, reference, [simple("plain"), simple("label", order_edges=[["a", "b", "text"]])]
    )
    assert cli(*sdk.arguments()).outcomes == {"plain": "pass", "label": "unsupported"}
    assert cli(*sdk.arguments("", "--supports", "all,-loops")).outcomes == {"plain": "pass", "label": "pass"}
    assert cli(*sdk.arguments("", "-k", "label")).status == 2


def test_the_sdk_gets_the_settings_of_the_case_and_no_harness_key(cli, tmp_path, reference):
    entry = simple("limited", settings={"core.max_active_runs_per_dag": 4}, covers=["dag-args"], edge=True)
    sdk = ScriptedSdk(tmp_path, reference, [entry])
    check = """
    settings = {name: value for name, value in os.environ.items() if name.startswith("AIRFLOW__")}
    assert settings == {"AIRFLOW__CORE__MAX_ACTIVE_RUNS_PER_DAG": "4"}
    assert given.is_absolute() and out.is_absolute()
    assert not re.search("covers|edge|settings", given.read_text())
    """
    assert cli(*sdk.arguments(check), env={"AIRFLOW__CORE__DEFAULT_TIMEZONE": "Asia/Tokyo"}).status == 0
    ran = cli(*sdk.arguments('spec("limited")["max_active_runs"] = 16'))
    assert ran.status == 1
    assert "overrule the deployment" in ran.stdout


def test_a_schedule_difference_says_when_each_side_would_run(cli, tmp_path, reference):
    spec = {"schedule": "0 3 * * *", "start_date": {"!datetime": "2026-01-01T00:00:00+09:00"}}
    sdk = ScriptedSdk(tmp_path, reference, [simple("tokyo", spec=spec)])
    ran = cli(*sdk.arguments('spec("tokyo")["timetable"]["__var"]["timezone"] = "UTC"'))
    assert "fire at 2026-01-01 03:00 UTC" in ran.stdout
    assert "instead of 2025-12-31 18:00 UTC" in ran.stdout


def test_dags_that_airflow_cannot_load_for_one_reason_say_so_once(cli, sdk):
    ran = cli(*sdk.arguments('for name in ids: task(name)["downstream_task_ids"] = ["nowhere"]'))
    assert ran.stdout.count("cannot be deserialized") == 1
    assert "rejected by Airflow" in [each.get("actual") for each in ran.results["one"]["differences"]]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--sdk", "pyton"], "Did you mean 'python'"),
        (["--sdk", "python", "-k", "no such case"], "matches no case"),
        (["--sdk", "python", "--supports", "lops"], "Did you mean 'loops'"),
        (["--sdk", "python", "--cases", "missing.yaml"], "missing.yaml"),
        (["--sdk", "python", "--known", "missing.yaml"], "missing.yaml"),
        (["--sdk", "python", "--reference", "3.3.2"], "cannot be the reference"),
        (["--sdk", "python", "--timeout", "nan"], "not a number of seconds"),
        (["--sdk", "go"], "needs an Airflow checkout"),
        (["python"], "after `--`"),
    ],
)
def test_nothing_to_judge_is_status_2_with_the_cause(cli, flags, said):
    ran = cli("run", *flags)
    assert ran.status == 2
    assert said in ran.stderr
