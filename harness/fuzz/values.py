"""The values of a generated Dag: mostly known edge values, and some that Hypothesis drew."""

from collections.abc import Callable, Sequence
from datetime import datetime
from random import Random
from typing import Any

from msgspec import Struct

from harness._support import cache
from harness.fuzz import edge_values
from harness.fuzz.dag_options import Option
from harness.worker.models.tags import DATETIME, TIMEDELTA

_POOL_SIZE = 200
_MAX_TAG_LENGTH = 100


class DrawnValues(Struct, frozen=True):
    """One value of each type that no list of edge values foresees. A Dag may use it in several places."""

    text: str
    name: str
    integer: int
    number: float
    microseconds: int
    moment: datetime


def draw_pool(seed: int) -> list[DrawnValues]:
    """The values that a run's Dags share. They are drawn once, since a draw costs more than a whole Dag."""
    import hypothesis
    from hypothesis import strategies
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.internal.conjecture import providers

    # Hypothesis mixes in the constants of every loaded module outside site-packages, and has no setting
    # against that. A seed would give other Dags in a clone than in a wheel, and after any edit.
    vars(providers)["is_local_module_file"] = lambda _: False
    set_hypothesis_home_dir(cache.root() / "hypothesis")
    name_characters = strategies.characters(categories=("L", "Nd"), include_characters="_-")
    pool = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_POOL_SIZE,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        database=None,
        deadline=None,
        derandomize=False,
    )
    @hypothesis.given(
        text=strategies.text(max_size=30),
        name=strategies.text(name_characters, min_size=1, max_size=8),
        integer=strategies.integers(-(2**63), 2**63 - 1),
        number=strategies.floats(allow_nan=False, allow_infinity=False),
        microseconds=strategies.integers(0, 10**13),
        moment=strategies.datetimes(datetime(1800, 1, 1), datetime(2400, 1, 1)),
    )
    def collect(**drawn: Any) -> None:
        pool.append(DrawnValues(**drawn))

    collect()
    return pool


class ValueChooser:
    """Chooses the values of one Dag."""

    def __init__(self, random: Random, drawn: DrawnValues, *, named_zones: bool) -> None:
        self._random = random
        self._drawn = drawn
        self._named_zones = named_zones
        self._by_type: dict[str, Callable[[], Any]] = {
            "string": self.text,
            "integer": self.integer,
            "number": self._number,
            "boolean": lambda: self.chance(0.5),
            "null": lambda: None,
            "datetime": lambda: {DATETIME: self._moment()},
            "timedelta": lambda: {TIMEDELTA: self._seconds()},
            "texts": self._tags,
            "mapping": lambda: self._mapping(2),
        }

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self._random.random() < probability

    def for_option(self, option: Option) -> Any:
        if option.name in edge_values.DEFAULTS and self.chance(0.15):
            return edge_values.DEFAULTS[option.name]
        if option.name in edge_values.USUAL and self.chance(0.6):
            return self._random.choice(edge_values.USUAL[option.name])
        if "null" in option.types and self.chance(0.07):
            return None
        if option.name == "schedule" and self.chance(0.5):
            return self._cron()
        if option.examples:
            return self._random.choice(option.examples)
        types = [name for name in option.types if name != "null"] or ["null"]
        return self._by_type[self._random.choice(types)]()

    def name(self) -> str:
        """Text that is valid as an id."""
        return self._mostly(edge_values.IDS, self._drawn.name)

    def text(self) -> str:
        text = self._mostly(edge_values.TEXTS, self._drawn.text)
        return text + self._random.choice(edge_values.TEXTS) if self.chance(0.1) else text

    def integer(self) -> int:
        if self.chance(0.2):
            return self._random.randrange(40)
        return self._mostly(edge_values.INTEGERS, self._drawn.integer)

    def any_json(self, depth: int = 3) -> Any:
        if not depth or self.chance(0.6):
            scalars = ("string", "string", "integer", "number", "number", "boolean", "null")
            return self._by_type[self._random.choice(scalars)]()
        if self.chance(0.5):
            return self._mapping(depth)
        return [self.any_json(depth - 1) for _ in self._few()]

    def _number(self) -> float:
        return self.integer() if self.chance(0.4) else self._mostly(edge_values.FLOATS, self._drawn.number)

    def _mapping(self, depth: int) -> dict[str, Any]:
        return {
            self._mostly(edge_values.KEYS, self._drawn.name): self.any_json(depth - 1) for _ in self._few()
        }

    def _few(self) -> range:
        return range(self._random.choice((0, 1, 1, 2, 2, 3, 4)))

    def _mostly[Value](self, known: Sequence[Value], drawn: Value) -> Value:
        return drawn if self.chance(0.15) else self._random.choice(known)

    def _tags(self) -> list[str]:
        size = self._random.choice((0, 1, 2, 3, 3, 4, 6, 14))
        share_of_free_text = self._random.choice((0, 0.2, 0.8))
        tags = []
        for _ in range(size):
            tag = self.text() if self.chance(share_of_free_text) else self._random.choice(edge_values.TAGS)
            tags.append(tag[:_MAX_TAG_LENGTH])
        return tags

    def _seconds(self) -> float:
        return self._mostly(edge_values.SECONDS, self._drawn.microseconds / 10**6)

    def _moment(self) -> str:
        if self._named_zones and self.chance(0.15):
            return self._random.choice(edge_values.IN_NAMED_ZONES)
        moment = self._mostly(edge_values.MOMENTS, self._drawn.moment.isoformat(timespec="seconds"))
        if self.chance(0.3):
            moment += self._mostly(edge_values.FRACTIONS, f".{self._drawn.moment.microsecond or 1:06}")
        return moment + (self._random.choice(edge_values.OFFSETS) if self.chance(0.5) else "+00:00")

    def _cron(self) -> str:
        fields = edge_values.CRON_FIELDS[: self._random.choice((5, 5, 5, 5, 5, 5, 6, 7))]
        return (" " if self.chance(0.95) else "  ").join(map(self._random.choice, fields))
