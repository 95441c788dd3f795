"""Everything that can be decided, or refused, before Airflow or an SDK is started."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError, suggest
from harness._support.files import DATA
from harness._support.formats import Document
from harness.cases.features import parse_features
from harness.cases.load import (
    SCENARIOS,
    cases_in,
    corpus_files,
    matches,
    passes_filters,
    read_documents,
    select,
)
from harness.cases.model import Case
from harness.cases.source_lines import ids_in
from harness.results.known import RunScope
from harness.results.model import CaseInfo, Suite
from harness.run.select_sdks import SdkOptions, SelectedSdk, select_sdks, with_default_sdk
from harness.sdks.definition import Sdk

if TYPE_CHECKING:
    from harness.runtime.model import Scenario


class RunOptions(Struct, frozen=True):
    """What the user asked of ``run``. ``cases`` are the paths of ``--cases``."""

    sdk: SdkOptions = SdkOptions()
    suite: Suite | None = None
    cases: Sequence[Path] = ()
    #: Only the cases whose id holds one of these.
    texts: Sequence[str] = ()
    accept: bool = False
    reuse_replies: bool = True
    live: bool = False
    #: Whether to find, for each cause of failure, a command that fails again. That takes more calls.
    find_reruns: bool = True


class Plan(Struct, frozen=True):
    """Which SDK is to run which cases."""

    options: RunOptions
    sdks: Sequence[SelectedSdk]
    checkout: Path | None
    #: What the filters left.
    cases: Sequence[Case]
    scenarios: Sequence[Scenario]
    #: Every case and scenario, before the filters.
    listed: Sequence[CaseInfo]
    scope: RunScope
    #: By SDK, the ids that are not for it, such as those of another SDK's own cases.
    left_out: Mapping[str, Set[str]]

    def cases_of(self, selected: SelectedSdk) -> Sequence[Case]:
        """The cases that are meant for this SDK, whether or not its program can take them."""
        cases = self.cases if selected.sdk.serializer and not selected.needs else ()
        return [case for case in cases if case.id not in self.left_out[selected.sdk.id]]

    def scenarios_of(self, selected: SelectedSdk) -> Sequence[Scenario]:
        takes_part = not selected.needs and Suite.RUNTIME in selected.sdk.suites_in_run(self.options.suite)
        scenarios = self.scenarios if takes_part else ()
        return [scenario for scenario in scenarios if scenario.id not in self.left_out[selected.sdk.id]]

    def has_work_for(self, selected: SelectedSdk) -> bool:
        return bool(self.cases_of(selected) or self.scenarios_of(selected))

    def ids_of(self, selected: SelectedSdk) -> list[str]:
        """The ids of its cases, then those of its scenarios."""
        return [each.id for kind in (self.cases_of(selected), self.scenarios_of(selected)) for each in kind]

    def narrowed(self, wanted: Mapping[str, Collection[str]]) -> Plan:
        """The plan for some of the SDKs, each with the ids of the cases that it is to keep."""
        sdks = [each for each in self.sdks if each.sdk.id in wanted]
        kept = {
            sdk: {*ids, *(case.id for case in select(self.cases, ids.__contains__))}
            for sdk, ids in wanted.items()
        }
        of_any = set[str]().union(*kept.values())
        is_whole = all(kept[each.sdk.id].issuperset(self.ids_of(each)) for each in sdks)
        return replace(
            self,
            sdks=sdks,
            cases=[case for case in self.cases if case.id in of_any],
            scenarios=[scenario for scenario in self.scenarios if scenario.id in of_any],
            scope=replace(self.scope, complete=self.scope.complete and is_whole),
            left_out={sdk: self.left_out[sdk] | (of_any - ids) for sdk, ids in kept.items()},
        )


def make_plan(options: RunOptions) -> Plan:
    """Select the SDKs and the cases, and refuse any input that is wrong or leaves nothing to do."""
    options = replace(options, sdk=with_default_sdk(options.sdk))
    sdks, checkout = select_sdks(options.sdk, accept=options.accept)
    own_files = {} if options.cases else {each.sdk.id: each.definition.case_files for each in sdks}
    all_cases, all_scenarios = read_corpus(options.cases, checkout, chain(*own_files.values()))
    owners = {name: sdk for sdk, files in own_files.items() for name in ids_in(files)}
    offered = [scenario for scenario in all_scenarios if options.live or not scenario.live]
    # Only the corpus can earn a tick, so an SDK's own case is an edge case.
    listed = [
        replace(info, sdk=owners[info.id], edge=True) if info.id in owners else info
        for info in listing(all_cases, offered)
    ]

    def wanted(case_id: str) -> bool:
        return passes_filters(case_id, options.texts)

    cases = select(all_cases, wanted) if options.suite != Suite.RUNTIME else []
    scenarios = [each for each in offered if wanted(each.id) and options.suite != Suite.SERIALIZATION]
    corpus = None if options.cases else {each.id for each in all_cases} | {each.id for each in all_scenarios}
    complete = not (options.cases or options.texts) and all(_in_full(each, options) for each in sdks)
    left_out = {each.sdk.id: {name for name, sdk in owners.items() if sdk != each.sdk.id} for each in sdks}
    plan = Plan(options, sdks, checkout, cases, scenarios, listed, RunScope(corpus, complete), left_out)
    _require_work(plan)
    return plan


def _in_full(selected: SelectedSdk, options: RunOptions) -> bool:
    """Whether the SDK runs in every suite, and with every feature, that its definition has."""
    called, defined = selected.sdk, selected.definition
    suites = set(called.suites_in_run(options.suite))
    return suites >= set(defined.suites_in_run(None)) and _features(called) >= _features(defined)


def _features(sdk: Sdk) -> Set[str]:
    return parse_features(sdk.serializer.features if sdk.serializer else ())


def read_corpus(
    paths: Sequence[Path], checkout: Path | None, more: Iterable[Path] = ()
) -> tuple[list[Case], list[Scenario]]:
    """The cases and scenarios in these paths. Without any, the shipped ones, the checkout's and ``more``."""
    files = paths or [*corpus_files(checkout), *(DATA / "fixtures").glob(SCENARIOS), *more]
    documents = read_documents(files)
    scenarios = _scenarios_in([document for document in documents if _holds_scenarios(document)])
    scenario_ids = {scenario.id for scenario in scenarios}
    cases = cases_in((each for each in documents if not _holds_scenarios(each)), taken=scenario_ids)
    if shared := scenario_ids & {case.id for case in cases}:
        raise HarnessError(f"{min(shared)!r} is the id of both a Dag and a scenario.", "Rename one.")
    return cases, scenarios


