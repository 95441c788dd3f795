"""Telling whether an SDK is still the one that was set up, or that a report was made with.

Nothing shows which files a command reads. So an SDK has a digest only where its ``sdk.yaml`` says what
it is made from, and an empty digest means "it may have changed".
"""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness._support.files import MEGABYTE, digest, digest_file, digest_folder
from harness.sdks.definition import MANIFEST, Sdk

#: Files of an SDK's folder that are about it, and no part of it.
NOT_SOURCE = ("known-differences.yaml", MANIFEST, "node_modules", ".git", ".pytest_cache")
#: What ``run`` and ``fuzz`` write into the current folder, which may be the SDK's.
_OUR_OUTPUT = ("reports/latest", "reports/fuzz")
#: In any text, a path that may lead out of the SDK's folder: ``{checkout}/a``, ``../a`` or ``/a/b``.
_PATH = re.compile(r"(?<![\w./}])(?:\{folder\}|\{checkout\}|(?:\.\.|/[\w.@+-]+)(?=/\w|/\.))(?:/[\w.@+-]+)*")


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
    return source and digest(source, [_identity(tool) for tool in tools])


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


def _identity(tool: str) -> object:
    """Which program a name stands for now, and the variables that steer it, such as GOFLAGS for ``go``."""
    variables = sorted(item for item in os.environ.items() if item[0].lower().startswith(tool.lower()))
    found = shutil.which(tool)
    if found is None:
        return None
    program = Path(found).resolve()
    status = program.stat()
    return str(program), status.st_size, status.st_mtime_ns, variables
