"""When an SDK's set-up is kept, and when its digest stays the same."""

import os
from pathlib import Path

import pytest

from harness._support import cache
from harness.sdks.build import BuildError, build_sdk
from harness.sdks.definition import require_sdk, shipped_sdks
from harness.sdks.digests import sdk_digest, setup_digest
from tests.helpers.checkouts import write


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))


def built(folder, checkout=None):
    """The file called ``built`` that the SDK's set-up leaves."""
    return Path(build_sdk(require_sdk(str(folder)), checkout).placeholders["setup"], "built")


def test_a_set_up_with_known_inputs_runs_in_a_copy_and_again_only_after_a_change(tmp_path):
    definition = "inputs: [../src]\nsetup: [[sh, -c, 'cat own {folder}/../src/code > built']]"
    write(tmp_path, {"mine/sdk.yaml": definition, "mine/own": "a", "src/code": "1"})
    folder = tmp_path / "mine"

    first = built(folder)
    assert built(write(folder, {"known-differences.yaml": ""})) == first
    assert built(write(folder, {"own": "b"})).read_text() == "b1"
    write(tmp_path, {"src/code": "2"})
    assert (first.read_text(), built(folder).read_text()) == ("a1", "b2")
    assert not (folder / "built").exists()


@pytest.mark.parametrize(
    ("inputs", "script"),
    [
        ("", "cp $ELSEWHERE/code built"),
        ("inputs: ['{checkout}']", "cp $ELSEWHERE/code built"),
        ("inputs: []", "cp {folder}/../src/code built"),
        ("inputs: []", "cp {checkout}/code built"),
        ("inputs: []", "d={folder}/..; cp $d/src/code built"),
        ("inputs: []", "cp $(cut -d '>' -f 2 go.mod)/code built"),
    ],
)
def test_a_change_outside_the_folder_is_never_missed(tmp_path, monkeypatch, inputs, script):
    source = write(tmp_path / "src", {"code": "one"})
    monkeypatch.setenv("ELSEWHERE", str(source))
    folder = write(tmp_path / "mine", {"sdk.yaml": f'{inputs}\nsetup: [[sh, -c, "{script}"]]'})
    if "go.mod" in script:
        write(folder, {"go.mod": f"replace lib => {source}"})
    sdk = require_sdk(str(folder))
    before = sdk_digest(sdk, source)
    assert built(folder, source).read_text() == "one"

    write(source, {"code": "two"})

    assert built(folder, source).read_text() == "two"
    assert not before or sdk_digest(sdk, source) != before


def test_another_toolchain_sets_up_again_but_is_the_same_sdk(tmp_path, monkeypatch):
    compiler = write(tmp_path, {"bin/compile": "#!/bin/sh\necho old $COMPILE_FLAGS > built"}) / "bin/compile"
    compiler.chmod(0o755)
    monkeypatch.setenv("PATH", str(compiler.parent), prepend=os.pathsep)
    folder = write(tmp_path / "mine", {"sdk.yaml": "inputs: []\nsetup: [[compile]]"})
    before = sdk_digest(require_sdk(str(folder)), None)
    assert built(folder).read_text() == "old\n"

    compiler.write_text("#!/bin/sh\necho newer $COMPILE_FLAGS > built")
    assert built(folder).read_text() == "newer\n"
    monkeypatch.setenv("COMPILE_FLAGS", "fast")
    assert built(folder).read_text() == "newer fast\n"
    assert sdk_digest(require_sdk(str(folder)), None) == before != ""


def test_a_failed_set_up_is_not_remembered(tmp_path, monkeypatch):
    folder = write(tmp_path / "mine", {"sdk.yaml": "inputs: []\nsetup: [[sh, -c, 'touch $NAME']]"})
    monkeypatch.delenv("NAME", raising=False)
    with pytest.raises(BuildError, match="touch"):
        built(folder)

    monkeypatch.setenv("NAME", "built")

    assert built(folder).exists()


def test_set_up_follows_linked_folders_and_modes_but_no_link_to_nothing(tmp_path):
    folder = write(tmp_path / "mine", {"sdk.yaml": "inputs: []\nsetup: [[cp, -p, linked/source, built]]"})
    (folder / "linked").symlink_to(write(tmp_path / "elsewhere", {"source": "one"}))
    (folder / ".#lock").symlink_to("nothing")

    assert built(folder).read_text() == "one"
    write(tmp_path / "elsewhere", {"source": "two"})
    assert built(folder).read_text() == "two"
    (folder / "linked" / "source").chmod(0o755)
    assert built(folder).stat().st_mode & 0o100


@pytest.mark.parametrize(
    "definition", ["serializer: {command: [installed-somewhere]}", "inputs: []\npython_packages: [my-sdk>=1]"]
)
def test_an_sdk_of_unknown_source_has_no_digest(tmp_path, definition):
    assert sdk_digest(require_sdk(str(write(tmp_path, {"sdk.yaml": definition}))), None) == ""


def test_a_misspelt_input_stops_the_sdk(tmp_path):
    sdk = require_sdk(str(write(tmp_path, {"sdk.yaml": "inputs: [../scr]"})))

    assert sdk.needs(None) == ["../scr, which cannot be read: correct `inputs` in its sdk.yaml"]


def test_each_shipped_sdk_has_a_digest_and_keeps_its_set_up(checkout):
    assert [sdk.id for sdk in shipped_sdks() if not sdk_digest(sdk, checkout)] == []
    assert [sdk.id for sdk in shipped_sdks() if sdk.setup and not setup_digest(sdk, None)] == []
