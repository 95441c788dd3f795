"""What a Dag needs, and what that comes to for an SDK."""

import pytest

from harness.diff.sides import identify, read_side
from harness.diff.team_airflow import Setting, TeamAirflow
from harness.portability.assess import Portability, Support, assess, read_targets

IMPORTS = """\
import sys, pendulum
from datetime import timedelta
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.hitl import ApprovalOperator, request_input as ask
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.providers.standard.sensors.filesystem import FileSensor
from airflow.sdk import *
from airflow.sdk.exceptions import AirflowSkipException

@task
def a(x=None): ...
@task
def b(x=None): ...
@task.branch
def one_of_two():
    return "a" if a else "b"
@task.branch
def several(): return ["a", "b"]
def helper(): return ask(subject="Go?")
@task
def asks(): helper()
@task
def skips(): raise AirflowSkipException
BUCKET = ObjectStoragePath("file:///data")
@task
def stores(): BUCKET.mkdir()
class Lazy:
    @property
    def __class__(self):
        if sys._getframe(1).f_globals["__name__"].startswith("worker"): raise RuntimeError
        return Lazy
LAZY = Lazy()
@task
def uses_lazy(): LAZY
class PythonOperator(BaseOperator): ...
class Stores(BaseOperator):
    def execute(self, context): context["asset_state_store"]
class Defers(BaseOperator):
    def execute(self, context): self.defer()
def wait(**given): FileSensor(task_id="a", filepath="/x", **given)
"""
MAPPED = "mapped-tasks/dag-definition"
PORTABLE, REWRITE, IN_DOUBT, BLOCKED = Portability
#: By Dag id: its options, its body, and for Go the status with its reasons.
DAGS = {
    "plain": ("schedule='@daily', default_args={'retries': 2}", "b(a(1))", PORTABLE, []),
    "condition": ("", "one_of_two() >> [a(), b()]", PORTABLE, []),
    "trigger": ("", "TriggerDagRunOperator(task_id='a', trigger_dag_id='x')", PORTABLE, []),
    "bash": ("", "BashOperator(task_id='b', bash_command=a())", REWRITE, ["BashOperator"]),
    "namesake": ("", "PythonOperator(task_id='a')", REWRITE, ["PythonOperator"]),
    "sensor": ("", "wait()", REWRITE, ["FileSensor"]),
    "template": ("", "a({'day': '{{ ds }}'})", REWRITE, ["in an argument"]),
    "result_in_text": ("", "b(f'from {a()}')", REWRITE, ["in an argument"]),
    "comment": ("", "a('{# Jinja drops this. #}')", REWRITE, ["in an argument"]),
    "outputs": ("", "task(lambda: 0, task_id='a', multiple_outputs=True)()", REWRITE, ["multiple_outputs"]),
    "key": ("", "b(a()['k'])", REWRITE, ["one key of a result"]),
    "nested": ("", "b([a()])", REWRITE, ["neither JSON nor one result"]),
    "several": ("", "several() >> [a(), b()]", REWRITE, ["a branch that may choose several tasks or none"]),
    "to_group": (
        "",
        "g = TaskGroup('g'); a.override(task_group=g)(); one_of_two() >> g",
        REWRITE,
        ["a branch that may choose several tasks or none"],
    ),
    "conf": ("", "TriggerDagRunOperator(task_id='t', trigger_dag_id='x', conf=a())", REWRITE, ["conf"]),
    "lazy": ("", "uses_lazy()", PORTABLE, []),
    "hook": ("", "a.override(pre_execute=helper)()", REWRITE, ["pre_execute"]),
    "interval": ("schedule=timedelta(1)", "a()", IN_DOUBT, ["timetable DeltaTriggerTimetable"]),
    "zone": (
        "start_date=pendulum.datetime(2026, 1, 1, tz='Asia/Seoul')",
        "a()",
        IN_DOUBT,
        ["named time zones"],
    ),
    "setup": ("", "a().as_setup() >> b()", IN_DOUBT, ["setup"]),
    "resources": ("", "a.override(resources={'cpus': 2})()", IN_DOUBT, ["resources"]),
    "skips": ("", "skips()", IN_DOUBT, ["skipped"]),
    "deferred": ("", "wait(deferrable=True)", IN_DOUBT, ["deferred", "FileSensor"]),
    "defers": ("", "Defers(task_id='a')", IN_DOUBT, ["deferred", "Defers"]),
    "own_operator": ("", "Stores(task_id='a')", BLOCKED, ["asset-state-store", "Stores"]),
    "params": ("params={'n': 1}", "a()", BLOCKED, ["dag-params"]),
    "mapped": ("", "a.expand(x=[1])", BLOCKED, [MAPPED]),
    "mapped_callback": (
        "",
        "a.override(on_failure_callback=helper).expand(x=[1])",
        BLOCKED,
        [MAPPED, "task-callbacks/dag-definition"],
    ),
    "assets": ("schedule=Asset('x')", "a()", BLOCKED, ["asset-definition", "asset-scheduling"]),
    "approval": ("", "ApprovalOperator(task_id='a', subject='Go?')", BLOCKED, ["human-in-the-loop"]),
    "asks": ("", "asks()", BLOCKED, ["awaiting_input"]),
    "stores": ("", "stores()", BLOCKED, ["object-store"]),
    "reschedule": ("", "wait(mode='reschedule')", BLOCKED, ["up_for_reschedule", "FileSensor"]),
}


