"""The shipped launchers against the same program without them, and launchers that break."""

import subprocess
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from harness._support.files import DATA
from harness.sdks import launcher
from harness.sdks.build import BuiltSdk
from harness.sdks.definition import Serializer
from harness.sdks.serializer import SerializerCommand
from harness.sdks.zone_and_locale import FIRST, SECOND
from tests.helpers.checkouts import needs

PROGRAMS = Path(__file__).parent / "programs"
QUEUE = "AIRFLOW__OPERATORS__DEFAULT_QUEUE"


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    classes = str(tmp_path_factory.mktemp("classes"))
    sources = PROGRAMS / "Program.java", DATA / "sdks/java/Launcher.java"
    subprocess.run(
        [
            "javac",
            "-J-XX:TieredStopAtLevel=1",
            "--release",
            "11",
            "-Xlint:all",
            "-Werror",
            "-d",
            classes,
            *sources,
        ],
        check=True,
    )
    return Serializer(("java", "-cp", classes, "Program"), ("java", "-cp", classes, "Launcher", "Program"))


@pytest.fixture
def node():
    return Serializer(("node", "program.mjs"), ("node", str(DATA / "sdks/ts/launcher.mjs"), "program.mjs"))


JAVA, NODE = pytest.param("java", marks=needs("java", "javac")), pytest.param("node", marks=needs("node"))


@pytest.fixture(params=[JAVA, NODE])
def serializer(request):
    return request.getfixturevalue(request.param)


def called(serializer, timeout=None):
    return SerializerCommand(serializer, BuiltSdk(PROGRAMS, {}), timeout)


def alone(serializer):
    return called(replace(serializer, launcher=()))


def test_calls_share_a_process_but_not_the_programs_state(serializer):
    command = called(serializer)

    first, refusal, crash, last = (command.call(order, ()) for order in ("", "refuse", "crash", ""))

    assert first == last
    assert last["calls"] == 1
    assert (refusal.may_be_refusal, crash.may_be_refusal) == (True, False)


def test_each_call_has_its_own_settings_zone_and_locale(serializer):
    command = called(serializer)
    variables = [((), FIRST), ((), SECOND), (((QUEUE, "q"),), FIRST)]

    seen = [command.call("", *environment) for environment in variables]

    assert [(each["zone"], each["locale"], each["queue"]) for each in seen] == [
        ("Pacific/Chatham", "tr-TR", ""),
        ("America/St_Johns", "ar-EG", ""),
        ("Pacific/Chatham", "tr-TR", "q"),
    ]
    assert len({each["process"] for each in seen}) == 3


@needs("java", "javac")
@pytest.mark.parametrize("order", ["refuse", "crash", "exit", "fail later", "write nothing"])
def test_a_jvm_program_fails_in_the_same_words_as_alone(java, order):
    command = called(java)
    command.call("", ())

    assert command.call(order, ()) == alone(java).call(order, ())
    assert command.call("", ())["calls"] == 1


@needs("node")
@pytest.mark.parametrize(
    "order",
    ["refuse", "crash", "exit", "exit code", "fail later", "fail with work pending", "write nothing"],
)
def test_a_node_program_fails_as_it_does_alone(node, order):
    """Alone, Node also quotes the line that threw, and its own version."""
    command = called(node)
    command.call("", ())

    ours, theirs = command.call(order, ()), alone(node).call(order, ())

    assert replace(ours, output="") == replace(theirs, output="")
    lines = [line for line in ours.output.replace(", ", "\n").splitlines() if "node:" not in line]
    assert [line for line in lines if line not in theirs.output] == []
    assert ("no such Dag" in ours.output) == ("no such Dag" in theirs.output)
    assert command.call("", ())["calls"] == 1


@pytest.mark.parametrize("order", ["leave state", "leave a variable"])
def test_what_a_call_leaves_in_the_process_does_not_reach_the_next(serializer, order):
    command = called(serializer)

    command.call(order, ())

    assert [command.call("", ())["left"] for _ in range(2)] == [False, False]


def test_a_call_that_silences_stderr_does_not_make_a_later_crash_a_refusal(serializer):
    command = called(serializer)

    command.call("silence stderr", ())

    assert not command.call("crash", ()).may_be_refusal


@needs("node")
@pytest.mark.parametrize("load", ["require", "await import"])
def test_an_es_module_starts_afresh_in_a_commonjs_program(node, tmp_path, load):
    program = tmp_path / "program.cjs"
    program.write_text(f"""(async () => {{
        const {{ state }} = {load}("{PROGRAMS}/state.mjs");
        require("node:fs").writeFileSync(process.argv[3], JSON.stringify({{ calls: ++state.calls }}));
    }})();""")
    command = called(Serializer(("node", str(program)), (*node.launcher[:-1], str(program))))

    assert [command.call("", ()) for _ in range(2)] == [{"calls": 1}] * 2


COMMAND = ("sh", "-c", """echo '{"by": "command"}' >"$2" """, "sh")
#: A launcher that gives its process id in each answer.
WORKING = """while read -r request; do echo "{\\"process\\": $$}" >"$2"; echo "$request 0"; done"""


@pytest.mark.parametrize("script", ["exit 1", "kill -9 $$", "sleep 60", "echo 1 1; cat"])
def test_after_a_launcher_breaks_the_command_makes_the_calls(tmp_path, script):
    starts = tmp_path / "starts"
    command = called(Serializer(COMMAND, ("sh", "-c", f"echo $$ >>{starts}; {script}")), timeout=1)

    assert [command.call("", (), each) for each in (FIRST, FIRST, SECOND)] == [{"by": "command"}] * 3
    (process,) = starts.read_text().split()
    assert not psutil.pid_exists(int(process))


CRASH = """echo 'Exception in thread "main" java.lang.IllegalAccessError'"""


@pytest.mark.parametrize(("fault", "status"), [(CRASH, 1), ('echo { >"$2"', 0)], ids=["crash", "broken JSON"])
def test_an_error_that_only_the_launcher_gives_is_no_fault_of_the_sdk(fault, status):
    script = f'while read -r request; do {fault}; echo "$request {status}"; done'

    assert called(Serializer(COMMAND, ("sh", "-c", script, "sh"))).call("", ()) == {"by": "command"}


def test_a_launcher_that_cannot_start_is_no_fault_of_the_sdk():
    assert called(Serializer(COMMAND, ("./missing",))).call("", ()) == {"by": "command"}


def test_few_launchers_stay_alive_and_none_outlasts_its_serializer(monkeypatch):
    monkeypatch.setattr(launcher, "MAX_IDLE", 4)
    command = called(Serializer(COMMAND, ("sh", "-c", WORKING, "sh")))

    processes = [command.call("", ((QUEUE, str(index)),))["process"] for index in range(10)]

    assert list(filter(psutil.pid_exists, processes)) == processes[-launcher.MAX_IDLE :]
    del command
    assert not any(map(psutil.pid_exists, processes))


def test_a_launcher_is_replaced_after_many_calls(monkeypatch):
    monkeypatch.setattr(launcher, "MAX_CALLS", 3)
    command = called(Serializer(COMMAND, ("sh", "-c", WORKING, "sh")))

    assert len({command.call("", ())["process"] for _ in range(7)}) == 3
