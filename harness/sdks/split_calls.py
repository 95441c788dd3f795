"""Getting an answer for every Dag out of a serializer that may give up at the first one it dislikes.

A call that fails is split until the Dags that break it stand alone.
"""

import re
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from harness._support.parallel import in_parallel
from harness.cases.dump import HEADER, dump_case
from harness.cases.model import Case, Settings
from harness.sdks.answers import Answer, Crashed, Refused, Written, answer_in
from harness.sdks.serializer import FailedCall, SerializerCommand
from harness.sdks.zone_and_locale import FIRST, ZoneAndLocale

#: Java's YAML reader stops at 3 MiB.
MAX_BATCH_BYTES = 3_000_000
#: Each round of splitting a batch that hangs costs a whole time-out, so there are fewer and wider rounds.
_PARTS_AFTER_TIMEOUT = 8

#: Ends the reason of Dags that break a call only as a whole.
TOGETHER = "on these Dags together, though not when given them in parts"

#: By the id of the Dag.
Answers = dict[str, Answer]
#: Is told how many more Dags have their answer.
_Advance = Callable[[int], None]


class Answered(Struct, frozen=True):
    """What came of one or more calls."""

    answers: Answers
    #: The ids of the Dags that are to blame for a failed call.
    blamed: Sequence[str] = ()


class _Dag(Struct, frozen=True):
    id: str
    yaml: str
    is_expected_refusal: bool = False


class _Variables(Struct, frozen=True):
    """All that decides the variables of a call."""

    settings: Settings = ()
    zone_and_locale: ZoneAndLocale = FIRST


#: The Dags of one call, in order.
_Batch = list[_Dag]
#: Any SDK can write it. If a command fails even on this, the command is at fault and no Dag is.
_CONTROL = _Dag("control", dump_case({"dag_id": "control", "tasks": [{"task_id": "only"}]}))


class CallSplitter:
    """Asks one command about many Dags, in as few calls as its failures allow. Threads may share it."""

    def __init__(self, command: SerializerCommand) -> None:
        self.command = command
        #: Ids of Dags that the command wrote without being given them.
        self.unrequested: set[str] = set()
        self._lock = threading.Lock()
        #: For each set of variables: a Dag that the command takes with them, or how it fails on everything.
        self._controls: dict[_Variables, _Dag | Crashed] = {}
        self._yaml: dict[Case, str] = {}

    def answers(
        self,
        cases: Sequence[Case],
        zone_and_locale: ZoneAndLocale = FIRST,
        *,
        expected_refusals: Collection[str] = (),
        advance: _Advance = lambda _: None,
    ) -> Answers:
        """The answer about each of these cases, which share their settings and are sent in this order.

        An expected refusal is believed only if the Dag after it is written, or if it stands alone: an error
        that sticks for the rest of a call would seem to refuse every Dag.
        """
        variables = _Variables(cases[0].settings if cases else (), zone_and_locale)
        dags = [_Dag(case.id, self._yaml_of(case), case.id in expected_refusals) for case in cases]
        answers: Answers = {}
        for batch in _batches(dags):
            answers |= self._answer_or_split(batch, variables, advance).answers
        return answers | self._unconfirmed_refusals(answers, variables)

    def answers_without_splitting(self, cases: Sequence[Case]) -> Answered:
        """The answers about cases without settings. If a call fails, all of them are to blame."""
        dags = [_Dag(case.id, dump_case(case.dag)) for case in cases]
        answers: Answers = {}
        for batch in _batches(dags):
            called = self._call(batch, _Variables())
            if isinstance(called, FailedCall):
                return _blame_all(dags, _joint_failure(called) if len(dags) > 1 else called.as_answer())
            answers |= called
        return Answered(answers)

    def answers_until_failure(self, cases: Sequence[Case]) -> Answered:
        """The answers about cases without settings, up to the first Dag that breaks a call.

        The Dags that were not reached have no answer. Several are to blame if they fail only together.
        """
        batches = _batches([_Dag(case.id, dump_case(case.dag)) for case in cases])
        return self._answer_in_turn(batches, _Variables())

    @property
    def fails_on_any_dag(self) -> bool:
        """Whether the command has been seen to fail even on the control Dag."""
        return isinstance(self._controls.get(_Variables()), Crashed)

    def _yaml_of(self, case: Case) -> str:
        if case not in self._yaml:
            self._yaml[case] = dump_case(case.dag)
        return self._yaml[case]

    def _answer_or_split(
        self, batch: _Batch, variables: _Variables, advance: _Advance, *, stop_at_first: bool = False
    ) -> Answered:
        """Make one call. If it fails, find the Dags to blame: all of them, or only the first."""
        if isinstance(broken := self._controls.get(_Variables()), Crashed):
            return _blame_all(batch, broken)
        called = self._call(batch, variables)
        if not isinstance(called, FailedCall):
            doubted = _doubted_refusals(batch, called)
            advance(len(batch) - len(doubted))
            alone = self._answer_all([[dag] for dag in doubted], variables, advance)
            return Answered(called | alone.answers)
        if isinstance(control := self._control(batch, variables), Crashed):
            return _blame_all(batch, control)
        if len(batch) == 1:
            advance(1)
            return _blame_all(batch, called.as_answer())
        if stop_at_first:
            parts = self._answer_in_turn(_split(batch, called), variables)
        else:
            parts = self._answer_all(_split(batch, called), variables, advance)
        # A Dag that is refused by exit does not explain why the whole call crashed.
        has_crash = any(isinstance(parts.answers[dag], Crashed) for dag in parts.blamed)
        is_explained = parts.blamed and (called.may_be_refusal or stop_at_first or has_crash)
        if is_explained or called.timeout_was_shortened:
            return parts
        return _blame_all(batch, _joint_failure(called))

    def _answer_all(self, parts: list[_Batch], variables: _Variables, advance: _Advance) -> Answered:
        answered = in_parallel(
            lambda part: self._answer_or_split(part, variables, advance), parts, self.command.width
        )
        answers = {name: answer for part in answered for name, answer in part.answers.items()}
        return Answered(answers, [name for part in answered for name in part.blamed])

    def _answer_in_turn(self, parts: Iterable[_Batch], variables: _Variables) -> Answered:
        """One part after another, until one has a Dag to blame."""
        answers: Answers = {}
        for part in parts:
            answered = self._answer_or_split(part, variables, lambda _: None, stop_at_first=True)
            answers |= answered.answers
            if answered.blamed:
                return Answered(answers, answered.blamed)
        return Answered(answers)

    def _call(self, batch: _Batch, variables: _Variables) -> Answers | FailedCall:
        text = HEADER + "".join(dag.yaml for dag in batch)
        output = self.command.call(text, variables.settings, variables.zone_and_locale)
        if isinstance(output, FailedCall):
            return output
        answers = {dag.id: answer_in(output, dag.id) for dag in batch}
        self.unrequested |= output.keys() - answers.keys()
        taken = [dag for dag in batch if isinstance(answers[dag.id], Written)] or batch
        self._controls.setdefault(variables, min(taken, key=lambda dag: len(dag.yaml)))
        return answers

    def _control(self, batch: _Batch, variables: _Variables) -> _Dag | Crashed:
        """A Dag that the command takes. A few calls look for one, unless it has taken one already."""
        with self._lock:
            for tried in dict.fromkeys([_Variables(), variables]):
                if tried not in self._controls:
                    self._find_control(batch, tried)
                if isinstance(self._controls[tried], Crashed):
                    break
            return self._controls[tried]

    def _find_control(self, batch: _Batch, variables: _Variables) -> None:
        for dag in dict.fromkeys([_CONTROL, batch[0], batch[-1]]):
            failure = self._call([dag], variables)
            if not isinstance(failure, FailedCall):
                return
            if failure.timed_out:
                break
        assert isinstance(failure, FailedCall)
        # The zone and locale may be to blame, but mostly the command is simply broken. So they come last.
        given = "these settings" if variables.settings else variables.zone_and_locale
        reason = f"it fails on any Dag: it {failure.what}. It was called with {given}"
        self._controls[variables] = Crashed(reason, failure.output)

    def _unconfirmed_refusals(self, answers: Answers, variables: _Variables) -> Answers:
        """A command that stopped working half-way would seem to refuse every Dag after that."""
        refusals = [name for name, each in answers.items() if isinstance(each, Refused) and each.by_exit]
        control = self._controls.get(variables)
        if not (refusals and isinstance(control, _Dag)):
            return {}
        called = self._call([control], variables)
        if not isinstance(called, FailedCall):
            return {}
        reason = f"it stopped working: on a Dag that it took before, it {called.what}"
        return dict.fromkeys(refusals, Crashed(reason, called.output))


