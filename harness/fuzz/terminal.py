"""What a run of the fuzzer covered and found, as lines for a terminal."""

from collections.abc import Iterator

from harness._support.terminal import Line, Styled, quote, table
from harness._support.text import abbreviate, pluralize, shorten
from harness.fuzz.findings import Finding, by_cause
from harness.fuzz.run import FuzzRun
from harness.fuzz.trait_counts import TraitCounts
from harness.fuzz.traits import ID, SHAPE, VALUE
from harness.report.differences import value_lines
from harness.results.known import GENERATED_DAGS
from harness.results.model import WHOLE_DAG, Status, output_of

_MAX_WIDTH_OF_COUNTS = 99


def summary_lines(run: FuzzRun, rerun_command: str) -> Iterator[Line]:
    findings = run.triage.findings
    if run.coverage.dags:
        yield from ("", "Covered (number of Dags):", *_coverage_lines(run.coverage))
    for reason, dags in run.excused.most_common():
        yield Styled("Known:", "yellow"), f" {shorten(reason)} ({pluralize(dags, 'Dag')})"
    for first, *related in by_cause(findings):
        yield from ("", *_finding_lines(first, run, indent=2))
        if related:
            yield "    Probably with the same cause:"
        for finding in related:
            yield from _finding_lines(finding, run, indent=6)
    yield from ("", *_total_lines(run))
    if findings:
        yield f"Reproduce:  {rerun_command}"


def _finding_lines(finding: Finding, run: FuzzRun, *, indent: int) -> Iterator[Line]:
    difference, result = finding.difference, finding.attempt.result
    tasks = pluralize(sum(len(case.dag["tasks"]) for case in finding.cases), "task")
    margin = " " * (indent + 2)
    yield " " * indent, Styled(finding.title, "red", bold=True), f"  {run.folder.file_of(finding)} ({tasks})"
    if difference.field != WHOLE_DAG:
        if difference.meaning:
            yield margin, Styled(shorten(difference.meaning, 400), italic=True)
        if difference.field != finding.symptom.field:
            yield margin, Styled(shorten(difference.field), dim=True)
        yield from value_lines(difference, ("Airflow", result.sdk), indent=indent + 4)
    yield from quote(output_of(result), indent=margin, keep=10)
    if finding.caveat:
        yield margin + finding.caveat
    for entry in run.runner.known:
        if entry.field == difference.field and entry.has_value_of(difference) and not entry.at:
            yield f"{margin}A known difference has this value in other cases: {shorten(entry.reason)}"
            yield f'{margin}To excuse it in every generated Dag, add "{GENERATED_DAGS}" to its `cases`.'
            break


def _coverage_lines(coverage: TraitCounts) -> list[Line]:
    met, pairs = coverage.pairs
    total = len(coverage.options)
    options = f"{total - len(coverage.never_set)} of {total}, and {met:,} of their {pairs:,} pairs"
    if coverage.never_set:
        options += f"; never set: {abbreviate(coverage.never_set, 8)}"
    rows = [("options", options)]
    for title, prefix in (("shapes", SHAPE), ("ids", ID), ("values", VALUE)):
        lines = _wrapped(_counts(coverage, prefix))
        rows += [("" if number else title, line) for number, line in enumerate(lines)]
    return table(rows, indent=2)


def _counts(coverage: TraitCounts, prefix: str) -> list[str]:
    """The traits of one family with their numbers of Dags, the commonest first."""
    commonest = sorted(coverage.traits.items(), key=lambda item: (-item[1], item[0]))
    return [
        f"{trait.removeprefix(prefix)} {dags:,}"
        for trait, dags in commonest
        if trait.startswith(prefix) and "=" not in trait  # Those with one exact value are too many to list.
    ]


def _wrapped(items: list[str]) -> list[str]:
    """The items with commas between them, on lines that never break inside an item."""
    lines = items[:1]
    for item in items[1:]:
        if len(f"{lines[-1]}, {item},") <= _MAX_WIDTH_OF_COUNTS:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(item)
    return lines


def _total_lines(run: FuzzRun) -> Iterator[Line]:
    if unrequested := sorted(run.runner.splitter.unrequested):
        yield Styled(f"It wrote Dags that it was not given: {abbreviate(unrequested)}", "red")
    if run.left_out:
        yield f"Left out {pluralize(run.left_out, 'Dag')} like those that make a call fail."
    if slow := run.triage.slow_calls:
        yield f"{pluralize(slow, 'large call')} timed out, so later ones had fewer Dags (see --timeout)."
    if run.stopped_because:
        yield f"Stopped early, because {run.stopped_because}."
    colour = "green" if run.compared and run.status is not Status.DIFFERS else "red"
    speed = run.coverage.dags / max(run.seconds, 0.01)
    yield (
        Styled(pluralize(len(run.triage.findings), "finding"), colour, bold=True),
        f" in {pluralize(run.coverage.dags, 'Dag')}, {run.seconds:.1f} s, {speed:,.0f} Dags/s",
    )
