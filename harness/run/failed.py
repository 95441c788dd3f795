"""``run --failed``: the plan for what failed last, and what is left to run after it."""

from collections.abc import Mapping, Set
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from harness._support.errors import HarnessError, suggest
from harness._support.text import pluralize
from harness.cases.load import matches, passes_filters
from harness.results.model import Report
from harness.run.last_run import Failures, LastRun, read_last_run
from harness.run.plan import Plan, RunOptions, make_plan
from harness.run.select_sdks import SdkOptions

_RUN_ALL = "Run without --failed."


class Retry(Struct, frozen=True):
    """A run of what failed last."""

    plan: Plan
    #: The failures that a filter leaves out this time, by SDK. They stay for the next time.
    waiting: Mapping[str, Failures]


def plan_retry(given: RunOptions, out: Path) -> Retry:
    """``out`` is the folder of the last report.

    ``-k``, ``--suite`` and an ``--sdk`` of the last run choose among its failures. Any other option replaces
    that of the last run.
    """
    last = _last_run_with_failures(out)
    is_choice = _chooses_among(given.sdk, last)
    options = replace(
        given,
        sdk=_sdk_options(given.sdk, last.options.sdk, is_choice=is_choice),
        cases=given.cases or last.options.cases,
        live=given.live or last.options.live,
        suite=last.options.suite,
        texts=last.options.texts,
    )
    plan = make_plan(options)
    suites = {info.id: info.suite for info in plan.listed}
    _require_matches(given, _of_all(last).cases)

    def is_chosen(case: str) -> bool:
        return given.suite in (None, suites.get(case)) and passes_filters(case, given.texts)

    wanted: dict[str, set[str]] = {}
    waiting: dict[str, Failures] = {}
    for selected in plan.sdks:
        sdk, ids = selected.sdk.id, set(plan.ids_of(selected))
        # An SDK that takes the place of the last run's gets what failed for any of those.
        failures = last.failures.get(sdk, Failures() if is_choice else _of_all(last))
        is_named = not (is_choice and given.sdk.sdks) or not {sdk, selected.name}.isdisjoint(given.sdk.sdks)
        chosen = set(filter(is_chosen, failures.cases)) if is_named else set()
        if chosen and (to_run := (chosen | failures.needed) & ids):
            wanted[sdk] = to_run
        else:
            chosen = set()
        left = failures.cases - chosen
        waiting[sdk] = Failures(left, failures.needed) if left else Failures()
    if not wanted:
        raise HarnessError("These options leave none of the cases that failed last.", _RUN_ALL)
    return Retry(plan.narrowed(wanted), waiting)


def _last_run_with_failures(out: Path) -> LastRun:
    last = read_last_run(out)
    if last is None:
        raise HarnessError(f"{out}: holds no earlier run.", "Run without --failed, or give that run's --out.")
    if not last.was_here:
        raise HarnessError(f"{out}: holds a run that was started in {last.folder}.", "Repeat it from there.")
    if not _of_all(last).cases:
        raise HarnessError("No case failed in the last run, so there is none to run again.", _RUN_ALL)
    return last


def _of_all(last: LastRun) -> Failures:
    of_each = last.failures.values()
    return Failures(
        frozenset(case for each in of_each for case in each.cases),
        frozenset(case for each in of_each for case in each.needed),
    )


def _chooses_among(given: SdkOptions, last: LastRun) -> bool:
    """Whether the options name no SDK but those of the last run, and can apply to that run as a whole."""
    had_one_sdk = len(last.options.sdk.sdks) == 1 or bool(last.options.sdk.command)
    if (given.command or given.known) and not had_one_sdk:
        return False
    return set(given.sdks) <= {*last.failures, *last.options.sdk.sdks}


def _sdk_options(given: SdkOptions, last: SdkOptions, *, is_choice: bool) -> SdkOptions:
    """Another SDK does not inherit what belongs to the last one."""
    anew = {name: value for name, value in asdict(given).items() if value not in (None, ())}
    if is_choice:
        return replace(last, **anew | {"sdks": last.sdks})
    return replace(last, **{"sdks": (), "command": (), "supports": None, "known": None} | anew)


def _require_matches(given: RunOptions, failed: Set[str]) -> None:
    for text in given.texts:
        if not any(matches(case, text) for case in failed):
            raise HarnessError(f"-k {text!r} matches no case that failed last.", suggest(text, failed))


def marked_as_partial(report: Report, retry: Retry) -> Report:
    """The report, with a verdict that cannot be taken for that of a whole run."""
    left = sum(len(each.cases) for each in retry.waiting.values())
    summary = f"{report.verdict.summary}. Only what failed last was run"
    summary += f", less {pluralize(left, 'failure')}" if left else ""
    return replace(report, verdict=replace(report.verdict, summary=summary))


def last_run_of(
    plan: Plan, report: Report, needed: Mapping[str, Set[str]], waiting: Mapping[str, Failures]
) -> LastRun:
    """What to remember of a run. ``needed`` has, by SDK, the cases that its faults need in order to show."""
    failures = dict(waiting)
    for sdk in {result.sdk for result in report.results}:
        results = report.results_of(sdk)
        earlier = waiting.get(sdk, Failures())
        cases = earlier.cases - {result.case for result in results}
        cases |= {result.case for result in results if result.outcome.fails}
        failures[sdk] = Failures(cases, earlier.needed.union(needed.get(sdk, ())))
    return LastRun(Path.cwd(), plan.options, failures)
