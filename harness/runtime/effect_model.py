"""What an effect is: one thing that a scenario has left behind, such as a task's state or an XCom.

Here are its types, its names and their meanings. ``observe.py`` finds the effects of a job.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Self

from msgspec import Struct

#: The kind of effect that holds a ``Violation``. Users' files have it under this name.
VIOLATION = "finding"
LEAK = "leak"
HANDLER_NOT_RUN = "handler_not_run"
UNSTABLE_PARSE = "unstable_parse"
WRONG_FILE = "wrong_file"
UNLIKE_SERIALIZER = "unlike_serializer"


class Violation(StrEnum):
    """A way in which a runtime breaks the supervisor's protocol."""

    NO_FINAL_MESSAGE = "no final message"
    SEVERAL_FINAL_MESSAGES = "several final messages"
    NO_EXIT = "no exit"
    INVALID_FRAME = "invalid frame"
    SUPERVISOR_FAILED = "supervisor failed"
    BUNDLE_REFUSED = "bundle refused"
    PARSE_FAILED = "parse failed"


_VIOLATION_MEANINGS: dict[str, str] = {
    Violation.NO_FINAL_MESSAGE: (
        "The runtime ended without saying how the task did. The task may stay running."
    ),
    Violation.SEVERAL_FINAL_MESSAGES: "The runtime reported the task's end more than once.",
    Violation.NO_EXIT: "The runtime reported the task's end, and then did not exit.",
    Violation.INVALID_FRAME: "The supervisor cannot read a message, and never replies to it.",
    Violation.SUPERVISOR_FAILED: "The runtime made the supervisor fail with an exception.",
    Violation.BUNDLE_REFUSED: "Airflow's own coordinator cannot run what the SDK's packer makes.",
    Violation.PARSE_FAILED: "Parsing the bundle gives Airflow an import error, and no Dag.",
}
#: By kind of effect.
_MEANINGS = {
    "states": "The task's state after each launch.",
    "earlier_tries": "The states of the tries before the last one.",
    "steps_begun": "How many of its steps the handler began, in each launch.",
    HANDLER_NOT_RUN: "The task ended, and the probe's journal does not show that its handler was called.",
    UNSTABLE_PARSE: "Two parses differ in these fields, so each makes a new version of the Dag.",
    WRONG_FILE: "Its relative_fileloc is not the file that was parsed, so Airflow takes it for deleted.",
    UNLIKE_SERIALIZER: "The bundle gives Airflow another Dag than the SDK's serializer writes.",
    "dags": "The Dags that Airflow has after the parse.",
    "import_error": "Whether Airflow shows an import error after the parse.",
    LEAK: "A secret can be read here, unmasked.",
    "xcom": "The XCom as it is stored, which other tasks pull.",
    "log": "The records that the step left in the task's log, with their levels.",
    "log_fields": "The logger and the attributes of the record that the step left.",
    "column": "The column's values in all rows of the table, sorted.",
    "task_store_expiry": "The days for which the state store keeps the value.",
    "debug_records": "Whether the task's log holds records at level debug.",
    "error_in_log": "Whether the task's log tells each error that was thrown.",
    "callbacks": "The Python callbacks of the task that ran.",
    "listeners": "What Airflow's listeners heard of the task.",
    "mail": "To whom Airflow sent mail about the task.",
    "metrics": "The counters that the task raised in Airflow's metrics.",
    "spans": "The task's spans in Airflow's traces.",
    "sudo": "The user that the task was to run as.",
    "variable": "The Variable as it is stored.",
    "task_store": "The value in the state store.",
    "asset_store": "The value in the state store.",
    "dag_run": "The run that the task triggered.",
    "retry_delay": "The seconds that the task asked to wait before its retry.",
    "wrong_end_date": "The end date that the runtime reported is not the time at which the task ended.",
    "has_trigger": "Whether the triggerer can load the trigger that the task deferred to.",
    "resumable": "What Airflow needs in order to wake the task.",
    "input_request": "What Airflow needs in order to wake the task.",
    "asset_events": "The asset's events, which schedule other Dags.",
}
_FIELD_NAME = re.compile(r"(?:launch([2-9]|[1-9]\d+)\.)?(?:step(0|[1-9]\d*)\.)?([^.]*)(?:\.(.*))?", re.DOTALL)


class Field(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Which effect of a place is meant."""

    #: Such as ``states`` or ``xcom``. For a step it is ``log``, or the ``op`` that read something.
    kind: str
    #: Which one of its kind, such as an XCom's key.
    key: str | None = None
    launch: int = 1
    step: int | None = None

    @property
    def name(self) -> str:
        """What users call it: ``states``, ``xcom.total`` or ``launch2.step1.log``."""
        launch = "" if self.launch == 1 else f"launch{self.launch}."
        step = "" if self.step is None else f"step{self.step}."
        key = "" if self.key is None else f".{self.key}"
        return launch + step + self.kind + key

    @classmethod
    def from_name(cls, name: str) -> Self:
        """The field that a user has named in a scenario's ``expect``."""
        found = _FIELD_NAME.fullmatch(name)
        assert found, "every part of the pattern is optional"
        launch, step, kind, key = found.groups()
        return cls(kind, key, int(launch or 1), int(step) if step else None)

    @property
    def is_forbidden(self) -> bool:
        """Whether an SDK must not have this effect at all, whatever its value."""
        return self.kind in (VIOLATION, LEAK, HANDLER_NOT_RUN, UNSTABLE_PARSE, WRONG_FILE, UNLIKE_SERIALIZER)

    def meaning(self, value: Any) -> str:
        """A sentence for the reader of a difference in this field."""
        if self.kind == VIOLATION:
            return _VIOLATION_MEANINGS.get(str(value), "")
        if self.step is not None and self.kind not in _MEANINGS:
            return "What the handler read in this step."
        return _MEANINGS.get(self.kind, "")


class Effect(Struct, frozen=True, forbid_unknown_fields=True):
    #: The name of a task instance, such as ``probe[2]``, or ``deployment``.
    place: str
    field: Field
    value: Any


#: The values, by place and field.
Effects = dict[str, dict[Field, Any]]


def by_place(effects: Iterable[Effect]) -> Effects:
    """Sorted by the names of places and fields."""
    table: Effects = {}
    for effect in sorted(effects, key=lambda effect: (effect.place, effect.field.name)):
        table.setdefault(effect.place, {})[effect.field] = effect.value
    return table


def as_json(effects: Effects) -> dict[str, dict[str, Any]]:
    """As users read them in ``actual.json``, and write them in ``expect``."""
    return {
        place: {field.name: value for field, value in fields.items()} for place, fields in effects.items()
    }
