"""``--format evidence``: a report cut down, to be committed."""

from msgspec.structs import replace

from harness.compare.difference import Difference
from harness.matrix.evidence_file import render_evidence
from harness.results.model import FailureArtifacts, SdkInfo
from harness.results.storage import load_report
from tests.matrix.builders import case, report, result, saved

CASES = [case("a", "dag-args"), case("b", "task-args")]


def test_the_evidence_is_the_same_from_any_machine_and_order():
    def made_in(home, order):
        details = {"reason": home, "output": home, "artifacts": FailureArtifacts(home)}
        differences = (Difference("dag.fileloc", home, 1), Difference(f'dag.params["{home}"]', known=home))
        failed = result("b", "fail", differences=differences[::order], **details)
        whole = report(CASES[::order], [result("a", "pass", refusal=home), failed][::order])
        rust = replace(whole.sdks[0], digest=home, command_digest=home, manifest_problems=(home,))
        sdks = (rust, SdkInfo("go", "Go", not_run=home))
        return render_evidence(replace(whole, sdks=sdks[::order]))

    assert made_in("/home/one", 1) == made_in("/opt/two", -1)


def test_the_evidence_gives_its_reports_matrix_and_is_checked_against_a_new_run(cli, tmp_path):
    def evidence(path, flag):
        return cli("matrix", "--report", path, "--format", "evidence", flag, "reports/evidence.json")

    old = saved(tmp_path / "old.json", report(CASES, [result("a", "pass"), result("b", "known")]))
    new = saved(tmp_path / "new.json", report(CASES, [result("a", "fail"), result("b", "known")]))
    assert [evidence(old, flag).status for flag in ("--check", "--write", "--check")] == [1, 0, 0]
    assert cli("matrix", "--report", "reports/evidence.json").stdout == cli("matrix", "--report", old).stdout
    assert load_report(tmp_path / "reports/evidence.json").verdict.status == "conforms"
    stale = evidence(new, "--check")
    assert stale.status == 1
    assert '\n+{"sdk":"rust","case":"a","outcome":"fail",' in stale.stdout


def test_the_evidence_never_replaces_another_file(cli, tmp_path):
    path = saved(tmp_path / "report.json", report(CASES, [result("a", "pass")]))
    (readme := tmp_path / "README.md").write_text("Mine")
    ran = cli("matrix", "--report", path, "--format", "evidence", "--write", readme)
    assert (ran.status, readme.read_text()) == (2, "Mine")
