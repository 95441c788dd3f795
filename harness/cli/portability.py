"""``sdk-conformance portability``"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from harness._support.terminal import echo
from harness.cli.dag_file_options import echo_json, format_option, read_parse_options, with_dag_file_options
from harness.cli.options import PATH
from harness.diff.command import check_source
from harness.diff.sides import identify, no_dags_error
from harness.diff.terminal import team_airflow_lines
from harness.portability.assess import assess, read_targets
from harness.portability.json_output import portability_json
from harness.portability.terminal import portability_lines


@click.command("portability")
@click.argument("dags", type=PATH)
@click.option(
    "--sdk",
    "names",
    multiple=True,
    metavar="ID",
    help="An SDK's id, or its sdk.yaml. Repeatable.  [default: ./sdk.yaml, or else every shipped one]",
)
@format_option
@with_dag_file_options
def command(dags: Path, names: Sequence[str], style: str, **given: Any) -> None:
    """Say which Dags can move to which SDK.

    DAGS is a Dags folder or a Dag file. The files are executed, under those of your Airflow settings that
    shape a Dag. No task and no SDK is run.

    Exit status: 0 some Dags were read, whatever the assessments; 2 none could be read.
    """
    source, targets = identify(dags), read_targets(names)
    options = read_parse_options(**given)
    side, settings = check_source(source, [], options)
    if not side.dags:
        raise no_dags_error(side)
    assessments = assess(side, targets, options.team)
    if style == "json":
        echo_json(portability_json(assessments, targets, side, settings))
    else:
        echo([f"Reference: {options.airflow}", *team_airflow_lines(options.team, settings)])
        echo(portability_lines(assessments, targets, side))
