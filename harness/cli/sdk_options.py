"""The options that ``run`` and ``fuzz`` share, and the command that may follow ``--``."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from harness.cli.options import PATH, Seconds, checkout_option, reference_option
from harness.run.select_sdks import SdkOptions

_OPTIONS = (
    click.option(
        "--sdk",
        "sdks",
        multiple=True,
        metavar="ID|sdk.yaml",
        help="An SDK to check. Repeatable.  [default: ./sdk.yaml, if there is one]",
    ),
    checkout_option,
    reference_option,
    click.option("--supports", metavar="LIST", help="The features of the SDK's program, such as all,-loops."),
    click.option("--known", type=PATH, metavar="FILE", help="The SDK's known differences."),
    click.option("--timeout", type=Seconds(), help="How long one call of the SDK may take."),
    click.argument("command", nargs=-1, type=click.UNPROCESSED, metavar="[-- COMMAND...]"),
)


def with_sdk_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which gets them together as its parameter ``sdk_options``."""

    @wraps(command)
    def gathering(**given: Any) -> None:
        values = {name: given.pop(name) for name in SdkOptions.__struct_fields__}
        command(sdk_options=SdkOptions(**values), **given)

    decorated: Callable[..., None] = gathering
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


class TakesCommand(click.Command):
    """Only what follows ``--`` is a command. A stray word before it is a slip, and is not executed."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        after_dashes = len(args) - args.index("--") - 1 if "--" in args else 0
        rest = super().parse_args(ctx, args)
        words = list(ctx.params.get("command") or ())
        if len(words) > after_dashes:
            ctx.fail(f"Unexpected {words[0]!r}. Name an SDK with --sdk, or put its command after `--`.")
        return rest
