"""Running all of an SDK's selected cases at once, however many processes their items are spread over."""

from collections.abc import Collection
from contextlib import chdir
from pathlib import Path

from filelock import FileLock

from harness._support.files import digest
from harness.reference.select import choose_airflow
from harness.results.merge import merge_reports
from harness.results.model import Report
from harness.results.storage import load_report, save_report
from harness.run.execute import execute
from harness.run.plan import Plan


class Batches:
    """The first process to need an SDK's results runs it. The others wait, and read its report."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan = plan
        self._folder = folder
        #: Other tests may change the current folder, which paths and commands are relative to.
        self._start = Path.cwd()

    def report(self, sdk: str, ids: Collection[str]) -> Report:
        path = self._folder / f"{digest(sdk, sorted(ids))}.json"
        with FileLock(path.with_suffix(".lock")):
            if path.exists():
                return load_report(path)
            report = self._run(self._plan.narrowed({sdk: ids}))
            save_report(report, path)
            return report

    def merged_report(self) -> Report | None:
        """All that has been run, by any process; None if nothing has."""
        reports = {path: load_report(path) for path in sorted(self._folder.glob("*.json"))}
        return merge_reports(reports) if reports else None

    def _run(self, plan: Plan) -> Report:
        with chdir(self._start):
            return execute(plan, choose_airflow(plan.options.sdk.reference, plan.checkout)).report
