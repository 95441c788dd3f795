"""``report compare``"""

import re

import pytest

from harness.results.model import UNREQUESTED, WHOLE_DAG
from tests.helpers.reports import report, result
from tests.helpers.scripted import ScriptedSdk, simple

STEADY = result("pass", case="steady")


def test_two_real_runs_compared(cli, reference, tmp_path):
    sdk = ScriptedSdk(tmp_path, reference, [simple("first"), simple("second")])
    cli(*sdk.arguments("task('first')['retries'] = 9", "--out", "old"))
    cli(*sdk.arguments("task('second')['retries'] = 9", "--out", "new"))
    ran = cli("report", "compare", "old", "new/report.json")
    assert ran.status == 1
    assert re.search(r"Broke \(1\)\n  fake  second  pass -> fail .*\n    task.retries .* got 9", ran.stdout)
    assert "Fixed (1)\n  fake  first  fail -> pass" in ran.stdout


@pytest.mark.parametrize(
    ("old", "new", "heading", "status"),
    [
        (result("pass"), result("fail", "x"), "Broke", 1),
        (result("pass"), result("error"), "Broke", 1),
        (result("pass"), result("known", "x"), "Broke", 1),
        (result("known", "x"), result("fail", "x"), "Broke", 1),
        (result("unsupported"), result("fail", "x"), "Broke", 1),
        (result("known", "x"), result("known", "x", "y"), "Differs in more fields", 1),
        (result("fail", "x"), result("fail", "y"), "Differs in more fields", 1),
        (result("pass"), result("unsupported"), "No longer judged", 1),
        (result("fail", "x"), result("unsupported"), "No longer judged", 1),
        (result("pass"), None, "No longer judged", 1),
        (result("fail", "x"), result("pass"), "Fixed", 0),
        (result("known", "x"), result("pass"), "Fixed", 0),
        (result("fail", "x"), result("known", "x"), "Changed", 0),
        (result("fail", "x", "y"), result("fail", "x"), "Changed", 0),
        (result("error"), result("fail", "x"), "Changed", 0),
        (result("fail", WHOLE_DAG), result("fail", "x"), "Changed", 0),
        (result("unsupported"), result("pass"), "Added", 0),
        (None, result("fail", "x"), "Added", 0),
        (result("unsupported"), None, "Removed", 0),
        (result("fail", "x"), result("fail", "x"), "No regression", 0),
        (result("unsupported"), result("unsupported"), "No regression", 0),
    ],
)
def test_what_counts_as_a_regression(ask, old, new, heading, status):
    ran = ask(
        "compare", *(report(STEADY, *filter(None, [each]), cases=["steady", "a"]) for each in (old, new))
    )
    assert (ran.stdout.partition(" (")[0], ran.exit_code) == (heading, status)


def test_a_case_that_left_the_corpus_is_only_removed(ask):
    ran = ask("compare", report(STEADY, result("pass")), report(STEADY))
    assert (ran.exit_code, ran.stdout.splitlines()[:2]) == (0, ["Removed (1)", "  one  a  pass -> absent"])


def test_a_new_case_that_fails_is_not_lost_among_those_that_pass(ask):
    ran = ask("compare", report(STEADY), report(STEADY, result("fail", "x"), result("pass", case="b")))
    assert ran.stdout.endswith("No regression (added: 2).\nAdded and failing (1): a\n")


def test_a_new_failure_outside_the_cases_is_a_regression(ask):
    new = report(STEADY, result("fail", case=UNREQUESTED), cases=["steady"])
    assert ask("compare", report(STEADY), new).exit_code == 1


def test_a_missing_sdk_is_a_regression_unless_it_is_left_out(ask):
    old, new = report(STEADY, result("pass", sdk="two", case="steady")), report(STEADY)
    assert ask("compare", old, new).exit_code == 1
    assert ask("compare", old, new, "--sdk", "one").exit_code == 0
    assert "Did you mean 'one'" in ask("compare", old, new, "--sdk", "onne").stderr


def test_reports_with_nothing_in_common_do_not_pass(ask):
    assert ask("compare", report(STEADY), report(result("pass"))).exit_code == 2


@pytest.mark.parametrize(
    ("moved", "said"),
    [
        ({}, "same SDK, case and Airflow"),
        ({"sdk_digest": "new"}, "the SDK moved"),
        ({"case_digest": "new", "airflow": "3.5.0"}, "the case and Airflow moved"),
        ({"sdk_digest": ""}, "the SDK may have moved: it has no digest"),
    ],
)
def test_what_moved(ask, moved, said):
    ran = ask("compare", report(result("pass")), report(result("fail", "x"), **moved))
    assert f"pass -> fail  ({said})" in ran.stdout
