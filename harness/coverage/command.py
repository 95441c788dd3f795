"""The ``coverage`` command: what no case exercises, set against the written reasons for that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from harness._support import progress
from harness._support.errors import suggest
from harness._support.formats import read_yaml
from harness._support.terminal import Line, Styled, table
from harness._support.text import pluralize, shorten
from harness.coverage.fields import exercised_fields
from harness.matrix.catalogue import Catalogue, catalogues_for, shipped_catalogues
from harness.reference.select import choose_airflow
from harness.results.model import CaseInfo
from harness.run.plan import listing, read_corpus
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import shipped_sdks

SHIPPED_REASONS = Path(__file__).with_name("reasons.yaml")


class Coverage(Struct, frozen=True):
    lines: Sequence[Line]
    #: A reason is missing or no longer needed, or a case covers a row that does not exist.
    has_mistakes: bool


class _CoverageTable(Struct, frozen=True):
    """The fields of the Dag schema, or the rows of the matrix."""

    title: str
    #: For each, whether the cases exercise it.
    exercised: Mapping[str, bool]
    #: For those that no case exercises, why not.
    reasons: Mapping[str, str]

    @property
    def unexercised(self) -> list[str]:
        return [name for name, exercised in self.exercised.items() if not exercised]

    def lines(self) -> Iterator[Line]:
        total = len(self.exercised)
        yield Styled(f"{self.title}: {total - len(self.unexercised)} of {total} exercised", bold=True)
        rows = ([name, shorten(self.reasons.get(name, "(no reason)"), 400)] for name in self.unexercised)
        yield from table(rows, indent=2)

    def mistakes(self) -> Iterator[str]:
        """The reasons that are missing, and those that are not needed."""
        for name in self.unexercised:
            if name not in self.reasons:
                yield f"{name}: no case exercises it. Add one, or write the reason."
        for name in self.reasons:
            if name not in self.exercised:
                yield f"{name}: it has a reason, but does not exist. {suggest(name, self.exercised)}"
            elif self.exercised[name]:
                yield f"{name}: a case exercises it now. Remove its reason."


def measure_coverage(
    paths: Sequence[Path], reasons: Path, catalogue: Path | None, checkout: str | None, reference: str | None
) -> Coverage:
    """Set the cases in ``paths``, or else the corpus, against the Dag schema and the matrix's rows."""
    written = read_yaml(reasons, "reasons").data or {}
    root = resolve_checkout(checkout, shipped_sdks())
    cases, scenarios = read_corpus(paths, root)
    listed = listing(cases, scenarios)
    catalogues = catalogues_for(catalogue)
    airflow = choose_airflow(reference, root)
    with progress.step("Serializing Dags"):
        exercised = exercised_fields([case for case in cases if not case.unreadable], airflow)
    fields = _CoverageTable("Fields of the Dag schema", exercised, written.get("fields") or {})
    rows = _CoverageTable(
        "Rows of the matrix", _exercised_rows(listed, catalogues), written.get("rows") or {}
    )

    counts = f"{pluralize(len(cases), 'case')}, {pluralize(len(scenarios), 'runtime scenario')}"
    lines = [f"Reference: Airflow {airflow.version}", counts, "", *fields.lines(), "", *rows.lines()]
    mistakes = [*fields.mistakes(), *rows.mistakes(), *_unknown_rows(listed, catalogues)]
    if mistakes:
        failures = [(Styled("Fail:", "red", bold=True), f" {shorten(each, 400)}") for each in mistakes]
        lines += ["", *failures, f"The reasons are in {reasons}."]
    return Coverage(lines, bool(mistakes))


def _exercised_rows(listed: Iterable[CaseInfo], catalogues: Iterable[Catalogue]) -> dict[str, bool]:
    """A row is exercised if a required case covers it. Edge cases alone can never verify one."""
    covered = {row for case in listed if not case.edge for row in case.covers}
    return {row.id: row.id in covered for catalogue in catalogues for row in catalogue.rows}


def _unknown_rows(listed: Iterable[CaseInfo], catalogues: Iterable[Catalogue]) -> Iterator[str]:
    """The cases that cover a row which neither these catalogues nor the shipped ones have."""
    rows = {row.id for catalogue in (*catalogues, *shipped_catalogues()) for row in catalogue.rows}
    for case in listed:
        for row in case.covers:
            if row not in rows:
                yield f"{case.id}: it covers {row!r}, which is no row of the matrix. {suggest(row, rows)}"
