"""``init``"""

import subprocess

import pytest

from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.manifest import read_manifest
from harness.matrix.manifest_checks import manifest_mistakes
from harness.sdks.definition import read_sdk
from tests.helpers.checkouts import needs


def test_the_files_define_the_command_and_claim_nothing(cli, tmp_path):
    command = ("java", "-jar", 'it\'s "a": $b @@id #😀.jar', "1")
    assert cli("init", "007", "--", *command).status == 0
    sdk = read_sdk(tmp_path / "sdk.yaml")
    assert (sdk.id, sdk.serializer.command) == ("007", command)
    manifest = read_manifest(tmp_path / "capabilities.yaml", shipped_catalogues())
    assert {claim.supported for claim in manifest.claims.values()} == {False}
    assert manifest_mistakes(manifest.document, sdk, None) == []


@needs("actionlint")
def test_the_workflow_lies_at_the_root_and_names_no_host(cli, tmp_path):
    (tmp_path / ".git").mkdir()
    (folder := tmp_path / "my sdk").mkdir()
    cli("init", "mine", cwd=folder)
    [workflow] = (tmp_path / ".github" / "workflows").iterdir()
    assert 'working-directory: "my sdk"' in workflow.read_text()
    assert "://" not in workflow.read_text()
    linted = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


def test_it_overwrites_nothing(cli, tmp_path):
    (tmp_path / "capabilities.yaml").symlink_to("elsewhere")
    cli("init", "mine", "--", "first")
    assert cli("init", "mine", "--", "second").stdout.count("Kept") == 3
    assert cli("init", "other").status == 2
    assert read_sdk(tmp_path / "sdk.yaml").serializer.command == ("first",)
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("arguments", [["../up"], ["sdk.yaml"], ["mine", "stray"]])
def test_wrong_arguments_write_nothing(cli, tmp_path, arguments):
    assert cli("init", *arguments).status == 2
    assert list(tmp_path.iterdir()) == []
