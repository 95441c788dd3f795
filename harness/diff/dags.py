"""A serialized Dag and its tasks as objects, which say what kind of task each is and who runs it."""

from enum import IntEnum

from harness._support.formats import Json
from harness.compare.indexed_dag import IndexedDag
from harness.compare.rules import HUMAN_INPUT, LOOP_GATE, TRIGGER
from harness.diff.sides import SourceDag
from harness.worker.models.diff import OperatorDetails

#: The options of ``TriggerDagRunOperator`` that have a default, as they are serialized.
TRIGGER_DEFAULTS: Json = {
    "allowed_states": ["success"],
    "deferrable": False,
    "fail_when_dag_is_paused": False,
    "failed_states": ["failed"],
    "logical_date": "NOTSET",
    "note": None,
    "poke_interval": 60,
    "reset_dag_run": False,
    "run_after": "NOTSET",
    "skip_when_already_exists": False,
    "wait_for_completion": False,
}
#: The template fields that hold the arguments of a task's function.
CALL_KEYS = ("op_args", "op_kwargs")
#: Their base class comes last.
_HUMAN_INPUT_CLASSES = ("HITLBranchOperator", "HITLEntryOperator", *HUMAN_INPUT)
_SHORT_CIRCUIT_CLASSES = ("ShortCircuitOperator", "_ShortCircuitDecoratedOperator")


class TaskOrigin(IntEnum):
    """Who declares a task and who runs it, in the order in which a task leaves Python."""

    PYTHON = 0
    #: ``@task.stub``: Python declares it, and an SDK runs it.
    STUB = 1
    SDK = 2


class DagOrTask:
    """A Dag or a task, while the rules edit it."""

    def __init__(self, fields: Json) -> None:
        #: A copy of the serialized keys. Whatever differs here after the rules changes behaviour.
        self.fields = fields
        #: Whatever differs here comes with the language: it is shown, and does not count.
        self.language_specific: Json = {}


class Task(DagOrTask):
    """``operator`` has what Python does not serialize. Only a task of a Python file has one."""

    def __init__(self, fields: Json, operator: OperatorDetails | None, dag_id: str) -> None:
        super().__init__(fields)
        self.id: str = fields["task_id"]
        self.dag_id = dag_id
        self.operator = operator
        #: Values that Python does not serialize. They count like ``fields``, and no shared rule sees them.
        self.unserialized: Json = {}
        self.origin = _origin_of(fields)
        self.task_type = fields.get("task_type")
        #: The name of the operator that Airflow shows.
        self.operator_name = fields.get("_operator_name", self.task_type)
        self.is_trigger = TRIGGER in (self.task_type, self.operator_name)
        self.is_loop_gate = self.task_type == LOOP_GATE
        # A saved output has the name of the class alone, and an SDK may give Python's as its operator's.
        classes = operator["classes"] if operator else [self.task_type, self.operator_name]
        #: Which of Airflow's operators that wait for a person it is, if any.
        self.human_input = next((name for name in _HUMAN_INPUT_CLASSES if name in classes), None)
        self.is_short_circuit = any(name in classes for name in _SHORT_CIRCUIT_CLASSES)

    @property
    def template_fields(self) -> list[str]:
        names = self.fields.get("template_fields")
        return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []

    @property
    def calls_a_function(self) -> bool:
        return "op_args" in self.template_fields

    def templates_not_in(self, port: Task) -> list[str]:
        """The names of its template fields that the port does not write, less the function's arguments."""
        return [name for name in self.template_fields if name not in port.fields and name not in CALL_KEYS]

    @property
    def skips_all_that_follows(self) -> bool:
        """A short circuit that obeys trigger rules skips only the next tasks, as a condition does."""
        options = self.operator["options"] if self.operator else {}
        return self.is_short_circuit and options.get("ignore_downstream_trigger_rules") is not False

    @property
    def downstream(self) -> list[str]:
        ids = self.fields.get("downstream_task_ids")
        return ids if isinstance(ids, list) else []

    @property
    def options(self) -> Json:
        """Where Airflow reads options such as ``queue``. A mapped task has them in ``partial_kwargs``."""
        if not self.fields.get("_is_mapped"):
            return self.fields
        partial_kwargs = self.fields.get("partial_kwargs")
        return partial_kwargs if isinstance(partial_kwargs, dict) else {}


def _origin_of(fields: Json) -> TaskOrigin:
    """Python writes its bookkeeping on every task, and never a language."""
    has_bookkeeping = "_needs_expansion" in fields or "_expand_input_attr" in fields
    if "language" in fields or not has_bookkeeping:
        return TaskOrigin.SDK
    if fields.get("task_type") == "_StubOperator":
        return TaskOrigin.STUB
    return TaskOrigin.SDK if "is_stub" in fields else TaskOrigin.PYTHON


class Dag(DagOrTask):
    """The rules edit ``indexed`` through this and its tasks. The source stays as it is."""

    def __init__(self, source: SourceDag, dag_id: str) -> None:
        """``dag_id`` is its id in its own source."""
        self.indexed = IndexedDag(source.serialized)
        super().__init__(self.indexed.dag)
        self.period = source.period
        self.tasks: dict[str, Task] = {}
        for task_id, fields in self.indexed.tasks.items():
            if isinstance(fields.get("partial_kwargs"), dict):
                fields["partial_kwargs"] = dict(fields["partial_kwargs"])
            self.tasks[task_id] = Task(fields, source.operators.get(task_id), dag_id)

    @property
    def is_python(self) -> bool:
        """Whether Python declares it, and no SDK."""
        return any(task.origin is not TaskOrigin.SDK for task in self.tasks.values())
