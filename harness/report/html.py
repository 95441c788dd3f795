"""A report as one self-contained page.

The verdict and the matrix are written out here. Causes and results travel as JSON, and the page's script
builds only those that are looked at.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from harness._support.errors import HarnessError
from harness._support.files import write_atomically
from harness._support.text import escape_control, pluralize
from harness.matrix.build import Column, Matrix, join
from harness.matrix.catalogue import catalogues_for
from harness.matrix.notes import basis, notes_on, score
from harness.report.page_data import page_data
from harness.results.model import Outcome, Report, Status, unconfirmed_results
from harness.results.storage import load_report, report_file
from harness.results.verdict import status_of_sdk

_PAGE = Path(__file__).with_name("page")
_STYLES = ("base", "causes", "matrix", "results", "picture")
#: The script's first module. It imports the others.
_MAIN = "main.js"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


class _SdkSummary(msgspec.Struct, frozen=True):
    column: Column
    #: None if it did not run.
    status: Status | None
    #: How many cases had each outcome, of those that occur.
    counts: dict[Outcome, int]


def write_page(path: Path, out: Path | None, catalogue: Path | None) -> Path:
    """Write the page of a saved report, and return its path. ``out`` may be a file or a folder."""
    source = report_file(path)
    page = out or source.with_suffix(".html")
    if out and out.is_dir():
        page = out / "report.html"
    if page.resolve() == source.resolve():
        raise HarnessError(f"{page}: is the report itself.", "Give another --out.")
    write_atomically(page, render_html(load_report(source), catalogue))
    return page


def render_html(report: Report, catalogue: Path | None = None) -> str:
    matrix = join(report, catalogues_for(catalogue))
    templates = Environment(
        loader=FileSystemLoader(_PAGE),
        autoescape=True,
        finalize=_without_control,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html.jinja").render(
        report=report,
        matrix=matrix,
        basis=basis(matrix),
        notes=list(notes_on(matrix)),
        summaries=list(_summaries(matrix)),
        score=score,
        unconfirmed_results=unconfirmed_results,
        pluralize=pluralize,
        style=Markup("".join((_PAGE / f"{name}.css").read_text("utf-8") for name in _STYLES)),
        script=Markup("\n".join(_modules(_MAIN, set()))),
        data=_script_safe(page_data(matrix)),
    )


def _summaries(matrix: Matrix) -> Iterator[_SdkSummary]:
    for column in matrix.columns:
        own = matrix.report.results_of(column.sdk.id)
        counts = Counter(result.outcome for result in own)
        status = status_of_sdk(column.sdk, own) if own or column.sdk.manifest_problems else None
        yield _SdkSummary(column, status, {each: counts[each] for each in Outcome if counts[each]})


def _modules(name: str, seen: set[str]) -> Iterator[str]:
    """A module after those that it imports, each once and without its imports. They then share one scope."""
    if name not in seen:
        seen.add(name)
        source = (_PAGE / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            yield from _modules(imported, seen)
        yield _IMPORT.sub("", source)


def _without_control(value: object) -> object:
    return escape_control(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _script_safe(data: object) -> Markup:
    """JSON in which nothing can end the element that holds it."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))
