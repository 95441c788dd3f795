import pytest

from harness.results.storage import load_report, save_report
from tests.helpers.reports import report, result

STEADY = result("pass", case="steady")


def test_merging_into_a_folder_or_a_file(ask, tmp_path):
    jobs = report(result("pass")), report(result("fail", "x", sdk="two"))
    for out in ("folder", "file.json"):
        assert ask("merge", *jobs, "--out", out).exit_code == 0
        assert load_report(tmp_path / out).results == jobs[0].results + jobs[1].results
    assert (tmp_path / "folder/junit.xml").is_file()


def test_a_refused_merge_leaves_the_last_report_alone(ask, tmp_path):
    ask("merge", report(STEADY), "--out", "kept")
    ran = ask("merge", "kept", report(STEADY, airflow="3.5.0"), "--out", "kept")
    assert ran.exit_code == 2
    assert "different references" in ran.stderr
    assert load_report(tmp_path / "kept") == report(STEADY)


@pytest.mark.parametrize("command", ["merge", "compare cut.json", "check", "html", "markdown", "annotations"])
def test_a_truncated_report_is_refused(ask, tmp_path, command):
    save_report(report(STEADY), cut := tmp_path / "cut.json")
    cut.write_bytes(cut.read_bytes()[:-20])
    ran = ask(*command.split(), "cut.json")
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert "cut.json: is not JSON" in ran.stderr


@pytest.mark.parametrize(
    ("results", "sdks", "status"),
    [
        ([STEADY, result("known", "x")], ["one"], 0),
        ([STEADY, result("error")], [], 1),
        ([STEADY], ["one", "two"], 2),
        ([STEADY, result("unsupported", sdk="two")], ["two"], 2),
        ([result("unsupported")], [], 2),
        ([], [], 2),
    ],
)
def test_check(ask, results, sdks, status):
    assert ask("check", report(*results), *(f"--sdk={sdk}" for sdk in sdks)).exit_code == status


def test_the_page_goes_beside_the_report_and_never_over_it(ask, tmp_path):
    assert ask("html", report(STEADY)).exit_code == 0
    assert "steady" in (tmp_path / "1.html").read_text()
    assert ask("html", "1.json", "--out", "1.json").exit_code == 2
    assert load_report(tmp_path / "1.json") == report(STEADY)
