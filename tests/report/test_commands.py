import re
from urllib.parse import unquote

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from harness.cli import cli as command_line
from harness.results.model import UNREQUESTED, WHOLE_DAG
from harness.results.storage import load_report, save_report
from tests.helpers import ROOT
from tests.helpers.reports import report, result
from tests.helpers.scripted import ScriptedSdk, simple

STEADY = result("pass", case="steady")
HOSTILE = (
    "<img src=x> ``` | [link](x) *bold* @name %0A,line=1\n````\n# heading\n"
    "::error::x\r::stop::\x1b[2J ##[group]"
)


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Run a report command in this process. A report among the arguments is saved, and its path given."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def word(index, argument):
        if not hasattr(argument, "results"):
            return str(argument)
        save_report(argument, tmp_path / f"{index}.json")
        return f"{index}.json"

    def ask(*arguments):
        words = [word(*each) for each in enumerate(arguments)]
        return CliRunner().invoke(command_line, ["report", *words], catch_exceptions=False)

    return ask


def test_two_real_runs_compared(cli, reference, tmp_path):
    sdk = ScriptedSdk(tmp_path, reference, [simple("first"), simple("second")])
    cli(*sdk.arguments("task('first')['retries'] = 9", "--out", "old"))
    cli(*sdk.arguments("task('second')['retries'] = 9", "--out", "new"))
    ran = cli("report", "compare", "old", "new/report.json")
    assert ran.status == 1
    assert re.search(r"Broke \(1\)\n  fake  second  pass -> fail .*\n    task.retries .* got 9", ran.stdout)
    assert "Fixed (1)\n  fake  first  fail -> pass" in ran.stdout


@pytest.mark.parametrize(
    ("old", "new", "heading", "status"),
    [
        (result("pass"), result("fail", "x"), "Broke", 1),
        (result("pass"), result("error"), "Broke", 1),
        (result("pass"), result("known", "x"), "Broke", 1),
        (result("known", "x"), result("fail", "x"), "Broke", 1),
        (result("unsupported"), result("fail", "x"), "Broke", 1),
        (result("known", "x"), result("known", "x", "y"), "Differs in more fields", 1),
        (result("fail", "x"), result("fail", "y"), "Differs in more fields", 1),
        (result("pass"), result("unsupported"), "No longer judged", 1),
        (result("fail", "x"), result("unsupported"), "No longer judged", 1),
        (result("pass"), None, "No longer judged", 1),
        (result("fail", "x"), result("pass"), "Fixed", 0),
        (result("known", "x"), result("pass"), "Fixed", 0),
        (result("fail", "x"), result("known", "x"), "Changed", 0),
        (result("fail", "x", "y"), result("fail", "x"), "Changed", 0),
        (result("error"), result("fail", "x"), "Changed", 0),
        (result("fail", WHOLE_DAG), result("fail", "x"), "Changed", 0),
        (result("unsupported"), result("pass"), "Added", 0),
        (None, result("fail", "x"), "Added", 0),
        (result("unsupported"), None, "Removed", 0),
        (result("fail", "x"), result("fail", "x"), "No regression", 0),
        (result("unsupported"), result("unsupported"), "No regression", 0),
    ],
)
def test_what_counts_as_a_regression(ask, old, new, heading, status):
    ran = ask(
        "compare", *(report(STEADY, *filter(None, [each]), cases=["steady", "a"]) for each in (old, new))
    )
    assert (ran.stdout.partition(" (")[0], ran.exit_code) == (heading, status)


def test_a_case_that_left_the_corpus_is_only_removed(ask):
    ran = ask("compare", report(STEADY, result("pass")), report(STEADY))
    assert (ran.exit_code, ran.stdout.splitlines()[:2]) == (0, ["Removed (1)", "  one  a  pass -> absent"])


def test_a_new_case_that_fails_is_not_lost_among_those_that_pass(ask):
    ran = ask("compare", report(STEADY), report(STEADY, result("fail", "x"), result("pass", case="b")))
    assert ran.stdout.endswith("No regression (added: 2).\nAdded and failing (1): a\n")


def test_a_new_failure_outside_the_cases_is_a_regression(ask):
    new = report(STEADY, result("fail", case=UNREQUESTED), cases=["steady"])
    assert ask("compare", report(STEADY), new).exit_code == 1


