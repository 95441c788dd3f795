"""The left and the right Dag, as the rules of ``diff`` see them."""

from collections.abc import Iterable, Iterator

from harness.diff.client import DiffClient
from harness.diff.dags import Dag, DagOrTask, Task
from harness.diff.select_dags import DagIds
from harness.diff.sides import SourceDag


class DiffPair:
    """What a rule of ``diff`` is applied to."""

    def __init__(self, left: SourceDag, right: SourceDag, ids: DagIds, client: DiffClient) -> None:
        self.left = Dag(left, ids.left)
        self.right = Dag(right, ids.right)
        self.dags = self.left, self.right
        #: For the rules that must ask Airflow.
        self.client = client

    def moved_with_the_clock(self, left: object, right: object) -> bool:
        """Whether two timestamps are as far apart as the two parses were, so both come from ``now()``."""
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            return False
        if not (self.left.period and self.right.period and left % 60 and right % 60):
            return False  # People write whole minutes.
        (left_start, left_end), (right_start, right_end) = self.left.period, self.right.period
        rounding = 0 if left % 1 and right % 1 else 1
        return right_start - left_end - rounding <= right - left <= right_end - left_start + rounding

    def dags_starting_with(self, task: Task) -> tuple[Dag, Dag]:
        """The Dag that has this task, and then the other."""
        return self.dags if self.left.tasks.get(task.id) is task else (self.right, self.left)

    def all_tasks(self) -> Iterator[Task]:
        return (task for dag in self.dags for task in dag.tasks.values())

    def matched_tasks(self) -> Iterator[tuple[Task, Task]]:
        """The left and the right task of each id that both Dags have."""
        for task_id, task in self.left.tasks.items():
            if task_id in self.right.tasks:
                yield task, self.right.tasks[task_id]

    def ported_tasks(self) -> Iterator[tuple[Task, Task]]:
        """Each task of a Python Dag and then its port to another language, on whichever side that is."""
        for left, right in self.matched_tasks():
            same_role = left.is_trigger == right.is_trigger and left.is_loop_gate == right.is_loop_gate
            if same_role and left.origin != right.origin:
                yield (left, right) if left.origin < right.origin else (right, left)

    def rewritten_tasks(self) -> Iterator[tuple[Task, Task]]:
        """The ported tasks whose port has a class of its own.

        A port that keeps Python's class must write what that class writes. A loop's gate is the exception:
        it has Python's class in name only, because Airflow finds it by that name.
        """
        for task, port in self.ported_tasks():
            if task.task_type != port.task_type or task.is_loop_gate:
                yield task, port


def mark_language_specific(keys: Iterable[str], *parts: DagOrTask) -> None:
    """Move these keys out of each part's fields, so that a difference in them is shown and does not count."""
    for key in list(keys):
        for part in parts:
            if key in part.fields:
                part.language_specific[key] = part.fields.pop(key)


def task_fields(*keys: str) -> tuple[str, ...]:
    """The names by which a difference in these keys of a task is shown."""
    return tuple(f"task.{key}" for key in keys)
