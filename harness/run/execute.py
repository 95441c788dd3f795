"""Carrying out a plan: building each SDK, running both suites, and making the report."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.cache import ReplyCache
from harness._support.errors import HarnessError
from harness.cases.model import Case
from harness.matrix.manifest import claims_of
from harness.matrix.manifest_checks import manifest_problems
from harness.reference.client import reply_cache
from harness.reference.select import Airflow
from harness.results.known import KnownDifference, apply_known, is_excusable, known_refusals, read_known
from harness.results.model import (
    FORMAT_VERSION,
    Errored,
    ReferenceInfo,
    Report,
    Result,
    SdkInfo,
    Suite,
    Unsupported,
)
from harness.results.verdict import with_verdict
from harness.run.plan import Plan
from harness.run.select_sdks import SelectedSdk
from harness.sdks.build import BuildError, BuiltSdk, build_sdk
from harness.sdks.digests import command_digest, sdk_digest
from harness.sdks.serializer import SerializerCommand
from harness.sdks.split_calls import CallSplitter
from harness.sdks.unsupported import unsupported
from harness.serialization.suite import SdkCases, run_serialization


class FinishedRun(Struct, frozen=True):
    report: Report
    #: By SDK, the cases that did not fail, but without which one of its faults does not show.
    needed: Mapping[str, Set[str]] = {}


class _SuiteResults(Struct, frozen=True):
    """What came of both suites, before any known difference is applied."""

    results: list[Result]
    #: By SDK: what its serializer was given, and why its unconfirmed probe did not run.
    serialized: dict[str, SdkCases]
    broken_probes: dict[str, HarnessError]


def execute(plan: Plan, airflow: Airflow, announce: Callable[[str], None] = lambda _: None) -> FinishedRun:
    """Run the plan. ``announce`` is told of each file that ``--accept`` changes, as soon as it has."""
    # What an SDK is must be noted before it runs: it may be edited meanwhile.
    infos = tuple(_sdk_info(selected, plan, airflow) for selected in plan.sdks)
    cache = reply_cache(airflow, reuse=plan.options.reuse_replies)
    suites = _run_suites(plan, airflow, cache)
    results: list[Result] = []
    for selected in plan.sdks:
        if own := [result for result in suites.results if result.sdk == selected.sdk.id]:
            known = _accept(selected, own, plan, announce) if plan.options.accept else selected.known
            results += _in_order(apply_known(selected.sdk.id, own, known, plan.scope), plan)
    report = with_verdict(
        Report(
            FORMAT_VERSION,
            ReferenceInfo(airflow.version, airflow.source_digest),
            sdks=tuple(_as_not_run(info, suites.broken_probes.get(info.id)) for info in infos),
            cases=tuple(plan.listed),
            results=tuple(results),
            own_cases=bool(plan.options.cases),
        )
    )
    if not (report.causes and plan.options.find_reruns):
        return FinishedRun(report)
    from harness.run.rerun_command import find_reruns  # A passing run has no use for it.

    def run_again(sdk: str, cases: Sequence[Case]) -> list[Result]:
        return run_serialization([suites.serialized[sdk].anew_with(cases)], airflow, cache)

    reruns = find_reruns(report, plan, suites.results, run_again)
    return FinishedRun(replace(report, causes=reruns.causes), reruns.needed)


def _sdk_info(selected: SelectedSdk, plan: Plan, airflow: Airflow) -> SdkInfo:
    sdk, definition, options = selected.sdk, selected.definition, plan.options.sdk
    info = SdkInfo(
        sdk.id,
        sdk.title,
        claims=claims_of(definition, plan.checkout),
        without_suites=tuple(suite for suite in Suite if suite not in (*sdk.suites, *definition.suites)),
        has_unconfirmed_probe=definition.has_unconfirmed_probe,
        has_bundle=definition.has_bundle and not definition.has_unconfirmed_probe,
    )
    if selected.needs:
        return replace(info, not_run=f"needs {'; and '.join(selected.needs)}")
    if not plan.has_work_for(selected):
        return replace(info, not_run="none of the selected cases is in a suite that it has")
    problems = manifest_problems(definition, plan.checkout, airflow)
    return replace(
        info,
        digest=sdk_digest(sdk, plan.checkout),
        command_digest=command_digest(options.command, plan.checkout or Path.cwd()),
        notes=tuple(_notes(selected, plan)),
        required=bool(options.sdks),
        manifest_problems=tuple(problems),
    )


def _as_not_run(info: SdkInfo, error: HarnessError | None) -> SdkInfo:
    """An unconfirmed probe that does not build or start says nothing about its SDK."""
    if error is None:
        return info
    reason = f"its unconfirmed probe does not work: {error.message}"
    return replace(info, not_run=reason, not_run_output=error.output or error.message)


def _notes(selected: SelectedSdk, plan: Plan) -> Iterator[str]:
    """What the checkout's revision keeps from being tested."""
    if serializer := selected.definition.serializer:
        yield from (f"the feature {name} is off: {why}" for name, why in serializer.turned_off.items())
    yield from (f"{case.id}: {case.unreadable}" for case in plan.cases_of(selected) if case.unreadable)


