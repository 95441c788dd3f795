"""The files of a Dags folder, found by Airflow's own importers. This takes Airflow 3.4 or later."""

import json
import os
from pathlib import Path

from airflow.configuration import conf
from airflow.dag_processing.bundles.local import LocalDagBundle
from airflow.sdk.coordinators._dag_importer import CoordinatorDagImporter
from airflow.sdk.importers import DagImportError, get_importer_registry, reset_importer_registry

from ..models.diff import DagFile, ListReply, ListRequest
from .python_file import add_yaml_importer
from .team_airflow import BUNDLE_NAME, COORDINATORS, let_import_from


def list_files(request: ListRequest) -> ListReply:
    root = request["folder"]
    let_import_from([root, *request["surroundings"]["import_paths"]])
    coordinators = {classpath: {"classpath": classpath} for classpath in COORDINATORS.values()}
    os.environ["AIRFLOW__SDK__COORDINATORS"] = json.dumps(coordinators)
    reset_importer_registry()
    registry = get_importer_registry(BUNDLE_NAME)
    add_yaml_importer(registry)
    safe_mode = conf.getboolean("core", "dag_discovery_safe_mode")
    files: dict[str, DagFile] = {}
    errors = []
    for importer, item in registry.list_dag_definitions(
        LocalDagBundle(name=BUNDLE_NAME, path=root), safe_mode=safe_mode
    ):
        if isinstance(item, DagImportError):
            errors.append(f"{item.source_reference}: {item.message}")
        else:
            path = _enclosing_file(Path(root, item.get_relative_loc(Path(root))))
            is_bundle = isinstance(importer, CoordinatorDagImporter)
            files[path] = {"path": path, "root": root, "is_bundle": is_bundle}
    return {"files": [files[path] for path in sorted(files)], "import_errors": errors}


def _enclosing_file(path: Path) -> str:
    """The file itself, or the archive that it is a member of."""
    return str(next((each for each in path.parents if each.is_file()), path))
