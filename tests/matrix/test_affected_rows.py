"""A difference counts against the rows that it concerns."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.compare.difference import Difference
from harness.matrix.affected_rows import ROWS_OF_FIELD
from harness.matrix.build import join
from harness.matrix.evidence_file import render_evidence
from harness.results.model import Report
from tests.matrix.builders import B, C, case, report, result

GATE, SWITCH, OPTIONS = B.gate, "switch-case-branching", "task-args"
ROWS = {GATE, SWITCH, OPTIONS, "dag-args", "task-group", "explicit-dependencies"}
#: One required case for each row, with the row's id as its own.
CASES = [case(row, row) for row in sorted(ROWS)]


def differing(case_id, *fields, known="", at="", **details):
    differences = tuple(Difference(field, 1, 2, at=at, known=known) for field in fields)
    return result(case_id, "known" if known else "fail", differences=differences, **details)


def completed(results, cases=(), claims=None):
    """A report in which every other case passes."""
    cases = [*CASES, *cases]
    by_case = {each.id: result(each.id, "pass") for each in cases} | {each.case: each for each in results}
    return report(cases, list(by_case.values()), claims)


def statuses(whole):
    return {row: cell.status for row, cell in join(whole, [B]).columns[0].cells.items() if row in ROWS}


def lost(*arguments, **keywords):
    return {row for row, status in statuses(completed(*arguments, **keywords)).items() if not status.is_tick}


def test_each_row_that_a_field_concerns_exists():
    named = {row for rows in ROWS_OF_FIELD.values() for row in rows}
    assert named - {row.id for row in C.rows} == {"timetable"}


@pytest.mark.parametrize("known", ["", "why"])
@pytest.mark.parametrize(
    ("field", "at", "rows"),
    [
        ("task.is_stub", "t", {GATE}),
        ("dag.timezone", "", {"dag-args"}),
        ("task.retry_delay.__var", "t", {OPTIONS}),
        ("group.ui_color", "(root)", {GATE}),
        ("group.ui_color", "g", {"task-group"}),
        ("task.downstream_task_ids", "t", {SWITCH, "task-group", "explicit-dependencies"}),
        ("task.unheard_of", "t", ROWS),
        ("task", "t", ROWS),
        ("verdict", "", ROWS),
    ],
)
def test_one_fault_in_every_dag(field, at, rows, known):
    assert lost([differing(row, field, at=at, known=known) for row in ROWS]) == rows


def test_a_failure_with_a_reason_is_never_spared():
    assert lost([differing(row, "task.is_stub", reason="it differs by call") for row in ROWS]) == ROWS


def test_a_field_that_is_wrong_only_beside_a_capability_costs_that_capability():
    assert lost([differing(SWITCH, "task.queue")]) == {SWITCH}
    assert lost([differing(SWITCH, "task.queue"), differing(OPTIONS, "task.pool")]) == {SWITCH, OPTIONS}
    assert lost([differing("both", "task.queue")], [case("both", SWITCH, OPTIONS)]) == {SWITCH, OPTIONS}


def test_a_case_of_dag_and_task_options_costs_only_the_one_that_is_wrong():
    assert lost([differing("both", "dag.tags")], [case("both", "dag-args", OPTIONS)]) == {"dag-args"}


def test_no_row_is_spared_by_one_that_is_unclaimed_or_that_keeps_its_tick():
    both = [differing(SWITCH, "task.queue"), differing(OPTIONS, "task.queue")]
    assert SWITCH not in lost(both)
    assert SWITCH in lost(both, claims=dict.fromkeys(ROWS, True) | {OPTIONS: False})
    accepted = [differing(SWITCH, "task.queue", known="why"), differing("edge", "task.queue", known="why")]
    assert lost(accepted, [case("edge", OPTIONS, edge=True)]) == {SWITCH}


def test_a_failure_outside_every_row_costs_one():
    assert lost([differing("stray", "dag.timetable.__type")], [case("stray")]) == {"dag-args"}
    assert lost([result("stray", "error")], [case("stray")]) == {GATE}
    edges = [differing(name, "task.downstream_task_ids") for name in ("stray", SWITCH)]
    assert lost(edges, [case("stray")]) == {SWITCH}


def test_evidence_without_differences_spares_no_row():
    assert lost([result(row, "known") for row in ROWS]) == ROWS


MORE_CASES = [case("both", SWITCH, OPTIONS), case("edge", OPTIONS, edge=True), case("stray")]
FIELDS = ["task.is_stub", "task.queue", "dag.tags[0]", "group.tooltip", "task.downstream_task_ids", "verdict"]
RESULTS = st.lists(
    st.builds(
        differing,
        st.sampled_from([each.id for each in (*CASES, *MORE_CASES)]),
        st.sampled_from(FIELDS),
        known=st.sampled_from(["", "why"]),
        at=st.sampled_from(["t", "(root)"]),
    ),
    unique_by=lambda each: each.case,
)


@given(RESULTS)
def test_any_failure_contradicts_a_row_and_the_evidence_reads_as_its_report(results):
    whole = completed(results, MORE_CASES)
    found = statuses(whole)
    assert any(status.words == "contradicted" for status in found.values()) == any(
        each.outcome.fails for each in results
    )
    assert statuses(msgspec.json.decode(render_evidence(whole), type=Report)) == found
