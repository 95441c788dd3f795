"""The nodes of pytest's tree: ``conformance::SDK::CASE``."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pytest

from harness._support.errors import HarnessError
from harness._support.terminal import plain, quote
from harness._support.text import escape_control
from harness.pytest_plugin.batches import Batches
from harness.report.differences import explanation
from harness.results.model import Outcome, Result, output_of
from harness.run.plan import Plan

NAME = "conformance"


class Conformance(pytest.Collector):
    def __init__(self, *, plan: Plan, batches: Batches, **node: Any) -> None:
        super().__init__(**node)
        self._plan = plan
        self._batches = batches

    def collect(self) -> Iterator[SdkCollector]:
        for each in self._plan.sdks:
            if ids := self._plan.ids_of(each):
                yield SdkCollector.from_parent(self, name=each.sdk.id, ids=ids, batches=self._batches)


class SdkCollector(pytest.Collector):
    def __init__(self, *, ids: Sequence[str], batches: Batches, **node: Any) -> None:
        super().__init__(**node)
        self._ids = ids
        self._batches = batches
        self._strays: list[Result] = []

    def collect(self) -> Iterator[CaseItem]:
        for case in self._ids:
            yield CaseItem.from_parent(self, name=plain([case]), sdk=self, case=case)

    def result(self, case: str) -> Result:
        if isinstance(self._results, HarnessError):
            _fail(escape_control(str(self._results)))
        return self._results[case]

    @cached_property
    def _results(self) -> dict[str, Result] | HarnessError:
        """Of the items that -k, --lf and the like have left."""
        selected = {
            item.case for item in self.session.items if isinstance(item, CaseItem) and item.sdk is self
        }
        try:
            report = self._batches.report(self.name, selected)
        except HarnessError as error:
            return error
        results = report.results
        if not results:  # Its unconfirmed probe does not work.
            return HarnessError(report.sdks[0].not_run, output=report.sdks[0].not_run_output)
        ids = set(self._ids)
        self._strays = [result for result in results if result.outcome.fails and result.case not in ids]
        return {result.case: result for result in results}

    def teardown(self) -> None:
        """Failures that have no item, such as Dags that the SDK wrote unasked, are an error here."""
        strays, self._strays = self._strays, []
        if strays:
            _fail("\n".join(f"{plain([result.case])}: {explanation(result)}" for result in strays))


class CaseItem(pytest.Item):
    def __init__(self, *, sdk: SdkCollector, case: str, **node: Any) -> None:
        super().__init__(**node)
        self.sdk = sdk
        self.case = case
        self.add_marker(NAME)

    def runtest(self) -> None:
        result = self.sdk.result(self.case)
        if result.outcome.fails:
            _fail("\n".join(filter(None, [explanation(result), plain(quote(output_of(result)))])))
        if result.outcome is Outcome.UNSUPPORTED:
            pytest.skip(explanation(result))
        if result.outcome is Outcome.KNOWN:
            pytest.xfail(explanation(result))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.sdk.name}: {self.name}"


def _fail(message: str) -> NoReturn:
    pytest.fail(message, pytrace=False)
