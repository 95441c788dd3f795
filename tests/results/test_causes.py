"""The causes of failures that are made up here. tests/corpus/test_causes.py has those of faulty SDKs."""

import pytest

from harness.compare.difference import ABSENT, Difference
from harness.results.causes import causes_of
from harness.results.model import (
    ACCEPTED,
    REFUSED,
    REJECTED,
    WHOLE_DAG,
    Failed,
    FailureArtifacts,
    Owner,
    ReferenceInfo,
    Report,
    SdkInfo,
    Suite,
)
from tests.helpers.reports import report, result


def causes(**differences):
    """Of a run with these failing cases, among a hundred that pass."""
    failures = [result("fail", case=case, differences=tuple(each)) for case, each in differences.items()]
    return report(*failures, *(result("pass", case=str(number)) for number in range(100))).causes


def test_task_instances_that_an_sdk_lacks_are_one_cause_whatever_their_states():
    results = tuple(
        Failed("sdk", state, Suite.RUNTIME, differences=(Difference("states", [state], ABSENT, "probe[1]"),))
        for state in ("success", "failed")
    )

    [cause] = causes_of(Report(1, ReferenceInfo("3.4.1"), (SdkInfo("sdk", "SDK"),), (), results))

    assert (cause.title, cause.cases) == ("states is missing", ("success", "failed"))


@pytest.mark.parametrize(
    ("message", "number"),
    [("too many options on {}", 1), ("{} is one of too many", 1), ("{1} is unknown", 3)],
)
def test_refusals_that_differ_only_in_a_task_id_are_one_cause(message, number):
    refusals = [
        result(
            "fail",
            case=task,
            differences=(Difference(WHOLE_DAG, ACCEPTED, REFUSED),),
            output=message.format(task, option),
            artifacts=FailureArtifacts(f'tasks:\n  - task_id: "{task}"\n'),
        )
        for task, option in (("load", "pool"), ("many", "queue"), ("store.rows", "owner"))
    ]
    found = report(*refusals).causes
    assert [cause.consequences for cause in found] == [()] * number


def test_keys_in_another_spelling_are_one_cause():
    [cause] = causes(
        a=[Difference("task.poolSlots", ABSENT, 2, "t"), Difference("task.pool_slots", 2, ABSENT, "t")],
        b=[Difference("dag.docMd", ABSENT, "x"), Difference("dag.doc_md", "x", ABSENT)],
    )
    assert cause.title.endswith("is missing")


@pytest.mark.parametrize(("written", "number"), [(2, 1), (3, 2)])
def test_an_extra_key_stands_for_a_missing_one_if_it_has_its_value(written, number):
    found = causes(
        a=[Difference("task.retries", 2, ABSENT, "t"), Difference("task.tries", ABSENT, written, "t")]
    )
    assert len(found) == number


def test_fractions_that_are_lost_in_several_fields_are_one_cause():
    found = causes(
        a=[Difference("task.retry_delay", 1.5, 1.0, "t")],
        b=[Difference("dag.dagrun_timeout", 0.0016, 0.002)],
        c=[Difference("task.execution_timeout", 2.0, 1.0, "t")],
    )
    assert [cause.cases for cause in found] == [("a", "b"), ("c",)]
    assert found[0].title == "task.retry_delay, like 1 other field, is rounded"


def test_text_that_is_spoilt_alike_on_a_dag_and_a_task_is_one_cause():
    spoilt = [Difference("dag.doc_md", "é", "?"), Difference("task.owner", "é", "?", "t")]
    assert len(causes(a=spoilt, b=spoilt)) == 1


def test_a_rejection_goes_under_the_field_that_it_names():
    catchup, tags = Difference("dag.catchup", ABSENT, True), Difference("dag.tags", ["a"], ABSENT)
    rejection = Difference(WHOLE_DAG, ACCEPTED, REJECTED, meaning="The Dag sets catchup but no start_date")
    found = causes(a=[catchup, tags, rejection], b=[catchup])
    assert {cause.example.field: len(cause.consequences) for cause in found} == {
        "dag.catchup": 1,
        "dag.tags": 0,
    }


def test_a_list_that_is_too_short_and_one_that_is_left_out_are_one_cause():
    found = causes(a=[Difference("dag.tags", ["x", "y"], ["x"])], b=[Difference("dag.tags", ["z"], ABSENT)])
    assert len(found) == 1


def test_a_cause_of_the_sdk_is_shown_in_a_case_where_airflow_is_not_to_blame():
    blamed = Difference("dag.timezone", "Asia/Tokyo", "UTC", in_airflow=True)
    [cause] = causes(a=[blamed], b=[Difference("dag.timezone", "Europe/Paris", "UTC")])
    assert (cause.owner, cause.cases) == (Owner.SDK, ("b", "a"))
    assert [cause.owner for cause in causes(a=[blamed])] == [Owner.AIRFLOW]


def test_a_title_is_not_repeated_as_its_own_consequence():
    zones = {"a": "Asia/Tokyo", "b": "Europe/Paris", "c": 3600, "d": 7200}
    [cause] = causes(**{case: [Difference("dag.timezone", zone, "UTC")] for case, zone in zones.items()})
    assert (len(cause.cases), cause.consequences) == (4, ())


def test_a_long_id_does_not_make_a_case_the_smallest():
    broken = [
        result("error", case=case, reason="it died", artifacts=FailureArtifacts("")) for case in ("a", "long")
    ]
    assert report(*broken).causes[0].cases == ("a", "long")
