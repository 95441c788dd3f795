"""Reading and writing ``evidence.json``: a report cut down to what the cells of a matrix rest on.

It is the same on any machine, so it can be committed.
"""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from harness._support.files import DATA
from harness.compare.difference import Difference
from harness.matrix.affected_rows import outline, shows_only_gaps
from harness.results.model import Errored, Failed, Known, Passed, Report, Result, SdkInfo, Suite, Unsupported
from harness.results.storage import load_report
from harness.results.verdict import with_verdict
from harness.sdks.definition import MANIFEST

SHIPPED = DATA / "reports" / "evidence.json"


def shipped_evidence() -> Report:
    return load_report(SHIPPED)


def render_evidence(report: Report) -> str:
    """Claims, cases and results, one to a line and in order, so that a diff shows what moved."""
    sdks = sorted(map(_reduced_sdk, report.sdks), key=lambda sdk: sdk.id)
    # The status stays. The summary is made again, since it may quote what is left out.
    reduced = with_verdict(replace(report, sdks=tuple(sdks), results=tuple(map(_reduced, report.results))))
    parts = {
        "format_version": _json(reduced.format_version),
        "reference": _json(reduced.reference),
        "own_cases": _json(reduced.own_cases),
        "verdict": _json(reduced.verdict),
        "sdks": _array(map(_json, reduced.sdks)),
        "cases": _array(map(_json, reduced.cases)),
        "results": _array(map(_result_line, reduced.results)),
    }
    return "{\n" + ",\n".join(f'"{key}": {text}' for key, text in parts.items()) + "\n}\n"


def _reduced_sdk(sdk: SdkInfo) -> SdkInfo:
    problem = f"The run found a mistake in the {MANIFEST} of {sdk.id}."
    return replace(
        sdk,
        digest="",
        command_digest="",
        not_run=sdk.not_run and "did not run",
        not_run_output="",
        manifest_problems=(problem,) if sdk.manifest_problems else (),
    )


def _reduced(result: Result) -> Result:
    """Of a text, which may name paths, it keeps only that there is one."""
    about = result.sdk, result.case, result.suite
    match result:
        case Passed():
            return Passed(*about, refusal=result.refusal and "refused")
        case Known():
            return Known(*about, differences=_outlines(result))
        case Failed():
            return Failed(
                *about, reason=result.reason and "see the run's report", differences=_outlines(result)
            )
        case Errored():
            return Errored(*about)
        case Unsupported():
            return Unsupported(*about, excluded_by_supports=result.excluded_by_supports)


def _outlines(result: Known | Failed) -> tuple[Difference, ...]:
    """A scenario counts against its rows whatever differs, so it needs none, unless it shows only gaps."""
    if shows_only_gaps(result):
        return (replace(outline(result.differences[0]), in_airflow=True),)
    if result.suite is Suite.RUNTIME:
        return ()
    return tuple(sorted(set(map(outline, result.differences)), key=_json))


def _json(value: object) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()


def _result_line(result: Result) -> str:
    """It starts with the SDK and the case, so that a result keeps its place when its outcome changes."""
    fields = {"sdk": result.sdk, "case": result.case} | dict(msgspec.to_builtins(result))
    return msgspec.json.encode(fields).decode()


def _array(lines: Iterable[str]) -> str:
    return "[\n" + ",\n".join(sorted(lines)) + "\n]"