@pytest.fixture(scope="module")
def side(diff_client, tmp_path_factory):
    path = tmp_path_factory.mktemp("dags") / "dags.py"
    path.write_text(IMPORTS + "".join(f"with DAG({name!r}, {d[0]}): {d[1]}\n" for name, d in DAGS.items()))
    side = read_side(identify(path), diff_client)
    assert side.import_errors == []
    return side


@pytest.fixture(scope="module")
def assessments(side):
    found = assess(side, read_targets([]), TeamAirflow())
    return {(assessment.dag_id, assessment.sdk.id): assessment for assessment in found}


@pytest.mark.parametrize("name", DAGS)
def test_each_dag_gets_its_status_and_all_the_reasons(assessments, name):
    assessment = assessments[name, "go"]
    others = [each.what for each in (*assessment.not_shown, *assessment.rewrites)]
    reasons = [*assessment.blocking_rows, *assessment.claimed_in_part, *others]
    assert (assessment.status, reasons) == DAGS[name][2:]


def test_a_dag_lacks_no_row_only_if_it_can_move(assessments):
    for assessment in assessments.values():
        assert (assessment.lacks == []) is (assessment.status in (PORTABLE, REWRITE))
        assert assessment.rows.keys() >= set(assessment.lacks)
    assert [assessments[name, "go"].lacks for name in ("interval", "setup", "skips")] == [
        ["dag-args"],
        ["task-args"],
        ["skipped"],
    ]


def test_the_assessment_follows_each_sdks_own_column(assessments):
    assert assessments["approval", "ts"].status is PORTABLE
    assert [each.what for each in assessments["plain", "ts"].rewrites] == ["constant arguments"]
    assert assessments["zone", "example"].status is PORTABLE
    assert assessments["params", "ts-beta"].lacks == ["dag-definition-authoring"]
    assert assessments["plain", "python"].status is IN_DOUBT
    support = [assessments["plain", sdk].rows["taskflow-dependencies"] for sdk in ("example", "go", "python")]
    assert support == [Support.VERIFIED, Support.CLAIMED, Support.CONTRADICTED]


def test_a_row_names_the_tasks_that_need_it(assessments):
    assert assessments["mapped", "go"].needs.rows[MAPPED] == ["a"]
    assert assessments["params", "go"].needs.rows["dag-params"] == []


def test_a_cron_is_a_timetable_unless_the_teams_settings_make_it_of_an_expression(side):
    team = TeamAirflow([Setting("scheduler.create_cron_data_intervals", "True", "airflow.cfg")])
    [assessment] = (each for each in assess(side, read_targets(["go"]), team) if each.dag_id == "plain")
    assert [each.what for each in assessment.not_shown] == ["timetable CronTriggerTimetable"]
