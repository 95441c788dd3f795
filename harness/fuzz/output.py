"""The ``--out`` folder: a case file for each finding of this run, beside whatever the user keeps there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from harness._support.files import digest, write_atomically
from harness._support.terminal import plain, quote
from harness._support.text import shorten
from harness.cases.dump import dump_cases
from harness.compare.difference import ABSENT
from harness.fuzz.findings import Finding
from harness.report.differences import describe
from harness.report.output import output_folder, writing_to
from harness.results.grouping import Occurrence
from harness.results.known import KnownDifference
from harness.results.model import WHOLE_DAG, output_of
from harness.results.symptoms import Change

DEFAULT_OUT = Path("reports/fuzz")
#: Lists the digests of the files that were written here. Any other file is the user's.
_LEDGER = ".findings"


class FindingsFolder:
    """Names the findings and writes their files."""

    def __init__(self, given: Path | None, known: Iterable[KnownDifference] = ()) -> None:
        """Unedited findings of the last run are moved aside, so that none is taken for a new one."""
        self.path = path = output_folder(given, DEFAULT_OUT)
        #: Where those go, and how many they were.
        self.earlier = path / "earlier"
        self.moved = 0
        #: Names that no new finding may have. Under the id of a known case, `run` might excuse another fault.
        self._taken = {case for entry in known for case in entry.cases}
        self._written: dict[Path, str] = {}
        with writing_to(path):
            self._move_earlier_findings()
            write_atomically(path / _LEDGER, "")

    def new_name(self, occurrence: Occurrence) -> str:
        """A name for a finding's file and Dag, such as ``fuzz_task_retries_missing``."""
        symptom, actual = occurrence.symptom, occurrence.difference.actual
        if symptom.field == WHOLE_DAG:
            text = f"Dag {'not written' if actual is ABSENT else actual}"
        else:
            text = f"{symptom.field} {'wrong' if symptom.change is Change.OTHER else symptom.change.name}"
        stem = "_".join(["fuzz", *re.findall("[a-z]+", text.lower())])[:65]
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def file_of(self, finding: Finding) -> Path:
        return self.path / f"{finding.name}.yaml"

    def save(self, findings: Sequence[Finding]) -> None:
        """Write the file of each finding that is new or has changed."""
        wanted = {self.file_of(finding): _file_text(finding) for finding in findings}
        # The ledger comes first and lists both texts, so that it is right wherever the run is stopped.
        lines = {_ledger_line(file, text) for file, text in (*self._written.items(), *wanted.items())}
        write_atomically(self.path / _LEDGER, "".join(f"{line}\n" for line in sorted(lines)))
        for file, text in wanted.items():
            if self._written.get(file) != text:
                write_atomically(file, text)
        self._written = wanted

    def _move_earlier_findings(self) -> None:
        ledger = _read(self.path / _LEDGER).splitlines()
        for file in sorted(self.path.glob("*.y*ml")):
            text = _read(file)
            if _ledger_line(file, text) in ledger:
                self.earlier.mkdir(exist_ok=True)
                file.replace(self.earlier / f"{file.stem}-{digest(text)[:8]}.yaml.old")
                self.moved += 1
            else:
                self._taken.add(file.stem.lower())
                self._taken.update(re.findall(r"fuzz_\w+", text))


def _read(file: Path) -> str:
    with suppress(FileNotFoundError, IsADirectoryError):
        return file.read_text("utf-8", errors="replace")
    return ""


def _ledger_line(file: Path, text: str) -> str:
    return f"{digest(text)} {file.name}"


def _file_text(finding: Finding) -> str:
    comment = plain(f"# {line}" for line in _comment_lines(finding))
    return f"{comment}\n{dump_cases(case.entry for case in finding.cases)}"


def _comment_lines(finding: Finding) -> Iterator[str]:
    result = finding.attempt.result
    yield f"Found by fuzzing {result.sdk}."
    yield finding.title if finding.symptom.field == WHOLE_DAG else shorten(describe(finding.difference), 600)
    yield from quote(output_of(result), indent="", keep=6)
    if finding.caveat:
        yield finding.caveat
