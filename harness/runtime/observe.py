"""Observing a finished job: its effects, or why it has none that are worth comparing."""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from harness._support.formats import Json
from harness.runtime.effect_model import HANDLER_NOT_RUN, LEAK, VIOLATION, Effect, Field, Violation
from harness.runtime.job import Job, StepMark, take_mark
from harness.runtime.launch_files import Launch, TaskInstance, read_task_instances
from harness.runtime.model import UNREGISTERED, Scenario, ScenarioTaskEntry
from harness.runtime.parses import forbidden_effects, log_of_parse, read_parses, why_unsupported
from harness.runtime.tagged_values import as_effect, escape_tags
from harness.worker.models.parses import Parses
from harness.worker.models.runtime import DEPLOYMENT, JobReply, Place, StoredEffect, place_name

#: How the keys of the XComs start that some operators keep for Airflow's own use.
_INTERNAL_XCOMS = ("skipmixin_key", "_link_")
#: A task may well fail once it has begun one of these steps.
_FAILING_STEPS = ("exit", "fail_for_good", "retry_after", "throw")
#: Fields that every record has. The effect ``log`` has two of them, and the third varies.
_OWN_FIELDS = {"event", "level", "timestamp"}
#: The loggers of what a task prints.
_PRINTED = ("task.stdout", "task.stderr")
#: How much of each stream is shown.
_MAX_RECORDS, _MAX_RECORD_LENGTH = 200, 2000


class Observation(Struct, frozen=True):
    effects: tuple[Effect, ...] = ()
    #: Why it cannot be judged.
    error: str = ""
    #: What the probe said that the SDK has no API for.
    unsupported: str = ""
    #: The logs of the tasks, for a person to read.
    output: str = ""
    #: What passed between the supervisor and the SDK's runtime.
    messages: tuple[Json, ...] = ()
    #: What the SDK's bundle gave, if it was parsed.
    parses: Parses | None = None


class _Error(Struct, frozen=True):
    """Something that makes a comparison meaningless."""

    place: str
    reason: str


def observe(job: Job, reply: JobReply) -> Observation:
    """Join what Airflow has stored with what the launches have left in the job's folder."""
    if "error" in reply:
        last_line = reply["error"].strip().rpartition("\n")[2]
        return Observation(error=f"Airflow cannot run the scenario: {last_line}", output=reply["traceback"])

    instances = read_task_instances(job)
    effects = list(_of_database(reply["effects"], job.scenario))
    for instance in instances:
        effects += _of_instance(instance, job)

    error = next(_errors(job, instances, reply["effects"]), None)
    journals = [launch.journal for instance in instances for launch in instance.launches]
    shown = [
        instance
        for instance in instances
        if not job.spec["tasks"][instance.task_id]["python"] or (error and error.place == instance.place)
    ]
    observation = Observation(
        effects=tuple(replace(effect, value=as_effect(effect.value)) for effect in effects),
        error=error.reason if error else "",
        unsupported=next((journal.unsupported for journal in journals if journal.unsupported), ""),
        output="\n".join(line for instance in shown for line in _readable_log(instance)),
        messages=tuple(message for instance in shown for message in instance.messages()),
    )
    parses = read_parses(job)
    return _without_folder(_with_parses(observation, job, parses) if parses else observation, job)


def _without_folder(observation: Observation, job: Job) -> Observation:
    """The deployment's folder has another name in each run, and is gone after it."""
    texts = {name: getattr(observation, name) for name in ("error", "unsupported", "output")}
    folder = str(job.parent.parent)
    return replace(
        observation, **{name: text.replace(folder, "(deployment)") for name, text in texts.items()}
    )


def _with_parses(observation: Observation, job: Job, parses: Parses) -> Observation:
    return replace(
        observation,
        effects=(*observation.effects, *forbidden_effects(parses)),
        unsupported=why_unsupported(job, parses) or observation.unsupported,
        output="\n".join([*log_of_parse(parses), observation.output]).strip(),
        parses=parses,
    )


