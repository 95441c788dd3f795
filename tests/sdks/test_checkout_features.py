"""The features of a program at the revision of a checkout."""

import pytest

from harness._support.errors import HarnessError
from harness.cases.features import parse_features
from harness.cases.load import corpus_files, load_cases
from harness.cases.upstream import CHECKOUT_CASES
from harness.sdks.checkout_features import ROW_OF_FEATURE, in_checkout, parse_supports
from harness.sdks.definition import require_sdk
from harness.sdks.unsupported import unsupported
from tests.helpers import UPSTREAM, needs_upstream
from tests.helpers.checkouts import write


def features(name, checkout):
    return parse_features(in_checkout(require_sdk(name), checkout).serializer.features)


def requiring(feature):
    return {CHECKOUT_CASES: f"dags: [{{dag_id: d, requires: [{feature}], tasks: []}}]"}


@pytest.mark.parametrize(
    ("listed", "rows", "has_loops"),
    [
        (None, None, True),
        (None, "{}", True),
        (None, "{task-loops: {supported: false}}", False),
        ('["edge_labels"]', None, False),
        ('["edge_labels"]', "{}", False),
        ('[\n  "edge_labels",  # not loops\n  "sensors",\n]', "{task-loops: {supported: false}}", False),
        ('["edge_labels"]', "{task-loops: {supported: true}}", True),
        ('["edge_labels"]', "{task-loops: {by-count: {supported: true}}}", True),
        ('["edge_labels", "loops"]', "{task-loops: {supported: false}}", True),
        ("computed()", None, True),
    ],
)
def test_a_feature_goes_off_only_when_nothing_in_the_checkout_speaks_for_it(
    checkout, listed, rows, has_loops
):
    if listed:
        write(
            checkout, {require_sdk("ts").checkout.features.file: f"SUPPORTED_FEATURES: list[str] = {listed}"}
        )
    if rows:
        write(checkout, {"ts-sdk/capabilities.yaml": f"capabilities: {rows}"})

    assert features("ts", checkout) == {"groups", "edge_labels", *["loops"] * has_loops}


@pytest.mark.parametrize("name", ["go", "java"])
@pytest.mark.parametrize(("required", "has_loops"), [("loops", True), ("branch", False)])
def test_a_program_gains_what_all_means_at_that_revision(checkout, name, required, has_loops):
    script = {require_sdk(name).checkout.features.file: 'command = [\n  "--supports",\n  "all",\n]'}

    found = features(name, write(checkout, script | requiring(required)))

    assert found == features(name, None).union(["loops"] * has_loops)


@needs_upstream
def test_typescripts_first_release_is_given_no_loop(checkout):
    write(checkout, {"ts-sdk/capabilities.yaml": (UPSTREAM / "ts-sdk/capabilities.yaml").read_text()})
    sdk, cases = require_sdk("ts"), load_cases(corpus_files())

    now = unsupported(in_checkout(sdk, checkout).serializer, cases)

    lost = now.keys() - unsupported(sdk.serializer, cases).keys()
    assert {case.id for case in cases if "loops" in case.features} <= now.keys()
    assert {now[name] for name in lost} == {
        "its program lacks the feature loops (this revision does not claim task-loops)"
    }


@pytest.mark.parametrize(("feature", "row"), ROW_OF_FEATURE.items())
def test_turning_a_feature_off_takes_no_required_case_from_another_row(feature, row):
    required = [case for case in load_cases(corpus_files()) if not case.entry.get("edge")]

    assert {
        name for case in required if feature in case.features for name in case.entry.get("covers", ())
    } == {row}


def test_supports_may_name_a_feature_that_only_the_checkout_knows(checkout):
    write(checkout, requiring("sensors"))

    assert parse_supports("loops,sensors,-sensors,-groups", checkout) == ("loops", "-groups")
    assert parse_supports("sensors", checkout) == ()
    with pytest.raises(HarnessError, match=r"--supports: unknown feature 'sensor'\. Did you mean 'sensors'"):
        parse_supports("all,-sensor", checkout)
    with pytest.raises(HarnessError, match="unknown feature 'sensors'"):
        parse_supports("all,-sensors", None)
