"""Joining what each Dag needs to each SDK's column of the matrix."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness.cases.features import parse_features
from harness.diff.dags import Dag
from harness.diff.sides import Side
from harness.diff.team_airflow import TeamAirflow
from harness.matrix.build import Cell, join
from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.cells import CellStatus
from harness.matrix.evidence_file import shipped_evidence
from harness.matrix.manifest import claims_in, manifest_of
from harness.portability.needs import GATE, Extra, Needs, needs_of
from harness.portability.rewrites import Rewrite, RewriteKind
from harness.results.model import SdkInfo
from harness.sdks.definition import MANIFEST, Sdk, local_sdk, require_sdk, shipped_sdks

#: Where an SDK may lack these, a handler can make up for it: hold the constant, or push each key as an XCom.
_LEFT_TO_A_HANDLER = {"constant arguments": RewriteKind.ARGUMENT, "multiple_outputs": RewriteKind.CODE}


class Support(StrEnum):
    """What a cell of the matrix means to someone who relies on its row."""

    VERIFIED = "verified"
    CLAIMED = "only claimed"
    CONTRADICTED = "contradicted"
    MISSING = "missing"
    #: The SDK defines no Dags, so that the gate alone is missing.
    NOT_APPLICABLE = "not applicable"


class Portability(StrEnum):
    """The status of an assessment, the best first."""

    PORTABLE = "portable"
    REWRITE = "portable once rewritten"
    IN_DOUBT = "in doubt"
    BLOCKED = "blocked"


class Target(Struct, frozen=True):
    """An SDK that Dags might move to."""

    id: str
    #: By the id of the row.
    support: dict[str, Support]
    #: Those of its serializer.
    features: frozenset[str]
    #: For each state that it claims with a note, that note: it says which tasks can reach the state.
    claimed_in_part: dict[str, str]


class Assessment(Struct, frozen=True):
    """Whether one Dag can move to one SDK."""

    dag_id: str
    needs: Needs
    sdk: Target

    @property
    def rows(self) -> dict[str, Support]:
        """Each row that the Dag relies on."""
        return {row: self.sdk.support.get(row, Support.MISSING) for row in self.needs.rows}

    def rows_that_are(self, support: Support) -> list[str]:
        return sorted(row for row, found in self.rows.items() if found is support)

    @property
    def blocking_rows(self) -> list[str]:
        """The rows that the SDK lacks. If the gate is among them, it stands for all."""
        missing = self.rows_that_are(Support.MISSING)
        return [GATE] if GATE in missing else missing

    @property
    def doubtful_rows(self) -> list[str]:
        """The rows that the SDK has, but perhaps not as far as this Dag needs them."""
        beyond = {extra.row for extra in self.not_shown}
        return sorted(beyond.union(self.claimed_in_part, self.rows_that_are(Support.CONTRADICTED)))

    @property
    def lacks(self) -> list[str]:
        """The rows that stand in its way. Scripts rely on it to be empty only if the Dag can move."""
        return self.blocking_rows or self.doubtful_rows

    @property
    def _beyond_the_serializer(self) -> list[Extra]:
        extras = () if GATE in self.blocking_rows else self.needs.extras
        return [extra for extra in extras if extra.feature not in self.sdk.features]

    @property
    def not_shown(self) -> list[Extra]:
        """What the Dag uses, and nothing says that the SDK has."""
        return [extra for extra in self._beyond_the_serializer if extra.what not in _LEFT_TO_A_HANDLER]

    @property
    def own_rewrites(self) -> list[Rewrite]:
        """What must be rewritten for this SDK, besides what must for any."""
        return [
            Rewrite(_LEFT_TO_A_HANDLER[extra.what], extra.what, task)
            for extra in self._beyond_the_serializer
            if extra.what in _LEFT_TO_A_HANDLER
            for task in self.needs.extras[extra]
        ]

    @property
    def rewrites(self) -> list[Rewrite]:
        return self.needs.rewrites + self.own_rewrites

    @property
    def claimed_in_part(self) -> dict[str, str]:
        return {row: note for row, note in self.sdk.claimed_in_part.items() if row in self.needs.rows}

    @property
    def status(self) -> Portability:
        if self.blocking_rows:
            return Portability.BLOCKED
        if self.doubtful_rows:
            return Portability.IN_DOUBT
        return Portability.REWRITE if self.rewrites else Portability.PORTABLE


def read_targets(names: Sequence[str]) -> list[Target]:
    """The SDKs with these names; or else that of the current folder, or else every shipped one."""
    shipped = shipped_sdks()
    sdks = list(map(require_sdk, names)) or ([local] if (local := local_sdk()) else shipped)
    by_id: dict[str, Sdk] = {}
    for sdk in sdks:
        if by_id.setdefault(sdk.id, sdk) != sdk:
            raise HarnessError(f"Two of the SDKs are called {sdk.id!r}.", "Give --sdk only one of them.")
    return [_target(sdk, has_evidence=sdk in shipped) for sdk in by_id.values()]


def _target(sdk: Sdk, *, has_evidence: bool) -> Target:
    """The shipped evidence says nothing of another SDK that has the same id."""
    if not (manifest := manifest_of(sdk, None)):
        raise HarnessError(
            f"The SDK {sdk.id} claims no row of the matrix.", f"Put a {MANIFEST} beside its sdk.yaml."
        )
    evidence = shipped_evidence()
    recorded = [info for info in evidence.sdks if has_evidence and info.id == sdk.id]
    info = replace(recorded[0] if recorded else SdkInfo(sdk.id, sdk.title), claims=claims_in(manifest))
    results = tuple(result for result in evidence.results if recorded and result.sdk == sdk.id)
    [column] = join(replace(evidence, sdks=(info,), results=results), shipped_catalogues()).columns
    features = parse_features(sdk.serializer.features) if sdk.serializer else frozenset()
    states = manifest.data.get("states", {})
    notes = {row: claim["note"] for row, claim in states.items() if claim["supported"] and claim.get("note")}
    return Target(sdk.id, {row: _support(cell) for row, cell in column.cells.items()}, features, notes)


def _support(cell: Cell) -> Support:
    if cell.status.is_tick or cell.status is CellStatus.UNCLAIMED:
        return Support.VERIFIED
    if cell.status in (CellStatus.CONTRADICTED, CellStatus.ACKNOWLEDGED):
        return Support.CONTRADICTED
    if cell.status is CellStatus.NOT_APPLICABLE:
        return Support.NOT_APPLICABLE
    return Support.CLAIMED if cell.claimed else Support.MISSING


def assess(side: Side, targets: Sequence[Target], team: TeamAirflow) -> list[Assessment]:
    """An assessment for each Dag and SDK, in the order of the Dags' ids."""
    assessments = []
    for dag_id in sorted(side.dags):
        needs = needs_of(Dag(side.dags[dag_id], dag_id), team.cron_timetable)
        assessments += [Assessment(dag_id, needs, target) for target in targets]
    return assessments


def missing_rows(assessments: Sequence[Assessment], sdk: Target) -> list[tuple[str, int]]:
    """Each row that the SDK lacks and how many Dags it blocks, the most first."""
    counts = Counter(row for each in assessments if each.sdk is sdk for row in each.blocking_rows)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
