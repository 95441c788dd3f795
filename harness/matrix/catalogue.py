"""The rows of the matrix. A catalogue is their list as one revision of Airflow has it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import InvalidFileError, Mistake, suggest
from harness._support.formats import Document, read_yaml

SHIPPED = Path(__file__).with_name("catalogues")
ROW_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
#: In place of the tier of a row that a manifest has, and no catalogue.
NEW = "new"
NEW_ROWS = "New rows"


class Row(Struct, frozen=True):
    #: What a case's ``covers`` calls it: ``dag-args``, or ``mapped-tasks/dag-definition`` for one mode.
    id: str
    #: ``state`` or ``capability``.
    kind: str
    #: MUST, SHOULD, MAY or ``NEW``.
    tier: str
    #: It applies only to an SDK that supports the catalogue's gate.
    gated: bool = False
    meaning: str = ""

    @property
    def name(self) -> str:
        """Its id without the mode."""
        return self.id.partition("/")[0]

    @property
    def keys(self) -> tuple[str, ...]:
        """Where a manifest holds its claim."""
        return ("states" if self.kind == "state" else "capabilities", *self.id.split("/"))

    @property
    def marked_tier(self) -> str:
        """Its tier, with † if it is gated."""
        return f"{self.tier} †" if self.gated else self.tier


class RowGroup(Struct, frozen=True):
    title: str
    #: The title of the table that holds it in the consolidated matrix.
    table: str
    rows: tuple[Row, ...]


class Catalogue(Struct, frozen=True):
    #: The id of the row without which no gated row applies.
    gate: str
    groups: tuple[RowGroup, ...]

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    @property
    def names(self) -> set[str]:
        return {row.name for row in self.rows}


@cache
def shipped_catalogues() -> tuple[Catalogue, ...]:
    """Oldest first."""
    return tuple(map(read_catalogue, sorted(SHIPPED.glob("*.yaml"))))


def catalogues_for(given: Path | None) -> tuple[Catalogue, ...]:
    """The one that ``--catalogue`` names, else the shipped ones."""
    return (read_catalogue(given),) if given else shipped_catalogues()


def nearest(catalogues: Sequence[Catalogue], ids: Iterable[str]) -> Catalogue:
    """The catalogue that has the fewest rows more or less than these. Of two as near, the first."""
    names = {row_id.partition("/")[0] for row_id in ids}
    return min(catalogues, key=lambda catalogue: len(names ^ catalogue.names))


def with_rows(catalogue: Catalogue, rows: Iterable[Row], others: Sequence[Catalogue] = ()) -> Catalogue:
    """The catalogue, with a last group for those rows that it lacks. ``others`` may know their tiers."""
    present = {row.id for row in catalogue.rows}
    known = {row.id: row for other in reversed(others) for row in other.rows}
    added = {
        row.id: known.get(row.id, row) for row in rows if row.id not in present and ROW_ID.fullmatch(row.id)
    }
    if not added:
        return catalogue
    earlier = [row for group in catalogue.groups if group.title == NEW_ROWS for row in group.rows]
    groups = [group for group in catalogue.groups if group.title != NEW_ROWS]
    return replace(catalogue, groups=(*groups, RowGroup(NEW_ROWS, NEW_ROWS, (*earlier, *added.values()))))


def read_catalogue(path: Path) -> Catalogue:
    document = read_yaml(path, "catalogue")
    groups = []
    for group in document.data["groups"]:
        kind = group.get("kind", "capability")
        rows = tuple(Row(name, kind, **row) for name, row in group["rows"].items())
        groups.append(RowGroup(group["title"], group.get("table", group["title"]), rows))
    catalogue = Catalogue(document.data["gate"], tuple(groups))
    if mistakes := list(_mistakes(catalogue, document)):
        raise InvalidFileError(mistakes)
    return catalogue


def _mistakes(catalogue: Catalogue, document: Document) -> Iterator[Mistake]:
    seen: set[str] = set()
    per_mode = {row.name for row in catalogue.rows if row.name != row.id}
    for index, group in enumerate(catalogue.groups):
        for row in group.rows:
            keys: list[str | int] = ["groups", index, "rows", row.id]
            if not ROW_ID.fullmatch(row.id):
                yield document.mistake(keys, f"{row.id!r} is no id. Write one like dag-args, or ID/MODE.")
            elif row.id in seen:
                yield document.mistake(keys, f"{row.id} is in an earlier group too. Keep one.")
            elif row.id in per_mode:
                yield document.mistake(keys, f"{row.id} has rows per mode too. Write it as {row.id}/MODE.")
            seen.add(row.id)
    if catalogue.gate not in (ungated := [row.id for row in catalogue.rows if not row.gated]):
        message = f"gate: {catalogue.gate!r} is not an ungated row. {suggest(catalogue.gate, ungated)}"
        yield document.mistake(["gate"], message)
