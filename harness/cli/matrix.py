"""``sdk-conformance matrix``"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.terminal import echo
from harness.cli.options import PATH
from harness.matrix.command import Output, deliver_evidence, deliver_matrix
from harness.matrix.inputs import read_inputs, read_reports
from harness.sdks.definition import local_sdk

_NOT_YOUR_RUN = "These results ship with sdk-conformance. For those of your run, add --report reports/latest."


@click.command("matrix")
@click.option(
    "--manifest", "manifests", type=PATH, multiple=True, metavar="FILE", help="An SDK's capabilities.yaml."
)
@click.option(
    "--report", "reports", type=PATH, multiple=True, metavar="FILE", help="A report.json, or its folder."
)
@click.option("--catalogue", type=PATH, metavar="FILE", help="The rows, in place of Airflow's own.")
@click.option("--checkout", metavar="DIR|URL@REF", help="An Airflow checkout.  [default: the one you are in]")
@click.option(
    "--format",
    "style",
    type=click.Choice(["markdown", "rst", "text", "evidence"]),
    help="`evidence` is the report without times or paths, to commit.  [default: markdown; on a terminal, "
    "text for results]",
)
@click.option("--short", is_flag=True, help="Only the MUST rows, as for a README.")
@click.option("--write", type=PATH, metavar="FILE", help="Replace the text between this file's markers.")
@click.option("--check", type=PATH, metavar="FILE", help="Exit 1 if --write would change this file.")
def command(
    manifests: Sequence[Path],
    reports: Sequence[Path],
    catalogue: Path | None,
    checkout: str | None,
    style: str | None,
    short: bool,
    write: Path | None,
    check: Path | None,
) -> None:
    """Show the compatibility matrix: what each SDK claims, and what the results say of it.

    With no option, the results are those of your last run if this folder has an sdk.yaml, and otherwise the
    evidence that ships with sdk-conformance. With --manifest alone, it prints upstream's own table of claims.
    --manifest and --report can be repeated.
    """
    target = write or check
    if write and check:
        raise click.UsageError("Give --write or --check, not both.")
    if style == "text" and target:
        raise click.UsageError("--format text is for a terminal. A file takes markdown or rst.")
    if style == "evidence" and (not reports or manifests or short):
        raise click.UsageError("--format evidence takes --report, and neither --manifest nor --short.")
    shows_results = reports or not manifests
    is_watched = sys.stdout.isatty() and not target and shows_results
    style = style or ("text" if is_watched else "markdown")
    output = Output(style, short, target, is_check=not write)
    if style == "evidence":
        sys.exit(0 if deliver_evidence(read_reports(reports), output) else 1)
    is_in_order = deliver_matrix(read_inputs(manifests, reports, catalogue, checkout), output)
    if not (reports or manifests or target or local_sdk()):
        echo([_NOT_YOUR_RUN], err=True)
    sys.exit(0 if is_in_order else 1)
