"""The ``coverage`` command from start to end."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from harness._support.formats import read_yaml
from harness._support.terminal import Line, Styled
from harness._support.text import pluralize, shorten
from harness.coverage.unexercised import field_coverage, row_coverage, unknown_rows
from harness.matrix.catalogue import catalogues_for
from harness.reference.select import choose_airflow
from harness.run.plan import listing, read_corpus
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import shipped_sdks


class Coverage(Struct, frozen=True):
    lines: Sequence[Line]
    #: A gap has no written reason, or a reason is no longer needed.
    has_mistakes: bool


def measure_coverage(
    paths: Sequence[Path], reasons: Path, catalogue: Path | None, checkout: str | None, reference: str | None
) -> Coverage:
    """Set the cases in ``paths``, or else the corpus, against the Dag schema and the matrix's rows."""
    written = read_yaml(reasons, "gaps").data or {}
    root = resolve_checkout(checkout, shipped_sdks())
    cases, scenarios = read_corpus(paths, root)
    listed = listing(cases, scenarios)
    catalogues = catalogues_for(catalogue)
    airflow = choose_airflow(reference, root)
    fields = field_coverage(cases, airflow, written.get("fields") or {})
    rows = row_coverage(listed, catalogues, written.get("rows") or {})

    counts = f"{pluralize(len(cases), 'case')}, {pluralize(len(scenarios), 'runtime scenario')}"
    lines = [f"Reference: Airflow {airflow.version}", counts, "", *fields.lines(), "", *rows.lines()]
    mistakes = [*fields.mistakes(), *rows.mistakes(), *unknown_rows(listed, catalogues)]
    if mistakes:
        failures = [(Styled("Fail:", "red", bold=True), f" {shorten(each, 400)}") for each in mistakes]
        lines += ["", *failures, f"The reasons are in {reasons}."]
    return Coverage(lines, bool(mistakes))
