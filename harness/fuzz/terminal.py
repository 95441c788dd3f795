"""What a run of the fuzzer covered and found, as lines for a terminal."""

from collections.abc import Iterator

from harness._support.terminal import Line, Styled, quote, table
from harness._support.text import abbreviate, pluralize, shorten
from harness.fuzz.findings import Finding, by_cause
from harness.fuzz.search import FaultSearch
from harness.fuzz.traits import ID, SHAPE, VALUE, TraitCounts
from harness.report.differences import value_lines
from harness.results.known import GENERATED_DAGS
from harness.results.model import WHOLE_DAG, Status, output_of

_MAX_WIDTH_OF_COUNTS = 99


def summary_lines(search: FaultSearch, rerun_command: str) -> Iterator[Line]:
    """The counts of traits, the findings by cause, and the totals."""
    findings = search.triage.findings
    if search.counts.dags:
        yield from ("", "Covered (number of Dags):", *_count_lines(search.counts))
    for reason, dags in search.excused.most_common():
        yield Styled("Known:", "yellow"), f" {shorten(reason)} ({pluralize(dags, 'Dag')})"
    for first, *related in by_cause(findings):
        yield from ("", *_finding_lines(first, search, indent=2))
        if related:
            yield "    Probably with the same cause:"
        for finding in related:
            yield from _finding_lines(finding, search, indent=6)
    yield from ("", *_total_lines(search))
    if findings:
        yield f"Reproduce:  {rerun_command}"


def _finding_lines(finding: Finding, search: FaultSearch, *, indent: int) -> Iterator[Line]:
    difference, result = finding.difference, finding.attempt.result
    tasks = pluralize(sum(len(case.dag["tasks"]) for case in finding.cases), "task")
    margin = " " * (indent + 2)
    yield (
        " " * indent,
        Styled(finding.title, "red", bold=True),
        f"  {search.folder.file_of(finding)} ({tasks})",
    )
    if difference.field != WHOLE_DAG:
        if difference.meaning:
            yield margin, Styled(shorten(difference.meaning, 400), italic=True)
        if difference.field != finding.symptom.field:
            yield margin, Styled(shorten(difference.field), dim=True)
        yield from value_lines(difference, ("Airflow", result.sdk), indent=indent + 4)
    yield from quote(output_of(result), indent=margin, keep=10)
    if finding.caveat:
        yield margin + finding.caveat
    for entry in search.tester.known:
        if entry.field == difference.field and entry.has_value_of(difference) and not entry.at:
            yield f"{margin}A known difference has this value in other cases: {shorten(entry.reason)}"
            yield f'{margin}To excuse it in every generated Dag, add "{GENERATED_DAGS}" to its `cases`.'
            break


def _count_lines(counts: TraitCounts) -> list[Line]:
    met, pairs = counts.pairs
    total = len(counts.options)
    options = f"{total - len(counts.never_set)} of {total}, and {met:,} of their {pairs:,} pairs"
    if counts.never_set:
        options += f"; never set: {abbreviate(counts.never_set, 8)}"
    rows = [("options", options)]
    for title, prefix in (("shapes", SHAPE), ("ids", ID), ("values", VALUE)):
        lines = _wrapped(_of_family(counts, prefix))
        rows += [("" if number else title, line) for number, line in enumerate(lines)]
    return table(rows, indent=2)


def _of_family(counts: TraitCounts, prefix: str) -> list[str]:
    """The traits of one family with their numbers of Dags, the commonest first."""
    commonest = sorted(counts.traits.items(), key=lambda item: (-item[1], item[0]))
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


def _total_lines(search: FaultSearch) -> Iterator[Line]:
    if unrequested := sorted(search.tester.splitter.unrequested):
        yield Styled(f"It wrote Dags that it was not given: {abbreviate(unrequested)}", "red")
    if search.left_out:
        yield f"Left out {pluralize(search.left_out, 'Dag')} like those that make a call fail."
    if slow := search.triage.slow_calls:
        yield f"{pluralize(slow, 'large call')} timed out, so later ones had fewer Dags (see --timeout)."
    if search.stopped_because:
        yield f"Stopped early, because {search.stopped_because}."
    colour = "green" if search.compared and search.status is not Status.DIFFERS else "red"
    speed = search.counts.dags / max(search.seconds, 0.01)
    yield (
        Styled(pluralize(len(search.triage.findings), "finding"), colour, bold=True),
        f" in {pluralize(search.counts.dags, 'Dag')}, {search.seconds:.1f} s, {speed:,.0f} Dags/s",
    )
