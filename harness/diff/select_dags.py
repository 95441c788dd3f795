"""Which Dags a diff is about: those that ``--dag`` selects, or else all."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError, suggest
from harness.diff.sides import Side, no_dags_error


class DagIds(Struct, frozen=True):
    """The id of one Dag on each side."""

    left: str
    right: str

    def __str__(self) -> str:
        return self.left if self.left == self.right else f"{self.left}={self.right}"


def select_ids(left: Side, right: Side, selected: Sequence[DagIds]) -> list[DagIds]:
    """The selected ids, or else all of either side. A Dag with an error on both sides is left out."""
    for side in (left, right):
        if side.file_errors and not side.dags:
            raise no_dags_error(side)
    for ids in selected:
        _require_dag(left, ids.left)
        _require_dag(right, ids.right)
    wanted = selected or [DagIds(dag_id, dag_id) for dag_id in (*left.ids, *right.ids)]
    comparable = [
        ids
        for ids in dict.fromkeys(wanted)
        if not (ids.left in left.dag_errors and ids.right in right.dag_errors)
    ]
    if not any(ids.left in left.dags or ids.right in right.dags for ids in comparable):
        raise no_dags_error(left)
    return comparable


def with_selected_dags(side: Side, selected: Sequence[str]) -> Side:
    """One side alone, with only the selected Dags if any are selected."""
    for dag_id in selected:
        _require_dag(side, dag_id)
    if not (side.dags or side.import_errors):
        raise no_dags_error(side)
    wanted = set(selected or side.ids)
    return replace(
        side,
        dags={dag_id: dag for dag_id, dag in side.dags.items() if dag_id in wanted},
        dag_errors={dag_id: why for dag_id, why in side.dag_errors.items() if dag_id in wanted},
    )


def _require_dag(side: Side, dag_id: str) -> None:
    if dag_id not in side.ids:
        raise HarnessError(
            f"{side.path}: has no Dag {dag_id!r}.",
            f"{suggest(dag_id, side.ids)} To pair two different ids, write --dag LEFT_ID=RIGHT_ID.",
            output="\n".join(side.file_errors),
        )
