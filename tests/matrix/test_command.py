"""``matrix`` as a user calls it."""

import pytest

from tests.matrix.builders import case, cells, manifest, report, result, saved, write_yaml

CASES = [case("a", "dag-args"), case("b", "task-args")]


@pytest.mark.parametrize(
    "flags",
    [("--write", "a", "--check", "a"), ("--format", "evidence"), ("--format", "text", "--write", "a")],
)
def test_options_that_clash_are_refused(cli, tmp_path, flags):
    ran = cli("matrix", "--manifest", write_yaml(tmp_path / "m.yaml", manifest()), *flags)
    assert (ran.status, ran.stdout) == (2, "")
    assert "Usage:" in ran.stderr


def test_without_a_report_it_says_whose_results_it_shows(cli):
    assert "These results ship with sdk-conformance" in cli("matrix").stderr


def test_an_sdk_of_a_checkout_that_did_not_run_shows_its_claims(cli, tmp_path):
    matrix = "matrix", "--report", saved(tmp_path / "r.json", report(CASES, [result("a", "pass", "example")]))
    full, short = cli(*matrix).stdout, cli(*matrix, "--short").stdout
    for title in ("Go", "Java", "TypeScript"):
        assert set(cells(full, title).values()) == {"claimed, not run", "unsupported"}
    assert "Go, Java, TypeScript**: lacks 1 MUST row: dag-params\n" in short
    assert "| 25 claimed, not run | 25 claimed, not run | 27 claimed, not run |" in short
    assert (len(cells(full, "Go")), len(cells(short, "Go"))) == (46, 15)
