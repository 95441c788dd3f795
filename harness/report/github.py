"""A report for GitHub Actions: a step summary, and annotations. No text of an SDK's can act in either."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from harness._support.files import DATA
from harness._support.terminal import Line, plain
from harness._support.text import abbreviate, escape_control, pluralize, shorten
from harness.cases.load import corpus_files
from harness.cases.source_lines import locate_cases
from harness.matrix.markup import markdown_table
from harness.matrix.rendering import claim_lines
from harness.report.differences import cause_lines
from harness.report.terminal import failure_lines, verdict_line
from harness.results.model import Outcome, Report, Result, SdkInfo, Status
from harness.results.verdict import status_of_sdk
from harness.sdks.definition import find_sdk, sdk_in_repository

#: GitHub shows ten errors of a step, and drops a summary of more than 1 MiB. This many characters fit.
MAX_ANNOTATIONS = 10
MAX_CHARACTERS = 200_000
_MARKS = {
    Status.CONFORMS: "✅ conforms",
    Status.DIFFERS: "❌ differs",
    Status.NOTHING_JUDGED: "nothing judged",
}


def render_markdown(report: Report) -> str:
    """A table of outcomes, then the claims and what failed, as the terminal shows them."""
    source = " (from source)" if report.reference.digest else ""
    parts = [
        f"### SDK conformance: {_heading(report)}",
        f"Reference: Airflow {_code(report.reference.version)}{source}",
        markdown_table([["SDK", "", *Outcome], *(_row(sdk, report) for sdk in report.sdks)]),
        _fenced(claim_lines(report)),
        _fenced([*failure_lines(report), "", verdict_line(report)]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _heading(report: Report) -> str:
    """The verdict's summary may name an SDK, and so is shown in full only behind the fence."""
    verdict = report.verdict
    if verdict.status is Status.NOTHING_JUDGED:
        return "nothing was judged"
    return _character_references(verdict.summary)


def _row(sdk: SdkInfo, report: Report) -> list[str]:
    results = report.results_of(sdk.id)
    outcomes = Counter(result.outcome for result in results)
    return [_code(sdk.id), _status(sdk, results), *(str(outcomes[outcome] or "") for outcome in Outcome)]


def _status(sdk: SdkInfo, results: Sequence[Result]) -> str:
    return f"not run: {_code(sdk.not_run)}" if sdk.not_run else _MARKS[status_of_sdk(sdk, results)]


def _code(text: str) -> str:
    """Fit for a table's cell. Code is never a link or a mention."""
    return f"<code>{_character_references(text)}</code>"


def _character_references(text: str) -> str:
    """A character reference is never markup."""
    return re.sub(r"[^A-Za-z0-9 .,-]", lambda found: f"&#{ord(found[0])};", plain([shorten(text)]))


def _fenced(lines: Iterable[Line]) -> str:
    text = plain(lines).strip("\n")
    if len(text) > MAX_CHARACTERS:
        text = f"{text[:MAX_CHARACTERS]}\n… The rest is in the report."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])  # Longer than any inside.
    return f"{fence}text\n{text}\n{fence}" if text else ""


def annotations(report: Report, paths: Sequence[Path], checkout: Path, workspace: Path) -> Iterator[str]:
    """A workflow command for each cause, on the line of its smallest case. The commonest come first.

    ``paths`` are the run's ``--cases``, if it had any. ``workspace`` is the root of the repository.
    """
    if not report.causes:
        return
    smallest = {cause.cases[0] for cause in report.causes}
    places = locate_cases(smallest, paths or _case_files(report, checkout))
    causes = sorted(report.causes, key=lambda cause: -len(cause.cases))
    for cause in causes[:MAX_ANNOTATIONS]:
        properties = {"title": shorten(f"{cause.sdk}: {cause.title}")}
        lines = [plain(cause_lines(cause)).strip()]
        if place := places.get(cause.cases[0]):
            if place.file.is_relative_to(workspace):
                properties |= {"file": str(place.file.relative_to(workspace)), "line": str(place.line)}
            else:  # GitHub can only point into the repository.
                lines.append(f"The first is at {place.file.name}:{place.line}")
        yield _command("error", "\n".join(lines), properties)
    if rest := [f"{cause.sdk}: {cause.title}" for cause in causes[MAX_ANNOTATIONS:]]:
        title = f"{pluralize(len(rest), 'more cause')} of failure"
        yield _command("notice", abbreviate(rest, 20), {"title": title})


def _case_files(report: Report, checkout: Path) -> list[Path]:
    """Those of the corpus, and of each SDK that has cases of its own in the report."""
    files = corpus_files(checkout)
    for sdk_id in {case.sdk for case in report.cases if case.sdk}:
        if sdk := find_sdk(sdk_id) or sdk_in_repository(sdk_id):
            files += sdk.case_files
    return [*files, DATA / "fixtures"]  # With the scenarios.


def _command(level: str, message: str, properties: Mapping[str, str]) -> str:
    listed = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in properties.items())
    return f"::{level} {listed}::{_escaped(message)}"


def _escaped(text: str, separators: str = "") -> str:
    percent_codes = {ord(character): f"%{ord(character):02X}" for character in "%\n" + separators}
    return escape_control(text).translate(percent_codes)
