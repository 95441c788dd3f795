from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness.compare.difference import Difference
from harness.results.merge import merge_reports
from harness.results.model import ReferenceInfo, SdkInfo
from harness.results.verdict import with_verdict
from tests.matrix.builders import case, report, result, saved

CASES = [case("z"), case("a")]
FAILED = result("a", "fail", differences=(Difference("dag.catchup", 1, 2),))
RESULTS = [result("z", "pass"), FAILED, result("z", "known", "zig"), result("a", "error", "zig")]
FIRST = report(CASES, [FAILED])


def merged(*reports):
    return merge_reports({Path(f"{index}.json"): each for index, each in enumerate(reports)})


@given(st.permutations(RESULTS), st.integers(1, 4), st.integers(0, 1))
def test_any_split_in_any_order_merges_into_the_whole(results, cut, overlap):
    parts = [report(CASES, results[:cut]), report(CASES, results[cut - overlap :])]
    assert merged(*parts) == with_verdict(report(CASES, RESULTS))


def test_a_cause_that_jobs_share_keeps_a_rerun_command_though_its_title_changes():
    def job(case_id, field):
        part = with_verdict(
            report(CASES, [result(case_id, "fail", differences=(Difference(field, 1, 1000),))])
        )
        return replace(part, causes=(replace(part.causes[0], rerun=f"run -k {case_id}"),))

    [cause] = merged(job("a", "task.retry_delay"), job("z", "dag.dagrun_timeout")).causes
    assert "like 1 other field" in cause.title
    assert cause.rerun == f"run -k {cause.cases[0]}"


def test_the_job_that_ran_an_sdk_speaks_for_it():
    idle = report(CASES, [], sdks=(SdkInfo("rust", "Rust", not_run="needs cargo"),))
    assert merged(idle, FIRST) == merged(FIRST, idle) == with_verdict(FIRST)


def test_what_a_probe_that_did_not_work_printed_is_kept():
    idle = report(CASES, [], sdks=(SdkInfo("rust", "Rust", not_run="no probe", not_run_output="E0425"),))
    (sdk,) = merged(FIRST, merged(idle, FIRST)).sdks
    assert (sdk.not_run, sdk.not_run_output) == ("", "E0425")


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (replace(FIRST, reference=ReferenceInfo("3.5.0")), "references: Airflow 3.4.1 and Airflow 3.5.0"),
        (replace(FIRST, reference=ReferenceInfo("3.4.1", "abc")), "references: .* .source abc"),
        (report(CASES[1:], [FAILED]), "different cases: z"),
        (report([CASES[0], replace(CASES[1], digest="new")], [FAILED]), "different cases: a"),
        (report([CASES[0], case("a", edge=True)], [FAILED]), "different cases: a"),
        (replace(FIRST, sdks=(replace(FIRST.sdks[0], digest="new"),)), "different versions of rust"),
        (report(CASES, [result("a", "pass")]), "conflict on a for rust: fail against pass"),
        (report(CASES, [result("a", "fail")]), "fail against other differences"),
    ],
)
def test_reports_that_do_not_belong_together_are_refused(other, said):
    with pytest.raises(HarnessError, match=said):
        merged(FIRST, other)


def test_the_cases_of_an_sdk_without_a_digest_are_not_added_up():
    def part(*results):
        return report(CASES, results, sdks=(SdkInfo("rust", "Rust"),))

    assert len(merged(part(FAILED), part(RESULTS[0], FAILED)).results) == 2
    with pytest.raises(HarnessError, match="no digest of rust"):
        merged(part(FAILED), part(RESULTS[0]))


@pytest.mark.parametrize("lost", ["results", "sdks"])
def test_a_report_that_is_still_json_but_has_lost_a_part_is_refused(cli, tmp_path, lost):
    whole, cut = (
        saved(tmp_path / "whole.json", FIRST),
        saved(tmp_path / "cut.json", replace(FIRST, **{lost: ()})),
    )
    ran = cli("report", "merge", whole, cut)
    assert (ran.status, ran.stdout) == (2, "")
    assert "cut.json: is not a whole report" in ran.stderr