def _run_suites(plan: Plan, airflow: Airflow, cache: ReplyCache) -> _SuiteResults:
    """Build each SDK and run its scenarios. Then the cases of all the SDKs run side by side."""
    results: list[Result] = []
    broken_probes: dict[str, HarnessError] = {}
    to_serialize: list[SdkCases] = []
    for selected in plan.sdks:
        sdk = selected.sdk
        skipped = {result.case: result for result in _unsupported(selected, plan)}
        results += skipped.values()
        cases = [case for case in plan.cases_of(selected) if case.id not in skipped]
        case_ids = [case.id for case in cases]
        scenario_ids = [scenario.id for scenario in plan.scenarios_of(selected)]
        if not (case_ids or scenario_ids):
            continue
        try:
            built = build_sdk(sdk, plan.checkout)
        except HarnessError as error:
            if scenario_ids and sdk.has_unconfirmed_probe:
                broken_probes[sdk.id] = error
                continue
            results += _not_built(sdk.id, case_ids, Suite.SERIALIZATION, error)
            results += _not_built(sdk.id, scenario_ids, Suite.RUNTIME, error)
            continue
        if sdk.serializer and cases:
            splitter = CallSplitter(SerializerCommand(sdk.serializer, built, plan.options.sdk.timeout))
            to_serialize.append(SdkCases(sdk.id, splitter, cases, known_refusals(selected.known, case_ids)))
        try:
            results += _run_scenarios(selected, built, plan, airflow, cache) if scenario_ids else []
        except BuildError as error:
            if sdk.has_unconfirmed_probe:
                broken_probes[sdk.id] = error
            else:
                results += _not_built(sdk.id, scenario_ids, Suite.RUNTIME, error)
    results += run_serialization(to_serialize, airflow, cache)
    return _SuiteResults(results, {each.sdk: each for each in to_serialize}, broken_probes)


def _unsupported(selected: SelectedSdk, plan: Plan) -> Iterator[Unsupported]:
    """The cases that the SDK cannot be given. Those that its definition would take are marked as such."""
    as_called, as_defined = selected.sdk.serializer, selected.definition.serializer
    cases = plan.cases_of(selected)
    reasons = unsupported(as_called, cases) if as_called else {}
    excluded: Set[str] = set()
    if as_defined and as_defined != as_called:
        excluded = reasons.keys() - unsupported(as_defined, cases).keys()
    for name, reason in reasons.items():
        yield Unsupported(
            selected.sdk.id, name, Suite.SERIALIZATION, reason=reason, excluded_by_supports=name in excluded
        )


def _not_built(sdk: str, ids: list[str], suite: Suite, error: HarnessError) -> list[Errored]:
    reason = f"{error.message} {error.remedy}".strip()
    return [Errored(sdk, name, suite, reason=reason, output=error.output) for name in ids]


def _run_scenarios(
    selected: SelectedSdk, built: BuiltSdk, plan: Plan, airflow: Airflow, cache: ReplyCache
) -> list[Result]:
    from harness.runtime.suite import run_scenarios

    scenarios = plan.scenarios_of(selected)
    return run_scenarios(selected.sdk, built, scenarios, airflow, cache, timeout=plan.options.sdk.timeout)


def _accept(
    selected: SelectedSdk, results: Sequence[Result], plan: Plan, announce: Callable[[str], None]
) -> Sequence[KnownDifference]:
    """Bring the SDK's known differences up to date, and return them. No empty file is made unasked."""
    from harness.results.known_update import accept

    path = selected.known_file
    is_wanted = plan.options.sdk.known or selected.known or any(map(is_excusable, results))
    if not (path and is_wanted):
        return selected.known
    announce(str(accept(path, results, plan.scope)))
    return read_known(path)


def _in_order(results: list[Result], plan: Plan) -> list[Result]:
    order = {info.id: index for index, info in enumerate(plan.listed)}
    return sorted(results, key=lambda result: order.get(result.case, len(order)))
