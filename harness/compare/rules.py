"""Every field that is ignored or normalised before two Dags are compared, and why.

A rule may excuse only what Airflow treats alike, and ``tests/compare/test_against_airflow.py`` shows that for
each. The tables in ``docs/comparison.md`` are generated from the two lists at the end of this module. A
rule's docstring is its reason.
"""

from collections.abc import Callable, Collection, Iterator
from math import inf
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from harness._support.formats import Json
from harness.compare.difference import same
from harness.compare.indexed_dag import IndexedDag

TRIGGER = "TriggerDagRunOperator"
LOOP_GATE = "LoopGateOperator"
HUMAN_INPUT = ("ApprovalOperator", "HITLOperator")
LOCATION = ("fileloc", "relative_fileloc", "_processor_dags_folder")
#: Stands on both sides for a name that each may choose.
OWN_NAME = "<a name of its own>"
#: The widths of the database columns in which Airflow keeps a Dag's path and a task's type.
_LONGEST_PATH, _LONGEST_TYPE = 2000, 1000


class Rule[Subject](Struct, frozen=True):
    name: str
    #: The fields that it may excuse. ``*`` stands for any key or index.
    fields: tuple[str, ...]
    #: Edits both sides, so that what it excuses no longer differs.
    apply: Callable[[Subject], None]

    @property
    def reason(self) -> str:
        return " ".join((self.apply.__doc__ or "").split())


class CaseContext(Struct, frozen=True):
    """What ``run`` knows beside the two Dags."""

    #: The Dag options that the case sets.
    options: Collection[str] = ()
    #: The Dag keys that the SDK wrote, before Airflow filled in any.
    written: Collection[str] = ()
    #: Whether the case names its tasks' parameters.
    parameter_names: bool = False


class DagPair(Struct, frozen=True):
    """What a rule is given: both Dags, and what it takes to tell a default from a set value."""

    expected: IndexedDag
    actual: IndexedDag
    #: The defaults of task keys in Airflow's schema.
    task_defaults: Json
    #: What Airflow fills in for the Dag keys that are left to its settings.
    config_defaults: Json
    case: CaseContext

    @property
    def sides(self) -> tuple[IndexedDag, IndexedDag]:
        return self.expected, self.actual

    def all_tasks(self) -> Iterator[Json]:
        return (task for side in self.sides for task in side.tasks.values())

    def matched_tasks(self) -> Iterator[tuple[Json, Json]]:
        """Each task that both sides have: the expected one, then the actual one."""
        actual = self.actual.tasks
        return ((task, actual[name]) for name, task in self.expected.tasks.items() if name in actual)


_Apply = Callable[[DagPair], None]


def _rule(name: str, *fields: str) -> Callable[[_Apply], Rule[DagPair]]:
    return lambda apply: Rule(name, fields, apply)


def _both_ways(rule: Rule[DagPair]) -> Rule[DagPair]:
    """For ``diff``, where neither side is the reference."""

    def apply(pair: DagPair) -> None:
        rule.apply(pair)
        rule.apply(DagPair(pair.actual, pair.expected, pair.task_defaults, pair.config_defaults, pair.case))

    apply.__doc__ = "As in `run`, but either side may leave it out."
    return Rule(rule.name, rule.fields, apply)


@_rule("location", *(f"dag.{key}" for key in LOCATION))
def _location(pair: DagPair) -> None:
    """These name the file that declares the Dag, and a case has none. But workers find the file by
    `relative_fileloc`, so an SDK that writes it must give a path that stays inside the bundle."""
    for side in pair.sides:
        for key in ("fileloc", "_processor_dags_folder"):
            if not isinstance(text := side.dag.get(key), str) or _can_be_stored(text, _LONGEST_PATH):
                side.dag.pop(key, None)
        if _is_name(text := side.dag.get("relative_fileloc", ""), _LONGEST_PATH):
            path = PurePosixPath(text)
            if not path.is_absolute() and ".." not in path.parts:
                del side.dag["relative_fileloc"]


@_rule("location", *_location.fields)
def _any_location(pair: DagPair) -> None:
    """These name the file that declares the Dag, and each side has its own."""
    for side in pair.sides:
        for key in LOCATION:
            side.dag.pop(key, None)


@_rule("client-defaults", "client_defaults*", "task.*")
def _client_defaults(pair: DagPair) -> None:
    """Python writes a deployment's task defaults once, in `client_defaults`. An SDK may write them on each
    task instead, if Airflow then lists the Dag under the same owners. The reverse is a difference: parts of
    Airflow read the stored tasks alone, so a task's own value must be on the task."""
    if not (keys := list(pair.expected.client_defaults)):
        return
    python_defaults, sdk_defaults = (side.take_client_defaults(keys) for side in pair.sides)
    if (owner := python_defaults.get("owner")) and _owners(pair.expected, owner) != _owners(
        pair.actual, owner
    ):
        del python_defaults["owner"]
        sdk_defaults.pop("owner", None)
    for expected, actual in pair.matched_tasks():
        # Python repeats a duration from its own defaults on each task. Any other value is the task's own.
        shared = sdk_defaults.keys() & expected.keys()
        own = [key for key in shared if not same(expected[key], python_defaults.get(key))]
        moved = [key for key in own if same(sdk_defaults[key], expected[key])]
        _apply_defaults(actual, {key: sdk_defaults[key] for key in sdk_defaults if key not in moved})
        _apply_defaults(expected, python_defaults)


