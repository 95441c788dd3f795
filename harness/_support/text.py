"""Wording and shortening text; and escaping it, which only the renderers do."""

import json
import re

# Control characters, line separators, direction overrides and lone surrogates; then the two ways to
# start a GitHub workflow command.
_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]|(?<=##)\[|^[^\S\n]*:(?=:)",
    re.MULTILINE,
)


def escape_control(text: str) -> str:
    """The text with everything that a terminal or a CI log would obey written as an escape."""
    return _ACTIVE.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def shorten(text: str, width: int = 200) -> str:
    """The text, cut in the middle if it is longer than ``width``."""
    return f"{text[: width * 2 // 3]}…{text[-(width // 3) :]}" if len(text) > width else text


def one_line(text: str, width: int = 200) -> str:
    """Escaped text on a single line, cut in the middle if it is longer than ``width``."""
    return escape_control(shorten(text, width).replace("\n", "\\n"))


def show(value: object, width: int = 100) -> str:
    """A JSON value on a single line."""
    return shorten(json.dumps(value, ensure_ascii=False), width)


def pluralize(number: int, noun: str) -> str:
    """Such as "1 case" or "1,200 cases"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def abbreviate(names: list[str], shown: int = 4) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(shorten(name, 80) for name in names[:shown]) + more