def listing(cases: Sequence[Case], scenarios: Sequence[Scenario]) -> list[CaseInfo]:
    """The cases and scenarios as a report lists them."""
    return [*map(_info, cases), *(scenario.info for scenario in scenarios)]


def _holds_scenarios(document: Document) -> bool:
    return isinstance(document.data, dict) and "scenarios" in document.data


def _scenarios_in(documents: list[Document]) -> list[Scenario]:
    if not documents:
        return []
    from harness.runtime.load import scenarios_in

    return scenarios_in(documents)


def _info(case: Case) -> CaseInfo:
    covers = tuple(case.entry.get("covers", ()))
    return CaseInfo(case.id, Suite.SERIALIZATION, case.digest, covers, case.entry.get("edge", False))


def _require_work(plan: Plan) -> None:
    options = plan.options
    ids = [info.id for info in plan.listed if options.suite in (None, info.suite)]
    for text in options.texts:
        if not any(matches(case_id, text) for case_id in ids):
            raise HarnessError(f"-k {text!r} matches no case.", suggest(text, ids))
    if not (plan.cases or plan.scenarios):
        raise HarnessError("There is no case to run.", "Check --cases and --suite.")
    for each in plan.sdks if options.sdk.sdks and options.suite is None else ():
        if each.sdk.has_unconfirmed_probe and (options.live or not plan.has_work_for(each)):
            raise HarnessError(
                f"The probe of {each.sdk.id} is unconfirmed.", "Add --suite runtime to run it."
            )
    if options.live and not any(s.live for each in plan.sdks for s in plan.scenarios_of(each)):
        raise HarnessError(
            "--live has nothing to run.", "It needs an SDK with a probe, and no filter against it."
        )
    idle = [each.sdk.id for each in plan.sdks if not plan.has_work_for(each)]
    if idle and (options.sdk.sdks or len(idle) == len(plan.sdks)):
        raise HarnessError(
            f"None of the selected cases can run for {', '.join(idle)}.",
            "`sdk-conformance sdks` shows each SDK's suites, and what it needs.",
        )
