"""``sdk-conformance coverage``."""

import re

import pytest

from harness.coverage.command import SHIPPED_REASONS

CASES = """\
dags:
  - {dag_id: a, covers: [dag-args], spec: {description: text}, tasks: [{task_id: t, spec: {retries: 2}}]}
  - {dag_id: b, covers: [task-args], edge: true, tasks: [{task_id: t, spec: {retries: 2}}]}
  - {dag_id: c, covers: [dag-arg], tasks: [{task_id: t, spec: {retries: 2, pool_slots: 1}}]}
"""


def failures(ran):
    return dict(re.findall(r"^Fail: (\S+): (.*)$", ran.stdout, re.MULTILINE))


def test_all_that_the_corpus_leaves_out_has_a_reason_that_is_still_needed(cli):
    ran = cli("coverage")
    assert (ran.status, failures(ran)) == (0, {})
    assert "dag.bundle_name" in ran.stdout


def test_what_is_not_exercised_without_a_reason_fails(cli, tmp_path):
    (tmp_path / "reasons.yaml").write_text(
        re.sub(r"  dag.bundle_name: .*\n", "", SHIPPED_REASONS.read_text())
    )
    ran = cli("coverage", "--reasons", "reasons.yaml")
    assert (ran.status, list(failures(ran))) == (1, ["dag.bundle_name"])


def test_what_counts_as_exercised(cli, tmp_path):
    (tmp_path / "cases.yaml").write_text(CASES)
    (tmp_path / "reasons.yaml").write_text(
        "fields: {dag.dag_id: Why., dag.tag: Why.}\nrows: {dag-args: Why.}"
    )
    ran = cli("coverage", "--cases", "cases.yaml", "--reasons", "reasons.yaml")
    found = failures(ran)
    assert ran.status == 1
    assert "dag.description" not in found
    for always_the_same in ("task.retries", "task.pool_slots", "dag.fileloc"):
        assert "no case exercises it" in found[always_the_same]
    assert "no case exercises it" in found["task-args"]
    assert "Remove its reason" in found["dag.dag_id"]
    assert "Remove its reason" in found["dag-args"]
    assert "Did you mean 'dag.tags'" in found["dag.tag"]
    assert "Did you mean 'dag-args'" in found["c"]


@pytest.mark.parametrize(("text", "message"), [("rows: {dag-test: ' '}", "says why"), ("row: {}", "'rows'")])
def test_a_bad_file_of_reasons_is_refused(cli, tmp_path, text, message):
    (tmp_path / "reasons.yaml").write_text(text)
    ran = cli("coverage", "--reasons", "reasons.yaml")
    assert ran.status == 2
    assert "reasons.yaml:1" in ran.stderr
    assert message in ran.stderr
