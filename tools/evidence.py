"""Writes ``reports/evidence.json`` from a run: ``python -m tools.evidence REPORT --write|--check``.

The SDKs that need a checkout do not run in CI. So their committed results are kept, but only while the cases,
the reference and the code that judged them are unchanged.
"""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from harness._support.files import DATA, digest, digest_folder
from harness._support.terminal import echo
from harness.matrix import update_file
from harness.matrix.evidence_file import SHIPPED, render_evidence
from harness.results.merge import merge_reports
from harness.results.model import Report, SdkInfo
from harness.results.storage import load_report
from harness.sdks.definition import sdks_by_name

#: The packages of ``harness/`` that have no say in the outcome of a case. Any other may have.
NOT_JUDGING = ("changed", "cli", "coverage", "diff", "fuzz", "init", "matrix", "portability", "report")


def evidence_of(run: Report, committed: Report) -> Report:
    """The run's results, and the committed ones that still hold for SDKs which it has no result of."""
    ran = {result.sdk for result in run.results}
    stamps = {sdk.id: _stamp(sdk.id) for sdk in sdks_by_name() if sdk.checkout}
    same_basis = run.reference == committed.reference and set(run.cases) == set(committed.cases)
    not_rerun = {result.sdk for result in committed.results} & stamps.keys() - ran
    kept = [
        sdk for sdk in committed.sdks if sdk.id in not_rerun and same_basis and stamps[sdk.id] in sdk.notes
    ]
    if stale := not_rerun - {sdk.id for sdk in kept}:
        echo([f"The committed results of {', '.join(sorted(stale))} are stale, and are left out."], err=True)

    def stamped(sdk: SdkInfo) -> SdkInfo:
        return replace(sdk, notes=(*sdk.notes, stamps[sdk.id])) if sdk.id in ran & stamps.keys() else sdk

    run = replace(run, sdks=tuple(map(stamped, run.sdks)))
    if not kept:
        return run
    results = tuple(result for result in committed.results if result.sdk in not_rerun - stale)
    return merge_reports(
        {Path("the run"): run, SHIPPED: replace(committed, sdks=tuple(kept), results=results)}
    )


def _stamp(sdk_id: str) -> str:
    """A note that changes with the harness, and with our definition and probe of this SDK."""
    harness = digest_folder(DATA / "harness", without={DATA / "harness" / name for name in NOT_JUDGING})
    folders = [digest_folder(DATA / "sdks" / name, skip=("README.md",)) for name in (sdk_id, "probes")]
    return f"judged by the source {digest(harness, folders)[:16]}"


@click.command()
@click.argument("report", type=click.Path(path_type=Path))
@click.option("--write/--check", help="Bring the file up to date, or exit 1 if it is not.")
def main(report: Path, write: bool) -> None:
    evidence = evidence_of(load_report(report), load_report(SHIPPED))
    update = update_file.of_evidence(SHIPPED, render_evidence(evidence))
    sys.exit(0 if update.carry_out(write=write) else 1)


if __name__ == "__main__":
    main()
