"""What a Dag needs, held to the cases of the corpus."""

import pytest

from harness.cases.features import all_features, features_used
from harness.cases.load import corpus_files, load_cases
from harness.diff.dags import Dag
from harness.diff.sides import SourceDag, SourceKind
from harness.diff.team_airflow import TeamAirflow
from harness.matrix.catalogue import shipped_catalogues
from harness.portability.as_case import as_case
from harness.portability.needs import PROMISING_ROWS, UNDERLYING_ROWS

#: A serialized Dag does not show these, or shows them only in their effect on its tasks.
WAYS_OF_WRITING = {"default_args", "parameter_names", "reversed_edges"}


@pytest.fixture(scope="module")
def corpus():
    return [case for case in load_cases(corpus_files()) if not case.twin]


def test_pythons_dag_of_each_required_case_has_the_features_of_that_case(corpus, reference):
    """Edge cases are left out, since many set an option to its default, which leaves no trace."""
    for case in (case for case in corpus if not (case.settings or case.entry.get("edge"))):
        dag = Dag(SourceDag(SourceKind.SAVED, reference.expected_for(case).dag), case.id)
        found = features_used(as_case(dag, TeamAirflow().cron_timetable))
        # With two targets, a switch is as good as a condition.
        assert {each.replace("switch", "branch") for each in found} == {
            each.replace("switch", "branch") for each in case.features - WAYS_OF_WRITING
        }, case.id


def test_a_row_promises_exactly_the_features_of_the_required_cases(corpus):
    required = [case for case in corpus if not case.entry.get("edge")]
    assert PROMISING_ROWS.keys() == {feature for case in required for feature in case.features}
    for feature, rows in PROMISING_ROWS.items():
        assert any(feature in case.features and rows[-1] in case.entry["covers"] for case in required), (
            feature
        )
    assert UNDERLYING_ROWS.keys() <= all_features()
    named = {row for rows in (PROMISING_ROWS | UNDERLYING_ROWS).values() for row in rows}
    assert named <= {row.id for row in shipped_catalogues()[-1].rows}
