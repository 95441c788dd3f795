"""The questions that ``ReferenceClient`` asks of the reference."""

import json
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TypeVar

from airflow.configuration import conf
from airflow.exceptions import AirflowConfigException
from airflow.sdk import DAG
from airflow.serialization import serialized_objects
from airflow.serialization.serialized_objects import DagSerialization

from .. import Json
from ..models.cases import DagEntry
from ..models.serialization import HarnessErrorReply, InvalidReply, LoadReply, SerializedDag, ValidReply
from .build import Builder
from .errors import is_refusal, raised_here, type_and_message
from .loader import rejection_of, run_loader
from .schedules import first_runs
from .serialize import serialize

Request = TypeVar("Request")
Reply = TypeVar("Reply")

# Each `>>` hashes the Dag with all its task ids, which takes minutes for a large one. Equal Dags have equal
# ids, so this hash changes no reply.
DAG.__hash__ = lambda dag: hash(dag.dag_id)


def _question(function: Callable[[Request], Reply]) -> Callable[[Request], Reply | HarnessErrorReply]:
    """An error that escapes is the harness's own, unless it comes of a bad setting or of no memory."""

    @wraps(function)
    def guarded(request: Request) -> Reply | HarnessErrorReply:
        try:
            return function(request)
        except (AirflowConfigException, MemoryError):
            raise
        except Exception:
            return {"harness_error": traceback.format_exc(limit=-4)}

    return guarded


@_question
def dag_schema(_: None) -> Json:
    schema: Json = json.loads(Path(serialized_objects.__file__).with_name("schema.json").read_bytes())
    return schema


@_question
def config_defaults(_: None) -> Json:
    """The Dag keys that Airflow fills in from its settings, with the values that it gives them."""
    dag: Json = {}
    DagSerialization.fill_config_defaults({"dag": dag})
    return dag


@_question
def setting_names(_: None) -> list[str]:
    """Every ``section.option`` that this Airflow reads, under a former name too."""
    sections = conf.configuration_description
    names = [f"{section}.{option}" for section in sections for option in sections[section]["options"]]
    return names + [f"{section}.{option}" for section, option, _ in conf.deprecated_options.values()]


@_question
def expected_for(case: DagEntry) -> ValidReply | InvalidReply:
    """The Dag that Python writes for a case; or the error that its author would get instead."""
    try:
        builder = Builder(case)
        builder.build().validate()
        written = serialize(builder)
        DagSerialization.validate_serialized_dag(written)
    except Exception as error:
        if not is_refusal(error, case):
            raise
        refusal = type_and_message(error)
    else:
        return {"dag": written}
    return {"refusal": refusal, "rejection": rejection_of(case, refusal)}


@_question
def load(written: SerializedDag) -> LoadReply:
    """The Dag after Airflow's loader, and why that rejects it, if it does."""
    rejection = run_loader(written)
    return {"dag": written, "rejection": rejection}


@_question
def version_hash(written: SerializedDag) -> str:
    """The hash by which Airflow decides whether a parse has made a new version of a Dag."""
    from airflow.models.serialized_dag import SerializedDagModel

    try:
        return str(SerializedDagModel.hash(written))
    except Exception as error:
        if raised_here(error):
            raise
        return type_and_message(error)  # Airflow can store no version of so malformed a Dag.


@_question
def next_runs(pair: list[SerializedDag]) -> list[list[str]]:
    """The first runs of each of two Dags, from the first one in which they differ."""
    one, other = pair
    return [first_runs(one, other), first_runs(other, one)]
