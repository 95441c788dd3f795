"""The ``diff`` command from start to end: read the sides, then compare two or check one."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness.diff.client import DiffClient
from harness.diff.compare import compare_sides, load_error
from harness.diff.outcome import Comparison
from harness.diff.select_dags import DagIds, select_from
from harness.diff.sides import Side, Source, SourceKind, read_side, read_sides
from harness.diff.team_airflow import Setting, TeamAirflow
from harness.reference.client import ReferenceClient, reply_cache
from harness.reference.select import Airflow


class ParseOptions(Struct, frozen=True):
    airflow: Airflow
    deployment: TeamAirflow
    import_paths: Sequence[Path]
    #: For one parse, in seconds.
    timeout: float

    def client(self) -> DiffClient:
        return DiffClient(self.airflow, self.timeout, self.import_paths, self.deployment)


def compare_sources(
    left: Source, right: Sequence[Source], chosen: Sequence[DagIds], options: ParseOptions
) -> tuple[Comparison, list[Setting]]:
    """The comparison of the chosen Dags or else of all, and the settings under which they were parsed."""
    with options.client() as client, _reference([left, *right], options) as reference:
        left_side = read_side(left, client)
        right_side = left_side if list(right) == [left] else read_sides(right, client)
        return compare_sides(left_side, right_side, chosen, client, reference), client.settings_in_force()


def check_source(source: Source, chosen: Sequence[str], options: ParseOptions) -> tuple[Side, list[Setting]]:
    """One side, with each Dag that Airflow cannot load among its refusals, and the settings of its parse."""
    with options.client() as client, _reference([source], options) as reference:
        side = select_from(read_side(source, client), chosen)
        errors = {dag_id: load_error(dag, reference) for dag_id, dag in side.dags.items()}
        settings = client.settings_in_force()
    loaded = {dag_id: dag for dag_id, dag in side.dags.items() if not errors[dag_id]}
    refusals = side.refusals | {dag_id: error for dag_id, error in errors.items() if error}
    return replace(side, dags=loaded, refusals=refusals), settings


def _reference(sources: Sequence[Source], options: ParseOptions) -> ReferenceClient:
    """Saved outputs alone are judged as in ``run``, under none of the user's settings."""
    is_parsed = any(source.kind is not SourceKind.SAVED for source in sources)
    settings = options.deployment.value_settings if is_parsed else ()
    return ReferenceClient(options.airflow, reply_cache(options.airflow), settings)
