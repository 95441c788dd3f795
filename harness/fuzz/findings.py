"""A finding, and a guess at which findings have one cause. The guess only decides how they are listed."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import combinations

from msgspec import Struct

from harness.cases.model import Case
from harness.compare.difference import Difference, same
from harness.fuzz.attempts import Attempt
from harness.fuzz.traits import Traits, awkward_values, options_and_structures
from harness.results.causes import title_of
from harness.results.grouping import group_by_cause, linked_groups
from harness.results.symptoms import Symptom


class FindingState(Enum):
    """How far shrinking has got, and what it has learnt."""

    SHRINKING = auto()
    #: One Dag, as small as it gets, shows the fault by itself.
    SHRUNK = auto()
    NEEDS_SEVERAL_DAGS = auto()
    UNSTEADY = auto()
    SEEN_ONCE = auto()


_CAVEATS = {
    FindingState.SHRINKING: "The run ended before this Dag was fully shrunk.",
    FindingState.NEEDS_SEVERAL_DAGS: "It needs these Dags together, in one call.",
    FindingState.UNSTEADY: "It does not show every time, or not under every Dag id.",
    FindingState.SEEN_ONCE: "It was seen once, on these Dags together, and did not happen again.",
}


class Finding(Struct, eq=False):
    """One symptom, with the smallest Dag so far that shows it."""

    #: The name of its file, and the id of its Dag.
    name: str
    symptom: Symptom
    attempt: Attempt
    #: The Dags that show the fault in one call, if it does not show on one alone.
    cases_together: Sequence[Case] = ()
    state: FindingState = FindingState.SHRINKING

    @property
    def is_shrunk(self) -> bool:
        return self.state is FindingState.SHRUNK

    @property
    def caveat(self) -> str:
        """What a reader must know about its file, if anything."""
        return _CAVEATS.get(self.state, "")

    @property
    def difference(self) -> Difference:
        return self.attempt.symptoms[self.symptom].difference

    @property
    def title(self) -> str:
        return title_of([self.attempt.symptoms[self.symptom]])

    @property
    def traits(self) -> Traits:
        return self.attempt.candidate.traits

    @property
    def cases(self) -> Sequence[Case]:
        """What its file holds."""
        return self.cases_together or [self.attempt.candidate.case]

    @property
    def is_excused(self) -> bool:
        """Such as a known refusal. It is not reported, and is shrunk only to learn which Dags to avoid."""
        return not self.attempt.result.outcome.fails

    def is_shown_by(self, attempt: Attempt) -> bool:
        """Whether another Dag has the same fault. The message of a broken call may change with the Dag."""
        if self.attempt.broke_call:
            return attempt.broke_call and attempt.result.outcome is self.attempt.result.outcome
        return not attempt.broke_call and self.symptom in attempt.symptoms

    def update(self, attempt: Attempt) -> None:
        """Take another attempt that shows the fault in place of the present one."""
        self.attempt = attempt
        if attempt.broke_call:
            [self.symptom] = attempt.symptoms


def by_cause(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Every finding, in groups that probably have one cause each. A group begins with its smallest.

    They are grouped as the failures of a run are, and also by what their shrunk Dags have in common.
    """
    occurrences = [each for finding in findings for each in finding.attempt.symptoms.values()]
    causes = group_by_cause(occurrences, cases_judged=len(findings))
    cause_of = {each.symptom: number for number, cause in enumerate(causes) for each in cause}

    def have_one_cause(one: Finding, other: Finding) -> bool:
        if one.cases_together or other.cases_together:
            return bool(one.cases_together and other.cases_together)
        if one.symptom == other.symptom:  # It was shrunk twice since it needs other things in each.
            return _same_options(one, other) or _same_awkward_value(one, other)
        return cause_of[one.symptom] == cause_of[other.symptom] or _same_awkward_value(one, other)

    links = (pair for pair in combinations(findings, 2) if have_one_cause(*pair))
    return [sorted(group, key=_size) for group in linked_groups(findings, links)]


def _size(finding: Finding) -> tuple[object, ...]:
    return len(finding.cases), not finding.is_shrunk, finding.attempt.candidate.size


def _same_options(one: Finding, other: Finding) -> bool:
    """As when a queue breaks the SDK on a Dag, and also on a task."""
    return options_and_structures(one.traits) == options_and_structures(other.traits)


def _same_awkward_value(one: Finding, other: Finding) -> bool:
    """One kind of value spoils one field, or fares alike in two, as when durations lose their fraction."""
    if one.symptom.detail != other.symptom.detail:
        return False
    if not awkward_values(one.traits) & awkward_values(other.traits):
        return False
    first, second = one.difference, other.difference
    fares_alike = same(first.expected, second.expected) and same(first.actual, second.actual)
    return fares_alike or one.symptom.field == other.symptom.field
