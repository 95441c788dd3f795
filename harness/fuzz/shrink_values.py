"""Simpler values to try in place of a value, and how simple a value is."""

import re
from collections.abc import Iterator
from itertools import takewhile
from string import ascii_lowercase
from typing import Any

from harness.fuzz.dag_options import Option
from harness.worker.models import tags

# Plain values, the simplest first. Faults that need the same kind of value thus end on the same one.
_TEXTS = (
    *ascii_lowercase,
    *("", "A", "B", "1", "2", "10", "_", " ", "a b", "a\nb", "\u00e9", "\uff5a", "\U0001d44e"),
)
_INTEGERS = (2, 3, 1, 0, -1, 10, 100, 1000, 86_400, 1_000_000, 2**31, 2**32, 2**53 + 1)
_NUMBERS = (*_INTEGERS[:5], 0.5, 1.5, 2.0, 0.001, 0.000001, *_INTEGERS[5:])
_MOMENTS = tuple(
    f"{day}T00:00:00{fraction}{offset}"
    for day, fraction, offset in (
        ("2026-01-01", "", "+00:00"),
        ("2027-01-01", "", "+00:00"),
        ("2026-01-01", "", "+01:00"),
        ("2026-01-01", ".500000", "+00:00"),
        ("2026-01-01", ".000001", "+00:00"),
        ("2026-01-01", "", "-01:00"),
        ("2026-01-01", "", "+05:30"),
        ("2026-01-01", "", "+01:00[Europe/Berlin]"),
        ("1969-01-01", "", "+00:00"),
    )
)
_CRON = "0 3 * * *"
_SHORT = 12
#: Just past the lengths at which text is commonly cut.
_LENGTHS = (2, 4, 11, 33, 51, 65, 101, 129, 201, 257, 1025, 4097)


def weight(value: Any, option: Option | None = None) -> float:
    """Lower for a simpler value. A plain value weighs less than 1, and any other grows with its length."""
    match value:
        case str() if option and option.examples:
            known = (_CRON, *option.examples)
            return known.index(value) / 100 if value in known else 1 + len(value) - value.count("*") / 2
        case None | bool() | tuple():
            return 3 if value is None else 0
        case str():
            oddity = len(set(value) - {"a"}) / 10 + (not value.isascii())
            return _rank(value, _TEXTS) or 2 + len(value) + oddity
        case int() | float():
            return _rank(value, _NUMBERS) or 2 + len(repr(value)) + min(abs(value), 1e6) / 2e6
        case {tags.DATETIME: moment}:
            far_off = not moment.startswith("202")
            return _rank(moment, _MOMENTS) or len(moment) - moment.count("0") / 2 + 5 * far_off
        case {tags.TIMEDELTA: seconds}:
            return weight(seconds)
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return 2 + sum(1 + weight(item) for item in items)


def _rank(value: Any, plain_values: tuple[Any, ...]) -> float | None:
    """The weight of a value that is among the plain ones."""
    for rank, plain in enumerate(plain_values, 1):
        if plain == value and type(plain) is type(value):
            return rank / 100
    return None


def simpler(value: Any, option: Option | None = None, *, any_type: bool = False) -> list[Any]:
    """Values that are lighter, simplest first. They have the value's own type, unless any will do."""
    distinct = {repr(each): each for each in _alternatives(value, option, any_type)}.values()
    limit = weight(value, option)
    lighter = [each for each in distinct if weight(each, option) < limit]
    return sorted(lighter, key=lambda each: weight(each, option))


def _alternatives(value: Any, option: Option | None, any_type: bool) -> Iterator[Any]:
    if any_type:
        yield from ("a", 2)
    match value:
        case str() if option and option.examples:
            yield from _choices(value, option)
        case str():
            yield from _texts(value)
        case None | bool() | tuple():
            pass
        case int() | float():
            yield from _numbers(value, _INTEGERS if isinstance(value, int) else _NUMBERS)
        case {tags.TIMEDELTA: seconds}:
            yield from ({tags.TIMEDELTA: each} for each in _numbers(seconds, _NUMBERS))
        case {tags.DATETIME: moment}:
            yield from ({tags.DATETIME: each} for each in _moments(moment))
        case _:
            yield from _collections(value)
            yield from _inner(value) if any_type else ()


def _choices(value: str, option: Option) -> Iterator[str]:
    """The values that Airflow knows for an option. A cron is also simplified field by field."""
    yield from option.examples
    if option.name == "schedule":
        fields, plain = value.split(), _CRON.split()
        yield from (_CRON, " ".join(fields), " ".join(fields[:-1]), " ".join(plain + fields[5:]))
        for at, field in enumerate(fields[:5]):
            for part in (field, *re.split("[,/#-]", field)):
                yield " ".join([*plain[:at], part, *plain[at + 1 :]])
            yield " ".join([*fields[:at], "*", *fields[at + 1 :]])


def _texts(text: str) -> Iterator[str]:
    yield from ("a", "b", *_TEXTS[len(ascii_lowercase) :])
    yield from list(dict.fromkeys(text))[:_SHORT]
    if len(text) <= _SHORT:
        yield from (text[:at] + text[at + 1 :] for at in range(len(text)))
    for length in takewhile(lambda length: length < len(text), _LENGTHS):
        yield from (text[:length], text[-length:], "a" * length)
    yield from ("a" * len(text), text[: len(text) // 2], text[len(text) // 2 :])


def _numbers(number: float, plain_numbers: tuple[float, ...]) -> Iterator[float]:
    yield from plain_numbers
    if isinstance(number, int):
        yield from (int(number / 2), int(float(f"{number:.0e}")))
    else:
        yield from (float(f"{number:.{digits}g}") for digits in (1, 3, 9) if abs(number) < 1e308)


def _moments(moment: str) -> Iterator[str]:
    yield from _MOMENTS
    if "[" not in moment:
        yield from (_MOMENTS[0][:19] + moment[19:], re.sub(r"\.\d+", "", moment), moment[:-6] + "+00:00")


def _collections(value: list[Any] | dict[str, Any]) -> Iterator[Any]:
    """Fewer items, or one that is simpler."""
    items = list(value.items() if isinstance(value, dict) else enumerate(value))

    def rebuilt(pairs: list[tuple[Any, Any]]) -> Any:
        return dict(pairs) if isinstance(value, dict) else [item for _, item in pairs]

    yield from (rebuilt([]), rebuilt([("a", "a")]), rebuilt([("b", "b"), ("a", "a")]))
    for at, (key, item) in enumerate(items):
        before, after = items[:at], items[at + 1 :]
        yield from (rebuilt([(key, item)]), rebuilt([("a", item)]), rebuilt(before + after))
        yield from (rebuilt([("a", inner)]) for inner in _inner(item))
        if len(items) <= 2:
            yield from (rebuilt([*before, (key, new), *after]) for new in simpler(item, any_type=True))
            keys = simpler(key)[:4] if isinstance(key, str) else ()
            yield from (rebuilt([*before, (new, item), *after]) for new in keys)


def _inner(value: Any) -> Iterator[Any]:
    """Everything inside a value, at any depth."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield item
            yield from _inner(item)
