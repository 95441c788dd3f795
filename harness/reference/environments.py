"""Python environments, made with uv on first use."""

import sys
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from harness._support import cache, progress
from harness._support.files import digest


class Environment(Struct, frozen=True, dict=True):
    """An environment in the cache. It is installed when something about it is first asked for."""

    #: What to call it in messages.
    label: str
    requirements: tuple[str, ...]
    #: For ``uv pip install``.
    options: tuple[str, ...] = ()
    #: Versions of Python that must be met besides those of the requirements, such as ``>=3.11``.
    requires_python: tuple[str, ...] = ()

    @cached_property
    def python(self) -> Path:
        """Its interpreter. Every file is checked first, and a damaged environment is installed again."""
        return self._folder(check=True) / "bin" / "python"

    def install_digest(self) -> str:
        """Stands for this very installation.

        It checks no file, which spares 70 ms to a run that finds all its replies in the cache.
        """
        folder = self._folder(check=False)
        installed = sorted(path.stem for path in folder.glob("lib/*/site-packages/*.dist-info"))
        return digest(str(folder / "bin" / "python"), installed)

    def _folder(self, *, check: bool) -> Path:
        ours = str(Path(sys.executable).resolve())
        key = digest(self.requirements, self.options + self.requires_python, ours, sys.version)
        return cache.cached_dir("python", key, self._install, check=check) / "env"

    def _install(self, folder: Path) -> None:
        from harness.reference.installer import Installer

        with progress.step(f"Installing {self.label} (first use only)"):
            Installer(self.label, folder / "env").install(
                self.requirements, self.options, self.requires_python
            )


def site_packages(python: Path) -> Path:
    return next(python.parents[1].glob("lib/*/site-packages"))
