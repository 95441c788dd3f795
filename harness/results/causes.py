"""The causes of a report's failures: one entry for each fault, however many cases it shows in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from harness._support.text import pluralize, shorten, show
from harness.compare.difference import ABSENT, Difference
from harness.results.grouping import Occurrence, group_by_cause
from harness.results.model import (
    ACCEPTED,
    REFUSED,
    WHOLE_DAG,
    Cause,
    Errored,
    Failed,
    Owner,
    Report,
    Result,
)
from harness.results.symptoms import IN_ANY_FIELD, Change, Symptom, general_field, gist, scale_of, symptom_of

_NOUNS = {"task": "A task", "group": "A group"}
#: Changes that name a fault, and so make a better title than a commoner one.
_TELLING = (*IN_ANY_FIELD, Change.UNSTABLE)
_ID_IN_YAML = re.compile(r'(?:id|group): "(.*)"')
_WRONG_ID = Symptom("task", Change.EXTRA)


def causes_of(report: Report) -> tuple[Cause, ...]:
    """For each SDK in turn, those with the most cases first. They have no rerun command yet."""
    judged: dict[str, list[Result]] = defaultdict(list)
    for result in report.results:
        if result.outcome.is_judged:
            judged[result.sdk].append(result)
    return tuple(cause for results in judged.values() for cause in _causes_in(results))


def _causes_in(results: Sequence[Result]) -> Iterator[Cause]:
    failures = {each.case: each for each in results if isinstance(each, Failed | Errored)}
    occurrences = [occurrence for failure in failures.values() for occurrence in occurrences_in(failure)]
    return (_cause(group, failures) for group in group_by_cause(occurrences, len(results)))


def occurrences_in(failure: Failed | Errored) -> Iterator[Occurrence]:
    """All that is wrong in one result, and that no known difference excuses."""
    id_words = _id_words(failure) if failure.output else frozenset()
    changes = failure.changes if isinstance(failure, Failed) else ()
    for change in changes:
        yield Occurrence(failure.case, change, Symptom(general_field(change.field), Change.UNSTABLE))
    if failure.reason and not changes:
        symptom = Symptom(WHOLE_DAG, Change.OUTCOME, f"{failure.reason} {gist(failure.output)}")
        yield Occurrence(failure.case, Difference(WHOLE_DAG, meaning=failure.reason), symptom, id_words)
    for difference in failure.differences if isinstance(failure, Failed) else ():
        if not difference.known:
            yield Occurrence(failure.case, difference, symptom_of(difference, failure.output), id_words)


def _id_words(failure: Failed | Errored) -> frozenset[str]:
    """The words in the ids of a Dag, its tasks and its groups, as a message's gist would have them."""
    ids = _ID_IN_YAML.findall(failure.artifacts.input) if failure.artifacts else []
    return frozenset(word for each in ids for word in gist(each).split())


def _cause(group: Sequence[Occurrence], failures: Mapping[str, Failed | Errored]) -> Cause:
    def size(case: str) -> int:
        """The length of its YAML, less its id."""
        artifacts = failures[case].artifacts
        return len(artifacts.input.replace(case, "", 1)) if artifacts else 0

    # Airflow owns a cause only if it is to blame in every case. Otherwise the example must be the SDK's.
    main = sorted(main_occurrences(group), key=lambda each: (each.difference.in_airflow, size(each.case)))
    example = main[0]
    failure = failures[example.case]
    others = sorted(dict.fromkeys(each.case for each in group if each.case != example.case), key=size)
    is_unstable = example.symptom.change is Change.UNSTABLE
    is_about_dag = example.symptom.field == WHOLE_DAG
    return Cause(
        sdk=failure.sdk,
        owner=Owner.AIRFLOW if all(each.difference.in_airflow for each in main) else Owner.SDK,
        title=title_of(main),
        cases=(example.case, *others),
        meaning=_meaning(example),
        example=None if is_about_dag else example.difference,
        is_between_calls=is_unstable,
        output=failure.output if is_about_dag else "",
        consequences=tuple(consequences_of(group, main)),
    )


