"""``run --failed``"""

import json
import sys

import pytest

from tests.helpers.scripted import ScriptedSdk, simple

TWO, FIVE = 'task("two")["queue"] = "slow"\n', 'task("five")["retries"] = 1\n'


def test_each_use_narrows_and_a_pass_says_that_it_is_partial(cli, sdk):
    cli(*sdk.arguments(TWO + FIVE))
    sdk.command(FIVE)
    assert cli("run", "--failed").outcomes == {"two": "pass", "five": "fail"}
    sdk.command()
    ran = cli("run", "--failed")
    assert (ran.status, ran.outcomes) == (0, {"five": "pass"})
    assert "Only what failed last was run" in cli("report", "check").stdout
    nothing = cli("run", "--failed")
    assert (nothing.status, nothing.outcomes) == (2, {"five": "pass"})
    assert "No case failed" in nothing.stderr


def test_failures_outlast_a_filter_and_a_run_that_stops(cli, sdk):
    cli(*sdk.arguments(TWO + FIVE))
    assert cli("run", "--sdk", "misspelt").status == 2
    assert cli("run", "--failed", "-k", "one").status == 2
    sdk.command(FIVE)
    ran = cli("run", "--failed", "-k", "two")
    assert ran.outcomes == {"two": "pass"}
    assert "less 1 failure" in ran.stdout
    assert cli("run", "--failed").outcomes == {"five": "fail"}


@pytest.mark.parametrize(
    ("script", "cases"),
    [
        ('if {"two", "five"} <= set(ids): task("five")["retries"] = 1', 2),
        ('if len(ids) == 6: task("five")["retries"] = 1', 6),
        ('dags["unasked"] = correct["one"]', 7),
    ],
)
def test_a_fault_keeps_the_other_dags_that_it_needs(cli, sdk, script, cases):
    cli(*sdk.arguments(script))
    for _ in range(2):
        ran = cli("run", "--failed")
        assert (ran.status, len(ran.outcomes)) == (1, cases)


@pytest.mark.parametrize(("condition", "cases"), [("True", 1), ("'one_more' in ids", 2)])
def test_a_case_with_a_longer_id_runs_only_if_it_is_needed(cli, tmp_path, reference, condition, cases):
    sdk = ScriptedSdk(tmp_path, reference, list(map(simple, ["one", "one_more", "two"])))
    cli(*sdk.arguments(f'if {condition}: task("one")["retries"] = 1'))
    ran = cli("run", "--failed")
    assert (ran.status, len(ran.outcomes)) == (1, cases)


def test_options_given_anew_replace_the_last_but_accept_is_not_kept(cli, sdk, tmp_path):
    known = tmp_path / "known.yaml"
    cli(*sdk.arguments(TWO, "--known", known, "--accept"))
    cli(*sdk.arguments(TWO + FIVE, "--known", known))
    assert cli("run", "--failed", "--", sys.executable, "-c", "pass").outcomes == {"five": "error"}
    assert cli("run", "--failed", "--accept", "--", *sdk.command(TWO + FIVE)).outcomes == {"five": "known"}
    assert '["two"]' in known.read_text()


def test_another_sdk_does_not_inherit_the_command(cli, sdk, tmp_path):
    cli(*sdk.arguments(TWO))
    command = [*sdk.command(TWO), "--right"]
    (tmp_path / "other.yaml").write_text(json.dumps({"id": "other", "serializer": {"command": command}}))
    sdk.command(f'if "--right" not in sys.argv: {TWO}')
    [result] = cli("run", "--failed", "--sdk", "other.yaml").report["results"]
    assert (result["sdk"], result["case"], result["outcome"]) == ("other", "two", "pass")


def test_it_needs_a_whole_record_of_a_run_in_this_folder(cli, sdk, tmp_path):
    assert "holds no earlier run" in cli("run", "--failed").stderr
    cli(*sdk.arguments(TWO))
    latest = tmp_path / "reports" / "latest"
    assert "was started in" in cli("run", "--failed", "--out", latest, cwd=latest).stderr
    record = latest / "last-run.json"
    whole = record.read_text()
    for damaged in ('{"folder": 1}', *(whole.replace("cases.yaml", odd) for odd in (r"\u0000", r"\ud800"))):
        record.write_text(damaged)
        assert "is damaged" in cli("run", "--failed").stderr
    cli("report", "merge", latest)
    assert "holds no earlier run" in cli("run", "--failed").stderr
