"""Where the shipped data lives, and how files are read and written, and their digests."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Set
from pathlib import Path

from harness._support.errors import HarnessError, UnreadableFileError

PACKAGE = Path(__file__).resolve().parents[1]
#: True for a wheel, which carries the data inside the package; false in a clone of the project.
INSTALLED = (PACKAGE / "data").is_dir()
DATA = PACKAGE / "data" if INSTALLED else PACKAGE.parent

MEGABYTE = 1_000_000


def read_limited(path: Path, limit: int) -> bytes:
    """The file's content, refused if it is longer than ``limit`` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UnreadableFileError(path, f"cannot be read: {error.strerror}", "Check the path.") from None
    if len(content) > limit:
        raise UnreadableFileError(path, f"is over the limit of {limit // MEGABYTE} MB", "Split it up.")
    return content


def write_atomically(
    path: Path, content: bytes | str, *, remedy: str = "Choose a place that you may write to."
) -> None:
    """Replace the file in one step, keeping its permissions and any link to it."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HarnessError(f"{path}: cannot be written: {error.strerror}.", remedy) from None


def digest(*values: object) -> str:
    """A digest of JSON values. The order of keys counts, and 2 is not 2.0."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_folder(
    folder: Path, *, skip: tuple[str, ...] = (), without: Set[Path] = frozenset(), as_copied: bool = False
) -> str:
    """A digest of the names and contents below a folder, less bytecode.

    ``skip`` has names to leave out at any depth, and ``without`` has single files and folders.
    ``as_copied`` adds what else a copy takes along: linked folders, and which files are executable.
    """
    skipped = {"__pycache__", *skip}
    contents = []
    for parent, folders, names in os.walk(folder, followlinks=as_copied):
        folders[:] = [name for name in set(folders) - skipped if Path(parent, name) not in without]
        for path in filter(Path.is_file, {Path(parent, name) for name in set(names) - skipped} - without):
            mark = "*" if as_copied and os.access(path, os.X_OK) else ""
            contents.append((path.relative_to(folder).as_posix(), digest_file(path) + mark))
    return digest(sorted(contents))
