"""A case in, the Dag that this Airflow writes for it out."""

import json
from functools import cache
from typing import Any

from airflow import sdk
from airflow.serialization.serialized_objects import DagSerialization, OperatorSerialization

from ..generated_functions import make_handler
from ..models.serialization import SerializedDag
from .build import Builder


def serialize(builder: Builder) -> SerializedDag:
    """The built Dag as plain JSON, with each handler's task marked and bound as a stub is."""
    written = DagSerialization.to_dict(builder.dag)
    for task in written["dag"]["tasks"]:
        fields = task["__var"]
        if (arguments := builder.arguments.get(fields["task_id"])) is not None:
            fields.update(_stub_fields(arguments))
    plain: SerializedDag = json.loads(json.dumps(written))
    return plain


def _stub_fields(arguments: dict[str, Any]) -> dict[str, Any]:
    """What ``@task.stub`` writes for a task with these arguments."""
    stub = _stub(tuple(arguments))
    # Plain assignment would draw an edge from each upstream task to the stub.
    vars(stub)["op_args"] = tuple(arguments.values())
    written = OperatorSerialization.serialize_operator(stub)
    return {key: written[key] for key in ("is_stub", "_arg_bindings") if key in written}


@cache
def _stub(parameters: tuple[str, ...]) -> Any:
    """A stub task with these parameters. Making one is slow, so all such tasks share it."""
    with sdk.DAG("stubs"):
        return sdk.task.stub(make_handler(parameters))(*[None] * len(parameters)).operator
