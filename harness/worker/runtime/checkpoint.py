"""A checkpoint: all that a job has done before the SDK's first launch, so that a later run can start there.

That is the parse of its Dag, the start of its run, and its set-up tasks. The SDK has no part in any of it.
The harness keeps the file in its cache, and puts it into the folder of the same job in a later run.
"""

import base64
import pickle
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypedDict

from ..models.runtime import CHECKPOINT_FILE, Place
from . import database
from .job_files import job_folder

#: The state of each task instance after each of its launches.
States = dict[Place, list[str]]

#: How a date stands in SQLite, in UTC.
_DATE_FORMAT = "%Y-%m-%d %H:%M:%S.%f"
_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}")


class _Checkpoint(TypedDict):
    began: datetime
    saved: datetime
    rows: database.Snapshot
    #: Those of the set-up tasks, by their path in the job's folder.
    files: dict[Path, bytes]
    states: States


def save(states: States, began: datetime) -> None:
    folder = job_folder()
    files = {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/**/*") if path.is_file()}
    checkpoint = _Checkpoint(
        began=began, saved=datetime.now(UTC), rows=database.snapshot(), files=files, states=states
    )
    (folder / CHECKPOINT_FILE).write_bytes(base64.b64encode(pickle.dumps(checkpoint)))


def restore() -> States | None:
    """Put the database and the job's folder at the checkpoint, if the job has one."""
    folder = job_folder()
    if not (folder / CHECKPOINT_FILE).exists():
        return None
    checkpoint: _Checkpoint = pickle.loads(base64.b64decode((folder / CHECKPOINT_FILE).read_bytes()))
    database.restore(_as_of_now(checkpoint))
    for path, content in checkpoint["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return checkpoint["states"]


def _as_of_now(checkpoint: _Checkpoint) -> database.Snapshot:
    """Its rows, as if the job had just begun. The dates that a scenario gives stay as they are."""
    age = datetime.now(UTC) - checkpoint["saved"]

    def moved(value: Any) -> Any:
        if isinstance(value, str) and _DATE.fullmatch(value):
            date = datetime.fromisoformat(value).replace(tzinfo=UTC)
            if checkpoint["began"] <= date <= checkpoint["saved"]:
                return (date + age).strftime(_DATE_FORMAT)
        return value

    return {table: [list(map(moved, row)) for row in rows] for table, rows in checkpoint["rows"].items()}
