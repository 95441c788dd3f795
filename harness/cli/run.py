"""``sdk-conformance run``"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.terminal import echo
from harness.cli.options import PATH
from harness.cli.sdk_options import TakesCommand, with_sdk_options
from harness.reference.select import choose_airflow
from harness.report.output import DEFAULT, discard_report, open_folder, report_folder, write_folder
from harness.report.terminal import report_lines
from harness.results.model import Status, Suite
from harness.results.verdict import EXIT_STATUS
from harness.run.execute import execute
from harness.run.failed import last_run_of, marked_as_partial, plan_retry
from harness.run.last_run import save_last_run
from harness.run.plan import RunOptions, make_plan
from harness.run.select_sdks import SdkOptions


@click.command("run", cls=TakesCommand)
@with_sdk_options
@click.option("--suite", type=click.Choice(list(map(str, Suite))), help="Only this suite.")
@click.option(
    "--cases", type=PATH, multiple=True, metavar="FILE|DIR", help="Run these instead of the corpus."
)
@click.option(
    "-k", "texts", multiple=True, metavar="TEXT", help="Only cases whose id holds this. Repeatable."
)
@click.option("--failed", is_flag=True, help="Only what failed last, with that run's SDK and options.")
@click.option("--accept", is_flag=True, help="Update the known differences to match, for you to review.")
@click.option("--no-cache", is_flag=True, help="Ask Airflow again, even where its reply is cached.")
@click.option("--live", is_flag=True, help="Also run a Dag under a real scheduler and API server.")
@click.option("--out", type=PATH, metavar="DIR", help=f"Where the report goes.  [default: {DEFAULT}]")
def command(
    sdk_options: SdkOptions,
    suite: str | None,
    cases: Sequence[Path],
    texts: Sequence[str],
    failed: bool,
    accept: bool,
    no_cache: bool,
    live: bool,
    out: Path | None,
) -> None:
    """Run SDKs on the cases, and show where they differ from Airflow.

    Without --sdk, the SDK of ./sdk.yaml runs, or else every shipped one that can run here. With a COMMAND,
    that is the serializer: it is called with two more arguments, the YAML file of cases and the JSON file to
    write.
    """
    only = Suite(suite) if suite else None
    options = RunOptions(sdk_options, only, cases, texts, accept, reuse_replies=not no_cache, live=live)
    retry = plan_retry(options, report_folder(out)) if failed else None
    discard_report(out)
    plan = retry.plan if retry else make_plan(options)
    airflow = choose_airflow(plan.options.sdk.reference, plan.checkout)
    folder = open_folder(out)
    echo([f"Reference: {airflow}"])
    finished = execute(plan, airflow, announce=lambda line: echo([line]))
    report = marked_as_partial(finished.report, retry) if retry else finished.report
    save_last_run(last_run_of(plan, report, finished.needed, retry.waiting if retry else {}), folder)
    write_folder(report, folder)
    echo([*report_lines(report), f"Report: {folder}"])
    if retry and report.verdict.status is Status.CONFORMS:
        echo(["Now run without --failed: a fix may have broken another case."])
    sys.exit(EXIT_STATUS[report.verdict.status])
