"""A job: one side of a scenario, Python's or the SDK's, spelled out for the worker."""

import json
import re
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import cast

from msgspec import Struct

from harness._support.formats import Json
from harness._support.formats.schemas import shipped
from harness.cases.dump import dump_cases
from harness.cases.model import as_variables
from harness.runtime.model import BOUND, BOUND_PARAMETERS, Scenario, ScenarioTaskEntry, StepEntry, launches_of
from harness.runtime.tagged_values import canonical, to_utc_iso
from harness.worker.models.parses import DAGS_FILE, PARSE_FOLDER
from harness.worker.models.runtime import JOB_FILE, JobSpec, Probe, RunSpec, Step, TaskSpec
from harness.worker.models.tags import DATETIME

#: The keys of a step that hold a number, which needs no tag.
_NUMBER_KEYS = ("map_index", "seconds", "status", "times")
#: Airflow masks no shorter secret.
_MIN_SECRET_LENGTH = 5
_DEFAULT_LOGICAL_DATE = {DATETIME: "2026-01-02T00:00:00Z"}
#: Given to a handler that has no steps, whose journal could otherwise not show that it ran.
_IMPLICIT_STEP = Step(op="sleep", seconds=0, cancellable=False, implicit=True)
#: About how many seconds pass until Airflow has killed a task that should stop.
_TIME_TO_KILL = 2
#: The keys of a scenario that give the tasks' worker a backend, and the setting behind each.
_WORKER_BACKENDS = {
    "secrets_backend": {"workers.secrets_backend": "worker.runtime.plugin.WorkerSecretsBackend"},
    "state_backend": {"workers.state_store_backend": "worker.runtime.plugin.ReferenceStateBackend"},
}
_MARK = re.compile(r"\[step (\d+)\.(\d+)\] ?")


class Job(Struct, frozen=True, eq=False, dict=True):
    scenario: Scenario
    #: None on Python's side.
    probe: Probe | None
    #: The folder that holds the jobs of its side.
    parent: Path

    @property
    def folder(self) -> Path:
        return self.parent / self.scenario.id

    @cached_property
    def spec(self) -> JobSpec:
        return job_spec(self.scenario, self.probe)

    @property
    def seconds_waiting(self) -> float:
        """About how long its steps keep it idle."""
        launches = [steps for task in self.spec["tasks"].values() for steps in task["launches"]]
        return sum(_seconds_waiting(step) for steps in launches for step in steps)

    def write(self) -> None:
        self.folder.mkdir(parents=True)
        (self.folder / JOB_FILE).write_text(json.dumps(self.spec))
        if self.spec["dags"]:
            (self.folder / PARSE_FOLDER).mkdir()
            (self.folder / PARSE_FOLDER / DAGS_FILE).write_text(dump_cases(self.spec["dags"]))


def _seconds_waiting(step: Step) -> float:
    if step["op"] == "linger" or "interrupt" in step:
        return min(step["seconds"], _TIME_TO_KILL)
    return step["seconds"] if step["op"] == "sleep" else 0


class StepMark(Struct, frozen=True):
    """Starts each line that a step prints or logs, to tell it from the SDK's own lines in the task's log."""

    launch: int
    step: int

    def put_on(self, text: str) -> str:
        mark = f"[step {self.launch}.{self.step}] "
        return mark + text.replace("\n", f"\n{mark}")


def take_mark(text: str) -> tuple[StepMark | None, str]:
    """The mark in a record of the task's log, if it has one, and the text without marks."""
    found = _MARK.search(text)
    return (StepMark(int(found[1]), int(found[2])) if found else None), _MARK.sub("", text)


