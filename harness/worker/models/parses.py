"""What the worker writes down when it has Airflow parse an SDK's packed bundle.

The job's folder then also holds::

    (parse)/
        dags.yaml       the cases that the probe is to declare, if the scenario has any; from the harness
        probe/          the probe's steps, of which there are none, and its journal
        parses.json     the Parses
"""

from typing import Any, TypedDict

from .serialization import SerializedDag

#: No task's folder can have this name.
PARSE_FOLDER = "(parse)"
DAGS_FILE = "dags.yaml"
PROBE_FOLDER = "probe"
PARSES_FILE = "parses.json"


class DagVersion(TypedDict):
    serialized: SerializedDag
    #: Airflow stores a new version of the Dag whenever this changes.
    hash: str
    #: The file that was parsed, relative to its Dag bundle.
    file: str


class Parse(TypedDict):
    #: By id, the Dags that Airflow took.
    dags: dict[str, DagVersion]
    import_errors: list[str]
    #: The end of what the bundle printed and logged.
    output: list[str]


class Parses(TypedDict):
    first: Parse
    #: None if the first gave no Dag.
    second: Parse | None
    #: The Dag keys that Airflow fills in from its settings, with the values that it gives them.
    config_defaults: dict[str, Any]
