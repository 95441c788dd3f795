"""Installing requirements with uv, on a Python that they allow.

uv ignores an upper bound or an exclusion in ``Requires-Python``, so that is checked here. No Python is ever
downloaded: those come from a host that is no package registry.
"""

import json
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import IO

from msgspec import Struct
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from uv import find_uv_bin

from harness._support import processes
from harness._support.errors import HarnessError
from harness.reference.source_tree import UMBRELLA
from harness.reference.variables import user_variables

#: How uv says that the interpreter is too old.
_TOO_OLD = re.compile(r"(?:does\s+not\s+satisfy|requires)\s+Python\s*(>=?[\d.]*\d)")


class InstalledPython(Struct, frozen=True):
    path: Path
    version: Version

    def meets(self, requires_python: SpecifierSet) -> bool:
        """``!=3.15`` means only 3.15.0 to pip. Those who write it mean every 3.15, and so it does here."""
        minor = f"{self.version.major}.{self.version.minor}"
        if any(each.operator == "!=" and each.version == minor for each in requires_python):
            return False
        return requires_python.contains(self.version.base_version)


class Installer:
    """Makes one virtual environment in ``folder``. ``label`` names its content in messages."""

    def __init__(self, label: str, folder: Path) -> None:
        self._label = label
        self._folder = folder

    def install(
        self, requirements: Sequence[str], options: Sequence[str], requires_python: Iterable[str]
    ) -> None:
        """Use the harness's own Python unless it is excluded, and then another one of this machine's."""
        allowed = _all_of(requires_python)
        while True:  # Each round rules out the interpreter that it has tried.
            interpreter = self._choose_interpreter(allowed)
            allowed &= self._try(interpreter, requirements, options)
            if interpreter.meets(allowed):
                return

    def _try(
        self, interpreter: InstalledPython, requirements: Sequence[str], options: Sequence[str]
    ) -> SpecifierSet:
        """Install, unless the interpreter turns out to be excluded. Returns which Python is required."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._require_success(self._uv("venv", "--no-project", "--python", interpreter.path, self._folder))
        # uv would link the files to its own cache, and then damage here would be installed again from there.
        # Without bytecode, every start of Airflow under PYTHONDONTWRITEBYTECODE takes twice as long.
        install = ["pip", "install", "--link-mode=copy", "--compile-bytecode", *options]
        install.append(f"--python={self._folder}/bin/python")
        # The dependencies come second, because on an excluded Python they may take minutes not to build.
        for stage in (["--no-deps"], []):
            finished = self._uv(*install, *stage, "--", *requirements)
            said_by_uv = _TOO_OLD.findall(finished.output)
            required = _all_of([*said_by_uv, *self._required_by_installed(requirements)])
            if not interpreter.meets(required):
                break
            self._require_success(finished)
        return required

    def _required_by_installed(self, requirements: Sequence[str]) -> Iterator[str]:
        """``Requires-Python`` of the distributions that were named, and of Airflow's however they came."""
        named = set()
        for text in requirements:
            with suppress(InvalidRequirement):  # A path or a URL.
                named.add(canonicalize_name(Requirement(text).name))
        for info in self._folder.glob("lib/*/site-packages/*.dist-info"):
            name = canonicalize_name(info.name.partition("-")[0])
            if name in named or name.startswith(UMBRELLA) or (info / "direct_url.json").exists():
                yield from metadata.PathDistribution(info).metadata.get_all("Requires-Python", [])

    def _choose_interpreter(self, allowed: SpecifierSet) -> InstalledPython:
        ours = InstalledPython(Path(sys.executable).resolve(), Version(platform.python_version().rstrip("+")))
        if ours.meets(allowed):
            return ours
        if others := [each for each in self._interpreters_on_this_machine() if each.meets(allowed)]:
            return max(others, key=lambda each: (not each.version.is_prerelease, each.version))
        raise HarnessError(
            f"Could not install {self._label}: it needs Python {allowed}. "
            f"sdk-conformance runs on {ours.version}, and found no other Python that fits.",
            "Put one on PATH, or install one with `uv python install VERSION`, and run again.",
        )

    def _interpreters_on_this_machine(self) -> list[InstalledPython]:
        with tempfile.TemporaryFile() as stdout:
            listing = ("python", "list", "--only-installed", "--offline", "--output-format=json")
            self._require_success(self._uv(*listing, stdout=stdout))
            stdout.seek(0)
            return [
                InstalledPython(self._folder.parent / found["path"], Version(found["version"]))
                for found in json.load(stdout)
                if (found["implementation"], found["variant"]) == ("cpython", "default")
            ]

    def _uv(self, *arguments: str | Path, stdout: IO[bytes] | None = None) -> processes.Finished:
        return processes.run(
            [find_uv_bin(), "--quiet", *arguments],
            cwd=self._folder.parent,
            env=user_variables() | {"UV_PYTHON_DOWNLOADS": "never"},
            stdout=stdout,
        )

    def _require_success(self, finished: processes.Finished) -> None:
        if finished.status != 0:
            raise HarnessError(
                f"Could not install {self._label}: uv {finished}.",
                "Check the version, and that uv can reach your package index "
                "(UV_DEFAULT_INDEX names a mirror).",
                output=finished.output,
            )


def _all_of(specifiers: Iterable[str]) -> SpecifierSet:
    together = SpecifierSet()
    for text in specifiers:
        with suppress(InvalidSpecifier):  # pip, too, ignores one that it cannot read.
            together &= SpecifierSet(text)
    return together
