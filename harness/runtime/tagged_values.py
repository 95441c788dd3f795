"""Values that JSON cannot carry. They travel as a mapping with one tag, such as ``{"$float": "2.0"}``."""

import json
import math
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from harness._support.errors import suggest
from harness._support.files import MEGABYTE, digest
from harness._support.formats import Keys
from harness._support.text import pluralize
from harness.worker.models.tags import DATETIME, TIMEDELTA

#: Past this, a JSON reader may round an integer.
_MAX_EXACT_INTEGER = 2**53
MAX_REPEAT_BYTES = 20 * MEGABYTE
#: A longer effect is compared by its digest.
_MAX_EFFECT_LENGTH = 2000


def to_utc_iso(text: str) -> str:
    """One spelling for each moment. Without an offset it is in UTC."""
    date = datetime.fromisoformat(text)
    return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC).isoformat()


def _float(given: str | float) -> Any:
    number = float(given)
    if math.isfinite(number) and not number.is_integer():
        return number
    return {"$float": json.dumps(number)}


def _int(given: str | int) -> Any:
    number = int(given)
    return number if abs(number) < _MAX_EXACT_INTEGER else {"$int": str(number)}


def _repeat(pair: list[Any]) -> Any:
    part, times = pair
    if not isinstance(part, str | list) or len(json.dumps(canonical(part))) * times > MAX_REPEAT_BYTES:
        raise ValueError
    return canonical(part) * times


def _set(items: list[Any]) -> Any:
    return {"$set": sorted(map(canonical, {*items}), key=json.dumps)}


#: For each tag, how to read its content, and what that must be.
_TAGS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "$bytes": (lambda text: {"$bytes": bytes.fromhex(text).hex()}, "hexadecimal digits in quotes"),
    "$datetime": (lambda text: {"$datetime": to_utc_iso(text)}, "an ISO 8601 date with no named zone"),
    "$float": (_float, "a number, NaN or Infinity"),
    "$int": (_int, "digits"),
    "$repeat": (_repeat, f"[TEXT or LIST, TIMES], of at most {MAX_REPEAT_BYTES // MEGABYTE} MB in all"),
    "$set": (_set, "a list of plain values"),
    "$timedelta": (lambda seconds: {"$timedelta": float(seconds)}, "seconds"),
}
_UNREADABLE = (ValueError, TypeError, OverflowError)


def _tag_of(value: Any) -> tuple[str, Any] | None:
    """The tag and the content of a tagged value. YAML's ``!datetime`` and ``!timedelta`` count as tags."""
    if not isinstance(value, dict) or len(value) != 1:
        return None
    ((key, content),) = value.items()
    tag = f"${key[1:]}" if key in (DATETIME, TIMEDELTA) else key
    return (tag, content) if tag.startswith("$") else None


def canonical(value: Any) -> Any:
    """The one spelling of a value, in which 2.0 is not 2. A tag that cannot be read stays as it is."""
    if (tagged := _tag_of(value)) and tagged[0] in _TAGS:
        tag, content = tagged
        read, _ = _TAGS[tag]
        try:
            return read(content)
        except _UNREADABLE:
            return value
    if isinstance(value, dict):
        return {key: canonical(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(canonical, value))
    if type(value) is float:
        return _float(value)
    return _int(value) if type(value) is int else value


def tags_in(value: Any, keys: Keys) -> Iterator[tuple[Keys, str, Any]]:
    """The place, the name and the content of each tag in a scenario's value."""
    if tagged := _tag_of(value):
        yield keys, *tagged
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from tags_in(item, [*keys, key])


def tag_mistakes(value: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    """The place of each tag that is unknown or cannot be read, with what to tell the user."""
    for place, tag, content in tags_in(value, keys):
        if tag not in _TAGS:
            yield place, f"{tag} is no tag that may stand here. {suggest(tag, _TAGS)}"
            continue
        read, expected = _TAGS[tag]
        try:
            read(content)
        except _UNREADABLE:
            yield place, f"{tag}: expected {expected}."


def escape_tags(value: Any) -> Any:
    """For a value that Airflow has stored: what looks like a tag there is data, and gets another dollar."""
    if isinstance(value, dict):
        return {_escape_key(key): escape_tags(item) for key, item in value.items()}
    return list(map(escape_tags, value)) if isinstance(value, list) else value


def _escape_key(key: str) -> str:
    return f"${key}" if key.startswith(("$", "!")) else key


def as_effect(value: Any) -> Any:
    """A value as it is compared and shown: canonical, and if it is long, its size and digest."""
    exact = canonical(value)
    text = json.dumps(exact, sort_keys=True)
    if len(text) <= _MAX_EFFECT_LENGTH:
        return exact
    size = pluralize(len(exact), "character" if isinstance(exact, str) else "item")
    return f"({size}, digest {digest(text)[:16]})"
