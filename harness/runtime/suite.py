"""The runtime suite for one SDK: run both sides of each scenario, and judge them."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import msgspec

from harness._support import processes, progress
from harness._support.cache import ReplyCache
from harness._support.errors import HarnessError
from harness._support.files import PACKAGE, digest, digest_folder
from harness.reference.select import Airflow
from harness.results.model import Errored, FailureArtifacts, Result, Suite, Unsupported
from harness.runtime.deployment import deployment
from harness.runtime.effect_model import VIOLATION, Effect, Field, by_place
from harness.runtime.job import Job, job_spec
from harness.runtime.judge import judge
from harness.runtime.live import run_live
from harness.runtime.model import Scenario, dump_scenarios
from harness.runtime.observe import Observation, observe
from harness.runtime.pool import run_in_pool
from harness.runtime.probe_definition import read_probe
from harness.runtime.serializer_check import checked_against, why_not_declared
from harness.sdks.build import BuildError, BuiltSdk
from harness.sdks.definition import PROBE, Sdk
from harness.sdks.serializer import SerializerCommand
from harness.worker.models.runtime import CHECKPOINT_FILE, DAG_ID, JobReply, Probe

#: Any probe can run it. If one cannot, that is said once, and no other scenario waits for a time-out.
_CONTROL = Scenario({"id": "simplest_task", "tasks": {"probe": {"steps": [{"return": {"value": None}}]}}})


class _BrokenProbeError(HarnessError):
    """The probe cannot run the control scenario. That is a result of the run: each scenario is an error."""

    def __init__(self, reason: str, control: Observation) -> None:
        super().__init__(reason, output=control.output)
        self.artifacts = FailureArtifacts(dump_scenarios([_CONTROL.entry]), messages=control.messages)


def run_scenarios(
    sdk: Sdk,
    built: BuiltSdk,
    scenarios: Sequence[Scenario],
    airflow: Airflow,
    replies: ReplyCache,
    *,
    timeout: float | None = None,
) -> list[Result]:
    """A result for each scenario, before any known difference is applied."""
    probe = read_probe(sdk, built, timeout)
    results: list[Result] = []
    runnable = []
    for scenario in scenarios:
        if result := _result_without_bundle(sdk, scenario, probe):
            results.append(result)
        else:
            runnable.append(scenario)
    if not runnable:
        return results

    try:
        python, actual = _observe_both(runnable, probe, airflow, replies, sdk)
    except _BrokenProbeError as error:
        if sdk.has_unconfirmed_probe:  # The fault may be the probe's, as when it does not build.
            raise BuildError(error.message, output=error.output) from None
        return results + [
            Errored(
                sdk.id,
                each.id,
                Suite.RUNTIME,
                reason=error.message,
                output=error.output,
                artifacts=error.artifacts,
            )
            for each in runnable
        ]
    if sdk.serializer:
        actual = checked_against(SerializerCommand(sdk.serializer, built, timeout), runnable, actual)
    return results + [
        judge(sdk.id, each, python.get(each.id), actual[each.id], airflow.version) for each in runnable
    ]


def _result_without_bundle(sdk: Sdk, scenario: Scenario, probe: Probe) -> Result | None:
    """The result of a scenario that needs the SDK's packed bundle, if there is none."""
    if not scenario.packed:
        return None
    if (bundle := probe["bundle"]) is None:
        return Unsupported(sdk.id, scenario.id, Suite.RUNTIME, reason=f"its {PROBE} names no bundle")
    if reason := why_not_declared(sdk, bundle, scenario):
        return Unsupported(sdk.id, scenario.id, Suite.RUNTIME, reason=reason)
    if not Path(bundle["path"]).exists():
        reason = f"the bundle that its {PROBE} names does not exist: {bundle['path']}"
        return Errored(sdk.id, scenario.id, Suite.RUNTIME, reason=reason)
    return None


