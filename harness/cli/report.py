"""``sdk-conformance report``: what can be done with a saved report."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.errors import HarnessError
from harness._support.terminal import echo
from harness._support.text import abbreviate
from harness.cli.options import PATH
from harness.report.output import DEFAULT
from harness.report.terminal import count_lines, failure_lines, verdict_line
from harness.results.model import Status
from harness.results.regressions import compare_reports
from harness.results.storage import load_report
from harness.results.verdict import EXIT_STATUS, any_judged

_report_argument = click.argument("path", type=PATH, default=DEFAULT, metavar="[REPORT]")


@click.group("report")
def command() -> None:
    """Merge, compare, check, accept and render saved reports.

    A REPORT is a report.json, or the folder that holds it. Where it is optional, it is reports/latest.
    """


@command.command()
@click.argument("paths", type=PATH, nargs=-1, required=True, metavar="REPORT...")
@click.option(
    "--out",
    "-o",
    type=PATH,
    default=DEFAULT,
    show_default=True,
    metavar="DIR|FILE.json",
    help="A folder like that of a run, or the report alone.",
)
def merge(paths: Sequence[Path], out: Path) -> None:
    """Join the reports of separate jobs."""
    from harness.report.merged_output import merge_into

    report = merge_into(paths, out)
    echo([*count_lines(report), f"Report: {out}"])


@command.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--sdk", "names", multiple=True, metavar="ID", help="Only this SDK. Repeatable.")
def compare(old: Path, new: Path, names: Sequence[str]) -> None:
    """List what changed between two reports.

    Exit status: 0 no regression; 1 a case broke, differs in more fields, or is no longer judged.
    """
    from harness.report.regressions import change_lines

    comparison = compare_reports(load_report(old), load_report(new), names)
    echo(change_lines(comparison))
    if comparison.status is Status.NOTHING_JUDGED:
        raise HarnessError(
            "No case was judged in both reports.", "Compare two runs of the same SDK and cases."
        )
    sys.exit(EXIT_STATUS[comparison.status])


@command.command()
@_report_argument
@click.option("--sdk", "names", multiple=True, metavar="ID", help="An SDK that must be in it. Repeatable.")
def check(path: Path, names: Sequence[str]) -> None:
    """Show a report again, and give its verdict.

    Exit status: 0 conforms; 1 differs; 2 nothing was judged, or nothing of an SDK that must be in it.
    """
    report = load_report(path)
    echo([*failure_lines(report), "", *count_lines(report), "", verdict_line(report)])
    if missing := [name for name in names if not any_judged(report.results_of(name))]:
        raise HarnessError(
            f"{path}: has no verdict on {abbreviate(missing)}.",
            "Check that each SDK's job ran, and that its report was merged in.",
        )
    sys.exit(EXIT_STATUS[report.verdict.status])


@command.command()
@_report_argument
@click.option("--known", type=PATH, metavar="FILE", help="The file to update.  [default: the run's]")
def accept(path: Path, known: Path | None) -> None:
    """Update the known differences to match a report, without running again.

    Exit status: 0 all of it is accepted; 1 it has a failure that cannot be accepted, such as a crash.
    """
    from harness.run.accept_report import accept_report

    accepted = accept_report(path, known)
    echo([*map(str, accepted.updates), *accepted.remaining] or [f"{path}: has no failure to accept."])
    sys.exit(1 if accepted.remaining else 0)


@command.command()
@_report_argument
@click.option("--out", "-o", type=PATH, metavar="FILE", help="[default: the report's name, ending in .html]")
@click.option("--catalogue", type=PATH, metavar="FILE", help="The matrix's rows, if not upstream's.")
def html(path: Path, out: Path | None, catalogue: Path | None) -> None:
    """Write one self-contained page."""
    from harness.report.html import write_page

    echo([f"Page: {write_page(path, out, catalogue)}"])


@command.command()
@_report_argument
def markdown(path: Path) -> None:
    """Print a summary in Markdown, such as for $GITHUB_STEP_SUMMARY."""
    from harness.report.github import render_markdown

    click.echo(render_markdown(load_report(path)))


@command.command()
@_report_argument
@click.option("--cases", type=PATH, multiple=True, metavar="FILE|DIR", help="What the run was given.")
@click.option("--checkout", type=PATH, default=".", metavar="DIR", help="The run's Airflow checkout.")
@click.option(
    "--workspace",
    type=click.Path(resolve_path=True, path_type=Path),
    default=".",
    envvar="GITHUB_WORKSPACE",
    metavar="DIR",
    help="The repository's root.  [default: $GITHUB_WORKSPACE, else .]",
)
def annotations(path: Path, cases: Sequence[Path], checkout: Path, workspace: Path) -> None:
    """Print GitHub's annotations: one for each cause of failure, on its smallest case."""
    from harness.report import github

    for annotation in github.annotations(load_report(path), cases, checkout, workspace):
        click.echo(annotation)
