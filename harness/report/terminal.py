"""A report as lines for a terminal."""

from collections import Counter
from collections.abc import Iterator

from harness._support.terminal import Line, Styled, quote
from harness._support.text import pluralize, shorten
from harness.matrix.rendering import claim_lines
from harness.report.differences import cause_lines
from harness.results.model import Outcome, Report, SdkInfo, Status, unconfirmed_results

_OUTCOME_COLOURS = {
    Outcome.PASS: "green",
    Outcome.KNOWN: "yellow",
    Outcome.FAIL: "red",
    Outcome.ERROR: "magenta",
    Outcome.UNSUPPORTED: None,
}
_STATUS_COLOURS = {Status.CONFORMS: "green", Status.DIFFERS: "red", Status.NOTHING_JUDGED: "red"}
#: More would only bury the first.
_MAX_CAUSES = 40


def report_lines(report: Report) -> Iterator[Line]:
    """All that ``run`` shows of a report: the failures, the claims, the counts and the verdict."""
    yield from failure_lines(report)
    for section in (list(claim_lines(report)), list(count_lines(report)), [verdict_line(report)]):
        if section:
            yield ""
            yield from section


def verdict_line(report: Report) -> Line:
    status = report.verdict.status
    heading = Styled(f"{status.capitalize()}:", _STATUS_COLOURS[status], bold=True)
    return heading, f" {shorten(report.verdict.summary, 1000)}."


def failure_lines(report: Report) -> Iterator[Line]:
    """The causes of failure, for each SDK; then the notes on cases."""
    for sdk in report.sdks:
        yield from _unconfirmed_probe_lines(report, sdk)
        causes = [cause for cause in report.causes if cause.sdk == sdk.id]
        if not (causes or sdk.manifest_problems):
            continue
        count = f": {pluralize(len(causes), 'cause')}" if causes else ""
        yield ""
        yield Styled(shorten(sdk.id), bold=True, underline=True), count
        yield from (f"  {problem}" for problem in sdk.manifest_problems)
        for cause in causes[:_MAX_CAUSES]:
            yield from cause_lines(cause)
        if rest := causes[_MAX_CAUSES:]:
            yield ""
            yield f"  And {pluralize(len(rest), 'more cause')}, which `report html` shows."
    notes = [(sdk.id, note) for sdk in report.sdks for note in sdk.notes]
    notes += [(result.case, result.note) for result in report.results if result.note]
    for subject, note in dict.fromkeys(notes):
        yield Styled("Note:", "yellow"), f" {shorten(subject)}: {shorten(note, 300)}"


def _unconfirmed_probe_lines(report: Report, sdk: SdkInfo) -> Iterator[Line]:
    """What such a probe's results are worth, or what it printed in their place."""
    if not (sdk.not_run_output or unconfirmed_results(report, sdk)):
        return
    yield ""
    yield (
        Styled("Unconfirmed probe:", "yellow"),
        f" that of {shorten(sdk.id)} is not known to work on the real SDK.",
    )
    yield "  A failure may be the probe's own, so its results neither earn nor contradict a tick."
    yield "  To confirm it, check each failure against its code, then remove `unconfirmed` from probe.yaml."
    yield from quote(sdk.not_run_output)


def count_lines(report: Report) -> Iterator[Line]:
    """For each SDK, how many cases had each outcome. Not a table, since importing rich takes 40 ms."""
    width = max((len(shorten(sdk.id)) for sdk in report.sdks), default=0)
    for sdk in sorted(report.sdks, key=lambda sdk: bool(sdk.not_run)):
        outcomes = Counter(result.outcome for result in report.results_of(sdk.id))
        counts: list[str | Styled] = []
        for outcome, colour in _OUTCOME_COLOURS.items():
            if outcomes[outcome]:
                counts += [", ", Styled(f"{outcomes[outcome]:,} {outcome}", colour)]
        if unconfirmed_results(report, sdk):
            counts.append(Styled(" (unconfirmed probe)", "yellow"))
        not_run = Styled(f"not run: {shorten(sdk.not_run, 400)}", dim=True)
        yield "  ", Styled(f"{shorten(sdk.id):{width}}", bold=True), "  ", *(counts[1:] or [not_run])
