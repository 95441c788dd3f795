"""A case: one Dag written in YAML, and what the harness knows about it."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import cast

from msgspec import Struct

from harness._support.files import digest
from harness.cases.features import features_used
from harness.worker.models.cases import CaseEntry, DagEntry, GroupEntry, TaskEntry

#: Keys that the harness reads, and no SDK sees.
HARNESS_KEYS = frozenset({"covers", "edge", "invalid", "settings"})
#: The machine's time zone, for a case that asks Airflow to use that. No SDK gets it right by accident.
SYSTEM_ZONE = "Pacific/Chatham"

#: Variables with their values, sorted. Empty under Airflow's default settings.
Settings = tuple[tuple[str, str], ...]


class Case(Struct, frozen=True, eq=False, dict=True):
    entry: CaseEntry
    file: Path | None = None
    #: For a Dag of the checkout that uses something new to us, what that is. ``entry`` then has no tasks.
    unreadable: str = ""

    @property
    def id(self) -> str:
        return self.entry["dag_id"]

    @property
    def twin(self) -> str | None:
        """For a case marked invalid, the id of the same Dag without the mistake."""
        return self.entry["invalid"]["twin"] if "invalid" in self.entry else None

    @cached_property
    def dag(self) -> DagEntry:
        """What the SDK and the reference are given."""
        return cast(DagEntry, {key: value for key, value in self.entry.items() if key not in HARNESS_KEYS})

    @cached_property
    def features(self) -> frozenset[str]:
        """What an SDK needs for it: the features that it lists, and those that its keys imply."""
        return frozenset([*self.entry.get("requires", ()), *features_used(self.entry)])

    @cached_property
    def settings(self) -> Settings:
        return as_variables(self.entry.get("settings", {}))

    @cached_property
    def digest(self) -> str:
        """A digest of everything that decides its Dag."""
        return digest(self.dag, self.settings)


def as_variables(settings: Mapping[str, object]) -> Settings:
    """The variables that give Airflow, and an SDK, these ``section.option`` settings."""
    variables = {}
    for name, value in settings.items():
        variable = f"AIRFLOW__{name.replace('.', '__').upper()}"
        variables[variable] = value if isinstance(value, str) else json.dumps(value)
    if variables.get("AIRFLOW__CORE__DEFAULT_TIMEZONE", "").lower() == "system":
        variables["TZ"] = SYSTEM_ZONE
    return tuple(sorted(variables.items()))


def count_arguments(task: TaskEntry) -> int:
    """How many results and constants its handler is given."""
    constants = [*task.get("leading_literals", ()), *task.get("literals", ())]
    return len(task.get("upstream", ())) + len(constants)


def group_name(group: str | GroupEntry) -> str:
    return group if isinstance(group, str) else group["id"]


def branch_targets(task: TaskEntry) -> Iterator[str]:
    """The tasks that a condition or a switch chooses between."""
    branch = task.get("branch", {})
    if "then" in branch:
        yield branch["then"]
    if "else" in branch:
        yield branch["else"]
    yield from branch.get("cases", ())
