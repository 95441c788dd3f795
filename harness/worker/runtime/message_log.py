"""The messages of a launch as a person reads them: without secrets, and the same in every run."""

import json
import math
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from airflow.sdk._shared.secrets_masker import redact

from ..models.runtime import Message

_MAX_MESSAGES, _MAX_ITEMS, _MAX_TEXT_LENGTH, _MAX_DEPTH = 200, 100, 1000, 20
#: More than a rounded date is off by, and less than one in the wrong time zone.
CLOCK_SLACK = timedelta(minutes=10)
#: The id of a task instance, or of a trace.
_RANDOM_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|00-[0-9a-f]{32}-[0-9a-f]{16}-\d\d")
_DATE = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)")


def write_messages(path: Path, messages: list[Message], secrets: Collection[str]) -> None:
    """The last messages, one on each line. Call it once the supervisor has learnt the task's secrets."""
    with path.open("w") as file:
        for message in messages[-_MAX_MESSAGES:]:
            # Some languages write the keys of a mapping in another order each time.
            print(json.dumps(_readable(message, secrets), sort_keys=True), file=file)


def _readable(value: Any, secrets: Collection[str], name: str = "", depth: int = 0) -> Any:
    """``name`` is the key that the value stands under. Airflow hides all under one such as ``password``."""
    if depth > _MAX_DEPTH:
        return "..."
    match value:
        case float() if not math.isfinite(value):
            return f"<float {value}>"
        case None | bool() | int() | float():
            return value
        case dict():
            return {
                _readable_text(str(key), secrets): _readable(item, secrets, str(key), depth + 1)
                for key, item in value.items()
            }
        case list():
            shown = [_readable(item, secrets, name, depth + 1) for item in value[:_MAX_ITEMS]]
            return shown + [f"... ({len(value):,} items)"] * (len(value) > _MAX_ITEMS)
        case str():
            return _readable_text(value, secrets, name)
        case datetime():
            return f"<timestamp {_readable_text(value.isoformat(), secrets)}>"
        case bytes():
            return f"<{len(value):,} bytes>"
    return "<msgpack extension>"


def _readable_text(text: str, secrets: Collection[str], name: str = "") -> str:
    for secret in secrets:
        text = text.replace(secret, "***")
    text = redact(text, name or None)
    if len(text) > _MAX_TEXT_LENGTH:
        return f"{text[:_MAX_TEXT_LENGTH]}... ({len(text):,} characters)"
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            return "(now)" if is_now(datetime.fromisoformat(text)) else text
    return _RANDOM_ID.sub("(id)", text)


def is_now(date: datetime) -> bool:
    """Whether it lies within ``CLOCK_SLACK`` of the present."""
    return abs(date - datetime.now(UTC)) < CLOCK_SLACK
