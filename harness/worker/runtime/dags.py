"""The Python Dag of a job: stubs for the SDK's tasks, and the Python probe for the others."""

import linecache
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from airflow.sdk import DAG, Asset, TaskGroup, task

from .. import Json
from . import probe, witnesses
from .folders import read_job

DAG_ID = "conformance"
#: The Dag that the step ``trigger`` starts.
TARGET_ID = "conformance_target"


def deployed_dags() -> list[DAG]:
    job = read_job()
    with DAG(DAG_ID, schedule=None) as dag:
        results: dict[str, Any] = {}
        for task_id, spec in job["tasks"].items():
            results[task_id] = _call(_declare(dag, task_id, spec), spec, results)
            results[task_id].set_upstream([results[name] for name in spec["after"]])
    triggers = any("trigger" in _operations(spec) for spec in job["tasks"].values())
    return [dag, DAG(TARGET_ID, schedule=None)] if triggers else [dag]


def _operations(spec: Json) -> set[str]:
    return {step["op"] for steps in spec["launches"] for step in steps}


def _declare(dag: DAG, task_id: str, spec: Json) -> Any:
    group_id, _, name = task_id.rpartition(".")
    options = _options(spec["options"]) | {"task_id": name}
    if group_id:
        options["task_group"] = dag.task_group.children.get(group_id) or TaskGroup(group_id)
    if not spec["python"]:
        return task.stub(_function(spec, "..."), queue="sdk", **options)
    if "retry_after" in _operations(spec):
        options["retry_policy"] = probe.RequestedDelay()
    return task(_function(spec, "return perform(locals())"), **options)


def _options(given: Json) -> Json:
    options: Json = {"retry_delay": timedelta(0), "multiple_outputs": False} | given
    if "execution_timeout" in given:
        options["execution_timeout"] = timedelta(seconds=given["execution_timeout"])
    for side in given.keys() & {"inlets", "outlets"}:
        options[side] = [Asset(name) for name in given[side]]
    for kind in options.pop("callbacks", ()):
        options[f"on_{kind}_callback"] = partial(witnesses.called_back, kind)
    return options


def _function(spec: Json, body: str) -> Callable[..., Any]:
    defaults = spec["defaults"]
    parameters = [f"{name}=defaults[{name!r}]" if name in defaults else name for name in spec["parameters"]]
    source = f"def handler({', '.join(parameters)}):\n    {body}\n"
    file = f"<{source}>"
    # Airflow reads a stub's source, to see that its body is empty.
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    namespace: Json = {"__name__": __name__, "defaults": defaults, "perform": probe.perform}
    exec(compile(source, file, "exec"), namespace)
    handler: Callable[..., Any] = namespace["handler"]
    return handler


def _call(declared: Any, spec: Json, results: Json) -> Any:
    def resolved(value: Any) -> Any:
        return results[value["$result"]] if isinstance(value, dict) and "$result" in value else value

    kwargs, expand = (
        {name: resolved(each) for name, each in spec[key].items()} for key in ("kwargs", "expand")
    )
    if expand:
        return declared.partial(**kwargs).expand(**expand)
    return declared(*map(resolved, spec["args"]), **kwargs)
