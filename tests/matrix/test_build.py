"""Claims joined to results."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from harness._support.terminal import plain
from harness.matrix import evidence_file
from harness.matrix.build import join
from harness.matrix.notes import Note, notes_on
from harness.matrix.rendering import document, terminal_lines
from harness.results.model import Outcome, Suite
from harness.results.storage import load_report
from tests.matrix.builders import B, C, case, cells, manifest, report, result, saved, write_yaml

ROW = "dag-args"


def status(claimed, required, edge, **fields):
    """What the cell reads when its cases have these outcomes. A case of ``-`` has no result."""
    outcomes = [(False, each) for each in required] + [(True, each) for each in edge]
    cases = [case(str(index), ROW, edge=is_edge) for index, (is_edge, _) in enumerate(outcomes)]
    results = [result(str(index), outcome) for index, (_, outcome) in enumerate(outcomes) if outcome != "-"]
    claims = {} if claimed is None else {ROW: claimed}
    whole = report([*cases, case("other")], [*results, result("other", "pass")], claims, **fields)
    return join(whole, [B]).columns[0].cells[ROW].status


@pytest.mark.parametrize(
    ("claimed", "required", "edge", "words"),
    [
        (True, "pass pass", "pass unsupported", "verified"),
        (True, "pass", "known pass", "verified, with known differences in edge cases"),
        (True, "pass fail", "", "contradicted"),
        (True, "pass", "error", "contradicted"),
        (True, "known -", "fail", "contradicted"),
        (True, "pass known", "pass", "contradicted (acknowledged)"),
        (True, "", "", "claimed but untested"),
        (True, "", "pass", "claimed but untested"),
        (True, "pass unsupported", "", "claimed but untested"),
        (True, "pass -", "", "claimed, not run"),
        (True, "pass", "-", "claimed, not run"),
        (False, "pass", "known", "passing but unclaimed"),
        (None, "pass", "", "passing but unclaimed"),
        (False, "fail", "", "unsupported"),
        (False, "pass -", "", "unsupported"),
        (None, "known", "", "unsupported"),
        (None, "-", "", "not run"),
    ],
)
def test_what_a_cell_reads(claimed, required, edge, words):
    assert status(claimed, required.split(), edge.split()).words == words


OUTCOMES = st.lists(st.tuples(st.sampled_from(list(map(str, Outcome))), st.booleans()), max_size=3)


@given(OUTCOMES, OUTCOMES)
def test_neither_a_filter_nor_accepting_a_required_case_buys_a_tick(required, edge):
    whole = [[outcome for outcome, _ in part] for part in (required, edge)]
    filtered = [[outcome if kept else "-" for outcome, kept in part] for part in (required, edge)]
    accepted = [outcome.replace("fail", "known") for outcome in whole[0]]
    assert status(True, *filtered).is_tick == (status(True, *whole).is_tick and filtered == whole)
    assert status(True, accepted, whole[1]).is_tick == status(True, *whole).is_tick


def test_a_part_of_the_corpus_given_as_own_cases_verifies_no_more_than_a_filter():
    def reads(cases):
        whole = report(cases, [result(each.id, "pass") for each in cases], own_cases=True)
        return join(whole, [B]).columns[0].cells[ROW].status.words

    corpus = load_report(evidence_file.SHIPPED).cases
    first = next(each for each in corpus if ROW in each.covers and not each.edge)
    assert reads([first]) == reads([first, case("mine", ROW)]) == "claimed, not run"
    assert reads([*corpus, case("mine", ROW)]) == "verified"
    others = [each for each in corpus if each != first]
    for easier in (replace(first, digest="easier"), replace(first, edge=True), replace(first, covers=())):
        assert reads([*others, easier]) == "passing the given cases only"


def test_a_row_whose_required_cases_all_pass_by_refusal_is_untested():
    cases = [case("invalid", ROW, "task-args"), case("valid", "task-args"), case("edge", ROW, edge=True)]
    results = [result("invalid", "pass", refusal="no"), result("valid", "pass"), result("edge", "pass")]
    [column] = join(report(cases, results), [B]).columns
    assert [column.cells[row].status.words for row in (ROW, "task-args")] == [
        "claimed but untested",
        "verified",
    ]


def test_a_manifest_problem_takes_every_tick_and_another_manifest_brings_none_back(cli, tmp_path):
    whole = report([case("a", ROW)], [result("a", "pass")])
    wrong = replace(whole.sdks[0], manifest_problems=("capabilities.yaml:3: wrong",))
    path = saved(tmp_path / "report.json", replace(whole, sdks=(wrong,)))
    for flags in ([], ["--manifest", write_yaml(tmp_path / "m.yaml", manifest())]):
        ran = cli("matrix", "--report", path, *flags)
        assert (ran.status, cells(ran.stdout, "Rust")[ROW]) == (1, "passing under a wrong manifest")
        assert "capabilities.yaml:3: wrong" in ran.stderr


@pytest.mark.parametrize(
    ("without", "words"),
    [((), ["claimed, not run"] * 2), ((Suite.RUNTIME,), ["verified", "claimed but untested"])],
)
def test_a_suite_that_was_left_out_is_not_one_that_the_sdk_has_no_program_for(without, words):
    scenarios = [
        replace(each, suite=Suite.RUNTIME) for each in (case("b", ROW, edge=True), case("c", "failed"))
    ]
    whole = report([case("a", ROW), *scenarios], [result("a", "pass")])
    [column] = join(replace(whole, sdks=(replace(whole.sdks[0], without_suites=without),)), [B]).columns
    assert [column.cells[row].status.words for row in (ROW, "failed")] == words


def test_without_the_gate_no_gated_row_applies_or_is_lacking():
    claims = {row.id: row.tier == "MUST" and not row.gated for row in B.rows} | {"task-logging": False}
    matrix = join(report([case("a", ROW)], [result("a", "pass")], claims), [B])
    assert matrix.columns[0].cells[ROW].status.words == "not applicable"
    assert list(notes_on(matrix, brief=True)) == [
        Note("Rust", "9 claimed but untested; lacks 1 MUST row: task-logging")
    ]


def test_a_must_row_that_a_manifest_leaves_out_is_lacking_too():
    def lacking(claims):
        [column] = join(report([case("a")], [result("a", "pass")], claims), [B]).columns
        return [row_id for row_id, cell in column.cells.items() if cell.is_lacking]

    assert lacking({row.id: True for row in B.rows if row.id != ROW}) == [ROW]
    assert lacking({}) == []


def test_what_fits_no_row_is_called_out():
    claims = {row.id: row.tier == "MUST" and not row.gated for row in C.rows} | {"time-travel": True}
    matrix = join(report([case("a", "dag-arg")], [result("a", "fail")], claims), [B, C])
    of_sdk, of_cases = notes_on(matrix)
    assert of_sdk.sentence.split("; ")[1:] == [
        "its manifest has 1 row that the catalogue lacks: time-travel",
        "fails in 1 case outside every row: a",
    ]
    assert matrix.columns[0].cells["time-travel"].row.tier == "new"
    assert of_cases.sentence == "they cover 1 row that the catalogue lacks: dag-arg"


@pytest.mark.parametrize("language", ["markdown", "rst", "text"])
def test_names_stay_text(language):
    name = "<b>*[x](y)|\x1b[2J\n::error::"
    whole = report([case(name, ROW)], [result(name, "fail", sdk=name)])
    matrix = join(whole, [B])
    is_text = language == "text"
    text = plain(terminal_lines(matrix, short=False)) if is_text else document(matrix, language, short=False)
    assert "\x1b[2J" not in text
    assert "\n::" not in text
    assert language == "text" or "\\<b\\>\\*\\[x\\](y)" in text
    assert language != "markdown" or cells(text.replace("\\|", ""), "Tier").keys() == {r.id for r in B.rows}


def test_partial_reports_verify_together_and_a_named_manifest_overrules_them(cli, tmp_path):
    cases = [case("a", ROW, "task-args"), case("b", ROW)]
    one, two = (saved(tmp_path / name, report(cases, [result(name, "pass")])) for name in "ab")
    alone = cli("matrix", "--report", one).stdout
    assert "From 1 case of 2 against Airflow 3.4.1." in alone
    assert cells(alone, "Rust")[ROW] == "claimed, not run"
    assert "| Go " not in alone
    path = write_yaml(tmp_path / "m.yaml", manifest("rust", {"task-args": {"supported": False}}))
    both = cells(cli("matrix", "--report", one, "--report", two, "--manifest", path).stdout, "Rust")
    assert (both[ROW], both["task-args"]) == ("verified", "passing but unclaimed")


def test_several_manifests_without_a_report_are_claims_side_by_side(cli, tmp_path):
    one, two = (write_yaml(tmp_path / sdk, manifest(sdk, supported=sdk == "go")) for sdk in ("go", "zig"))
    text = cli("matrix", "--manifest", one, "--manifest", two).stdout
    assert (cells(text, "Go")[ROW], cells(text, "zig")[ROW]) == ("claimed, not run", "not applicable")
