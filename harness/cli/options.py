"""The options that several commands share."""

import math
from pathlib import Path
from typing import Any

import click

from harness.reference.select import DEFAULT_RELEASE

PATH = click.Path(path_type=Path)


class Seconds(click.FloatRange):
    name = "number of seconds"

    def __init__(self) -> None:
        super().__init__(min=0, min_open=True)

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return "SECONDS"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if not math.isfinite(seconds):
            self.fail(f"{value} is not a number of seconds.", param, ctx)
        return seconds


checkout_option = click.option(
    "--checkout", metavar="DIR|URL@REF", help="An Airflow checkout.  [default: the one you are in]"
)
reference_option = click.option(
    "--reference",
    metavar="VERSION|DIR",
    help=f"The Airflow to judge against.  [default: the checkout's, else {DEFAULT_RELEASE}]",
)
