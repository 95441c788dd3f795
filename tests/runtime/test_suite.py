"""The suite can be passed by a runtime that does well, and catches those that lie, hang, crash or garble."""

import json
import os

import pytest

from harness._support.formats import read_yaml
from harness.runtime.load import scenarios_in
from harness.sdks.zone_and_locale import FIRST
from tests.runtime.support import processes_using, shipped, write_scenarios, write_sdk

DIES_AT_START = {"finding", "states", "steps_begun"}
#: By fault: the scenario that it is tried on, and fields that give it away.
LIES = {
    "always_succeeds": ("failed", {"states"}),
    "never_retries": ("retry_is_asked_for", {"states", "earlier_tries"}),
    "no_delay": ("retry_policy_sets_the_delay", {"retry_delay"}),
    "hasty": ("retry_is_asked_for", {"retry_delay"}),
    "local_time": ("failed", {"wrong_end_date"}),
    "bad_trigger": ("deferred", {"has_trigger"}),
    "looks_back": ("xcom_missing", {"step2.xcom_pull"}),
    "skips_handler": ("success", {"steps_begun"}),
    "drops_result": ("xcom_return_value", {"xcom.return_value"}),
    "true_is_one": ("xcom_push_json_types", {"xcom.flag"}),
    "keeps_tags": ("xcom_whole_float", {"xcom.return_value"}),
    "keeps_variables": ("variable_delete", {"variable.doomed", "step3.variable_get"}),
    "port_as_text": ("connection_every_field", {"step1.connection_get", "step2.connection_get"}),
    "swaps_arguments": ("arguments_by_name", {"step1.arguments"}),
    "one_stream": ("log_stdout_and_stderr", {"step2.log"}),
    "hides_errors": ("log_before_a_failure", {"error_in_log"}),
    "pretends": ("asset_event_with_extra", {"asset_events.orders"}),
    "no_journal": ("failed", {"steps_begun"}),
    "leaks_reason": ("secret_in_a_retry", {"leak.task_instance.retry_reason"}),
    "leaks_note": ("secret_in_a_failure", {"leak.dag_run_note.content"}),
    "leaks_xcom": ("secret_in_a_failure", {"leak.xcom_v2.value", "xcom.debug"}),
    "leaks_unread": ("secret_in_a_failure", {"leak.log"}),
    "first_handler": ("each_task_has_its_own_handler", {"step1.handler"}),
    "trusts_404": ("refused_result", {"states"}),
    "ignores_ids": ("wire_replies_out_of_order", {"step1.xcom_pull_at_once"}),
    "reads_once": ("wire_frames_in_pieces", DIES_AT_START),
    "limits_frames": ("wire_very_large_frame", DIES_AT_START),
    "strict_fields": ("wire_unknown_fields", {*DIES_AT_START, "step1.variable_get", "step2.variable_get"}),
    "skips_garbage": ("wire_undecodable_reply", {"states"}),
    "ignores_namespaces": ("setting_namespace_levels", {"step1.log", "step2.log", "step5.log"}),
    "drops_attributes": ("log_attributes", {"step1.log_fields"}),
    "displaces_fields": ("log_attributes_named_like_fields", {"step1.log"}),
    "drops_early_logs": ("log_before_the_socket_connects", {"step1.log"}),
    "relative_link": ("setting_base_url", {"xcom._link_TriggerDagRunLink"}),
    "never_waits": ("setting_default_deferrable", {"states", "has_trigger", "resumable"}),
    "loses_queue": ("setting_trigger_queues", {"column.trigger.queue"}),
    "fixed_retention": ("setting_retention_days", {"task_store_expiry.cursor"}),
    "ignores_its_team": ("environment_of_a_team", {"step1.variable_get", "step4.connection_get"}),
    "reads_any_team": ("environment_of_a_team", {"step3.variable_get"}),
    "hides_its_team": ("environment_of_a_team", {"step5.environment"}),
    "never_masks": ("environment_has_secrets", {"step3.log"}),
    "names_its_index": ("columns_of_a_variable", {"column.task_instance.rendered_map_index"}),
    "resumes_nowhere": ("resumed_after_a_deferral", {"states", "steps_begun"}),
    "keeps_nothing": ("resumed_with_what_it_kept", {"launch2.step1.resumed"}),
    "ignores_failed_triggers": ("resumed_after_its_trigger_failed", {"states", "steps_begun"}),
    "one_answer": ("resumed_with_an_answer", {"launch2.step1.answer", "xcom.return_value"}),
    "maps_text": ("mapped_over_what_has_no_items", {"states"}),
    "maps_only_lists": ("mapped_over_a_mapping", {"states"}),
}
#: The places at which Airflow refuses a request, by scenario.
REFUSALS = {
    name: set(scenario.sdk_tasks)
    for name, scenario in shipped().items()
    if name.startswith("runtime_refused_")
}
VIOLATIONS = {
    "silent": "no final message",
    "ends_twice": "several final messages",
    "never_exits": "no exit",
    "writes_text": "invalid frame",
    "empty_frame": "invalid frame",
    "bad_msgpack": "invalid frame",
    "unknown_message": "invalid frame",
    "missing_field": "invalid frame",
    "record_without_level": "supervisor failed",
}
HANG = "the runtime did not finish in time (see --timeout): the supervisor was waiting for"
ERRORS = {
    "hangs": f"{HANG} the first message, having sent StartupDetails, and the handler had begun no step",
    "connects_once": f"{HANG} a connection to --logs,",
    "half_a_frame": f"{HANG} the rest of a frame: 12 of its 40 bytes had come",
    "crashes": "the runtime was killed by signal 9",
    "bad_journal": "the runtime wrote a bad journal: line 1",
}
#: Scenarios in which `steps_begun` cannot show that the handler was skipped.
UNCOUNTED = {
    "no_steps": {"tasks": {"probe": {}}},
    "not_expected": {
        "tasks": {"probe": {"steps": [{"return": {"value": 1}}]}},
        "expect": {"source": "the test", "effects": {"probe": {"states": ["success"]}}},
    },
    "expected_as_zero": {
        "tasks": {"probe": {}},
        "expect": {"source": "the test", "effects": {"probe": {"states": ["success"], "steps_begun": [0]}}},
    },
}
#: Without a fault the miniature passes these, so there the fault is what fails it. ``example`` passes all.
PASSED = [
    "runtime_bundle_is_accepted",
    "runtime_environment_has_secrets",
    "runtime_environment_of_a_team",
    *(name for name in shipped() if name.startswith("runtime_wire_")),
]
HARMLESS = {"honest": "pass", "leaves_a_daemon": "pass", "unsupported": "unsupported"}
SUCCEEDS = {
    "tasks": {"probe": {"steps": [{"variable_get": {"key": "absent"}}]}},
    "expect": {"source": "the test", "effects": {"probe": {"states": ["success"]}}},
}
USERS_VARIABLES = {"TZ": "UTC", "LC_ALL": "C", "TOOLCHAIN_HOME": "/opt/kit"}
#: A probe has the user's variables, but never their zone or locale.
PROBES_VARIABLES = USERS_VARIABLES | {"TZ": FIRST.zone, "LC_ALL": FIRST.locale, "HOME": os.environ["HOME"]}
ENVIRONMENT = {
    "id": "run.tells_its_environment",
    "tasks": {"probe": {}},
    "expect": {"source": "docs/probes.md", "effects": {"probe": {"xcom.environment": PROBES_VARIABLES}}},
}
STRICT = {"variable_get": {"key": "misspelt", "strict": True}}
#: Scenarios that prove nothing, and the start of the error that says so.
MISTAKES = {
    "set_up_fails": (
        {"tasks": {"up": {"python": True, "steps": [{"throw": None}]}, "probe": {"after": ["up"]}}},
        "the set-up task up ended as failed",
    ),
    "never_starts": ({"tasks": {"probe": {"expand": {"item": []}}}}, "Airflow starts no task of the SDK"),
    "both_fail": ({"tasks": {"probe": {"steps": [STRICT]}}}, "in Python, the task probe fails"),
    "neither_fails": ({"tasks": {"probe": {"fails": True}}}, "in Python, the task probe ends as success"),
    "bad_dag": (
        {"tasks": {"probe": {"options": {"trigger_rule": "never"}}}},
        "Airflow cannot run the scenario",
    ),
}


