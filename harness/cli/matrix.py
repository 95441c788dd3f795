"""``sdk-conformance matrix``"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.terminal import echo
from harness.cli.options import PATH
from harness.matrix import rendering, update_file, upstream_tables
from harness.matrix.build import join
from harness.matrix.evidence_file import render_evidence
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
    if style == "evidence":
        _deliver(render_evidence(read_reports(reports)), style, target, write=bool(write))
        return
    inputs = read_inputs(manifests, reports, catalogue, checkout)
    problems = [problem for sdk in inputs.report.sdks for problem in sdk.manifest_problems]
    echo(problems, err=True)
    if style == "text":
        echo(rendering.terminal_lines(join(inputs.report, inputs.catalogues), short=short))
    elif not (target and problems):
        text = "" if short else upstream_tables.document(inputs, style)
        text = text or rendering.document(join(inputs.report, inputs.catalogues), style, short=short)
        _deliver(text, style, target, write=bool(write))
    if not (reports or manifests or target or local_sdk()):
        echo([_NOT_YOUR_RUN], err=True)
    sys.exit(1 if problems else 0)


def _deliver(text: str, style: str, path: Path | None, *, write: bool) -> None:
    """Print the text, or with a path, write it there or check that it is there."""
    is_evidence = style == "evidence"
    if not path:
        # As bytes, so that the locale has no say in them.
        click.echo((text if is_evidence else update_file.with_markers(text, style)).encode(), nl=False)
        return
    update = (
        update_file.of_evidence(path, text) if is_evidence else update_file.between_markers(path, text, style)
    )
    if not update.carry_out(write=write):
        sys.exit(1)
