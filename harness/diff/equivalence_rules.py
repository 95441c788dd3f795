"""What a Python file and a bundle may store differently. These rules do not apply to two saved outputs.

A rule drops a difference only if Airflow treats both forms alike. Otherwise it has the difference shown.
A table in ``docs/diff.md`` is generated from ``EQUIVALENCE_RULES``; a rule's docstring is its reason.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from harness._support.formats import Json
from harness.compare.difference import same
from harness.compare.rules import RUN_RULES, TRIGGER, CaseContext, DagPair, Rule
from harness.diff import arguments
from harness.diff.dags import TRIGGER_DEFAULTS, Dag, DagOrTask, Task, TaskOrigin
from harness.diff.pair import DiffPair, mark_language_specific, task_fields

#: How a template field begins once Airflow has cut it short.
_CUT_SHORT = "Truncated. "
#: The keys whose lists Airflow reads as sets.
_SET_KEYS = {
    "dag": ("allowed_run_types", "dag_dependencies", "tags"),
    "task": ("allowed_states", "downstream_task_ids", "failed_states"),
}
_GROUP_EDGE_KEYS = ("downstream_group_ids", "downstream_task_ids", "upstream_group_ids", "upstream_task_ids")
_DATE_KEYS = ("start_date", "end_date")
_PRECISE_DATE = re.compile(r"[\d-]{10}[ T][\d:]{8}\.\d{6}([+-][\d:]+)?")
_SET_FIELDS = tuple(f"{part}.{key}" for part, keys in _SET_KEYS.items() for key in keys)


def _bundle_name(pair: DiffPair) -> None:
    """Airflow writes here which of your Dag folders holds the file."""
    for dag in pair.dags:
        dag.fields.pop("bundle_name", None)


def _queue(pair: DiffPair) -> None:
    """Airflow picks a task's language by its queue, so a port must leave Python's default queue, and so must
    its trigger task. The new queue is shown. A queue that the Python task names counts."""
    for task, port in pair.ported_tasks():
        default = pair.client.team.default_queue
        is_on_default = task.origin is TaskOrigin.PYTHON and task.options.get("queue", default) == default
        if is_on_default and "queue" in port.options:
            port.language_specific["queue"] = port.options["queue"]
            task.options["queue"] = port.options["queue"]


def _task_defaults(pair: DiffPair) -> None:
    """Python writes the task defaults of your settings once, in `client_defaults`. A port may write them on
    each task, as in `run`."""
    [as_in_run] = (rule for rule in RUN_RULES if rule.name == "client-defaults")
    for python, port in (pair.dags, pair.dags[::-1]):
        if python.is_python and not port.is_python:
            as_in_run.apply(DagPair(python.indexed, port.indexed, {}, {}, CaseContext()))


def _dates_from_the_clock(pair: DiffPair) -> None:
    """A date from `now()` is another at each parse. Two dates agree if they are as far apart as the two
    parses were, and neither is a whole minute. So yesterday differs from today. In an argument or a template
    field, both must have microseconds."""
    parts: list[tuple[DagOrTask, DagOrTask]] = [pair.dags, *pair.matched_tasks()]
    for left, right in parts:
        for key in _DATE_KEYS:
            if pair.moved_with_the_clock(left.fields.get(key), right.fields.get(key)):
                mark_language_specific([key], left, right)
        templates = left.template_fields if isinstance(left, Task) else []
        for key in ("default_args", "partial_kwargs", "_arg_bindings", *templates):
            if key in left.fields and key in right.fields:
                right.fields[key] = _with_clock_dates_of(left.fields[key], right.fields[key], pair)


def _with_clock_dates_of(left: Any, right: Any, pair: DiffPair) -> Any:
    """The right value, with the left one's date wherever both come from the clock."""
    if pair.moved_with_the_clock(_timestamp_of(left), _timestamp_of(right)):
        return left
    if isinstance(left, dict) and isinstance(right, dict):
        return {key: _with_clock_dates_of(left.get(key), value, pair) for key, value in right.items()}
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        return [_with_clock_dates_of(*items, pair) for items in zip(left, right, strict=True)]
    return right


def _timestamp_of(value: object) -> object:
    """That of a serialized date, or of a date with microseconds as a template field holds it."""
    match value:
        case {"__type": "datetime", "__var": timestamp}:
            return timestamp
        case str(text) if _PRECISE_DATE.fullmatch(text):
            with suppress(ValueError, OverflowError):
                return datetime.fromisoformat(text).timestamp()
    return None


def _group_edges(pair: DiffPair) -> None:
    """An edge to a group stands for edges to its tasks, and those are compared. The group's own record of it
    only changes how the graph is drawn, and is shown. So is a label there that an edge between tasks has
    too."""
    for dag in pair.dags:
        for group_id, group in dag.indexed.groups.items():
            edges = {key: group.pop(key) for key in _GROUP_EDGE_KEYS if isinstance(group.get(key), list)}
            if drawn := {key: sorted(ids, key=_as_text) for key, ids in edges.items() if ids}:
                dag.language_specific.setdefault("group_edges", {})[group_id] = drawn
        _take_out_group_labels(dag)


