"""``sdk-conformance coverage``: what no case exercises, and why."""

import sys
from pathlib import Path

import click

from harness._support.terminal import echo
from harness.cli.options import PATH, reference_option
from harness.coverage.command import SHIPPED_REASONS, measure_coverage


@click.command()
@click.option(
    "--cases", "paths", type=PATH, multiple=True, metavar="FILE|DIR", help="In place of the corpus."
)
@click.option(
    "--reasons", type=PATH, metavar="FILE", help="Why each is not exercised.  [default: the corpus's own]"
)
@click.option("--catalogue", type=PATH, metavar="FILE", help="The rows, if not the shipped ones.")
@click.option("--checkout", metavar="DIR|URL@REF", help="An Airflow checkout.  [default: the one you are in]")
@reference_option
def command(
    paths: tuple[Path, ...],
    reasons: Path | None,
    catalogue: Path | None,
    checkout: str | None,
    reference: str | None,
) -> None:
    """List the fields of Airflow's Dag schema, and the matrix rows, that no case exercises.

    Exits 1 if one of them has no written reason, or if a reason is no longer needed.
    """
    coverage = measure_coverage(paths, reasons or SHIPPED_REASONS, catalogue, checkout, reference)
    echo(coverage.lines)
    sys.exit(1 if coverage.has_mistakes else 0)