def _meaning(example: Occurrence) -> str:
    """The first line, unless the title has said it."""
    if _is_reason(example) or example.is_rejection:
        return ""
    if example.difference.field == WHOLE_DAG and example.difference.actual == REFUSED:
        return "Users cannot declare this Dag in the SDK, though Python takes it."
    return example.difference.meaning.partition("\n")[0]


def main_occurrences(group: Sequence[Occurrence]) -> list[Occurrence]:
    """Those of a cause's occurrences that tell best what went wrong. The others follow from it."""
    cases: dict[Symptom, set[str]] = defaultdict(set)
    for each in without_rejections(group):
        cases[each.symptom].add(each.case)
    reasons = {each.symptom for each in group if _is_reason(each)}

    def rank(symptom: Symptom) -> tuple[bool, int, bool]:
        is_telling = symptom.change in _TELLING or symptom in reasons or symptom == _WRONG_ID
        return is_telling, len(cases[symptom]), symptom.change is Change.MISSING

    main = max(cases, key=rank)
    if main.change in IN_ANY_FIELD:
        return [each for each in group if each.symptom.change is main.change]
    if main.change is Change.OUTCOME:  # Its messages differ in the ids that they name.
        outcome = next(each.difference.actual for each in group if each.symptom == main)
        return [
            each for each in group if each.symptom.field == WHOLE_DAG and each.difference.actual == outcome
        ]
    return [each for each in group if each.symptom == main]


def without_rejections(occurrences: Sequence[Occurrence]) -> Sequence[Occurrence]:
    """Where a field is wrong, that is why Airflow rejects the Dag. So a rejection stays only if it is all."""
    return [each for each in occurrences if not each.is_rejection] or occurrences


def title_of(main: Sequence[Occurrence]) -> str:
    """What went wrong, in one line."""
    symptom, difference = main[0].symptom, main[0].difference
    if symptom.field == WHOLE_DAG:
        return _title_of_outcome(main[0])
    fields = list(dict.fromkeys(each.symptom.field for each in main))
    if symptom.field in _NOUNS:
        how = "has an id that Python's Dag lacks" if symptom.change is Change.EXTRA else symptom.change.value
        return f"{_NOUNS[symptom.field]} {how}"
    subject = fields[0]
    if len(fields) > 1:
        subject += f", like {pluralize(len(fields) - 1, 'other field')},"
    if factor := symptom.change is Change.SCALED and scale_of(difference.expected, difference.actual):
        return f"{subject} is {max(factor, 1 / factor):,.0f} times too {'large' if factor > 1 else 'small'}"
    if symptom.change in (Change.OTHER, Change.RETYPED, Change.EXTRA) and _is_constant(main):
        return f"{subject} is {show(difference.actual, 60)}, whatever Python has"
    return f"{subject} {symptom.change.value}"


def consequences_of(group: Sequence[Occurrence], main: Sequence[Occurrence]) -> Iterator[str]:
    """A sentence for each other thing that goes wrong with it, the commonest first."""
    told = {each.symptom for each in main}
    by_symptom: dict[Symptom, list[Occurrence]] = defaultdict(list)
    for each in group:
        if each.symptom not in told:
            by_symptom[each.symptom].append(each)
    for alike in sorted(by_symptom.values(), key=lambda alike: (not alike[0].is_rejection, -len(alike))):
        if (title := title_of(alike)) != title_of(main):
            yield f"{title} ({pluralize(len({each.case for each in alike}), 'case')})"


def _title_of_outcome(occurrence: Occurrence) -> str:
    difference = occurrence.difference
    if difference.actual == REFUSED:
        return "It refuses a valid Dag"
    if difference.actual == ACCEPTED:
        return "It accepts an invalid Dag"
    said = shorten(" ".join(difference.meaning.split()), 300)
    return said[:1].upper() + said[1:] if _is_reason(occurrence) else f"Airflow rejects the Dag: {said}"


def _is_reason(occurrence: Occurrence) -> bool:
    """It stands for a failure's reason, such as a crash, which has no values."""
    return occurrence.difference.field == WHOLE_DAG and occurrence.difference.actual is ABSENT


def _is_constant(main: Sequence[Occurrence]) -> bool:
    """Whether the SDK writes one value where Python has several."""
    expected = {repr(each.difference.expected) for each in main}
    actual = {repr(each.difference.actual) for each in main}
    return len(actual) == 1 and len(expected) > 1
