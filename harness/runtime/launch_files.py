"""Reading what the launches of a job have left in its folder: exits, journals, logs and events."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from harness._support.errors import HarnessError
from harness._support.files import MEGABYTE, read_limited
from harness._support.formats import Json, is_deeper_than
from harness._support.processes import Finished
from harness._support.text import shorten
from harness.runtime.effect_model import Violation
from harness.runtime.job import Job
from harness.worker.models.runtime import (
    EVENTS_FILE,
    EXIT_FILE,
    JOURNAL_FILE,
    LOG_FILE,
    MESSAGES_FILE,
    Event,
    LaunchExit,
    Step,
    place_name,
    steps_of_launch,
)

_MAX_JOURNAL_BYTES = 50 * MEGABYTE
_MAX_VALUE_DEPTH = 150


class Journal(Struct, frozen=True):
    """What a probe says that it did in one launch."""

    #: How many steps it began.
    begun: int = 0
    #: What it read, by the number of the step.
    reads: dict[int, Any] = {}
    #: Why it gave up, if it met something that the SDK has no API for.
    unsupported: str = ""
    #: What is wrong with the journal itself, worded to follow "the runtime".
    problem: str = ""


class _JournalLine(Struct, forbid_unknown_fields=True):
    begin: str = ""
    read: Any = UNSET
    unsupported: str = ""


class Launch(Struct, frozen=True):
    """One start of a process for a task instance. A retry or a reschedule is another launch."""

    number: int
    steps: list[Step]
    exit: LaunchExit
    journal: Journal
    packed: bool

    @property
    def steps_begun(self) -> list[Step]:
        """Of the scenario's own steps."""
        return [step for step in self.steps[: self.journal.begun] if not step.get("implicit")]

    @property
    def error(self) -> str:
        """Why it cannot be judged, worded to follow "the runtime"."""
        not_launched, status = self.exit["not_launched"], self.exit["status"] or 0
        if self.exit["invalid_frame"] or (not_launched and self.packed and not self.exit["waited_for"]):
            return ""  # That is a violation, which is judged.
        if self.violation is Violation.NO_EXIT:
            return self.journal.problem
        if waited_for := self.exit["waited_for"]:
            return (
                f"did not finish in time (see --timeout): the supervisor was waiting for {waited_for}, "
                f"and {self._progress_of_handler}"
            )
        if not_launched:
            return f"did not start: {not_launched}"
        if status < 0 and not (self.exit["stopped"] or self.exit["interrupted"]):
            return str(Finished(status, ""))
        return self.journal.problem

    @property
    def _progress_of_handler(self) -> str:
        if begun := self.journal.begun:
            return f"the last step that the handler began was step {begun}, {self.steps[begun - 1]['op']}"
        return "the handler had begun no step"

    @property
    def violation(self) -> Violation | None:
        """The gravest way in which it broke the protocol, if it did."""
        if self.exit["invalid_frame"]:
            return Violation.INVALID_FRAME
        if self.exit["not_launched"]:
            return Violation.BUNDLE_REFUSED
        if self.exit["final_messages"] > 1:
            return Violation.SEVERAL_FINAL_MESSAGES
        if self.exit["final_messages"] and self.exit["waited_for"]:
            return Violation.NO_EXIT
        if self.exit["supervisor_error"]:
            return Violation.SUPERVISOR_FAILED
        if not (self.exit["final_messages"] or self.exit["stopped"]):
            return Violation.NO_FINAL_MESSAGE
        return None


class TaskInstance(Struct, frozen=True):
    """One that was launched."""

    task_id: str
    map_index: int
    folder: Path
    launches: list[Launch]

    @property
    def place(self) -> str:
        return place_name((self.task_id, self.map_index))

    def log_lines(self) -> Iterator[bytes]:
        return _lines(self.folder / LOG_FILE)

    def log_records(self) -> Iterator[Json]:
        """The last line is left out if it was cut short."""
        return (json.loads(line) for line in self.log_lines() if line.endswith(b"\n"))

    def messages(self) -> Iterator[Json]:
        """What passed between the supervisor and the runtime, in all launches."""
        for launch in self.launches:
            for line in _lines(self.folder / str(launch.number) / MESSAGES_FILE):
                yield {"task": self.place, "launch": launch.number} | json.loads(line)

    def events(self) -> Iterator[Event]:
        return map(json.loads, _lines(self.folder / EVENTS_FILE))


def _lines(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as file:
            yield from file


def read_task_instances(job: Job) -> list[TaskInstance]:
    """Those of a finished job, in the order of its tasks."""
    folders = [path for path in job.folder.iterdir() if path.is_dir()]
    instances = []
    for task_id in job.spec["tasks"]:
        by_index = {int(folder.suffix[1:]): folder for folder in folders if folder.stem == task_id}
        for map_index, folder in sorted(by_index.items()):
            numbers = sorted(int(path.parent.name) for path in folder.glob(f"*/{EXIT_FILE}"))
            launches = [_read_launch(job, task_id, folder / str(number), number) for number in numbers]
            instances.append(TaskInstance(task_id, map_index, folder, launches))
    return instances


def _read_launch(job: Job, task_id: str, folder: Path, number: int) -> Launch:
    steps = steps_of_launch(job.spec["tasks"][task_id], number)
    launch_exit = msgspec.json.decode((folder / EXIT_FILE).read_bytes(), type=LaunchExit)
    return Launch(number, steps, launch_exit, read_journal(folder / JOURNAL_FILE, steps), job.spec["packed"])


def read_journal(path: Path, steps: list[Step]) -> Journal:
    try:
        content = read_limited(path, _MAX_JOURNAL_BYTES)
    except HarnessError:
        return Journal(problem=f"left no journal of at most {_MAX_JOURNAL_BYTES // MEGABYTE} MB")
    begun = 0
    reads: dict[int, Any] = {}
    for number, text in enumerate(content.splitlines(), 1):
        try:
            line = _parse_line(text, next_op=steps[begun]["op"] if begun < len(steps) else None)
        except (ValueError, RecursionError) as error:
            return Journal(begun, reads, problem=f"wrote a bad journal: line {number}: {shorten(str(error))}")
        if line.begin:
            begun += 1
        if line.unsupported:
            return Journal(begun, reads, line.unsupported)
        if line.read is not UNSET:
            reads[begun] = line.read
    return Journal(begun, reads)


def _parse_line(text: bytes, next_op: str | None) -> _JournalLine:
    line = msgspec.json.decode(text, type=_JournalLine)
    if line.begin and line.begin != next_op:
        raise ValueError(f"{line.begin!r} is not the next step")
    if is_deeper_than(line.read, _MAX_VALUE_DEPTH):
        raise ValueError("the value is nested too deeply")
    return line
