"""Child processes that cannot outlive the harness, hang it, or fill its memory."""

import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from msgspec import Struct

from harness._support import watchdog

#: Of a child's output, this many bytes are kept from the start and as many from the end.
KEPT = 100_000
NOT_STARTED = 127
_PR_SET_CHILD_SUBREAPER = 36

_lock = threading.Lock()
_running: set[subprocess.Popen[bytes]] = set()
_interrupted = threading.Event()


class Finished(Struct, frozen=True):
    """How a command ended. As text, it is worded to follow the command's name."""

    #: The exit status; minus the signal's number after a signal; None after a time-out.
    status: int | None
    #: Both streams, in the order written.
    output: str

    def __str__(self) -> str:
        if self.status is None:
            return "did not finish in time"
        if self.status < 0:
            return f"was killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"


def start(command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
    """Start a child in a session of its own. Whoever starts it must ``stop`` it."""
    with _lock:
        if _interrupted.is_set():
            raise KeyboardInterrupt
        env = options.pop("env", None)
        variables = {**(os.environ if env is None else env), watchdog.MARK: str(watchdog.run_folder())}
        process = subprocess.Popen(command, env=variables, start_new_session=True, **options)
        watchdog.watch(process.pid)
        _running.add(process)
    return process


def stop(process: subprocess.Popen[bytes], *, search: bool = True) -> None:
    """Kill a child with its session. ``search`` finds its descendants in other sessions too."""
    if search and process.poll() is None:
        watchdog.kill_tree(process.pid)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    watchdog.forget(process.pid)
    process.wait()
    with _lock:
        _running.discard(process)


def interrupt() -> None:
    """Stop every child, and let no thread start another. For a harness that is on its way out."""
    with _lock:
        _interrupted.set()
        running = list(_running)
    for process in running:
        stop(process)


@contextmanager
def leaving_no_orphans() -> Iterator[None]:
    """At the end of the block, kill what its commands left behind in other sessions.

    ``stop`` cannot find a process whose parent is gone. Linux can hand those to us instead of to init.
    """
    if sys.platform != "linux":
        yield
        return
    import ctypes

    watchdog.run_folder()  # First, or the watchdog would be handed to us too.
    earlier = _children()
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        while orphans := _children() - earlier - {process.pid for process in list(_running)}:
            for pid in orphans:
                try:
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
                except OSError:  # It runs as another user, as under sudo.
                    earlier.add(pid)
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _children() -> set[int]:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:  # As is usual. It spares a repeat run the 15 ms that psutil takes.
        return set()
    import psutil

    return {child.pid for child in psutil.Process().children()}


def run(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = float("inf"),
    stdout: IO[bytes] | None = None,
) -> Finished:
    """Run a command to its end. Given a file for ``stdout``, the output holds stderr alone."""
    reader, writer = os.pipe()
    try:
        try:
            process = start(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=stdout or writer, stderr=writer
            )
        except OSError as error:
            return Finished(NOT_STARTED, f"{error.filename or command[0]}: {error.strerror}")
        finally:
            os.close(writer)
        try:
            return follow(process, reader, time.monotonic() + timeout)
        finally:
            stop(process)
    finally:
        os.close(reader)


def follow(
    process: subprocess.Popen[bytes], pipe: int, deadline: float, until: re.Pattern[str] | None = None
) -> Finished:
    """Read a child's output until it ends, the deadline passes, or it prints ``until``."""
    # The end of the pipe is not the end of the command: a daemon that it started may hold it open.
    poller = select.poll()
    poller.register(pipe)
    kept, dropped, status = bytearray(), False, None
    while status is None and (left := deadline - time.monotonic()) > 0:
        status = process.poll()
        if poller.poll(50 if status is None else 0):
            chunk = os.read(pipe, 1 << 20)
            kept += chunk
            dropped |= len(kept) > 2 * KEPT
            del kept[KEPT:-KEPT]
            if until and until.search(kept[-len(chunk) - 100 :].decode(errors="replace")):
                break
            if not chunk:
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(min(left, 60))
    if dropped:
        kept[KEPT:KEPT] = b"\n[output left out]\n"
    return Finished(status, kept.decode(errors="replace"))
