"""Claims at the end of a run, with Airflow's own replies."""

import pytest

from tests.helpers.scripted import ScriptedSdk, simple
from tests.matrix.builders import cells, checkout_with, manifest, write_yaml

WRONG = 'spec("grouped")["description"] = "wrong"'


@pytest.fixture
def sdk(tmp_path, reference):
    entries = [simple("plain", covers=["dag-args"]), simple("grouped", covers=["task-group"])]
    return ScriptedSdk(tmp_path, reference, entries)


@pytest.fixture
def run(cli, sdk, tmp_path):
    """Run an SDK that has a definition, and the manifest given beside it."""

    def run(data, script, *flags):
        write_yaml(tmp_path / "rust" / "capabilities.yaml", data)
        write_yaml(tmp_path / "rust" / "sdk.yaml", {"serializer": {"command": sdk.command(script)}})
        return cli("run", "--sdk", "rust/sdk.yaml", "--cases", sdk.cases, *flags)

    return run


def test_a_contradicted_claim_fails_the_run_and_accepting_it_buys_no_tick(cli, run):
    data = manifest(entries={"dag-params": {"supported": False}})
    failed = run(data, WRONG)
    assert failed.status == 1
    said = (
        "1 of 45 verified; 1 contradicted: task-group; 43 claimed but untested; lacks 1 MUST row: dag-params"
    )
    assert f"Claims, by the cases given\n  rust  {said}\n" in failed.stdout
    assert run(data, WRONG, "--accept").status == 0
    text = cli("matrix", "--report", "reports/latest").stdout
    column = cells(text, "rust")
    assert column["task-group"] == "contradicted (acknowledged)"
    assert "They were given with --cases" in text


@pytest.mark.parametrize(
    ("features", "flags", "words"),
    [
        (["loops"], [], "contradicted"),
        (["loops"], ["--supports", "branch"], "claimed, not run"),
        ([], ["--supports", "branch"], "verified"),
    ],
)
def test_supports_cannot_hide_a_failing_edge_case(cli, tmp_path, reference, features, flags, words):
    edge = simple("grouped", covers=["dag-args"], edge=True, requires=["loops"])
    sdk = ScriptedSdk(tmp_path, reference, [simple("plain", covers=["dag-args"]), edge])
    write_yaml(tmp_path / "rust" / "capabilities.yaml", manifest())
    write_yaml(
        tmp_path / "rust" / "sdk.yaml", {"serializer": {"command": sdk.command(WRONG), "features": features}}
    )
    cli("run", "--sdk", "rust/sdk.yaml", "--cases", sdk.cases, *flags)
    assert cells(cli("matrix", "--report", "reports/latest").stdout, "rust")["dag-args"] == words


def test_claims_do_not_decide_what_runs_and_a_newer_row_stops_nothing(run):
    data = manifest(supported=False)
    data["capabilities"]["timetable"] = {"supported": False}
    ran = run(data, WRONG)
    assert (ran.status, ran.outcomes) == (1, {"plain": "pass", "grouped": "fail"})
    assert "that the catalogue lacks: timetable" in ran.stdout


def test_a_malformed_manifest_stops_the_run_before_it_starts(run, sdk):
    ran = run(manifest(entries={"dag-args": {"supported": "maybe"}}), "")
    assert (ran.status, sdk.calls) == (2, [])
    assert "capabilities.yaml:" in ran.stderr


def test_a_command_is_held_to_the_claims_of_its_name_but_never_shown_under_its_title(cli, sdk):
    ran = cli("run", "--sdk", "typescript", "--cases", sdk.cases, "--", *sdk.command(WRONG))
    text = cli("matrix", "--report", "reports/latest").stdout
    assert cells(text, "ts (own command)")["task-group"] == "contradicted"
    assert "TypeScript" not in text
    assert "without_suites" not in ran.report["sdks"][0]  # Its definition has both.


@pytest.mark.parametrize(("version", "status"), [("2026-10-30", 0), ("2027-02-28", 1), (None, 0)])
def test_another_schema_version_in_the_checkouts_source_fails_the_run(cli, sdk, tmp_path, version, status):
    checkout_with(tmp_path, "go", version)
    ran = cli("run", "--sdk", "go", "--cases", sdk.cases, "--reference", "3.4.1", "--", *sdk.command())
    assert (ran.status, set(ran.outcomes.values())) == (status, {"pass"})
    assert ("messages.go has 2027-02-28" in ran.stdout) == bool(status)
