import pytest
from click.testing import CliRunner

from harness.cli import cli as command_line
from harness.results.storage import save_report


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Run a report command in this process. A report among the arguments is saved, and its path given."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def word(index, argument):
        if not hasattr(argument, "results"):
            return str(argument)
        save_report(argument, tmp_path / f"{index}.json")
        return f"{index}.json"

    def ask(*arguments):
        words = [word(*each) for each in enumerate(arguments)]
        return CliRunner().invoke(command_line, ["report", *words], catch_exceptions=False)

    return ask