def _observe_both(
    scenarios: Sequence[Scenario], probe: Probe, airflow: Airflow, replies: ReplyCache, sdk: Sdk
) -> tuple[dict[str, Observation], dict[str, Observation]]:
    """Python's observations and the SDK's, by the id of the scenario."""
    compared = [each for each in scenarios if each.expect is None]
    python = {each.id: cached for each in compared if (cached := cached_observation(each, replies))}
    actual: dict[str, Observation] = {}
    with deployment(probe["bundle"]) as folder, processes.leaving_no_orphans():
        jobs = [Job(_CONTROL, probe, folder / "control")]
        jobs += [Job(each, probe, folder / "sdk") for each in scenarios]
        jobs += [Job(each, None, folder / "python") for each in compared if each.id not in python]
        checkpoints = _cached_checkpoints(jobs, replies)
        finished = _run(jobs, checkpoints, airflow, folder)
        with progress.step(f"Running tasks in {sdk.title}", total=len(jobs)) as advance, closing(finished):
            for job, reply in finished:
                observation = observe(job, reply)
                if job not in checkpoints and not observation.error:
                    _keep_checkpoint(job, replies)
                if job.scenario is _CONTROL:
                    if reason := _why_broken(observation):
                        raise _BrokenProbeError(reason, observation)
                elif job.probe:
                    actual[job.scenario.id] = observation
                else:
                    python[job.scenario.id] = observation
                    if not observation.error:
                        replies.put(cache_key(job.scenario), msgspec.to_builtins(observation.effects))
                advance(1)
    return python, actual


def _run(
    jobs: Sequence[Job], checkpoints: Mapping[Job, str], airflow: Airflow, folder: Path
) -> Generator[tuple[Job, JobReply]]:
    for job in jobs:
        job.write()
    for job, checkpoint in checkpoints.items():
        (job.folder / CHECKPOINT_FILE).write_text(checkpoint)
    yield from run_in_pool([job for job in jobs if not job.scenario.live], airflow, folder)
    yield from run_live([job for job in jobs if job.scenario.live], airflow, folder)


def _cached_checkpoints(jobs: Sequence[Job], replies: ReplyCache) -> dict[Job, str]:
    wanting = (job for job in jobs if job.spec["wants_checkpoint"])
    return {job: cached for job in wanting if (cached := replies.get(checkpoint_key(job.scenario)))}


def _keep_checkpoint(job: Job, replies: ReplyCache) -> None:
    """For later runs, of any SDK. See ``worker/runtime/checkpoint.py``."""
    if (file := job.folder / CHECKPOINT_FILE).exists():
        replies.put(checkpoint_key(job.scenario), file.read_text())


def checkpoint_key(scenario: Scenario) -> str:
    return digest("checkpoint", cache_key(scenario))


def _why_broken(control: Observation) -> str:
    """Why the probe cannot run the control scenario, if it cannot."""
    if control.error:
        return f"even in the simplest task, {control.error}"
    effects = by_place(control.effects)["probe"]
    state, violation = effects[Field("states")][-1], effects.get(Field(VIOLATION))
    if state == "removed":
        return f"the probe has no handler for the task probe of the Dag {DAG_ID}"
    if violation and state != "success":
        return f"even in the simplest task, the runtime breaks the protocol: {violation}"
    if control.unsupported or effects[Field("steps_begun")] == [0]:
        return "the probe's journal does not show that it performed the step return"
    return "" if state == "success" else f"even the simplest task, which just returns, ends as {state}"


def cached_observation(scenario: Scenario, replies: ReplyCache) -> Observation | None:
    """Python's side of a scenario, from an earlier run. A damaged entry counts as none, and is replaced."""
    try:
        effects = msgspec.convert(replies.get(cache_key(scenario)), tuple[Effect, ...])
    except msgspec.ValidationError:
        return None
    kinds = {effect.field.kind for effect in effects}
    return Observation(effects) if {"states", "steps_begun"} <= kinds else None


def cache_key(scenario: Scenario) -> str:
    """A digest of what decides Python's effects.

    The namespace of the cache adds Airflow and the worker's code, the Python probe included.
    """
    return digest("runtime", scenario.info.digest, job_spec(scenario, None), _code_digest())


@cache
def _code_digest() -> str:
    """Of the code that sets Airflow up, turns a finished job into effects, and words a long effect's size."""
    return digest(digest_folder(PACKAGE / "runtime"), (PACKAGE / "_support" / "text.py").read_text())
