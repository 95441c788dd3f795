"""The example SDK's runtime, under Airflow's own supervisor.

``nox -s matrix -- --refresh --check`` runs every scenario, and fails unless the evidence has its outcomes.
"""

from harness.matrix.notes import score
from harness.results.model import Outcome
from harness.runtime.gaps import gaps
from tests.runtime.support import column_in_evidence, scenario_outcomes

#: Go's types forbid these, so the mistake cannot be made.
UNTYPABLE = {"runtime_xcom_key_is_a_number", "runtime_xcom_index_is_a_fraction"}


def test_it_runs_stubs_and_its_own_dags(cli, built):
    outcomes = {
        "runtime_xcom_return_value": "pass",
        "runtime_native_dag_runs": "pass",
        "runtime_option_do_xcom_push": "known",
        # A gap excuses exact values, so each of these shows that its recorder has seen Python's side.
        "runtime_setting_email_backend": "known",
        "runtime_setting_metrics_and_traces": "known",
        "runtime_setting_default_impersonation": "known",
    }
    ran = cli("run", "--sdk", "example", *(f"-k{name}" for name in outcomes))
    assert (ran.status, ran.outcomes) == (0, outcomes), ran.text


def test_by_the_evidence_only_airflows_gaps_keep_it_from_passing_everything():
    in_gaps = {name for gap in gaps() for name in gap.differences}
    outcomes = scenario_outcomes(column_in_evidence("example"))
    assert {name: outcome for name, outcome in outcomes.items() if outcome is not Outcome.PASS} == (
        dict.fromkeys(UNTYPABLE, Outcome.UNSUPPORTED) | dict.fromkeys(in_gaps, Outcome.KNOWN)
    )


def test_by_the_evidence_it_claims_every_must_row_and_earns_each_tick():
    column = column_in_evidence("example")
    assert score(column) == "33 of 33 verified"
    assert not any(cell.is_lacking for cell in column.cells.values())
