"""The project's own evidence and README table, which ``nox -s matrix`` writes."""

import shutil

import msgspec
import pytest
from msgspec.structs import replace

from harness.matrix.build import join
from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.evidence_file import render_evidence
from harness.results.model import ReferenceInfo, Report, SdkInfo
from tests.helpers import ROOT
from tests.matrix.builders import case, report, result
from tools import evidence, readme

CASES = [case("a", "dag-args"), case("b", "task-args")]
WEEKLY = report(CASES, [result(name, "pass", sdk) for sdk in ("example", "go") for name in "ab"])
#: What CI's run has: Go needs a checkout.
LOCAL = replace(
    WEEKLY,
    sdks=(WEEKLY.sdks[0], replace(WEEKLY.sdks[1], not_run="needs a checkout")),
    results=WEEKLY.results[:2],
)


def written(run, committed=LOCAL):
    return msgspec.json.decode(render_evidence(evidence.evidence_of(run, committed)), type=Report)


def with_results(whole):
    return {each.sdk for each in whole.results}


def test_the_weekly_evidence_survives_a_run_without_a_checkout():
    weekly = written(WEEKLY)

    assert with_results(weekly) == {"example", "go"}
    assert written(LOCAL, weekly) == weekly


def test_an_sdk_that_ran_or_could_have_keeps_no_old_result():
    weekly = written(WEEKLY)

    only_go = written(report(CASES, [result("a", "fail", "go")]), weekly)

    assert [(each.sdk, each.case, each.outcome) for each in only_go.results] == [("go", "a", "fail")]


@pytest.mark.parametrize(
    "change",
    [
        {"reference": ReferenceInfo("3.4.1", "of main")},
        {"cases": (*CASES, case("c", "dag-args"))},
        {"cases": (CASES[0], replace(CASES[1], digest="edited"))},
    ],
    ids=["reference", "new case", "edited case"],
)
def test_results_from_another_basis_are_left_out(change, capsys):
    assert with_results(written(replace(LOCAL, **change), written(WEEKLY))) == {"example"}
    assert "results of go are stale" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "is_kept"),
    [("harness/compare/rules.py", False), ("sdks/go/sdk.yaml", False), ("harness/report/html.py", True)],
)
def test_results_are_kept_only_while_the_code_that_judged_them_is(tmp_path, monkeypatch, file, is_kept):
    monkeypatch.setattr(evidence, "DATA", tmp_path)
    weekly = written(WEEKLY)
    (tmp_path / file).parent.mkdir(parents=True)
    shutil.copy(ROOT / file, tmp_path / file)

    assert ("go" in with_results(written(LOCAL, weekly))) == is_kept


def test_the_readme_has_a_column_for_each_language_sdk_with_results():
    whole = report(CASES, [result("a", "pass", sdk) for sdk in ("python", "go")])
    java = SdkInfo("java", "Java", claims={"dag-args": True})

    text = readme.table(join(replace(whole, sdks=(*whole.sdks, java)), shipped_catalogues()))

    assert "| MUST row | Cases | Go |\n" in text
    assert "no column: Java (1 claimed, not run).\n" in text
    assert "Python" not in text
