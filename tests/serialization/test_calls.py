"""One call, under one set of conditions, proves too little."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.cases.model import Case
from harness.sdks.zone_and_locale import FIRST, SECOND
from harness.serialization.calls import plan_calls
from tests.helpers.scripted import IDS, ScriptedSdk, simple

ALL_PASS = dict.fromkeys(IDS, "pass")


def test_a_faultless_sdk_passes_in_two_calls_of_opposite_order(cli, sdk):
    ran = cli(*sdk.arguments())
    assert (ran.status, ran.outcomes, sdk.calls) == (0, ALL_PASS, [IDS, IDS[::-1]])


#: By the id of the Dag that it is done to. One run has them all, since Airflow is slow to start.
CHANGING = {
    "address": 'task(name)["task_type"] = f"Lambda{os.getpid()}"',
    "locale": 'task(name)["task_type"] = "Task" + os.environ["LC_ALL"][:2]',
    "position": 'task(name)["task_type"] = f"Task{ids.index(name)}"',
    "argument": 'task(name, 1)["_arg_bindings"][0]["name"] = f"arg{os.getpid()}"',
    "folder": 'spec(name)["_processor_dags_folder"] = f"/tmp/{os.getpid()}"',
    "number": 'task(name)["retry_delay"] = 300 if is_second else 300.0',
    "order": 'if is_second: spec(name)["tasks"].reverse()',
    "refused": 'if is_second: dags[name] = {"error": "not now"}',
    "omitted": "if is_second: del dags[name]",
}
HARMLESS = {
    "file": 'spec(name)["fileloc"] = f"/tmp/{os.getpid()}"',
    "home": 'spec(name)["_processor_dags_folder"] = os.environ["AIRFLOW_HOME"]',
    "keys": 'if is_second: dags[name]["dag"] = dict(reversed(spec(name).items()))',
}


def test_a_change_between_calls_fails_and_cannot_be_accepted_unless_it_is_harmless(cli, tmp_path, reference):
    edits = CHANGING | HARMLESS
    sdk = ScriptedSdk(tmp_path, reference, list(map(simple, edits)))
    script = f'is_second = os.environ["TZ"] == {SECOND.zone!r}\nfor name in ids: exec({edits!r}[name])'
    ran = cli(*sdk.arguments(script, "--accept", "--known", "known.yaml"))
    assert ran.outcomes == dict.fromkeys(CHANGING, "fail") | dict.fromkeys(HARMLESS, "pass")
    assert all("another call" in ran.results[name]["reason"] for name in CHANGING)


def test_an_sdk_that_takes_the_machines_zone_fails_on_a_machine_in_utc(cli, sdk):
    ran = cli(*sdk.arguments('spec("two")["timezone"] = os.environ["TZ"]'), env={"TZ": "UTC"})
    assert ran.outcomes == ALL_PASS | {"two": "fail"}
    assert FIRST.zone in ran.stdout


def test_each_call_has_a_real_zone_and_utf8_locale(cli, sdk):
    script = """
    import locale
    with (here / "seen").open("a") as seen:
        print(locale.setlocale(locale.LC_ALL, ""), locale.getencoding(), time.timezone, file=seen)
    """
    assert cli(*sdk.arguments(script), env={"LC_ALL": "C", "TZ": "UTC"}).status == 0
    seen = (sdk.folder / "seen").read_text().splitlines()
    assert seen == [f"{FIRST.locale} UTF-8 -45900", f"{SECOND.locale} UTF-8 12600"]


@given(st.integers(1, 6), st.integers(0, 14))
def test_each_expected_refusal_is_sent_once_with_a_valid_dag_after_it(valid, invalid):
    refusals = [f"invalid{number}" for number in range(invalid)]
    ids = [*(f"valid{number}" for number in range(valid)), *refusals]
    calls = [[case.id for case in cases] for cases, _ in plan_calls([Case(simple(i)) for i in ids], refusals)]
    assert sorted(name for call in calls for name in call if name in refusals) == sorted(refusals)
    for call in calls:
        assert len(set(call)) == len(call)
        assert all(call[index + 1] not in refusals for index, name in enumerate(call) if name in refusals)


def invalid(dag_id, **keys):
    return {"dag_id": dag_id, "tasks": [{"task_id": "a", "spec": {"pool_slots": 0}}]} | keys


#: It has a check for the first invalid Dag alone, whose error then lasts for ``%s`` more Dags.
STICKY = """
left = 0
for name in ids:
    if name == "checked":
        left = %s
    elif left:
        dags[name], left = {"error": "pool slots"}, left - 1
    elif name == "unchecked":
        dags[name] = json.loads(json.dumps(correct["valid"]).replace("valid", name))
"""


@pytest.mark.parametrize("lasts", [1, 100])
def test_an_error_that_sticks_passes_no_other_invalid_dag(cli, tmp_path, reference, lasts):
    marked = {"invalid": {"because": "pool slots", "twin": "valid"}}
    entries = [simple("valid"), simple("other"), invalid("checked", **marked), invalid("unchecked", **marked)]
    ran = cli(*ScriptedSdk(tmp_path, reference, entries).arguments(STICKY % lasts))
    assert (ran.status, ran.outcomes["unchecked"], ran.outcomes["other"]) == (1, "fail", "fail")


def test_a_refusal_without_a_twin_is_no_pass(cli, tmp_path, reference):
    sdk = ScriptedSdk(tmp_path, reference, [invalid("slip"), simple("valid")])
    assert cli(*sdk.arguments()).outcomes == {"slip": "unsupported", "valid": "pass"}
    assert cli(*sdk.arguments("", "-k", "slip")).status == 2


def test_the_report_keeps_the_words_of_a_refusal(cli, tmp_path, reference):
    entries = [simple("valid"), invalid("slots", invalid={"because": "pool slots", "twin": "valid"})]
    ran = cli(*ScriptedSdk(tmp_path, reference, entries).arguments('if "slots" in ids: sys.exit("no slots")'))
    assert (ran.outcomes["slots"], ran.results["slots"]["refusal"]) == ("pass", "no slots")