def test_a_missing_sdk_is_a_regression_unless_it_is_left_out(ask):
    old, new = report(STEADY, result("pass", sdk="two", case="steady")), report(STEADY)
    assert ask("compare", old, new).exit_code == 1
    assert ask("compare", old, new, "--sdk", "one").exit_code == 0
    assert "Did you mean 'one'" in ask("compare", old, new, "--sdk", "onne").stderr


def test_reports_with_nothing_in_common_do_not_pass(ask):
    assert ask("compare", report(STEADY), report(result("pass"))).exit_code == 2


@pytest.mark.parametrize(
    ("moved", "said"),
    [
        ({}, "same SDK, case and Airflow"),
        ({"sdk_digest": "new"}, "the SDK moved"),
        ({"case_digest": "new", "airflow": "3.5.0"}, "the case and Airflow moved"),
        ({"sdk_digest": ""}, "the SDK may have moved: it has no digest"),
    ],
)
def test_what_moved(ask, moved, said):
    ran = ask("compare", report(result("pass")), report(result("fail", "x"), **moved))
    assert f"pass -> fail  ({said})" in ran.stdout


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


def hostile_report():
    return report(
        result("fail", HOSTILE, sdk=HOSTILE, case=HOSTILE, note=HOSTILE),
        result("error", reason=HOSTILE, output=HOSTILE),
        airflow=HOSTILE,
    )


def test_the_summary_counts_outcomes_and_shows_failures(ask):
    text = ask("markdown", report(STEADY, result("fail", "task.queue"), result("pass", sdk="two"))).stdout
    assert "1 of 3 results failed" in text
    assert "| <code>one</code> | ❌ fails | 1 |  | 1 |  |  |\n| <code>two</code> | ✅ passes | 1 |" in text
    assert "task.queue has another value  (in the SDK; 1 case)" in text
    assert "nothing was judged" in ask("markdown", report(result("unsupported"))).stdout


def test_text_stays_text_in_the_summary(ask):
    def tags(of):
        page = MarkdownIt("commonmark").enable("table").render(ask("markdown", of).stdout)
        return re.findall(r"<(\w+)", page)

    assert tags(hostile_report()) == tags(report(result("fail", "x", sdk="two"), result("error", reason="y")))


def test_the_summary_fits_githubs_limit(ask):
    output = f"{'😀' * 400}\n" * 4
    failures = [
        result("error", sdk=f"sdk{n % 10}", case=str(n), reason=f"{n} {'😀' * 400}", output=output)
        for n in range(400)
    ]
    summary = ask("markdown", report(*failures)).stdout
    assert len(summary.encode()) < 2**20
    assert summary.rstrip().endswith("The rest is in the report.\n```")


def parsed(command):
    level, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", command).groups()
    pairs = (pair.split("=", 1) for pair in properties.split(","))
    return {"level": level, "message": unquote(message)} | {name: unquote(value) for name, value in pairs}


def test_one_cause_is_one_annotation_on_its_first_case(ask):
    failed = report(*(result("fail", "task.queue", case=case) for case in ("core_tags", "core_once")))
    [annotation] = map(parsed, ask("annotations", failed, "--workspace", ROOT).stdout.splitlines())
    assert annotation["title"] == "one: task.queue has another value"
    assert annotation["message"].endswith("Also in core_once")
    lines = (ROOT / annotation["file"]).read_text().splitlines()
    assert lines[int(annotation["line"]) - 1] == "  - dag_id: core_tags"

    [elsewhere] = map(parsed, ask("annotations", failed).stdout.splitlines())
    assert "file" not in elsewhere
    assert elsewhere["message"].endswith(f"test_dags.yaml:{annotation['line']}")


def test_text_stays_text_in_annotations(ask):
    printed = ask("annotations", hostile_report()).stdout_bytes.decode()
    found = list(map(parsed, printed.splitlines()))
    assert [each.keys() for each in found] == [{"level", "title", "message"}] * 2
    assert all("%0A,line=1" in each["message"] for each in found)
    assert not re.search(r"\x1b|##\[", printed)


def test_causes_past_githubs_limit_are_named_in_a_notice(ask):
    printed = ask("annotations", report(result("fail", *(f"dag.field{n}" for n in range(12))))).stdout
    *errors, notice = map(parsed, printed.splitlines())
    assert [each["level"] for each in errors] == ["error"] * 10
    assert (notice["level"], notice["message"]) == (
        "notice",
        ", ".join(f"one: dag.field{n} has another value" for n in (10, 11)),
    )
