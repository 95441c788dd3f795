"""Finding and reading manifests, and the mistakes in them."""

import pytest

from harness._support.errors import InvalidFileError
from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.manifest import claims_of, read_manifest
from harness.sdks.definition import Sdk, require_sdk
from tests.helpers import ROOT
from tests.matrix.builders import cells, checkout_with, manifest, write_yaml


@pytest.mark.parametrize("path", sorted(ROOT.glob("sdks/*/capabilities.yaml")), ids=lambda p: p.parent.name)
def test_each_shipped_manifest_is_valid_and_names_its_sdk(path):
    assert read_manifest(path, shipped_catalogues()).sdk == path.parent.name


def test_every_mistake_of_every_manifest_is_reported_with_its_line(cli, tmp_path):
    faulty = {
        "failed": {"supported": "maybe"},
        "skipped": {"supported": False, "since": "3.3.9"},
        "removed": {"supported": True, "note": None},
        "listeners": {"supported": True, "notes": "x"},
        "dag-args": {"supported": True, "sdk_version": "7"},
    }
    data = manifest(entries=faulty, supported=False)
    data["capabilities"]["task-loging"] = data["capabilities"].pop("task-logging")
    path = write_yaml(tmp_path / "one.yaml", data)
    path.write_text(path.read_text().replace("'2026-10-30'", "2026-10-30"))
    other = write_yaml(tmp_path / "two.yaml", ["not", "a", "mapping"])
    ran = cli("matrix", "--manifest", "one.yaml", "--manifest", other.name, "--format", "rst")
    assert (ran.status, ran.stdout) == (2, "")
    lines = path.read_text().splitlines()
    for written, offset, said in [
        ("2026-10-30", 1, "Put it in quotes"),
        ("maybe", 1, "true or false"),
        ("3.3.9", 1, "can have no since"),
        ("note: null", 1, "expected text"),
        ("notes:", 1, "Did you mean 'note'"),
        ("dag-args:", 2, "while dag-definition-authoring is not"),
        ("task-loging", 1, "Did you mean 'task-logging'"),
        ("capabilities:", 1, "'task-logging' is missing"),
    ]:
        number = next(index for index, line in enumerate(lines) if written in line) + offset
        assert any(f"one.yaml:{number}: " in line and said in line for line in ran.stderr.splitlines()), said
    assert "two.yaml:1: " in ran.stderr


@pytest.mark.parametrize("entry", [None, True, [], {}, {"supported": {}}, {"supported": {"supported": 1}}])
@pytest.mark.parametrize("name", ["dag-args", "mapped-tasks"])
def test_an_entry_of_any_other_shape_is_a_mistake_for_the_matrix_and_for_a_run(tmp_path, name, entry):
    data = manifest()
    data["capabilities"][name] = entry
    path = write_yaml(tmp_path / "capabilities.yaml", data)
    with pytest.raises(InvalidFileError):
        read_manifest(path, shipped_catalogues())
    with pytest.raises(InvalidFileError):
        claims_of(Sdk("rust", "Rust", tmp_path), None)


def test_a_manifest_must_be_the_only_one_of_the_sdk_whose_folder_holds_it(cli, tmp_path):
    paths = [
        write_yaml(tmp_path / folder / "capabilities.yaml", manifest("ts")) for folder in ("a", "go-sdk")
    ]
    ran = cli("matrix", "--manifest", paths[0], "--manifest", paths[1], "--format", "rst")
    assert ran.status == 2
    assert "is not the SDK of the folder go-sdk" in ran.stderr
    assert f"is the SDK of {paths[0]} too" in ran.stderr


def test_a_checkouts_manifest_takes_the_place_of_ours(cli, tmp_path):
    checkout_with(tmp_path, "go", "2026-10-30", entries={"task-group": {"supported": False}})
    ran = cli("matrix")
    go, java = cells(ran.stdout, "Go"), cells(ran.stdout, "Java")
    assert ran.status == 0
    assert (go["dag-params"], go["task-group"]) == ("claimed, not run", "unsupported")
    assert (java["dag-params"], java["task-group"]) == ("unsupported", "claimed, not run")


def test_a_new_key_stops_a_run_only_in_a_manifest_of_ones_own(tmp_path):
    entries = {"dag-args": {"supported": False, "tracked_in": "x"}}
    path = checkout_with(tmp_path, "go", None, entries=entries, max_airflow_version="4")
    assert claims_of(require_sdk("go"), tmp_path)["dag-args"] is False
    with pytest.raises(InvalidFileError):
        claims_of(Sdk("go", "Go", path.parent), None)
