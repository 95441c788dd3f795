"""What ``diff`` found, as lines for a terminal."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from harness._support.formats import Json
from harness._support.terminal import Line, Styled, quote
from harness._support.text import abbreviate, pluralize, shorten
from harness.compare.difference import ABSENT, Difference
from harness.diff.dags import Dag, TaskOrigin
from harness.diff.model import Comparison, DagComparison, DagStatus, Presence
from harness.diff.sides import Side, SourceKind
from harness.diff.team_airflow import Setting, TeamAirflow
from harness.report.differences import brief_difference_lines, difference_lines
from harness.results.grouping import Occurrence

_SIDE_NAMES = ("left", "right")
#: A longer line of a value goes on in the next one. ``echo`` would cut it.
_MAX_WIDTH = 2000


def team_airflow_lines(team: TeamAirflow, settings: list[Setting]) -> Iterator[Line]:
    """What the parses took from the team's own Airflow. ``settings`` are those in force."""
    if team.interpreter:
        yield f"Python:    {team.interpreter}"
    texts = [f"{each.name} = {shorten(each.value)}  ({each.source})" for each in settings if each.is_airflows]
    if sections := sorted({f"[{each.section}]" for each in settings if not each.is_airflows}):
        texts.append(f"all of {', '.join(sections)}")
    if team.local_settings:
        texts.append(f"the cluster policies in {team.local_settings}")
    for index, text in enumerate(texts or ["Airflow's defaults"]):
        yield f"{'' if index else 'Settings:':11}{text}"


def side_lines(side: Side, default_queue: str) -> Iterator[Line]:
    """The Dags of one side alone, and whether Airflow accepts all of it."""
    yield f"Parsed:    {describe_side(side)}"
    for dag_id, dag in side.dags.items():
        fields = dag.serialized["dag"]
        facts = f"{pluralize(len(fields['tasks']), 'task')}, {_describe_schedule(fields['timetable'])}"
        yield "  ", Styled(shorten(dag_id), bold=True), f"  {facts}"
    yield from parse_lines(side)
    yield from _queue_lines(side, default_queue)
    yield ""
    accepted = f"Airflow accepts {pluralize(len(side.dags), 'Dag')}"
    if side.import_errors:
        yield Styled(f"{accepted}, and has {pluralize(len(side.import_errors), 'import error')}.", "red")
    else:
        yield Styled(f"{accepted}.", "green")


def comparison_lines(comparison: Comparison, default_queue: str) -> Iterator[Line]:
    """Both sides, their differences, and which Dags are the same."""

    def occurrences(part: Callable[[DagComparison], list[Difference]]) -> list[Occurrence]:
        paired = (dag for dag in comparison.dags if dag.presence is Presence.BOTH)
        return [Occurrence.of(str(dag.ids), each) for dag in paired for each in part(dag)]

    yield f"Left:      {describe_side(comparison.left)}"
    yield f"Right:     {describe_side(comparison.right)}"
    for side in comparison.sides:
        yield from parse_lines(side)
        yield from _queue_lines(side, default_queue)
    for title, found in (
        ("Comes with the language", occurrences(lambda dag: dag.nothing_to_check)),
        ("Comes from the version of Airflow", occurrences(lambda dag: dag.from_version)),
        ("Known differences", occurrences(lambda dag: dag.known)),
    ):
        if found:
            yield from heading(title, " (left / right; not counted)")
            yield from brief_difference_lines(found)
    if by_hand := occurrences(lambda dag: dag.by_hand):
        yield from heading("To check by hand", " (not counted)")
        yield from _in_full(by_hand)
    if counted := occurrences(lambda dag: dag.counted):
        yield from heading("Changes behaviour")
        yield from difference_lines(counted, _SIDE_NAMES, "Dag")
    yield ""
    yield from _summary(comparison)
    yield _last_line(comparison)


def describe_side(side: Side) -> str:
    """Such as ``dags (Dags folder, 2 Dags)``."""
    return f"{side.path} ({side.kind}, {pluralize(len(side.dags), 'Dag')})"


def _describe_schedule(timetable: Json) -> str:
    class_name = timetable["__type"].rpartition(".")[2]
    if class_name == "NullTimetable":
        return "no schedule"
    return shorten(str(timetable["__var"].get("expression", class_name)))


def heading(title: str, rest: str = "") -> list[Line]:
    """A blank line, and a title that ``rest`` follows in plain type."""
    return ["", (Styled(title, bold=True, underline=True), rest)]


