"""``sdk-conformance sdks``: which SDKs can run here, and what the others need."""

import click

from harness._support.terminal import Line, Styled, echo, table
from harness.cli.options import checkout_option
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import sdks_by_name

_HEADINGS = [Styled(text, bold=True) for text in ("SDK", "Name", "Suites", "Status")]
_READY = Styled("ready", "green")
_NOT_READY = Styled("cannot run", "yellow")


@click.command()
@checkout_option
def command(checkout: str | None) -> None:
    """List the SDKs: which can run here, and what the others need."""
    sdks = sdks_by_name()
    root = resolve_checkout(checkout, sdks)
    needs = {sdk.id: sdk.needs(root) for sdk in sdks}
    rows: list[list[str | Styled]] = [
        [sdk.id, sdk.title, ", ".join(sdk.suites), _NOT_READY if needs[sdk.id] else _READY] for sdk in sdks
    ]
    heading, *sdk_lines = table([_HEADINGS, *rows])
    lines: list[Line] = [f"Checkout: {root}", "", heading] if root else [heading]
    for sdk, line in zip(sdks, sdk_lines, strict=True):
        lines += [line, *(f"  needs {need}" for need in needs[sdk.id])]
    echo(lines)
