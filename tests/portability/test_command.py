"""``portability`` as a user calls it."""

import json
import re

import pytest

from harness._support.files import DATA
from harness.portability.assess import Support, read_targets
from tests.helpers.scripted import correct_answer, simple

DAGS = """\
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, task
@task
def load(x): ...
for name in "one", "two":
    with DAG(name): load.expand(x=[1])
with DAG("asks", params={"n": 1}): load(1)
with DAG("shell"): BashOperator(task_id="report", bash_command="echo {{ ds }}")
"""


def test_a_project_gets_its_assessments_and_a_ranking_and_exits_0(warm_cli, tmp_path):
    (tmp_path / "dags").mkdir()
    (tmp_path / "dags" / "good.py").write_text(DAGS)
    (tmp_path / "dags" / "broken.py").write_text("from airflow.sdk import DAG\nimport absent")
    ran = warm_cli("portability", "dags", "--sdk", "go", "--sdk", "example")
    assert ran.status == 0, ran.text
    text = " ".join(ran.stdout.split())
    for expected in (
        "one go, example: blocked lacks mapped-tasks/dag-definition (load)",
        "shell go, example: portable once rewritten To rewrite by hand: operator: BashOperator (report) "
        "template: bash_command (report)",
        "go mapped-tasks/dag-definition 2 Dags dag-params 1 Dag",
        "No module named 'absent'",
        "Not counted: any Dag behind 1 import error.",
        "go: 0 portable, 1 portable once rewritten, 0 in doubt, 3 blocked.",
    ):
        assert expected in text
    # What Go reads depends on whether the weekly run's evidence is committed.
    assert re.search("dag-args 4 (only claimed|verified|contradicted) verified", text)


@pytest.fixture
def saved(reference, tmp_path):
    written = correct_answer(reference, simple("etl"))
    fields = {key: value for key, value in written["dag"].items() if key != "timezone"}  # It is optional.
    (tmp_path / "etl.json").write_text(json.dumps(written | {"dag": fields}))
    return "etl.json"


def test_json_has_an_item_for_each_dag_and_sdk(warm_cli, saved):
    ran = warm_cli("portability", saved, "--sdk", "go", "--sdk", "ts-beta", "--format", "json")
    assert [(each["dag_id"], each["sdk"], each["lacks"]) for each in json.loads(ran.stdout)["dags"]] == [
        ("etl", "go", []),
        ("etl", "ts-beta", ["dag-definition-authoring"]),
    ]


def test_the_sdk_of_the_current_folder_gets_no_evidence_of_its_namesake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sdk.yaml").write_text("id: example\nserializer: {command: [mine]}")
    (tmp_path / "capabilities.yaml").write_text((DATA / "sdks/example/capabilities.yaml").read_text())
    [target] = read_targets([])
    assert target.support["dag-args"] is Support.CLAIMED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: cannot be read"),
        (["empty.json"], "no Dag"),
        (["etl.json", "--sdk", "og"], "no SDK called 'og'"),
        (["etl.json", "--sdk", "bare.yaml"], "Put a capabilities.yaml beside"),
    ],
)
def test_bad_input_exits_2_and_says_why(cli, saved, tmp_path, arguments, message):
    (tmp_path / "empty.json").write_text("{}")
    (tmp_path / "bare.yaml").write_text("id: bare\nserializer: {command: [mine]}")
    ran = cli("portability", *arguments)
    assert (ran.status, message in ran.stderr) == (2, True), ran.text
