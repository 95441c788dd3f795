"""Which Airflow is the reference, and how to get an interpreter that imports exactly that one."""

import re
from pathlib import Path

from msgspec import Struct

from harness._support import cache
from harness._support.errors import HarnessError
from harness._support.files import digest, write_atomically
from harness.reference.environments import Environment
from harness.reference.source_snapshot import take_snapshot
from harness.reference.source_tree import (
    CORE,
    FOLDERS,
    UMBRELLA,
    SourceTree,
    existing_folder,
    holds_airflow,
    read_tree,
)

DEFAULT_RELEASE = "3.4.1"
#: The first release that can load an SDK's Dags.
OLDEST = (3, 4)
#: Its TriggerDagRunOperator is part of the expected replies, so it must not move under the default release.
_PINS = {DEFAULT_RELEASE: ["apache-airflow-providers-standard==1.23.0"]}
_VERSION = re.compile(r"(\d{1,9})\.(\d{1,9})[\w.+]*", re.ASCII)


class Airflow(Struct, frozen=True):
    """An Airflow that is ready to be the reference."""

    version: str
    environment: Environment
    #: Stands for the exact code that replies: every installed package, and a checkout's source.
    install_digest: str
    #: For a checkout: its folder, a digest of its source, and what must lead ``PYTHONPATH``.
    checkout: Path | None = None
    source_digest: str = ""
    python_path: Path | None = None

    @property
    def python(self) -> Path:
        return self.environment.python

    def __str__(self) -> str:
        return f"Airflow {self.version}" + (f" from {self.checkout}" if self.checkout else "")


def choose_airflow(reference: str | None, checkout: Path | None) -> Airflow:
    """The Airflow that ``--reference`` names, else the checkout's own, else the default release."""
    if not reference:
        return from_source(checkout) if checkout and holds_airflow(checkout) else release(DEFAULT_RELEASE)
    if _VERSION.fullmatch(reference) or not (folder := existing_folder(reference)):
        return release(reference)
    return from_source(folder.parent if folder.name == FOLDERS[CORE] else folder)


def from_source(root: Path) -> Airflow:
    """The Airflow in a source tree as it is now, over an environment that holds what it requires."""
    tree = read_tree(root)
    require_new_enough(tree.version)
    environment = _requirements_of(tree)
    snapshot = take_snapshot(tree, environment)
    install_digest = digest(environment.install_digest(), snapshot.digest)
    return Airflow(tree.version, environment, install_digest, root, snapshot.digest, snapshot.folder)


def _requirements_of(tree: SourceTree) -> Environment:
    # A provider from the index requires Airflow, and would bring in a released one beside the tree's.
    excluded = "\n".join(sorted([UMBRELLA, *tree.distributions]))
    folder = cache.cached_dir(
        "excluded", digest(excluded), lambda new: write_atomically(new / "list", excluded)
    )
    pins = [pin for pin in _PINS.get(tree.version, ()) if pin.partition("=")[0] not in tree.distributions]
    return Environment(
        f"the requirements of Airflow {tree.version}",
        tuple(sorted({*tree.requirements, *pins})),
        options=("--excludes", (folder / "list").as_uri()),
        requires_python=tree.requires_python,
    )


def release(version: str) -> Airflow:
    """A release from the package index, installed on first use."""
    require_new_enough(version)
    environment = Environment(f"Airflow {version}", (f"{UMBRELLA}=={version}", *_PINS.get(version, ())))
    return Airflow(version, environment, environment.install_digest())


def require_new_enough(version: str) -> None:
    """Raise unless this is the version of an Airflow that can load an SDK's Dags."""
    if not (numbers := _VERSION.fullmatch(version)):
        raise HarnessError(
            f"The reference {version!r} is neither a release nor a folder.",
            f"Give a version such as {DEFAULT_RELEASE}, or the path of an Airflow checkout.",
        )
    if (int(numbers[1]), int(numbers[2])) < OLDEST:
        raise HarnessError(
            f"Airflow {version} cannot load an SDK's Dags, so it cannot be the reference.",
            f"Use {OLDEST[0]}.{OLDEST[1]} or later, such as --reference {DEFAULT_RELEASE}.",
        )
