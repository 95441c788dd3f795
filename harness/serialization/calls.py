"""What an SDK is asked about a group of cases. One call proves too little, so each Dag is sent twice.

The first call has the valid Dags, in order. The second has them in reverse, under another time zone and
locale, with the Dags that are expected to be refused among them. A last call repeats those.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from harness._support.parallel import in_parallel
from harness.cases.model import Case
from harness.sdks.answers import Answer, Refused, Written
from harness.sdks.split_calls import Answers, CallSplitter
from harness.sdks.zone_and_locale import FIRST, SECOND, ZoneAndLocale

Call = tuple[Sequence[Case], ZoneAndLocale]


def plan_calls(cases: Sequence[Case], expected_refusals: Collection[str]) -> list[Call]:
    """The first call and the second. Without a valid Dag, each refusal has a call of its own."""
    valid = [case for case in cases if case.id not in expected_refusals]
    refusals = [case for case in cases if case.id in expected_refusals]
    if not valid:
        return [([case], FIRST) for case in refusals]
    return [(valid, FIRST), *((mixed, SECOND) for mixed in _mixed(valid[::-1], refusals))]


def _mixed(valid: Sequence[Case], refusals: Sequence[Case]) -> Iterator[list[Case]]:
    """Batches of all the valid cases, in which each refusal is directly followed by a valid one."""
    for start in range(0, max(1, len(refusals)), len(valid)):
        share = refusals[start : start + len(valid)]
        unpaired = len(valid) - len(share)
        pairs = zip(share, valid[unpaired:], strict=True)
        yield [*valid[:unpaired], *(case for pair in pairs for case in pair)]


def plan_last_call(
    cases: Sequence[Case], answers: Mapping[str, Sequence[Answer]], valid: Collection[str]
) -> Call:
    """The call that repeats the expected refusals. ``valid`` has the ids of the Dags that Python takes.

    It ends with a refusal, as no call has so far. A valid Dag comes before that one, to show an error that
    sticks. A refusal by exit is not repeated, since each would cost a call of its own.
    """
    once: list[Case] = []
    refused: list[Case] = []
    written_twice: list[Case] = []
    for case in reversed(cases):
        match answers[case.id]:
            case [Written()] if case.id in valid:
                once.append(case)
            case [Refused(by_exit=False)]:
                refused.append(case)
            case [Written(), Written(), *_]:
                written_twice.append(case)
    if len(refused) > 1 and written_twice:
        refused.insert(-1, min(written_twice, key=lambda case: len(case.dag["tasks"])))
    # Without a valid Dag there was no second call, and each refusal has had the first zone and locale.
    had_second_call = any(len(each) > 1 for each in answers.values())
    return [*once, *refused], FIRST if had_second_call else SECOND


def make_calls(
    splitter: CallSplitter,
    calls: Sequence[Call],
    expected_refusals: Collection[str],
    advance: Callable[[int], None],
) -> dict[str, list[Answer]]:
    """Every answer that the SDK gives about each case, in the order of the calls."""

    def make(call: Call) -> Answers:
        return splitter.answers(*call, expected_refusals=expected_refusals, advance=advance)

    answers: dict[str, list[Answer]] = {}
    for answered in in_parallel(make, calls, splitter.command.width):
        for case_id, answer in answered.items():
            answers.setdefault(case_id, []).append(answer)
    return answers