def _owners(side: IndexedDag, default: str) -> set[str]:
    """Those under which Airflow lists the Dag."""
    return {str(task["owner"]) for task in side.tasks.values() if task.get("owner")} or {default}


def _apply_defaults(task: Json, defaults: Json) -> None:
    for key, value in defaults.items():
        # On a mapped task, only `partial_kwargs` overrules a default.
        if key not in task or task.get("_is_mapped"):
            task[key] = value


@_rule("no-client-defaults", "client_defaults")
def _no_client_defaults(pair: DagPair) -> None:
    """An empty one means the same as none."""
    for side in pair.sides:
        if side.envelope.get("client_defaults") in ({}, {"tasks": {}}):
            del side.envelope["client_defaults"]


@_rule(
    "settings",
    "dag.catchup",
    "dag.disable_bundle_versioning",
    "dag.max_active_runs",
    "dag.max_active_tasks",
    "dag.max_consecutive_failed_dag_runs",
)
def _settings(pair: DagPair) -> None:
    """Airflow fills these in from the deployment's settings. An SDK must write one exactly when the case sets
    it: a built-in 16 would overrule the deployment, and an omitted 16 would be overruled by it."""
    for key in pair.config_defaults:
        if key in pair.case.written and key not in pair.case.options:
            pair.expected.dag.pop(key, None)
        elif key in pair.case.options and key not in pair.case.written:
            pair.actual.dag.pop(key, None)


@_rule("settings", *_settings.fields)
def _default_settings(pair: DagPair) -> None:
    """Where a side leaves one out, it has the value of Airflow's default settings."""
    for side in pair.sides:
        side.dag = pair.config_defaults | side.dag


@_rule("schema-default", "task.*")
def _schema_default(pair: DagPair) -> None:
    """An SDK may leave out a task key that Python writes at its default in Airflow's schema, since Airflow
    reads it back as that. It may not add one that Python leaves out. `owner` and `task_type` are not among
    these keys: Airflow reads them from the stored task, without a default."""
    optional = pair.task_defaults.keys() - {"owner", "task_type"} - pair.actual.client_defaults.keys()
    for expected, actual in pair.matched_tasks():
        for key in (expected.keys() - actual.keys()) & optional:
            if same(expected[key], pair.task_defaults[key]):
                del expected[key]


@_rule("mapped-default", "task.partial_kwargs.retry_delay*")
def _mapped_default(pair: DagPair) -> None:
    """Python writes a mapped task's retry delay even at its default, which Airflow also reads where it is
    absent."""
    default = {"__type": "timedelta", "__var": pair.task_defaults.get("retry_delay")}
    for expected, actual in pair.matched_tasks():
        match expected.get("partial_kwargs"), actual.get("partial_kwargs"):
            case {"retry_delay": delay, **others}, dict(written) if same(delay, default):
                if "retry_delay" not in written | actual | pair.actual.client_defaults:
                    expected["partial_kwargs"] = others


@_rule("language", "task.language")
def _language(pair: DagPair) -> None:
    """An SDK marks its tasks with its language. Python has no such key, and Airflow does not read it."""
    for task in pair.all_tasks():
        if _can_be_stored(task.get("language")):
            del task["language"]


@_rule("bookkeeping", "task._needs_expansion", "task.has_retry_policy")
def _bookkeeping(pair: DagPair) -> None:
    """Python writes these on every task, and false means the same as absent. The exceptions are
    `_needs_expansion` on a mapped task, where absent means true, and on a loop's terminal task, where Airflow
    can start no task of the loop without it."""
    for side in pair.sides:
        terminals = [loop.get("terminal_task_id") for loop in side.loops]
        for name, task in side.tasks.items():
            if task.get("has_retry_policy") is False:
                del task["has_retry_policy"]
            if task.get("_needs_expansion") is False and not (task.get("_is_mapped") or name in terminals):
                del task["_needs_expansion"]


@_rule("inherited-params", "task.params*")
def _inherited_params(pair: DagPair) -> None:
    """Python copies the Dag's params onto every task. A run gets them from the Dag, so an SDK need not: only
    the REST API's description of a task shows the copy. A task's own params, and a copy that differs from
    the Dag's, are compared."""
    for side in pair.sides:
        copies = list(_copies_of(side.dag.get("params")))
        for task in side.tasks.values() if copies else ():
            if isinstance(params := task.get("params"), list) and params:
                task["params"] = [param for param in params if not any(same(param, copy) for copy in copies)]
                if not task["params"]:
                    del task["params"]


def _copies_of(params: Any) -> Iterator[list[Any]]:
    """A Dag's params as Python writes them on a task."""
    for param in params if isinstance(params, list) else ():
        match param:
            case [name, dict(fields)]:
                yield [name, fields | {"source": "dag"}]


