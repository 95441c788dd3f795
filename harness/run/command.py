"""The ``run`` command from start to end: make the plan, carry it out, then save and show the report."""

from pathlib import Path

from harness._support.terminal import echo
from harness.reference.select import choose_airflow
from harness.report.output import discard_report, open_folder, report_folder, write_folder
from harness.report.terminal import report_lines
from harness.results.model import Status
from harness.run.execute import execute
from harness.run.failed import last_run_of, marked_as_partial, plan_retry
from harness.run.last_run import save_last_run
from harness.run.plan import RunOptions, make_plan


def run_and_report(options: RunOptions, out: Path | None, *, only_failed: bool) -> Status:
    """The last report is discarded first, so that a run that stops leaves none to be taken for its own."""
    retry = plan_retry(options, report_folder(out)) if only_failed else None
    discard_report(out)
    plan = retry.plan if retry else make_plan(options)
    airflow = choose_airflow(plan.options.sdk.reference, plan.checkout)
    folder = open_folder(out)
    echo([f"Reference: {airflow}"])

    finished = execute(plan, airflow, announce=lambda line: echo([line]))
    report = marked_as_partial(finished.report, retry) if retry else finished.report
    save_last_run(last_run_of(plan, report, finished.needed, retry.waiting if retry else {}), folder)
    write_folder(report, folder)

    echo([*report_lines(report), f"Report: {folder}"])
    if retry and report.verdict.status is Status.CONFORMS:
        echo(["Now run without --failed: a fix may have broken another case."])
    return report.verdict.status
