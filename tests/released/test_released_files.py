"""Each file that users stored with the first release still opens whole: no key and no value is lost."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
import yaml

from harness._support.formats import read_json, read_yaml
from harness.cases.load import load_cases
from harness.compare.difference import ABSENT
from harness.matrix.catalogue import read_catalogue, shipped_catalogues
from harness.matrix.manifest import read_manifest
from harness.results.known import read_known
from harness.results.storage import load_report
from harness.runtime.load import scenarios_in
from harness.runtime.probe_definition import read_probe
from harness.sdks.build import BuiltSdk
from harness.sdks.definition import read_sdk

SAMPLES = Path(__file__).with_name("samples")


class Loader(yaml.SafeLoader):
    """Reads a sample without the product's help."""


Loader.add_constructor("!datetime", lambda _, node: {"!datetime": node.value})
Loader.add_constructor("!timedelta", lambda _, node: {"!timedelta": json.loads(node.value)})


def stored(name):
    text = (SAMPLES / name).read_text("utf-8")
    return json.loads(text) if name.endswith(".json") else yaml.load(text, Loader)


def as_json(record):
    return json.loads(msgspec.json.encode(record, enc_hook=str))


def lost(written, read, path=""):
    """The paths of what was written, and is missing or changed in what was read. That may hold more."""
    if isinstance(written, dict) and isinstance(read, dict):
        missing = [f"{path}/{key}" for key in written if key not in read]
        shared = [key for key in written if key in read]
        return missing + [each for key in shared for each in lost(written[key], read[key], f"{path}/{key}")]
    if isinstance(written, list) and isinstance(read, list | tuple) and len(written) == len(read):
        return [each for at, item in enumerate(written) for each in lost(item, read[at], f"{path}/{at}")]
    return [] if (type(written), written) == (type(read), read) else [path]


def test_a_lost_key_value_or_item_is_noticed():
    written = {"a": 1, "b": [{"c": True}], "d": [1, 2], "e": 2}
    assert lost(written, {"b": [{"c": 1}], "d": [1], "e": 2, "new": 0}) == ["/a", "/b/0/c", "/d"]


@pytest.mark.parametrize("name", ["merged", "known-refusal", "not-run", "evidence"])
def test_a_report(name):
    written = stored(f"reports/{name}.json")
    read = {"own_cases": False} | as_json(load_report(SAMPLES / f"reports/{name}.json"))
    assert lost(written, read) == []


# The one result of known-refusal is a refusal. A run that compared no Dag is no success.
@pytest.mark.parametrize(("name", "status"), [("merged", 1), ("known-refusal", 2), ("not-run", 0)])
def test_a_report_gets_a_verdict(cli, name, status):
    ran = cli("report", "check", SAMPLES / f"reports/{name}.json")
    assert ran.status == status, ran.text


@pytest.mark.parametrize(
    "name", ["cases.yaml", "failures/case/input.yaml", "fuzz/fuzz_task_retries_wrong_number.yaml"]
)
def test_cases(name):
    assert lost(stored(name)["dags"], [case.entry for case in load_cases([SAMPLES / name])]) == []


@pytest.mark.parametrize("name", ["scenarios.yaml", "failures/scenario/input.yaml"])
def test_scenarios(name):
    read = scenarios_in([read_yaml(SAMPLES / name)])
    assert lost(stored(name)["scenarios"], [scenario.entry for scenario in read]) == []


@pytest.mark.parametrize("kind", ["case", "scenario"])
@pytest.mark.parametrize("side", ["expected", "actual"])
def test_the_output_of_a_failure(kind, side):
    name = f"failures/{kind}/{side}.json"
    assert lost(stored(name), read_json(SAMPLES / name)) == []


def test_diff_compares_the_outputs_of_a_failure(cli):
    ran = cli("diff", SAMPLES / "failures/case/expected.json", SAMPLES / "failures/case/actual.json")
    assert (ran.status, "task.retries" in ran.stdout) == (1, True), ran.text


def test_an_sdk_and_its_probe():
    sdk = read_sdk(SAMPLES / "sdk/sdk.yaml")
    assert lost(stored("sdk/sdk.yaml"), as_json(sdk)) == []

    probe = read_probe(sdk, BuiltSdk(Path(), {"checkout": "."}), None)
    assert lost(stored("sdk/probe.yaml"), as_json(probe)) == []


def test_a_manifest():
    written = stored("sdk/capabilities.yaml")
    manifest = read_manifest(SAMPLES / "sdk/capabilities.yaml", shipped_catalogues())
    claims = {}
    for row, claim in manifest.claims.items():
        name, _, mode = row.partition("/")
        claims.setdefault(name, {}).update({mode: as_json(claim)} if mode else as_json(claim))
    assert lost(written.pop("states") | written.pop("capabilities"), claims) == []
    assert written == {key: getattr(manifest, key) for key in written}


def test_a_catalogue():
    catalogue = read_catalogue(SAMPLES / "catalogue.yaml")
    groups = [
        as_json(group) | {"kind": group.rows[0].kind, "rows": {row.id: as_json(row) for row in group.rows}}
        for group in catalogue.groups
    ]
    assert lost(stored("catalogue.yaml"), {"gate": catalogue.gate, "groups": groups}) == []


def test_the_reasons_for_gaps_in_coverage(cli):
    ran = cli(
        "coverage",
        *("--cases", SAMPLES / "failures/scenario/input.yaml"),
        *("--reasons", SAMPLES / "coverage-reasons.yaml"),
        *("--catalogue", SAMPLES / "catalogue.yaml"),
    )
    lines = [" ".join(line.split()) for line in ran.stdout.splitlines()]
    for reasons in stored("coverage-reasons.yaml").values():
        for name, reason in reasons.items():
            assert any(name in line and reason in line for line in lines), ran.text


@pytest.mark.parametrize("name", ["by-hand", "accepted-cases", "accepted-scenarios"])
def test_known_differences(name):
    written = stored(f"known/{name}.yaml")["known_differences"]
    read = [
        {key: getattr(entry, key) for key in ("cases", "field", "at", "value", "reason", "link")}
        | {"absent": entry.value is ABSENT}
        for entry in read_known(SAMPLES / f"known/{name}.yaml")
    ]
    assert lost(written, read) == []


@pytest.mark.skipif(not shutil.which("go"), reason="go is not on PATH")
def test_the_fuzzer_knows_its_earlier_findings_and_keeps_them(cli, tmp_path):
    out = shutil.copytree(SAMPLES / "fuzz", tmp_path / "findings")
    (finding,) = (SAMPLES / "fuzz").glob("*.yaml")
    cli("fuzz", "--sdk", "example", "--examples", 1, "--seed", 1, "--out", out)
    assert [file.read_bytes() for file in (out / "earlier").iterdir()] == [finding.read_bytes()]
