"""Sorting differences into groups, each of which is most likely one fault.

This is a guess, so it decides only how differences are shown. Each is in exactly one group.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, combinations, pairwise, product

from msgspec import Struct

from harness.compare.difference import Difference
from harness.compare.indexed_dag import SCHEDULE_FIELDS
from harness.results.model import REJECTED, WHOLE_DAG
from harness.results.symptoms import IN_ANY_FIELD, Change, Symptom, gist, symptom_of

#: The fields that tell the shape of the graph. A wrong edge shows in any of them.
_GRAPH = {
    "task.downstream_task_ids",
    "dag.edge_info",
    *(f"group.{way}stream_{kind}_ids" for way in ("up", "down") for kind in ("task", "group")),
}
_WITH_IDS = {
    "task",
    "group",
    "group.children",
    "group.loop",
    "task._arg_bindings",
    "dag.dag_dependencies",
    *_GRAPH,
}
#: Fields that Airflow derives from one thing, so that a fault in that shows in all of them at once.
_RELATED = (
    {*SCHEDULE_FIELDS},
    {"dag.params", "task.params"},
    {"dag.default_args", "task.start_date", "task.end_date"},
    {"dag.tasks", "task"},
    {"dag.task_group", "group"},
    {"task", "group", "group.children", "group.prefix_group_id", *_GRAPH},
    {"task._task_display_name", "dag.dag_dependencies"},
    {"task._arg_bindings", "task.downstream_task_ids"},
    {"group.loop", "task._needs_expansion"},
)
_PARTS_OF_A_DAG = ("dag", "task", "group", "client_defaults", "__version", WHOLE_DAG)
#: Python leaves out a value at its default, so one wrong value can show as any of these.
_WRONG_VALUE = (Change.MISSING, Change.EXTRA, Change.OTHER, Change.RETYPED)
#: Python also leaves out an empty list, so a list that is too short or too long can show as either.
_OF_A_WHOLE_LIST = {Change.FEWER: Change.MISSING, Change.MORE: Change.EXTRA}
#: A symptom in more than this share of the cases would meet any other by chance.
_COMMON = 0.05
#: So many options that are all lost on one task were not lost one by one.
_MANY_OPTIONS = 4


class Occurrence(Struct, frozen=True):
    """A difference, and the case or Dag that has it."""

    case: str
    difference: Difference
    symptom: Symptom
    #: The words of the Dag's own ids, which a message about it may hold.
    id_words: Set[str] = frozenset()

    @classmethod
    def of(cls, case: str, difference: Difference, output: str = "") -> Occurrence:
        """``output`` is what the SDK said, if it refused the Dag."""
        return cls(case, difference, symptom_of(difference, output))

    @property
    def is_rejection(self) -> bool:
        return self.difference.field == WHOLE_DAG and self.difference.actual == REJECTED

    def __str__(self) -> str:
        return f"{self.case} > {self.difference.at}" if self.difference.at else self.case


class _Spread(Struct):
    """Where one symptom occurs, and with which values."""

    symptom: Symptom
    cases: set[str] = set()
    #: Each a case, with a task or group in it.
    places: set[tuple[str, str]] = set()
    #: The texts and numbers that each side has: ``("expected", "a")``.
    values: set[tuple[str, object]] = set()
    is_in_airflow: bool = True


#: Pairs of symptoms that have one cause.
_Links = Iterator[tuple[Symptom, Symptom]]


def group_by_cause(occurrences: Iterable[Occurrence], cases_judged: int) -> list[list[Occurrence]]:
    """The groups, those with the most cases first. In each, a Dag's rejection by Airflow comes last."""
    occurrences = list(occurrences)
    own = [each for each in occurrences if not each.is_rejection]
    rare = int(_COMMON * cases_judged)
    spreads = _spreads(own)
    links = chain(
        _alike_anywhere(spreads),
        _alike_but_for_ids(own),
        _misspelt_keys(spreads),
        _sharing_a_case(spreads, rare),
        _lost_options(spreads, rare),
        _wrong_ids(spreads),
    )
    linked = linked_groups([spread.symptom for spread in spreads], links)
    leaders = {symptom: members[0] for members in linked for symptom in members}
    groups: dict[Symptom, list[Occurrence]] = defaultdict(list)
    for occurrence in own:
        groups[leaders[occurrence.symptom]].append(occurrence)
    _add_rejections(groups, [each for each in occurrences if each.is_rejection])
    return sorted(groups.values(), key=lambda group: -len({each.case for each in group}))


