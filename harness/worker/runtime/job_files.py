"""Finding and writing the files of a job. ``models/runtime.py`` shows the layout of its folder."""

import json
import os
from pathlib import Path
from typing import Any

from ..models.runtime import (
    EVENTS_FILE,
    EXIT_FILE,
    JOB_FILE,
    JOB_VARIABLE,
    STEPS_FILE,
    Event,
    EventSource,
    JobSpec,
    LaunchExit,
)

#: They tell a probe where its two files are.
STEPS_VARIABLE = "SDK_CONFORMANCE_STEPS"
JOURNAL_VARIABLE = "SDK_CONFORMANCE_JOURNAL"


def job_folder(run_id: str | None = None) -> Path:
    """The folder of the job with this Dag run, or else of the job whose Dag is deployed."""
    deployed = Path(os.environ[JOB_VARIABLE])
    return deployed.with_name(run_id) if run_id else deployed


def read_job(run_id: str | None = None) -> JobSpec:
    job: JobSpec = json.loads((job_folder(run_id) / JOB_FILE).read_bytes())
    return job


def task_folder(ti: Any) -> Path:
    return job_folder(ti.run_id) / f"{ti.task_id}.{ti.map_index}"


def count_launches(ti: Any) -> int:
    """How often this task instance has been launched so far."""
    return len(list(task_folder(ti).glob(f"*/{STEPS_FILE}")))


def launch_exits() -> list[LaunchExit]:
    """How each launch of the deployed job has ended."""
    return [json.loads(path.read_bytes()) for path in job_folder().glob(f"*/*/{EXIT_FILE}")]


def write_exit(launch_folder: Path, launch_exit: LaunchExit) -> None:
    draft = launch_folder / "draft"
    draft.write_text(json.dumps(launch_exit))
    draft.replace(launch_folder / EXIT_FILE)


def record_event(task_folder: Path, source: EventSource, event: str) -> None:
    append_line(task_folder / EVENTS_FILE, Event(source=source, event=event))


def append_line(path: Path, value: object) -> None:
    with path.open("a") as file:
        print(json.dumps(value), file=file)
