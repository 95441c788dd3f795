"""The client of the worker's runtime service, which runs jobs side by side under Airflow's supervisor."""

import math
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

import msgspec

from harness._support import cache
from harness._support.parallel import CORES
from harness.reference.process import Worker, replies_namespace
from harness.reference.select import Airflow
from harness.runtime.deployment import configure
from harness.runtime.job import Job
from harness.worker.models.runtime import FinishedJob, JobQueue, JobReply, Place, StartRequest

#: For the jobs that keep a core busy.
MAX_PROCESSES = min(CORES, 8)
#: Jobs that mostly wait have processes of their own, so that they hold up neither the others nor each other.
MAX_WAITING_PROCESSES = 8
#: From this many seconds of waiting, a job is one of those.
_LONG_WAIT = 1
#: A fork takes a moment to warm up, which fewer jobs would not repay.
_JOBS_PER_PROCESS = 3
#: About how long a job takes that does not wait, in seconds.
_USUAL_TIME = 0.25


def run_in_pool(jobs: Sequence[Job], airflow: Airflow, deployed: Path) -> Generator[tuple[Job, JobReply]]:
    """Each job as it finishes, with what Airflow has stored. The first finishes before any other starts."""
    by_folder = {str(job.folder): job for job in jobs}
    first = jobs if len(jobs) <= 2 else jobs[:1]
    with Worker(airflow, "runtime.pool", configure(deployed)) as worker:
        request = StartRequest(
            empty_database=str(_empty_database(airflow, worker)),
            first=_folders(first),
            queues=list(_queues(jobs[len(first) :])),
        )
        worker.call("start", request)
        for _ in jobs:
            finished = _next_finished(worker)
            yield by_folder[finished["folder"]], finished["reply"]


def _empty_database(airflow: Airflow, worker: Worker) -> Path:
    def build(folder: Path) -> None:
        worker.call("save_empty_database", str(folder / "airflow.db"))

    return cache.cached_dir("database", replies_namespace(airflow), build, prune=True) / "airflow.db"


def _queues(jobs: Sequence[Job]) -> Iterator[JobQueue]:
    waiting = [job for job in jobs if job.seconds_waiting >= _LONG_WAIT]
    busy = [job for job in jobs if job not in waiting]
    processes = min(MAX_PROCESSES, 1 + len(busy) // _JOBS_PER_PROCESS)
    if waiting:
        waiting.sort(key=lambda job: job.seconds_waiting, reverse=True)
        # Just enough processes that the waits add nothing to what the run takes anyway.
        anyway = max(waiting[0].seconds_waiting, len(busy) * _USUAL_TIME / processes)
        needed = math.ceil(sum(job.seconds_waiting for job in waiting) / anyway)
        yield JobQueue(folders=_folders(waiting), processes=min(MAX_WAITING_PROCESSES, needed))
    if busy:
        yield JobQueue(folders=_folders(busy), processes=processes)


def _folders(jobs: Sequence[Job]) -> list[str]:
    return [str(job.folder) for job in jobs]


def _next_finished(worker: Worker) -> FinishedJob:
    finished: FinishedJob = worker.call("next_finished")
    if "effects" in (reply := finished["reply"]):
        for effect in reply["effects"]:  # JSON has made a list of each place.
            effect["place"] = msgspec.convert(effect["place"], Place)
    return finished
