"""``sdk-conformance changed``"""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from harness._support.terminal import echo
from harness._support.text import abbreviate
from harness.changed.command import touched_sdks


@click.command("changed")
@click.option("--base", metavar="REF", help="The branch or commit that the change is to be merged into.")
@click.option("--all", "everything", is_flag=True, help="Instead of --base: every SDK, changed or not.")
@click.option(
    "--checkout",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=".",
    metavar="DIR",
    help="The repository.  [default: the one you are in]",
)
@click.option("--sdk", "names", multiple=True, metavar="ID|sdk.yaml", help="Only this SDK. Repeatable.")
@click.option("--standalone", is_flag=True, help="Only the SDKs that run without an Airflow checkout.")
@click.option(
    "--shared",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="One more file or folder that every SDK depends on. Repeatable.",
)
def command(
    base: str | None,
    everything: bool,
    checkout: Path,
    names: Sequence[str],
    standalone: bool,
    shared: Sequence[Path],
) -> None:
    """List the SDKs that a change touches, as JSON.

    The work tree, with all that is not committed yet, is compared with the merge base of HEAD and REF.
    Exit status: 0 the list is whole; 2 it cannot be told.
    """
    if everything == (base is not None):
        raise click.UsageError("Give either --base REF or --all.")
    touched = touched_sdks(checkout, base, names, shared, standalone=standalone)
    echo([f"{sdk}: {abbreviate(files, 2)}" for sdk, files in touched.items() if files], err=True)
    click.echo(json.dumps(list(touched)))
