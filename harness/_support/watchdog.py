"""Cleaning up after a harness that was killed: its children, their descendants and its temporary folders.

All temporary folders of a run lie in one *run folder*, which also has a file for each running child. The
watchdog is a shell in a session of its own, which waits for the end of a pipe that only the harness holds.
If the run folder is still there by then, the harness had no time to clean up, and the shell runs this file
as a script. So a run that ends well pays for one start of ``sh``.
"""

import atexit
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

#: This variable names the run folder in every child. It gives away a daemon whose parents are gone.
MARK = "SDK_CONFORMANCE_RUN_FOLDER"
_PREFIX = "sdk-conformance-run-"
_CHILDREN = "children"
#: It goes into the background, so that the watchdog is no child of the harness. A background job loses its
#: stdin, so the pipe is parked on descriptor 2.
_SCRIPT = 'exec 2<&0; { read -r line <&2; exec 2>&1; [ -d "$0" ] && exec "$@" "$0"; } &'
#: A process may start another while it is being killed, so the search is repeated.
_MAX_SEARCHES = 10

_lock = threading.Lock()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A new, empty folder, which goes at the end of the block, or else when the harness is killed."""
    with tempfile.TemporaryDirectory(dir=run_folder(), ignore_cleanup_errors=True) as name:
        yield Path(name)


def run_folder() -> Path:
    """The folder that goes when this process ends, however it ends. The first call starts the watchdog."""
    with _lock:
        return _start()


def watch(pid: int) -> None:
    """Have this child's session killed if the harness is."""
    with suppress(OSError):
        (run_folder() / _CHILDREN / str(pid)).touch()


def forget(pid: int) -> None:
    """Undo ``watch``, for a child that has ended."""
    (run_folder() / _CHILDREN / str(pid)).unlink(missing_ok=True)


def kill_tree(pid: int) -> None:
    """Kill a process and its descendants, whatever their sessions."""
    import psutil

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


@cache
def _start() -> Path:
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    in_use = os.open(folder, os.O_RDONLY)
    with suppress(OSError):  # A file system without locks.
        fcntl.flock(in_use, fcntl.LOCK_SH)  # Held until both this process and the watchdog have ended.
    (folder / _CHILDREN).mkdir()
    reader, _never_closed = os.pipe()
    subprocess.run(
        ["/bin/sh", "-c", _SCRIPT, folder, sys.executable, "-P", __file__],
        cwd="/",
        stdin=reader,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[in_use],
        start_new_session=True,
    )
    os.close(reader)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    _remove_abandoned(folder.parent)
    return folder


def _remove_abandoned(parent: Path) -> None:
    """Remove the folders of runs that died together with their watchdogs, as when a container is stopped."""
    for children in parent.glob(f"{_PREFIX}*/{_CHILDREN}"):
        with suppress(OSError):  # It is in use, or another user's.
            descriptor = os.open(children.parent, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(children.parent)
            finally:
                os.close(descriptor)


def _clean_up(folder: Path) -> None:
    sessions = {int(child.name) for child in folder.glob(f"{_CHILDREN}/*")}
    for _ in range(_MAX_SEARCHES):
        if not (survivors := list(_survivors(folder, sessions))):
            break
        for pid in survivors:
            kill_tree(pid)
    shutil.rmtree(folder, ignore_errors=True)


def _survivors(folder: Path, sessions: set[int]) -> Iterator[int]:
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_ours = os.getsid(process.pid) in sessions or process.environ().get(MARK) == str(folder)
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                yield process.pid


if __name__ == "__main__":
    _clean_up(Path(sys.argv[1]))
