"""The command that shows a cause again."""

import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.fewest import fewest
from harness.cases.load import passes_filters, select
from harness.cases.model import Case
from harness.results.causes import occurrences_in
from harness.results.model import (
    UNREQUESTED,
    WHOLE_DAG,
    Cause,
    Errored,
    Failed,
    Report,
    Result,
    Suite,
    reason_of,
)
from harness.results.symptoms import general_field
from harness.run.plan import Plan
from harness.run.select_sdks import SdkOptions, SelectedSdk
from harness.sdks.split_calls import TOGETHER

#: Runs an SDK on some cases, and gives the results before any known difference is applied.
RunAgain = Callable[[str, Sequence[Case]], list[Result]]
#: Each try is two calls of the SDK. Once they are spent, a command runs all that the run did.
_MAX_TRIES = 40
_MAX_FILTERS = 6


def run_command(
    options: SdkOptions, sdk: str, *, cases: Iterable[Path] = (), more: Iterable[str] = ()
) -> str:
    """``run`` for one SDK, called as these options say. ``more`` are further arguments."""
    flags = [
        ("--sdk", sdk),
        *(("--cases", path) for path in cases),
        ("--checkout", options.checkout),
        ("--reference", options.reference),
        ("--supports", options.supports),
        ("--known", options.known),
        ("--timeout", options.timeout),
    ]
    words = [word for flag, value in flags if value is not None for word in (flag, str(value))]
    words += more
    if options.command:
        words += ["--", *options.command]
    # Under nox the user has no sdk-conformance of their own, so the noxfile says what to call.
    program = os.environ.get("SDK_CONFORMANCE_RERUN", "sdk-conformance run")
    return f"{program} {shlex.join(words)}"


class Reruns(Struct, frozen=True):
    #: The report's causes, each with its command.
    causes: tuple[Cause, ...]
    #: By SDK, the cases that did not fail, but without which one of its faults does not show.
    needed: dict[str, set[str]]


def find_reruns(report: Report, plan: Plan, judged: Sequence[Result], run_again: RunAgain) -> Reruns:
    """A command for each cause. ``judged`` has the results from before the known differences were applied."""
    reasons = {(result.sdk, result.case): reason_of(result) for result in report.results}
    causes: list[Cause] = []
    needed = {}
    for selected in plan.sdks:
        sdk = selected.sdk.id
        # A known difference that is no longer needed adds a reason, and may show only in the whole run.
        own = [each for each in judged if each.sdk == sdk and reason_of(each) == reasons[sdk, each.case]]
        search = _Search(plan, selected, own, run_again)
        filters = search.filters([cause for cause in report.causes if cause.sdk == sdk])
        causes += [replace(cause, rerun=search.command(texts)) for cause, texts in filters]
        failed = {case for cause, _ in filters for case in cause.cases}
        needed[sdk] = {case for cause, texts in filters for case in search.needed(cause, texts)} - failed
    return Reruns(tuple(causes), needed)


class _Search:
    """Finds, for the causes of one SDK, commands that are short and still fail.

    A Dag may fail only beside others, as when one's options leak into the next. So each cause's smallest
    case is tried by itself, and where the fault does not show then, the Dags that it needs are searched for.
    """

    def __init__(
        self, plan: Plan, selected: SelectedSdk, judged: Sequence[Result], run_again: RunAgain
    ) -> None:
        self._plan = plan
        self._selected = selected
        self._results = {result.case: result for result in judged}
        self._run_again = run_again
        #: The results of each choice of cases that has run, beginning with the run that has just failed.
        self._tried = {frozenset(case.id for case in plan.cases): judged}

    def filters(self, causes: Sequence[Cause]) -> list[tuple[Cause, Sequence[str]]]:
        """Each cause, with the texts for ``-k`` with which it shows again."""
        # The quick tries come first, so that one long search does not leave the other causes without any.
        quick = [self._own_cases(cause) for cause in causes]
        return [
            (cause, texts or self._with_other_dags(cause) or self._plan.options.texts)
            for cause, texts in zip(causes, quick, strict=True)
        ]

    def needed(self, cause: Cause, texts: Sequence[str]) -> set[str]:
        """The cases that must run for the cause to show, given the texts that were found for it."""
        smallest = cause.cases[0]
        # `-k` also selects each case whose id holds this one's, and mostly the fault has no use for those.
        if list(texts) == [smallest] and (
            not self._may_need_others(smallest) or self._shows_among(cause, smallest.__eq__)
        ):
            return {smallest}
        ids = self._plan.ids_of(self._selected)
        return {each for each in ids if passes_filters(each, texts)}

    def _may_need_others(self, case: str) -> bool:
        """A scenario runs by itself, and a Dag that broke a call has been sent alone already."""
        result = self._results.get(case)
        if result is None or result.suite is Suite.RUNTIME or case == UNREQUESTED:
            return False
        return isinstance(result, Failed) or (isinstance(result, Errored) and TOGETHER in result.reason)

    def _own_cases(self, cause: Cause) -> Sequence[str]:
        """The cause's smallest case, or its few smallest, if those are enough."""
        smallest = cause.cases[0]
        if smallest not in self._results or smallest == UNREQUESTED:
            return ()
        if not self._may_need_others(smallest):
            return [smallest]
        # One Dag that changes at random may well come out right.
        texts = cause.cases[:_MAX_FILTERS] if cause.is_between_calls else [smallest]
        return texts if self._shows_with(cause, texts) else ()

    def _with_other_dags(self, cause: Cause) -> Sequence[str]:
        """The smallest case and the Dags that it needs, if those are few."""
        smallest = cause.cases[0]
        if not self._may_need_others(smallest):
            return ()

        def suffice(others: Sequence[str]) -> bool:
            return self._shows_with(cause, [smallest, *others])

        ids = [each.id for each in self._plan.cases if each.id in self._results]
        position = ids.index(smallest)
        # A fault mostly needs a neighbour, so the search begins with those.
        for reach in (1, 4, 16, len(ids)):
            near = [each for each in ids[max(0, position - reach) : position + reach + 1] if each != smallest]
            if suffice(near):
                needed = fewest(near, suffice)
                return [smallest, *needed] if len(needed) < _MAX_FILTERS else ()
        return ()

    def _shows_with(self, cause: Cause, texts: Sequence[str]) -> bool:
        return self._shows_among(cause, lambda case_id: passes_filters(case_id, texts))

    def _shows_among(self, cause: Cause, is_wanted: Callable[[str], bool]) -> bool:
        """Whether the cause's field is wrong again. Which value it has may depend on the other Dags."""
        chosen = select(self._plan.cases, is_wanted)
        ids = frozenset(case.id for case in chosen)
        if ids not in self._tried and len(self._tried) <= _MAX_TRIES:
            self._tried[ids] = self._run_again(self._selected.sdk.id, chosen)
        field = general_field(cause.example.field) if cause.example else WHOLE_DAG
        return any(
            occurrence.symptom.field == field
            for result in self._tried.get(ids, ())
            if isinstance(result, Failed | Errored) and result.case in cause.cases
            for occurrence in occurrences_in(result)
        )

    def command(self, texts: Sequence[str]) -> str:
        options = self._plan.options
        more = [word for text in texts for word in ("-k", text)]
        if options.live and any(
            each.live and (not texts or each.id in texts) for each in self._plan.scenarios
        ):
            more.append("--live")
        if options.suite and (texts == options.texts or self._selected.sdk.has_unconfirmed_probe):
            more += ["--suite", options.suite]
        return run_command(options.sdk, self._selected.name, cases=options.cases, more=more)
