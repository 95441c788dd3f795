"""Telling whether two runs of a user's own command ran the same program."""

import os
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from harness._support.errors import HarnessError
from harness._support.files import digest, digest_file
from harness._support.git import git

_CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")


def command_digest(command: Sequence[str], folder: Path) -> str:
    """A digest of a command's words, the files that they name, and the repository that it runs in."""
    if not command:
        return ""
    files = [*_named_files(command, folder), *_class_path_files(command, folder)]
    return digest(list(command), list(map(digest_file, files)), _repository(folder))


def _named_files(command: Sequence[str], folder: Path) -> Iterator[Path]:
    """Also those in an option such as ``--jar=a.jar``, and in a search path such as ``a.jar:b.jar``."""
    names = [shutil.which(command[0]) or command[0], *command[1:]]
    for word in names:
        for name in dict.fromkeys([word, *word.rpartition("=")[2].split(os.pathsep)]):
            if os.path.isfile(folder / name) and os.access(folder / name, os.R_OK):  # noqa: PTH113
                yield folder / name


def _class_path_files(command: Sequence[str], folder: Path) -> Iterator[Path]:
    """What a JVM loads from the folders of its class path: the classes in ``a``, and the jars in ``a/*``."""
    class_paths = [value for option, value in pairwise(command) if option in _CLASS_PATH_OPTIONS]
    for entry in (folder / name for class_path in class_paths for name in class_path.split(os.pathsep)):
        found = entry.parent.glob("*.jar") if entry.name == "*" else entry.rglob("*.class")
        yield from sorted(path for path in found if path.is_file() and os.access(path, os.R_OK))


def _repository(folder: Path) -> list[str]:
    """The commit and its uncommitted edits, which stand for the source that the command reads."""
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return []
    try:
        return [git(folder, "rev-parse", "HEAD"), git(folder, "diff", "--no-ext-diff", "--no-color", "HEAD")]
    except HarnessError:  # It has no commit yet, or there is no git.
        return []
