"""Getting an SDK ready to be called: its Python packages, its set-up and its build."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from harness._support import cache, processes, progress, watchdog
from harness._support.errors import HarnessError
from harness._support.files import DATA, PACKAGE, digest
from harness.reference.environments import Environment
from harness.sdks.definition import BuildStep, Sdk
from harness.sdks.digests import NOT_SOURCE, paths_not_source, setup_digest

BUILD_TIMEOUT = 30 * 60


class BuildError(HarnessError):
    """The SDK could not be made ready. That is a result of the run: each of its cases is an error."""


class BuiltSdk(Struct, frozen=True):
    """What a build leaves for the SDK's commands."""

    #: Where its commands run.
    cwd: Path
    #: What each ``{placeholder}`` in a command stands for.
    placeholders: Mapping[str, str]

    def expand(self, command: Iterable[str]) -> list[str]:
        """The command with its placeholders filled in. Other text in braces stays."""
        return [
            re.sub(r"\{([\w.-]+)\}", lambda found: self.placeholders.get(found[1], found[0]), word)
            for word in command
        ]


def build_sdk(sdk: Sdk, checkout: Path | None) -> BuiltSdk:
    """Install and build what the SDK's commands need."""
    if sdk.folder is None:
        return BuiltSdk(checkout or Path.cwd(), {})
    placeholders = {"folder": str(sdk.folder), "harness": str(PACKAGE), "sdks": str(DATA / "sdks")}
    built = BuiltSdk(checkout if checkout and sdk.checkout else sdk.folder, placeholders)
    if checkout:
        placeholders["checkout"] = str(checkout)
    if sdk.python_packages:
        placeholders["python"] = str(Environment(sdk.python_packages[0], sdk.python_packages).python)
    if sdk.setup:
        placeholders["setup"] = str(_set_up(sdk, sdk.folder, built, checkout))
    built = run_build_steps(sdk, sdk.build, built, f"Building {sdk.title}")
    return BuiltSdk(built.cwd / sdk.serializer.cwd, built.placeholders) if sdk.serializer else built


def run_build_steps(sdk: Sdk, steps: Sequence[BuildStep], built: BuiltSdk, label: str) -> BuiltSdk:
    """Run the ``build`` of an ``sdk.yaml`` or a ``probe.yaml``, and add the placeholders that it makes."""
    if not steps:
        return built
    placeholders = dict(built.placeholders)
    if "scratch" not in placeholders:
        placeholders["scratch"] = _scratch()
    built = BuiltSdk(built.cwd, placeholders)
    with progress.step(label), _turn_to_build(sdk, built.cwd):
        for step in steps:
            placeholders[step.capture] = _build(step, built)
    return built


def _scratch() -> str:
    """An empty folder that lasts as long as this process."""
    return tempfile.mkdtemp(dir=watchdog.run_folder())


def _turn_to_build(sdk: Sdk, folder: Path) -> AbstractContextManager[object]:
    """Two runs that build in one folder at once would spoil each other's files."""
    from filelock import FileLock

    return FileLock(cache.cached_dir("lock", digest(sdk.id, str(folder)), lambda _: None) / "build")


def _set_up(sdk: Sdk, folder: Path, built: BuiltSdk, checkout: Path | None) -> Path:
    """A copy of the SDK's folder in which ``setup`` has run: an earlier one, if nothing can have changed."""
    commands = list(map(built.expand, sdk.setup))
    key = setup_digest(sdk, checkout)

    def fill(copy: Path) -> None:
        shutil.copytree(folder, copy, dirs_exist_ok=True, ignore=partial(_not_copied, paths_not_source(sdk)))
        for path in (copy, *copy.rglob("*")):  # The original may be read-only.
            path.chmod(path.stat().st_mode | 0o200)
        with progress.step(f"Setting up {sdk.title}{' (first use only)' if key else ''}"):
            for command in commands:
                _run(command, copy)

    if key:
        return cache.cached_dir("sdk", digest(key, commands), fill, prune=True)
    copy = Path(_scratch())
    fill(copy)
    return copy


def _not_copied(without: set[Path], folder: str, names: list[str]) -> list[str]:
    """What is no source; and links to nothing, such as an editor's lock file."""
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths if path.name in NOT_SOURCE or path in without or not path.exists()]


def _build(step: BuildStep, built: BuiltSdk) -> str:
    """Run one step, and return the last line of its stdout if it is to be captured."""
    with tempfile.TemporaryFile() as stdout:
        cwd, *command = built.expand([step.cwd, *step.command])
        finished = _run(command, built.cwd / cwd, stdout if step.capture else None)
        last_line = _text_of(stdout).strip().rpartition("\n")[2]
    if step.capture and not last_line:
        raise _failure(command, f"printed no {step.capture}", finished.output)
    return last_line


def _run(command: list[str], cwd: Path, stdout: IO[bytes] | None = None) -> processes.Finished:
    finished = processes.run(command, cwd=cwd, timeout=BUILD_TIMEOUT, stdout=stdout)
    if finished.status != 0:
        raise _failure(command, str(finished), (_text_of(stdout) if stdout else "") + finished.output)
    return finished


def _failure(command: list[str], how: str, output: str) -> BuildError:
    name = " ".join([Path(command[0]).name, *command[1:]])
    return BuildError(f"the build failed: `{name}` {how}", output=output)


def _text_of(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, 2) - 10 * processes.KEPT))
    return file.read().decode(errors="replace")
