"""Which supervisor schema versions an Airflow knows, against the real releases."""

import subprocess
import sys

import pytest
from uv import find_uv_bin

from harness.matrix import supervisor_schemas
from harness.matrix.manifest_checks import manifest_problems
from harness.matrix.supervisor_schemas import KNOWN_TO_RELEASE, known_to, parse_release, versions_in
from harness.reference.environments import site_packages
from harness.reference.variables import isolated
from harness.sdks.definition import Sdk
from tests.matrix.builders import manifest, write_yaml

VERSIONS = "airflow/sdk/execution_time/schema/versions/__init__.py"
ASK_AIRFLOW = """
from airflow.sdk.execution_time.schema.versions import get_bundle
print(*sorted(version.value for version in get_bundle().versions))
"""


@pytest.fixture
def problems(tmp_path, airflow):
    def problems(minimum, version, checkout=None):
        data = manifest(min_airflow_version=minimum, supervisor_schema_version=version)
        write_yaml(tmp_path / "capabilities.yaml", data)
        return manifest_problems(Sdk("rust", "Rust", tmp_path), checkout, airflow)

    return problems


@pytest.mark.parametrize("release", [(3, 2, 2), *KNOWN_TO_RELEASE], ids=str)
def test_each_release_knows_what_its_task_sdk_lists(release, tmp_path):
    _, minor, patch = release
    install = [find_uv_bin(), "pip", "install", "--python", sys.executable, "--no-deps", "--target", tmp_path]
    subprocess.run([*install, f"apache-airflow-task-sdk==1.{minor}.{patch}"], check=True)
    assert (tmp_path / "airflow/sdk/execution_time").is_dir()
    assert versions_in(tmp_path) == known_to(release, None, None)


def test_the_source_is_read_as_airflow_itself_reads_it(airflow, tmp_path, monkeypatch):
    printed = subprocess.check_output([airflow.python, "-c", ASK_AIRFLOW], env=isolated(tmp_path), text=True)
    release = parse_release(airflow.version)
    monkeypatch.delitem(supervisor_schemas.KNOWN_TO_RELEASE, release)
    assert known_to(release, None, airflow) == printed.splitlines()[-1].split()


@pytest.mark.parametrize(
    ("minimum", "version", "is_wrong"),
    [
        ("3.4", "2026-10-30", False),
        ("3.4.1", "2026-12-01", False),
        ("3.4.0", "2026-12-01", True),
        ("3.4.0", "2027-02-28", True),
        ("3.4.1", "2026-10-31", True),
        ("3.2.2", "2026-06-16", True),
        ("3.5.0", "2027-02-28", False),
        ("3.10", "2027-02-28", False),
        ("3.5.0", "1999-01-01", True),
        ("3.5.0", "latest", True),
    ],
)
def test_the_minimum_airflow_must_know_the_version(problems, minimum, version, is_wrong):
    assert len(problems(minimum, version)) == is_wrong


def test_a_checkout_says_what_its_own_release_knows_and_no_other(problems, tmp_path, airflow):
    newer = (site_packages(airflow.python) / VERSIONS).read_text().replace('"2026-12-01"', '"2027-02-28"')
    files = {
        f"task-sdk/src/{VERSIONS}": newer,
        "airflow-core/src/airflow/__init__.py": '__version__ = "3.5.0"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert problems("3.5.0", "2027-02-28", tmp_path) == problems("3.6.0", "2027-06-30", tmp_path) == []
    [problem] = problems("3.5.0", "2027-06-30", tmp_path)
    assert "it knows 2026-06-16, 2026-10-30, 2027-02-28." in problem