def _spreads(occurrences: Sequence[Occurrence]) -> list[_Spread]:
    spreads: dict[Symptom, _Spread] = {}
    for each in occurrences:
        difference = each.difference
        if each.symptom not in spreads:
            spreads[each.symptom] = _Spread(each.symptom)
        spread = spreads[each.symptom]
        spread.cases.add(each.case)
        spread.places.add((each.case, difference.at))
        for side, value in (("expected", difference.expected), ("actual", difference.actual)):
            if type(value) in (str, int, float):
                spread.values.add((side, value))
        spread.is_in_airflow &= difference.in_airflow
    return list(spreads.values())


def linked_groups[Item](items: Sequence[Item], links: Iterable[tuple[Item, Item]]) -> list[list[Item]]:
    """The items in groups, such that two which are linked, even through others, are in the same one."""
    group_of = {item: [item] for item in items}
    for one, other in links:
        kept, joining = group_of[one], group_of[other]
        if kept is not joining:
            kept += joining
            group_of |= dict.fromkeys(joining, kept)
    return [group for item, group in group_of.items() if group[0] is item]


def _alike_anywhere(spreads: Sequence[_Spread]) -> _Links:
    """Symptoms that have one cause even if they never share a case."""
    first_with: dict[object, Symptom] = {}
    symptoms = {spread.symptom for spread in spreads}
    for spread in spreads:
        symptom = spread.symptom
        if symptom.change in IN_ANY_FIELD:
            yield first_with.setdefault((symptom.change, symptom.detail), symptom), symptom
        elif symptom.change in _WRONG_VALUE and not symptom.detail:
            for value in spread.values:
                yield first_with.setdefault((symptom.field, value), symptom), symptom
        elif symptom.change in _OF_A_WHOLE_LIST:
            whole = Symptom(symptom.field, _OF_A_WHOLE_LIST[symptom.change])
            if whole in symptoms:
                yield whole, symptom


def _alike_but_for_ids(occurrences: Sequence[Occurrence]) -> _Links:
    """Refusals and crashes whose messages differ only in the tasks or groups that they name."""
    outcomes = [each for each in occurrences if each.symptom.change is Change.OUTCOME]
    # An id may be an ordinary word. It is part of the wording if it is also said of a Dag that lacks it.
    wording = {word for each in outcomes for word in each.symptom.detail.split() if word not in each.id_words}
    first_with: dict[frozenset[str], Symptom] = {}
    for each in outcomes:
        words = frozenset(wording.intersection(each.symptom.detail.split()))
        yield first_with.setdefault(words, each.symptom), each.symptom


def _misspelt_keys(spreads: Sequence[_Spread]) -> _Links:
    """Keys that are missing wherever another is written with their values.

    Those that differ from Python's only in capitals and underscores all come from one way of spelling.
    """
    missing = [each for each in spreads if each.symptom.change is Change.MISSING]
    extra = [each for each in spreads if each.symptom.change is Change.EXTRA]
    respelt = []
    for lost, written in product(missing, extra):
        one, other = lost.symptom.field, written.symptom.field
        if one != other and _letters(one) == _letters(other):
            respelt += [lost.symptom, written.symptom]
        elif lost.places == written.places and _has_values_of(written, lost):
            yield lost.symptom, written.symptom
    yield from pairwise(respelt)


def _has_values_of(written: _Spread, lost: _Spread) -> bool:
    return bool(lost.values) and written.values == {("actual", value) for _, value in lost.values}


def _letters(field: str) -> str:
    return field.replace("_", "").lower()


