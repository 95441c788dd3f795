"""Airflow's own gaps excuse exactly what they list, fail no run, and cost only the row that is about them."""

import pytest

from harness.compare.difference import ABSENT
from harness.matrix.affected_rows import Attribution
from harness.matrix.evidence_file import _reduced
from harness.reference.select import DEFAULT_RELEASE
from harness.results.known import KnownDifference, RunScope, apply_known
from harness.results.model import Outcome
from harness.runtime.effect_model import Effect, Field
from harness.runtime.gaps import gaps
from harness.runtime.judge import judge
from harness.runtime.observe import Observation
from tests.runtime.support import shipped

OPTION = "runtime_option_do_xcom_push"


def judged(name, field, python, sdk, version=DEFAULT_RELEASE):
    def observed(value):
        effects = [Effect("probe", Field("states"), ["success"])]
        effects += [] if value is ABSENT else [Effect("probe", Field.from_name(field), value)]
        return Observation(tuple(effects))

    return judge("mine", shipped()[name], observed(python), observed(sdk), version)


@pytest.mark.parametrize(
    ("name", "python", "sdk", "outcome"),
    [
        (OPTION, ABSENT, "unwanted", Outcome.KNOWN),
        (OPTION, ABSENT, ABSENT, Outcome.PASS),
        (OPTION, ABSENT, "garbled", Outcome.FAIL),
        (OPTION, "wanted", "unwanted", Outcome.FAIL),
        ("runtime_success", ABSENT, "unwanted", Outcome.FAIL),
    ],
)
def test_a_gap_excuses_only_its_own_values_in_its_own_scenario(name, python, sdk, outcome):
    assert judged(name, "xcom.return_value", python, sdk).outcome is outcome


@pytest.mark.parametrize("version", ["3.4.2", "3.5.0.dev0", "3.10.0"])
def test_a_gap_excuses_nothing_in_a_later_airflow(version):
    result = judged(OPTION, "xcom.return_value", ABSENT, "unwanted", version)
    (difference,) = result.differences
    assert (result.outcome, difference.in_airflow) == (Outcome.FAIL, False)
    assert "Airflow 3.4.1 has a gap here" in difference.meaning


@pytest.mark.parametrize(("value", "outcome"), [("unwanted", Outcome.KNOWN), ("other", Outcome.FAIL)])
def test_a_users_entry_for_a_gap_is_harmless_and_a_wrong_one_is_still_stale(value, outcome):
    entry = KnownDifference([OPTION], "xcom.return_value", "Airflow does not send it.", value=value)
    result = judged(OPTION, "xcom.return_value", ABSENT, "unwanted")
    (applied,) = apply_known("mine", [result], [entry], RunScope(list(shipped()), complete=True))
    assert applied.outcome is outcome


@pytest.mark.parametrize("stored", [lambda result: result, _reduced], ids=["report", "evidence"])
def test_a_gap_costs_only_the_row_that_requires_it(stored):
    def cost(result):
        info = shipped()[result.case].info
        return Attribution([result], {info.id: info}, info.covers).outcome(result, info, info.covers[0])

    assert cost(stored(judged(OPTION, "xcom.return_value", ABSENT, "unwanted"))) is Outcome.PASS
    callbacks = judged("runtime_callbacks_on_success", "callbacks", ["execute", "success"], ABSENT)
    assert cost(stored(callbacks)) is Outcome.KNOWN


def test_each_gap_names_shipped_scenarios_and_a_place_in_airflows_source(airflow_package):
    for gap in gaps():
        file, function = gap.source
        assert f"def {function}(" in (airflow_package / file).read_text()
        assert set(gap.differences) <= set(shipped())
