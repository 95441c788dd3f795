"""The real npm package against real Airflow.

``nox -s matrix -- --refresh --check`` runs every scenario, and fails unless the evidence has its outcomes.
"""

import shutil
from collections import Counter

import pytest

from harness.matrix.cells import CellStatus
from harness.reference.client import reply_cache
from harness.runtime.effect_model import as_json, by_place
from harness.runtime.suite import cached_observation
from tests.runtime.support import column_in_evidence, scenario_outcomes, shipped

#: Here both sides could go wrong alike, and so pass. So Python's side must be what the scenario is about.
#: Each has a scenario, a place, a field and its value.
IN_PYTHON = [
    ("xcom_odd_keys", "probe", "xcom.clé 鍵", 1),
    ("variable_odd_keys_and_values", "probe", "step3.variable_get", "accents"),
    ("secret_password_is_masked", "probe", "step2.log", ["info: it is ***"]),
    ("deferred", "probe", "has_trigger", True),
    ("retry_until_none_is_left", "probe", "states", ["up_for_retry", "up_for_retry", "failed"]),
    ("failed_stops_downstream", "next", "states", ["upstream_failed"]),
    ("sigkill", "probe", "states", ["failed"]),
    ("resumed_after_a_deferral", "probe", "states", ["deferred", "success"]),
    ("resumed_with_an_answer", "probe", "xcom.return_value", ["south", "東"]),
    ("environment_has_a_variable", "probe", "step1.variable_get", "from the worker"),
    ("setting_trigger_queues", "deployment", "column.trigger.queue", ["sdk"]),
    ("environment_of_a_team", "probe", "step1.variable_get", "of the team"),
    ("environment_has_secrets", "probe", "step3.log", ["info: they are *** and ***"]),
    ("exit_with_zero", "probe", "states", ["running"]),
]


@pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
def test_scenarios_show_what_they_are_about(cli, airflow):
    names = [name for name, *_ in IN_PYTHON] + ["log_many_lines", "cancelled_by_a_user", "xcom_set"]
    ran = cli("run", "--sdk", "ts-beta", *(f"-kruntime_{name}" for name in names))
    assert ran.status == 0, ran.text
    assert set(ran.outcomes.values()) == {"pass", "known", "unsupported"}
    assert not any("refusal" in result for result in ran.results.values())  # A log would vary by run.

    def python(name):
        observation = cached_observation(shipped()[f"runtime_{name}"], reply_cache(airflow))
        return as_json(by_place(observation.effects))

    for name, place, field, value in IN_PYTHON:
        assert python(name)[place][field] == value, name
    assert python("log_many_lines")["probe"]["step1.log"].startswith("(1,500 items")
    assert python("log_many_lines")["probe"]["step3.log"].startswith("(1,100 items")
    assert python("cancelled_by_a_user")["probe"] == {"states": ["failed"], "steps_begun": [1]}


def test_by_the_evidence_the_beta_differs_exactly_as_known():
    column = column_in_evidence("ts-beta")
    assert Counter(scenario_outcomes(column).values()) == {"pass": 67, "known": 68, "unsupported": 87}
    assert column.rows_with(CellStatus.ACKNOWLEDGED) == ["task-logging", "self-contained-bundle"]
