"""The folder of a job, through which the harness, the supervisor and the probe tell each other things.

``job.json`` is the job. Each task instance has a folder, ``<task id>.<map index>``, with ``task.log``,
``heard`` and, for each launch, ``<number>/steps.json``, ``journal`` and ``ending.json``.
"""

import json
import os
from pathlib import Path
from typing import Any

from .. import Json

#: Names the folder of the job whose Dag is deployed. The other runs of that Dag have theirs beside it.
JOB = "SDK_CONFORMANCE_JOB"
#: What a probe is told.
STEPS, JOURNAL = "SDK_CONFORMANCE_STEPS", "SDK_CONFORMANCE_JOURNAL"


def job_folder(run_id: str | None = None) -> Path:
    deployed = Path(os.environ[JOB])
    return deployed.with_name(run_id) if run_id else deployed


def read_job(run_id: str | None = None) -> Json:
    job: Json = json.loads((job_folder(run_id) / "job.json").read_bytes())
    return job


def task_folder(ti: Any) -> Path:
    return job_folder(ti.run_id) / f"{ti.task_id}.{ti.map_index}"


def launches(ti: Any) -> list[Path]:
    return sorted(task_folder(ti).glob("*/steps.json"))


def append_line(path: Path, value: object) -> None:
    with path.open("a") as file:
        print(json.dumps(value), file=file)