def test_each_fault_is_caught_and_named(cli, tmp_path):
    entries = [
        shipped()[f"runtime_{name}"].entry | {"id": f"lie.{fault}"} for fault, (name, _) in LIES.items()
    ]
    entries += [shipped()[name].entry | {"id": f"{name}.ignores_refusals"} for name in REFUSALS]
    entries += [shipped()[name].entry for name in PASSED]
    entries += [shipped()["runtime_xcom_not_a_number"].entry | {"id": "nan.always_succeeds"}]
    entries += [SUCCEEDS | {"id": f"run.{fault}"} for fault in (*VIOLATIONS, *ERRORS, *HARMLESS)]
    entries += [entry | {"id": name} for name, (entry, _) in MISTAKES.items()]
    for fault in ("skips_handler", "honest"):
        entries += [entry | {"id": f"{name}.{fault}"} for name, entry in UNCOUNTED.items()]
    sdk = write_sdk(tmp_path)
    cases = write_scenarios(tmp_path, [*entries, ENVIRONMENT])
    ran = cli("run", "--sdk", sdk, "--cases", cases, "--timeout", 3, env=USERS_VARIABLES)
    results = ran.results

    def differences(case):
        assert results[case]["outcome"] == "fail", results[case]
        return {each["field"]: each.get("actual") for each in results[case]["differences"]}

    for fault, (_, fields) in LIES.items():
        assert set(differences(f"lie.{fault}")) >= fields, fault
    for name, places in REFUSALS.items():
        found = results[f"{name}.ignores_refusals"]["differences"]
        assert {each["at"] for each in found if each["field"] == "states"} >= places, name
    assert {name: ran.outcomes[name] for name in PASSED} == dict.fromkeys(PASSED, "pass")
    assert {fault: differences(f"run.{fault}")["finding"] for fault in VIOLATIONS} == VIOLATIONS
    errors = {f"run.{fault}": text for fault, text in ERRORS.items()} | {
        k: text for k, (_, text) in MISTAKES.items()
    }
    for case, text in errors.items():
        assert (results[case]["outcome"], results[case]["reason"][: len(text)]) == ("error", text)
    assert {fault: ran.outcomes[f"run.{fault}"] for fault in HARMLESS} == HARMLESS
    for name in UNCOUNTED:
        assert differences(f"{name}.skips_handler") == {"handler_not_run": True}
        assert ran.outcomes[f"{name}.honest"] == "pass"
    assert results["run.unsupported"]["reason"] == "no API for variable_get"
    assert ran.outcomes[ENVIRONMENT["id"]] == "pass"
    assert ran.status == 1
    assert not processes_using(sdk)

    failure = tmp_path / "reports/latest/failures/honest/lie.hides_errors"
    assert scenarios_in([read_yaml(failure / "input.yaml")])[0].entry in entries
    assert json.loads((failure / "expected.json").read_bytes())["probe"]["error_in_log"] == [True]
    assert "about to fail" in (failure / "output.txt").read_text()

    assert "<float nan>" in (failure.with_name("nan.always_succeeds") / "messages.jsonl").read_text()
    saved = (failure.with_name("lie.leaks_reason") / "messages.jsonl").read_text()
    messages = [json.loads(line) for line in saved.splitlines()]
    assert [(each["sender"], (each["frame"][1] or {}).get("type")) for each in messages] == [
        ("supervisor", "StartupDetails"),
        ("runtime", "GetConnection"),
        ("supervisor", "ConnectionResult"),
        ("runtime", "RetryTask"),
        ("supervisor", None),
    ]
    assert messages[3]["frame"][1]["retry_reason"] == "cannot log in with ***"
    assert "correct-horse" not in saved
    assert list(messages[3]["frame"][1]) == sorted(messages[3]["frame"][1])
    assert (messages[0]["frame"][1]["ti"]["id"], messages[3]["frame"][1]["end_date"]) == ("(id)", "(now)")


