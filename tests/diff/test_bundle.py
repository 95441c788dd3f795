"""Bundles, through Airflow's three coordinators."""

import shutil

import psutil
import pytest

from harness._support.errors import HarnessError
from harness.diff.select_dags import DagIds
from tests.diff.bundles import example_bundle, java_bundle, java_library, node_bundle, script_bundle
from tests.diff.sides import PORT, as_saved, edited, fields, needs_go, serialized

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@pytest.fixture(scope="module")
def small(python):
    text = "from airflow.sdk import DAG, BaseOperator\nwith DAG('small'): BaseOperator(task_id='a')"
    return as_saved(python(text))


def _retrying(side):
    return edited(side, lambda _, tasks: tasks["a"].update(retries=1))


@needs_java
def test_two_builds_of_a_jar_in_one_folder_with_their_library(small, read, compare, tmp_path):
    java_library(tmp_path / "lib" / "sdk.jar")
    old = java_bundle(tmp_path / "old.jar", serialized(small))
    new = java_bundle(tmp_path / "new.jar", serialized(_retrying(small)))
    assert fields(compare(read(old), read(new))) == {("a", "task.retries")}


@needs_java
def test_a_damaged_jar_is_named_by_its_own_path(read, tmp_path):
    (tmp_path / "dags.jar").write_bytes(b"PK, and no more")
    assert f"{tmp_path / 'dags.jar'} is not a valid JAR" in read(tmp_path / "dags.jar").file_errors[0]


@needs_node
def test_a_node_bundle_is_run_and_its_digest_checked(small, read, compare, tmp_path):
    path = node_bundle(tmp_path / "dags.min.mjs", serialized(_retrying(small)))
    assert fields(compare(small, read(path))) == {("a", "task.retries")}
    path.write_bytes(path.read_bytes().replace(b"once", b"ONCE"))
    assert "SHA-256 mismatch" in read(path).file_errors[0]


@needs_node
def test_a_dag_that_names_another_file_than_its_bundle_is_refused(small, read, compare, tmp_path):
    side = read(node_bundle(tmp_path / "dags.min.mjs", serialized(small), relative_fileloc="src/dags.ts"))
    assert 'relative_fileloc is "src/dags.ts", and must be "dags.min.mjs"' in side.import_errors[0]
    assert fields(compare(small, side)) == {("", "verdict")}


@needs_node
def test_a_bundle_with_one_id_twice_or_with_no_dag(small, read, compare, tmp_path):
    twice = read(node_bundle(tmp_path / "twice.min.mjs", serialized(small) * 2))
    assert twice.import_errors == ['More than one Dag has the id "small", and Airflow keeps one.']
    handlers_only = read(node_bundle(tmp_path / "none.min.mjs", []))
    assert fields(compare(small, handlers_only)) == {("", "dag")}
    with pytest.raises(HarnessError, match="no Dag"):
        compare(handlers_only, handlers_only)


@needs_go
def test_one_bad_dag_leaves_the_others_standing(port, read, compare, tmp_path):
    bad = "  - {dag_id: bad id, tasks: []}\n  - {dag_id: late, spec: {schedule: 61 * * * *}, tasks: []}\n"
    side = read(example_bundle(tmp_path / "etl", PORT + bad))
    assert side.ids == ["etl"]
    assert all(text in "".join(side.file_errors) for text in ("bad id", "'late' has an invalid timetable"))
    assert not compare(port, side).same
    assert compare(port, side, DagIds("etl", "etl")).same
    assert compare(side, side).same


@needs_go
def test_an_executable_without_its_x_bit_is_run_and_left_as_it_is(port, read, tmp_path):
    path = shutil.copyfile(port.path, tmp_path / "etl")
    mode = path.stat().st_mode
    assert read(path).ids == ["etl"]
    assert path.stat().st_mode == mode


@needs_go
@pytest.mark.parametrize(
    ("damage", "message"),
    [(lambda data: data[:-9], "not a valid executable bundle"), (lambda data: b"x" + data[1:], "SHA-256")],
)
def test_a_damaged_executable_is_not_run(port, read, tmp_path, damage, message):
    (tmp_path / "etl").write_bytes(damage(port.path.read_bytes()))
    assert message in read(tmp_path / "etl").file_errors[0]


@pytest.mark.parametrize(
    ("script", "messages"),
    [
        ("echo 'panic: no config' >&2; exit 2", ["exited with code 2", "panic: no config"]),
        ("kill -SEGV $$", ["exited with code -11"]),
        ("seq 20000", ["without a parse result", "20000"]),
        (r"exec 3<>/dev/tcp/127.0.0.1/${1##*:}; printf '\0\0\0\1\301' >&3; sleep 60", ["invalid frame"]),
    ],
)
def test_a_bundle_that_breaks_down_is_an_import_error(read, tmp_path, script, messages):
    [error] = read(script_bundle(tmp_path / "broken", script)).file_errors
    assert [message for message in messages if message not in error] == []
    assert len(error) < 2000


def test_a_bundle_that_hangs_is_stopped_with_its_children(parse_with, read, tmp_path):
    path = script_bundle(tmp_path / "stuck", f"sleep 600 & echo $! > '{tmp_path}/child'; wait")
    parse_with(timeout=3)
    assert "within 3" in read(path).file_errors[0]
    child = int((tmp_path / "child").read_text())
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
