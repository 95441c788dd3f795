"""Known differences: each entry excuses one wrong value, and only for as long as it is needed."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import translate
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeGuard

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import InvalidFileError
from harness._support.formats import read_yaml
from harness.compare.difference import ABSENT, Difference, same
from harness.compare.indexed_dag import IndexedDag
from harness.results.model import (
    REFUSED,
    WHOLE_DAG,
    Failed,
    FailureArtifacts,
    Known,
    Outcome,
    Passed,
    Result,
    Suite,
    differences_of,
    reason_of,
)

FILE_NAME = "known-differences.yaml"
KEY = "known_differences"
#: Among an entry's cases, this stands for the fuzzer's Dags. No run can show that it is no longer needed.
GENERATED_DAGS = "fuzz_*"
#: Stands for the places of an entry that gives none.
_ANYWHERE: Sequence[str | None] = (None,)
#: How the reason of a failure starts and ends, if that is an entry which is no longer needed.
_STALE_START, _STALE_END = "the known difference in ", ": remove it, or run --accept"
_NO_SUCH_CASE = "names a case that does not exist"
#: The fields that hold a Dag's tasks, groups, edges and labels.
_GRAPH_FIELD = re.compile(r"task|group|(task|group)\.(up|down)stream_\w+_ids|dag\.edge_info.*")


class KnownDifference(Struct, frozen=True, eq=False):
    """One entry of the file: a wrong value that is excused in some cases."""

    #: Ids of cases, in which ``*`` stands for any text.
    cases: Sequence[str]
    field: str
    reason: str
    #: The tasks or groups at which it is excused. With none, it is excused at any.
    at: Sequence[str] = ()
    value: Any = ABSENT
    link: str = ""

    def names(self, case: str) -> bool:
        return any(_named(name, [case]) for name in self.cases)

    def has_value_of(self, difference: Difference) -> bool:
        return same(self.value, difference.actual)

    @property
    def kind_of_place(self) -> str:
        """``task`` or ``group``, if only those of Python's Dag can have this difference. Else empty."""
        kind, dot, _ = self.field.partition(".")
        is_extra = not dot and self.value is not ABSENT
        return kind if kind in ("task", "group") and not is_extra else ""


class EntriesByCase:
    """Entries by the cases that they name, so that thousands of either stay quick."""

    def __init__(self, entries: Iterable[KnownDifference]) -> None:
        self._by_name: dict[str, list[KnownDifference]] = defaultdict(list)
        for entry in entries:
            for name in entry.cases:
                self._by_name[name].append(entry)
        self._patterns = list(filter(_is_pattern, self._by_name))

    def naming(self, case: str) -> list[KnownDifference]:
        """Those that give its id come before those that give a pattern."""
        names = [case, *(pattern for pattern in self._patterns if _matcher(pattern)(case))]
        return [entry for name in names for entry in self._by_name.get(name, ())]


def _is_pattern(name: str) -> bool:
    return "*" in name


@cache
def _matcher(pattern: str) -> Callable[[str], object]:
    """Only ``*`` is special."""
    return re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", pattern))).match


class RunScope(Struct, frozen=True):
    """What a run can tell about the cases that it did not judge."""

    #: The id of every case that exists; None if the run was given other cases than the corpus.
    corpus: Collection[str] | None
    #: No filter left out any case.
    complete: bool


class StaleEntry(Struct, frozen=True):
    """An entry that is no longer needed for one of its cases."""

    entry: KnownDifference
    #: The item of the entry's ``cases`` that has no use for it.
    name: str
    #: The case whose result says so.
    case: str


def read_known(path: Path) -> list[KnownDifference]:
    """The entries of a file of known differences."""
    document = read_yaml(path, "known-differences", any_integer=True)
    items = (document.data or {}).get(KEY) or []
    if mistakes := [
        document.mistake([KEY, index], "give either `value` with the wrong value, or `absent: true`.")
        for index, item in enumerate(items)
        if ("value" in item) == ("absent" in item)
    ]:
        raise InvalidFileError(mistakes)
    return [
        KnownDifference(**{key: value for key, value in item.items() if key != "absent"}) for item in items
    ]


def known_refusals(entries: Sequence[KnownDifference], case_ids: Collection[str]) -> set[str]:
    """Those of these cases that the SDK is known to refuse."""
    refusals = EntriesByCase(entry for entry in entries if (entry.field, entry.value) == (WHOLE_DAG, REFUSED))
    return set(filter(refusals.naming, case_ids))


def apply_known(
    sdk: str, results: Sequence[Result], entries: Sequence[KnownDifference], scope: RunScope
) -> list[Result]:
    """One SDK's results, with what the entries excuse marked, and failures where they excuse nothing."""
    by_case = {result.case: result for result in mark_known(results, entries)}
    artifacts = {result.case: result.artifacts for result in results if isinstance(result, Failed)}
    for stale in stale_entries(results, entries, scope):
        case = stale.case
        problem = "is no longer needed" if case in by_case else _NO_SUCH_CASE
        pattern = f" for {stale.name}" if stale.name != case else ""
        reason = f"{_STALE_START}{stale.entry.field}{pattern} {problem}{_STALE_END}"
        result = by_case.get(case) or Failed(sdk, case, Suite.SERIALIZATION)
        if not isinstance(result, Failed):
            result = replace(as_failure(result), artifacts=artifacts.get(case))
        by_case[case] = replace(result, reason=result.reason or reason)
    return list(by_case.values())


