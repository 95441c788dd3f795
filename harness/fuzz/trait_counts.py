"""What the Dags of a run covered."""

from collections import Counter
from collections.abc import Collection
from math import comb

from harness.fuzz.dag_options import options_for
from harness.fuzz.traits import Traits, options_in


class TraitCounts:
    def __init__(self, features: Collection[str]) -> None:
        #: The options that the SDK has.
        self.options = [str(option) for option in options_for(features)]
        self.dags = 0
        #: How many Dags had each trait.
        self.traits: Counter[str] = Counter()
        self._seen_with: dict[str, set[str]] = {option: set() for option in self.options}

    def add(self, traits: Traits) -> None:
        """Count one more Dag."""
        self.dags += 1
        self.traits.update(traits)
        options = options_in(traits)
        for option in options:
            self._seen_with[option] |= options

    @property
    def never_set(self) -> list[str]:
        return [option for option in self.options if not self.traits[option]]

    @property
    def pairs(self) -> tuple[int, int]:
        """How many pairs of options met in one Dag, and how many pairs there are."""
        met = sum(len(others - {option}) for option, others in self._seen_with.items())
        return met // 2, comb(len(self.options), 2)
