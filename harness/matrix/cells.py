"""The rule for one cell: a claim and the cases that cover it in, a status out."""

from collections import Counter
from enum import Enum

from msgspec import Struct

from harness.results.model import Outcome


class CellStatus(Enum):
    """What a cell reads: its mark, its words, and what they mean."""

    VERIFIED = "✓", "verified", "claimed; every required case passes, and no edge case differs"
    VERIFIED_BUT_EDGES = (
        "(✓)",
        "verified, with known differences in edge cases",
        "claimed; every required case passes",
    )
    CONTRADICTED = "✗", "contradicted", "claimed, but a case fails"
    ACKNOWLEDGED = "(✗)", "contradicted (acknowledged)", "claimed, but a required case has a known difference"
    UNTESTED = (
        "?",
        "claimed but untested",
        "no required case shows it at work, or the SDK's test program cannot take them all",
    )
    CLAIMED_NOT_RUN = "○", "claimed, not run", "the SDK, or some of the row's cases, did not run"
    OWN_CASES_ONLY = (
        "~",
        "passing the given cases only",
        "claimed; the cases pass, but --cases gave an edited copy of one in the corpus",
    )
    WRONG_MANIFEST = "!", "passing under a wrong manifest", "claimed; no tick until the manifest is fixed"
    UNCLAIMED = "+", "passing but unclaimed", "every required case passes, yet the SDK does not claim it"
    UNSUPPORTED = "\N{EN DASH}", "unsupported", "neither claimed nor shown to work"
    NOT_APPLICABLE = "∅", "not applicable", "a row marked †, for an SDK that defines no Dags"
    NOT_RUN = "…", "not run", "the SDK's claims are silent on it, and no case settles it"

    def __init__(self, mark: str, words: str, meaning: str) -> None:
        self.mark = mark
        self.words = words
        self.meaning = meaning

    def __str__(self) -> str:
        return f"{self.mark} {self.words}"

    @property
    def is_tick(self) -> bool:
        return self in (CellStatus.VERIFIED, CellStatus.VERIFIED_BUT_EDGES)


class OutcomeCounts(Struct, frozen=True):
    """How one SDK did in the cases that cover one row. None counts those without a result."""

    required: Counter[Outcome | None]
    edge: Counter[Outcome | None]
    #: No required case shows the capability at work: there is none, or each passed by a refusal.
    shows_nothing: bool

    def total(self, *outcomes: Outcome | None) -> int:
        """How many cases have one of these outcomes, whether required or edge cases."""
        return sum(self.required[outcome] + self.edge[outcome] for outcome in outcomes)


def status_if_claimed(counts: OutcomeCounts, *, sdk_ran: bool) -> CellStatus:
    """For a row that the manifest claims. The first rule that fits decides."""
    if counts.total(Outcome.FAIL, Outcome.ERROR):
        return CellStatus.CONTRADICTED
    if counts.required[Outcome.KNOWN]:
        return CellStatus.ACKNOWLEDGED
    if not sdk_ran:
        return CellStatus.CLAIMED_NOT_RUN
    if counts.required[Outcome.UNSUPPORTED] or counts.shows_nothing:
        return CellStatus.UNTESTED
    # Edge cases count here too, or a filter could hide the one that fails.
    if counts.total(None):
        return CellStatus.CLAIMED_NOT_RUN
    return CellStatus.VERIFIED_BUT_EDGES if counts.edge[Outcome.KNOWN] else CellStatus.VERIFIED


def status_if_unclaimed(if_claimed: CellStatus, *, is_denied: bool) -> CellStatus:
    """For a row that the manifest denies, or is silent on."""
    if if_claimed.is_tick:
        return CellStatus.UNCLAIMED
    is_refuted = if_claimed in (CellStatus.CONTRADICTED, CellStatus.ACKNOWLEDGED)
    return CellStatus.UNSUPPORTED if is_denied or is_refuted else CellStatus.NOT_RUN
