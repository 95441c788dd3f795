"""The fuzzer as a user runs it: against Airflow, and the example SDK with faults planted in its output."""

import re
import signal
import subprocess
import sys
import time

import pytest

from harness.cases.load import load_cases
from tests.fuzz.planted import FAULTS
from tests.helpers import COMMAND


def fuzz(examples):
    return ["fuzz", "--seed", "1", "--examples", str(examples), "--out", "found"]


def titles(ran):
    """Of the first finding of each cause."""
    return re.findall(r"^  (\S.*?)  found/fuzz_\w+\.yaml", ran.stdout, re.MULTILINE)


def assert_one_cause_each(ran, faults):
    assert ran.status == 1
    assert len(titles(ran)) == len(faults), ran.stdout
    listed = re.findall(r"found/(fuzz_\w+\.yaml)", ran.stdout)
    assert sorted(listed) == sorted(path.name for path in ran.cwd.glob("found/*.yaml"))
    for fault in faults:
        assert any(re.match(FAULTS[fault][1], title) for title in titles(ran)), ran.stdout


def test_a_faultless_sdk_gives_no_finding(cli, faulty, tmp_path):
    ran = cli(*fuzz(300), *faulty())

    assert ran.status == 0, ran.text
    assert "0 findings in 300 Dags" in ran.stdout
    assert re.search(r"options +(\d+) of \1, and", ran.stdout)
    assert "sorts otherwise in UTF-16" in ran.stdout
    [call] = faulty.calls
    assert len(call) == 300
    assert all(call.values()), "it was sent a Dag that Python refuses"
    assert {path.name for path in tmp_path.iterdir()} == {"calls", "found"}


def test_each_finding_is_a_small_case_that_run_reproduces(cli, faulty, tmp_path):
    faults = ["tags_in_utf16_order", "durations_truncated", "offset_ignored", "queue_lost_on_a_decider"]
    ran = cli(*fuzz(150), *faulty(*faults))

    assert_one_cause_each(ran, faults)
    cases = load_cases([tmp_path / "found"])
    assert max(len(case.dag["tasks"]) for case in cases) <= 2
    assert {"fuzz_task_retry_delay_rounded", "fuzz_dag_dagrun_timeout_rounded"} <= {case.id for case in cases}
    again = cli("run", "--cases", "found", *faulty(*faults))
    assert again.outcomes == {case.id: "fail" for case in cases}
    assert cli("run", "--cases", "found", *faulty()).status == 0


def test_a_fault_of_two_options_is_shrunk_to_them_in_few_calls(cli, faulty, tmp_path):
    cli(*fuzz(60), *faulty("retries_lost_in_a_pool"))

    [case] = load_cases([tmp_path / "found"])
    task = {"task_id": "a", "spec": {"retries": 2, "pool": "a"}}
    assert case.entry == {"dag_id": "fuzz_task_retries_missing", "tasks": [task]}
    assert len(faulty.calls) <= 10


@pytest.mark.slow
def test_a_refusal_and_a_crash_are_findings_and_spare_the_other_dags(cli, faulty):
    faults = ["refuses_days_by_name", "dies_on_a_negative_priority", "retries_lost_in_a_pool"]
    ran = cli(*fuzz(80), *faulty(*faults))

    assert_one_cause_each(ran, faults)
    assert "cannot parse the schedule" in ran.stdout
    assert "3 findings in 80 Dags" in ran.stdout
    assert sorted(cli("run", "--cases", "found", *faulty(*faults)).outcomes.values()) == [
        "error",
        "fail",
        "fail",
    ]


@pytest.mark.slow
def test_a_leak_between_dags_is_saved_with_both(cli, faulty, tmp_path):
    ran = cli(*fuzz(30), *faulty("description_leaks_into_the_next_dag"))

    assert "It needs these Dags together" in ran.stdout
    first, second = load_cases([tmp_path / "found"])
    assert list(first.dag["spec"]) == ["description"]
    assert "spec" not in second.dag


@pytest.mark.slow
def test_a_known_difference_excuses_only_its_own_value_in_the_cases_that_it_names(cli, faulty, tmp_path):
    (tmp_path / "known.yaml").write_text(
        """
        known_differences:
          - {cases: ["fuzz_*"], field: task.queue, value: wrong, reason: One queue.}
          - {cases: [fuzz_task_retries_missing], field: task.retries, absent: true, reason: In a pool.}
        """
    )
    faults = ["queue_is_wrong", "retries_lost_in_a_pool", "retries_lost_on_a_decider"]
    ran = cli(*fuzz(300), "--known", "known.yaml", *faulty(*faults))

    assert "Known: One queue." in ran.stdout
    assert "has this value in other cases: In a pool." in ran.stdout
    assert sorted(titles(ran)) == ["task.queue has another value", *["task.retries is missing"] * 2]
    queue, *retries = load_cases([tmp_path / "found"])
    assert "pool" in queue.dag["tasks"][0]["spec"]
    assert sorted(any("branch" in task for task in case.dag["tasks"]) for case in retries) == [False, True]
    assert "fuzz_task_retries_missing" not in [case.id for case in retries]


@pytest.mark.slow
def test_a_run_that_compared_no_dag_is_no_success(cli, tmp_path):
    entry = '{cases: ["fuzz_*"], field: verdict, value: refused, reason: Not yet.}'
    (tmp_path / "known.yaml").write_text(f"known_differences: [{entry}]")
    refuse_all = """
import json, sys, yaml
dags = yaml.load(open(sys.argv[1]), yaml.BaseLoader)["dags"]
json.dump({dag["dag_id"]: {"error": "not yet"} for dag in dags}, open(sys.argv[2], "w"))
"""
    ran = cli(*fuzz(5), "--known", "known.yaml", "--", sys.executable, "-c", refuse_all)

    assert ran.status == 2
    assert "Known: Not yet. (5 Dags)" in ran.stdout
    assert "No Dag was compared" in ran.stderr


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_found(faulty, tmp_path):
    command = [*COMMAND, *fuzz(20_000), *faulty("offset_ignored")]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.glob("found/*.yaml")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=60)

    assert process.returncode == 130
    assert b"Traceback" not in stderr
    assert b"Reproduce:" in stdout
    assert all("start_date" in case.dag["spec"] for case in load_cases([tmp_path / "found"]))


@pytest.mark.slow
def test_a_command_that_fails_on_everything_is_said_so_once(cli):
    ran = cli(*fuzz(20), "--", sys.executable, "-c", "raise SystemExit('no licence')")

    assert ran.status == 1
    assert ran.stdout.count("│ no licence") == 1
    assert "Stopped early, because it fails on any Dag" in ran.stdout


def test_a_failed_build_is_reported_on_stderr(cli, tmp_path):
    (tmp_path / "sdk.yaml").write_text(
        """
        id: mine
        setup: [[sh, -c, "echo no compiler; exit 3"]]
        serializer: {command: ["true"]}
        """
    )
    ran = cli(*fuzz(5))

    assert ran.status == 1
    assert "│ no compiler" in ran.stderr
    assert "no compiler" not in ran.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "One SDK is fuzzed at a time"),
        (["--sdk", "example", "--sdk", "python"], "One SDK is fuzzed at a time"),
        (["--sdk", "python", "--examples", "0"], "--examples"),
        (["--sdk", "python", "--out", "file"], "cannot be written"),
    ],
)
def test_bad_arguments_are_refused(cli, tmp_path, arguments, message):
    (tmp_path / "file").write_text("mine")
    ran = cli("fuzz", *arguments)

    assert (ran.status, (tmp_path / "file").read_text()) == (2, "mine")
    assert message in ran.stderr
