"""Airflow's loader: the steps that the Dag processor takes with a Dag that an SDK has sent."""

import json
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import attrs
from airflow.serialization.serialized_objects import DagSerialization

from ..models.cases import DagEntry
from ..models.serialization import SerializedDag
from .build import Builder
from .errors import raised_here, type_and_message

#: Faults that Python cannot be made to overlook: its words for each, and the loader's.
_SAME_FAULT = {
    r"('.*') has already been added": r"more than one task with id \1",
    r"requires max_active_runs <= (\d+)": r"allows at most \1",
    "exactly one (terminal )?task": "has to end in exactly one task",
    "Nested loops": "loops cannot be nested",
    "inside a mapped task group": "cannot be inside mapped task group",
    "cannot be a Dag result": "cannot be a Dag result",
}


def run_loader(written: SerializedDag) -> str:
    """Change the Dag in place as the Dag processor would, and return why it rejects the Dag, if it does."""
    DagSerialization.fill_config_defaults(written)
    normalize_loops = _normalize_loops()
    try:
        dag = DagSerialization.validate_serialized_dag(written)
        if normalize_loops:
            normalize_loops(written, dag)
    except Exception as error:
        if isinstance(error, MemoryError) or raised_here(error):
            raise
        return type_and_message(error)
    return ""


@cache
def _normalize_loops() -> Callable[[SerializedDag, Any], None] | None:
    """The step that checks loops and moves their outgoing edges to the gate. Airflow 3.4 has none."""
    module = "airflow.dag_processing.loop_checks"
    return import_module(module).normalize_loops if find_spec(module) else None


def rejection_of(case: DagEntry, refusal: str) -> str:
    """What the loader says of an invalid case that an SDK writes unchecked. Empty if it would take the Dag.

    ``refusal`` is why Python refuses the case.
    """
    try:
        with attrs.validators.disabled():
            dag = Builder(case).build()
        # Unlike `to_dict`, this does not check the schema.
        unchecked = json.loads(json.dumps(DagSerialization.serialize_dag(dag)))
    except Exception:
        for pythons_words, loaders_words in _SAME_FAULT.items():
            if found := re.search(pythons_words, refusal):
                return found.expand(loaders_words)
        return ""
    return run_loader({"__version": DagSerialization.SERIALIZER_VERSION, "dag": unchecked})
