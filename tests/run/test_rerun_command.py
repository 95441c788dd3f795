"""The command that a run prints for each cause must fail again."""

import shlex

import pytest


def test_the_rerun_command_reruns_the_failure(cli, sdk):
    ran = cli(*sdk.arguments('task("four")["retries"] = 1'))
    [rerun] = [line for line in ran.stdout.splitlines() if "Rerun:" in line]
    again = cli(*shlex.split(rerun)[2:])
    assert (again.status, again.outcomes) == (1, {"four": "fail"})


@pytest.mark.parametrize(
    ("script", "most_cases"),
    [
        ('if {"two", "five"} <= set(ids): task("five")["retries"] = 1', 2),
        ('if "five" in ids and "four" in ids[: ids.index("five")]: task("five")["retries"] = 1', 2),
        ('if {"one", "six"} <= set(ids): sys.exit("together")', 2),
        ('if len(ids) == 6: task("five")["retries"] = 1', 6),
    ],
)
def test_the_rerun_command_brings_the_other_dags_that_a_fault_needs(cli, sdk, script, most_cases):
    [cause] = cli(*sdk.arguments(script)).report["causes"]
    again = cli(*shlex.split(cause["rerun"])[1:])
    assert (again.status, len(again.outcomes)) == (1, most_cases)


def test_each_rerun_command_fails_without_the_cases_of_other_causes(cli, sdk):
    script = 'if "two" in ids: task("two")["queue"] = "slow"\n'
    script += 'if {"two", "five"} <= set(ids): task("five")["retries"] = 1'
    causes = cli(*sdk.arguments(script)).report["causes"]
    again = {cause["cases"][0]: cli(*shlex.split(cause["rerun"])[1:]).outcomes for cause in causes}
    assert again == {"two": {"two": "fail"}, "five": {"two": "fail", "five": "fail"}}
