"""The runtime suite on the TypeScript beta: how fast a repeat run is, and whether runs agree."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.timing import HARNESS, Command, Timing, once, released, scratch, show, show_ratio, timed
from harness._support.parallel import CORES

_RUN = ("run", "--sdk", "ts-beta")
#: The scenarios of the first release, which both can run.
_FIRST_SCENARIOS = Path("released", "fixtures", "runtime")
_NEVER_STARTED = ("runtime_native_", "runtime_bundle_answers_the_parse_request")


def main() -> None:
    """Repeat runs beside the first release's, and then what only this one is timed on."""
    with scratch() as folder:
        first = (*released(folder), *_RUN)
        ours = (*HARNESS, *_RUN)
        alone = ("-k", "runtime_xcom_return_value")
        before, now = timed((*first, *alone), (*ours, *alone), cwd=folder, rounds=5)
        show_ratio("ts-beta, one scenario alone", before, now, 2)

        same = (*ours, "--cases", _FIRST_SCENARIOS)
        before, now, whole = timed(first, same, ours, cwd=folder, rounds=5)
        show_ratio("ts-beta, the first release's scenarios", before, now, 2)
        show("ts-beta, repeat run", whole)
        counts = _scenarios_started(first, folder), _scenarios_started(ours, folder)
        before, now = [
            Timing(run.seconds / count, run.megabytes)
            for run, count in zip((before, whole), counts, strict=True)
        ]
        show_ratio(f"ts-beta, a scenario of a full run ({counts[1]} against {counts[0]})", before, now, 2)

        show("ts-beta, --no-cache", once((*ours, "--no-cache"), folder))
        (live,) = timed((*ours, "--live", "-k", "live_"), cwd=folder, rounds=1)
        show("ts-beta, the live Dag alone, repeat run", live)


def _scenarios_started(run: Command, folder: Path) -> int:
    """The beta has no Dags of its own, so those scenarios cost nothing and must not count."""
    once(run, folder)
    return sum(not result["case"].startswith(_NEVER_STARTED) for result in _last_results(folder))


def _last_results(folder: Path) -> list[dict[str, Any]]:
    return list(json.loads((folder / "reports" / "latest" / "report.json").read_bytes())["results"])


def stability() -> None:
    """Ten runs in a row. Every second one has each core kept busy, and two of those ask Python again."""
    with scratch() as folder:
        runs = [_results(folder, busy=number % 2 == 1, cached=number % 8 != 1) for number in range(10)]
    unsteady = sorted({case for run in runs for case in run if run[case] != runs[0][case]})
    show(f"scenarios whose results differ in ten runs, of {len(runs[0])}", ", ".join(unsteady) or "none")
    sys.exit(bool(unsteady))


def _results(folder: Path, *, busy: bool, cached: bool) -> dict[str, object]:
    with ExitStack() as load:
        for _ in range(CORES if busy else 0):
            spinner = load.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            load.callback(spinner.kill)
        timing = once((*HARNESS, *_RUN, *(() if cached else ("--no-cache",))), folder, statuses=(0, 1))
    results = _last_results(folder)
    outcomes = dict(Counter(result["outcome"] for result in results))
    show(f"{'repeat run' if cached else '--no-cache'}{', under load' * busy}", f"{timing}, {outcomes}")
    return {result["case"]: result for result in results}
