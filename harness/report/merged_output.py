"""``report merge``: reading the reports of separate jobs, and saving them as one."""

from collections.abc import Sequence
from pathlib import Path

from harness.report.output import DEFAULT, LAST_RUN, discard_report, open_folder, write_folder
from harness.results.merge import merge_reports
from harness.results.model import Report
from harness.results.storage import load_report, report_file, save_report


def merge_into(paths: Sequence[Path], out: Path) -> Report:
    """``out`` is a folder like that of a run, or the report alone if its name ends in ``.json``."""
    is_folder = out.suffix != ".json"
    holds_an_input = any(report_file(path).resolve().parent == out.resolve() for path in paths)
    if is_folder and not holds_an_input:
        discard_report(out)
    report = merge_reports({path: load_report(path) for path in paths})
    if is_folder:
        folder = open_folder(None if out == DEFAULT else out)
        (folder / LAST_RUN).unlink(missing_ok=True)  # No single run wrote this report.
        write_folder(report, folder)
    else:
        save_report(report, out)
    return report
