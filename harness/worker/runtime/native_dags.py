"""Deploying a job's native Dags: the SDK's from its bundle, or Python's from the Dag file."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from airflow.configuration import conf
from airflow.models.errors import ParseImportError
from airflow.models.serialized_dag import SerializedDagModel
from airflow.sdk.execution_time.coordinator import reset_coordinator_manager
from airflow.utils.session import create_session
from sqlalchemy import select

from ..models.parses import DAGS_FILE, PARSE_FOLDER
from ..models.runtime import DEPLOYMENT, JobSpec, StoredEffect, stored_effect
from . import database
from .job_files import job_folder

#: Names the cases that a probe is to declare.
DAGS_VARIABLE = "SDK_CONFORMANCE_DAGS"


@contextmanager
def deployed(job: JobSpec) -> Iterator[Any]:
    """For a job that has a parse: the Dag to run, or None if the SDK's bundle has not given it.

    It sets environment variables, which the caller must put back.
    """
    try:
        if job["dags"]:
            yield _deploy_native(job)
        else:
            stubs = database.deploy(job)
            _parse_bundle(job)
            yield stubs
    finally:
        reset_coordinator_manager()


def _deploy_native(job: JobSpec) -> Any:
    database.reset()
    database.add_secrets(job)
    dag_id = job["dags"][0]["dag_id"]
    if job["probe"]:
        os.environ[DAGS_VARIABLE] = str(job_folder() / PARSE_FOLDER / DAGS_FILE)
        _parse_bundle(job)
        dag = SerializedDagModel.get_dag(dag_id)
    else:
        dag = database.parse_dag_file(dag_id)
    if dag:
        _route_to_probe(task.queue for task in dag.tasks)
    return dag


def _parse_bundle(job: JobSpec) -> None:
    if (probe := job["probe"]) and (bundle := probe["bundle"]):
        from .parsing import parse_twice  # Most runs of a few scenarios do without its imports.

        _add_to_setting(
            "coordinators", {"bundle": {"classpath": bundle["coordinator"], "kwargs": bundle["options"]}}
        )
        with create_session() as session:
            parse_twice(probe, session)


def _route_to_probe(queues: Iterable[str]) -> None:
    _add_to_setting("queue_to_coordinator", dict.fromkeys(queues, "probe"))


def _add_to_setting(option: str, entries: dict[str, Any]) -> None:
    os.environ[f"AIRFLOW__SDK__{option.upper()}"] = json.dumps(conf.getjson("sdk", option) | entries)
    reset_coordinator_manager()


def parse_effects() -> list[StoredEffect]:
    """Which Dags Airflow has, and whether it shows an import error."""
    with create_session() as session:
        dag_ids = sorted(session.scalars(select(SerializedDagModel.dag_id)))
        has_error = session.scalar(select(ParseImportError.id)) is not None
    return [stored_effect(DEPLOYMENT, "dags", dag_ids), stored_effect(DEPLOYMENT, "import_error", has_error)]