def parse_lines(side: Side) -> Iterator[Line]:
    """What went wrong in a side's parses, and what they asked for."""
    if side.import_errors:
        yield from heading("Import errors", f" in {side.path}")
        for error in side.import_errors:
            yield from quote(error)
    for file, output in side.outputs.items():
        yield from heading("No Dag", f" in {file}, which logged")
        yield from quote(output)
    askers: dict[tuple[str, str, bool], list[str]] = {}
    for file, lookups in side.lookups.items():
        for each in lookups:
            askers.setdefault((each["kind"], each["name"], each["found"]), []).append(str(file))
    if askers:
        yield from heading("Variables and Connections", f" that {side.path} asked for")
    for (kind, name, found), files in sorted(askers.items()):
        state = Styled("set") if found else Styled("not set", "yellow")
        yield f"  {kind} {shorten(name)}: ", state, Styled(f"  {abbreviate(files, 3)}", dim=True)
    if not all(found for _, _, found in askers):
        yield "  Where one is not set, the Dag has the fallback. See --variables and AIRFLOW_CONN_*."


def _queue_lines(side: Side, default_queue: str) -> Iterator[Line]:
    if tasks := list(_ports_on_the_default_queue(side, default_queue)):
        yield from heading("On the default queue", f" in {side.path}: {abbreviate(tasks)}")
        yield "  Such a task fails, unless [sdk] queue_to_coordinator routes that queue to its language."


def _ports_on_the_default_queue(side: Side, default_queue: str) -> Iterator[str]:
    for dag_id, dag in side.dags.items():
        if dag.kind is SourceKind.SAVED:
            continue
        for task in Dag(dag, dag_id).tasks.values():
            is_on_default = task.options.get("queue", default_queue) == default_queue
            if task.origin is not TaskOrigin.PYTHON and is_on_default:
                yield f"{dag_id} > {task.id}"


def _in_full(occurrences: Sequence[Occurrence]) -> Iterator[Line]:
    """Every value, task by task, with nothing left out."""
    last_place = ""
    for occurrence in occurrences:
        difference = occurrence.difference
        if str(occurrence) != last_place:
            last_place = str(occurrence)
            yield Styled(f"  {last_place}", bold=True)
        for side, value in zip(_SIDE_NAMES, (difference.expected, difference.actual), strict=True):
            if value is not ABSENT:
                yield from _whole_value(f"    {difference.field} ({side})", value)


def _whole_value(label: str, value: Any) -> Iterator[Line]:
    text = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and "\n" in value:
        text = value
    elif len(text) <= _MAX_WIDTH:
        yield f"{label}  {text}"
        return
    yield label
    for line in text.split("\n"):
        for start in range(0, len(line) or 1, _MAX_WIDTH):
            yield f"      │ {line[start : start + _MAX_WIDTH]}"


def _summary(comparison: Comparison) -> Iterator[Line]:
    for status in DagStatus:
        if dag_ids := [str(dag.ids) for dag in comparison.with_status(status)]:
            label = f"{status.capitalize()}:"
            names = f"{pluralize(len(dag_ids), 'Dag')} ({abbreviate(dag_ids, 10)})"
            yield (
                Styled(f"{label:10}", "green" if status is DagStatus.SAME else "red", bold=True),
                f" {names}",
            )
    if comparison.with_status(DagStatus.NOT_PORTED) and comparison.with_status(DagStatus.ONLY_RIGHT):
        yield "--dag pairs two different ids."
    if comparison.incomplete:
        yield Styled("Unknown:", "red", bold=True), "   any Dag behind the import errors"
    for each in comparison.stale:
        entry = f"the known difference in {each.entry.field} of {each.name}"
        yield Styled("Stale:", "red", bold=True), f"     {entry} is no longer needed. Remove it."
    if unsure := [str(dag.ids) for dag in comparison.dags if dag.may_come_from_version]:
        yield f"Airflow's version may be the cause where the reference cannot parse: {abbreviate(unsure)}"
    if {comparison.left.kind, comparison.right.kind} != {SourceKind.SAVED}:
        yield "The code that the tasks run is not compared."


def _last_line(comparison: Comparison) -> str:
    counts = {status: len(comparison.with_status(status)) for status in DagStatus}
    dags = [
        f"{count:,} {status}"
        for status, count in counts.items()
        if count or status is not DagStatus.ONLY_RIGHT
    ]
    lookups = (each for side in comparison.sides for asked in side.lookups.values() for each in asked)
    not_set = {(each["kind"], each["name"]) for each in lookups if not each["found"]}
    others = {
        "known": sum(len(dag.known) for dag in comparison.dags),
        "from Airflow's version": sum(len(dag.from_version) for dag in comparison.dags),
        "not set among Variables and Connections": len(not_set),
    }
    by_hand = f"{sum(len(dag.by_hand) for dag in comparison.dags):,} to check by hand"
    rest = [by_hand, *(f"{count:,} {what}" for what, count in others.items() if count)]
    return f"{', '.join(dags)}; {', '.join(rest)}."
