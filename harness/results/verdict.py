"""The one verdict of a report, from which every exit status, summary and page is read."""

from collections.abc import Sequence

from msgspec.structs import replace

from harness._support.text import abbreviate, pluralize
from harness.results.model import Report, Result, SdkInfo, Status, Suite, Verdict, reason_of, was_compared

EXIT_STATUS = {Status.CONFORMS: 0, Status.DIFFERS: 1, Status.NOTHING_JUDGED: 2}


def status_of(*, has_failed: bool, has_compared: bool) -> Status:
    """The rule of every command that judges: to have compared nothing is no success."""
    if has_failed:
        return Status.DIFFERS
    return Status.CONFORMS if has_compared else Status.NOTHING_JUDGED


def with_verdict(report: Report) -> Report:
    """The report, with the verdict that its results and manifests give, and the causes of its failures."""
    if not any(result.outcome.fails for result in report.results):
        return replace(report, verdict=_decide(report), causes=())
    from harness.results.causes import causes_of  # A passing run has no use for it.

    return replace(report, verdict=_decide(report), causes=causes_of(report))


def _decide(report: Report) -> Verdict:
    judged = sum(result.outcome.is_judged for result in report.results)

    def counts(sdk: SdkInfo) -> bool:
        """An SDK that nobody asked for by name may go unjudged, as long as another one is judged."""
        if sdk.required or sdk.not_run:
            return sdk.required
        return bool(sdk.manifest_problems) or any_judged(report.results_of(sdk.id)) or not judged

    counted = list(filter(counts, report.sdks))
    failures = [f"The capabilities.yaml of {sdk.id} is wrong" for sdk in counted if sdk.manifest_problems]
    if failed := sum(result.outcome.fails for result in report.results):
        failures.insert(0, f"{failed:,} of {pluralize(judged, 'result')} failed")
    unproven = [why for sdk in counted if (why := _why_unproven(sdk, report.results_of(sdk.id)))]
    if not judged:
        unproven.append("No case was judged")
    summaries = [*failures, *unproven, f"{judged:,} judged, none failed"]
    return Verdict(status_of(has_failed=bool(failures), has_compared=not unproven), summaries[0])


def status_of_sdk(sdk: SdkInfo, results: Sequence[Result]) -> Status:
    """How the run went for one SDK, given its results."""
    has_failed = any(result.outcome.fails for result in results) or bool(sdk.manifest_problems)
    return status_of(has_failed=has_failed, has_compared=not _why_unproven(sdk, results))


def _why_unproven(sdk: SdkInfo, results: Sequence[Result]) -> str:
    """Why these results of an SDK are no success even if none fails. Empty if they would be one."""
    if not any_judged(results):
        reasons = abbreviate(list(dict.fromkeys(map(reason_of, results)))) if results else "it did not run"
        return f"No case was judged for {sdk.id}: {reasons}"
    # Known differences can excuse an SDK that refuses every Dag.
    of_dags = [result for result in results if result.suite is Suite.SERIALIZATION]
    if any_judged(of_dags) and not any(map(was_compared, of_dags)):
        return f"No Dag of {sdk.id} was compared with Python's"
    return ""


def any_judged(results: Sequence[Result]) -> bool:
    return any(result.outcome.is_judged for result in results)
