"""Running the cases: the SDKs and the reference work at the same time, one set of settings at a time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec import Struct
from msgspec.structs import replace

from harness._support import processes, progress
from harness._support.cache import ReplyCache
from harness._support.parallel import CORES, in_background, in_parallel
from harness._support.text import abbreviate
from harness.cases.model import Case, Settings
from harness.reference.client import Expected, Invalid, ReferenceClient, Valid
from harness.reference.select import Airflow
from harness.results.model import UNREQUESTED, Failed, Passed, Result, Suite, Unsupported, was_compared
from harness.sdks.answers import Answer
from harness.sdks.split_calls import CallSplitter
from harness.serialization.calls import make_calls, plan_calls, plan_last_call
from harness.serialization.judge import Judge

#: Once an SDK has taken this long, Airflow starts beside it, in case there are new Dags to load.
#: For an SDK that takes 2 s a call and has changed a Dag, that saves about half of the run.
_SLOW_SECONDS = 0.4


class SdkCases(Struct, frozen=True):
    """The cases that one SDK is to be given."""

    sdk: str
    splitter: CallSplitter
    cases: Sequence[Case]
    #: Ids of the valid cases that it is known to refuse.
    known_refusals: Collection[str] = ()

    def anew_with(self, cases: Iterable[Case]) -> SdkCases:
        """Only those of its cases that are among these, with nothing kept from the calls so far."""
        chosen = set(cases)
        fewer = [case for case in self.cases if case in chosen]
        return replace(self, splitter=CallSplitter(self.splitter.command), cases=fewer)


def run_serialization(work: Sequence[SdkCases], airflow: Airflow, cache: ReplyCache) -> list[Result]:
    """A result for each SDK and case, before any known difference is applied."""
    by_settings: dict[Settings, list[SdkCases]] = defaultdict(list)
    for each in work:
        for settings in sorted({case.settings for case in each.cases}):
            cases = [case for case in each.cases if case.settings == settings]
            by_settings[settings].append(replace(each, cases=cases))
    total = sum(len(each.cases) for each in work)
    with progress.step("Judging cases", total=total) as advance, processes.leaving_no_orphans():

        def run_under(settings: Settings) -> list[Result]:
            with ReferenceClient(airflow, cache, settings) as reference:
                return [result for each in by_settings[settings] for result in _run(each, reference, advance)]

        groups = in_parallel(run_under, list(by_settings))
    results = {(result.sdk, result.case): result for group in groups for result in group}
    return [result for each in work for result in _final_results(each, results)]


def _run(work: SdkCases, reference: ReferenceClient, advance: Callable[[int], None]) -> Iterator[Result]:
    expected, answers = _ask_both_sides(work, reference)
    judge = Judge(reference)
    for case in work.cases:
        yield judge.result_of_calls(work.sdk, case, expected[case.id], answers[case.id])
        advance(1)


def _ask_both_sides(
    work: SdkCases, reference: ReferenceClient
) -> tuple[dict[str, Expected], dict[str, list[Answer]]]:
    expected = {case.id: reply for case in work.cases if (reply := reference.cached_expected_for(case))}
    expected_refusals = {case.id for case in work.cases if case.twin} | set(work.known_refusals)
    expected_refusals |= {name for name, reply in expected.items() if isinstance(reply, Invalid)}

    def ask_airflow() -> None:
        if missing := [case for case in work.cases if case.id not in expected]:
            with progress.step("Asking Airflow", total=len(missing)) as advance:
                for case in missing:
                    expected[case.id] = reference.expected_for(case)
                    advance(1)

    meanwhile: AbstractContextManager[None] = nullcontext()
    if len(expected) < len(work.cases):
        meanwhile = in_background(ask_airflow)
    elif CORES > 1 and not work.cases[0].settings:
        meanwhile = in_background(reference.start, after=_SLOW_SECONDS)
    calls = plan_calls(work.cases, expected_refusals)
    total = sum(len(cases) for cases, _ in calls)
    with meanwhile, progress.step(f"Calling {work.sdk}", total=total) as advance:
        answers = make_calls(work.splitter, calls, expected_refusals, advance)
    ask_airflow()  # If that failed in the background, this raises its error.
    valid = {name for name, reply in expected.items() if isinstance(reply, Valid)}
    for case_id, again in work.splitter.answers(*plan_last_call(work.cases, answers, valid)).items():
        answers[case_id].append(again)
    return expected, answers


def _final_results(work: SdkCases, results: Mapping[tuple[str, str], Result]) -> Iterator[Result]:
    for case in work.cases:
        result = results[work.sdk, case.id]
        twin = results.get((work.sdk, case.twin)) if case.twin else None
        if isinstance(result, Passed) and result.refusal and not (twin and was_compared(twin)):
            result = Unsupported(
                result.sdk, result.case, result.suite, reason=_no_proof(case), note=result.note
            )
        yield result
    if unrequested := sorted(work.splitter.unrequested):
        reason = f"it wrote Dags that it was not given: {abbreviate(unrequested)}"
        yield Failed(work.sdk, UNREQUESTED, Suite.SERIALIZATION, reason=reason)


def _no_proof(case: Case) -> str:
    """An SDK may refuse a Dag for any reason. Only a twin that it takes shows that it was the right one."""
    if case.twin:
        return f"the valid twin {case.twin} was not compared, so this refusal shows nothing"
    return "the case names no valid twin under `invalid`, so its refusal shows nothing"
