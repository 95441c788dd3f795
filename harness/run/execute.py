"""Carrying out a plan: building each SDK, running both suites, and making the report."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness._support.cache import ReplyCache
from harness._support.errors import HarnessError
from harness.cases.model import Case
from harness.matrix.claims import manifest_problems
from harness.matrix.manifest import claims_of
from harness.reference.client import reply_cache
from harness.reference.select import Airflow
from harness.results.known import apply_known, is_excusable, known_refusals, read_known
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
from harness.sdks.command_digest import command_digest
from harness.sdks.digests import sdk_digest
from harness.sdks.serializer import SerializerCommand
from harness.sdks.split_calls import CallSplitter
from harness.sdks.unsupported import unsupported
from harness.serialization.suite import SdkCases, run_serialization


def execute(
    plan: Plan,
    airflow: Airflow,
    announce: Callable[[str], None] = lambda _: None,
    note_needed: Callable[[str, set[str]], None] = lambda sdk, cases: None,
) -> Report:
    """Run the plan.

    ``announce`` is told of each file that ``--accept`` changes. ``note_needed`` is given the id of each SDK,
    and the cases that passed but that its faults need in order to show.
    """
    # What an SDK is must be noted before it runs: it may be edited meanwhile.
    infos = tuple(_sdk_info(selected, plan, airflow) for selected in plan.sdks)
    cache = reply_cache(airflow, reuse=plan.options.reuse_replies)
    judged, serializers, broken_probes = _run_suites(plan, airflow, cache)
    infos = tuple(_as_not_run(info, broken_probes.get(info.id)) for info in infos)
    results: list[Result] = []
    for selected in plan.sdks:
        if own := [result for result in judged if result.sdk == selected.sdk.id]:
            current = _accept(selected, own, plan, announce) if plan.options.accept else selected
            results += _in_order(apply_known(selected.sdk.id, own, current.known, plan.coverage), plan)
    reference = ReferenceInfo(airflow.version, airflow.source_digest)
    own_cases = bool(plan.options.cases)
    report = with_verdict(
        Report(FORMAT_VERSION, reference, infos, tuple(plan.listed), tuple(results), own_cases)
    )
    if not (report.causes and plan.options.find_reruns):
        return report
    from harness.run.rerun_command import with_reruns  # A passing run has no use for it.

    def run_again(sdk: str, cases: Sequence[Case]) -> list[Result]:
        work = serializers[sdk]
        chosen = set(cases)
        anew = CallSplitter(work.splitter.command)
        fewer = replace(work, splitter=anew, cases=[case for case in work.cases if case in chosen])
        return run_serialization([fewer], airflow, cache)

    return with_reruns(report, plan, judged, run_again, note_needed)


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


def _run_suites(
    plan: Plan, airflow: Airflow, cache: ReplyCache
) -> tuple[list[Result], dict[str, SdkCases], dict[str, HarnessError]]:
    """Every result, before any known difference is applied.

    Then, by SDK: what its serializer was given, and why its unconfirmed probe did not run.
    """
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
    return results, {each.sdk: each for each in to_serialize}, broken_probes


def _unsupported(selected: SelectedSdk, plan: Plan) -> Iterator[Unsupported]:
    """The cases that the SDK cannot be given. Those that its definition would take are marked as such."""
    called, defined = selected.sdk.serializer, selected.definition.serializer
    cases = plan.cases_of(selected)
    reasons = unsupported(called, cases) if called else {}
    anyway = unsupported(defined, cases) if defined and defined != called else reasons
    for case_id, reason in reasons.items():
        excluded = case_id not in anyway
        yield Unsupported(
            selected.sdk.id, case_id, Suite.SERIALIZATION, reason=reason, excluded_by_supports=excluded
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
) -> SelectedSdk:
    """The SDK with its known differences brought up to date. No empty file is made unasked."""
    from harness.results.known_update import accept

    path = selected.known_file
    is_wanted = plan.options.sdk.known or selected.known or any(map(is_excusable, results))
    if not (path and is_wanted):
        return selected
    announce(str(accept(path, results, plan.coverage)))
    return replace(selected, known=read_known(path))


def _in_order(results: list[Result], plan: Plan) -> list[Result]:
    order = {info.id: index for index, info in enumerate(plan.listed)}
    return sorted(results, key=lambda result: order.get(result.case, len(order)))
