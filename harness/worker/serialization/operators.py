"""The Python operator that stands for each kind of task."""

from collections.abc import Mapping
from typing import Any

from airflow import sdk
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk.bases.branch import BaseBranchOperator

from ..models.cases import Options, TaskEntry
from .options import keywords


class Handler(sdk.BaseOperator):
    """A task whose code would be in the SDK's language."""


class Decider(BaseBranchOperator):
    """A condition or a switch whose code would be in the SDK's language."""


class MappedHandler(sdk.BaseOperator):
    """A handler with parameters to expand over."""

    def __init__(self, *, arg0: Any = None, arg1: Any = None, arg2: Any = None, **options: Any) -> None:
        super().__init__(**options)


def built_in(task: TaskEntry, options: Options) -> Any:
    """The operator of a task that needs no handler, or None."""
    if "trigger_dag_run" in task:
        trigger = TriggerDagRunOperator(**options, **keywords(task["trigger_dag_run"]))
        return sdk.task.branch(trigger) if "branch" in task else trigger
    if "approval" in task or "hitl" in task:
        from airflow.providers.standard.operators.hitl import ApprovalOperator, HITLOperator

        if "approval" in task:
            return ApprovalOperator(**options, **keywords(task["approval"]))
        return HITLOperator(**options, **keywords(task["hitl"]))
    return None


def with_handler(task: TaskEntry, options: Options, tasks: Mapping[str, Any]) -> Any:
    """The operator for a task that has a handler: a plain one, a decider, or a mapped one."""
    if "mapped" not in task:
        return (Decider if "branch" in task else Handler)(**options)
    mapped = task["mapped"]
    partial = MappedHandler.partial(**options, **mapped.get("partial", {}))
    if "expand_kwargs" in mapped:
        return partial.expand_kwargs(_source(mapped["expand_kwargs"], tasks))
    return partial.expand(**sources(mapped["expand"], tasks))


def sources(expand: Options, tasks: Mapping[str, Any]) -> Options:
    """What each parameter is expanded over."""
    return {name: _source(source, tasks) for name, source in expand.items()}


def _source(source: Any, tasks: Mapping[str, Any]) -> Any:
    return tasks[source].output if isinstance(source, str) else source
