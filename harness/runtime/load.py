"""Reading scenarios, and finding the mistakes in them that their schema cannot."""

from collections.abc import Iterable
from typing import Any

from harness._support.errors import suggest
from harness._support.files import MEGABYTE
from harness._support.formats import Document, Json, Keys
from harness.cases.file_checks import FileFormat, Mistakes, checked_entries
from harness.runtime.model import (
    BOUND,
    HANDLERS,
    READING_STEPS,
    UNREGISTERED,
    Scenario,
    ScenarioEntry,
    ScenarioTaskEntry,
    StepEntry,
    arguments_of,
    choices_of,
    is_result,
    launches_of,
    steps_of,
    upstream_of,
)
from harness.runtime.native_dags import native_mistakes
from harness.runtime.tagged_values import MAX_REPEAT_BYTES, canonical, tag_mistakes, tags_in
from harness.worker.models.runtime import DEPLOYMENT, place_name

#: What a live Airflow is not set up for.
_KEYS_NOT_LIVE = {
    "connections",
    "earlier_xcoms",
    "environment",
    "refuse",
    "secrets",
    "secrets_backend",
    "settings",
    "state_backend",
    "variables",
    "xcom_backend",
}
#: What would keep a live run from ending.
_STEPS_NOT_LIVE = {"await_input", "defer", "defer_to", "reschedule", "trigger_and_wait"}


def scenarios_in(documents: Iterable[Document]) -> list[Scenario]:
    """Every scenario in these files. All their mistakes are reported together."""
    file_format = FileFormat("scenarios", list_key="scenarios", id_key="id", id_name="id", check=_mistakes)
    return [Scenario(entry.data) for entry in checked_entries(documents, file_format).values()]


def _mistakes(entry: ScenarioEntry) -> Mistakes:
    yield from native_mistakes(dict(entry)) if "dags" in entry else _stub_dag_mistakes(entry)
    for name, task in entry["tasks"].items():
        for keys, message in _launch_mistakes(task):
            yield ["tasks", name, *keys], message
    yield from _run_mistakes(entry)


def _stub_dag_mistakes(entry: ScenarioEntry) -> Mistakes:
    """In a scenario whose Dag is a Python one, with stubs for the SDK's tasks."""
    if "parse" in entry.get("watch", ()) and (entry.get("live") or not entry.get("packed")):
        yield ["watch"], "to watch the parse, a scenario must be `packed`, and not `live`."
    tasks = entry["tasks"]
    if all(task.get("python") for task in tasks.values()):
        yield ["tasks"], f"no task is the SDK's. Add one, such as {HANDLERS[0]!r}, without `python: true`."
    for position, (name, task) in enumerate(tasks.items()):
        for keys, message in _task_mistakes(name, task, earlier=list(tasks)[:position]):
            yield ["tasks", name, *keys], message
    if entry.get("live"):
        yield from _live_mistakes(entry)
    if "expect" in entry:
        for place, fields in entry["expect"]["effects"].items():
            yield from _expect_mistakes(place, fields, [*tasks, place_name(DEPLOYMENT)])
    elif UNREGISTERED in tasks:
        yield ["tasks", UNREGISTERED], "Python is no reference for a missing handler. Add `expect`."


def _live_mistakes(entry: ScenarioEntry) -> Mistakes:
    steps = {name for task in entry["tasks"].values() for step in steps_of(task) for name in step}
    keys = {*entry, *(key for task in entry["tasks"].values() for key in task)}
    for name in (keys & _KEYS_NOT_LIVE) | (steps & _STEPS_NOT_LIVE):
        yield ["live"], f"a live scenario cannot have {name}. Remove that, or `live`."


def _run_mistakes(entry: ScenarioEntry) -> Mistakes:
    """In the Dag run, and in what an earlier run has left."""
    run, earlier_xcoms = entry.get("run", {}), entry.get("earlier_xcoms", {})
    yield from tag_mistakes(run.get("logical_date"), ["run", "logical_date"])
    yield from _not_plain(run.get("conf"), ["run", "conf"])
    yield from _not_plain(earlier_xcoms, ["earlier_xcoms"])
    for name in sorted(earlier_xcoms.keys() - entry["tasks"].keys()):
        yield ["earlier_xcoms", name], f"there is no task {name!r}. {suggest(name, entry['tasks'])}"


def _not_plain(value: Any, keys: Keys) -> Mistakes:
    for place, tag, _ in tags_in(value, keys):
        yield place, f"only plain JSON may stand here, and no {tag}. If it is text, put it in quotes."


def _expect_mistakes(place: str, fields: Json, places: list[str]) -> Mistakes:
    keys = ["expect", "effects", place]
    task_id, _, _ = place.partition("[")
    if task_id not in places:
        yield keys, f"there is no task {place!r}. {suggest(place, places)}"
    for field, value in fields.items():
        if isinstance(choices := choices_of(value), list):
            for choice in choices:
                yield from tag_mistakes(choice, [*keys, field])
        else:
            yield [*keys, field], "$one_of: expected a list of values."


def _task_mistakes(name: str, task: ScenarioTaskEntry, earlier: list[str]) -> Mistakes:
    if name == place_name(DEPLOYMENT):
        yield [], f"{name!r} stands for the effects outside any task. Rename the task."
    elif not task.get("python") and name not in (*HANDLERS, UNREGISTERED):
        yield [], f"no probe has a handler for {name!r}. Add `python: true`, or use: {', '.join(HANDLERS)}."
    for missing in sorted(upstream_of(task) - set(earlier)):
        yield [], f"there is no task {missing!r} above this one. {suggest(missing, earlier)}"
    if "args" in task and (name != BOUND or "expand" in task):
        yield ["args"], f"only an unmapped {BOUND!r} takes arguments by position. Use kwargs."
    yield from _not_plain(task.get("defaults"), ["defaults"])
    for keys, value in arguments_of(task):
        if not is_result(value):
            yield from _not_plain(value, keys)


def _launch_mistakes(task: ScenarioTaskEntry) -> Mistakes:
    if "steps" in task and "launches" in task:
        yield ["launches"], "give either steps or launches."
    for number, steps in enumerate(launches_of(task)):
        yield from _step_mistakes(steps, ["launches", number] if "launches" in task else ["steps"])


def _step_mistakes(steps: list[StepEntry], keys: Keys) -> Mistakes:
    yield from tag_mistakes(steps, keys)
    has_read = False
    for index, step in enumerate(steps):
        has_read |= not READING_STEPS.isdisjoint(step)
        if "echo" in step and not has_read:
            yield [*keys, index], "echo has nothing to return. Put a step that reads before it."
        sleep = step.get("sleep") or {}
        if "interrupt" in sleep and sleep["seconds"] < 1:
            yield [*keys, index], "the interrupt could come after so short a sleep. Sleep for 1 s or more."
        printed = step.get("print") or step.get("log") or {"text": ""}
        if len(canonical(printed["text"])) * printed.get("times", 1) > MAX_REPEAT_BYTES:
            yield [*keys, index], f"this is over the limit of {MAX_REPEAT_BYTES // MEGABYTE} MB. Print less."
