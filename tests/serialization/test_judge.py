"""An invalid Dag must be refused, and for the intended fault."""

import pytest

from tests.helpers.scripted import ScriptedSdk, simple

ACCEPT = 'if "{0}" in ids: dags["{0}"] = json.loads(json.dumps(correct["valid"]).replace("valid", "{0}"))'


@pytest.fixture
def sdk(tmp_path, reference):
    slots = {"task_id": "a", "spec": {"pool_slots": 0}}
    entries = [
        simple("valid"),
        {"dag_id": "slots", "tasks": [slots], "invalid": {"because": "pool slots", "twin": "valid"}},
        simple("cycle", order_edges=[["b", "a"]], invalid={"because": "cycle", "twin": "valid"}),
    ]
    return ScriptedSdk(tmp_path, reference, entries)


@pytest.mark.parametrize("script", ["", 'if any("error" in dag for dag in dags.values()): sys.exit(1)'])
def test_a_refusal_passes_and_stays_out_of_the_main_batch(cli, sdk, script):
    ran = cli(*sdk.arguments(script))
    assert (ran.status, set(ran.outcomes.values())) == (0, {"pass"})
    assert sdk.calls[0] == ["valid"]
    assert "Note" not in ran.stdout


def test_accepting_what_the_constructor_refuses_fails(cli, sdk):
    ran = cli(*sdk.arguments(ACCEPT.format("slots")))
    assert ran.outcomes["slots"] == "fail"
    assert "pool slots" in ran.stdout


def test_a_refusal_by_the_loader_passes_only_if_the_loader_does_refuse(cli, sdk):
    dropped_edge = ACCEPT.format("cycle")
    assert cli(*sdk.arguments(dropped_edge)).outcomes["cycle"] == "fail"
    kept_edge = f'{dropped_edge}\ntask("cycle", 1)["downstream_task_ids"] = ["a"]'
    assert cli(*sdk.arguments(kept_edge)).outcomes["cycle"] == "pass"


def test_a_crash_is_no_refusal(cli, sdk):
    ran = cli(*sdk.arguments('if "slots" in ids: os.kill(os.getpid(), signal.SIGKILL)'))
    assert ran.outcomes == {"valid": "pass", "slots": "error", "cycle": "pass"}


def test_refusing_everything_earns_no_pass(cli, sdk):
    ran = cli(*sdk.arguments('dags = {name: {"error": "no"} for name in ids}', "-k", "slots"))
    assert (ran.status, ran.outcomes) == (1, {"valid": "fail", "slots": "unsupported"})


def test_a_command_that_stops_working_refuses_nothing(cli, sdk):
    ran = cli(*sdk.arguments('if len((here / "calls").read_text().splitlines()) > 1: sys.exit("disk full")'))
    assert ran.outcomes == dict.fromkeys(["valid", "slots", "cycle"], "error")
