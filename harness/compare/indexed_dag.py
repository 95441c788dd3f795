"""A serialized Dag taken apart, so that tasks and groups can be matched by id."""

from collections.abc import Collection, Iterator
from typing import Any

from harness._support.formats import Json
from harness.compare.difference import ABSENT, Difference, mismatches

ROOT_GROUP = "(root)"
PRESENT = "present"
#: The fields that decide when a Dag runs.
SCHEDULE_FIELDS = ("dag.timetable", "dag.timezone", "dag.start_date")


class IndexedDag:
    """Each part is a shallow copy that rules may edit. What is malformed stays in ``dag``."""

    def __init__(self, written: Json) -> None:
        self.envelope = {key: value for key, value in written.items() if key != "dag"}
        self.dag: Json = dict(written["dag"])
        self.tasks: dict[str, Json] = {}
        self.groups: dict[str, Json] = {}
        if isinstance(tasks := self.dag.get("tasks"), list):
            self.dag["tasks"] = [task for task in tasks if not self._take_task(task)]
        if isinstance(self.dag.get("task_group"), dict):
            self._take_group(ROOT_GROUP, self.dag["task_group"])
            self.dag["task_group"] = ROOT_GROUP

    @property
    def client_defaults(self) -> Json:
        """The values that Airflow gives to each task that has none of its own."""
        match self.envelope.get("client_defaults"):
            case {"tasks": dict(defaults)}:
                return defaults
        return {}

    def take_client_defaults(self, keys: Collection[str]) -> Json:
        """Remove these keys from ``client_defaults``, and return them with their values."""
        defaults = self.client_defaults
        if defaults:
            rest = {key: value for key, value in defaults.items() if key not in keys}
            self.envelope["client_defaults"] = self.envelope["client_defaults"] | {"tasks": rest}
        return {key: value for key, value in defaults.items() if key in keys}

    @property
    def loops(self) -> list[Json]:
        """The ``loop`` of each group that is one."""
        return [group["loop"] for group in self.groups.values() if isinstance(group.get("loop"), dict)]

    def _take_task(self, task: Any) -> bool:
        match task:
            case {"__type": "operator", "__var": {"task_id": str(task_id)} as fields}:
                if len(task) == 2 and task_id not in self.tasks:
                    self.tasks[task_id] = dict(fields)
                    return True
        return False

    def _take_group(self, group_id: str, fields: Json) -> None:
        group = self.groups[group_id] = dict(fields)
        if isinstance(group.get("children"), dict):
            children = group["children"] = dict(group["children"])
            for child_id, child in children.items():
                match child:
                    case ["taskgroup", dict(inner)] if child_id not in self.groups:
                        self._take_group(child_id, inner)
                        children[child_id] = ["taskgroup", {}]


def field_differences(expected: IndexedDag, actual: IndexedDag) -> Iterator[Difference]:
    """Every field that differs, with no rule applied: the Dag's own, then its tasks', then its groups'."""
    for field, left, right in (("", expected.envelope, actual.envelope), ("dag", expected.dag, actual.dag)):
        yield from (Difference(*found) for found in mismatches(field, left, right))
    yield from _order_difference(expected, actual)
    yield from _member_differences("task", expected.tasks, actual.tasks)
    yield from _member_differences("group", expected.groups, actual.groups)


def _member_differences(
    kind: str, expected: dict[str, Json], actual: dict[str, Json]
) -> Iterator[Difference]:
    for name in expected | actual:
        if name not in actual:
            yield Difference(kind, PRESENT, ABSENT, name)
        elif name not in expected:
            yield Difference(kind, ABSENT, PRESENT, name)
        else:
            for found in mismatches(kind, expected[name], actual[name]):
                yield Difference(*found, at=name)


def _order_difference(expected: IndexedDag, actual: IndexedDag) -> Iterator[Difference]:
    """The stretch of tasks that both sides have, in different orders."""
    left = [name for name in expected.tasks if name in actual.tasks]
    right = [name for name in actual.tasks if name in expected.tasks]
    if left != right:
        moved = [index for index, pair in enumerate(zip(left, right, strict=True)) if pair[0] != pair[1]]
        stretch = slice(moved[0], moved[-1] + 1)
        yield Difference("dag.tasks.order", left[stretch], right[stretch])
