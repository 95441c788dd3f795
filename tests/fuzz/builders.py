"""Findings, made to order."""

from itertools import count

from harness.compare.difference import Difference
from harness.fuzz.attempts import Attempt, Candidate
from harness.fuzz.findings import Finding, FindingState
from harness.fuzz.flat_dag import Element, Key, case_of
from harness.results.model import Failed, Suite

REFUSAL = Difference("verdict", "accepted", "refused")
TASK = Element("task")
NUMBERS = count()


def finding(*differences, output="", name=None, **options):
    """Of the first difference, on a Dag with one task that has these options."""
    name = name or f"fuzz_{next(NUMBERS)}"
    dag = {Key(TASK): "a"} | {Key(TASK, "spec", option): value for option, value in options.items()}
    result = Failed("sdk", name, Suite.SERIALIZATION, differences=differences, output=output)
    attempt = Attempt(Candidate(dag, case_of(dag, name), expected=None), result)
    return Finding(name, next(iter(attempt.symptoms)), attempt, state=FindingState.SHRUNK)
