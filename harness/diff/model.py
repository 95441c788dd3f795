"""What ``diff`` found, and what known differences make of it."""

import re
from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from harness.compare.difference import Difference
from harness.diff.select_dags import DagIds
from harness.diff.sides import Side
from harness.results.known import KnownDifference, RunScope, StaleEntry, mark_known, stale_entries
from harness.results.model import Failed, Passed, Result, Suite, differences_of

#: What comes with the language and leaves nothing to check. All else that does is checked by hand.
_NOTHING_TO_CHECK = re.compile(
    r"dag\.(default_args|group_edges|group_labels|start_date|end_date)\b"
    r"|task\.(_is_empty|_operator_extra_links|doc_md|end_date|implied_edges|multiple_outputs|operator"
    r"|python_callable_name|queue|start_date|start_trigger_args)\b"
)


class Presence(Enum):
    """Which sides have a Dag."""

    BOTH = auto()
    LEFT = auto()
    RIGHT = auto()


class DagStatus(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    NOT_PORTED = "not yet ported"
    ONLY_RIGHT = "only on the right"


class DagComparison(Struct, frozen=True):
    """In each difference, ``expected`` is the left value and ``actual`` the right one."""

    ids: DagIds
    #: The differences that count, unless they are known.
    behaviour: list[Difference]
    #: The differences that come with the language. They are shown, and do not count.
    language: list[Difference] = []
    #: Those that come from the version of the team's Airflow. They are shown, and do not count.
    from_version: list[Difference] = []
    #: The reference cannot parse the file, so some of ``behaviour`` may come from that version too.
    may_come_from_version: bool = False
    presence: Presence = Presence.BOTH

    @property
    def counted(self) -> list[Difference]:
        """The differences that decide the exit status."""
        return [difference for difference in self.behaviour if not difference.known]

    @property
    def known(self) -> list[Difference]:
        return [difference for difference in self.behaviour if difference.known]

    @property
    def by_hand(self) -> list[Difference]:
        """The part of ``language`` that a person must find again in the port's code."""
        return [each for each in self.language if not _NOTHING_TO_CHECK.match(each.field)]

    @property
    def nothing_to_check(self) -> list[Difference]:
        """The rest of ``language``."""
        return [each for each in self.language if _NOTHING_TO_CHECK.match(each.field)]

    @property
    def status(self) -> DagStatus:
        if self.presence is not Presence.BOTH:
            return DagStatus.NOT_PORTED if self.presence is Presence.LEFT else DagStatus.ONLY_RIGHT
        return DagStatus.DIFFERENT if self.counted else DagStatus.SAME


class Comparison(Struct, frozen=True):
    """The whole result of a diff of two sides."""

    left: Side
    right: Side
    dags: list[DagComparison]
    #: There are import errors that may stand for Dags that were never compared.
    incomplete: bool
    #: The known differences that excuse nothing any more.
    stale: list[StaleEntry] = []

    @property
    def same(self) -> bool:
        return not (self.incomplete or self.stale or any(dag.counted for dag in self.dags))

    @property
    def sides(self) -> list[Side]:
        """Both, or one if a source was compared with itself."""
        return [self.left] if self.right is self.left else [self.left, self.right]

    def with_status(self, status: DagStatus) -> list[DagComparison]:
        return [dag for dag in self.dags if dag.status is status]


def with_known(
    comparison: Comparison, entries: Sequence[KnownDifference], *, of_all_dags: bool
) -> Comparison:
    """Apply known differences as ``run`` does. The left Dag stands for a case, the right for an SDK."""
    results = list(map(_as_result, comparison.dags))
    marked = zip(comparison.dags, mark_known(results, entries), strict=True)
    dags = [replace(dag, behaviour=list(differences_of(result))) for dag, result in marked]
    # A Dag that one side lacks shows nothing about its fields.
    compared = [result for dag, result in zip(dags, results, strict=True) if dag.presence is Presence.BOTH]
    is_complete = of_all_dags and len(compared) == len(results) and not comparison.incomplete
    stale = stale_entries(compared, entries, RunScope(corpus=None, complete=is_complete))
    return replace(comparison, dags=dags, stale=list(stale))


def _as_result(dag: DagComparison) -> Result:
    if dag.behaviour:
        return Failed("", dag.ids.left, Suite.SERIALIZATION, differences=tuple(dag.behaviour))
    return Passed("", dag.ids.left, Suite.SERIALIZATION)
