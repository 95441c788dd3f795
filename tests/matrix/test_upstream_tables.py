"""Upstream's tables, byte for byte."""

import re

import pytest
import yaml

from harness.matrix.catalogue import SHIPPED, shipped_catalogues
from harness.matrix.manifest import read_manifest
from tests.helpers import ROOT, UPSTREAM, needs_upstream
from tests.matrix.builders import B, C, manifest, write_yaml


def published(sdk):
    return (UPSTREAM / f"{sdk}-sdk" / "matrix.md").read_bytes().decode()


def entries_of(table):
    """The claims that a published table shows, by the id of the row."""
    entries = {}
    for line in re.findall(r"^\| (?:state|capability): `(.*) \|$", table, re.MULTILINE):
        name, tier, mark, since, release, note = line.split(" | ")
        name = name.rstrip("`")
        if name in ("mapped-tasks", "asset-inlets-outlets", "task-callbacks"):
            name += "/dag-definition" if "†" in tier else "/stub-task-handler"
        versions = {"since": since, "sdk_version": release} if mark == "✓" else {}
        entries[name] = {"supported": mark == "✓", "note": note, **versions}
    return entries


@needs_upstream
@pytest.mark.parametrize("sdk", ["go", "ts"])
def test_upstreams_manifest_gives_its_published_table(cli, sdk):
    ran = cli("matrix", "--manifest", UPSTREAM / f"{sdk}-sdk" / "capabilities.yaml", env={"LC_ALL": "C"})
    assert (ran.status, ran.stdout, ran.stderr) == (0, published(sdk), "")


@needs_upstream
def test_the_java_table_comes_back_from_the_manifest_that_it_implies(cli, tmp_path):
    path = write_yaml(tmp_path / "java.yaml", manifest("java", entries_of(published("java"))))
    assert cli("matrix", "--manifest", path).stdout == published("java")


@needs_upstream
def test_generation_c_manifests_give_the_consolidated_table(cli, tmp_path):
    shipped = {"supported": True, "since": "3.5.0", "sdk_version": "1.0.0"}
    versions = {"min_airflow_version": "3.5.0", "supervisor_schema_version": "2027-02-28"}
    flags = []
    for sdk in ("go", "java", "ts"):
        added = ["custom-xcom-backend", *(["asset-state-store"] if sdk == "java" else [])]
        entries = entries_of(published(sdk)) | {name: dict(shipped) for name in added}
        flags += ["--manifest", write_yaml(tmp_path / sdk, manifest(sdk, entries, catalogue=C, **versions))]
    expected = (UPSTREAM / "consolidated-matrix.rst").read_bytes().decode()
    assert cli("matrix", *flags, "--format", "rst").stdout == expected


@needs_upstream
@pytest.mark.parametrize("sdk", ["go", "java", "ts"])
def test_our_manifests_claim_what_upstream_published(sdk):
    ours = read_manifest(ROOT / "sdks" / sdk / "capabilities.yaml", shipped_catalogues())
    theirs = {name: entry["supported"] for name, entry in entries_of(published(sdk)).items()}
    assert {name: claim.supported for name, claim in ours.claims.items()} == theirs


def test_a_shut_gate_reads_not_applicable_and_a_note_stays_in_its_cell(cli, tmp_path):
    entries = {"success": {"supported": True, "note": "a | b\nc\x1b[2J\n"}}
    path = write_yaml(tmp_path / "m.yaml", manifest("zig", entries, supported=False))
    lines = cli("matrix", "--manifest", path).stdout.replace("\N{EN DASH}", "-").splitlines()
    assert "| state: `success` | MUST | ✓ | - | - | a \\| b c\\u001b[2J |" in lines
    assert "| capability: `mapped-tasks` | MAY † | n/a | - | - |  |" in lines
    assert "| capability: `mapped-tasks` | MAY | ✗ | - | - |  |" in lines


def test_an_older_manifest_has_published_nothing_on_a_newer_row(cli, tmp_path):
    old = write_yaml(tmp_path / "old.yaml", manifest("zig", catalogue=B))
    new = write_yaml(tmp_path / "new.yaml", manifest("go", catalogue=C))
    text = cli("matrix", "--manifest", old, "--manifest", new, "--format", "rst").stdout
    assert "   :widths: 30 15 15\n\n   * - Version\n     - zig\n     - Go\n" in text
    assert "   * - ``custom-xcom-backend`` (MAY)\n     - n/p\n     - ✓\n" in text


def test_a_new_row_has_no_tier_until_a_catalogue_gives_one(cli, tmp_path):
    catalogue = yaml.safe_load((SHIPPED / "C.yaml").read_bytes())
    catalogue["groups"][2]["rows"]["timetable"] = {"tier": "MAY", "gated": True}
    data = manifest(catalogue=C)
    data["capabilities"]["timetable"] = {"supported": True}
    flags = ["matrix", "--manifest", write_yaml(tmp_path / "m.yaml", data)]
    without = cli(*flags)
    assert without.status == 0
    assert "| **New rows** |  |  |  |  |  |\n| capability: `timetable` | new | ✓ |" in without.stdout
    ran = cli(*flags, "--catalogue", write_yaml(tmp_path / "D.yaml", catalogue))
    assert "| capability: `timetable` | MAY † | ✓ |" in ran.stdout
