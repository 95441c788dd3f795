"""Where an SDK has a bundle, its ticks for defining Dags need that too. The matrix says which is the case."""

import pytest
from msgspec.structs import replace

from harness.matrix.build import join
from harness.matrix.notes import notes_on
from harness.results.model import CaseInfo, Suite
from tests.helpers.reports import RESULTS
from tests.matrix.builders import B, case, report, result

GATE, BRANCHING, ASSETS = "dag-definition-authoring", "if-else-branching", "asset-definition"
WRITTEN = [case(f"writes {row}", row) for row in (GATE, BRANCHING, ASSETS)]
NATIVE = [CaseInfo(f"runs {row}", Suite.RUNTIME, "digest", (row,), native=True) for row in (GATE, BRANCHING)]


def matrix_of(outcomes, **about_sdk):
    """Its serializer passes everything. ``outcomes`` are those of the native scenarios."""
    results = [result(each.id, "pass") for each in WRITTEN]
    results += [
        RESULTS[outcome]("rust", each.id, each.suite) for each, outcome in zip(NATIVE, outcomes, strict=False)
    ]
    whole = report([*WRITTEN, *NATIVE], results)
    return join(replace(whole, sdks=(replace(whole.sdks[0], **about_sdk),)), [B])


@pytest.mark.parametrize(
    ("outcomes", "about_sdk", "marks"),
    [
        ([], {"without_suites": (Suite.RUNTIME,)}, "✓✓✓?"),
        (["unsupported", "unsupported"], {}, "✓✓✓?"),
        (["pass", "pass"], {"has_bundle": True}, "✓✓✓?"),
        (["pass", "fail"], {"has_bundle": True}, "✓✗✓?"),
        (["fail", "fail"], {"has_bundle": True}, "✗✗✗✗"),
        (["unsupported", "unsupported"], {"has_bundle": True}, "????"),
        ([], {"has_bundle": True}, "○○○?"),
    ],
)
def test_a_bundle_is_needed_only_where_there_is_one(outcomes, about_sdk, marks):
    [column] = matrix_of(outcomes, **about_sdk).columns
    assert "".join(column.cells[row].status.mark for row in (GATE, BRANCHING, ASSETS, "dag-test")) == marks


def test_the_matrix_says_what_each_tick_rests_on():
    def said(matrix):
        return next(note.sentence for note in notes_on(matrix) if " on the Dags" in note.sentence)

    rows = f"{GATE}, {BRANCHING}, {ASSETS}"
    assert said(matrix_of([])) == f"3 ticks rest only on the Dags that its serializer writes: {rows}"
    assert said(matrix_of(["pass", "pass"], has_bundle=True)).endswith(f"runs from its bundle: {rows}")
