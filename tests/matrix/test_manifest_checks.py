"""A manifest against its SDK's source, its probe and Airflow."""

import pytest

from harness.matrix.manifest_checks import manifest_problems
from harness.sdks.definition import require_sdk, shipped_sdks
from tests.matrix.builders import BEGIN, END, SOURCES, checkout_with, manifest, write_yaml


@pytest.mark.parametrize("sdk", SOURCES)
def test_another_schema_version_in_the_source_fails_and_writes_nothing(cli, tmp_path, sdk):
    path = checkout_with(tmp_path / "airflow", sdk, "2027-02-28")
    (readme := tmp_path / "README.md").write_text(f"{BEGIN}\n{END}\n")
    ran = cli("matrix", "--manifest", path, "--write", readme)
    assert ran.status == 1
    assert f"{path}:3: supervisor_schema_version is 2026-10-30, but " in ran.stderr
    assert f"{SOURCES[sdk][0]} has 2027-02-28. " in ran.stderr
    assert readme.read_text() == f"{BEGIN}\n{END}\n"


@pytest.mark.parametrize(("sdk", "status"), [("go", 1), ("java", 0)])
def test_a_source_without_a_version_fails_where_upstream_fails_it(cli, tmp_path, sdk, status):
    assert cli("matrix", "--manifest", checkout_with(tmp_path, sdk, None)).status == status


def test_no_shipped_manifest_has_a_problem_even_beside_a_newer_source(tmp_path, airflow):
    checkout_with(tmp_path, "go", "2027-02-28").unlink()
    assert [each for sdk in shipped_sdks() for each in manifest_problems(sdk, tmp_path, airflow)] == []


@pytest.mark.parametrize(
    ("changes", "probe", "said"),
    [
        ({"sdk": "go"}, "2026-10-30", ":1: sdk is go, but this is the manifest of rust."),
        ({}, "2026-06-16", "probe.yaml has 2026-06-16."),
        ({"min_airflow_version": "3.3"}, "2026-10-30", ":3: supervisor_schema_version is 2026-10-30, which"),
        ({"min_airflow_version": "latest"}, "2026-10-30", ":2: min_airflow_version is 'latest'."),
    ],
)
def test_a_run_and_the_matrix_find_the_same_problem(cli, tmp_path, airflow, changes, probe, said):
    folder = tmp_path / "rust"
    path = write_yaml(folder / "capabilities.yaml", manifest() | changes)
    write_yaml(folder / "sdk.yaml", {"serializer": {"command": ["true"]}})
    write_yaml(folder / "probe.yaml", {"command": ["true"], "supervisor_schema_version": probe})
    [problem] = manifest_problems(require_sdk(str(folder)), None, airflow)
    assert said in problem
    ran = cli("matrix", "--manifest", path)
    assert (ran.status, ran.stderr) == (1, f"{problem}\n")
