"""The runtime service, which runs jobs side by side. ``harness/runtime/pool.py`` is its client.

Airflow starts once, and runs the first job. That fills the caches of its API and of its database layer.
Each process of the pool is then a fork of it, with a database of its own.
"""

import gc
import multiprocessing
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path

import airflow.sdk.execution_time.task_runner  # noqa: F401  Each Python task would import it anew.
from airflow import settings
from airflow.listeners.listener import get_listener_manager

from ..models.runtime import FinishedJob, JobQueue, JobReply, StartRequest
from . import api, database
from .scheduling import run_job

_finished: Iterator[FinishedJob]
#: What a process of the pool keeps open for as long as it lives.
_for_life = ExitStack()


def save_empty_database(path: str) -> None:
    database.save_empty(Path(path))


def start(request: StartRequest) -> None:
    """Take on the jobs. None runs before ``next_finished`` is called."""
    global _finished
    database.use_copies_of(Path(request["empty_database"]))
    get_listener_manager()
    _finished = _run_all(request)


def next_finished(_: None) -> FinishedJob:
    """Wait for the next job to finish."""
    return next(_finished)


def _run_all(request: StartRequest) -> Iterator[FinishedJob]:
    with api.serving():
        for folder in request["first"]:
            with _without_stdin():
                reply = run_job(folder)
            yield {"folder": folder, "reply": reply}
    settings.engine.dispose()
    gc.freeze()  # A collection would touch, and so copy, the memory that the forks share.
    yield from _run_in_forks(request["queues"])


def _run_in_forks(queues: list[JobQueue]) -> Iterator[FinishedJob]:
    with ExitStack() as pools:
        folders: dict[Future[JobReply], str] = {}
        for queue in queues:
            pool = ProcessPoolExecutor(queue["processes"], multiprocessing.get_context("fork"), _prepare_fork)
            pools.enter_context(pool)
            folders |= {pool.submit(run_job, folder): folder for folder in queue["folders"]}
        for done in as_completed(folders):
            yield {"folder": folders[done], "reply": done.result()}


def _prepare_fork() -> None:
    _for_life.enter_context(_without_stdin())
    _for_life.enter_context(api.serving())
    threading.Thread(target=_exit_with_parent, daemon=True).start()


@contextmanager
def _without_stdin() -> Iterator[None]:
    """A probe inherits stdin, and must not read the harness's requests."""
    requests = os.dup(0)
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
    try:
        yield
    finally:
        os.dup2(requests, 0)
        os.close(requests)


def _exit_with_parent() -> None:
    """Else this fork would hold the pipe of replies open, and the harness would wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
