"""``sdk-conformance run``"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from harness.cli.options import PATH
from harness.cli.sdk_options import TakesCommand, with_sdk_options
from harness.report.output import DEFAULT
from harness.results.model import Suite
from harness.results.verdict import EXIT_STATUS
from harness.run.command import run_and_report
from harness.run.plan import RunOptions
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
    sys.exit(EXIT_STATUS[run_and_report(options, out, only_failed=failed)])
