"""``report markdown`` and ``report annotations``"""

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt

from tests.helpers import ROOT
from tests.helpers.reports import report, result

STEADY = result("pass", case="steady")
HOSTILE = (
    "<img src=x> ``` | [link](x) *bold* @name %0A,line=1\n````\n# heading\n"
    "::error::x\r::stop::\x1b[2J ##[group]"
)


def hostile_report():
    return report(
        result("fail", HOSTILE, sdk=HOSTILE, case=HOSTILE, note=HOSTILE),
        result("error", reason=HOSTILE, output=HOSTILE),
        airflow=HOSTILE,
    )


def test_the_summary_counts_outcomes_and_shows_failures(ask):
    text = ask("markdown", report(STEADY, result("fail", "task.queue"), result("pass", sdk="two"))).stdout
    assert "1 of 3 results failed" in text
    assert (
        "| <code>one</code> | ❌ differs | 1 |  | 1 |  |  |\n| <code>two</code> | ✅ conforms | 1 |" in text
    )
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
