"""Commands beside an ``sdk.yaml``, and the SDK's own cases."""

import json
import subprocess
import sys

import pytest

from harness._support.errors import HarnessError
from harness.cases.dump import dump_cases
from harness.run.plan import RunOptions, make_plan
from harness.run.select_sdks import SdkOptions
from harness.sdks.definition import read_sdk
from harness.sdks.digests import setup_digest
from tests.helpers.scripted import simple


def define(folder, command=("true",), **keys):
    """An SDK with one case of its own, which is called `one`."""
    (folder / "cases").mkdir(parents=True)
    (folder / "cases" / "found.yaml").write_text(dump_cases([simple("one")]))
    definition = {"id": "mine", "serializer": {"command": command}} | keys
    (folder / "sdk.yaml").write_text(json.dumps(definition))
    return folder


def test_a_bare_run_tests_that_sdk_and_gives_it_the_only_column(cli, sdk, tmp_path):
    folder = define(tmp_path / "repository", sdk.command('task("one")["queue"] = "slow"'))
    cli("init", "mine", cwd=folder)
    ran = cli("run", "--cases", "cases", cwd=folder)
    assert (ran.status, [each["id"] for each in ran.report["sdks"]]) == (1, ["mine"])
    table = cli("matrix", "--short", cwd=folder).stdout
    assert "mine" in table
    assert "Java" not in table


def test_pytest_and_fuzz_take_that_sdk_too(cli, tmp_path):
    define(tmp_path, tools={"no-such-tool": "install it"})
    assert "The SDK mine cannot run here" in cli("fuzz").stderr
    command = [sys.executable, "-m", "pytest", "--conformance-only"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "The SDK mine cannot run here" in ran.stderr


def test_own_cases_run_beside_the_corpus_for_their_sdk_alone(tmp_path):
    plan = make_plan(RunOptions(SdkOptions([str(define(tmp_path)), "python"])))
    mine, python = ({case.id for case in plan.cases_of(each)} for each in plan.sdks)
    assert mine - python == {"one"}
    assert "core_one_task" in mine
    assert "one" in plan.scope.corpus


def test_an_own_case_cannot_take_an_id_of_the_corpus(tmp_path):
    (define(tmp_path) / "cases" / "copy.yaml").write_text(dump_cases([simple("core_one_task")]))
    with pytest.raises(HarnessError, match="core_one_task"):
        make_plan(RunOptions(SdkOptions([str(tmp_path)])))


def test_own_cases_are_no_part_of_the_setup_key_but_source_beside_them_is(tmp_path):
    sdk = read_sdk(define(tmp_path, inputs=[], setup=[["true"]]) / "sdk.yaml")
    before = setup_digest(sdk, None)
    (tmp_path / "cases" / "more.yaml").write_text(dump_cases([simple("two")]))
    assert setup_digest(sdk, None) == before
    (tmp_path / "cases" / "read.go").write_text("package cases")
    assert setup_digest(sdk, None) != before


def test_the_id_that_changed_prints_works_with_sdk(cli, sdk, tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    define(tmp_path / "tools", sdk.command())
    [name] = json.loads(cli("changed", "--all", "--sdk", "tools/sdk.yaml").stdout)
    assert cli("run", "--sdk", name, "--cases", "tools/cases").outcomes == {"one": "pass"}
