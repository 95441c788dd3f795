"""The search for faults: generating batches of Dags, testing them, and passing the results to triage."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from msgspec import Struct

from harness._support import processes, progress
from harness.cases.features import parse_features
from harness.fuzz.attempts import WORKERS, Attempt, Candidate, DagTester
from harness.fuzz.flat_dag import FlatDag
from harness.fuzz.generate import generate
from harness.fuzz.output import FindingsFolder
from harness.fuzz.traits import TraitCounts
from harness.fuzz.triage import StopEarlyError, Triage
from harness.results.model import Status, differences_of, was_compared
from harness.results.verdict import status_of

DEFAULT_EXAMPLES = 2000
#: Smaller than the others, so that a fault in most Dags is reported early.
_FIRST_BATCH_SIZE = 200
#: How long shrinking may go on after the time is up.
_EXTRA_SECONDS = 60
#: After so many Dags in a row that are not sent, there is nothing left to try.
_MAX_UNSENT_IN_A_ROW = 2000


class _Batch(Struct, frozen=True):
    attempts: list[Attempt]
    #: How many Dags were generated for it, and how many of those would have broken its call.
    generated: int
    left_out: int


class FaultSearch:
    """The main loop of the fuzzer. What it has learnt can be read at any time, also after Ctrl-C."""

    def __init__(self, tester: DagTester, folder: FindingsFolder) -> None:
        self.tester = tester
        self.folder = folder
        self.triage = Triage(tester, folder)
        self.counts = TraitCounts(parse_features(tester.serializer.features))
        #: How many Dags were compared with Airflow's, rather than refused.
        self.compared = 0
        #: For the reason of each known difference, how many Dags it excused.
        self.excused: Counter[str] = Counter()
        #: How many Dags were not judged, because they break a call or resemble one that does.
        self.left_out = 0
        #: Why the run ended early, worded to follow "because".
        self.stopped_because = ""
        self.seconds = 0.0
        self._deadline = math.inf
        self._unsent_in_a_row = 0

    @property
    def status(self) -> Status:
        has_failed = self.triage.findings or self.stopped_because or self.tester.splitter.unrequested
        return status_of(has_failed=bool(has_failed), has_compared=self.compared > 0)

    def run(self, seed: int, *, examples: int | None, seconds: float | None) -> None:
        """Fuzz until so many Dags are judged or so much time has passed, whichever comes first."""
        if not (examples or seconds):
            examples = DEFAULT_EXAMPLES
        start = time.monotonic()
        self._deadline = start + (seconds or math.inf)
        self.triage.deadline = self._deadline + _EXTRA_SECONDS
        self.tester.start_airflow()
        with ThreadPoolExecutor(WORKERS + 1) as pool:
            try:
                self._send_batches(pool, generate(self.tester.serializer, seed), examples)
            except StopEarlyError as error:
                self.stopped_because = str(error)
            except KeyboardInterrupt:
                processes.interrupt()
                raise
            finally:
                self._deadline = 0  # The batches that are underway need not be completed.
                self.seconds = time.monotonic() - start
                self.folder.save(self.triage.findings)

    def _send_batches(self, pool: ThreadPoolExecutor, dags: Iterator[FlatDag], examples: int | None) -> None:
        """Batches are sent side by side, and examined in the order in which they were generated."""
        underway: deque[tuple[int, Future[_Batch]]] = deque()
        with progress.step("Fuzzing", total=examples, unit="Dags") as advance:
            while True:
                planned = self.counts.dags + sum(size for size, _ in underway)
                size = self._next_batch_size(planned, examples)
                if size and len(underway) <= WORKERS:
                    spares = size // 5 + 10  # For those that Python refuses.
                    # The ids are given here, since the threads would race for them.
                    generated = {self.tester.new_id(): dag for dag in islice(dags, size + spares)}
                    underway.append((size, pool.submit(self._send, generated, size, advance)))
                elif underway:
                    _, oldest = underway.popleft()
                    self._examine(oldest.result(), advance)
                else:
                    return

    def _next_batch_size(self, planned: int, examples: int | None) -> int:
        if planned and time.monotonic() > self._deadline:
            return 0
        batch_size = self.tester.batch_size
        if examples and examples - planned <= batch_size:
            return examples - planned
        return batch_size if planned else min(batch_size, _FIRST_BATCH_SIZE)

    def _send(self, dags: dict[str, FlatDag], size: int, advance: Callable[[int], None]) -> _Batch:
        """Test the first ``size`` Dags that can be sent. ``dags`` is by id."""
        candidates: list[Candidate] = []
        left_out = 0
        for dag_id, dag in dags.items():
            candidate = self.tester.candidate(dag, dag_id)
            if not candidate:
                continue
            if self.tester.would_break_call(candidate):
                left_out += 1
                continue
            candidates.append(candidate)
            advance(1)
            if len(candidates) == size or time.monotonic() > self._deadline:
                break
        return _Batch(self.tester.call(candidates), len(dags), left_out)

    def _examine(self, batch: _Batch, advance: Callable[[int], None]) -> None:
        attempts = batch.attempts
        if any(attempt.broke_call for attempt in attempts):
            attempts = self.triage.retry_broken_call(attempts)
        dropped = len(batch.attempts) - len(attempts)
        advance(-dropped)
        self.left_out += batch.left_out + dropped
        for attempt in attempts:
            self.counts.add(attempt.candidate.traits)
            self.compared += was_compared(attempt.result)
            self.excused.update({each.known for each in differences_of(attempt.result) if each.known})
        self.triage.examine(attempts)

        self._unsent_in_a_row = 0 if attempts else self._unsent_in_a_row + batch.generated
        if self._unsent_in_a_row > _MAX_UNSENT_IN_A_ROW:
            raise StopEarlyError("nearly every Dag would make its call fail, or exceeds its limits")
