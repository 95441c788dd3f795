"""The joined matrix, for a document or for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from harness._support import terminal
from harness._support.terminal import Line, Styled
from harness._support.text import shorten
from harness.matrix.build import Matrix, join
from harness.matrix.catalogue import Row, shipped_catalogues
from harness.matrix.cells import CellStatus
from harness.matrix.markup import Table, body_of, escaped, heading_row, list_table, markdown_table
from harness.matrix.notes import Note, basis, cases_behind, notes_on, remarks, score, unknown_covers
from harness.results.model import Report

_COLOURS = {
    CellStatus.VERIFIED: "green",
    CellStatus.VERIFIED_BUT_EDGES: "green",
    CellStatus.CONTRADICTED: "red",
    CellStatus.ACKNOWLEDGED: "yellow",
    CellStatus.WRONG_MANIFEST: "red",
    CellStatus.UNCLAIMED: "cyan",
}


def document(matrix: Matrix, language: str, *, short: bool) -> str:
    """The text that stands between the markers, in ``markdown`` or ``rst``."""
    return body_of(_short_document(matrix, language) if short else _full_document(matrix, language))


def _full_document(matrix: Matrix, language: str) -> Iterator[str]:
    table = [["Dimension", "Tier", "Cases", *_titles(matrix)]]
    for group in matrix.catalogue.groups:
        table.append(heading_row(group.title, len(table[0])))
        for row in group.rows:
            cells = (escaped(str(status)) for status in matrix.across(row))
            table.append([_code(row.id, language), row.marked_tier, str(len(matrix.cases[row.id])), *cells])
    yield escaped(basis(matrix))
    yield _laid_out(table, language)
    yield _bullets([*notes_on(matrix), *cases_behind(matrix)])
    yield escaped(f"{_gate_note(matrix)} The cells read:")
    yield "\n".join("- " + escaped(f"{status}: {status.meaning}.") for status in matrix.statuses)


def _short_document(matrix: Matrix, language: str) -> Iterator[str]:
    """The MUST rows, with marks in place of words, so that many SDKs fit side by side."""
    rows = _shown(matrix.catalogue.rows, short=True)
    table = [["MUST row", "Cases", *_titles(matrix)]]
    for row in rows:
        name = _code(row.id, language) + (" †" if row.gated else "")
        table.append([name, str(len(matrix.cases[row.id])), *(each.mark for each in matrix.across(row))])
    table.append(["**Claims in all rows**", "", *map(score, matrix.columns)])
    used = {status for row in rows for status in matrix.across(row)}
    yield escaped(basis(matrix))
    yield _laid_out(table, language)
    yield escaped(
        f"Marks: {'; '.join(str(each) for each in CellStatus if each in used)}. {_gate_note(matrix)}"
    )
    yield _bullets(notes_on(matrix, brief=True))


def _gate_note(matrix: Matrix) -> str:
    return f"A row marked † applies only to an SDK that claims {matrix.catalogue.gate}."


def _shown(rows: Iterable[Row], *, short: bool) -> list[Row]:
    return [row for row in rows if row.tier == "MUST" or not short]


def _titles(matrix: Matrix) -> list[str]:
    return [escaped(shorten(column.sdk.title)) for column in matrix.columns]


def _code(text: str, language: str) -> str:
    return f"`{text}`" if language == "markdown" else f"``{text}``"


def _laid_out(table: Table, language: str) -> str:
    return markdown_table(table) if language == "markdown" else list_table("Claims and results", table)


def _bullets(notes: Iterable[Note]) -> str:
    return "\n".join(f"- **{escaped(shorten(note.subject))}**: {escaped(note.sentence)}" for note in notes)


def terminal_lines(matrix: Matrix, *, short: bool) -> Iterator[Line]:
    """Marks alone, so that many SDKs fit side by side."""
    titles = [Styled(shorten(column.sdk.title, 30), bold=True) for column in matrix.columns]
    rows: list[Sequence[str | Styled]] = [["", "", *titles]]
    for group in matrix.catalogue.groups:
        if shown := _shown(group.rows, short=short):
            rows.append([Styled(group.title, bold=True)])
            rows += [[f"  {row.id}", row.marked_tier, *map(_mark, matrix.across(row))] for row in shown]
    yield from (basis(matrix), "")
    yield from terminal.table(rows)
    yield ""
    yield from terminal.table([_mark(each), f"{each.words}: {each.meaning}"] for each in matrix.statuses)
    yield _gate_note(matrix)
    if notes := [f"{note.subject}: {note.sentence}" for note in notes_on(matrix, brief=short)]:
        yield from ("", *notes)


def _mark(status: CellStatus) -> Styled:
    return Styled(status.mark, _COLOURS.get(status), dim=status not in _COLOURS)


def claim_lines(report: Report) -> Iterator[Line]:
    """How a run ends: under a heading, a line for each SDK that ran and has a manifest."""
    if not any(sdk.claims and not sdk.not_run for sdk in report.sdks):
        return
    matrix = join(report, shipped_catalogues())
    columns = [column for column in matrix.columns if column.sdk.claims and column.outcomes]
    if not columns:  # Only unconfirmed probes ran.
        return
    yield Styled("Claims, by the cases given" if report.own_cases else "Claims", bold=True)
    # Padded by hand: every run ends here, and `terminal.table` would have a passing one import rich.
    width = max(len(column.sdk.id) for column in columns)
    for column in columns:
        yield f"  {column.sdk.id:{width}}  {'; '.join([score(column), *remarks(column, brief=True)])}"
    for note in unknown_covers(matrix):
        yield f"  {note.subject}: {note.sentence}"