def as_failure(result: Result) -> Failed:
    """A failure with the differences of a result that passed or was excused."""
    tasks = result.tasks if isinstance(result, Known) else 0
    differences = differences_of(result)
    return Failed(
        result.sdk, result.case, result.suite, differences=differences, tasks=tasks, note=result.note
    )


def without_stale_failures(results: Sequence[Result]) -> list[Result]:
    """A report's results, as they were before ``apply_known`` failed some for the entries that name them."""
    restored: list[Result] = []
    for result in results:
        reason = reason_of(result)
        if not (
            isinstance(result, Failed) and reason.startswith(_STALE_START) and reason.endswith(_STALE_END)
        ):
            restored.append(result)
        elif result.differences:
            restored.append(replace(result, reason=""))
        elif _NO_SUCH_CASE not in reason:
            restored.append(Passed(result.sdk, result.case, result.suite))
    return restored


def places_of(result: Result) -> dict[str, frozenset[str]] | None:
    """The ids of the tasks and of the groups in a case's Dag. Only a failure keeps that Dag."""
    expected = result.artifacts.expected if isinstance(result, Failed) and result.artifacts else None
    if result.suite is not Suite.SERIALIZATION or not isinstance(expected, dict) or "dag" not in expected:
        return None
    dag = IndexedDag(expected)
    return {"task": frozenset(dag.tasks), "group": frozenset(dag.groups)}


def mark_known(results: Sequence[Result], entries: Sequence[KnownDifference]) -> Iterator[Result]:
    """The results, with each difference that an entry excuses marked as known."""
    index = EntriesByCase(entries)
    return (_marked(each, index.naming(each.case)) if is_excusable(each) else each for each in results)


def _marked(result: Failed, entries: Sequence[KnownDifference]) -> Result:
    by_place: dict[tuple[str, str | None], list[KnownDifference]] = defaultdict(list)
    for entry in entries:
        for place in entry.at or _ANYWHERE:
            by_place[entry.field, place].append(entry)

    def mark(difference: Difference) -> Difference:
        candidates = by_place[difference.field, difference.at] + by_place[difference.field, None]
        entry = next((each for each in candidates if each.has_value_of(difference)), None)
        return replace(difference, known=entry.reason, link=entry.link) if entry else difference

    marked = tuple(map(mark, result.differences))
    if all(difference.known for difference in marked):
        return Known(
            result.sdk,
            result.case,
            result.suite,
            differences=marked,
            tasks=result.tasks,
            # A scenario's output is a log, whose lines come in another order in each run.
            refusal=result.output if result.suite is Suite.SERIALIZATION else "",
            artifacts=_artifacts_to_keep(result),
            note=result.note,
        )
    return replace(result, differences=marked)


def _artifacts_to_keep(result: Failed) -> FailureArtifacts | None:
    """An SDK may have hundreds of known results, and two whole Dags for each would swell its report."""
    if not result.artifacts or any(_GRAPH_FIELD.fullmatch(each.field) for each in result.differences):
        return result.artifacts
    return FailureArtifacts(result.artifacts.input)


def is_excusable(result: Result) -> TypeGuard[Failed]:
    """Only differences can be excused. A crash, or any other failure with a reason, never is."""
    return isinstance(result, Failed) and bool(result.differences) and not result.reason


def stale_entries(
    results: Sequence[Result], entries: Sequence[KnownDifference], scope: RunScope
) -> Iterator[StaleEntry]:
    """Each name in an entry's ``cases`` that these results show to be of no use."""
    judged = {each.case: _DifferenceIndex(each) for each in results if each.outcome.is_judged}
    for entry in entries:
        for name in entry.cases:
            if name == GENERATED_DAGS:
                continue
            named = _named(name, judged) if scope.complete or not _is_pattern(name) else []
            if named and all(judged[case].is_stale(entry) for case in named):
                yield StaleEntry(entry, name, named[0])
            elif not named and scope.corpus is not None and not _named(name, scope.corpus):
                yield StaleEntry(entry, name, name)


def _named(name: str, cases: Collection[str]) -> list[str]:
    if _is_pattern(name):
        return list(filter(_matcher(name), cases))
    return [name] if name in cases else []


class _DifferenceIndex:
    """The differences of one result, by field and by place."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._conclusive = result.outcome in (Outcome.PASS, Outcome.KNOWN) or is_excusable(result)
        self._refused = any(
            (each.field, each.actual) == (WHOLE_DAG, REFUSED) for each in differences_of(result)
        )
        self._by_place: dict[tuple[str, str | None], list[Difference]] = defaultdict(list)
        for difference in differences_of(result):
            for place in (difference.at, None):
                self._by_place[difference.field, place].append(difference)

    def is_stale(self, entry: KnownDifference) -> bool:
        """Whether they show that the entry, or one of its places, is not needed for this case."""
        # A crash shows nothing, and a refused Dag shows nothing about its fields.
        if not self._conclusive or (self._refused and entry.field != WHOLE_DAG):
            return False
        places = entry.at or _ANYWHERE
        unused = [
            place
            for place in places
            if not any(map(entry.has_value_of, self._by_place.get((entry.field, place), ())))
        ]
        return len(unused) == len(places) or any(self._has_place(entry, place) for place in unused)

    def _has_place(self, entry: KnownDifference, place: str | None) -> bool:
        """An entry for several cases may list tasks or groups that only the others have."""
        if not entry.kind_of_place:
            return True
        if self._places is None:  # An excused result in a saved report had no stale entry.
            return not isinstance(self._result, Known)
        return place in self._places[entry.kind_of_place]

    @cached_property
    def _places(self) -> dict[str, frozenset[str]] | None:
        return places_of(self._result)
