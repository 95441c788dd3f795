"""Telling whether an SDK is still the one that was set up, or that a report was made with.

Nothing shows which files a command reads. So an SDK has a digest only where its ``sdk.yaml`` says what
it is made from, and an empty digest means "it may have changed". A command after ``--`` has a weaker digest
of its own, which only keeps ``report merge`` from adding up two programs.
"""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from harness._support.files import MEGABYTE, digest, digest_file, digest_folder
from harness._support.git import GitError, git
from harness.sdks.definition import MANIFEST, Sdk

#: Files of an SDK's folder that are about it, and no part of it.
NOT_SOURCE = ("known-differences.yaml", MANIFEST, "node_modules", ".git", ".pytest_cache")
#: What ``run`` and ``fuzz`` write into the current folder, which may be the SDK's.
_OUR_OUTPUT = ("reports/latest", "reports/fuzz")
#: In any text, a path that may lead out of the SDK's folder: ``{checkout}/a``, ``../a`` or ``/a/b``.
_PATH = re.compile(r"(?<![\w./}])(?:\{folder\}|\{checkout\}|(?:\.\.|/[\w.@+-]+)(?=/\w|/\.))(?:/[\w.@+-]+)*")
_CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")


def sdk_digest(sdk: Sdk, checkout: Path | None) -> str:
    """A digest of the SDK's definition and source, the same on every machine. Empty if unknown."""
    if sdk.folder is None or (sdk.inputs is None and sdk.checkout is None):
        return ""
    if not all("==" in package and "*" not in package for package in sdk.python_packages):
        return ""
    parts = [sdk.folder, *(sdk.locate(path, checkout) for path in sdk.inputs or ())]
    skips = {}
    if sdk.checkout:
        source = sdk.source(checkout)
        if source is None:
            return ""
        parts.append(source.resolve())
        skips[source.resolve()] = sdk.checkout.outputs
    # An sdk.yaml is often copied, and then changed to reach further than its `inputs` say.
    for path in sorted(_paths_named(sdk, sdk.folder, checkout)):
        if not any(map(path.is_relative_to, parts)):
            if path.is_dir():
                return ""
            parts.append(path)
    without = paths_not_source(sdk)
    return digest([_content(part, skips.get(part, ()), without) for part in parts])


def paths_not_source(sdk: Sdk) -> set[Path]:
    """Its own cases, and our reports. Any other file in ``cases/`` may be source, and so counts."""
    return {*sdk.case_files, *(sdk.folder / name for name in _OUR_OUTPUT)} if sdk.folder else set()


def setup_digest(sdk: Sdk, checkout: Path | None) -> str:
    """A digest of all that the SDK's ``setup`` depends on, its toolchain included. Empty if unknown."""
    source = "" if sdk.inputs is None else sdk_digest(sdk, checkout)
    tools = sorted({*sdk.tools, *(command[0] for command in sdk.setup)})
    return source and digest(source, [_tool_identity(tool) for tool in tools])


def _paths_named(sdk: Sdk, folder: Path, checkout: Path | None) -> Iterator[Path]:
    """What exists of the paths in the files at the top of the folder, such as ``sdk.yaml`` and ``go.mod``."""
    for file in filter(Path.is_file, folder.iterdir()):
        if file.name in NOT_SOURCE or file.suffix == ".md" or file.stat().st_size > MEGABYTE:
            continue
        content = file.read_bytes()
        if b"\0" in content:
            continue
        for name in set(_PATH.findall(content.decode(errors="replace"))):
            path = sdk.locate(name, checkout)
            if os.access(path, os.R_OK) and (path.is_file() or path.is_dir()):
                yield path


def _content(path: Path, outputs: tuple[str, ...], without: set[Path]) -> str:
    if path.is_file():
        return digest_file(path)
    return digest_folder(path, skip=NOT_SOURCE + outputs, without=without, as_copied=True)


def _tool_identity(tool: str) -> object:
    """Which program a name stands for now, and the variables that steer it, such as GOFLAGS for ``go``."""
    variables = sorted(item for item in os.environ.items() if item[0].lower().startswith(tool.lower()))
    found = shutil.which(tool)
    if found is None:
        return None
    program = Path(found).resolve()
    status = program.stat()
    return str(program), status.st_size, status.st_mtime_ns, variables


def command_digest(command: Sequence[str], folder: Path) -> str:
    """A digest of a command's words, the files that they name, and the repository that it runs in."""
    if not command:
        return ""
    files = [*_files_in_words(command, folder), *_class_path_files(command, folder)]
    return digest(list(command), list(map(digest_file, files)), _repository(folder))


def _files_in_words(command: Sequence[str], folder: Path) -> Iterator[Path]:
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
    except GitError:  # It has no commit yet, or there is no git.
        return []
