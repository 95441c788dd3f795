"""A misbehaving SDK costs only the cases at fault."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from harness.cases.load import load_cases
from harness.sdks import serializer as program
from harness.sdks.answers import Crashed, Written
from harness.sdks.build import BuiltSdk
from harness.sdks.definition import Serializer
from harness.sdks.split_calls import CallSplitter
from tests.helpers import COMMAND
from tests.helpers.scripted import IDS, ScriptedSdk, simple

ALL_PASS = dict.fromkeys(IDS, "pass")
HANG = """
if "three" in ids:
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    with (here / "pids").open("a") as pids:
        print(os.getpid(), child.pid, file=pids)
    time.sleep(600)
"""


def instead_of_output(content):
    return f'if "three" in ids: out.write_bytes({content}); sys.exit()'


@pytest.mark.parametrize(
    ("script", "outcome", "said"),
    [
        ('if "three" in ids: sys.exit("not that one")', "fail", "not that one"),
        ('if "three" in ids: dags["three"] = {"error": "no thanks"}', "fail", "no thanks"),
        ('dags.pop("three", None)', "fail", "left the Dag out"),
        ('if "three" in ids: os.kill(os.getpid(), signal.SIGKILL)', "error", "signal 9"),
        ('if "three" in ids: sys.exit(139)', "error", "status 139"),
        ('if "three" in ids: sys.exit()', "error", "wrote no file"),
        ('if "three" in ids: dags["three"] = [1]', "error", "wrote neither"),
        ('spec("three")["x"] = float("nan")', "error", "NaN"),
        ('spec("three")["description"] = "\\ud800"', "error", "surrogate"),
        (instead_of_output("b'{\"three\": '"), "error", "is not JSON"),
        (instead_of_output("b'[' * 100000"), "error", "nested more than"),
        (instead_of_output("b'[]'"), "error", "not an object"),
        (instead_of_output("b'\"\\xff\"'"), "error", "not UTF-8"),
        (instead_of_output('b\'{"three": 1, "three": 2}\''), "error", "repeats the key"),
    ],
)
def test_one_bad_dag_leaves_the_others_their_outcomes(cli, sdk, script, outcome, said):
    ran = cli(*sdk.arguments(script))
    assert (ran.status, ran.outcomes) == (1, ALL_PASS | {"three": outcome})
    assert said in ran.stdout


def test_a_flood_of_output_is_neither_a_failure_nor_kept(cli, sdk):
    flood = """
    for stream in (sys.stdout, sys.stderr):
        stream.write("warning\\n" * 3_000_000)
    if ids == ["three"]:
        sys.exit(1)
    """
    assert cli(*sdk.arguments(flood)).outcomes == ALL_PASS
    ran = cli(*sdk.arguments(flood, "-k", "three"))
    assert ran.outcomes == {"three": "fail"}
    assert len(ran.stdout) < 5_000
    assert len(ran.results["three"]["output"]) < 300_000


def test_a_broken_command_is_reported_once_after_a_few_calls(cli, sdk):
    ran = cli(*sdk.arguments('sys.exit("cannot find libfoo")'))
    assert (ran.status, set(ran.outcomes.values())) == (1, {"error"})
    assert ran.stdout.count("cannot find libfoo") == 1
    assert "It fails on any Dag: it exited with status 1." in ran.stdout
    assert len(sdk.calls) <= 4


def test_a_command_that_does_not_exist_is_an_error(cli, sdk):
    ran = cli("run", "--cases", sdk.cases, "--", "no-such-program")
    assert (ran.status, set(ran.outcomes.values())) == (1, {"error"})
    assert "no-such-program" in ran.stdout


def test_a_dag_that_was_not_asked_for_fails_the_run(cli, sdk):
    ran = cli(*sdk.arguments('dags["surplus"] = correct["one"]'))
    assert ran.status == 1
    assert "surplus" in ran.stdout


def test_failing_only_on_dags_together_is_no_pass(cli, sdk):
    ran = cli(*sdk.arguments('if {"one", "six"} <= set(ids): sys.exit(1)'))
    assert ran.status == 1
    assert ran.outcomes["one"] == ran.outcomes["six"] == "error"


def test_sdk_text_cannot_drive_the_terminal_or_the_ci_log(cli, sdk):
    text = "\\x1b[2J\\n::error::forged\\n##[error]forged"
    ran = cli(*sdk.arguments(f'spec("one")["description"] = "{text}"\nif "two" in ids: sys.exit("{text}")'))
    assert "forged" in ran.stdout
    assert not any(active in ran.stdout for active in ("\x1b", "##["))
    assert not any(line.lstrip().startswith("::") for line in ran.stdout.splitlines())


def survivors(sdk):
    pids = list(map(int, (sdk.folder / "pids").read_text().split()))
    assert pids
    processes = [process for process in psutil.process_iter(["status"]) if process.pid in pids]
    living = [process for process in processes if process.info["status"] != psutil.STATUS_ZOMBIE]
    return [
        process for process in psutil.wait_procs(living, 2)[1] if process.status() != psutil.STATUS_ZOMBIE
    ]


def test_a_hang_is_ended_with_its_whole_process_tree(cli, tmp_path, reference):
    sdk = ScriptedSdk(tmp_path, reference, [simple("two"), simple("three")])
    ran = cli(*sdk.arguments(HANG, "--timeout", "2"))
    assert ran.outcomes == {"two": "pass", "three": "error"}
    assert "did not finish within 2 s" in ran.stdout
    assert survivors(sdk) == []


def test_only_the_first_hang_costs_the_whole_default_time_out(sdk, monkeypatch):
    timeouts = []

    def run(command, timeout, **options):
        timeouts.append(timeout)
        hangs = any(f'"{name}"' in Path(command[-2]).read_text() for name in ("two", "five"))
        return program.processes.Finished(None, "") if hangs else really_run(command, **options)

    really_run = program.processes.run
    monkeypatch.setattr(program.processes, "run", run)
    called = program.SerializerCommand(Serializer(tuple(sdk.command())), BuiltSdk(sdk.folder, {}))
    answers = CallSplitter(called).answers(load_cases([sdk.cases]))
    kinds = {name: type(answer) for name, answer in answers.items()}
    assert kinds == dict.fromkeys(IDS, Written) | {"two": Crashed, "five": Crashed}
    assert timeouts[0] == program.DEFAULT_TIMEOUT > max(timeouts[1:])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to the harness")
def test_what_an_sdk_leaves_behind_in_another_session_is_ended(cli, sdk):
    script = 'subprocess.run(["sh", "-c", "sleep 600 & echo $! > pids"], cwd=here, start_new_session=True)'
    assert cli(*sdk.arguments(script)).outcomes == ALL_PASS
    assert survivors(sdk) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_whole_process_tree(sdk, number):
    pids = sdk.folder / "pids"
    with subprocess.Popen(
        [*COMMAND, *map(str, sdk.arguments(HANG))],
        cwd=sdk.folder,
        stderr=subprocess.PIPE,
    ) as process:
        while process.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.05)
        process.send_signal(number)
        assert process.wait(30) == 130
        assert b"Traceback" not in process.stderr.read()
    assert survivors(sdk) == []
    assert not (sdk.folder / "reports/latest/report.json").exists()
