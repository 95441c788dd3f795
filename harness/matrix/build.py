"""Joining each SDK's claims to its results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from harness.matrix.affected_rows import Attribution
from harness.matrix.catalogue import NEW, Catalogue, Row, nearest, with_rows
from harness.matrix.cells import CellStatus, OutcomeCounts, status_if_claimed, status_if_unclaimed
from harness.matrix.evidence_file import shipped_evidence
from harness.results.model import CaseInfo, Outcome, Passed, Report, Result, SdkInfo, Suite, Unsupported


class Program(StrEnum):
    """A program of an SDK that a tick can rest on."""

    SERIALIZER = "serializer"
    PROBE = "probe"
    BUNDLE = "bundle"


class Cell(Struct, frozen=True):
    """One row for one SDK."""

    row: Row
    #: None if the manifest is silent on the row.
    claimed: bool | None
    status: CellStatus
    #: By the id of the case, required ones first: how it went as far as this row is concerned.
    outcomes: Mapping[str, Outcome | None]
    #: It is a MUST for this SDK, whose manifest denies it or leaves it out.
    is_lacking: bool = False
    #: The programs of the SDK that its required cases try.
    rests_on: frozenset[Program] = frozenset()


class Column(Struct, frozen=True):
    """Every row for one SDK."""

    sdk: SdkInfo
    #: By the id of the row.
    cells: Mapping[str, Cell]
    #: By the id of the case.
    outcomes: Mapping[str, Outcome]

    def rows_with(self, status: CellStatus) -> list[str]:
        return [row_id for row_id, cell in self.cells.items() if cell.status is status]


class Matrix(Struct, frozen=True):
    report: Report
    catalogue: Catalogue
    #: By the id of the row, the cases that cover it, required ones first.
    cases: Mapping[str, Sequence[CaseInfo]]
    columns: Sequence[Column]

    @property
    def statuses(self) -> list[CellStatus]:
        """Those that some cell has."""
        return [status for status in CellStatus if any(column.rows_with(status) for column in self.columns)]

    def across(self, row: Row) -> list[CellStatus]:
        """The row's status in each column."""
        return [column.cells[row.id].status for column in self.columns]


def join(report: Report, catalogues: Sequence[Catalogue]) -> Matrix:
    """The matrix of a report. Its rows are those of the nearest catalogue and of the manifests."""
    named = [Row(row_id, "capability", NEW) for sdk in report.sdks for row_id in sorted(sdk.claims)]
    catalogue = with_rows(nearest(catalogues, (row.id for row in named)), named, catalogues)
    verifiable: Collection[str] = {row.id for row in catalogue.rows}
    if report.own_cases and _overlaps_corpus(report):
        report, verifiable = _against_corpus(report)
    listed = sorted(report.cases, key=lambda case: case.edge)
    cases = {row.id: [case for case in listed if row.id in case.covers] for row in catalogue.rows}
    results = _results_by_sdk(report)
    empty = Matrix(report, catalogue, cases, columns=[])
    sdks = sorted(report.sdks, key=lambda sdk: not results[sdk.id])
    columns = [_ColumnBuilder(empty, sdk, results[sdk.id], verifiable).build() for sdk in sdks]
    return replace(empty, columns=columns)


def _overlaps_corpus(report: Report) -> bool:
    ids = {case.id for case in report.cases}
    return any(case.id in ids for case in shipped_evidence().cases)


def _against_corpus(report: Report) -> tuple[Report, set[str]]:
    """For a run given a part of the corpus: the report, and the rows whose every case it had, unchanged.

    ``--cases`` is then a filter like ``-k``, and the report lists the rest as left out.
    """
    corpus, given = shipped_evidence().cases, set(report.cases)
    missing = [case for case in corpus if case not in given]
    covered = {row for case in corpus if not case.edge for row in case.covers}
    verifiable = covered - {row for case in missing for row in case.covers}
    ids = {case.id for case in given}
    left_out = [case for case in missing if case.id not in ids]
    return replace(report, cases=(*report.cases, *left_out)), verifiable


def _results_by_sdk(report: Report) -> dict[str, dict[str, Result]]:
    """By SDK and case. An edge case that ``--supports`` excluded has none, as if a filter had left it out.

    Nor has a scenario that an unconfirmed probe ran: it neither earns nor contradicts a tick.
    """
    unconfirmed = {sdk.id for sdk in report.sdks if sdk.has_unconfirmed_probe}
    edge_cases = {case.id for case in report.cases if case.edge}
    results: dict[str, dict[str, Result]] = defaultdict(dict)
    for result in report.results:
        if result.suite is Suite.RUNTIME and result.sdk in unconfirmed:
            continue
        is_excluded = isinstance(result, Unsupported) and result.excluded_by_supports
        if not (is_excluded and result.case in edge_cases):
            results[result.sdk][result.case] = result
    return results


