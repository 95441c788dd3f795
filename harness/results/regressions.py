"""What became of each result between two reports."""

from collections.abc import Collection
from enum import Enum

from msgspec import Struct

from harness._support.errors import HarnessError, suggest
from harness.compare.difference import Difference
from harness.results.model import WHOLE_DAG, Outcome, Report, Result, Status, differences_of
from harness.results.verdict import status_of


class ChangeKind(Enum):
    """In the order in which they are shown."""

    BROKE = "Broke"
    WORSE = "Differs in more fields"
    LOST = "No longer judged"
    FIXED = "Fixed"
    CHANGED = "Changed"
    ADDED = "Added"
    REMOVED = "Removed"

    @property
    def regression(self) -> bool:
        return self in (ChangeKind.BROKE, ChangeKind.WORSE, ChangeKind.LOST)


class ResultChange(Struct, frozen=True):
    """One SDK's result for one case, in both reports. None stands for a report that lacks it."""

    kind: ChangeKind
    sdk: str
    case: str
    old: Result | None
    new: Result | None


class ReportComparison(Struct, frozen=True):
    changes: list[ResultChange]
    inputs: ChangedInputs
    #: It *differs* if any change is a regression.
    status: Status


def compare_reports(old: Report, new: Report, sdks: Collection[str] = ()) -> ReportComparison:
    """Each result that is not what it was: of these SDKs, or else of all."""
    present = {result.sdk for report in (old, new) for result in report.results}
    if unknown := sorted(set(sdks) - present):
        raise HarnessError(f"Neither report has a result of {unknown[0]!r}.", suggest(unknown[0], present))
    before, after = (_by_sdk_and_case(report, sdks or present) for report in (old, new))
    cases = {info.id for info in new.cases}
    changes = []
    for sdk, case in before | after:
        was, now = before.get((sdk, case)), after.get((sdk, case))
        if kind := _kind(was, now, is_case=case in cases):
            changes.append(ResultChange(kind, sdk, case, was, now))
    in_both = before.keys() & after.keys()
    status = status_of(
        has_failed=any(change.kind.regression for change in changes),
        has_compared=any(before[key].outcome.is_judged and after[key].outcome.is_judged for key in in_both),
    )
    return ReportComparison(changes, ChangedInputs(old, new), status)


def _by_sdk_and_case(report: Report, sdks: Collection[str]) -> dict[tuple[str, str], Result]:
    return {(result.sdk, result.case): result for result in report.results if result.sdk in sdks}


def new_differences(old: Result | None, new: Result) -> list[Difference]:
    """The differences in a field, of a task or group, that had none before."""
    seen = {(each.field, each.at) for each in differences_of(old)} if old else set()
    return [each for each in differences_of(new) if (each.field, each.at) not in seen]


def _kind(old: Result | None, new: Result | None, *, is_case: bool) -> ChangeKind | None:
    """None if nothing has changed. ``is_case`` says whether the new report lists the case."""
    if new is None:
        was_judged = old is not None and old.outcome.is_judged
        return ChangeKind.LOST if was_judged and is_case else ChangeKind.REMOVED
    if old is None:
        # A failure that belongs to no case, such as Dags that nobody asked for, is no new test.
        return ChangeKind.BROKE if new.outcome.fails and not is_case else ChangeKind.ADDED
    if not new.outcome.is_judged:
        return ChangeKind.LOST if old.outcome.is_judged else None
    if not old.outcome.is_judged:
        return ChangeKind.BROKE if new.outcome.fails else ChangeKind.ADDED
    return _between_judged(old, new)


def _between_judged(old: Result, new: Result) -> ChangeKind | None:
    if new.outcome is Outcome.PASS:
        return None if old.outcome is Outcome.PASS else ChangeKind.FIXED
    # Accepting a difference lets a run pass, but the SDK has still lost what it had.
    if old.outcome is Outcome.PASS or (new.outcome.fails and not old.outcome.fails):
        return ChangeKind.BROKE
    if _shows_its_fields(old) and new_differences(old, new):
        return ChangeKind.WORSE
    return None if _outcome_and_values(old) == _outcome_and_values(new) else ChangeKind.CHANGED


def _shows_its_fields(result: Result) -> bool:
    """A crash or a refusal hides whichever fields were wrong behind it."""
    return bool(differences_of(result)) and all(each.field != WHOLE_DAG for each in differences_of(result))


def _outcome_and_values(result: Result) -> object:
    return result.outcome, [(each.field, each.at, repr(each.actual)) for each in differences_of(result)]


class ChangedInputs:
    """Which of a result's three inputs differ between two reports."""

    def __init__(self, old: Report, new: Report) -> None:
        self._airflow = old.reference != new.reference
        self._sdks = [{sdk.id: sdk.digest for sdk in report.sdks} for report in (old, new)]
        self._cases = [{info.id: info.digest for info in report.cases} for report in (old, new)]

    def of(self, sdk: str, case: str) -> dict[str, bool | None]:
        """Whether each one moved; None where a report has no digest of it."""
        return {
            "the SDK": _differ(*(digests.get(sdk) for digests in self._sdks)),
            "the case": bool(_differ(*(digests.get(case) for digests in self._cases))),
            "Airflow": self._airflow,
        }


def _differ(old: str | None, new: str | None) -> bool | None:
    return old != new if old and new else None
