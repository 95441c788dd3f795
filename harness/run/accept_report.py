"""``report accept``: what ``run --accept`` does, from the results of a saved report."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from harness._support.errors import HarnessError
from harness._support.text import abbreviate
from harness.results.known import RunScope, is_excusable, read_known, without_stale_failures
from harness.results.known_update import FileUpdate, accept
from harness.results.model import Report, SdkInfo, Suite, Unsupported
from harness.results.storage import load_report, report_file
from harness.run.last_run import read_last_run
from harness.run.select_sdks import SdkOptions, file_to_accept_into
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import Sdk, find_sdk, sdk_in_repository


class Accepted(Struct, frozen=True):
    updates: Sequence[FileUpdate]
    #: What still fails a run, since no known difference can excuse it. A sentence each.
    remaining: Sequence[str]


def accept_report(path: Path, known: Path | None) -> Accepted:
    """Bring the known differences of each SDK that failed in the report up to date."""
    report = load_report(path)
    failing = [sdk for sdk in report.sdks if any(each.outcome.fails for each in report.results_of(sdk.id))]
    if known and len(failing) > 1:
        raise HarnessError(
            f"--known belongs to one SDK, and {abbreviate([sdk.id for sdk in failing])} fail in {path}.",
            "Leave it out, or use the report of a run with one --sdk.",
        )
    ran = [sdk for sdk in report.sdks if not sdk.not_run]
    # A file that is named may be another than the run had, and so lack even what was excused there.
    sdks = ran if known and len(ran) == 1 else [sdk for sdk in failing if _has_changes(sdk, report)]
    options = _options_of_run(path)
    files = [_known_file(sdk.id, known or options.known, options) for sdk in sdks]
    updates = [
        accept(file, without_stale_failures(report.results_of(sdk.id)), _scope(sdk, report, file))
        for sdk, file in zip(sdks, files, strict=True)
    ]
    return Accepted(updates, list(_remaining(report)))


def _has_changes(sdk: SdkInfo, report: Report) -> bool:
    results = report.results_of(sdk.id)
    return any(map(is_excusable, results)) or without_stale_failures(results) != results


def _options_of_run(path: Path) -> SdkOptions:
    """Those of the run that wrote the report, if it was started in this folder. Else none."""
    file = report_file(path)
    last = read_last_run(file.parent) if file.name == "report.json" else None
    return last.options.sdk if last and last.was_here else SdkOptions()


def _known_file(sdk_id: str, given: Path | None, options: SdkOptions) -> Path:
    if given:
        return file_to_accept_into(Sdk(sdk_id, sdk_id), given, None)
    named = (sdk for sdk in map(find_sdk, [*options.sdks, sdk_id]) if sdk and sdk.id == sdk_id)
    sdk = next(named, None) or sdk_in_repository(sdk_id) or Sdk(sdk_id, sdk_id)
    return file_to_accept_into(sdk, None, resolve_checkout(options.checkout, [sdk]))


def _scope(sdk: SdkInfo, report: Report, file: Path) -> RunScope:
    """A report lists neither live scenarios nor later cases. So a case is gone only if the run said so."""
    if report.own_cases:
        return RunScope(None, complete=False)
    results = report.results_of(sdk.id)
    listed, with_result = {case.id for case in report.cases}, {result.case for result in results}
    named = {name for entry in (read_known(file) if file.exists() else ()) for name in entry.cases}
    not_due = {*sdk.without_suites, *([Suite.RUNTIME] if sdk.has_unconfirmed_probe else [])}
    due = {case.id for case in report.cases if case.sdk in ("", sdk.id) and case.suite not in not_due}
    lacked_features = any(isinstance(each, Unsupported) and each.excluded_by_supports for each in results)
    return RunScope(listed | (named - with_result), complete=due <= with_result and not lacked_features)


def _remaining(report: Report) -> Iterator[str]:
    for sdk in report.sdks:
        results = without_stale_failures(report.results_of(sdk.id))
        if cases := [each.case for each in results if each.outcome.fails and not is_excusable(each)]:
            yield f"{sdk.id} still fails in {abbreviate(cases)}: only a wrong value can be accepted."
        yield from sdk.manifest_problems
