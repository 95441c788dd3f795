"""What a reader of the matrix must not miss, as plain sentences."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from harness._support.text import abbreviate, pluralize
from harness.matrix.build import Column, Matrix, Program
from harness.matrix.catalogue import NEW, shipped_catalogues
from harness.matrix.cells import CellStatus
from harness.results.model import Outcome, unconfirmed_results

#: A brief sentence gives only the number of rows, where there are more than this.
_FEW = 3
#: For each status short of a plain tick, the outcomes that keep it so, and words for their cases.
_CAUSES = {
    CellStatus.CONTRADICTED: ((Outcome.FAIL, Outcome.ERROR), "fails in"),
    CellStatus.ACKNOWLEDGED: ((Outcome.KNOWN,), "has known differences in"),
    CellStatus.VERIFIED_BUT_EDGES: ((Outcome.KNOWN,), "has known differences in"),
    CellStatus.UNTESTED: ((Outcome.UNSUPPORTED,), "could not be tested in"),
}
_REMARKED = (
    CellStatus.ACKNOWLEDGED,
    CellStatus.WRONG_MANIFEST,
    CellStatus.OWN_CASES_ONLY,
    CellStatus.UNTESTED,
    CellStatus.CLAIMED_NOT_RUN,
    CellStatus.UNCLAIMED,
)
_WORK_OF = {
    Program.SERIALIZER: "the Dags that its serializer writes",
    Program.PROBE: "the stub tasks that its probe runs",
    Program.BUNDLE: "the Dags that Airflow parses and runs from its bundle",
}


class Note(Struct, frozen=True):
    #: Mostly the title of an SDK, or those of several.
    subject: str
    sentence: str


def basis(matrix: Matrix) -> str:
    """What the cells rest on."""
    report = matrix.report
    if not report.results:
        return "These are claims alone: no SDK was run."
    reference = f"Airflow {report.reference.version}"
    judged = {result.case for result in report.results} & {case.id for case in report.cases}
    left_out = f" of {len(report.cases):,}" if len(judged) < len(report.cases) else ""
    own = " They were given with --cases, and are not the corpus." if report.own_cases else ""
    return f"From {pluralize(len(judged), 'case')}{left_out} against {reference}.{own}"


def notes_on(matrix: Matrix, *, brief: bool = False) -> Iterator[Note]:
    """One for each SDK that needs it. SDKs of which the same is to be said share theirs."""
    titles = defaultdict(list)
    for column in matrix.columns:
        if said := [*remarks(column, brief=brief), *_beyond_rows(matrix, column)]:
            titles["; ".join(said)].append(column.sdk.title)
    yield from (Note(", ".join(names), sentence) for sentence, names in titles.items())
    for column in matrix.columns:
        if said := list(_what_ticks_rest_on(column, brief=brief)):
            yield Note(column.sdk.title, "; ".join(said))
    yield from unknown_covers(matrix)


def _what_ticks_rest_on(column: Column, *, brief: bool) -> Iterator[str]:
    rows = defaultdict(list)
    for row_id, cell in column.cells.items():
        if cell.status.is_tick:
            rows[cell.rests_on].append(row_id)
    for programs, ids in rows.items():
        work = " and ".join(words for program, words in _WORK_OF.items() if program in programs)
        only = " only" if programs == {Program.SERIALIZER} else ""
        sentence = f"{pluralize(len(ids), 'tick')} {'rests' if len(ids) == 1 else 'rest'}{only} on {work}"
        yield sentence if brief else f"{sentence}: {', '.join(ids)}"


def remarks(column: Column, *, brief: bool) -> Iterator[str]:
    """Where an SDK's claims are wrong, or fall short."""

    def naming(words: str, ids: list[str]) -> str:
        return words if brief and len(ids) > _FEW else f"{words}: {', '.join(ids)}"

    if ids := column.rows_with(CellStatus.CONTRADICTED):
        yield f"{len(ids)} contradicted: {', '.join(ids)}"
    for status in _REMARKED:
        if column.sdk.claims and column.outcomes and (ids := column.rows_with(status)):
            yield naming(f"{len(ids)} {status.words}", ids)
    if ids := [row_id for row_id, cell in column.cells.items() if cell.is_lacking]:
        yield naming(f"lacks {pluralize(len(ids), 'MUST row')}", ids)
    catalogued = {row_id for row_id, cell in column.cells.items() if cell.row.tier != NEW}
    if ids := [row_id for row_id in column.sdk.claims if row_id not in catalogued]:
        yield f"its manifest has {pluralize(len(ids), 'row')} that the catalogue lacks: {abbreviate(ids)}"


def _beyond_rows(matrix: Matrix, column: Column) -> Iterator[str]:
    """What a run has already said elsewhere, and a matrix by itself has to."""
    if column.sdk.manifest_problems:
        yield f"{pluralize(len(column.sdk.manifest_problems), 'mistake')} in its manifest"
    if results := unconfirmed_results(matrix.report, column.sdk):
        yield f"its probe is unconfirmed, so no cell counts its {pluralize(len(results), 'runtime result')}"
    in_rows = {case.id for cases in matrix.cases.values() for case in cases}
    if ids := [case for case, outcome in column.outcomes.items() if outcome.fails and case not in in_rows]:
        yield f"fails in {pluralize(len(ids), 'case')} outside every row: {abbreviate(ids)}"


def unknown_covers(matrix: Matrix) -> Iterator[Note]:
    """A slip in the ``covers`` of a case would otherwise keep it out of its row unseen."""
    covered = {row_id for case in matrix.report.cases for row_id in case.covers}
    rows = {row.id for catalogue in (matrix.catalogue, *shipped_catalogues()) for row in catalogue.rows}
    if ids := sorted(covered - rows):
        yield Note(
            "The cases",
            f"they cover {pluralize(len(ids), 'row')} that the catalogue lacks: {abbreviate(ids)}",
        )


def cases_behind(matrix: Matrix) -> Iterator[Note]:
    """The cases that keep each claim from a plain tick, the required ones first."""
    for column in matrix.columns:
        for cell in (cell for cell in column.cells.values() if cell.status in _CAUSES):
            outcomes, words = _CAUSES[cell.status]
            if ids := [case for case, outcome in cell.outcomes.items() if outcome in outcomes]:
                yield Note(column.sdk.title, f"{cell.row.id} {words} {abbreviate(ids, _FEW)}")


def score(column: Column) -> str:
    """Such as ``20 of 27 verified``."""
    claimed = [cell for cell in column.cells.values() if cell.claimed]
    if not claimed:
        return "no claims"
    if not column.outcomes:
        return f"{len(claimed)} claimed, not run"
    return f"{sum(cell.status.is_tick for cell in claimed)} of {len(claimed)} verified"
