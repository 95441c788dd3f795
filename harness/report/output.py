"""The ``--out`` folder: ``report.json``, ``junit.xml``, and the files of each failure."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from harness._support import cache
from harness._support.errors import HarnessError
from harness._support.files import digest, write_atomically
from harness.compare.difference import ABSENT
from harness.report.junit import render_junit
from harness.results.model import Errored, Failed, Report, Suite
from harness.results.storage import save_report

DEFAULT = Path("reports/latest")
#: It outlasts the report beside it: see ``run.last_run``.
LAST_RUN = "last-run.json"
_OF_THE_REPORT = ("report.json", "junit.xml", "report.html")
_OF_A_FAILURE = ("input.yaml", "expected.json", "actual.json", "messages.jsonl", "output.txt")


def output_folder(given: Path | None, default: Path) -> Path:
    """Make the folder that ``--out`` names, or else the default one."""
    folder = _location(given, default)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if given is None:  # It may lie in any repository, and is no part of that.
            (folder / ".gitignore").write_text("*\n")
    return folder


def _location(given: Path | None, default: Path) -> Path:
    """The default lies in the cache if the current folder is read-only."""
    return given or (default if os.access(".", os.W_OK) else cache.root() / default)


def report_folder(given: Path | None) -> Path:
    """Where a run with this ``--out`` keeps its report."""
    return _location(given, DEFAULT)


def discard_report(given: Path | None) -> None:
    """Remove the last run's report, so that a run which stops leaves nothing to be taken for its own."""
    folder = report_folder(given)
    with writing_to(folder):
        for name in _OF_THE_REPORT:
            (folder / name).unlink(missing_ok=True)


def open_folder(given: Path | None) -> Path:
    """A folder for a new report, with no file of an earlier one in it."""
    discard_report(given)
    folder = output_folder(given, DEFAULT)
    failures = [path for name in _OF_A_FAILURE for path in folder.glob(f"failures/*/*/{name}")]
    with writing_to(folder):
        for path in failures:
            path.unlink(missing_ok=True)
    for level in range(3):
        for parent in {path.parents[level] for path in failures}:
            with suppress(OSError):  # It holds something of the user's.
                parent.rmdir()
    return folder


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn a failure to write the ``--out`` folder into an error for the user."""
    try:
        yield
    except OSError as error:
        raise HarnessError(
            f"{folder}: cannot be written: {error.strerror}.", "Choose another with --out."
        ) from None


def write_folder(report: Report, folder: Path) -> None:
    """``report.json`` comes last, so a folder that has it is whole."""
    for result in report.results:
        if isinstance(result, Failed | Errored):
            _write_failure(result, folder / "failures" / file_name(result.sdk) / file_name(result.case))
    write_atomically(folder / "junit.xml", render_junit(report))
    save_report(report, folder / "report.json")


def file_name(name: str) -> str:
    """A name that is safe on any file system, and that no other id gets."""
    safe = re.sub(r"[^a-z0-9_.-]|^\.", "_", name.lower())[:100]
    return name if name and safe == name else f"{safe}-{digest(name)[:8]}"


def _write_failure(result: Failed | Errored, folder: Path) -> None:
    if result.artifacts:
        write_atomically(folder / "input.yaml", result.artifacts.input)
        for name, output in (
            ("expected.json", result.artifacts.expected),
            ("actual.json", result.artifacts.actual),
        ):
            if output is not ABSENT:
                # A Dag is keyed by its id, as the SDK contract has it, so that `diff` reads the file.
                keyed = {result.case: output} if result.suite is Suite.SERIALIZATION else output
                write_atomically(
                    folder / name, msgspec.json.format(msgspec.json.encode(keyed, order="sorted"))
                )
        if messages := result.artifacts.messages:
            write_atomically(folder / "messages.jsonl", msgspec.json.Encoder().encode_lines(messages))
    if result.output:
        write_atomically(folder / "output.txt", result.output)
