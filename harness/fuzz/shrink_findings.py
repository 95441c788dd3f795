"""Shrinking findings against the SDK: what ``Shrinker`` proposes is sent, and it learns from the answers."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from harness._support import progress
from harness._support.fewest import fewest
from harness._support.text import abbreviate
from harness.fuzz.attempts import Attempt, Candidate, DagTester
from harness.fuzz.findings import Finding, FindingState
from harness.fuzz.flat_dag import FlatDag, identity
from harness.fuzz.shrink import Shrinker
from harness.results.symptoms import Symptom

_MAX_CALLS = 200
#: With more Dags than this, it is their number that matters, and not what they hold.
_MAX_SHRUNK_DAGS = 4


class SingleDagShrinking:
    """Shrinks findings of one Dag each, side by side: the candidates of a round share a call.

    A finding that breaks the call is shrunk alone. ``is_new`` keeps each from ending as an earlier finding.
    """

    def __init__(
        self,
        tester: DagTester,
        findings: list[Finding],
        is_new: Callable[[Symptom, Attempt], bool],
        deadline: float,
    ) -> None:
        self._tester = tester
        self._unfinished = list(findings)
        self._is_new = is_new
        self._deadline = deadline
        #: What became of each smaller Dag, by its identity. None if that says nothing about the Dag.
        self._tried: dict[object, Attempt | None] = {}

    def shrink(self) -> list[Attempt]:
        """If candidates break a call in a new way, stop and give their attempts. Call it again to go on."""
        shrinkers = {finding: Shrinker(finding.attempt.candidate.dag) for finding in self._unfinished}
        titles = [finding.title for finding in self._unfinished]
        with progress.step(f"Shrinking: {abbreviate(titles, 2)}"):
            while self._unfinished and time.monotonic() < self._deadline:
                first = self._unfinished[0]
                proposed = [dag for finding in self._unfinished for dag in shrinkers[finding].propose()]
                blamed = self._send(proposed, expect_break=first.attempt.broke_call)
                is_another_fault = len(blamed) > 1 or not all(map(first.is_shown_by, blamed))
                if is_another_fault:
                    return blamed
                for finding in list(self._unfinished):
                    self._learn(finding, shrinkers[finding])
        return []

    def _learn(self, finding: Finding, shrinker: Shrinker) -> None:
        shrinker.learn(partial(self._shows, finding))
        if smaller := self._tried.get(identity(shrinker.best)):
            finding.update(smaller)
        if shrinker.done:
            finding.state = FindingState.SHRUNK
            self._unfinished.remove(finding)

    def _shows(self, finding: Finding, dag: FlatDag) -> bool:
        attempt = self._tried.get(identity(dag))
        if not (attempt and finding.is_shown_by(attempt)):
            return False
        return attempt.broke_call or self._is_new(finding.symptom, attempt)

    def _send(self, dags: list[FlatDag], *, expect_break: bool) -> list[Attempt]:
        """Send those that are untried until one breaks a call, and give the attempts that are to blame."""
        distinct = {identity(dag): dag for dag in dags}
        waiting = [dag for key, dag in distinct.items() if key not in self._tried]
        # The Dag to blame is found soonest in a small call.
        size = 4 if expect_break else self._tester.batch_size
        while waiting:
            attempts = self._tester.call_until_broken(list(self._candidates(waiting[:size])))
            blamed = [attempt for attempt in attempts if attempt.broke_call]
            for attempt in attempts:
                shares_blame = attempt.broke_call and len(blamed) > 1
                self._tried[identity(attempt.candidate.dag)] = None if shares_blame else attempt
            if blamed:
                return blamed
            waiting = waiting[size:]
            size = min(4 * size, self._tester.batch_size)
        return []

    def _candidates(self, dags: list[FlatDag]) -> Iterator[Candidate]:
        for dag in dags:
            candidate = self._tester.candidate(dag, self._tester.new_id())
            if candidate and not self._tester.would_break_call(candidate):
                yield candidate
            else:
                self._tried[identity(dag)] = None


class MultiDagShrinking:
    """Shrinks a finding that needs several Dags in a call, as when one Dag's options leak into the next.

    It drops Dags first, and then shrinks each of the rest. Every try takes a call of its own.
    """

    def __init__(self, tester: DagTester, finding: Finding, deadline: float) -> None:
        self._tester = tester
        self._finding = finding
        self._deadline = deadline
        self._calls = 0
        #: The Dags that the finding has now, by their names.
        self._kept: dict[str, Candidate] = {}

    def shrink(self, dags: Sequence[FlatDag]) -> None:
        """``dags`` are those of the call in which the fault was first seen."""
        finding = self._finding
        with progress.step(f"Looking for the Dags that show it together: {finding.title}"):
            for number, dag in enumerate(dags, 1):
                name = f"{finding.name}_dag{number}"
                if candidate := self._tester.candidate(dag, name):
                    self._kept[name] = candidate
            finding.cases_together = [candidate.case for candidate in self._kept.values()]
            finding.state = FindingState.SEEN_ONCE
            if not self._keep_if_faulty(self._kept):
                return
            finding.state = FindingState.NEEDS_SEVERAL_DAGS
            names = fewest(list(self._kept), self._suffice)
            if len(names) <= _MAX_SHRUNK_DAGS:
                for name in names:
                    self._shrink_one(name)
            if len(names) == 1:
                finding.state = FindingState.UNSTEADY

    def _suffice(self, names: list[str]) -> bool:
        return self._may_go_on() and self._keep_if_faulty({name: self._kept[name] for name in names})

    def _shrink_one(self, name: str) -> None:
        shrinker = Shrinker(self._kept[name].dag)
        while self._may_go_on() and not shrinker.done:
            for dag in shrinker.propose():
                smaller = self._may_go_on() and self._tester.candidate(dag, name)
                if smaller and self._keep_if_faulty(self._kept | {name: smaller}):
                    break
            shrinker.learn(lambda dag: dag is self._kept[name].dag)

    def _may_go_on(self) -> bool:
        return self._calls < _MAX_CALLS and time.monotonic() < self._deadline

    def _keep_if_faulty(self, candidates: dict[str, Candidate]) -> bool:
        """Send these Dags together. If they show the fault, they become the finding's."""
        self._calls += 1
        attempts = self._tester.call(list(candidates.values()))
        if attempt := next(filter(self._finding.is_shown_by, attempts), None):
            self._kept = candidates
            self._finding.update(attempt)
            self._finding.cases_together = [candidate.case for candidate in candidates.values()]
        return attempt is not None
