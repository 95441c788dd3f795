"""Trying generated Dags on an SDK. The calls are made, split and judged by the code of ``run``."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from queue import LifoQueue
from typing import Self

from msgspec import Struct

from harness._support.parallel import CORES
from harness.cases.model import Case, group_name
from harness.cases.validate import mistakes
from harness.compare.difference import Difference
from harness.fuzz.flat_dag import FlatDag, case_of
from harness.fuzz.shrink import size
from harness.fuzz.traits import Traits, traits_of
from harness.reference.client import ReferenceClient, Valid
from harness.reference.select import Airflow
from harness.results.causes import occurrences_in, without_rejections
from harness.results.grouping import Occurrence
from harness.results.known import mark_known
from harness.results.model import ACCEPTED, REFUSED, WHOLE_DAG, Errored, Failed, Result, output_of
from harness.results.symptoms import Symptom
from harness.run.select_sdks import SelectedSdk
from harness.sdks.answers import Answer, Crashed
from harness.sdks.build import BuiltSdk
from harness.sdks.definition import Serializer
from harness.sdks.serializer import SerializerCommand
from harness.sdks.split_calls import Answered, CallSplitter
from harness.sdks.unsupported import unsupported
from harness.serialization.judge import Judge
from harness.worker.models.cases import task_name

#: How many copies of Airflow work at once. One process of ours cannot feed more.
WORKERS = min(CORES, 3)
_BATCH_SIZE = 500
#: Shorter than that of `run`, since each batch that is underway may hang.
_DEFAULT_TIMEOUT = 60.0


class Candidate(Struct, frozen=True, eq=False, dict=True):
    """A valid Dag that the SDK can be given, with what Airflow makes of it."""

    dag: FlatDag
    case: Case
    expected: Valid

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.case.dag)

    @cached_property
    def size(self) -> tuple[int, int, float]:
        return size(self.dag)


class Attempt(Struct, frozen=True, eq=False, dict=True):
    """A candidate that the SDK was given, and how that went."""

    candidate: Candidate
    result: Result
    #: The whole call failed because of it: the SDK crashed, hung or gave up.
    broke_call: bool = False
    timed_out: bool = False

    @cached_property
    def symptoms(self) -> dict[Symptom, Occurrence]:
        """What is wrong, with the first occurrence of each symptom."""
        if isinstance(self.result, Failed | Errored):
            found = list(occurrences_in(self.result))
        elif self.broke_call:  # Though it is excused, it must be shrunk, to learn which Dags to avoid.
            refusal = Difference(WHOLE_DAG, ACCEPTED, REFUSED)
            found = [Occurrence.of(self.result.case, refusal, output_of(self.result))]
        else:
            return {}
        return {occurrence.symptom: occurrence for occurrence in reversed(without_rejections(found))}


class DagTester:
    """Makes a candidate of a Dag by asking Airflow, and an attempt of a candidate by calling the SDK.

    Threads may share it. Each borrows one of the copies of Airflow for a question at a time.
    """

    def __init__(
        self, selected: SelectedSdk, built: BuiltSdk, airflow: Airflow, timeout: float | None
    ) -> None:
        assert selected.sdk.serializer
        self.serializer = selected.sdk.serializer
        self.known = selected.known
        command = SerializerCommand(self.serializer, built, timeout, default_timeout=_DEFAULT_TIMEOUT)
        self.splitter = CallSplitter(command)
        #: The most Dags in one call.
        self.batch_size = _BATCH_SIZE
        #: For each known cause of broken calls, the traits that a Dag needs in order to have it.
        self.avoided: list[Traits] = []
        self._sdk = selected.sdk.id
        self._numbers = count(1)
        self._open_clients = ExitStack()
        self._idle: LifoQueue[tuple[ReferenceClient, Judge]] = LifoQueue()
        for _ in range(WORKERS):
            reference = self._open_clients.enter_context(ReferenceClient(airflow, None))
            # Working out the next runs takes ten times as long as judging. `run` shows them for a finding.
            self._idle.put((reference, Judge(reference, with_next_runs=False)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open_clients.close()

    def start_airflow(self) -> None:
        """Let the first copy of Airflow start while we do something else."""
        with self._reference() as (reference, _):
            reference.start()

    def new_id(self) -> str:
        return f"fuzz_{next(self._numbers)}"

    def candidate(self, dag: FlatDag, dag_id: str) -> Candidate | None:
        """The Dag under this id. None if Python refuses it, or the SDK cannot be given it."""
        case = case_of(dag, dag_id)
        if not can_be_sent(case, self.serializer):
            return None
        with self._reference() as (reference, _):
            expected = reference.expected_for(case)
        return Candidate(dag, case, expected) if isinstance(expected, Valid) else None

    def would_break_call(self, candidate: Candidate) -> bool:
        """Whether it has all the traits of a shrunk Dag that broke a call."""
        return any(traits <= candidate.traits for traits in self.avoided)

    def call(self, candidates: Sequence[Candidate]) -> list[Attempt]:
        """Send the Dags together. If the call fails, each of them is blamed for that."""
        cases = [candidate.case for candidate in candidates]
        return self._judge(candidates, self.splitter.answers_without_splitting(cases))

    def call_until_broken(self, candidates: Sequence[Candidate]) -> list[Attempt]:
        """Send the Dags together. If the call fails, find the first that is to blame, and leave the rest.

        Several are blamed if they fail only together, and all if the SDK fails on any Dag.
        """
        cases = [candidate.case for candidate in candidates]
        return self._judge(candidates, self.splitter.answers_until_failure(cases))

    def _judge(self, candidates: Sequence[Candidate], answered: Answered) -> list[Attempt]:
        attempts = []
        for candidate in candidates:
            if (answer := answered.answers.get(candidate.case.id)) is not None:
                timed_out = isinstance(answer, Crashed) and answer.timed_out
                result = self._result(candidate, answer)
                attempts.append(Attempt(candidate, result, candidate.case.id in answered.blamed, timed_out))
        return attempts

    def _result(self, candidate: Candidate, answer: Answer) -> Result:
        with self._reference() as (_, judge):
            result = judge.result(self._sdk, candidate.case, candidate.expected, answer)
        [marked] = mark_known([result], self.known)
        return marked

    @contextmanager
    def _reference(self) -> Iterator[tuple[ReferenceClient, Judge]]:
        borrowed = self._idle.get()
        try:
            yield borrowed
        finally:
            self._idle.put(borrowed)


def can_be_sent(case: Case, serializer: Serializer) -> bool:
    """Whether it is a sound case, with no two meanings for a name, that the serializer can take."""
    names = [*map(task_name, case.dag["tasks"]), *map(group_name, case.dag.get("groups", ()))]
    if len(set(names)) < len(names) or any(mistakes(case.dag)):
        return False
    return not unsupported(serializer, [case])