def _of_database(stored: list[StoredEffect], scenario: Scenario) -> Iterator[Effect]:
    left_out = () if scenario.watches("internal_xcoms") else _INTERNAL_XCOMS
    for effect in stored:
        field = Field(effect["kind"], effect["key"])
        if (task := scenario.native_tasks.get(effect["place"][0])) and task.ignores(field):
            continue
        if not (field.kind == "xcom" and str(field.key).startswith(left_out)):
            yield Effect(place_name(effect["place"]), field, escape_tags(effect["value"]))


def _of_instance(instance: TaskInstance, job: Job) -> Iterator[Effect]:
    for source in (_of_launches, _of_step_records, _of_whole_log, _of_events):
        for field, value in source(instance, job.scenario):
            yield Effect(instance.place, field, value)
    if any(secret.encode() in line for secret in job.spec["secrets"] for line in instance.log_lines()):
        yield Effect(place_name(DEPLOYMENT), Field(LEAK, "log"), True)


def _of_launches(instance: TaskInstance, scenario: Scenario) -> Iterator[tuple[Field, Any]]:
    yield Field("steps_begun"), [len(launch.steps_begun) for launch in instance.launches]
    if _skips_handler_unnoticed(instance, scenario):
        yield Field(HANDLER_NOT_RUN), True
    for launch in instance.launches:
        if launch.violation:
            yield Field(VIOLATION, launch=launch.number), launch.violation.value
        for number, step in enumerate(launch.steps, 1):
            if number in launch.journal.reads:
                yield Field(step["op"], launch=launch.number, step=number), launch.journal.reads[number]


def _skips_handler_unnoticed(instance: TaskInstance, scenario: Scenario) -> bool:
    """Whether a launch never called the SDK's handler, and no other effect would show that.

    ``steps_begun`` shows it, unless the launch has no steps, or the scenario's ``expect`` leaves it out.
    """
    if instance.task_id == UNREGISTERED or instance.task_id not in scenario.sdk_tasks or scenario.dags:
        return False
    expect = scenario.expect
    compares_steps = expect is None or "steps_begun" in expect["effects"].get(instance.place, {})
    idle = [launch for launch in instance.launches if not (launch.journal.begun or launch.violation)]
    return any(launch.steps[0].get("implicit") or not compares_steps for launch in idle)


def _of_step_records(instance: TaskInstance, _: Scenario) -> Iterator[tuple[Field, Any]]:
    """The records that each step has left in the task's log."""
    attributes = {
        StepMark(launch.number, number): step["attributes"]
        for launch in instance.launches
        for number, step in enumerate(launch.steps, 1)
        if "attributes" in step
    }
    records: dict[Field, list[Any]] = defaultdict(list)
    for record in instance.log_records():
        mark, text = take_mark(str(record.get("event")))
        if not mark:
            continue
        records[Field("log", launch=mark.launch, step=mark.step)].append(f"{record['level']}: {text}")
        if mark in attributes:
            names = {*attributes[mark], "logger"} - _OWN_FIELDS
            fields = {name: record[name] for name in sorted(names) if name in record}
            records[Field("log_fields", launch=mark.launch, step=mark.step)].append(fields)
    yield from records.items()


def _of_whole_log(instance: TaskInstance, scenario: Scenario) -> Iterator[tuple[Field, Any]]:
    if scenario.watches("debug_records"):
        yield Field("debug_records"), any(record["level"] == "debug" for record in instance.log_records())
    if scenario.watches("error_in_log"):
        steps = [step for launch in instance.launches for step in launch.steps]
        # An error may stand anywhere in a record, so both are compared as JSON spells them.
        messages = [json.dumps(step["message"])[1:-1] for step in steps if "message" in step]
        records = [json.dumps(record) for record in instance.log_records()]
        yield Field("error_in_log"), [any(message in record for record in records) for message in messages]


