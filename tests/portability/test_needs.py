"""What a Dag needs, and what that comes to for an SDK."""

import pytest

from harness.cases.features import all_features, features_used
from harness.cases.load import corpus_files, load_cases
from harness.diff.pair import Dag
from harness.diff.sides import SourceDag, SourceKind, identify, read_side
from harness.diff.team_airflow import Setting, TeamAirflow
from harness.matrix.catalogue import shipped_catalogues
from harness.portability.as_case import as_case
from harness.portability.assess import Portability, Support, answers_for, read_targets
from harness.portability.needs import PROMISING_ROWS, UNDERLYING_ROWS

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
#: A serialized Dag does not show these, or shows them only in their effect on its tasks.
WAYS_OF_WRITING = {"default_args", "parameter_names", "reversed_edges"}


@pytest.fixture(scope="module")
def side(diff_client, tmp_path_factory):
    path = tmp_path_factory.mktemp("dags") / "dags.py"
    path.write_text(IMPORTS + "".join(f"with DAG({name!r}, {d[0]}): {d[1]}\n" for name, d in DAGS.items()))
    side = read_side(identify(path), diff_client)
    assert side.problems == []
    return side


@pytest.fixture(scope="module")
def answers(side):
    found = answers_for(side, read_targets([]), TeamAirflow())
    return {(answer.dag_id, answer.sdk.id): answer for answer in found}


@pytest.fixture(scope="module")
def corpus():
    return [case for case in load_cases(corpus_files()) if not case.twin]


@pytest.mark.parametrize("name", DAGS)
def test_each_dag_gets_its_status_and_all_the_reasons(answers, name):
    answer = answers[name, "go"]
    others = [each.what for each in (*answer.not_shown, *answer.rewrites)]
    assert (answer.status, [*answer.blocking_rows, *answer.reservations, *others]) == DAGS[name][2:]


def test_a_dag_lacks_no_row_only_if_it_can_move(answers):
    for answer in answers.values():
        assert (answer.lacks == []) is (answer.status in (PORTABLE, REWRITE))
        assert answer.rows.keys() >= set(answer.lacks)
    assert [answers[name, "go"].lacks for name in ("interval", "setup", "skips")] == [
        ["dag-args"],
        ["task-args"],
        ["skipped"],
    ]


def test_the_answer_follows_each_sdks_own_column(answers):
    assert answers["approval", "ts"].status is PORTABLE
    assert [each.what for each in answers["plain", "ts"].rewrites] == ["constant arguments"]
    assert answers["zone", "example"].status is PORTABLE
    assert answers["params", "ts-beta"].lacks == ["dag-definition-authoring"]
    assert answers["plain", "python"].status is IN_DOUBT
    support = [answers["plain", sdk].rows["taskflow-dependencies"] for sdk in ("example", "go", "python")]
    assert support == [Support.VERIFIED, Support.CLAIMED, Support.CONTRADICTED]


def test_a_row_names_the_tasks_that_need_it(answers):
    assert answers["mapped", "go"].needs.rows[MAPPED] == ["a"]
    assert answers["params", "go"].needs.rows["dag-params"] == []


def test_a_cron_is_a_timetable_unless_the_teams_settings_make_it_of_an_expression(side):
    deployment = TeamAirflow([Setting("scheduler.create_cron_data_intervals", "True", "airflow.cfg")])
    [answer] = (
        each for each in answers_for(side, read_targets(["go"]), deployment) if each.dag_id == "plain"
    )
    assert [each.what for each in answer.not_shown] == ["timetable CronTriggerTimetable"]


def test_pythons_dag_of_each_required_case_has_the_features_of_that_case(corpus, reference):
    """Edge cases are left out, since many set an option to its default, which leaves no trace."""
    for case in (case for case in corpus if not (case.settings or case.entry.get("edge"))):
        dag = Dag(SourceDag(SourceKind.SAVED, reference.expected_for(case).dag), case.id)
        found = features_used(as_case(dag, TeamAirflow().cron_timetable))
        # With two targets, a switch is as good as a condition.
        assert {each.replace("switch", "branch") for each in found} == {
            each.replace("switch", "branch") for each in case.features - WAYS_OF_WRITING
        }, case.id


def test_a_row_promises_exactly_the_features_of_the_required_cases(corpus):
    required = [case for case in corpus if not case.entry.get("edge")]
    assert PROMISING_ROWS.keys() == {feature for case in required for feature in case.features}
    for feature, rows in PROMISING_ROWS.items():
        assert any(feature in case.features and rows[-1] in case.entry["covers"] for case in required), (
            feature
        )
    assert UNDERLYING_ROWS.keys() <= all_features()
    named = {row for rows in (PROMISING_ROWS | UNDERLYING_ROWS).values() for row in rows}
    assert named <= {row.id for row in shipped_catalogues()[-1].rows}
