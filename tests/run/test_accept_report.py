"""``report accept``, and how it and ``--accept`` join entries."""

import json

import pytest
import yaml

from harness.compare.difference import Difference
from harness.results.known import RunScope, is_excusable, mark_known, read_known, without_stale_failures
from harness.results.known_update import accept
from harness.results.model import Failed, Known, Suite
from harness.results.storage import load_report
from tests.helpers import ROOT
from tests.helpers.scripted import ScriptedSdk

CASES = ("ab", "cd", "ba", "e")


@pytest.fixture
def known(tmp_path):
    path = tmp_path / "known.yaml"
    path.write_text("known_differences: []\n")
    return path


@pytest.fixture
def run(cli, tmp_path, reference, known):
    """Each case is named after its tasks."""
    entries = [{"dag_id": name, "tasks": [{"task_id": task} for task in name]} for name in CASES]
    sdk = ScriptedSdk(tmp_path, reference, entries)
    return lambda script, *flags: cli(*sdk.arguments(script, "--known", known, *flags))


def slow(*cases):
    """The first task of each case has the wrong queue."""
    return f'for name in {cases}: task(name)["queue"] = "slow"\n'


def entries(known):
    return [
        (each["cases"], each.get("at")) for each in yaml.safe_load(known.read_text())["known_differences"]
    ]


def test_it_writes_what_a_run_with_accept_writes_into_the_file_of_the_run(cli, run, known, tmp_path):
    run(slow("ab", "cd"))
    calls = (tmp_path / "calls").read_text()
    assert cli("report", "accept").status == 0
    assert (tmp_path / "calls").read_text() == calls
    from_report = known.read_text()
    known.unlink()
    assert run(slow("ab", "cd"), "--accept").status == 0
    assert known.read_text() == from_report
    assert "0 differences added, 0 removed" in cli("report", "accept", "--known", known).stdout
    assert cli("report", "accept", "--known", "other.yaml").status == 0
    assert sorted(case for cases, _ in entries(tmp_path / "other.yaml") for case in cases) == ["ab", "cd"]


def test_it_removes_what_is_fixed_and_never_accepts_a_crash(cli, run, known):
    run(slow("ab", "cd"), "--accept")
    run(slow("cd") + 'task("cd")["retries"] = 3\nif "e" in ids: os.abort()')
    accepted = cli("report", "accept")
    assert (accepted.status, entries(known)) == (1, [(["cd"], ["c"]), (["cd"], ["c"])])
    assert "still fails in e" in accepted.stdout


def test_entries_are_joined_only_where_that_excuses_no_more(run, known):
    assert run(slow(*CASES), "--accept").status == 0
    assert entries(known) == [(["ab", "cd", "e"], ["a", "c", "e"]), (["ba"], ["b"])]
    second_tasks = 'for name in ("ab", "cd", "ba"): task(name, 1)["queue"] = "slow"'
    outcomes = run(slow(*CASES) + second_tasks).outcomes
    assert outcomes == {"ab": "fail", "cd": "fail", "ba": "fail", "e": "known"}


def test_a_joined_entry_goes_stale_and_loses_its_places_case_by_case(run, known):
    run(slow("ab", "cd"), "--accept")
    assert run(slow("ab")).outcomes["cd"] == "fail"
    run(slow("ab"), "--accept")
    assert entries(known) == [(["ab"], ["a"])]
    known.write_text(known.read_text().replace('["a"]', '["a", "b"]'))
    assert run(slow("ab")).outcomes["ab"] == "fail"


def test_extra_tasks_are_never_joined_since_any_case_could_get_them(run, known):
    script = """
for name in ("ab", "cd"):
    spec(name).get("tasks", []).append({"__type": "operator", "__var": task(name) | {"task_id": "x" + name}})
"""
    run(script, "--accept")
    of_tasks = [each for each in read_known(known) if each.field == "task"]
    assert [(each.cases, each.at) for each in of_tasks] == [(["ab"], ["xab"]), (["cd"], ["xcd"])]


def test_the_entries_of_one_cause_stand_together(run, known):
    run("for name in ids: task(name).update(pool=name, queue=name * 2)", "--accept")
    assert [entry.field for entry in read_known(known)] == ["task.pool"] * 4 + ["task.queue"] * 4


def test_a_report_of_the_first_release_is_accepted(cli, tmp_path, known):
    stored = json.loads((ROOT / "tests/released/samples/reports/merged.json").read_bytes())
    sdk = next(
        each["sdk"] for each in stored["results"] if each["outcome"] == "fail" and "differences" in each
    )
    stored["sdks"] = [each for each in stored["sdks"] if each["id"] == sdk]
    stored["results"] = [each for each in stored["results"] if each["sdk"] == sdk]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    cli("report", "accept", "old.json", "--known", known)
    results = without_stale_failures(load_report(tmp_path / "old.json").results)
    assert any(map(is_excusable, results))
    assert not any(map(is_excusable, mark_known(results, read_known(known))))


def test_a_gap_in_airflow_gets_no_entry(known):
    gap = Difference("states", ["success"], ["failed"], "probe", in_airflow=True, known="A gap in Airflow.")
    results = [
        Known("mine", "gap", Suite.RUNTIME, differences=(gap,)),
        Failed("mine", "both", Suite.RUNTIME, differences=(gap, Difference("xcom", 1, 2, "probe"))),
    ]
    accept(known, results, RunScope(None, complete=False))
    assert [(entry.cases, entry.field) for entry in read_known(known)] == [(["both"], "xcom")]
