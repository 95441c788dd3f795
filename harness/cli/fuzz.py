"""``sdk-conformance fuzz``"""

import sys
from pathlib import Path

import click

from harness.cli.options import PATH, Seconds
from harness.cli.sdk_options import TakesCommand, with_sdk_options
from harness.fuzz.command import fuzz
from harness.fuzz.output import DEFAULT_OUT
from harness.fuzz.search import DEFAULT_EXAMPLES
from harness.results.verdict import EXIT_STATUS
from harness.run.select_sdks import SdkOptions, with_default_sdk


@click.command("fuzz", cls=TakesCommand)
@with_sdk_options
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop after this many Dags.  [default: {DEFAULT_EXAMPLES}, unless --time is given]",
)
@click.option("--time", "seconds", type=Seconds(), help="Stop generating after this long.")
@click.option("--seed", type=int, metavar="N", help="Generate the same Dags again.  [default: a new one]")
@click.option("--out", type=PATH, metavar="DIR", help=f"Where the findings go.  [default: {DEFAULT_OUT}]")
def command(
    examples: int | None, seconds: float | None, seed: int | None, out: Path | None, sdk_options: SdkOptions
) -> None:
    """Try an SDK on generated Dags, and shrink each difference from Airflow to a small case.

    With a COMMAND, that is the serializer, and --supports names its features. Exit status: 0 with no
    finding, 1 with findings, 2 if no Dag was compared.
    """
    status = fuzz(with_default_sdk(sdk_options), out, seed=seed, examples=examples, seconds=seconds)
    sys.exit(EXIT_STATUS[status])
