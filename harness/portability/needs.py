"""What a Dag needs of an SDK: rows of the matrix, features that no row promises, and work by hand."""

from collections.abc import Iterator

from msgspec import Struct

from harness._support.formats import Json
from harness.cases.features import features_used
from harness.cases.model import group_name
from harness.diff.dags import Dag, Task
from harness.portability.as_case import as_case, keys_of
from harness.portability.rewrites import Rewrite, is_portable_class, rewrites_of
from harness.sdks.checkout_features import ROW_OF_FEATURE

GATE = "dag-definition-authoring"
#: To claim these rows is to promise the feature. A test holds this to the required cases of the corpus.
#: Any other feature is promised by no row, and only the SDK's serializer can speak for it.
PROMISING_ROWS = {feature: (row,) for feature, row in ROW_OF_FEATURE.items()} | {
    "asset_schedules": ("asset-definition", "asset-scheduling"),
    "dag_callbacks": ("dag-callbacks",),
    "groups": ("task-group",),
    "hitl": ("human-in-the-loop",),
    "inlets_outlets": ("asset-definition", "asset-inlets-outlets/dag-definition"),
    "mapped_tasks": ("mapped-tasks/dag-definition",),
    "params": ("dag-params",),
    "task_callbacks": ("task-callbacks/dag-definition",),
}
#: These features go further than a row, and need that row too.
UNDERLYING_ROWS = {"deadlines": ("dag-callbacks",), "mapped_groups": ("mapped-tasks/dag-definition",)}
#: For these features, the key of a case is not a word that a Dag's author knows.
_NAMES = {
    "group_options": "a group's options",
    "hitl_forms": "forms",
    "literal_inputs": "constant arguments",
    "mapped_groups": "mapped groups",
    "named_zones": "named time zones",
}
#: For these features, the row that they go beyond. Any other is an option of the Dag or of a task.
_NEAREST_ROWS = {
    "group_options": "task-group",
    "hitl_forms": "human-in-the-loop",
    "mapped_groups": "task-group",
    "trigger_options": "trigger-dag-run",
}
#: Task options that the format of cases lacks, because the runtime suite tests their rows.
_RUNTIME_ROWS = {
    "deferrable": "deferred",
    "has_retry_policy": "retry-policy",
    "reschedule": "up_for_reschedule",
    "soft_fail": "skipped",
    "start_from_trigger": "deferred",
}
#: Airflow's names that give away a row when a task's function mentions them.
_ROWS_OF_NAMES = {
    "AirflowRescheduleException": "up_for_reschedule",
    "AirflowSkipException": "skipped",
    "ObjectStoragePath": "object-store",
    "asset_state_store": "asset-state-store",
    "inlet_events": "asset-event-read",
    "outlet_events": "asset-event-emit",
    "request_input": "awaiting_input",
    "task_state_store": "task-state-store",
    "triggering_asset_events": "asset-event-read",
}


class Extra(Struct, frozen=True):
    """Something that a Dag uses, and that no row promises."""

    #: The option, as the Dag's author knows it.
    what: str
    #: Empty if the format of cases cannot express it, so that no SDK has been shown to have it.
    feature: str
    #: The row that comes nearest to it, such as ``dag-args`` for a timetable.
    row: str


class Needs(Struct, frozen=True):
    """Each row and extra comes with the tasks and groups that need it. The Dag itself is not listed."""

    rows: dict[str, list[str]]
    extras: dict[Extra, list[str]]
    rewrites: list[Rewrite]


def needs_of(dag: Dag, cron_timetable: str) -> Needs:
    """``cron_timetable`` is the class that a cron expression gives under the team's settings."""
    case = as_case(dag, cron_timetable)
    needs = Needs({}, {}, [each for task in dag.tasks.values() for each in rewrites_of(task, dag)])
    for need, place in (*_without_a_feature(case, dag), *_by_features(case)):
        if isinstance(need, Extra):
            needs.extras.setdefault(need, []).append(place)
        else:
            needs.rows.setdefault(need, []).append(place)
    for places in (*needs.rows.values(), *needs.extras.values()):
        places[:] = filter(None, dict.fromkeys(places))
    return needs


#: A row or an extra, and the task or group that needs it.
_Found = Iterator[tuple[str | Extra, str]]


def _by_features(case: Json) -> _Found:
    for what, place, piece in _pieces(case):
        for feature in sorted(features_used(piece)):
            yield from ((row, place) for row in (PROMISING_ROWS | UNDERLYING_ROWS).get(feature, ()))
            if feature not in PROMISING_ROWS:
                row = _NEAREST_ROWS.get(feature, "task-args" if place else "dag-args")
                yield Extra(_NAMES.get(feature, what), feature, row), place


def _pieces(case: Json) -> Iterator[tuple[str, str, Json]]:
    """The case cut into cases of one key each, after the name of that key and its task or group."""
    for key, value in case["spec"].items():
        yield f"timetable {value['type']}" if key == "timetable" else key, "", {"spec": {key: value}}
    for group in case.get("groups", ()):
        yield "group", group_name(group), {"groups": [group]}
    for loop in case.get("loops", ()):
        yield "loop", loop["group"], {"loops": [loop]}
    for edge in case.get("order_edges", ()):
        yield "edge", edge[0], {"order_edges": [edge]}
    for task in case.get("tasks", ()):
        for key, value in task.items():
            if key in ("spec", "trigger_dag_run", "hitl") and value:
                for option in value:
                    yield option, task["task_id"], {"tasks": [{key: {option: value[option]}}]}
            else:
                yield key, task["task_id"], {"tasks": [{key: value}]}


def _without_a_feature(case: Json, dag: Dag) -> _Found:
    """What every serializer must read, and what the format of cases cannot express."""
    yield GATE, ""
    yield "dag-args", ""
    yield from ((Extra(key, "", "dag-args"), "") for key in case["spec"] if key not in keys_of("dag_spec"))
    yield from (("explicit-dependencies", edge[0]) for edge in case.get("order_edges", ()))
    for entry in case.get("tasks", ()):
        task = dag.tasks[entry["task_id"]]
        yield "task-args", task.id
        if "upstream" in entry:
            yield "taskflow-dependencies", task.id
        yield from ((row, task.id) for row in _runtime_rows(task))
        if is_portable_class(task):  # Otherwise its options are rewritten with it.
            unknown = entry["spec"].keys() - keys_of("task_spec") - _RUNTIME_ROWS.keys()
            for key in sorted(unknown):
                if not key.endswith("_hook"):
                    yield Extra(key, "", "task-args"), task.id


def _runtime_rows(task: Task) -> Iterator[str]:
    options = task.fields | task.options
    if task.operator:
        options |= task.operator["options"] | task.operator["trigger_options"]
    if options.get("mode") == "reschedule" and options.get("_is_sensor"):  # As a mapped sensor has it.
        options["reschedule"] = True
    yield from (row for option, row in _RUNTIME_ROWS.items() if options.get(option) is True)
    names = task.operator["names_used"] if task.operator else ()
    if "defer" in names and "deferrable" not in names:  # An operator that defers whatever its options.
        yield "deferred"
    yield from (_ROWS_OF_NAMES[name] for name in names if name in _ROWS_OF_NAMES)
