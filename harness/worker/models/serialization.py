"""What the harness asks of the reference about serialized Dags, and what it replies."""

from typing import Any, TypedDict

#: ``{"__version": 3, "dag": {...}}``. It stays a plain dict, since an SDK may have written anything in it.
SerializedDag = dict[str, Any]


class ValidReply(TypedDict):
    dag: SerializedDag


class InvalidReply(TypedDict):
    refusal: str
    #: What Airflow's loader says of this fault if an SDK lets it through. Empty if it would not notice.
    rejection: str


class LoadReply(TypedDict):
    #: The Dag as the Dag processor would store it.
    dag: SerializedDag
    #: Empty if the loader takes it.
    rejection: str


class HarnessErrorReply(TypedDict):
    """Takes the place of any reply when the worker's own code does not fit this Airflow."""

    harness_error: str
