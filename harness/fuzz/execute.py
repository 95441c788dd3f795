"""The ``fuzz`` command from start to end: select and build the SDK, fuzz it, and sum up."""

import random
from collections.abc import Callable, Iterable
from pathlib import Path

from harness._support.errors import HarnessError
from harness._support.terminal import Line, quote
from harness._support.text import pluralize
from harness.fuzz.output import FindingsFolder
from harness.fuzz.run import FuzzRun
from harness.fuzz.runner import FuzzRunner
from harness.fuzz.terminal import summary_lines
from harness.reference.select import choose_airflow
from harness.results.model import Status
from harness.run.rerun_command import run_command
from harness.run.select_sdks import SdkOptions, SelectedSdk, select_sdks
from harness.sdks.build import BuildError, build_sdk


def fuzz(
    options: SdkOptions,
    out: Path | None,
    *,
    seed: int | None,
    examples: int | None,
    seconds: float | None,
    show: Callable[[Iterable[Line]], None],
) -> Status:
    """Fuzz one SDK. The summary is shown even after Ctrl-C."""
    selected, checkout = _select_sdk(options)
    airflow = choose_airflow(options.reference, checkout)
    folder = FindingsFolder(out, selected.known)
    if folder.moved:
        show([f"Moved {pluralize(folder.moved, 'finding')} of the last run to {folder.earlier}"])
    if seed is None:
        seed = random.randrange(10**6)
    show([f"Reference: {airflow}", f"Seed: {seed}"])
    try:
        built = build_sdk(selected.sdk, checkout)
    except BuildError as error:
        show([f"{selected.sdk.id}: {error.message}", *quote(error.output)])
        return Status.DIFFERS
    with FuzzRunner(selected, built, airflow, options.timeout) as runner:
        run = FuzzRun(runner, folder)
        try:
            run.run(seed, examples=examples, seconds=seconds)
        finally:
            show(summary_lines(run, run_command(options, selected.name, cases=[folder.path])))
    if run.status is Status.NOTHING_JUDGED:
        raise HarnessError(
            f"No Dag was compared: {selected.sdk.id} refused every one.",
            "Its known differences excuse that, but the run shows nothing.",
        )
    return run.status


def _select_sdk(options: SdkOptions) -> tuple[SelectedSdk, Path | None]:
    """The one SDK to fuzz, which has a serializer; and the checkout, if there is one."""
    if len(set(options.sdks)) > 1 or not (options.sdks or options.command):
        raise HarnessError(
            "One SDK is fuzzed at a time.", "Name it with --sdk, or put its command after `--`."
        )
    [selected], checkout = select_sdks(options)
    if selected.sdk.serializer is None:
        raise HarnessError(
            f"The SDK {selected.sdk.id} has no serializer to fuzz.",
            "`sdk-conformance sdks` shows which have.",
        )
    return selected, checkout
