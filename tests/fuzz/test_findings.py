"""Grouping findings by cause."""

import pytest

from harness.compare.difference import ABSENT, Difference
from harness.fuzz.findings import by_cause
from tests.fuzz.builders import REFUSAL, finding


def lost(option, **options):
    return finding(Difference(f"task.{option}", options[option], ABSENT), **options)


def truncated(option):
    return finding(Difference(f"task.{option}", 0.5, 0), **{option: {"!timedelta": 0.5}})


VERSION, STUB = Difference("__version", 3, 4), Difference("task.is_stub", True, ABSENT)
ZONE, START = Difference("dag.timezone", 3600, "UTC"), Difference("dag.start_date", 3600, 0)
ONE_CAUSE = {
    "one value bent alike": (truncated("retry_delay"), truncated("execution_timeout")),
    "zero lost wherever it is": (lost("priority_weight", priority_weight=0), lost("retries", retries=0)),
    "always together": (finding(ZONE, START), finding(START, ZONE)),
    "one message": (
        finding(REFUSAL, output="fuzz_7: '\u00e9' is not ASCII", pool="\u00e9"),
        finding(REFUSAL, output="fuzz_a: '\u00df' is not ASCII", queue="\u00df"),
    ),
}
TWO_CAUSES = {
    "two options lost": (lost("pool", pool="a"), lost("queue", queue="a")),
    "one option lost under two conditions": (
        lost("retries", retries=2, pool="a"),
        lost("retries", retries=2, owner="a"),
    ),
    "both in every Dag": (finding(VERSION, STUB), finding(STUB, VERSION)),
    "one in every Dag": (finding(VERSION), finding(Difference("task.pool", "a", "b"), VERSION, pool="a")),
    "two silent refusals": (finding(REFUSAL, pool="a"), finding(REFUSAL, retries=0)),
}


@pytest.mark.parametrize("name", [*ONE_CAUSE, *TWO_CAUSES])
def test_findings_are_grouped_by_cause_and_none_is_dropped(name):
    groups = by_cause((ONE_CAUSE | TWO_CAUSES)[name])

    assert list(map(len, groups)) == ([2] if name in ONE_CAUSE else [1, 1])
