"""``sdk-conformance show``"""

from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.text import escape_control
from harness.cases.model import Case
from harness.cli.options import PATH, checkout_option, reference_option
from harness.reference.select import choose_airflow
from harness.run.show import case_lines, find_case, scenario_lines
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import local_sdk, require_sdk, shipped_sdks


@click.command("show")
@click.argument("name", metavar="CASE")
@click.option(
    "--sdk",
    "sdk_name",
    metavar="ID|sdk.yaml",
    help="Also look in this SDK's own cases.  [default: ./sdk.yaml, if there is one]",
)
@click.option(
    "--cases", type=PATH, multiple=True, metavar="FILE|DIR", help="Look in these instead of the corpus."
)
@checkout_option
@reference_option
def command(
    name: str, sdk_name: str | None, cases: Sequence[Path], checkout: str | None, reference: str | None
) -> None:
    """Print a case as an SDK gets it, and the output that the SDK should write.

    For a scenario, print it and the effects that its tasks should have. No SDK is run.
    """
    sdk = require_sdk(sdk_name) if sdk_name else local_sdk()
    sdks = [sdk] if sdk else shipped_sdks()
    root = resolve_checkout(checkout, sdks)
    case = find_case(name, cases, sdks, root)
    airflow = choose_airflow(reference, root)
    lines = case_lines(case, airflow) if isinstance(case, Case) else scenario_lines(case, airflow)
    click.echo(escape_control("\n".join(lines)))  # `echo` would cut a long value short.
