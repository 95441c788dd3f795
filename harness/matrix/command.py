"""The ``matrix`` command, once its inputs are read: print the text, write it, or check that it is there."""

from pathlib import Path

import click
from msgspec import Struct

from harness._support.terminal import echo
from harness.matrix import rendering, update_file, upstream_tables
from harness.matrix.build import join
from harness.matrix.evidence_file import render_evidence
from harness.matrix.inputs import MatrixInputs
from harness.results.model import Report


class Output(Struct, frozen=True):
    style: str
    short: bool
    #: Without one, the text is printed.
    file: Path | None
    #: The file is only compared, and not written.
    is_check: bool


def deliver_matrix(inputs: MatrixInputs, output: Output) -> bool:
    """False if a manifest is wrong, which leaves the file as it is, or if a check finds the file behind."""
    problems = [problem for sdk in inputs.report.sdks for problem in sdk.manifest_problems]
    echo(problems, err=True)
    if output.style == "text":
        echo(rendering.terminal_lines(join(inputs.report, inputs.catalogues), short=output.short))
    elif not output.file:
        _print(update_file.with_markers(_document(inputs, output), output.style))
    elif not problems:
        update = update_file.between_markers(output.file, _document(inputs, output), output.style)
        return update.carry_out(write=not output.is_check)
    return not problems


def deliver_evidence(report: Report, output: Output) -> bool:
    """False if a check finds the file behind."""
    text = render_evidence(report)
    if output.file:
        return update_file.of_evidence(output.file, text).carry_out(write=not output.is_check)
    _print(text)
    return True


def _document(inputs: MatrixInputs, output: Output) -> str:
    """Upstream's own table where the inputs call for one, and otherwise ours."""
    if not output.short and (table := upstream_tables.document(inputs, output.style)):
        return table
    return rendering.document(join(inputs.report, inputs.catalogues), output.style, short=output.short)


def _print(text: str) -> None:
    """As bytes, so that the locale has no say in them."""
    click.echo(text.encode(), nl=False)
