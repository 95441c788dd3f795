import pytest

from harness import cache
from tests.support.scripted import ScriptedSdk, simple

IDS = ["one", "two", "three", "four", "five", "six"]


@pytest.fixture
def sdk(tmp_path, oracle):
    return ScriptedSdk(tmp_path, oracle, list(map(simple, IDS)))


@pytest.fixture
def own_cache(tmp_path, airflow):
    """A cache with the environments of the real one, and no answers."""
    folder = tmp_path / "cache"
    folder.mkdir()
    (folder / "built").symlink_to(cache.root() / "built")
    return folder
