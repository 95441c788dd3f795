"""Whole runs in the process of the test, all with one Airflow: an SDK costs little more than its calls."""

from contextlib import nullcontext

import pytest

from harness.run.execute import execute
from harness.run.plan import RunOptions, make_plan
from harness.run.select_sdks import SdkOptions
from harness.serialization import suite
from tests.helpers.scripted import ScriptedSdk, simple


def one_task(dag_id, spec, **keys):
    return {"dag_id": dag_id, "tasks": [{"task_id": "a", "spec": spec}]} | keys


def invalid(because):
    return {"invalid": {"because": because, "twin": "twin"}}


TRIGGER = {"trigger_dag_id": "other", "conf": {"pages": 5}}
CASES = [
    simple("plain", covers=["dag-definition-authoring"]),
    one_task("queued", {"queue": "gpu", "retries": 1}, covers=["task-args"]),
    simple("described", spec={"description": "İş für 数据 🌍", "max_active_runs": 3}, covers=["dag-args"]),
    {"dag_id": "constants", "tasks": [{"task_id": "a", "literals": [5, 2.0, {"sizes": [1, 2.5]}]}]},
    {"dag_id": "trigger", "tasks": [{"task_id": "a", "trigger_dag_run": TRIGGER}]},
    one_task("twin", {"pool_slots": 2}),
    one_task("no_slots", {"pool_slots": 0}, **invalid("less than 1")),
    one_task("bad_rule", {"trigger_rule": "sometimes"}, **invalid("sometimes")),
    simple("cycle", order_edges=[["b", "a"]], **invalid("ycle")),
]
#: Comes before each script.
PRELUDE = """\
is_second_call = os.environ["TZ"] != "Pacific/Chatham"
def accept(name):
    if name in ids:
        dags[name] = json.loads(json.dumps(correct["plain"]).replace("plain", name))
def refuse(name, why):
    if name in ids:
        dags[name] = {"error": why}
"""


class Hunt(ScriptedSdk):
    """A scripted SDK for ``CASES``. Its script also has ``is_second_call``, ``accept`` and ``refuse``."""

    def __init__(self, folder, reference, airflow):
        super().__init__(folder, reference, CASES)
        self._airflow = airflow

    def run(self, script="", **options):
        return self.run_command(self.command(PRELUDE + script), **options)

    def run_command(self, command, *, only=(), accept=False, known=None):
        """The report. ``known`` is the text of the known differences, which later runs keep."""
        path = self.folder / "known.yaml"
        if known:
            path.write_text(f"known_differences:\n- {known}")
        sdk = SdkOptions(command=command, supports="all", known=path if accept or path.exists() else None)
        options = RunOptions(sdk, cases=[self.cases], texts=only, accept=accept, find_reruns=False)
        return execute(make_plan(options), self._airflow).report

    @staticmethod
    def not_passed(report):
        return {result.case: result.outcome for result in report.results if result.outcome != "pass"}


@pytest.fixture
def hunt(tmp_path, monkeypatch, reference, airflow):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(suite, "ReferenceClient", lambda *_: nullcontext(reference))
    return Hunt(tmp_path, reference, airflow)
