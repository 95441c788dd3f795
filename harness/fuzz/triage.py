"""From failed attempts to findings: each new fault is shrunk, shown once more by itself, and saved."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence

from harness._support import progress
from harness.fuzz.attempts import Attempt, DagTester
from harness.fuzz.findings import Finding, FindingState
from harness.fuzz.flat_dag import Element, FlatDag, Key
from harness.fuzz.output import FindingsFolder
from harness.fuzz.shrink_findings import MultiDagShrinking, SingleDagShrinking
from harness.fuzz.traits import awkward_values, options_and_structures
from harness.results.symptoms import Symptom

_PLAINEST_DAG: FlatDag = {Key(Element("task")): "a"}
#: How many findings share the calls that shrink them.
_MAX_SHRUNK_AT_ONCE = 12
_MAX_FINDINGS_PER_SYMPTOM = 8
_MAX_BROKEN_CALLS = 50
_MAX_SECONDS_TO_SHRINK = 300
#: Each finding that needs several Dags takes dozens of calls, and most of them have one cause.
_MAX_MULTI_DAG_SHRINKS = 3
#: A call of more Dags than this may time out just because the SDK is slow.
_FEW_DAGS = 10


class StopEarlyError(Exception):
    """There is no use in going on. The message is worded to follow "because"."""


class Triage:
    """Decides which attempts show something new, and has those shrunk.

    ``examine`` takes a call that went through, and ``retry_broken_call`` one that failed. A finding's
    *origin* is the attempt that it began with, before any shrinking.
    """

    def __init__(self, tester: DagTester, folder: FindingsFolder) -> None:
        #: When shrinking must end, on the monotonic clock.
        self.deadline = math.inf
        #: How many calls timed out only because they had so many Dags.
        self.slow_calls = 0
        self._tester = tester
        self._folder = folder
        self._findings: list[Finding] = []
        #: Those whose shrinking is over.
        self._finished: list[Finding] = []
        self._broken_calls = 0

    @property
    def findings(self) -> list[Finding]:
        """So far, with those that are still being shrunk."""
        return [finding for finding in self._findings if not finding.is_excused]

    def retry_broken_call(self, call: list[Attempt]) -> list[Attempt]:
        """Make findings of the Dags that broke a call, and give the attempts of the others that were sent."""
        answered = []
        # The smallest Dag to blame is the quickest to shrink.
        waiting = sorted((attempt.candidate for attempt in call), key=lambda candidate: candidate.size)
        while waiting := [candidate for candidate in waiting if not self._tester.would_break_call(candidate)]:
            with progress.step("Looking for the Dag that made a call fail"):
                attempts = self._tester.call_until_broken(waiting[: self._tester.batch_size])
            # A known refusal breaks its call too, but it is an answer.
            answered += [each for each in attempts if not (each.broke_call and each.result.outcome.fails)]
            if blamed := [attempt for attempt in attempts if attempt.broke_call]:
                self._examine_broken_calls(blamed)
            attempted = {attempt.candidate for attempt in attempts}
            waiting = [candidate for candidate in waiting if candidate not in attempted]
        has_failed_again = sum(not attempt.broke_call for attempt in answered) < len(call)
        if not has_failed_again:
            self._examine_broken_calls(call)
        return answered

    def examine(self, attempts: Sequence[Attempt]) -> None:
        """Make a finding of each symptom in a call that no finding accounts for, the commonest first."""
        attempts = [attempt for attempt in attempts if not attempt.broke_call]
        unexplained: dict[Symptom, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            for symptom in attempt.symptoms:
                unexplained[symptom].append(attempt)
        while unexplained := self._only_new(unexplained):
            commonest = sorted(unexplained, key=lambda symptom: -len(unexplained[symptom]))
            origins: dict[Finding, Attempt] = {}
            for symptom in commonest[:_MAX_SHRUNK_AT_ONCE]:
                smallest = min(unexplained[symptom], key=lambda attempt: attempt.candidate.size)
                unexplained[symptom].remove(smallest)
                origins[self._add_finding(symptom, smallest)] = smallest
            shrinking = self._shrinking(list(origins))
            while blamed := shrinking.shrink():
                self._examine_broken_calls(blamed)
            for finding, origin in origins.items():
                self._finish(finding, origin, attempts)

    def _only_new(self, attempts: dict[Symptom, list[Attempt]]) -> dict[Symptom, list[Attempt]]:
        """Without the attempts that a finding accounts for by now."""
        remaining = {}
        for symptom, showing_it in attempts.items():
            if new := [attempt for attempt in showing_it if self._is_new(symptom, attempt)]:
                remaining[symptom] = new
        return remaining

    def _is_new(self, symptom: Symptom, attempt: Attempt) -> bool:
        """False if a finding has this symptom already, and needs nothing that this Dag lacks."""
        earlier = [each for each in self._finished if each.symptom == symptom and not each.is_excused]
        if not earlier:
            return True
        # Only a shrunk finding shows what its fault needs.
        if len(earlier) >= _MAX_FINDINGS_PER_SYMPTOM or not all(finding.is_shrunk for finding in earlier):
            return False
        used = options_and_structures(attempt.candidate.traits)
        return not any(options_and_structures(finding.traits) <= used for finding in earlier)

    def _examine_broken_calls(self, blamed: list[Attempt]) -> None:
        """Make a finding of the Dags to blame for a call, and of any that break one while they are shrunk."""
        waiting = [blamed]
        while waiting:
            blamed = waiting.pop(0)
            self._stop_if_hopeless()
            if len(blamed) > 1:
                self._examine_multi_dag_failure(blamed)
            else:
                waiting += self._examine_culprit(blamed[0])

    def _examine_culprit(self, origin: Attempt) -> list[list[Attempt]]:
        """Shrink a Dag that breaks a call by itself. Gives who was to blame for other failures meanwhile."""
        [symptom] = origin.symptoms
        if self._tester.would_break_call(origin.candidate) and not self._is_new(symptom, origin):
            return []
        finding = self._add_finding(symptom, origin)
        shrinking = self._shrinking([finding])
        other_failures = []
        while blamed := shrinking.shrink():
            other_failures.append(blamed)
        self._finish(finding, origin, [origin])
        is_avoided = self._avoid_dags_like(finding, origin)
        if not (finding.is_excused and is_avoided):  # However many refusals are known, they end no run.
            self._broken_calls += 1
        return other_failures

    def _stop_if_hopeless(self) -> None:
        if self._broken_calls >= _MAX_BROKEN_CALLS:
            raise StopEarlyError(f"more than {_MAX_BROKEN_CALLS} of its batches failed")
        if self._tester.splitter.fails_on_any_dag:
            if candidate := self._tester.candidate(_PLAINEST_DAG, "fuzz_any_dag"):
                [attempt] = self._tester.call_until_broken([candidate])
                [symptom] = attempt.symptoms
                self._add_finding(symptom, attempt).state = FindingState.SHRUNK
            raise StopEarlyError("it fails on any Dag")

    def _examine_multi_dag_failure(self, blamed: list[Attempt]) -> None:
        """No one Dag is to blame, so send fewer at a time. That is a finding, unless the SDK is just slow."""
        self._broken_calls += 1
        self._tester.batch_size = max(self._tester.batch_size // 2, _FEW_DAGS)
        origin = blamed[-1]
        [symptom] = origin.symptoms
        may_be_slow = origin.timed_out and len(blamed) > _FEW_DAGS
        if may_be_slow:
            self.slow_calls += 1
        elif self._is_new(symptom, origin):
            self._finish(self._add_finding(symptom, origin), origin, blamed)

    def _avoid_dags_like(self, finding: Finding, origin: Attempt) -> bool:
        """Send no more Dags with the traits that the culprit had before and after it was shrunk, if any."""
        needed = finding.traits & origin.candidate.traits
        if finding.cases_together or not needed:
            return False
        self._tester.avoided.append(needed)
        # Where one awkward value has broken the SDK in two places, avoid it everywhere.
        for other in self._finished:
            shared = needed & other.traits
            if other is not finding and other.symptom == finding.symptom and awkward_values(shared):
                self._tester.avoided.append(shared)
        return True

    def _add_finding(self, symptom: Symptom, attempt: Attempt) -> Finding:
        finding = Finding(self._folder.new_name(attempt.symptoms[symptom]), symptom, attempt)
        self._findings.append(finding)
        self._folder.save(self.findings)
        return finding

    def _shrinking(self, findings: list[Finding]) -> SingleDagShrinking:
        return SingleDagShrinking(self._tester, findings, self._is_new, self._end_of_shrinking())

    def _end_of_shrinking(self) -> float:
        return min(self.deadline, time.monotonic() + _MAX_SECONDS_TO_SHRINK)

    def _finish(self, finding: Finding, origin: Attempt, call: Sequence[Attempt]) -> None:
        """See the fault once more, exactly as it will be saved. Failing that, go back to its first call."""
        alone = self._tester.candidate(finding.attempt.candidate.dag, finding.name)
        attempts = self._tester.call([alone]) if alone else []
        if attempts and finding.is_shown_by(attempts[0]):
            finding.update(attempts[0])
        else:
            finding.update(origin)
            may_shrink = sum(bool(each.cases_together) for each in self._finished) < _MAX_MULTI_DAG_SHRINKS
            deadline = self._end_of_shrinking() if may_shrink else 0
            dags = [attempt.candidate.dag for attempt in call]
            MultiDagShrinking(self._tester, finding, deadline).shrink(dags)
        self._finished.append(finding)
        self._folder.save(self.findings)