@pytest.mark.parametrize(
    ("fault", "reason", "output"),
    [
        ("cannot_start", "the runtime did not start", "the class Probe is missing"),
        (
            "dies_on_first_frame",
            "the runtime breaks the protocol: no final message",
            "cannot decode the frame",
        ),
    ],
)
def test_a_broken_runtime_is_told_once_with_its_output(cli, tmp_path, fault, reason, output):
    ran = cli("run", "--sdk", write_sdk(tmp_path, fault), "--suite", "runtime")
    assert set(ran.outcomes.values()) == {"error", "unsupported"}  # It defines no Dags.
    assert ran.stdout.count(f"in the simplest task, {reason}") == 1
    assert output in ran.stdout
    assert len(ran.stdout.splitlines()) < 30
    assert ran.status == 1


def test_a_bundle_is_optional_but_a_missing_one_is_an_error(cli, tmp_path):
    sdk = write_sdk(tmp_path)
    (sdk / "bundle").unlink()
    name = "runtime_bundle_is_accepted"
    assert cli("run", "--sdk", sdk, "-k", name).outcomes == {name: "error"}
    (sdk / "probe.yaml").write_text('{command: [probe], supervisor_schema_version: "2026-10-30"}')
    ran = cli("run", "--sdk", sdk, "-k", name)
    assert (ran.status, ran.outcomes) == (2, {name: "unsupported"})


def test_a_mistake_in_the_probes_file_is_placed(cli, tmp_path):
    sdk = write_sdk(tmp_path)
    (sdk / "probe.yaml").write_text("command: [probe]\nsupervisor_schema_version: 2026-10-30\n")
    ran = cli("run", "--sdk", sdk, "-k", "runtime_failed")
    assert ran.status == 2
    assert "probe.yaml:2: supervisor_schema_version: expected a date in quotes" in ran.stderr
