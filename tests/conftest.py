import shutil
import signal
from contextlib import chdir, nullcontext
from functools import partial

import pytest
from click.testing import CliRunner
from hypothesis import settings

from harness._support import cache
from harness.cli import cli as command_line
from harness.diff import command as diff_command
from harness.diff.client import DiffClient
from harness.reference.client import ReferenceClient, reply_cache
from harness.reference.select import DEFAULT_RELEASE, release
from tests.helpers import Ran, invoke
from tests.helpers.checkouts import MINIATURE
from tests.helpers.scripted import IDS, ScriptedSdk, simple

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and would hand that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cli(tmp_path):
    """Run sdk-conformance with the test's own folder as the current one."""
    return partial(invoke, cwd=tmp_path)


@pytest.fixture(scope="session")
def airflow():
    return release(DEFAULT_RELEASE)


@pytest.fixture(scope="session")
def airflow_package(airflow):
    """The folder of the reference's source."""
    (package,) = airflow.python.parents[1].glob("lib/*/site-packages/airflow")
    return package


@pytest.fixture(scope="session")
def reference(airflow):
    with ReferenceClient(airflow, reply_cache(airflow)) as reference:
        yield reference


@pytest.fixture(scope="session")
def diff_client(airflow):
    with DiffClient(airflow, timeout=120) as client:
        yield client


@pytest.fixture
def warm_cli(diff_client, reference, tmp_path, monkeypatch):
    """Like ``cli``, for `diff` and `portability`, but in this process and with the Airflow that is running.

    So the options and settings that shape a parse have no effect.
    """
    monkeypatch.setattr(diff_command.ParseOptions, "client", lambda _: nullcontext(diff_client))
    monkeypatch.setattr(diff_command, "_reference", lambda *_: nullcontext(reference))

    def run(*arguments):
        with chdir(tmp_path):
            result = CliRunner().invoke(command_line, list(map(str, arguments)), catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr, tmp_path)

    return run


@pytest.fixture
def sdk(tmp_path, reference):
    return ScriptedSdk(tmp_path, reference, list(map(simple, IDS)))


@pytest.fixture
def own_cache(tmp_path, airflow):
    """A cache with the environments of the real one, and no replies."""
    folder = tmp_path / "cache"
    folder.mkdir()
    (folder / "built").symlink_to(cache.root() / "built")
    return folder


@pytest.fixture
def checkout(tmp_path):
    """A copy of the miniature, at a path that a shell would trip over."""
    return shutil.copytree(MINIATURE, tmp_path / "my airflow's checkout")


@pytest.fixture
def cache_without_clones(tmp_path, monkeypatch, airflow):
    """A cache with no clones, which shares the usual one's Airflow and replies."""
    folder = tmp_path / "own cache"
    (folder / "built").mkdir(parents=True)
    (cache.root() / "replies").mkdir(exist_ok=True)
    for shared in (cache.root() / "replies", *cache.root().glob("built/python-*")):
        (folder / shared.relative_to(cache.root())).symlink_to(shared)
    monkeypatch.setenv(cache.VARIABLE, str(folder))
    return folder