def job_spec(scenario: Scenario, probe: Probe | None) -> JobSpec:
    """All that the worker needs in order to run one side of a scenario."""
    entry = scenario.entry
    in_order = dict.fromkeys([*scenario.set_up_tasks, *scenario.tasks])
    return JobSpec(
        tasks={name: _task(name, scenario.tasks[name], all_in_python=probe is None) for name in in_order},
        set_up=scenario.set_up_tasks,
        # Columns show when a stored value expires, which a checkpoint would leave as it was.
        wants_checkpoint=probe is not None and not scenario.watches("columns"),
        run=_run(scenario),
        probe=probe,
        packed=scenario.packed,
        dags=[case.dag for case in scenario.dags],
        parse=bool(scenario.dags) or scenario.watches("parse"),
        settings=_settings(scenario),
        environment=entry.get("environment", {}),
        wire=entry.get("wire", []) if probe else [],
        watch=entry.get("watch", []),
        xcom_backend=entry.get("xcom_backend", False),
        variables=entry.get("variables", {}),
        connections=entry.get("connections", {}),
        earlier_xcoms=entry.get("earlier_xcoms", {}),
        secrets=_secrets(scenario),
    )


def _settings(scenario: Scenario) -> dict[str, str]:
    settings = dict(scenario.entry.get("settings", {}))
    for key, setting in _WORKER_BACKENDS.items():
        if scenario.entry.get(key):
            settings |= setting
    return dict(as_variables(settings))


def _secrets(scenario: Scenario) -> list[str]:
    """Each secret as it is, and as JSON writers spell it."""
    connections = scenario.entry.get("connections", {}).values()
    passwords = [connection.get("password", "") for connection in connections]
    spellings = set()
    for secret in (*scenario.entry.get("secrets", ()), *passwords):
        if len(secret) >= _MIN_SECRET_LENGTH:
            spellings |= {secret, json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
    return sorted(spellings)


def _run(scenario: Scenario) -> RunSpec:
    """Each date of the run differs from the others, so that none passes for another."""
    given = scenario.entry.get("run", {})
    logical_date = given.get("logical_date", _DEFAULT_LOGICAL_DATE)
    date = datetime.fromisoformat(to_utc_iso((logical_date or _DEFAULT_LOGICAL_DATE)[DATETIME]))
    hour = timedelta(hours=1)
    return RunSpec(
        id=scenario.id,
        logical_date=date.isoformat() if logical_date else None,
        data_interval=[(date - hour).isoformat(), (date + hour).isoformat()],
        run_after=(date + 2 * hour).isoformat(),
        conf=given.get("conf", {}),
    )


def _task(name: str, task: ScenarioTaskEntry, *, all_in_python: bool) -> TaskSpec:
    kwargs, expand, defaults = task.get("kwargs", {}), task.get("expand", {}), task.get("defaults", {})
    return TaskSpec(
        python=all_in_python or task.get("python", False),
        after=task.get("after", []),
        options=task.get("options", {}),
        parameters=list(BOUND_PARAMETERS if name == BOUND else kwargs | expand | defaults),
        defaults=defaults,
        args=task.get("args", []),
        kwargs=kwargs,
        expand=expand,
        refuse=task.get("refuse", {}),
        launches=[_steps(steps, launch) for launch, steps in enumerate(launches_of(task), 1)],
    )


def _steps(entries: list[StepEntry], launch: int) -> list[Step]:
    """The steps of one launch, as a probe gets them."""
    steps: list[Json] = []
    for step in map(_flat, entries):
        steps += _with_marks(step, StepMark(launch, len(steps) + 1)) if "text" in step else [step]
    return cast(list[Step], steps) or [_IMPLICIT_STEP]


def _flat(entry: StepEntry) -> Json:
    """A step with its name under ``op``, its values tagged, and the schema's defaults filled in."""
    ((operation, given),) = entry.items()
    rules = shipped("scenarios")["$defs"]["step"]["properties"][operation]["properties"]
    defaults = {key: rule["default"] for key, rule in rules.items() if "default" in rule}
    details = {
        key: value if key in _NUMBER_KEYS else canonical(value) for key, value in (given or {}).items()
    }
    return {"op": operation} | defaults | details


def _with_marks(step: Json, mark: StepMark) -> list[Json]:
    """A step with a text, marked. ``times`` makes one ``print`` of many lines, or many ``log``s."""
    times = int(step.pop("times", 0))
    end = "\n" if step.pop("newline", True) else ""
    texts = [f"{step['text']} {number}" for number in range(times)] or [step["text"]]
    marked = [mark.put_on(text) for text in texts]
    if step["op"] != "print":
        return [step | {"text": text} for text in marked]
    return [step | {"text": "\n".join(marked) + end}]
