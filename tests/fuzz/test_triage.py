"""Faults that spoil a whole call. They are planted in process, so that a hang takes no time."""

import re

import pytest

from harness.cases.load import load_cases
from harness.fuzz.attempts import DagTester
from harness.fuzz.findings import by_cause
from harness.fuzz.output import FindingsFolder
from harness.fuzz.search import FaultSearch
from harness.results.known import KnownDifference
from harness.run.select_sdks import SelectedSdk
from harness.sdks.serializer import FailedCall, SerializerCommand

ONLY_A_POOL = [{"task_id": "a", "spec": {"pool": "a"}}]


@pytest.fixture
def fuzz(example, airflow, tmp_path, monkeypatch):
    """Fuzzes the example SDK. ``fault`` is given each call's YAML, and may answer in the SDK's place."""
    sdk, built = example
    correct_call = SerializerCommand.call

    def fuzz(fault, known=()):
        calls = []

        def call(command, text, *others):
            calls.append(text)
            return fault(text) or correct_call(command, text, *others)

        monkeypatch.setattr(SerializerCommand, "call", call)
        selected = SelectedSdk(sdk, sdk, sdk.id, known, known_file=None, needs=())
        with DagTester(selected, built, airflow, timeout=None) as tester:
            search = FaultSearch(tester, FindingsFolder(tmp_path))
            search.run(1, examples=20, seconds=None)
        return search, len(calls)

    return fuzz


def hangs_on_a_pool(text):
    if "  pool: " in text:
        return FailedCall("did not finish within 60 s", "", timed_out=True)
    return None


def refuses_a_pool(text):
    before, pool, _ = text.partition("  pool: ")
    if pool:
        dag = re.findall(r'dag_id: "(fuzz_.*)"', before)[-1]
        return FailedCall("exited with status 1", f"{dag}: no pools", may_be_refusal=True)
    return None


def crashes_on_a_queue(text):
    if "  queue: " in text:
        return FailedCall("was killed by signal 11", "")
    return None


@pytest.mark.parametrize(("fault", "most_calls"), [(hangs_on_a_pool, 30), (refuses_a_pool, 20)])
@pytest.mark.slow
def test_it_is_one_small_finding_and_spares_the_other_dags(fuzz, tmp_path, fault, most_calls):
    search, calls = fuzz(fault)

    [case] = load_cases([tmp_path])
    assert case.dag["tasks"] == ONLY_A_POOL
    assert search.compared == 20
    assert calls <= most_calls


def test_a_known_refusal_is_no_finding_and_hides_no_crash(fuzz, tmp_path):
    known = [KnownDifference(["fuzz_*"], "verdict", "No pools.", value="refused")]
    search, _ = fuzz(lambda text: refuses_a_pool(text) or crashes_on_a_queue(text), known)

    [crashes] = by_cause(search.triage.findings)
    assert {finding.title for finding in crashes} == {"It was killed by signal 11"}
    assert [{"task_id": "a", "spec": {"queue": "a"}}] in [
        case.dag["tasks"] for case in load_cases([tmp_path])
    ]
    assert search.excused["No pools."]


@pytest.mark.slow
def test_dags_that_fail_only_together_are_saved_together(fuzz, tmp_path):
    def crashes_on_a_second_dag_with_a_pool(text):
        if sum("  pool: " in dag for dag in text.split("- dag_id: ")) > 1:
            return FailedCall("was killed by signal 11", "")
        return None

    search, _ = fuzz(crashes_on_a_second_dag_with_a_pool)

    assert [finding.caveat for finding in search.triage.findings] == [
        "It needs these Dags together, in one call."
    ]
    assert [case.dag["tasks"] for case in load_cases([tmp_path])] == [ONLY_A_POOL, ONLY_A_POOL]


def test_a_crash_that_does_not_happen_again_is_still_a_finding(fuzz, tmp_path):
    crashes = [FailedCall("was killed by signal 11", "")]
    search, _ = fuzz(lambda _: crashes and crashes.pop())

    [finding] = search.triage.findings
    assert "did not happen again" in finding.caveat
    assert len(load_cases([tmp_path])) == 20
