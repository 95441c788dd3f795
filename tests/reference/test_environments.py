"""Real uv, on tiny wheels in a folder that stands in for the package index."""

import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness._support import cache
from harness._support.errors import HarnessError
from harness.reference.environments import Environment, site_packages
from harness.reference.installer import InstalledPython, Installer
from harness.reference.process import copy_worker


def interpreter_with(requirement):
    return Environment(requirement, (requirement,)).python


@pytest.fixture
def publish(tmp_path, monkeypatch):
    (index := tmp_path / "wheels").mkdir()
    (tmp_path / "uv.toml").write_text(f"no-index = true\nfind-links = ['{index}']\n")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    # uv starts every Python on PATH to ask for its version.
    monkeypatch.setenv("PATH", str(Path(sys.executable).resolve().parent))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))

    def publish(name, *metadata):
        with zipfile.ZipFile(index / f"{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", "print('whole')")
            lines = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1", *metadata]
            wheel.writestr(f"{name}-1.dist-info/METADATA", "\n".join(lines))
            wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{name}-1.dist-info/RECORD", "")

    return publish


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda python: (site_packages(python) / "tiny.py").write_text(""),
        lambda python: next(site_packages(python).glob("__pycache__/tiny*")).write_text(""),
        lambda python: shutil.rmtree(site_packages(python)),
    ],
    ids=["no interpreter", "truncated module", "truncated bytecode", "no packages"],
)
def test_a_damaged_environment_is_installed_again(publish, damage):
    publish("tiny")
    damage(first := interpreter_with("tiny"))
    assert (second := interpreter_with("tiny")) != first
    assert subprocess.check_output([second, "-c", "import tiny"]) == b"whole\n"


@pytest.mark.parametrize("requires_python", ["<3.1", "!=3.*", ">=3.99"])
@pytest.mark.parametrize("named", ["apache_airflow_core", "provider"])
def test_without_a_python_that_fits_nothing_is_installed(publish, named, requires_python):
    publish("apache_airflow_core", f"Requires-Python: {requires_python}")
    publish("provider", "Requires-Dist: apache-airflow-core")
    with pytest.raises(HarnessError, match="uv python install") as raised:
        interpreter_with(named)
    assert f"needs Python {requires_python}" in raised.value.message
    assert not list(cache.root().glob("built/*/ready"))


def test_an_excluded_python_gives_way_to_another_on_the_machine(publish, monkeypatch):
    """The harness only believes that it runs on 3.99, so what uv finds is the interpreter of these tests."""
    publish("tiny", "Requires-Python: !=3.99.*")
    monkeypatch.setattr(platform, "python_version", lambda: "3.99.1")
    tried, really_try = [], Installer._try
    monkeypatch.setattr(Installer, "_try", lambda *given: tried.append(given[1]) or really_try(*given))

    python = interpreter_with("tiny")

    code = "import tiny, platform; print(platform.python_version())"
    whole, version = subprocess.check_output([python, "-c", code], text=True).split()
    assert [whole, *(str(each.version) for each in tried)] == ["whole", "3.99.1", version]


@pytest.mark.parametrize(
    ("version", "requires_python", "expected"),
    [
        ("3.15.2", "!=3.15.*,>=3.11", False),
        ("3.15.2", "!=3.15,>=3.10", False),
        ("3.15.0rc1", "<3.15", False),
        ("3.14.0rc1", ">=3.14", True),
        ("3.14.3", "!=3.15,>=3.10", True),
    ],
)
def test_which_python_is_excluded(version, requires_python, expected):
    assert InstalledPython(Path(), Version(version)).meets(SpecifierSet(requires_python)) is expected


def test_a_worker_gets_over_bytecode_that_was_cut_short(tmp_path):
    copy_worker(tmp_path)
    (tmp_path / "worker/echo.py").write_text("def echo(value):\n    return value\n")

    def ask():
        command = [sys.executable, "-E", "-m", "worker", "echo", "1"]
        return subprocess.check_output(command, cwd=tmp_path, input=b'["echo", 7]\n')

    assert ask() == b"7\n"
    [bytecode] = tmp_path.glob("worker/__pycache__/echo*")
    bytecode.write_bytes(bytecode.read_bytes()[:40])
    assert ask() == b"7\n"
