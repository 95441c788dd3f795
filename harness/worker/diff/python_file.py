"""A Dag file in Python or YAML, imported and serialized as Airflow's Dag processor does it.

Unlike a bundle, it may be parsed by the team's own Airflow, which is 3.2 or later.
"""

import os
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest import mock

from airflow.dag_processing import dagbag
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG
from airflow.serialization.serialized_objects import DagSerialization
from airflow.utils.file import iter_airflow_imports

from .. import Json
from ..models.diff import DagFile, ParsedDag, Surroundings
from .operators import note_assignments, read_operators
from .stand_ins import stand_in_for
from .team_airflow import BUNDLE_NAME, Secrets, any_executor, apply_cluster_policies, let_import_from

try:
    from airflow.sdk.importers import python_importer
except ImportError:  # Before 3.4.
    from airflow.dag_processing.importers import python_importer

_PROCESS_VARIABLES = {
    "_AIRFLOW_PROCESS_CONTEXT": "client",
    # Airflow stores only the start of a long template field, but the task gets all of it.
    "AIRFLOW__CORE__MAX_TEMPLATED_FIELD_LENGTH": str(sys.maxsize),
}
#: Airflow imports these on demand, for nearly every Dag. That would be half the cost of a small file.
_USUAL_MODULES = (
    "airflow.providers.standard.operators.empty",
    "airflow.providers.standard.sensors.external_task",
    "airflow.sdk.definitions.decorators",
    "airflow.timetables.trigger",
)


def prepare(file: DagFile) -> None:
    """Before the fork, import the parts of Airflow that a file names, as the Dag processor does."""
    _warm_up()
    with suppress(Exception):  # Here and below, the parse will say what is wrong.
        _import_each(iter_airflow_imports(file["path"]))


@cache
def _warm_up() -> None:
    """Fill the caches that every fork would otherwise fill for itself.

    No task is serialized. That might load the team's plugins before they can import from a Dags folder.
    """
    _import_each(_USUAL_MODULES)
    with suppress(Exception):
        dag = DAG("warm_up", schedule="0 1 * * 1", start_date=datetime(2026, 1, 1))
        DagSerialization.to_dict(dag)
        PythonOperator(task_id="a", python_callable=_warm_up, dag=dag)
        read_operators(dag, [{"task_id": "a"}])


def _import_each(names: Iterable[str]) -> None:
    for name in names:
        with suppress(Exception):
            import_module(name)


def parse(file: DagFile, surroundings: Surroundings, secrets: Secrets) -> tuple[list[ParsedDag], list[str]]:
    """The file's Dags and import errors. This changes the process for good."""
    path = Path(file["path"])
    os.environ |= _PROCESS_VARIABLES
    let_import_from([file["root"], *surroundings["import_paths"]])
    stand_in_for(surroundings["stand_ins"])
    secrets.serve_this_process()
    apply_cluster_policies(surroundings["local_settings"])
    note_assignments()
    if path.suffix.lower() in (".yaml", ".yml"):
        add_yaml_importer(dagbag.get_importer_registry(BUNDLE_NAME))
    bag = dagbag.BundleDagBag(
        path, bundle_path=Path(file["root"]), bundle_name=BUNDLE_NAME, collect_dags=False
    )
    # Airflow would log each import error, amid what the file itself logs.
    bag._log = python_importer.log = mock.Mock()
    # Airflow names the module after its path, and that name gets into the Dag.
    same_name = mock.patch.object(python_importer, "get_unique_dag_module_name", return_value="dag_file")
    with any_executor(), same_name:
        # A Dag that changed after its `with` block is listed twice.
        dags = {id(dag): dag for dag in bag.process_file(str(path), safe_mode=False)}.values()
    parsed, errors = [], list(bag.import_errors.values())
    for dag in sorted(dags, key=lambda dag: dag.dag_id):
        try:
            parsed.append(_serialize(dag))
        except Exception as error:
            errors.append("".join(traceback.format_exception_only(error)).strip())
    return parsed, errors


def add_yaml_importer(registry: Any) -> None:
    """Airflow has this importer since 3.4, and leaves it to each team to turn it on."""
    from airflow.sdk.importers.yaml_importer import YamlDagImporter

    class SniffingImporter(YamlDagImporter):
        def might_contain_dag(self, definition: Any, safe_mode: bool) -> Any:
            return super().might_contain_dag(definition, True)  # Most YAML files are no Dags.

    if not registry.can_handle("dag.yaml"):
        registry.register(SniffingImporter())


def _serialize(dag: Any) -> ParsedDag:
    serialized: Json = DagSerialization.to_dict(dag)
    tasks = [task["__var"] for task in serialized["dag"]["tasks"]]
    for task in tasks:
        # A template field of this name would pass for an SDK's mark. It is compared as an option instead.
        task.pop("language", None)
    return {"serialized": serialized, "operators": read_operators(dag, tasks)}
