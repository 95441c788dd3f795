"""A case as it is written: ``docs/fixtures.md`` explains the keys, and the schema of cases checks them."""

from typing import Any, Required, TypedDict

#: Keyword arguments under Python's names. Dates and durations are as ``tags`` describes.
Options = dict[str, Any]

#: A condition has ``then`` and perhaps ``else``. A switch has ``cases``.
Branch = TypedDict("Branch", {"then": str, "else": str, "cases": list[str]}, total=False)


class Mapped(TypedDict, total=False):
    """The arguments of a mapped task. Text names the task whose result is expanded over."""

    partial: dict[str, Any]
    expand: dict[str, Any]
    expand_kwargs: str | list[dict[str, Any]]


class TaskEntry(TypedDict, total=False):
    task_id: Required[str]
    group: str
    spec: Options
    upstream: list[str]
    literals: list[Any]
    #: Constants that come before the results of ``upstream``.
    leading_literals: list[Any]
    parameters: list[str]
    branch: Branch
    trigger_dag_run: Options
    mapped: Mapped
    approval: Options
    hitl: Options
    setup: bool
    teardown: Options
    dag_result: bool


class GroupEntry(TypedDict, total=False):
    id: Required[str]
    spec: Options
    expand: dict[str, Any]


class LoopEntry(TypedDict, total=False):
    group: Required[str]
    max_iterations: Required[int]
    until: str


class DagEntry(TypedDict, total=False):
    """The part of a case that the SDK and the reference are given."""

    dag_id: Required[str]
    requires: list[str]
    spec: Options
    #: A group without options may be written as its id.
    groups: list[str | GroupEntry]
    loops: list[LoopEntry]
    tasks: Required[list[TaskEntry]]
    order_edges: list[list[str]]
    reversed_edges: list[list[str]]
    #: Added to their groups after every edge has been drawn.
    late_tasks: list[TaskEntry]


class InvalidMark(TypedDict):
    because: str
    twin: str


class CaseEntry(DagEntry, total=False):
    """One item of ``dags``: a Dag, and the keys that only the harness reads."""

    covers: list[str]
    edge: bool
    invalid: InvalidMark
    settings: dict[str, str | float | bool]


def task_name(task: TaskEntry) -> str:
    """How a case refers to a task: by group and id, even where the group prefixes nothing."""
    return f"{task['group']}.{task['task_id']}" if "group" in task else task["task_id"]
