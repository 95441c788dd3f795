"""Dags folders, several bundles, known differences, and the output that scripts read."""

import json
import zipfile

import pytest

from harness._support.terminal import plain
from harness.diff.json_output import comparison_json
from harness.diff.model import with_known
from harness.diff.terminal import comparison_lines
from harness.results.known import KnownDifference
from tests.diff.bundles import example_bundle
from tests.diff.sides import needs_go

YAML = (
    "$schema: https://airflow.apache.org/schemas/dag/2026-10-30.json\ndag_id: from_yaml\ntasks: [{id: a}]\n"
)


def dag_file(dag_id, before=""):
    return f"from airflow.sdk import DAG, task\n{before}\nwith DAG({dag_id}): task(lambda: 0, task_id='a')()"


def project(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def bundle(path, *dags):
    path.parent.mkdir(exist_ok=True)
    return example_bundle(
        path, "dags:\n" + "".join(f"  - {{{dag}, tasks: [{{task_id: a}}]}}\n" for dag in dags)
    )


def test_a_folder_is_read_as_airflow_reads_it(read, tmp_path):
    files = {
        ".airflowignore": "old/\n*_draft.py",
        "old/dag.py": dag_file("'old'"),
        "etl_draft.py": dag_file("'draft'"),
        "common/names.py": "NAME = 'nested'",
        "team/etl.py": dag_file("NAME", "from common.names import NAME"),
        "script.py": "raise SystemExit('never imported')",
        "pipeline.yaml": YAML,
        "config.yaml": "key: value",
    }
    with zipfile.ZipFile(project(tmp_path, files) / "packed.zip", "w") as archive:
        archive.writestr("inner.py", dag_file("'zipped'"))
    side = read(tmp_path)
    assert (sorted(side.ids), side.import_errors, side.outputs) == (["from_yaml", "nested", "zipped"], [], {})
    assert read(tmp_path / "pipeline.yaml").ids == ["from_yaml"]
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_file_that_hangs_crashes_or_patches_airflow_costs_only_itself(parse_with, read, compare, tmp_path):
    files = {
        "a_crash.py": dag_file("'crash'", "import os; print('last words'); os._exit(9)"),
        "b_hang.py": dag_file("'hang'", "import signal, time; signal.setitimer(0, 0); time.sleep(600)"),
        "c_patch.py": "import airflow.sdk, logging; airflow.sdk.DAG = None; logging.warning('no config')",
        "d_good.py": dag_file("'good'"),
        "e_twin.py": dag_file("'twin'"),
        "f_twin.py": dag_file("'twin'"),
    }
    parse_with(timeout=3)
    side = read(project(tmp_path, files))
    assert list(side.dags) == ["good"]
    crash, hang, twins = side.import_errors
    assert "a_crash.py: It ended the process" in crash
    assert "b_hang.py: It was not parsed within 3 s" in hang
    assert "e_twin.py and " in twins
    assert side.outputs[tmp_path / "a_crash.py"] == "last words"
    assert "no config" in side.outputs[tmp_path / "c_patch.py"]
    assert not compare(side, side).same


@needs_go
def test_a_project_against_several_bundles_is_paired_by_id(warm_cli, tmp_path):
    names = ("same", "tagged", "slipped", "waiting")
    project(tmp_path / "dags", {f"{name}.py": dag_file(repr(name)) for name in names})
    bundle(tmp_path / "one", "dag_id: same")
    bundle(
        tmp_path / "built" / "two",
        "dag_id: tagged, spec: {tags: [go]}",
        "dag_id: slipped, spec: {tags: [og]}",
    )
    known = "known_differences: [{cases: ['*'], field: dag.tags, value: [go], reason: Ports are tagged.}]"
    (tmp_path / "known.yaml").write_text(known)
    ran = warm_cli("diff", "dags", "one", "built", "--known", "known.yaml")
    assert ran.status == 1
    assert "Not yet ported: 1 Dag (waiting)" in ran.stdout, ran.text
    assert ran.stdout.endswith("2 same, 1 different, 1 not yet ported; 0 to check by hand, 1 known.\n")


@needs_go
@pytest.mark.parametrize(
    ("value", "port", "same", "stale"),
    [(["go"], "[go]", True, 0), (["go"], "[go, more]", False, 1), (["go"], "[]", False, 1)],
)
def test_a_known_difference_excuses_one_value_while_it_is_needed(
    python, read, compare, tmp_path, value, port, same, stale
):
    found = compare(
        python(dag_file("'a'")), read(bundle(tmp_path / "a", f"dag_id: a, spec: {{tags: {port}}}"))
    )
    entry = KnownDifference(["a"], "dag.tags", "Ports are tagged.", value=value)
    document = comparison_json(with_known(found, [entry], of_all_dags=True), [])
    assert (document["same"], len(document["stale_known_differences"])) == (same, stale)


@needs_go
def test_what_is_left_to_check_is_listed_in_full(python, read, compare, tmp_path):
    commands = [f"echo {number}\n{'x' * 12_000}\nexit {number}" for number in range(8)]
    original = python(
        "from airflow.providers.standard.operators.bash import BashOperator\nfrom airflow.sdk import DAG\n"
        + "".join(
            f"with DAG('d{n}'): BashOperator(task_id='a', bash_command={c!r})\n"
            for n, c in enumerate(commands)
        )
    )
    comparison = compare(original, read(bundle(tmp_path / "a", *(f"dag_id: d{n}" for n in range(8)))))
    text = plain(comparison_lines(comparison, "default"))
    assert all(f"│ exit {number}" in text for number in range(8))
    assert text.count("x" * 1000) == 8 * 12
    assert text.endswith("8 same, 0 different, 0 not yet ported; 8 to check by hand.")
    document = json.loads(json.dumps(comparison_json(comparison, [])))
    assert [dag["check_by_hand"] for dag in document["dags"]] == [
        [{"field": "task.bash_command", "at": "a", "left": command}] for command in commands
    ]
