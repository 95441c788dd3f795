"""The coordinator of every queue: it hands a task its steps, and starts it under watch."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from airflow.sdk._shared.module_loading import import_string
from airflow.sdk.coordinators._subprocess import SubprocessCoordinator
from airflow.sdk.execution_time.coordinator import BaseCoordinator, get_coordinator_manager

from .. import Json
from .folders import JOURNAL, STEPS, launches, read_job, task_folder
from .watching import Watch

#: The Dag bundle that holds the SDK's packed artifact, and nothing else.
PACKED = "packed"
_PYTHON_TIMEOUT = 120
#: The same on every machine, and far from UTC, so that a runtime that takes local time for UTC shows it.
_TIME_ZONE = "Asia/Tokyo"


class ProbeCoordinator(BaseCoordinator):
    def execute_task(self, *, what: Any, **details: Any) -> Any:
        job = read_job(what.run_id)
        spec = job["tasks"][what.task_id]
        number = len(launches(what)) + 1
        # A scheduler may launch a task more often than the scenario foresees.
        steps = spec["launches"][min(number, len(spec["launches"])) - 1]
        folder = task_folder(what) / str(number)
        timeout = _PYTHON_TIMEOUT if spec["python"] else job["probe"]["timeout"]
        coordinator = (
            get_coordinator_manager().for_queue("python") if spec["python"] else _coordinator_of(job)
        )
        place = contextlib.chdir("." if spec["python"] else job["probe"]["cwd"])
        with _staged(folder, steps), place, Watch(folder, steps, timeout):
            return coordinator.execute_task(what=what, **details)


@contextlib.contextmanager
def _staged(folder: Path, steps: list[Json]) -> Iterator[None]:
    folder.mkdir(parents=True)
    for_probe = [{key: value for key, value in step.items() if key != "interrupt"} for step in steps]
    (folder / "steps.json").write_text(json.dumps(for_probe))
    (folder / "journal").touch()
    variables = {STEPS: str(folder / "steps.json"), JOURNAL: str(folder / "journal"), "TZ": _TIME_ZONE}
    with patch.dict(os.environ, variables):
        yield


def _coordinator_of(job: Json) -> BaseCoordinator:
    probe = job["probe"]
    patience = {"task_startup_timeout": probe["timeout"]}
    if job["packed"]:
        airflows_own = import_string(probe["bundle"]["coordinator"])
        return airflows_own(task_handler_bundle_name=PACKED, **patience | probe["bundle"]["options"])

    class Command(SubprocessCoordinator):
        def _build_execute_task_command(self, *, what: Any) -> tuple[list[str], str]:
            return probe["command"], probe["supervisor_schema_version"]

    return Command(**patience)
