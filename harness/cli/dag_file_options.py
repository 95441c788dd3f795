"""The options of the commands that parse a team's Dag files: ``diff`` and ``portability``."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from harness.cli.options import PATH, Seconds, reference_option
from harness.diff.command import ParseOptions
from harness.diff.team_airflow import read_team_airflow
from harness.reference.select import choose_airflow

format_option = click.option(
    "--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True
)

_OPTIONS = (
    click.option(
        "--python",
        type=PATH,
        metavar="PATH",
        help="Parse Python files with your own environment's interpreter.",
    ),
    click.option("--variables", type=PATH, metavar="FILE", help="What `airflow variables export` wrote."),
    click.option(
        "--import-path",
        "import_paths",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="Where a Python file may import from, besides its Dags folder. Repeatable.",
    ),
    click.option(
        "--timeout", type=Seconds(), default=30, show_default=True, help="How long one parse may take."
    ),
    reference_option,
)


def with_dag_file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that ``read_parse_options`` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_parse_options(
    python: Path | None,
    variables: Path | None,
    import_paths: Sequence[Path],
    timeout: float,
    reference: str | None,
) -> ParseOptions:
    team = read_team_airflow(python, variables)
    return ParseOptions(choose_airflow(reference, None), team, import_paths, timeout)


def echo_json(document: object) -> None:
    """In ASCII, so that no text of a user's can drive the terminal."""
    click.echo(json.dumps(document, indent=2))