def _joint_failure(failure: FailedCall) -> Crashed:
    reason = f"it {failure.what} {TOGETHER}"
    return Crashed(reason, failure.output, failure.timed_out)


def _blame_all(batch: _Batch, answer: Answer) -> Answered:
    ids = [dag.id for dag in batch]
    return Answered(dict.fromkeys(ids, answer), ids)


def _doubted_refusals(batch: _Batch, answers: Answers) -> _Batch:
    """The expected refusals that shared a call, and after which no Dag was written."""
    if len(batch) == 1:
        return []
    return [
        dag
        for dag, following in zip_longest(batch, batch[1:])
        if dag.is_expected_refusal
        and isinstance(answers[dag.id], Refused)
        and not (following and isinstance(answers[following.id], Written))
    ]


def _batches(dags: list[_Dag]) -> Iterator[_Batch]:
    batch: _Batch = []
    size = len(HEADER)
    for dag in dags:
        if batch and size + len(dag.yaml) > MAX_BATCH_BYTES:
            yield batch
            batch, size = [], len(HEADER)
        batch.append(dag)
        size += len(dag.yaml)
    if batch:
        yield batch


def _split(batch: _Batch, failure: FailedCall) -> list[_Batch]:
    """Smaller batches. The likely culprits go alone: expected refusals, or the Dag that is named last."""
    if refusals := [[dag] for dag in batch if dag.is_expected_refusal]:
        others = [dag for dag in batch if not dag.is_expected_refusal]
        return [others, *refusals] if others else refusals
    by_id = {dag.id: dag for dag in batch}
    named = [by_id[word] for word in re.findall(r"[\w.-]*\w", failure.output) if word in by_id][-1:]
    rest = [dag for dag in batch if dag not in named]
    size = -(-len(rest) // (_PARTS_AFTER_TIMEOUT if failure.timed_out else 2))
    parts = [rest[start : start + size] for start in range(0, len(rest), size)]
    return [named, *parts] if named else parts
