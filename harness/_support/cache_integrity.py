"""A list of the files in a cached folder, which later tells whether any of them has changed or gone.

As in git's index, a file is read again only if its size or its times have changed. Files that were added
do not count, because builds and Python's bytecode add them all the time.
"""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path

import msgspec

from harness._support.errors import HarnessError
from harness._support.files import write_atomically

#: For each file: its size with the times of its last changes, and a digest of its content.
_Inventory = dict[bytes, tuple[tuple[int, int, int], str]]


def take(folder: Path, inventory: Path) -> None:
    """Write down what the folder holds now. A link stands for what it leads to."""
    files: _Inventory = {}
    top = bytes(folder)
    for parent, folders, names in os.walk(top):
        folders[:] = set(folders) - {b".git"}  # git rewrites its own files as it reads them.
        for name in (*names, *folders):
            path = parent + b"/" + name
            with suppress(OSError):  # A link to nothing.
                files[path.removeprefix(top)] = _stamp(path), _digest_of(path)
    write_atomically(inventory, msgspec.msgpack.encode(files))


def is_intact(folder: Path, inventory: Path) -> bool:
    """Whether all that was written down is still there, with the same content."""
    top, has_new_stamps = bytes(folder), False
    try:
        files = msgspec.msgpack.decode(inventory.read_bytes(), type=_Inventory)
        for name, (stamp, digest) in files.items():
            if (now := _stamp(top + name)) != stamp:
                if _digest_of(top + name) != digest:
                    return False
                files[name], has_new_stamps = (now, digest), True
    except OSError, msgspec.DecodeError:
        return False
    if has_new_stamps:  # As after a CI system has restored the cache.
        with suppress(HarnessError):
            write_atomically(inventory, msgspec.msgpack.encode(files))
    return True


def _stamp(path: bytes) -> tuple[int, int, int]:
    status = os.stat(path)  # noqa: PTH116  Path objects would double the time that an environment takes.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest_of(path: bytes) -> str:
    mode = os.stat(path).st_mode  # noqa: PTH116
    if not stat.S_ISREG(mode):
        return "no file"
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        content = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return f"{content}*" if mode & stat.S_IXUSR else content
