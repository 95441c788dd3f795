"""Launchers: processes that run an SDK's serializer many times, so that it need not start for each call.

A process cannot change its variables, so each set of them has a launcher of its own.
``docs/calls.md`` has the contract.
"""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness._support import processes
from harness._support.watchdog import run_folder

#: So many launchers stay alive while they wait for a call, which is enough for the corpus.
MAX_IDLE = 16
#: Node never frees a module, so a launcher is started anew after so many calls.
MAX_CALLS = 500


class Launcher:
    """One launcher, which starts at its first call. Only the holder of ``lock`` may use it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        self._folder = Path(tempfile.mkdtemp(dir=run_folder()))
        self._calls = 0

    def empty_folder(self) -> Path:
        """The folder for the next call. It is always the same one, since the launcher's variables name it."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(exist_ok=True)
        return self._folder

    def run(
        self, command: Sequence[str], cwd: Path, variables: Mapping[str, str], timeout: float
    ) -> processes.Finished | None:
        """How one more run of the program ended. None if the launcher died, hung or could not start."""
        if self._calls >= MAX_CALLS:
            self.stop()
        self._calls += 1
        try:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            self.process = self.process or processes.start(command, cwd=cwd, env=variables, **pipes)
            finished = _ask(self.process, timeout)
        except OSError:
            finished = None
        if finished is None:
            self.stop()
        return finished

    def stop(self) -> None:
        process, self.process, self._calls = self.process, None, 0
        if process:
            with process:  # Closes its pipes.
                processes.stop(process)


def _ask(process: subprocess.Popen[bytes], timeout: float) -> processes.Finished | None:
    """The request is a random word, so that nothing which the program prints can pass for the reply."""
    assert process.stdin
    assert process.stdout
    request = secrets.token_hex(16)
    os.write(process.stdin.fileno(), f"{request}\n".encode())
    reply = re.compile(rf"{request} (\d{{1,3}})\r?\n")
    output = processes.follow(process, process.stdout.fileno(), time.monotonic() + timeout, reply).output
    found = reply.search(output)
    return processes.Finished(int(found[1]), output[: found.start()]) if found else None


class Launchers:
    """The launchers of one serializer. They end with this object, or with the harness."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        #: The one whose last call ended longest ago comes first.
        self._all: dict[Hashable, Launcher] = {}
        weakref.finalize(self, _stop_all, self._all)

    @contextmanager
    def hold(self, key: Hashable) -> Iterator[Launcher]:
        """The launcher for the variables that ``key`` stands for, once no other thread is using it."""
        with self._lock:
            if key not in self._all:
                self._all[key] = Launcher()
            launcher = self._all[key]
        with launcher.lock:
            yield launcher
        with self._lock:
            self._all[key] = self._all.pop(key)
            self._stop_oldest()

    def _stop_oldest(self) -> None:
        idle = [each for each in self._all.values() if each.process and not each.lock.locked()]
        for launcher in idle[:-MAX_IDLE]:
            if launcher.lock.acquire(blocking=False):
                launcher.stop()
                launcher.lock.release()


def _stop_all(launchers: Mapping[Hashable, Launcher]) -> None:
    for launcher in launchers.values():
        launcher.stop()
