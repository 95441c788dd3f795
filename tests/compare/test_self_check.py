"""Each field of a correct output is changed, dropped, retyped and joined by another, in turn."""

import copy
import re
from functools import reduce
from operator import getitem

import pytest

from harness.cases.model import Case
from harness.compare.difference import member
from harness.compare.rules import RUN_RULES
from harness.reference.client import ReferenceClient
from harness.sdks.answers import Written
from harness.serialization.judge import Judge
from tests.helpers.scripted import correct_answer

RICH = {
    "dag_id": "rich",
    "spec": {
        "schedule": "0 3 * * *",
        "start_date": {"!datetime": "2026-01-01T00:00:00+09:00"},
        "dagrun_timeout": {"!timedelta": 1.5},
        "tags": ["b", "a"],
        "catchup": False,
        "max_active_runs": 16,
    },
    "groups": [{"id": "g", "spec": {"tooltip": "tip"}}, "g.inner"],
    "loops": [{"group": "g.inner", "max_iterations": 2}],
    "tasks": [
        {"task_id": "first", "spec": {"retries": 1, "queue": "q", "do_xcom_push": False}},
        {"task_id": "work", "group": "g.inner", "upstream": ["first"], "literals": [1, {"k": [True, None]}]},
        {"task_id": "decide", "branch": {"then": "trigger"}},
        {"task_id": "trigger", "trigger_dag_run": {"trigger_dag_id": "other", "conf": {"n": 2**53}}},
    ],
    "order_edges": [["g", "decide", "label"]],
}
#: Every change that may go unreported, and the rule that lets it. Nothing else may.
EXCUSED = {
    "location": r"change dag\.fileloc|\w+ dag\._processor_dags_folder",
    "schema-default": r"drop task\.(retry_delay|template_fields|ui_color|ui_fgcolor)",
    "bookkeeping": r"drop task\.(_needs_expansion|has_retry_policy)",
    "task-identity": r"change task\.(task_type|_task_module)",
    "arguments": r"change task\._arg_bindings\[\d\]\.name",
}


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))


def mutants(correct):
    """The kind and place of a change, and the output with it."""
    for path in paths(correct):
        value = reduce(getitem, path, correct)
        for kind, replacement in replacements(value) if len(path) > 1 or path == ("__version",) else ():
            mutant = copy.deepcopy(correct)
            parent = reduce(getitem, path[:-1], mutant)
            if kind == "drop":
                del parent[path[-1]]
            else:
                parent[path[-1]] = replacement
            yield kind, path, mutant
        if isinstance(value, dict | list):
            mutant = copy.deepcopy(correct)
            grown = reduce(getitem, path, mutant)
            grown.update(surplus=None) if isinstance(grown, dict) else grown.append(None)
            yield "add", path, mutant


def replacements(value):
    yield "drop", None
    match value:
        case bool():
            yield from [("change", not value), ("retype", int(value)), ("retype", str(value).lower())]
        case int() | float():
            yield from [("change", value + 1), ("retype", str(value)), ("retype", bool(value))]
        case str():
            yield from [("change", value + " "), ("retype", [value]), ("retype", None)]
        case None:
            yield from [("retype", ""), ("retype", 0), ("retype", False)]
        case _:
            yield from [("retype", None), ("retype", [] if isinstance(value, dict) else {})]
            yield from [("change", value[::-1])] if isinstance(value, list) and value != value[::-1] else []


def field(path):
    in_task = path[:2] == ("dag", "tasks") and len(path) > 4
    return reduce(member, path[4:], "task") if in_task else reduce(member, path, "")


@pytest.fixture(scope="module")
def unreported(airflow):
    case = Case(RICH)
    with ReferenceClient(airflow, None) as reference:
        judge, expected, correct = (
            Judge(reference),
            reference.expected_for(case),
            correct_answer(reference, RICH),
        )

        def passes(written):
            return judge.result("sdk", case, expected, Written(written)).outcome == "pass"

        assert passes(correct)
        tried = list(mutants(correct))
        assert len(tried) > 700
        return {f"{kind} {field(path)}" for kind, path, mutant in tried if passes(mutant)}


def test_every_change_is_reported_or_excused_by_a_named_rule(unreported):
    rules = {rule.name: rule for rule in RUN_RULES}
    for name, pattern in EXCUSED.items():
        excused = {change for change in unreported if re.fullmatch(pattern, change)}
        assert excused, f"{name} excuses nothing"
        declared = "|".join(re.escape(each).replace(r"\*", ".*") for each in rules[name].fields)
        assert all(re.fullmatch(declared, change.partition(" ")[2]) for change in excused)
        unreported = unreported - excused
    assert unreported == set()