def _sharing_a_case(spreads: Sequence[_Spread], rare: int) -> _Links:
    """Symptoms that have one cause, among those that share a case."""
    by_case: dict[str, list[int]] = defaultdict(list)
    for index, spread in enumerate(spreads):
        for case in spread.cases:
            by_case[case].append(index)
    for one, other in sorted({pair for indexes in by_case.values() for pair in combinations(indexes, 2)}):
        if _have_one_cause(spreads[one], spreads[other], rare):
            yield spreads[one].symptom, spreads[other].symptom


def _have_one_cause(one: _Spread, other: _Spread, rare: int) -> bool:
    """A symptom in at most ``rare`` cases does not meet another by chance."""
    small, large = sorted((one, other), key=lambda spread: len(spread.cases))
    fields = {one.symptom.field, other.symptom.field}
    if len(fields) == 1:
        return bool(one.places & other.places) or small.cases <= large.cases
    if one.is_in_airflow and other.is_in_airflow:  # One setting may decide many fields.
        return True
    # A field that is no part of a Dag is an effect of a scenario.
    are_effects = not any(field.partition(".")[0] in _PARTS_OF_A_DAG for field in fields)
    if one.cases == other.cases:
        share_a_wrong_value = any(side == "actual" for side, _ in one.values & other.values)
        is_close = share_a_wrong_value or bool(one.places & other.places)
        is_alike = is_close and one.symptom.change is other.symptom.change
        is_related = any(fields <= related for related in _RELATED)
        return are_effects or is_related or (is_alike and 1 < len(one.cases) <= rare)
    is_hanging_together = are_effects or fields <= {*SCHEDULE_FIELDS} or fields <= {"task", *_GRAPH}
    return is_hanging_together and _lies_mostly_in(small, large.cases) and len(large.cases) <= rare


def _lost_options(spreads: Sequence[_Spread], rare: int) -> _Links:
    """Where tasks lose many options at once, the symptoms that lie mostly on those tasks."""
    of_tasks = [
        each for each in spreads if each.symptom.field.startswith("task.") and len(each.cases) <= rare
    ]
    lost = Counter(
        place for each in of_tasks if each.symptom.change is Change.MISSING for place in each.places
    )
    stripped = {place for place, number in lost.items() if number >= _MANY_OPTIONS}
    cases = {case for case, _ in stripped}
    return pairwise(
        each.symptom for each in of_tasks if each.places & stripped and _lies_mostly_in(each, cases)
    )


def _wrong_ids(spreads: Sequence[_Spread]) -> _Links:
    """Where a task or a group has a wrong id, the symptoms of all the fields that name it."""
    cases = {each.symptom: each.cases for each in spreads}
    renamed: set[str] = set()
    for member in ("task", "group"):
        missing, extra = (
            cases.get(Symptom(member, change), set()) for change in (Change.MISSING, Change.EXTRA)
        )
        renamed |= missing & extra
    return pairwise(
        each.symptom for each in spreads if each.symptom.field in _WITH_IDS and _lies_mostly_in(each, renamed)
    )


def _lies_mostly_in(spread: _Spread, cases: set[str]) -> bool:
    return len(spread.cases & cases) > len(spread.cases - cases)


def _add_rejections(groups: dict[Symptom, list[Occurrence]], rejections: Sequence[Occurrence]) -> None:
    """Airflow rejects a Dag for a wrong field: one that it names, or else whose cases match best."""
    cases_of = {leader: {each.case for each in group} for leader, group in groups.items()}
    by_message: dict[str, list[Occurrence]] = defaultdict(list)
    for rejection in rejections:
        by_message[gist(rejection.difference.meaning)].append(rejection)
    for alike in by_message.values():
        rejected = {each.case for each in alike}
        named = set(re.findall(r"\w+", alike[0].difference.meaning))
        match = {
            leader: (leader.field.partition(".")[2] in named, len(cases & rejected) / len(cases | rejected))
            for leader, cases in cases_of.items()
        }
        suspects = sorted(match, key=match.__getitem__, reverse=True)
        for rejection in alike:
            culprit = next((each for each in suspects if rejection.case in cases_of[each]), rejection.symptom)
            groups[culprit].append(rejection)
