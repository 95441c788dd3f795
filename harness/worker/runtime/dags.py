"""The Python Dag of a job: stubs for the SDK's tasks, and the Python probe for the others."""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from airflow.sdk import DAG, Asset, TaskGroup, task
from airflow.sdk.bases.decorator import task_decorator_factory

from .. import Json
from ..generated_functions import make_handler
from ..models.runtime import DAG_ID, JobSpec, TaskOptions, TaskSpec
from . import plugin, python_probe
from .job_files import read_job
from .python_native_dags import python_dag_of

#: The Dag that the step ``trigger`` starts.
TARGET_ID = "conformance_target"
_TRIGGERING_STEPS = {"trigger", "trigger_and_wait"}


def deployed_dags() -> list[DAG]:
    """What the deployment's Dag file defines."""
    job = read_job()
    if job["dags"]:
        return list(map(python_dag_of, job["dags"]))
    with DAG(DAG_ID, schedule=None) as dag:
        results: dict[str, Any] = {}
        for task_id, spec in job["tasks"].items():
            decorated = _declare(dag, task_id, spec)
            results[task_id] = _call(decorated, spec, results)
            results[task_id].set_upstream([results[name] for name in spec["after"]])
    triggers = any(_TRIGGERING_STEPS & _operations(spec) for spec in job["tasks"].values())
    return [dag, DAG(TARGET_ID, schedule=None)] if triggers else [dag]


def dag_key(job: JobSpec) -> str:
    """The same for two jobs only if they have the same Dags. Few of a task's steps show in its Dag."""
    showing = {*_TRIGGERING_STEPS, "retry_after"}
    tasks = {
        task_id: {**spec, "refuse": None, "launches": sorted(showing & _operations(spec))}
        for task_id, spec in job["tasks"].items()
    }
    return json.dumps(tasks)


def _operations(spec: TaskSpec) -> set[str]:
    return {step["op"] for steps in spec["launches"] for step in steps}


def _declare(dag: DAG, task_id: str, spec: TaskSpec) -> Any:
    """The handler under ``@task``, or for the SDK an empty function under ``@task.stub``."""
    group_id, _, name = task_id.rpartition(".")
    options = _operator_arguments(spec["options"]) | {"task_id": name, "queue": "sdk"}
    if group_id:
        options["task_group"] = dag.task_group.children.get(group_id) or TaskGroup(group_id)
    if not spec["python"]:
        return task.stub(_function(spec, "..."), **options)
    if "retry_after" in _operations(spec):
        options["retry_policy"] = python_probe.RequestedDelay()
    handler = _function(spec, "return perform(locals())")
    return task_decorator_factory(handler, decorated_operator_class=python_probe.ResumableOperator, **options)


def _operator_arguments(given: TaskOptions) -> Json:
    options: Json = {"retry_delay": timedelta(0), "multiple_outputs": False, **given}
    if "execution_timeout" in given:
        options["execution_timeout"] = timedelta(seconds=given["execution_timeout"])
    for side in given.keys() & {"inlets", "outlets"}:
        options[side] = [Asset(name) for name in options[side]]
    for kind in options.pop("callbacks", ()):
        options[f"on_{kind}_callback"] = partial(plugin.record_callback, kind)
    return options


def _function(spec: TaskSpec, body: str) -> Callable[..., Any]:
    """A function with the task's signature and this body."""
    defaults = spec["defaults"]
    parameters = [f"{name}=defaults[{name!r}]" if name in defaults else name for name in spec["parameters"]]
    return make_handler(parameters, body, defaults=defaults, perform=python_probe.perform)


def _call(decorated: Any, spec: TaskSpec, results: Json) -> Any:
    """Add the task to the Dag by calling it, and return what stands for its result."""

    def resolve(value: Any) -> Any:
        return results[value["$result"]] if isinstance(value, dict) and "$result" in value else value

    kwargs = {name: resolve(value) for name, value in spec["kwargs"].items()}
    if spec["expand"]:
        expand = {name: resolve(value) for name, value in spec["expand"].items()}
        return decorated.partial(**kwargs).expand(**expand)
    return decorated(*map(resolve, spec["args"]), **kwargs)