def _of_events(instance: TaskInstance, scenario: Scenario) -> Iterator[tuple[Field, Any]]:
    """What the deployment has recorded. Its listener hears of every task, which few scenarios are about."""
    events = defaultdict(list)
    for event in instance.events():
        if event["source"] != "listeners" or scenario.watches("listeners"):
            events[Field(event["source"])].append(event["event"])
    yield from events.items()


def _errors(job: Job, instances: list[TaskInstance], stored: list[StoredEffect]) -> Iterator[_Error]:
    scenario = job.scenario
    last_states = {each["place"]: each["value"][-1] for each in stored if each["kind"] == "states"}
    for (task_id, map_index), state in sorted(last_states.items()):
        if task_id in scenario.set_up_tasks and state != "success":
            place = place_name((task_id, map_index))
            yield _Error(place, f"the set-up task {place} ended as {state}: fix the scenario")

    is_up_to_the_sdk = job.probe and scenario.dags
    if not (is_up_to_the_sdk or any(instance.task_id in scenario.sdk_tasks for instance in instances)):
        yield _Error(place_name(DEPLOYMENT), "Airflow starts no task of the SDK: fix the scenario")

    for instance in instances:
        who = "Python" if job.spec["tasks"][instance.task_id]["python"] else "the runtime"
        for launch in instance.launches:
            if launch.error:
                yield _Error(instance.place, f"{who} {launch.error}")
        if job.probe is None and instance.launches:
            state = last_states[_last_place(instance, last_states)]
            if surprise := _unintended_end(instance.launches[-1], state, scenario.tasks[instance.task_id]):
                yield _Error(instance.place, f"in Python, the task {instance.place} {surprise}")


def _last_place(instance: TaskInstance, places: Collection[Place]) -> Place:
    """Where its last launch has left its state. In a loop, each iteration has a place of its own."""
    own = instance.task_id, instance.map_index
    return own if own in places else max(place for place in places if place[0] == instance.task_id)


def _unintended_end(launch: Launch, state: str, task: ScenarioTaskEntry) -> str:
    """How a task's end in Python is not what its scenario means, if it is not.

    Two sides that fail by the same mistake in a scenario would look alike, and pass.
    """
    if launch.violation not in (None, Violation.NO_FINAL_MESSAGE):
        return f"breaks the protocol ({launch.violation}), so it is no reference"
    failed = state in ("failed", "up_for_retry", "running")
    if task.get("fails"):
        return "" if failed else f"ends as {state}, though it has `fails: true`"
    may_fail = any(step["op"] in _FAILING_STEPS or "interrupt" in step for step in launch.steps_begun[-1:])
    if failed and not may_fail:
        return "fails: fix the scenario, or give the task `fails: true`"
    return ""


def _readable_log(instance: TaskInstance) -> Iterator[str]:
    """What it printed comes after what it logged. Across sockets, the order of arrival is chance."""
    yield f"Log of {instance.place}:"
    by_stream = {stream: deque[Json](maxlen=_MAX_RECORDS) for stream in (None, *_PRINTED)}
    for record in instance.log_records():
        logger = record.get("logger")
        by_stream[logger if logger in _PRINTED else None].append(record)
    for record in chain.from_iterable(by_stream.values()):
        details = [str(record[key]) for key in ("event", "error", "reason") if record.get(key)]
        details += [f"{each.get('exc_type')}: {each.get('exc_value')}" for each in _exceptions(record)]
        yield f"{record['level']:<8} {' | '.join(details)}"[:_MAX_RECORD_LENGTH]
    for launch in instance.launches:
        if complaint := launch.exit["invalid_frame"] or launch.exit["supervisor_error"]:
            yield f"Supervisor: {complaint}"


def _exceptions(record: Json) -> list[Json]:
    detail = record.get("error_detail")
    return [each for each in detail if isinstance(each, dict)] if isinstance(detail, list) else []
