"""The fields of Airflow's Dag schema, and the cases that exercise them.

A field is exercised once the cases make Python write it in two ways, of which leaving it out is one. An
SDK could hard-code a field that is always the same, and pass.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from harness._support.formats import Json
from harness._support.parallel import in_parallel
from harness.cases.model import Case, Settings
from harness.compare.indexed_dag import IndexedDag
from harness.compare.rules import LOCATION
from harness.reference.client import ReferenceClient, Valid, reply_cache
from harness.reference.select import Airflow

#: Each kind of object in a serialized Dag, with the way to its definition in the schema.
_DEFINITIONS = {
    "dag": ("dag",),
    "task": ("operator",),
    "group": ("task_group",),
    "loop": ("task_group", "properties", "loop"),
    "binding": ("arg_binding",),
    "param": ("param",),
}


def exercised_fields(cases: Sequence[Case], airflow: Airflow) -> dict[str, bool]:
    """For each field, such as ``task.retries``, whether the cases exercise it."""
    objects: dict[str, list[Json]] = defaultdict(list)
    for dag in _written_by_python(cases, airflow):
        for kind, found in _objects(dag):
            objects[kind].append(found)
    with ReferenceClient(airflow, reply_cache(airflow)) as reference:
        schema = reference.dag_schema
    return {f"{kind}.{key}": _varies(key, objects[kind]) for kind, key in _fields(schema)}


def _written_by_python(cases: Sequence[Case], airflow: Airflow) -> list[Json]:
    def under(settings: Settings) -> list[Json]:
        with ReferenceClient(airflow, reply_cache(airflow), settings) as reference:
            replies = [reference.expected_for(case) for case in cases if case.settings == settings]
        return [reply.dag for reply in replies if isinstance(reply, Valid)]

    return [dag for dags in in_parallel(under, sorted({case.settings for case in cases})) for dag in dags]


def _fields(schema: Json) -> Iterator[tuple[str, str]]:
    for kind, path in _DEFINITIONS.items():
        definition = schema["definitions"]
        for step in path:
            definition = definition.get(step, {})
        yield from ((kind, key) for key in definition.get("properties", ()))


def _objects(written: Json) -> Iterator[tuple[str, Json]]:
    """Each object of a serialized Dag, with its kind."""
    indexed = IndexedDag(written)
    yield "dag", {key: value for key, value in written["dag"].items() if key not in LOCATION}
    yield from (("param", param) for _, param in indexed.dag.get("params", ()))
    for task in indexed.tasks.values():
        yield "task", task
        yield from (("binding", binding) for binding in task.get("_arg_bindings", ()))
    for group in indexed.groups.values():
        yield "group", group
        if "loop" in group:
            yield "loop", group["loop"]


def _varies(key: str, objects: Sequence[Mapping[str, Any]]) -> bool:
    ways = (json.dumps(each[key], sort_keys=True) if key in each else "" for each in objects)
    first = next(ways, "")
    return any(way != first for way in ways)
