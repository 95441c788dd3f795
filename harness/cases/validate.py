"""Mistakes in a case that its schema cannot see: names that refer to nothing, and keys that clash.

A Dag that Python refuses is no mistake. It is an invalid case, and the reference says so.
"""

import keyword
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from harness._support.errors import suggest
from harness._support.formats import Keys
from harness.cases.features import TRIGGER_DECIDERS, all_features
from harness.cases.file_checks import Mistakes
from harness.cases.model import branch_targets, count_arguments, group_name
from harness.worker.models.cases import DagEntry, LoopEntry, TaskEntry, task_name

MAX_TASKS = 100_000
#: Not far past this, Python's stack gives out, and the reference would call the Dag invalid.
MAX_GROUP_DEPTH = 100
_SCHEDULES = frozenset({"schedule", "timetable", "assets"})
_KINDS = frozenset({"branch", "trigger_dag_run", "mapped", "approval", "hitl"})


def mistakes(case: DagEntry) -> Mistakes:
    """Each mistake, with its place inside the case."""
    if len(case["tasks"]) > MAX_TASKS:
        yield ["tasks"], f"a Dag may have at most {MAX_TASKS:,} tasks. Split it."
        return
    for index, feature in enumerate(case.get("requires", ())):
        yield from _unknown(["requires", index], "feature", feature, all_features())
    groups: set[str] = set()
    for index, name in enumerate(map(group_name, case.get("groups", ()))):
        if name.count(".") >= MAX_GROUP_DEPTH:
            yield ["groups", index], f"groups may be at most {MAX_GROUP_DEPTH} deep. Flatten them."
            return
        if parent := name.rpartition(".")[0]:
            yield from _unknown(["groups", index], "earlier group", parent, groups)
        groups.add(name)
    tasks = set(map(task_name, case["tasks"]))
    yield from _clashes(["spec"], case.get("spec", {}), _SCHEDULES, "a Dag has one schedule")
    yield from _task_mistakes(case, tasks, groups)
    for index, task in enumerate(case.get("late_tasks", ())):
        yield from _unknown(["late_tasks", index, "group"], "group", task["group"], groups)
    yield from _loop_mistakes(case.get("loops", ()), groups)
    yield from _mapped_group_mistakes(case, tasks)
    yield from _edge_mistakes("order_edges", case.get("order_edges", ()), tasks | groups)
    yield from _edge_mistakes("reversed_edges", case.get("reversed_edges", ()), tasks | groups)


def _edge_mistakes(key: str, edges: Iterable[list[str]], nodes: set[str]) -> Mistakes:
    for index, edge in enumerate(edges):
        for end in edge[:2]:
            yield from _unknown([key, index], "task or group", end, nodes)


def _task_mistakes(case: DagEntry, names: set[str], groups: set[str]) -> Mistakes:
    earlier: set[str] = set()
    for index, task in enumerate(case["tasks"]):
        if "group" in task:
            yield from _unknown(["tasks", index, "group"], "group", task["group"], groups)
        for key, name in _results_taken(task):
            if name in names and name not in earlier:
                yield ["tasks", index, key], f"{name!r} must come first. Move it up, or use order_edges."
            yield from _unknown(["tasks", index, key], "task", name, names)
        for name in branch_targets(task):
            yield from _unknown(["tasks", index, "branch"], "task", name, names)
        if "parameters" in task:
            yield from _parameter_mistakes(["tasks", index, "parameters"], task)
        if not _KINDS.isdisjoint(task):
            yield from _kind_mistakes(["tasks", index], task, case.get("requires", ()))
        earlier.add(task_name(task))


def _results_taken(task: TaskEntry) -> Iterator[tuple[str, str]]:
    """The tasks whose results a task takes, each with the key that names it."""
    yield from (("upstream", name) for name in task.get("upstream", ()))
    if mapped := task.get("mapped"):
        sources = [mapped.get("expand_kwargs"), *mapped.get("expand", {}).values()]
        yield from (("mapped", source) for source in sources if isinstance(source, str))


def _parameter_mistakes(keys: Keys, task: TaskEntry) -> Mistakes:
    names = task["parameters"]
    if not len(names) == len(set(names)) == count_arguments(task):
        yield keys, "parameters: give each result and each constant a name of its own, in their order."
    for name in names:
        if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
            yield keys, f"parameters: {name!r} is no ASCII name that Python allows. Choose another."


def _kind_mistakes(keys: Keys, task: TaskEntry, requires: Collection[str]) -> Mistakes:
    if "branch" in task and set(task["branch"]) not in ({"then"}, {"then", "else"}, {"cases"}):
        yield [*keys, "branch"], "branch: write either `then` with an optional `else`, or `cases`."
    if _KINDS.intersection(task) != {"branch", "trigger_dag_run"}:
        yield from _clashes(keys, task, _KINDS, "a task is of one kind")
    elif TRIGGER_DECIDERS not in requires:
        yield [*keys, "branch"], "a task cannot both decide and trigger a Dag. Make it two tasks."
    if "mapped" in task:
        if ("expand" in task["mapped"]) == ("expand_kwargs" in task["mapped"]):
            yield [*keys, "mapped"], "mapped: write either `expand` or `expand_kwargs`."
        if count_arguments(task):
            yield [*keys, "mapped"], "a mapped task has no other arguments. Use `partial`, or order_edges."


def _mapped_group_mistakes(case: DagEntry, tasks: set[str]) -> Mistakes:
    loops = {loop["group"] for loop in case.get("loops", ())}
    for index, group in enumerate(case.get("groups", ())):
        if isinstance(group, dict) and "expand" in group:
            keys: Keys = ["groups", index, "expand"]
            if group["id"] in loops:
                yield keys, "a group cannot both loop and expand. Keep one."
            for source in group["expand"].values():
                if isinstance(source, str):
                    yield from _unknown(keys, "task", source, tasks)


def _clashes(keys: Keys, mapping: Mapping[str, Any], rivals: Collection[str], why: str) -> Mistakes:
    """A mistake, if the mapping has more than one of the rival keys."""
    found = [key for key in mapping if key in rivals]
    if len(found) > 1:
        yield [*keys, found[1]], f"{why}, so `{found[0]}` and `{found[1]}` do not go together. Keep one."


def _loop_mistakes(loops: Iterable[LoopEntry], groups: set[str]) -> Mistakes:
    looped = set()
    for index, loop in enumerate(loops):
        yield from _unknown(["loops", index, "group"], "group", loop["group"], groups)
        if loop["group"] in looped:
            yield ["loops", index], f"the group {loop['group']!r} is a loop already. Keep one entry."
        looped.add(loop["group"])


def _unknown(keys: Keys, kind: str, name: str, known: Collection[str]) -> Mistakes:
    if name not in known:
        qualified = [other for other in known if other.endswith(f".{name}")]
        hint = f"Did you mean {min(qualified)!r}?" if qualified else suggest(name, known)
        yield keys, f"there is no {kind} {name!r}. {hint}"
