"""Reading an ``sdk.yaml``."""

import codecs

import pytest

from harness._support.errors import HarnessError
from harness._support.files import DATA
from harness.sdks.definition import read_sdk, require_sdk
from tests.helpers.checkouts import write

SERIALIZER = "serializer:\n  command: [run]\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "1: the file: expected a mapping"),
        ("serialiser: {}", "1: unknown key 'serialiser'. Did you mean 'serializer'?"),
        ("serializer: {}", "1: serializer: the key 'command' is missing"),
        ("serializer:\n  command: go run .", "2: command: expected a list of words"),
        (
            "serializer:\n  command: [{python}]",
            "2: command: expected a word of text (put a number or a {place",
        ),
        ('serializer:\n  command: ["\\0"]', "2: command: expected a word of text"),
        (SERIALIZER + '  cwd: "a\\0"', "3: cwd: expected a path"),
        ('checkout:\n  folder: "\\0"', "2: folder: expected a path"),
        ("inputs: ../src", "1: inputs: expected a list of paths"),
        ("checkout:\n  folder: a\n  features: {file: b, pattern: c}", "3: put exactly one group in it"),
        ("id: my sdk", "1: id: expected a name made of letters"),
        (SERIALIZER + "  features: [brnch]", "3: unknown feature 'brnch'. Did you mean 'branch'?"),
        (
            SERIALIZER + "  limits:\n    task_per_dag: 1",
            "4: unknown limit 'task_per_dag'. Did you mean 'tasks_",
        ),
        (SERIALIZER + "  limits:\n    tasks_per_dag: true", "4: tasks_per_dag: expected a number."),
        (SERIALIZER + "  limits:\n    tasks_per_dag: -1", "4: tasks_per_dag: -1 is less than the minimum"),
        (SERIALIZER + "  limits:\n    null_options: 1", "4: null_options: expected true."),
        (SERIALIZER + "  crash_patterns:\n  - fine\n  - (", "5: not a regular expression"),
        (SERIALIZER + "  crash_patterns: ['a{99999999999}']", "3: not a regular expression"),
        ("checkout:\n  folder: a\n  schema_version: {file: b, pattern: c}", "3: put exactly one group in it"),
    ],
)
def test_a_mistake_is_shown_with_its_line(tmp_path, text, complaint):
    with pytest.raises(HarnessError) as raised:
        read_sdk(write(tmp_path, {"sdk.yaml": text}) / "sdk.yaml")

    assert f"sdk.yaml:{complaint}" in raised.value.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_means_the_same(tmp_path, encoding):
    text = (DATA / "sdks/java/sdk.yaml").read_text()
    (tmp_path / "sdk.yaml").write_bytes(codecs.encode(text.replace("\n", "\r\n"), encoding))

    assert read_sdk(tmp_path / "sdk.yaml").serializer == require_sdk("java").serializer


@pytest.mark.parametrize("name", ["..", "../sdk.yaml", "../../rust"])
def test_an_sdk_is_called_after_its_folder(tmp_path, monkeypatch, name):
    write(tmp_path, {"rust/sdk.yaml": SERIALIZER, "rust/src/main.rs": ""})
    monkeypatch.chdir(tmp_path / "rust" / "src")

    assert require_sdk(name).id == "rust"


def test_an_unknown_name_gets_a_suggestion(cli):
    ran = cli("run", "--sdk", "jav")

    assert ran.status == 2
    assert "Did you mean 'java'?" in ran.stderr


def test_a_python_package_whose_content_could_change_is_refused(cli, tmp_path):
    ran = cli("run", "--sdk", write(tmp_path / "mine", {"sdk.yaml": "python_packages: [/home/me/sdk]"}))
    assert (ran.status, "install a path or a URL with `build`" in ran.stderr) == (2, True)