class _ColumnBuilder:
    def __init__(
        self, matrix: Matrix, sdk: SdkInfo, results: Mapping[str, Result], verifiable: Collection[str]
    ) -> None:
        """``results`` is by the id of the case. Only a ``verifiable`` row can get a tick."""
        self._matrix = matrix
        self._sdk = sdk
        self._results = results
        self._verifiable = verifiable
        in_rows = {case.id: case for cases in matrix.cases.values() for case in cases}
        claimed = {row_id for row_id in matrix.cases if sdk.claims.get(row_id, not sdk.claims)}
        self._attribution = Attribution(results.values(), in_rows, claimed)
        #: By the id of the row, the failures outside every row that it pays for.
        self._outside_rows: dict[str, dict[str, Outcome]] = defaultdict(dict)
        for case_id, result in results.items():
            if case_id not in in_rows and result.outcome.fails and result.suite is Suite.SERIALIZATION:
                for row_id in self._attribution.rows_for_failure_outside_rows(result):
                    self._outside_rows[row_id][case_id] = result.outcome

    def build(self) -> Column:
        cells = {row.id: self._cell(row) for row in self._matrix.catalogue.rows}
        return Column(self._sdk, cells, {case: result.outcome for case, result in self._results.items()})

    def _cell(self, row: Row) -> Cell:
        claims, claimed = self._sdk.claims, self._sdk.claims.get(row.id)
        cases = self._cases_of(row)
        outcomes = {case.id: self._outcome(case, row) for case in cases}
        outcomes |= self._outside_rows[row.id]
        if row.gated and not claimed and claims.get(self._matrix.catalogue.gate) is False:
            return Cell(row, claimed, CellStatus.NOT_APPLICABLE, outcomes)
        status = status_if_claimed(self._counts(row, cases, outcomes), sdk_ran=bool(self._results))
        if status.is_tick and row.id not in self._verifiable:
            status = CellStatus.OWN_CASES_ONLY
        if not claimed:
            status = status_if_unclaimed(status, is_denied=claimed is False)
        if status.is_tick and self._sdk.manifest_problems:
            status = CellStatus.WRONG_MANIFEST
        is_lacking = row.tier == "MUST" and bool(claims) and not claimed
        rests_on = frozenset(_program_tried(case) for case in cases if not case.edge)
        return Cell(row, claimed, status, outcomes, is_lacking, rests_on)

    def _cases_of(self, row: Row) -> list[CaseInfo]:
        """Those that count for this SDK. If its bundle cannot run a Dag at all, no gated row has a tick."""
        cases = [case for case in self._matrix.cases[row.id] if case.sdk in ("", self._sdk.id)]
        if self._sdk.has_unconfirmed_probe:
            # These can have no result, and would hold back a tick that an SDK without a probe gets.
            cases = [case for case in cases if not (case.edge and case.suite is Suite.RUNTIME)]
        if not self._sdk.has_bundle:
            return [case for case in cases if not case.native]
        of_gate = self._matrix.cases.get(self._matrix.catalogue.gate, ()) if row.gated else ()
        return [case for case in of_gate if case.native and not case.edge and case not in cases] + cases

    def _outcome(self, case: CaseInfo, row: Row) -> Outcome | None:
        if result := self._results.get(case.id):
            return self._attribution.outcome(result, case, row.id)
        return Outcome.UNSUPPORTED if case.suite in self._sdk.without_suites else None

    def _counts(
        self, row: Row, cases: Sequence[CaseInfo], outcomes: Mapping[str, Outcome | None]
    ) -> OutcomeCounts:
        required = {case.id for case in cases if not case.edge}
        of_this_row = [case.id for case in cases if not case.edge and row.id in case.covers]
        return OutcomeCounts(
            required=Counter(outcomes[case] for case in required),
            edge=Counter(outcome for case, outcome in outcomes.items() if case not in required),
            shows_nothing=all(_is_refusal(self._results.get(case)) for case in of_this_row),
        )


def _program_tried(case: CaseInfo) -> Program:
    if case.suite is Suite.SERIALIZATION:
        return Program.SERIALIZER
    return Program.BUNDLE if case.native else Program.PROBE


def _is_refusal(result: Result | None) -> bool:
    """Whether it passed by refusing an invalid Dag, as an SDK without the capability would too."""
    return isinstance(result, Passed) and bool(result.refusal)
