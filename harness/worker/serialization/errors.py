"""Telling Python's refusal of a Dag from a mistake in the way that this package uses Airflow."""

import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..models.cases import DagEntry

_PACKAGE = Path(__file__).parent
#: How Python and Airflow's operators say that a call does not fit the function's parameters.
_WRONG_CALL = re.compile(
    r"\(\) (got an unexpected|got multiple|missing \d|takes )|missing keyword arg|Invalid arguments were"
)


def type_and_message(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def raised_here(error: BaseException) -> bool:
    """Whether our own code reached for a name, a key or a parameter that this Airflow does not have."""
    frames = traceback.extract_tb(error.__traceback__)
    in_our_code = bool(frames) and Path(frames[-1].filename).parent == _PACKAGE
    return in_our_code and isinstance(error, AttributeError | ImportError | KeyError | NameError | TypeError)


def is_refusal(error: BaseException, case: DagEntry) -> bool:
    """Whether an error in building a case is Python's refusal of it, as its author would get it."""
    while error.__cause__:  # Airflow wraps whatever goes wrong while it serializes or loads.
        error = error.__cause__
    if isinstance(error, AttributeError | ImportError | MemoryError | NameError):
        return False
    if isinstance(error, TypeError) and _WRONG_CALL.search(str(error)):
        return any(repr(option) in str(error) for option in _options_in(case))
    return not raised_here(error)


def _options_in(value: Any) -> Iterator[str]:
    """The options that a case sets, which reach Airflow's public constructors under their own names."""
    if isinstance(value, list):
        for item in value:
            yield from _options_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from item if key in ("spec", "trigger_dag_run") else _options_in(item)
