"""The ``fuzz`` command from start to end: select and build the SDK, fuzz it, and sum up."""

import random
from pathlib import Path

from harness._support.errors import HarnessError
from harness._support.terminal import echo, quote
from harness._support.text import pluralize
from harness.fuzz.attempts import DagTester
from harness.fuzz.output import FindingsFolder
from harness.fuzz.search import FaultSearch
from harness.fuzz.terminal import summary_lines
from harness.reference.select import choose_airflow
from harness.results.model import Status
from harness.run.rerun_command import run_command
from harness.run.select_sdks import SdkOptions, SelectedSdk, select_sdks
from harness.sdks.build import BuildError, build_sdk


def fuzz(
    options: SdkOptions, out: Path | None, *, seed: int | None, examples: int | None, seconds: float | None
) -> Status:
    """Fuzz one SDK. It prints as it goes, and the summary even after Ctrl-C."""
    selected, checkout = _select_sdk(options)
    airflow = choose_airflow(options.reference, checkout)
    folder = FindingsFolder(out, selected.known)
    if folder.moved:
        echo([f"Moved {pluralize(folder.moved, 'finding')} of the last run to {folder.earlier}"])
    if seed is None:
        seed = random.randrange(10**6)
    echo([f"Reference: {airflow}", f"Seed: {seed}"])
    try:
        built = build_sdk(selected.sdk, checkout)
    except BuildError as error:
        echo([f"{selected.sdk.id}: {error.message}", *quote(error.output)], err=True)
        return Status.DIFFERS
    with DagTester(selected, built, airflow, options.timeout) as tester:
        search = FaultSearch(tester, folder)
        try:
            search.run(seed, examples=examples, seconds=seconds)
        finally:
            echo(summary_lines(search, run_command(options, selected.name, cases=[folder.path])))
    if search.status is Status.NOTHING_JUDGED:
        raise HarnessError(
            f"No Dag was compared: {selected.sdk.id} refused every one.",
            "Its known differences excuse that, but the run shows nothing.",
        )
    return search.status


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
