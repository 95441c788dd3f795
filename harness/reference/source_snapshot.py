"""A copy of a source tree's Airflow in the cache, laid out as if it were installed.

Airflow runs from the copy. So no bytecode lands in the checkout, an edit made during a run cannot change
its replies, and the digest is of the very bytes that run.
"""

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from harness._support import cache
from harness._support.errors import HarnessError
from harness._support.files import digest
from harness.reference.environments import Environment, site_packages
from harness.reference.source_tree import SHARED, TASK_SDK, UMBRELLA, Project, SourceTree

_TASK_SDK_PACKAGE = "airflow/sdk"
_WEB_MARKER = "package.json"


class Snapshot(Struct, frozen=True):
    #: For ``PYTHONPATH``.
    folder: Path
    digest: str


def take_snapshot(tree: SourceTree, environment: Environment) -> Snapshot:
    """``environment`` holds what the tree requires."""
    files = _installed_files(tree)
    if TASK_SDK not in tree.distributions:
        # The Task SDK finds the core's files by their place beside its own, so a released one moves in too.
        released = site_packages(environment.python) / _TASK_SDK_PACKAGE
        if released.is_dir():
            files.update(_contents(str(released), _TASK_SDK_PACKAGE))
    key = digest(sorted((name, hashlib.sha256(content).hexdigest()) for name, content in files.items()))
    return Snapshot(cache.cached_dir("source", key, lambda folder: _write(files, folder), prune=True), key)


def is_web_project(names: Collection[str]) -> bool:
    """Whether a folder with these entries is the source of a web page, and so no part of any reply."""
    return _WEB_MARKER in names and not any(name.endswith(".py") for name in names)


def _installed_files(tree: SourceTree) -> dict[str, bytes]:
    files = dict(_metadata(Project(UMBRELLA, tree.version)))
    # The core comes last: the Task SDK has a stand-in for its airflow/__init__.py.
    for distribution in reversed(tree.distributions.values()):
        files.update(_metadata(distribution.project))
        source = distribution.folder / "src" / distribution.package
        try:
            files.update(_contents(str(source), distribution.package))
        except OSError as error:
            raise HarnessError(
                f"{error.filename}: cannot be read: {error.strerror}.",
                f"Fix the checkout (a sparse one needs {SHARED}/ too), or choose another --reference.",
            ) from None
    return files


def _contents(folder: str, name: str) -> Iterator[tuple[str, bytes]]:
    """Each file below a folder, links followed. On plain strings, since this runs at every start."""
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if entry.name[0] != "." and entry.name != "__pycache__"]
    if is_web_project([entry.name for entry in entries]):
        yield f"{name}/{_WEB_MARKER}", b""  # The API server expects the folder.
        return
    for entry in entries:
        if entry.is_dir():
            yield from _contents(entry.path, f"{name}/{entry.name}")
        elif entry.is_file() or name.endswith("/_shared"):  # A broken link there must be reported.
            with open(entry.path, "rb", buffering=0) as file:  # noqa: PTH123
                yield f"{name}/{entry.name}", file.readall()


def _metadata(project: Project) -> Iterator[tuple[str, bytes]]:
    """Enough for ``importlib.metadata``, through which Airflow finds its providers."""
    folder = f"{project.name.replace('-', '_').replace('/', '_')}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {project.name}\nVersion: {project.version}\n"
    yield f"{folder}/METADATA", metadata.encode()
    lines = []
    for group, entry_points in project.entry_points.items():
        lines.append(f"[{group}]\n")
        lines += [f"{name} = {target}\n" for name, target in entry_points.items()]
    yield f"{folder}/entry_points.txt", "".join(lines).encode()


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