@_rule("no-handler", "task.is_stub")
def _no_handler(pair: DagPair) -> None:
    """Airflow reads this mark only to pass arguments to a handler. A trigger, a task that waits for a person
    and the gate of a counted loop have none, and may be marked or not. Every other task must be."""
    counting_gates = [loop.get("gate_task_id") for loop in pair.expected.loops if not loop.get("has_until")]
    for expected, actual in pair.matched_tasks():
        if expected.get("task_type") in (TRIGGER, *HUMAN_INPUT) or expected["task_id"] in counting_gates:
            for task in (expected, actual):
                if isinstance(task.get("is_stub"), bool) and not task.get("_arg_bindings"):
                    del task["is_stub"]


@_rule("human-input", "task._operator_name")
def _human_input(pair: DagPair) -> None:
    """A task that waits for a person must show Python's operator: as its class, or in `_operator_name`."""
    for task in pair.all_tasks():
        if task.get("task_type") in HUMAN_INPUT:
            task.setdefault("_operator_name", task["task_type"])


@_rule("task-identity", "task.task_type", "task._task_module")
def _task_identity(pair: DagPair) -> None:
    """Each SDK names its own operator class, but it must name one. A task that triggers a Dag must carry both
    of Python's names. A loop's gate, and no other task, must have the type `LoopGateOperator`, by which
    Airflow finds it. Airflow only displays any other type."""
    for tasks in pair.matched_tasks():
        types = [task.get("task_type") for task in tasks]
        if TRIGGER in types:
            continue
        for task in tasks:
            if _is_name(task.get("_task_module")):
                task["_task_module"] = OWN_NAME
            if _is_name(task.get("task_type"), _LONGEST_TYPE) and LOOP_GATE not in types:
                task["task_type"] = OWN_NAME


@_rule("gate-argument", "task._arg_bindings")
def _gate_argument(pair: DagPair) -> None:
    """A gate with `until` decides on the result of the loop's terminal task. Python reads that from the
    loop's context, and an SDK may take it as the gate's one argument instead."""
    for side in pair.sides:
        for loop in side.loops:
            gate = side.tasks.get(str(loop.get("gate_task_id")), {})
            match gate.get("_arg_bindings"):
                case [{"name": name, "kind": "xcom", "task_id": source} as binding] if _is_name(name):
                    is_plain = len(_untyped(binding)) == 3
                    if is_plain and loop.get("has_until") and source == loop.get("terminal_task_id"):
                        del gate["_arg_bindings"]


@_rule(
    "arguments",
    "task._arg_bindings",
    "task._arg_bindings[*].name",
    "task._arg_bindings[*].value_schema*",
    "task._arg_bindings[*].from_default",
)
def _arguments(pair: DagPair) -> None:
    """Airflow hands a parameter's name and type back to the SDK unread, so they are the SDK's own. But each
    argument needs a name that no other has, and the case's name if it gives one. Order, kind, task and value
    are compared. An empty list, and `from_default: false`, mean the same as absent."""
    for task in pair.all_tasks():
        if (bindings := task.get("_arg_bindings")) == []:
            del task["_arg_bindings"]
        elif isinstance(bindings, list):
            task["_arg_bindings"] = list(map(_untyped, bindings))
            if not pair.case.parameter_names:
                _forget_names(task["_arg_bindings"])


def _untyped(binding: Any) -> Any:
    if not isinstance(binding, dict):
        return binding
    kept = dict(binding)
    if isinstance(kept.get("value_schema"), dict):
        del kept["value_schema"]
    if kept.get("from_default") is False:
        del kept["from_default"]
    return kept


def _forget_names(bindings: list[Any]) -> None:
    """A name that is blank or repeated stays, and so differs."""
    names: set[str] = set()
    for binding in bindings:
        if isinstance(binding, dict) and _is_name(name := binding.get("name", "")) and name not in names:
            names.add(name)
            binding["name"] = OWN_NAME


def _is_name(value: Any, longest: float = inf) -> bool:
    return _can_be_stored(value, longest) and bool(value.strip())


def _can_be_stored(value: Any, longest: float = inf) -> bool:
    """Whether it is text that fits its column. PostgreSQL takes no NUL character, not even inside JSON."""
    return isinstance(value, str) and len(value) <= longest and "\0" not in value


#: In order: `task-identity` hides the types that the two rules before it read.
SHARED_RULES = [
    _no_client_defaults,
    _language,
    _bookkeeping,
    _inherited_params,
    _no_handler,
    _human_input,
    _task_identity,
    _gate_argument,
    _arguments,
]
#: For `run`, where the expected side is the reference's and the case is known.
RUN_RULES = [_location, _client_defaults, _settings, _schema_default, _mapped_default, *SHARED_RULES]
#: For a bundle's Dag beside its serializer's. Two programs declare it, each with handlers of its own.
PARSE_RULES = [_any_location, _task_identity, _arguments]
#: For `diff`, which treats both sides alike.
DIFF_RULES = [
    _any_location,
    _default_settings,
    _both_ways(_schema_default),
    _both_ways(_mapped_default),
    *SHARED_RULES,
]
