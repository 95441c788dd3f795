"""A packed bundle, parsed by Airflow's own coordinator over its parse protocol."""

import json
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from unittest import mock

import structlog
from airflow.dag_processing.lang_sdk_processor import LangSDKDagFileProcessorProcess
from airflow.sdk.coordinators.java.coordinator import _find_jars, _JarMetadata
from airflow.sdk.execution_time import comms
from airflow.sdk.execution_time.coordinator import reset_coordinator_manager

from ..models.diff import DagFile, ParsedDag
from .team_airflow import BUNDLE_NAME, COORDINATORS, Secrets, any_executor


class _LastLines:
    """A structlog processor that keeps the end of what the bundle prints and logs."""

    def __init__(self) -> None:
        self._streams = {name: deque[str](maxlen=30) for name in ("log", "stdout", "stderr")}

    @property
    def lines(self) -> list[str]:
        """Stream by stream, since across sockets the order of arrival is chance."""
        return [line for stream in self._streams.values() for line in stream]

    def __call__(self, logger: object, level: str, event: Mapping[str, Any]) -> Any:
        if level != "debug":
            name = str(event.get("logger")).rpartition(".")[2]
            self._streams.get(name, self._streams["log"]).append(str(event.get("event"))[:1000])
        raise structlog.DropEvent


def parse(file: DagFile, secrets: Secrets) -> tuple[list[ParsedDag], list[str]]:
    """The bundle's Dags and import errors."""
    path = Path(file["path"])
    os.environ["AIRFLOW__SDK__COORDINATORS"] = json.dumps({"only": {"classpath": COORDINATORS[path.suffix]}})
    reset_coordinator_manager()
    runnable = _make_runnable(path)
    with _serving_from(secrets):
        result, output = parse_in_place(runnable, runnable.parent, BUNDLE_NAME)
    errors = [
        error.replace(str(runnable.parent), str(path.parent))
        for error in (result.import_errors or {}).values()
    ]
    if errors and not result.serialized_dags:
        errors = [_with_output("\n".join(errors), output)]
    return [{"serialized": dag.data, "operators": {}} for dag in result.serialized_dags], errors


def parse_in_place(path: Path, bundle_path: Path, bundle_name: str) -> tuple[Any, list[str]]:
    """Airflow's result for a file of a Dag bundle, and the end of what the runtime printed and logged."""
    output = _LastLines()
    with any_executor():
        result = LangSDKDagFileProcessorProcess.run(
            path=path,
            bundle_path=bundle_path,
            bundle_name=bundle_name,
            dag_file_rel_path=str(path.relative_to(bundle_path)),
            logger=structlog.wrap_logger(None, processors=[output]).bind(),
        )
    return result, output.lines


def _serving_from(secrets: Secrets) -> AbstractContextManager[object]:
    """Outside the Dag processor, Airflow would deny a bundle's request for a Variable or a Connection."""
    handle_other = LangSDKDagFileProcessorProcess._handle_request

    def handle(process: Any, message: Any, log: object, req_id: int) -> None:
        if not isinstance(message, comms.GetVariable | comms.GetConnection):
            handle_other(process, message, log, req_id)
        elif isinstance(reply := secrets.send(message), comms.ErrorResponse):
            process.send_msg(None, request_id=req_id, error=reply)
        else:
            process.send_msg(reply, request_id=req_id, by_alias=True)

    return mock.patch.object(LangSDKDagFileProcessorProcess, "_handle_request", handle)


def _with_output(error: str, output: Iterable[str]) -> str:
    """The error, followed by the lines of the bundle's output that it does not hold already."""
    said = error.splitlines()
    return "\n".join([error, *(line for line in output if line not in said)])


def _make_runnable(path: Path) -> Path:
    """The bundle in a place where Airflow can run it, and changes nothing of the user's."""
    if path.suffix == ".jar":
        return _beside_its_libraries(path)
    if path.suffix or os.access(path, os.X_OK):
        return path
    return Path(shutil.copy(path, _new_folder()))  # Airflow will make it executable.


def _beside_its_libraries(jar: Path) -> Path:
    """Airflow puts every jar below the folder on the classpath, and rejects two builds of one program."""
    folder, main_class = _new_folder(), _main_class(jar)
    for found in _find_jars([jar.parent]):
        if found == jar or not main_class or _main_class(found) != main_class:
            link = folder / found.relative_to(jar.parent)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(found)
    return folder / jar.name


def _main_class(jar: Path) -> str | None:
    metadata = _JarMetadata.from_jar(jar)
    return metadata.main_class if metadata else None


def _new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=os.environ["AIRFLOW_HOME"]))
