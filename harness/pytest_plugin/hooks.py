"""Putting the plan's items into a pytest session, which then ends with the report's verdict."""

import shlex
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import pytest

from harness._support.errors import HarnessError
from harness._support.terminal import plain
from harness._support.text import escape_control
from harness._support.watchdog import scratch_folder
from harness.cli.options import Seconds
from harness.pytest_plugin.batches import Batches
from harness.pytest_plugin.items import NAME, Conformance
from harness.report.terminal import verdict_line
from harness.results.model import Report, Status, Suite
from harness.run.plan import Plan, RunOptions, make_plan
from harness.run.select_sdks import SdkOptions

#: Under this name, xdist's workers are told of the shared folder.
_FOLDER = "conformance_folder"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{NAME}: one case of sdk-conformance, for one SDK")
    try:
        plan = make_plan(_options(config))
    except HarnessError as error:
        raise pytest.UsageError(escape_control(str(error))) from None
    config.pluginmanager.register(_Plugin(plan, _shared_folder(config)))


def _options(config: pytest.Config) -> RunOptions:
    def given(name: str) -> Any:
        return config.getoption(f"--{NAME}-{name}")

    try:
        command = shlex.split(given("command") or "")
        timeout = given("timeout") and Seconds()(given("timeout"))
    except (ValueError, click.BadParameter) as error:
        raise HarnessError(f"Check --{NAME}-command and --{NAME}-timeout: {error}") from None
    if given("command") is not None and not command:
        raise HarnessError(f"--{NAME}-command is empty.")
    sdk_options = SdkOptions(
        sdks=given("sdk") or (),
        command=command,
        supports=given("supports"),
        checkout=given("checkout"),
        known=given("known"),
        reference=given("reference"),
        timeout=timeout or None,
    )
    return RunOptions(
        sdk_options,
        suite=given("suite") and Suite(given("suite")),
        cases=given("cases") or (),
        reuse_replies=not given("no-cache"),
        live=bool(given("live")),
        find_reruns=False,
    )


def _shared_folder(config: pytest.Config) -> Path:
    if hasattr(config, "workerinput"):
        return Path(config.workerinput[_FOLDER])
    cleanup = ExitStack()
    config.add_cleanup(cleanup.close)
    return cleanup.enter_context(scratch_folder())


class _Plugin:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan = plan
        self._folder = folder
        self._batches = Batches(plan, folder)
        #: The report of all that ran, if its verdict is not that it conforms.
        self._unsuccessful: Report | None = None

    def pytest_report_header(self) -> list[str]:
        return [
            plain([f"{NAME}: {each.sdk.id} is not run: it needs {'; and '.join(each.needs)}"])
            for each in self._plan.sdks
            if each.needs
        ]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_FOLDER] = str(self._folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, config: pytest.Config) -> bool | None:
        return config.getoption(f"--{NAME}-only") or None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            ours = Conformance.from_parent(
                collector, name=NAME, nodeid=NAME, plan=self._plan, batches=self._batches
            )
            others = [] if collector.config.getoption(f"--{NAME}-only") else report.result
            report.result = [*others, ours]
        return report

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """A run can fail with no item failing: by a wrong manifest, or because every item was skipped."""
        report = None if hasattr(session.config, "workerinput") else self._batches.merged_report()
        if report and report.verdict.status is not Status.CONFORMS:
            self._unsuccessful = report
            if session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if report := self._unsuccessful:
            problems = [problem for sdk in report.sdks for problem in sdk.manifest_problems]
            terminalreporter.write_line(plain([*problems, verdict_line(report)]), red=True, bold=True)
