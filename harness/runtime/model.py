"""A scenario: a small Dag whose tasks are lists of steps.

The ``*Entry`` types are its parts as they are written. ``schemas/scenarios.schema.json`` explains each key.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Required, TypedDict

import yaml
from msgspec import Struct

from harness._support.files import digest
from harness._support.formats import Json, Keys
from harness.cases.model import Case
from harness.results.model import CaseInfo, Suite
from harness.runtime.native_dags import MAX_ITERATIONS, NativeTask, native_tasks
from harness.worker.models.cases import CaseEntry
from harness.worker.models.runtime import TaskOptions, WireTrouble
from harness.worker.models.tags import DATETIME, TIMEDELTA

#: The one handler that has parameters, and their names.
BOUND = "bound"
BOUND_PARAMETERS = ("first", "second", "third")
#: The tasks that every probe has a handler for.
HANDLERS = ("probe", "probe_2", "probe_3", "group.probe", BOUND)
#: The task that no probe has a handler for.
UNREGISTERED = "unregistered"
#: The steps after which a probe writes in its journal what it has read.
READING_STEPS = frozenset({
    "answer", "arguments", "asset_events_get", "asset_store_get", "connection_get", "context", "environment",
    "handler", "resumed", "task_store_get", "variable_get", "xcom_pull", "xcom_pull_at_once",
})  # fmt: skip

#: A step as it is written: its name is the only key, and holds the details or null.
StepEntry = dict[str, Json | None]


class ScenarioTaskEntry(TypedDict, total=False):
    python: bool
    fails: bool
    after: list[str]
    options: TaskOptions
    args: list[Any]
    kwargs: Json
    defaults: Json
    expand: Json
    refuse: dict[str, int]
    steps: list[StepEntry]
    launches: list[list[StepEntry]]


class RunEntry(TypedDict, total=False):
    logical_date: dict[str, str] | None
    conf: Json


class ExpectEntry(TypedDict):
    """A scenario's ``expect``: its own expected effects, where Python is no reference."""

    source: str
    #: By place and field.
    effects: dict[str, Json]


class ScenarioEntry(TypedDict, total=False):
    id: Required[str]
    tasks: Required[dict[str, ScenarioTaskEntry]]
    covers: list[str]
    edge: bool
    live: bool
    packed: bool
    dags: list[CaseEntry]
    run: RunEntry
    variables: dict[str, str]
    connections: dict[str, Json]
    earlier_xcoms: dict[str, Json]
    secrets: list[str]
    settings: Json
    environment: dict[str, str]
    wire: list[WireTrouble]
    xcom_backend: bool
    state_backend: bool
    secrets_backend: bool
    watch: list[str]
    expect: ExpectEntry


class Scenario(Struct, frozen=True, eq=False, dict=True):
    entry: ScenarioEntry

    @property
    def id(self) -> str:
        return self.entry["id"]

    @property
    def live(self) -> bool:
        return self.entry.get("live", False)

    @property
    def packed(self) -> bool:
        """Whether it needs the SDK's packed bundle."""
        return self.entry.get("packed", False) or bool(self.dags)

    @cached_property
    def dags(self) -> list[Case]:
        """The native Dags that the probe declares. The first one runs."""
        return [Case(entry) for entry in self.entry.get("dags", ())]

    @cached_property
    def native_tasks(self) -> dict[str, NativeTask]:
        return native_tasks(self.dags[0].dag) if self.dags else {}

    @cached_property
    def tasks(self) -> dict[str, ScenarioTaskEntry]:
        written = self.entry["tasks"]
        if not self.dags:
            return written
        return {name: _with_launches(written.get(name, {}), task) for name, task in self.native_tasks.items()}

    @property
    def expect(self) -> ExpectEntry | None:
        """What it expects in place of Python's effects, if anything."""
        return self.entry.get("expect")

    def watches(self, kind: str) -> bool:
        """Whether it asks for this kind of effect, which other scenarios leave out."""
        return kind in self.entry.get("watch", ())

    @cached_property
    def info(self) -> CaseInfo:
        decisive = {key: value for key, value in self.entry.items() if key not in ("covers", "edge")}
        covers, is_edge = tuple(self.entry.get("covers", ())), self.entry.get("edge", False)
        return CaseInfo(self.id, Suite.RUNTIME, digest(decisive), covers, is_edge, native=bool(self.dags))

    @cached_property
    def sdk_tasks(self) -> list[str]:
        """The tasks that the SDK performs on its side."""
        return [name for name, task in self.tasks.items() if not task.get("python")]

    @cached_property
    def set_up_tasks(self) -> list[str]:
        """The Python tasks that depend on no task of the SDK."""
        found: list[str] = []
        for name, task in self.tasks.items():
            if task.get("python") and upstream_of(task) <= set(found):
                found.append(name)
        return found


def _with_launches(written: ScenarioTaskEntry, task: NativeTask) -> ScenarioTaskEntry:
    """A task of a native Dag. By default it shows which handler ran, and with what, in each iteration."""
    if "launches" in written:
        return written
    default: list[StepEntry] = [{"handler": {}}, {"arguments": {}}] if task.has_handler else []
    return written | {"launches": [written.get("steps") or default] * min(task.iterations, MAX_ITERATIONS)}


def launches_of(task: ScenarioTaskEntry) -> list[list[StepEntry]]:
    """The steps of each launch."""
    return task.get("launches") or [task.get("steps", [])]


def steps_of(task: ScenarioTaskEntry) -> list[StepEntry]:
    """The steps of all launches together."""
    return [step for steps in launches_of(task) for step in steps]


def arguments_of(task: ScenarioTaskEntry) -> Iterator[tuple[Keys, Any]]:
    """Each argument of the task's call, with the keys that lead to it."""
    for index, value in enumerate(task.get("args", ())):
        yield ["args", index], value
    for name, value in task.get("kwargs", {}).items():
        yield ["kwargs", name], value
    for name, value in task.get("expand", {}).items():
        yield ["expand", name], value


def is_result(argument: Any) -> bool:
    """Whether an argument stands for the result of an upstream task."""
    return isinstance(argument, dict) and isinstance(argument.get("$result"), str)


def upstream_of(task: ScenarioTaskEntry) -> set[str]:
    """The tasks whose results it takes, and those under ``after``."""
    passed = {value["$result"] for _, value in arguments_of(task) if is_result(value)}
    return passed.union(task.get("after", ()))


def choices_of(expected: Any) -> Any:
    """The values that an effect under ``expect`` allows."""
    return expected.get("$one_of", [expected]) if isinstance(expected, dict) else [expected]


class _Dumper(yaml.SafeDumper):
    """Writes a date or a duration with its YAML tag again."""

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> Any:
        if len(mapping) == 1 and (own_tag := next(iter(mapping))) in (DATETIME, TIMEDELTA):
            return self.represent_scalar(own_tag, str(mapping[own_tag]))
        return super().represent_mapping(tag, mapping, flow_style)


def dump_scenarios(entries: Iterable[ScenarioEntry]) -> str:
    """A file that ``--cases`` can run."""
    return yaml.dump({"scenarios": list(entries)}, Dumper=_Dumper, sort_keys=False)
