"""``sdk-conformance diff``"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from harness._support.terminal import echo
from harness.cli.dag_file_options import echo_json, format_option, read_parse_options, with_dag_file_options
from harness.cli.options import PATH
from harness.diff.command import ParseOptions, check_source, compare_sources
from harness.diff.json_output import comparison_json, side_json
from harness.diff.model import with_known
from harness.diff.select_dags import DagIds
from harness.diff.sides import Source, SourceKind, identify
from harness.diff.team_airflow import Setting
from harness.diff.terminal import comparison_lines, side_lines, team_airflow_lines
from harness.results.known import read_known


def _parse_dag_ids(ctx: click.Context, param: click.Parameter, values: Sequence[str]) -> list[DagIds]:
    parts = [value.split("=") for value in values]
    if any(len(ids) > 2 or "" in ids for ids in parts):
        raise click.BadParameter("write one Dag id, or two with = between them.")
    return [DagIds(ids[0], ids[-1]) for ids in parts]


@click.command("diff")
@click.argument("left", type=PATH)
@click.argument("right", type=PATH, nargs=-1)
@click.option(
    "--dag",
    "selected",
    multiple=True,
    callback=_parse_dag_ids,
    metavar="ID[=OTHER_ID]",
    help="Only this Dag, which may have another id on the right. Repeatable.",
)
@click.option("--known", type=PATH, metavar="FILE", help="Reviewed differences, in the format of `run`.")
@format_option
@with_dag_file_options
def command(
    left: Path, right: Sequence[Path], selected: list[DagIds], known: Path | None, style: str, **given: Any
) -> None:
    """Show whether two sides hold the same Dags.

    A side is a Dags folder, a Dag file, a packed bundle (an executable, a .jar, a .min.mjs) or a saved
    output. Several RIGHTs make one side. Dag files and bundles are executed, under those of your Airflow
    settings that shape a Dag. With one side, check that Airflow accepts it, and list its Dags.

    Exit status: 0 the same, or accepted; 1 different, or not accepted; 2 a side cannot be read.
    """
    if not right and any(ids.left != ids.right for ids in selected):
        raise click.UsageError("--dag ID=OTHER_ID needs two sides.")
    if not right and known:
        raise click.UsageError("--known needs two sides.")
    sources = [identify(path) for path in (left, *right)]
    entries = read_known(known) if known else []
    options = read_parse_options(**given)
    default_queue = options.team.default_queue
    if not right:
        side, settings = check_source(sources[0], [ids.left for ids in selected], options)
        if style == "json":
            echo_json(side_json(side, settings))
        else:
            _echo_head(sources, options, settings)
            echo(side_lines(side, default_queue))
        sys.exit(1 if side.import_errors else 0)
    comparison, settings = compare_sources(sources[0], sources[1:], selected, options)
    comparison = with_known(comparison, entries, of_all_dags=not selected)
    if style == "json":
        echo_json(comparison_json(comparison, settings))
    else:
        _echo_head(sources, options, settings)
        echo(comparison_lines(comparison, default_queue))
    sys.exit(0 if comparison.same else 1)


def _echo_head(sources: Sequence[Source], options: ParseOptions, settings: list[Setting]) -> None:
    echo([f"Reference: {options.airflow}"])
    if any(source.kind is not SourceKind.SAVED for source in sources):
        echo(team_airflow_lines(options.team, settings))
