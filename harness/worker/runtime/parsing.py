"""Having Airflow's own coordinator parse an SDK's packed bundle, as the Dag processor does."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.collection import update_dag_parsing_results_in_db
from airflow.models.serialized_dag import SerializedDagModel
from airflow.sdk.coordinators._dag_importer import find_claiming_importer
from airflow.sdk.importers import FilesystemDagDefinition
from airflow.serialization.serialized_objects import DagSerialization

from ..diff.bundle import parse_in_place
from ..models.parses import PARSE_FOLDER, PARSES_FILE, PROBE_FOLDER, DagVersion, Parse, Parses
from ..models.runtime import PACKED_BUNDLE, Probe
from ..models.serialization import SerializedDag
from .coordinator import probe_files, probe_folder_and_variables
from .job_files import job_folder
from .time_limit import TimeLimit, kill_descendants


def parse_twice(probe: Probe, session: Any) -> None:
    """Store the Dags and import errors of the first parse, and write down both for the harness."""
    os.environ["AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT"] = "0"  # Our own limit allows for a slow machine.
    folder = job_folder() / PARSE_FOLDER
    with probe_folder_and_variables(probe), probe_files(folder / PROBE_FOLDER, []):
        first, results = _parse_bundle(probe)
        second = _parse_bundle(probe)[0] if first["dags"] else None
    for result in results:
        first["import_errors"] += _store(result, session)
    empty: SerializedDag = {"dag": {}}
    DagSerialization.fill_config_defaults(empty)
    parses = Parses(first=first, second=second, config_defaults=empty["dag"])
    (folder / PARSES_FILE).write_text(json.dumps(parses, default=repr))


def _parse_bundle(probe: Probe) -> tuple[Parse, list[Any]]:
    """What all the bundle's files give, and Airflow's own result for each."""
    root = DagBundlesManager().get_bundle(PACKED_BUNDLE).path
    parse, results = Parse(dags={}, import_errors=[], output=[]), []

    def stop_runtime() -> None:
        parse["import_errors"].append("The runtime did not finish the parse in time (see --timeout).")
        kill_descendants()

    for path in _dag_files(root):
        with TimeLimit(probe["timeout"], stop_runtime):
            result, output = parse_in_place(path, root, PACKED_BUNDLE)
        results.append(result)
        parse["import_errors"] += (result.import_errors or {}).values()
        parse["output"] += output
        for dag in result.serialized_dags:
            data = json.loads(json.dumps(dag.data, default=repr))
            parse["dags"][dag.dag_id] = DagVersion(
                serialized=data, hash=SerializedDagModel.hash(data), file=str(path.relative_to(root))
            )
    if not results:
        parse["import_errors"].append("Airflow's coordinator takes none of its files for a bundle.")
    return parse, results


def _dag_files(root: Path) -> Iterator[Path]:
    """Those that the Dag processor would parse. A library beside a jar is none."""
    for path in sorted(filter(Path.is_file, root.rglob("*"))):
        importer = find_claiming_importer(path, PACKED_BUNDLE)
        if importer and importer.might_contain_dag(FilesystemDagDefinition(path), safe_mode=True):
            yield path


def _store(result: Any, session: Any) -> list[str]:
    """Write a parse's result to the database. A Dag may be refused even now: this returns why."""
    given = {(PACKED_BUNDLE, path): error for path, error in (result.import_errors or {}).items()}
    errors = dict(given)
    update_dag_parsing_results_in_db(
        PACKED_BUNDLE,
        None,
        result.serialized_dags,
        errors,
        None,
        set(),
        session,
        dag_source_codes=result.dag_source_codes,
    )
    return [error for error in errors.values() if error not in given.values()]
