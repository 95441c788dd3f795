"""A scenario's native Dags: cases that the probe declares in the SDK, with no Python Dag behind them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from harness._support.errors import suggest
from harness._support.formats import Json
from harness._support.formats.schemas import violations
from harness.cases import validate
from harness.cases.features import features_used
from harness.cases.file_checks import Mistakes
from harness.cases.model import HARNESS_KEYS, group_name
from harness.runtime.effect_model import Field
from harness.worker.models.cases import DagEntry, task_name
from harness.worker.models.runtime import DAG_ID, DEPLOYMENT, place_name

#: What Airflow calls the gate of a loop that has no ``until``.
_PLAIN_GATE = "__loop_gate"
#: A loop is cut off here, whatever its ``max_iterations``.
MAX_ITERATIONS = 20
#: Python's side has no code for such tasks.
_FEATURES_NOT_RUN = {"hitl", "mapped_groups", "mapped_tasks"}
#: The case says the rest: arguments, edges and options.
_TASK_KEYS = ("steps", "launches", "fails", "refuse")
_KEYS_NOT_NATIVE = {"expect", "live", "packed"}
#: In Python, each of these needs an operator or a Dag that a case cannot ask for.
_STEPS_NOT_NATIVE = {"await_input", "defer", "defer_to", "retry_after", "trigger", "trigger_and_wait"}


class NativeTask(Struct, frozen=True):
    #: Not so a trigger, or the gate of a loop without ``until``.
    has_handler: bool
    #: How often its loop may run it. It is 1 outside a loop.
    iterations: int
    is_decider: bool = False

    def ignores(self, field: Field) -> bool:
        """Whether an effect is the business of Python's operator alone, and so is not compared.

        A decider's result is a task's id in Python, and in an SDK may be its handler's. A trigger keeps
        a note for its own retry in the state store.
        """
        if self.is_decider:
            return field == Field("xcom", "return_value")
        return not self.has_handler and field.kind == "task_store"


def native_tasks(case: DagEntry) -> dict[str, NativeTask]:
    """Every task of the Dag, gates too, by the id that it has in Airflow."""
    prefixes, iterations = {"": ""}, {"": 1}
    loops = {loop["group"]: loop for loop in case.get("loops", ())}
    for group in case.get("groups", ()):
        name = group_name(group)
        parent, _, local_id = name.rpartition(".")
        is_prefix = isinstance(group, str) or group.get("spec", {}).get("prefix_group_id", True)
        prefixes[name] = f"{prefixes[parent]}{local_id}." if is_prefix else ""
        iterations[name] = loops[name]["max_iterations"] if name in loops else iterations[parent]

    tasks = {}
    for task in [*case["tasks"], *case.get("late_tasks", ())]:
        name = task.get("group", "")
        has_handler = "trigger_dag_run" not in task
        tasks[prefixes[name] + task["task_id"]] = NativeTask(has_handler, iterations[name], "branch" in task)
    for name, loop in loops.items():
        tasks[prefixes[name] + loop.get("until", _PLAIN_GATE)] = NativeTask("until" in loop, iterations[name])
    return tasks


def native_mistakes(scenario: Json) -> Mistakes:
    """The mistakes that only a scenario with ``dags`` can have."""
    for key in sorted(scenario.keys() & _KEYS_NOT_NATIVE):
        yield [key], f"a scenario with `dags` cannot have {key}. Remove one of them."
    cases = scenario["dags"]
    if against_schema := list(violations({"dags": cases}, "cases")):
        yield from against_schema
    elif in_cases := list(_case_mistakes(cases)):
        yield from in_cases
    else:
        yield from _task_mistakes(scenario["tasks"], cases[0])


def _case_mistakes(cases: Sequence[DagEntry]) -> Mistakes:
    taken = {DAG_ID}
    for index, case in enumerate(cases):
        for keys, message in validate.mistakes(case):
            yield ["dags", index, *keys], message
        for key in sorted(case.keys() & HARNESS_KEYS):
            yield ["dags", index, key], f"a scenario's Dag cannot have {key}. Remove it."
        if case["dag_id"] in taken:
            yield (
                ["dags", index, "dag_id"],
                f"the probe has a Dag {case['dag_id']!r} already. Rename this one.",
            )
        taken.add(case["dag_id"])
    for feature in sorted(features_used(cases[0]) & _FEATURES_NOT_RUN):
        yield ["dags", 0], f"the first Dag is run, which it cannot be with {feature}. Put another first."


def _task_mistakes(written: Json, case: DagEntry) -> Mistakes:
    tasks = native_tasks(case)
    if (name := place_name(DEPLOYMENT)) in tasks:
        yield ["dags", 0], f"{name!r} stands for the effects outside any task. Rename the task."
    yield from _gate_mistakes(case)
    for task_id, entry in written.items():
        keys: list[str | int] = ["tasks", task_id]
        if task_id not in tasks:
            yield keys, f"the first Dag has no task {task_id!r}. {suggest(task_id, tasks)}"
        elif not tasks[task_id].has_handler and entry.keys() & {"steps", "launches"}:
            yield keys, f"{task_id!r} has no handler to perform steps. Remove them."
        for key in sorted(entry.keys() - _TASK_KEYS):
            yield (
                [*keys, key],
                f"a task of a native Dag cannot have {key}. Say that in its case, under `dags`.",
            )
        for step in sorted(_STEPS_NOT_NATIVE.intersection(_step_names(entry))):
            yield keys, f"a task of a native Dag cannot have the step {step}. Use a scenario without `dags`."


def _gate_mistakes(case: DagEntry) -> Mistakes:
    """Airflow would give such a gate another id than ``native_tasks`` does."""
    names = set(map(task_name, case["tasks"]))
    for index, loop in enumerate(case.get("loops", ())):
        gate = loop.get("until", _PLAIN_GATE)
        if not (gate.isascii() and gate.isidentifier()) or f"{loop['group']}.{gate}" in names:
            yield ["dags", 0, "loops", index], "until: give it an ASCII name that no task of the loop has."


def _step_names(task: Json) -> Iterator[str]:
    for steps in task.get("launches") or [task.get("steps", [])]:
        for step in steps:
            yield from step
