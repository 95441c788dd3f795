"""The ``diff`` command from start to end: read the sides, then compare two or check one."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.diff.client import DiffClient
from harness.diff.compare import compare_sides, rejection_of
from harness.diff.model import Comparison
from harness.diff.select_dags import DagIds, with_selected_dags
from harness.diff.sides import Side, Source, SourceKind, read_side, read_sides
from harness.diff.team_airflow import Setting, TeamAirflow
from harness.reference.client import ReferenceClient, reply_cache
from harness.reference.select import Airflow


class ParseOptions(Struct, frozen=True):
    """How Dag files and bundles are to be parsed."""

    airflow: Airflow
    team: TeamAirflow
    import_paths: Sequence[Path]
    #: For one parse, in seconds.
    timeout: float

    def client(self) -> DiffClient:
        return DiffClient(self.airflow, self.timeout, self.import_paths, self.team)


def compare_sources(
    left: Source, right: Sequence[Source], selected: Sequence[DagIds], options: ParseOptions
) -> tuple[Comparison, list[Setting]]:
    """The comparison of the selected Dags or else of all, and the settings under which they were parsed."""
    with options.client() as client, _reference([left, *right], options) as reference:
        left_side = read_side(left, client)
        right_side = left_side if list(right) == [left] else read_sides(right, client)
        return compare_sides(left_side, right_side, selected, client, reference), client.settings_in_force()


def check_source(
    source: Source, selected: Sequence[str], options: ParseOptions
) -> tuple[Side, list[Setting]]:
    """One side without the Dags that Airflow's loader rejects, and the settings of its parse."""
    with options.client() as client, _reference([source], options) as reference:
        side = with_selected_dags(read_side(source, client), selected)
        rejections = {dag_id: rejection_of(dag, reference) for dag_id, dag in side.dags.items()}
        settings = client.settings_in_force()
    loaded = {dag_id: dag for dag_id, dag in side.dags.items() if not rejections[dag_id]}
    dag_errors = side.dag_errors | {dag_id: why for dag_id, why in rejections.items() if why}
    return replace(side, dags=loaded, dag_errors=dag_errors), settings


def _reference(sources: Sequence[Source], options: ParseOptions) -> ReferenceClient:
    """Saved outputs alone are judged as in ``run``, under none of the user's settings."""
    is_parsed = any(source.kind is not SourceKind.SAVED for source in sources)
    settings = options.team.value_settings if is_parsed else ()
    return ReferenceClient(options.airflow, reply_cache(options.airflow), settings)