def _take_out_group_labels(dag: Dag) -> None:
    info = dag.fields.get("edge_info")
    if not (isinstance(info, dict) and all(isinstance(ends, dict) and ends for ends in info.values())):
        return
    labels = {(start, end): label for start, ends in info.items() for end, label in ends.items()}
    of_tasks = [label for edge, label in labels.items() if dag.tasks.keys() >= set(edge)]
    dag.fields["edge_info"] = {}
    for (start, end), label in labels.items():
        is_repeat = not dag.tasks.keys() >= {start, end} and label in of_tasks
        home = dag.language_specific.setdefault("group_labels", {}) if is_repeat else dag.fields["edge_info"]
        home.setdefault(start, {})[end] = label


def _sets(pair: DiffPair) -> None:
    """JSON has no sets, so a port passes a list with the same items, in any order."""
    for left, right in pair.matched_tasks():
        if left.operator and right.operator and left.origin is right.origin:
            continue
        for task, other in ((left, right), (right, left)):
            if bindings := arguments.bindings_in(task.fields):
                of_other = other.fields.get("_arg_bindings")
                task.fields["_arg_bindings"] = arguments.with_sets_as_lists(bindings, of_other)


def _trigger_defaults(pair: DiffPair) -> None:
    """A trigger option that is left out has the operator's default. Python does not serialize them all, so
    they are read from the operator."""
    for task in pair.all_tasks():
        if task.fields.get("task_type") == TRIGGER:
            for key, default in TRIGGER_DEFAULTS.items():
                task.fields.setdefault(key, default)


def _argument_names(pair: DiffPair) -> None:
    """A handler may take its arguments by name. Those that have one name on both sides are matched by it,
    with `row_count` as `rowCount`, and the others in order. A change of order is shown. Two stubs may call
    one handler, so their names and their order both count."""
    for left, right in pair.matched_tasks():
        of_left, of_right = arguments.bindings_in(left.fields), arguments.bindings_in(right.fields)
        if not (of_left and of_right):
            continue
        if left.origin is right.origin is TaskOrigin.STUB:
            left.fields["_arg_bindings"] = arguments.as_keywords(of_left)
            right.fields["_arg_bindings"] = arguments.as_keywords(of_right)
        elif (reordered := arguments.in_order_of(of_right, of_left)) != of_left:
            left.fields["_arg_bindings"] = reordered
            left.language_specific["argument_order"] = [binding.get("name") for binding in of_left]
            right.language_specific["argument_order"] = [binding.get("name") for binding in of_right]


def _order(pair: DiffPair) -> None:
    """Airflow keeps these as sets, and runs tasks by their edges, not in the order of their declaration."""
    for dag in pair.dags:
        indexed = dag.indexed
        indexed.tasks = dict(sorted(indexed.tasks.items()))
        _sort_lists(_SET_KEYS["dag"], [indexed.dag])
        _sort_lists(_SET_KEYS["task"], indexed.tasks.values())


def _sort_lists(keys: tuple[str, ...], parts: Iterable[Json]) -> None:
    for fields in parts:
        for key in keys:
            if isinstance(fields.get(key), list):
                fields[key] = sorted(fields[key], key=_as_text)


def _as_text(item: Any) -> str:
    return item if isinstance(item, str) else json.dumps(item, sort_keys=True)


def _cut_short(pair: DiffPair) -> None:
    """Airflow stores only the start of a template field of more than 4,096 characters, such as a trigger's
    `conf`. Where one side is cut like that, only the start counts, and both values are shown."""
    for left, right in pair.matched_tasks():
        for whole, cut in ((left, right), (right, left)):
            for name in whole.template_fields:
                text = cut.fields.get(name)
                was_cut = isinstance(text, str) and text.startswith(_CUT_SHORT)
                if was_cut and pair.client.stored_template_field(name, whole.fields.get(name)) == text:
                    mark_language_specific([name], whole, cut)


def _cron_spelling(pair: DiffPair) -> None:
    """Airflow reads `@daily` as `0 0 * * *`, and `MON` as `1`. Two cron timetables of one type agree when
    their options do, and their crons name the same values in every field."""
    left, right = (dag.fields.get("timetable") for dag in pair.dags)
    if not same(left, right) and pair.client.same_cron_timetable(left, right):
        pair.right.fields["timetable"] = left


#: They follow the language rules.
EQUIVALENCE_RULES = [
    Rule("bundle-name", ("dag.bundle_name",), _bundle_name),
    Rule("queue", task_fields("queue"), _queue),
    Rule("task-defaults", ("client_defaults",), _task_defaults),
    Rule("clock", (*(f"dag.{key}" for key in _DATE_KEYS), *task_fields(*_DATE_KEYS)), _dates_from_the_clock),
    Rule("group-edges", (*(f"group.{key}" for key in _GROUP_EDGE_KEYS), "dag.edge_info"), _group_edges),
    Rule("trigger-defaults", task_fields(*TRIGGER_DEFAULTS), _trigger_defaults),
    Rule("names", task_fields("_arg_bindings", "argument_order"), _argument_names),
    Rule("sets", task_fields("_arg_bindings"), _sets),
    Rule("order", ("dag.tasks.order", *_SET_FIELDS), _order),
    Rule("cut-short", task_fields("*"), _cut_short),
    Rule("spelling", ("dag.timetable",), _cron_spelling),
]
