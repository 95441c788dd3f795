"""The Java probe's step loop, with the real JDK."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from harness._support.files import DATA
from harness.sdks.zone_and_locale import FIRST
from tests.helpers.checkouts import needs

pytestmark = needs("java", "javac")

VALUES = [
    [None, True, 3, -(2**63), 2**70, 2.0, 0.1, 1e300, "", {}, [], {"$float": 1, "and": [{"a": None}]}],
    'Grüße 😀 \ud800 "\\/\b\f\n\r\t\x00 ,:]}',
    {"$float": "NaN"},
    {"$float": "-Infinity"},
    {"$datetime": "2026-03-04T05:06:00+05:45"},
    {"$timedelta": 4.1},
    {"$bytes": "00ff"},
    {"$set": [1, {"$bytes": ""}]},
]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    strict = "--release", "11", "-Xlint:all", "-Werror", "-J-XX:TieredStopAtLevel=1"
    probe = Path(__file__).parent / "programs" / "InMemoryProbe.java"
    subprocess.run(
        ["javac", *strict, "--source-path", DATA / "sdks/probes/java", "-d", folder, probe], check=True
    )
    return folder


@pytest.fixture
def perform(classes, tmp_path):
    """Performs steps, and gives the finished process and the journal."""

    def perform(*steps):
        (tmp_path / "steps").write_text(json.dumps(steps))
        files = {f"SDK_CONFORMANCE_{name.upper()}": str(tmp_path / name) for name in ("steps", "journal")}
        command = "java", "-XX:TieredStopAtLevel=1", "-cp", classes, "sdkconformance.InMemoryProbe"
        variables = os.environ | FIRST.variables(tmp_path) | files
        ran = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=30, check=False)
        return ran, list(map(json.loads, (tmp_path / "journal").read_text().splitlines()))

    return perform


def reads_in(journal):
    return [line["read"] for line in journal if "read" in line]


def test_a_value_comes_back_as_it_was_given(perform):
    pushes = [{"op": "xcom_push", "key": str(key), "value": value} for key, value in enumerate(VALUES)]
    keys = [push["key"] for push in pushes]

    _, journal = perform(*pushes, {"op": "xcom_pull_at_once", "task_id": "t", "keys": [*keys, "missing"]})

    assert json.dumps(reads_in(journal)) == json.dumps([[*VALUES, None]])


@pytest.mark.parametrize(
    ("value", "java_class"),
    [
        (3, "java.lang.Long"),
        ({"$float": "2.0"}, "java.lang.Double"),
        ({"$timedelta": 1}, "java.time.Duration"),
    ],
)
def test_the_sdk_gets_javas_own_type_and_a_result_ends_the_handler(perform, value, java_class):
    push, pull = {"op": "xcom_push", "key": "k", "value": value}, {"op": "xcom_pull", "key": "k"}

    ran, journal = perform(push, pull, {"op": "echo"}, {"op": "exit", "status": 3})

    assert (ran.returncode, ran.stdout, journal[-1]) == (0, f"class {java_class}", {"begin": "echo"})


def test_the_steps_that_need_no_sdk(perform):
    started = time.monotonic()

    ran, journal = perform(
        {"op": "print", "stream": "stdout", "text": "no newline, é"},
        {"op": "log", "level": "warning", "text": "[step 1.2] it's {0}"},
        {"op": "log_record", "logger": "named", "level": "info", "text": "a record", "attributes": {}},
        {"op": "log_at_start", "text": "[step 1.3]"},
        {"op": "throw_in_background", "message": "elsewhere"},
        {"op": "sleep", "seconds": 0, "cancellable": False},
        {"op": "linger", "seconds": 0.5},
        {"op": "context", "names": ["map_index", "conf"]},
        {"op": "environment", "names": ["TZ", "NOT_SET"]},
    )

    assert (ran.returncode, ran.stdout) == (0, "no newline, é")
    assert (
        ran.stderr.index("[step 1.3]")
        < ran.stderr.index("[step 1.2] it's {0}")
        < ran.stderr.index("elsewhere")
    )
    assert "a record" in ran.stderr
    assert reads_in(journal) == [{"map_index": -1}, {"TZ": FIRST.zone, "NOT_SET": None}]
    assert time.monotonic() - started > 0.5


@pytest.mark.parametrize(
    ("step", "status", "last_line"),
    [
        ({"op": "throw", "message": "on purpose"}, 1, "begin"),
        ({"op": "exit", "status": 3}, 3, "begin"),
        ({"op": "sleep", "seconds": 60, "cancellable": True}, 1, "unsupported"),
        ({"op": "log_record", "level": "info", "text": "", "attributes": {"rows": 1}}, 1, "unsupported"),
        ({"op": "defer", "seconds": 1}, 1, "unsupported"),
        ({"op": "xcom_pull", "key": 5}, 1, "unsupported"),
    ],
)
def test_a_step_that_fails_is_the_last(perform, step, status, last_line):
    ran, journal = perform(step, {"op": "return", "value": 1})

    assert (ran.returncode, ran.stdout) == (status, "")
    assert journal[0] == {"begin": step["op"]}
    assert list(journal[-1]) == [last_line]
