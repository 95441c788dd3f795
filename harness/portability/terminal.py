"""What ``portability`` found, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from harness._support.terminal import Line, Styled, table
from harness._support.text import abbreviate, pluralize, shorten
from harness.diff.sides import Side
from harness.diff.terminal import describe_side, heading, parse_lines
from harness.portability.assess import Assessment, Portability, Support, Target, missing_rows
from harness.portability.rewrites import Rewrite

#: The JSON output has them all.
_MAX_TASKS = 20
_COLOURS = {
    Portability.PORTABLE: "green",
    Portability.REWRITE: "cyan",
    Portability.IN_DOUBT: "yellow",
    Portability.BLOCKED: "red",
}


def portability_lines(
    assessments: Sequence[Assessment], targets: Sequence[Target], side: Side
) -> Iterator[Line]:
    """Each Dag's assessments, and then what they come to for each SDK."""
    yield f"Parsed:    {describe_side(side)}"
    for _, of_one_dag in groupby(assessments, key=lambda assessment: assessment.dag_id):
        yield from _dag_lines(list(of_one_dag))
    yield from parse_lines(side)
    yield from heading("Rows that these Dags rely on")
    yield from _support_table(assessments, targets)
    if any(assessment.blocking_rows for assessment in assessments):
        yield from heading("Missing rows", ", by how many Dags each blocks")
        yield from _ranking(assessments, targets)
    yield ""
    yield "The tasks' code must be translated, and may need more rows than it names."
    if side.import_errors:
        yield Styled(
            f"Not counted: any Dag behind {pluralize(len(side.import_errors), 'import error')}.", "red"
        )
    for sdk in targets:
        counts = Counter(assessment.status for assessment in assessments if assessment.sdk is sdk)
        totals = ", ".join(f"{counts[status]:,} {status}" for status in Portability)
        yield Styled(sdk.id, bold=True), f": {totals}."


def _dag_lines(assessments: list[Assessment]) -> Iterator[Line]:
    """SDKs with the same assessment share its lines."""
    needs = assessments[0].needs
    yield ""
    yield Styled(shorten(assessments[0].dag_id), bold=True)
    alike: dict[tuple[Portability, tuple[Line, ...]], list[str]] = {}
    for assessment in assessments:
        alike.setdefault((assessment.status, tuple(_reasons(assessment))), []).append(assessment.sdk.id)
    for (status, reasons), sdk_ids in alike.items():
        yield f"  {', '.join(sdk_ids)}: ", Styled(status, _COLOURS[status], bold=True)
        yield from reasons
    if needs.rewrites:
        yield "  To rewrite by hand:"
        yield from _rewrite_lines(needs.rewrites)
    yield Styled(f"  Relies on {', '.join(needs.rows)}", dim=True)


def _reasons(assessment: Assessment) -> Iterator[Line]:
    for row in assessment.blocking_rows:
        yield _with_tasks(f"lacks {row}", assessment.needs.rows[row])
    for extra in assessment.not_shown:
        yield _with_tasks(f"not shown to have {shorten(extra.what)}", assessment.needs.extras[extra])
    for row, note in assessment.claimed_in_part.items():
        yield _with_tasks(f'claims {row} in part: "{shorten(note)}"', assessment.needs.rows[row])
    if not assessment.blocking_rows and (rows := assessment.rows_that_are(Support.CONTRADICTED)):
        yield f"    its results contradict {', '.join(rows)}"
    yield from _rewrite_lines(assessment.own_rewrites)


def _rewrite_lines(rewrites: Sequence[Rewrite]) -> Iterator[Line]:
    tasks: dict[str, list[str]] = {}
    for each in rewrites:
        tasks.setdefault(f"{each.kind}: {shorten(each.what)}", []).append(each.task)
    return (_with_tasks(text, tasks[text]) for text in sorted(tasks))


def _with_tasks(text: str, tasks: list[str]) -> Line:
    return f"    {text}", Styled(f"  ({abbreviate(tasks, _MAX_TASKS)})" if tasks else "", dim=True)


def _support_table(assessments: Sequence[Assessment], targets: Sequence[Target]) -> list[Line]:
    dags = Counter(row for each in assessments if each.sdk is targets[0] for row in each.needs.rows)
    head = [Styled(text, dim=True) for text in ("Row", "Dags", *(sdk.id for sdk in targets))]
    rows = [
        [row, f"{count:,}", *(sdk.support.get(row, Support.MISSING).value for sdk in targets)]
        for row, count in dags.most_common()
    ]
    return table([head, *rows], indent=2, right=[1])


def _ranking(assessments: Sequence[Assessment], targets: Sequence[Target]) -> list[Line]:
    rows = [
        ["" if rank else sdk.id, row, pluralize(count, "Dag")]
        for sdk in targets
        for rank, (row, count) in enumerate(missing_rows(assessments, sdk))
    ]
    return table(rows, indent=2)
