import pytest

from harness.diff.compare import compare_sides
from harness.diff.sides import identify, read_side
from tests.diff.bundles import example_bundle
from tests.diff.sides import PORT


@pytest.fixture(scope="session")
def read(diff_client):
    return lambda path: read_side(identify(path), diff_client)


@pytest.fixture
def parse_with(diff_client, monkeypatch):
    """Change the surroundings of this test's parses, without another start of Airflow."""
    return lambda **given: monkeypatch.setattr(diff_client, "surroundings", diff_client.surroundings | given)


@pytest.fixture(scope="session")
def python(read, tmp_path_factory):
    """The side that a Python file with this text is."""

    def parse(text):
        path = tmp_path_factory.mktemp("dags") / "dag.py"
        path.write_text(text)
        return read(path)

    return parse


@pytest.fixture(scope="session")
def port(read, tmp_path_factory):
    return read(example_bundle(tmp_path_factory.mktemp("bundle") / "etl", PORT))


@pytest.fixture(scope="session")
def compare(diff_client, reference):
    return lambda left, right, *selected: compare_sides(left, right, selected, diff_client, reference)
