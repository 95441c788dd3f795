"""The coordinator of every queue. It hands a task its steps, and starts it in Python or in the SDK."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from airflow.sdk._shared.module_loading import import_string
from airflow.sdk.coordinators._subprocess import SubprocessCoordinator
from airflow.sdk.execution_time.coordinator import BaseCoordinator, get_coordinator_manager

from ..models.runtime import (
    HARNESS_STEP_KEYS,
    JOURNAL_FILE,
    PACKED_BUNDLE,
    STEPS_FILE,
    Probe,
    Step,
    steps_of_launch,
)
from ..models.variables import set_aside_variables
from .job_files import JOURNAL_VARIABLE, STEPS_VARIABLE, count_launches, read_job, task_folder
from .recorders import recording
from .supervisor_hooks import SupervisorHooks
from .time_limit import MAX_STRETCH
from .wire import Wire

_PYTHON_TIMEOUT = 120


class ProbeCoordinator(BaseCoordinator):
    def execute_task(self, *, what: Any, **details: Any) -> Any:
        job = read_job(what.run_id)
        task, probe = job["tasks"][what.task_id], job["probe"]
        number = count_launches(what) + 1
        folder = task_folder(what) / str(number)
        steps = steps_of_launch(task, number)
        with contextlib.ExitStack() as launch:
            if task["python"] or probe is None:
                coordinator = get_coordinator_manager().for_queue("python")
                timeout: float = _PYTHON_TIMEOUT
                troubles = []
            else:
                coordinator = _sdk_coordinator(probe, packed=job["packed"])
                timeout, troubles = probe["timeout"], job["wire"]
                launch.enter_context(probe_folder_and_variables(probe))
            launch.enter_context(recording(job, task_folder(what)))
            launch.enter_context(probe_files(folder, steps))
            launch.enter_context(SupervisorHooks(folder, steps, timeout, Wire(troubles), job["secrets"]))
            return coordinator.execute_task(what=what, **details)


@contextlib.contextmanager
def probe_folder_and_variables(probe: Probe) -> Iterator[None]:
    """The folder and the variables in which an SDK's runtime starts."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(probe["cwd"]))
        stack.callback(time.tzset)  # The probe's zone must not linger for a later Python task.
        stack.enter_context(patch.dict(os.environ, set_aside_variables() | probe["variables"]))
        yield


@contextlib.contextmanager
def probe_files(folder: Path, steps: list[Step]) -> Iterator[None]:
    """Write the steps and an empty journal, and name both in the environment."""
    for_probe = [
        {key: value for key, value in step.items() if key not in HARNESS_STEP_KEYS} for step in steps
    ]
    folder.mkdir(parents=True)
    (folder / STEPS_FILE).write_text(json.dumps(for_probe))
    (folder / JOURNAL_FILE).touch()
    variables = {STEPS_VARIABLE: str(folder / STEPS_FILE), JOURNAL_VARIABLE: str(folder / JOURNAL_FILE)}
    with patch.dict(os.environ, variables):
        yield


def _sdk_coordinator(probe: Probe, *, packed: bool) -> BaseCoordinator:
    """Airflow's own coordinator for the packed bundle, or else one that just starts the probe's command."""
    options = {"task_startup_timeout": 2 * MAX_STRETCH * probe["timeout"]}  # Our own limit comes first.
    if packed and (bundle := probe["bundle"]):
        coordinator_class = import_string(bundle["coordinator"])
        return coordinator_class(task_handler_bundle_name=PACKED_BUNDLE, **(options | bundle["options"]))

    class CommandCoordinator(SubprocessCoordinator):
        def _build_execute_task_command(self, *, what: Any) -> tuple[list[str], str]:
            return probe["command"], probe["supervisor_schema_version"]

    return CommandCoordinator(**options)
