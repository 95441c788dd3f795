"""The comparison of two reports, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from harness._support.terminal import Line, Styled, table
from harness._support.text import abbreviate, pluralize, shorten
from harness.report.differences import describe
from harness.results.model import Result, differences_of, reason_of
from harness.results.regressions import (
    ChangedInputs,
    ChangeKind,
    ReportComparison,
    ResultChange,
    new_differences,
)


def change_lines(comparison: ReportComparison) -> Iterator[Line]:
    """A line for each change, under its kind; then the totals."""
    changes = comparison.changes
    for kind in ChangeKind:
        if group := [change for change in changes if change.kind is kind]:
            colour = "red" if kind.regression else "green" if kind is ChangeKind.FIXED else None
            yield Styled(f"{kind.value} ({len(group):,})", colour, bold=True)
            yield from _rows(group, comparison.inputs)
            yield ""
    regressions = sum(change.kind.regression for change in changes)
    kinds = Counter(change.kind for change in changes)
    totals = ", ".join(f"{kind.value.lower()}: {kinds[kind]:,}" for kind in ChangeKind if kinds[kind])
    heading = pluralize(regressions, "regression") if regressions else "No regression"
    yield Styled(heading, bold=True), f" ({totals or 'every result is as it was'})."
    if failing := [each.case for each in changes if each.kind is ChangeKind.ADDED and _fails(each.new)]:
        yield Styled(f"Added and failing ({len(failing):,}): {abbreviate(failing)}", "red")


def _fails(result: Result | None) -> bool:
    return result is not None and result.outcome.fails


def _rows(group: Sequence[ResultChange], inputs: ChangedInputs) -> Iterator[Line]:
    def cells(change: ResultChange) -> list[str]:
        moved = f"  ({_what_moved(inputs.of(change.sdk, change.case))})" if change.old and change.new else ""
        outcomes = f"{_outcome(change.old)} -> {_outcome(change.new)}"
        return [shorten(change.sdk), shorten(change.case), outcomes + moved]

    for change, row in zip(group, table(map(cells, group), indent=2), strict=True):
        yield row
        if change.kind.regression and change.new and (detail := _detail(change.old, change.new)):
            yield Styled(f"    {shorten(detail, 400)}", dim=True)


def _outcome(result: Result | None) -> str:
    return result.outcome if result else "absent"


def _what_moved(inputs: dict[str, bool | None]) -> str:
    remarks = []
    if moved := [name for name, has_moved in inputs.items() if has_moved]:
        remarks.append(f"{' and '.join(moved)} moved")
    for name, has_moved in inputs.items():
        if has_moved is None:
            remarks.append(f"{name} may have moved: it has no digest")
    return "; ".join(remarks) or "same SDK, case and Airflow"


def _detail(old: Result | None, new: Result) -> str:
    differences = new_differences(old, new) or [each for each in differences_of(new) if not each.known]
    if reason_of(new) or not differences:
        return reason_of(new)
    first, *others = differences
    return describe(first) + (f" And {len(others):,} more." if others else "")
