"""Joining the reports of separate jobs into the one that a single run would have made."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness._support.text import abbreviate
from harness.results.model import Cause, ReferenceInfo, Report, Result, SdkInfo, differences_of
from harness.results.verdict import with_verdict

_SAME_REVISION = "Make all the reports from the same revision, with the same --cases, --reference and --live."


class _Run(Struct, frozen=True):
    """What one report has of one SDK."""

    path: Path
    sdk: SdkInfo
    cases: frozenset[str]


def merge_reports(reports: Mapping[Path, Report]) -> Report:
    """One report of them all, whatever their order. The paths name them in errors."""
    (first_path, first), *others = reports.items()
    for path, report in others:
        if difference := _other_basis(first, report):
            raise HarnessError(f"{first_path} and {path} were made from {difference}.", _SAME_REVISION)
    order = {info.id: index for index, info in enumerate(first.cases)}
    results = sorted(_results(reports), key=lambda r: (r.sdk, order.get(r.case, len(order)), r.case))
    merged = replace(
        first,
        sdks=tuple(sorted(_sdks(reports), key=lambda sdk: sdk.id)),
        results=tuple(results),
        own_cases=all(report.own_cases for report in reports.values()),
    )
    merged = with_verdict(merged)
    of_jobs = [cause for report in reports.values() for cause in report.causes]
    causes = (replace(cause, rerun=_rerun_of(cause, of_jobs)) for cause in merged.causes)
    return replace(merged, causes=tuple(causes))


def _rerun_of(cause: Cause, of_jobs: Sequence[Cause]) -> str:
    """The command that a job found for it. A job with only some of the cases may have titled it otherwise."""
    parts = [
        each for each in of_jobs if each.sdk == cause.sdk and not set(each.cases).isdisjoint(cause.cases)
    ]

    def distance(part: Cause) -> tuple[bool, bool, bool, str]:
        has_other_case = part.cases[0] != cause.cases[0]
        return _field(part) != _field(cause), has_other_case, part.title != cause.title, part.rerun

    return min(parts, key=distance).rerun if parts else ""


def _field(cause: Cause) -> str:
    return cause.example.field if cause.example else ""


def _other_basis(left: Report, right: Report) -> str:
    if left.reference != right.reference:
        return f"different references: {_named(left.reference)} and {_named(right.reference)}"
    differing = sorted({info.id for info in set(left.cases) ^ set(right.cases)})
    return f"different cases: {abbreviate(differing)}" if differing else ""


def _named(reference: ReferenceInfo) -> str:
    return f"Airflow {reference.version}{reference.digest and f' (source {reference.digest[:8]})'}"


def _sdks(reports: Mapping[Path, Report]) -> list[SdkInfo]:
    """Each SDK once, as the jobs that ran it knew it."""
    merged: dict[str, SdkInfo] = {}
    runs: dict[str, list[_Run]] = defaultdict(list)
    probe_outputs: dict[str, str] = defaultdict(str)
    for path, report in reports.items():
        for sdk in report.sdks:
            merged.setdefault(sdk.id, sdk)
            # The job of the other suite must not hide that an unconfirmed probe did not work.
            probe_outputs[sdk.id] = max(probe_outputs[sdk.id], sdk.not_run_output)
            if not sdk.not_run:
                cases = frozenset(result.case for result in report.results_of(sdk.id))
                runs[sdk.id].append(_Run(path, sdk, cases))
    for sdk_id, of_sdk in runs.items():
        widest = max(of_sdk, key=lambda run: len(run.cases))
        for run in of_sdk:
            _require_one_program(widest, run)
        problems = sorted({problem for run in of_sdk for problem in run.sdk.manifest_problems})
        required = any(run.sdk.required for run in of_sdk)
        merged[sdk_id] = replace(widest.sdk, required=required, manifest_problems=tuple(problems))
    return [replace(sdk, not_run_output=probe_outputs[sdk.id]) for sdk in merged.values()]


def _require_one_program(one: _Run, other: _Run) -> None:
    """A tick is evidence about one program, so the cases of two must never be added up."""
    both, name = f"{one.path} and {other.path}", one.sdk.id
    if _identity(one.sdk) != _identity(other.sdk):
        raise HarnessError(
            f"{both} were made from different versions of {name}.",
            "Keep one of them. `sdk-conformance report compare` shows what changed.",
        )
    if not (one.sdk.digest or one.sdk.command_digest or other.cases <= one.cases):
        raise HarnessError(
            f"{both} have no digest of {name}, so they may be about different programs.",
            "List `inputs` in its sdk.yaml, or run all of its cases in one job.",
        )


def _identity(sdk: SdkInfo) -> SdkInfo:
    return replace(sdk, required=False, notes=(), manifest_problems=(), not_run_output="")


def _results(reports: Mapping[Path, Report]) -> list[Result]:
    found: dict[tuple[str, str], tuple[Path, Result]] = {}
    for path, report in reports.items():
        for result in report.results:
            earlier_path, earlier = found.setdefault((result.sdk, result.case), (path, result))
            if (earlier.outcome, differences_of(earlier)) != (result.outcome, differences_of(result)):
                how = "other differences" if earlier.outcome is result.outcome else result.outcome
                raise HarnessError(
                    f"{earlier_path} and {path} conflict on {result.case} for "
                    f"{result.sdk}: {earlier.outcome} against {how}.",
                    "Keep one of them, or give each job its own SDK or cases.",
                )
    return [result for _, result in found.values()]
