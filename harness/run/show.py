"""``show``: what one case gives an SDK, and what it asks of it."""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from harness._support import processes, progress
from harness._support.errors import HarnessError, suggest
from harness._support.formats import Json
from harness._support.text import abbreviate
from harness.cases.dump import dump_cases
from harness.cases.load import matches
from harness.cases.model import Case
from harness.compare.rules import HUMAN_INPUT, LOCATION, LOOP_GATE, TRIGGER
from harness.reference.client import Invalid, ReferenceClient, reply_cache
from harness.reference.select import Airflow
from harness.run.plan import read_corpus
from harness.runtime.deployment import deployment
from harness.runtime.effect_model import as_json, by_place
from harness.runtime.job import Job
from harness.runtime.live import run_live
from harness.runtime.model import Scenario, dump_scenarios
from harness.runtime.observe import Observation, observe
from harness.runtime.pool import run_in_pool
from harness.runtime.suite import cached_observation
from harness.sdks.definition import Sdk

#: Stand-ins for what each SDK names in its own way. Python's would be the paths and classes of our worker.
_OWN_LOCATION = {"fileloc": "/bundles/app/etl", "relative_fileloc": "etl"}
_OWN_CLASS = {"task_type": "MyTask", "_task_module": "my_sdk"}


def find_case(
    name: str, paths: Sequence[Path], sdks: Sequence[Sdk], checkout: Path | None
) -> Case | Scenario:
    """The case or scenario with this id: in ``paths``, or else in the corpus and the SDKs' own cases."""
    cases, scenarios = read_corpus(paths, checkout, chain.from_iterable(sdk.case_files for sdk in sdks))
    by_id: dict[str, Case | Scenario] = {each.id: each for kind in (cases, scenarios) for each in kind}
    if name not in by_id:
        alike = [case_id for case_id in by_id if matches(case_id, name)]
        remedy = f"Give a whole id: {abbreviate(alike, 8)}." if alike else suggest(name, by_id)
        raise HarnessError(f"There is no case called {name!r}.", remedy)
    return by_id[name]


def case_lines(case: Case, airflow: Airflow) -> list[str]:
    """The input, and an output that passes."""
    if case.unreadable:
        raise HarnessError(f"{case.id} cannot be built: {case.unreadable}", "Update sdk-conformance.")
    with ReferenceClient(airflow, reply_cache(airflow), case.settings) as reference:
        answer = answer_to_write(case, reference)
    lines = ["# The input", *dump_cases([case.dag]).splitlines()]
    if case.settings:
        lines += ["", "# The environment variables", *(f"{name}={value}" for name, value in case.settings)]
    heading = f"# The output, by {airflow}"
    if "error" in answer:
        heading += ". The SDK must refuse this Dag, in any words"
    return [*lines, "", heading, *_json_lines({case.id: answer})]


def answer_to_write(case: Case, reference: ReferenceClient) -> Json:
    """Python's Dag as an SDK sends it, which is before Airflow has filled in its settings."""
    expected = reference.expected_for(case)
    if isinstance(expected, Invalid):
        return {"error": expected.refusal}
    left_to_airflow = reference.config_defaults.keys() - case.dag.get("spec", {}).keys()
    dag = {
        key: value for key, value in expected.dag["dag"].items() if key not in {*left_to_airflow, *LOCATION}
    }
    tasks = [task | {"__var": _with_own_class(task["__var"])} for task in dag["tasks"]]
    return expected.dag | {"dag": dag | _OWN_LOCATION | {"tasks": tasks}}


def _with_own_class(task: Json) -> Json:
    """Airflow knows a few operators by their names, and those stay."""
    return task if task["task_type"] in (TRIGGER, LOOP_GATE, *HUMAN_INPUT) else task | _OWN_CLASS


def scenario_lines(scenario: Scenario, airflow: Airflow) -> list[str]:
    """The scenario, and the effects that the SDK's tasks must have."""
    if stated := scenario.expect:
        heading, effects = "as the scenario states them", stated["effects"]
    else:
        python = cached_observation(scenario, reply_cache(airflow)) or _observe_python(scenario, airflow)
        heading, effects = f"by {airflow}", as_json(by_place(python.effects))
    written = dump_scenarios([scenario.entry]).splitlines()
    return ["# The scenario", *written, "", f"# The effects, {heading}", *_json_lines(effects)]


def _observe_python(scenario: Scenario, airflow: Airflow) -> Observation:
    run = run_live if scenario.live else run_in_pool
    with progress.step("Running Python's tasks"), deployment(None) as folder, processes.leaving_no_orphans():
        job = Job(scenario, None, folder / "python")
        job.write()
        [observation] = [observe(*finished) for finished in run([job], airflow, folder)]
    if observation.error:
        raise HarnessError(f"{scenario.id}: {observation.error}", output=observation.output)
    return observation


def _json_lines(value: Json) -> list[str]:
    """In ASCII, so that nothing in it needs escaping for a terminal."""
    return json.dumps(value, indent=2, sort_keys=True).splitlines()
