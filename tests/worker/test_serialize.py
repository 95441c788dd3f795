"""The reference takes bindings from one shared stub. They must be those of a Dag written by hand."""

import json
import subprocess

from harness.cases.model import Case
from harness.reference.variables import isolated

BY_HAND = """
import json, sys
from airflow.sdk import DAG, task
from airflow.serialization.serialized_objects import DagSerialization

@task.stub
def source(): ...

@task.stub
def sink(arg0, arg1, arg2, arg3, arg4): ...

with DAG("twin") as dag:
    result = source()
    sink("first", result, result, None, {"k": [1.5, "{{ ds }}"]})
json.dump(DagSerialization.to_dict(dag), open(sys.argv[1], "w"))

with DAG("one_key") as dag:
    sink(source()["k"], 1, 2, 3, 4)
try:
    DagSerialization.to_dict(dag)
except Exception as error:
    open("refusal.txt", "w").write(f"{error} {error.__cause__}")
"""
SINK = {
    "task_id": "sink",
    "leading_literals": ["first"],
    "upstream": ["source", "source"],
    "literals": [None, {"k": [1.5, "{{ ds }}"]}],
}


def handler_keys(written):
    keys = ("task_id", "is_stub", "_arg_bindings", "downstream_task_ids")
    return [[task["__var"].get(key) for key in keys] for task in written["dag"]["tasks"]]


def test_bindings_are_those_of_a_real_stub_task(airflow, reference, tmp_path):
    (tmp_path / "dag.py").write_text(BY_HAND)
    subprocess.run([airflow.python, "dag.py", "out.json"], cwd=tmp_path, env=isolated(tmp_path), check=True)
    real = handler_keys(json.loads((tmp_path / "out.json").read_bytes()))
    assert len(real[1][2]) == 5
    case = Case({"dag_id": "twin", "tasks": [{"task_id": "source"}, SINK]})
    assert handler_keys(reference.expected_for(case).dag) == real
    # That is why no case passes one key of a result.
    assert "indexing an output by a custom key is not supported" in (tmp_path / "refusal.txt").read_text()
