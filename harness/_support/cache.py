"""The user's cache: folders that are built once, and replies stored by content.

Both appear under their final name in one step, so a killed or concurrent run leaves nothing half-made.
Both are checked before they are used, and whatever has been damaged since is made again.
"""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from harness._support import cache_integrity
from harness._support.errors import HarnessError
from harness._support.files import write_atomically

VARIABLE = "SDK_CONFORMANCE_CACHE"
#: Pruning spares so many folders of a name, and any that another run may still be reading.
KEPT_FOLDERS = 4
GRACE_SECONDS = 24 * 60 * 60
_REMEDY = f"Set {VARIABLE} to a folder that you may write to."


def root() -> Path:
    """The folder that holds the whole cache."""
    return Path(os.environ.get(VARIABLE) or user_cache_path("sdk-conformance")).absolute()


def cached_dir(
    name: str, key: str, build: Callable[[Path], None], *, prune: bool = False, check: bool = True
) -> Path:
    """The folder that ``build`` filled for this key, now or in an earlier run.

    It is built again, in a new place, if a file that ``build`` left there has since changed or gone.
    ``check=False`` skips that look at every file. With ``prune``, a new folder clears out those of the
    same name that have long been unused.
    """
    slot = root() / "built" / f"{name}-{key[:16]}"
    if not (folder := _published(slot, check)):
        with _lock(slot):
            folder = _published(slot, check) or _build_and_publish(slot, build)
        if prune:
            _prune(name)
    if prune:
        with suppress(OSError):
            os.utime(folder)
    return folder


def _published(slot: Path, check: bool) -> Path | None:
    try:
        folder = slot.resolve() / (slot / "ready").readlink()
    except OSError:
        return None
    if not (folder.is_dir() and _inventory_of(folder).is_file()):
        return None
    return folder if not check or cache_integrity.is_intact(folder, _inventory_of(folder)) else None


def _inventory_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.inventory")


def _lock(slot: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    try:
        if not slot.is_dir():
            with suppress(OSError):
                slot.unlink()
        slot.mkdir(parents=True, exist_ok=True)
        return FileLock(slot / "lock").acquire()
    except OSError as error:
        raise HarnessError(f"{slot}: the cache cannot be written: {error.strerror}.", _REMEDY) from None


def _build_and_publish(slot: Path, build: Callable[[Path], None]) -> Path:
    for unusable in (slot / "ready", *slot.glob("try-*")):
        _remove(unusable)
    # A fresh name each time: the child of a killed run may still be writing into the last one.
    folder = Path(tempfile.mkdtemp(prefix="try-", dir=slot)).resolve()
    build(folder)
    cache_integrity.take(folder, _inventory_of(folder))
    (slot / "ready").symlink_to(folder.name)
    return folder


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError:
        shutil.rmtree(path, ignore_errors=True)


def _prune(name: str) -> None:
    uses = []
    for link in root().glob(f"built/{name}-*/ready"):
        with suppress(FileNotFoundError):  # Another run has just removed it.
            uses.append((link.stat().st_mtime, link))
    for used, link in sorted(uses, reverse=True)[KEPT_FOLDERS:]:
        if time.time() - used > GRACE_SECONDS:
            _remove(link)  # First, so that a half-removed folder is never found.
            _remove(link.parent)


class ReplyCache:
    """JSON replies by key. With ``reuse`` off, only what this object stored is found.

    A file holds a digest and then the reply, so one that was edited, cut short or put under another key
    counts as absent.
    """

    def __init__(self, namespace: str, *, reuse: bool = True) -> None:
        self._namespace = namespace
        self._folder = root() / "replies" / namespace
        self._reuse = reuse
        self._stored: set[str] = set()

    def get(self, key: str) -> Any | None:
        if not (self._reuse or key in self._stored):
            return None
        try:
            stored, _, content = (self._folder / key).read_bytes().partition(b"\n")
        except IsADirectoryError:
            _remove(self._folder / key)
            return None
        except OSError:
            return None
        return json.loads(content) if stored == self._digest(key, content) else None

    def put(self, key: str, reply: object) -> None:
        content = json.dumps(reply, separators=(",", ":")).encode()
        write_atomically(self._folder / key, self._digest(key, content) + b"\n" + content, remedy=_REMEDY)
        self._stored.add(key)

    def _digest(self, key: str, content: bytes) -> bytes:
        return hashlib.sha256(f"{self._namespace}/{key}\n".encode() + content).hexdigest().encode()
