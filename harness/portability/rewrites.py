"""What no SDK has, so that a person must write it anew in the port's code: operators, sensors, templates."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from harness._support.formats import Json
from harness.compare.rules import HUMAN_INPUT, LOOP_GATE, TRIGGER
from harness.diff.arguments import has_template
from harness.diff.dags import CALL_KEYS, Dag, Task, TaskOrigin
from harness.diff.pulls import without_passed_results

#: The classes that only call a Python function, which becomes the port's handler.
_FUNCTION_CALLERS = (
    "PythonOperator",
    "_PythonDecoratedOperator",
    "BranchPythonOperator",
    "_BranchPythonDecoratedOperator",
)
#: The classes that a row of the matrix stands for.
_WITH_A_ROW = (TRIGGER, LOOP_GATE, *HUMAN_INPUT)
_HOOKS = ("pre_execute", "post_execute")
_WEIGHT_RULES = ("absolute", "downstream", "upstream")


class RewriteKind(StrEnum):
    OPERATOR = "operator"
    SENSOR = "sensor"
    TEMPLATE = "template"
    ARGUMENT = "argument"
    #: Python code around a task, or a choice that an SDK's decider cannot make.
    CODE = "code"


class Rewrite(Struct, frozen=True):
    kind: RewriteKind
    what: str
    task: str


def is_portable_class(task: Task) -> bool:
    """Whether an SDK has something to put in the place of the task's class. A subclass is another class."""
    if task.origin is not TaskOrigin.PYTHON:
        return True
    module = str(task.fields.get("_task_module"))
    is_airflows = module.startswith(("airflow.providers.standard.", "airflow.sdk."))
    return is_airflows and task.task_type in (*_FUNCTION_CALLERS, *_WITH_A_ROW)


def rewrites_of(task: Task, dag: Dag) -> Iterator[Rewrite]:
    """What must be rewritten of one task, whichever SDK it moves to."""
    if not is_portable_class(task):
        kind = RewriteKind.SENSOR if task.fields.get("_is_sensor") else RewriteKind.OPERATOR
        yield Rewrite(kind, str(task.operator_name), task.id)
    for kind, found in (
        (RewriteKind.TEMPLATE, _templates(task)),
        (RewriteKind.ARGUMENT, _arguments(task)),
        (RewriteKind.CODE, _code(task, dag)),
    ):
        yield from (Rewrite(kind, what, task.id) for what in dict.fromkeys(found))


def _templates(task: Task) -> Iterator[str]:
    """Python renders Jinja, and reads a template's file, when the task runs. No SDK does."""
    fields = task.fields | task.options
    for name in task.template_fields:
        value = fields.get(name)
        if name == "templates_dict" and value:  # Nothing hands it to a handler.
            yield name
        # A handler can be passed a result. A trigger or an approval has no handler.
        elif has_template(value if task.task_type in _WITH_A_ROW else without_passed_results(value)):
            yield "in an argument" if name in CALL_KEYS else name
    if has_template(task.fields.get(task.fields.get("_expand_input_attr", ""))):
        yield "in an argument"


def _arguments(task: Task) -> Iterator[str]:
    """A handler takes constants that are JSON, and whole results."""
    bindings: list[Json] = (task.operator and task.operator["bindings"]) or []
    for binding in bindings:
        if "key" in binding:
            yield "one key of a result"
        elif binding["kind"] == "python" and not binding.get("from_default"):
            yield "neither JSON nor one result"


def _code(task: Task, dag: Dag) -> Iterator[str]:
    options = task.operator["options"] if task.operator else {}
    yield from (hook for hook in _HOOKS if hook in options)
    if task.options.get("weight_rule", "downstream") not in _WEIGHT_RULES:
        yield "a weight rule of your own"
    is_branch = task.task_type in _FUNCTION_CALLERS and task.fields.get("_can_skip_downstream")
    if is_branch and not _chooses_one_task(task, dag):
        yield "a branch that may choose several tasks or none"


def _chooses_one_task(branch: Task, dag: Dag) -> bool:
    """One name may be that of a group."""
    groups = dag.indexed.groups.values()
    leads_to_a_group = any(branch.id in group.get("upstream_task_ids", ()) for group in groups)
    return bool(branch.operator and branch.operator["returns_one_name"] and not leads_to_a_group)
