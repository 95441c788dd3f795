"""Running jobs side by side. Airflow starts once, and each lane is a fork with a database of its own."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import islice
from pathlib import Path

import airflow.sdk.execution_time.task_runner  # noqa: F401  Each Python task would import it anew.
from airflow.listeners.listener import get_listener_manager

from .. import Json
from . import api, coordinator, database  # noqa: F401  So would each lane.
from .scheduling import run_job

_finished: Iterator[tuple[str, Json]]


def start(request: Json) -> None:
    """Take on the jobs in ``folders``, in that order, in ``lanes`` processes."""
    global _finished
    gc.disable()
    database.create_template()
    get_listener_manager()
    api.prepare()
    gc.freeze()
    gc.enable()
    _finished = _run_all(iter(request["folders"]), request["lanes"])


def next_finished(_: None) -> tuple[str, Json]:
    """The folder of the next job to finish, and what it left in the database."""
    return next(_finished)


def _run_all(waiting: Iterator[str], lanes: int) -> Iterator[tuple[str, Json]]:
    with ProcessPoolExecutor(lanes, multiprocessing.get_context("fork"), _open_lane) as pool:
        running: dict[Future[Json], str] = {}
        while True:
            for folder in islice(waiting, 2 * lanes - len(running)):
                running[pool.submit(run_job, folder)] = folder
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            yield running.pop(done), done.result()


def _open_lane() -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A probe inherits stdin, and must not read our requests.
    database.use_file(Path.cwd() / f"lane-{os.getpid()}.db")
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
