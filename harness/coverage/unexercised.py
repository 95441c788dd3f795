"""What no case exercises, set against the written reasons for each such gap."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from harness._support import progress, terminal
from harness._support.errors import suggest
from harness._support.terminal import Line, Styled
from harness._support.text import shorten
from harness.cases.model import Case
from harness.coverage.fields import exercised_fields
from harness.matrix.catalogue import Catalogue, shipped_catalogues
from harness.reference.select import Airflow
from harness.results.model import CaseInfo

SHIPPED_REASONS = Path(__file__).with_name("gaps.yaml")


class CoverageTable(Struct, frozen=True):
    """The fields of the Dag schema, or the rows of the matrix."""

    title: str
    #: For each, whether the cases exercise it.
    exercised: Mapping[str, bool]
    #: For each gap, why it stands.
    reasons: Mapping[str, str]

    @property
    def gaps(self) -> list[str]:
        return [name for name, exercised in self.exercised.items() if not exercised]

    def lines(self) -> Iterator[Line]:
        gaps, total = self.gaps, len(self.exercised)
        yield Styled(f"{self.title}: {total - len(gaps)} of {total} exercised", bold=True)
        rows = ([name, shorten(self.reasons.get(name, "(no reason)"), 400)] for name in gaps)
        yield from terminal.table(rows, indent=2)

    def mistakes(self) -> Iterator[str]:
        """The gaps without a reason, and the reasons without a gap."""
        for name in self.gaps:
            if name not in self.reasons:
                yield f"{name}: no case exercises it. Add one, or write the reason."
        for name in self.reasons:
            if name not in self.exercised:
                yield f"{name}: it has a reason, but does not exist. {suggest(name, self.exercised)}"
            elif self.exercised[name]:
                yield f"{name}: a case exercises it now. Remove its reason."


def field_coverage(cases: Sequence[Case], airflow: Airflow, reasons: Mapping[str, str]) -> CoverageTable:
    readable = [case for case in cases if not case.unreadable]
    with progress.step("Serializing Dags"):
        return CoverageTable("Fields of the Dag schema", exercised_fields(readable, airflow), reasons)


def row_coverage(
    listed: Iterable[CaseInfo], catalogues: Iterable[Catalogue], reasons: Mapping[str, str]
) -> CoverageTable:
    """A row is exercised if a required case covers it. Edge cases alone can never verify one."""
    covered = {row for case in listed if not case.edge for row in case.covers}
    exercised = {row.id: row.id in covered for catalogue in catalogues for row in catalogue.rows}
    return CoverageTable("Rows of the matrix", exercised, reasons)


def unknown_rows(listed: Iterable[CaseInfo], catalogues: Iterable[Catalogue]) -> Iterator[str]:
    """The cases that cover a row which neither these catalogues nor the shipped ones have."""
    rows = {row.id for catalogue in (*catalogues, *shipped_catalogues()) for row in catalogue.rows}
    for case in listed:
        for row in case.covers:
            if row not in rows:
                yield f"{case.id}: it covers {row!r}, which is no row of the matrix. {suggest(row, rows)}"
