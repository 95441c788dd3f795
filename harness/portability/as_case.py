"""A real Dag in the format of a case, so that ``cases.features`` can say what it uses.

The case has the right keys, and those alone decide the features. Its values stay as Airflow serialized them.
"""

import re
from collections.abc import Iterator
from functools import cache

from harness._support.formats import Json
from harness._support.formats.schemas import shipped
from harness.compare.indexed_dag import ROOT_GROUP
from harness.compare.rules import LOCATION
from harness.diff.arguments import bindings_in
from harness.diff.dags import TRIGGER_DEFAULTS, Dag, Task
from harness.diff.pulls import pulls_in
from harness.worker.models.tags import DATETIME

#: Keys that are no options. ``default_args`` is among them because Python has applied it to each task.
_DAG_STRUCTURE = {
    *LOCATION,
    *"bundle_name dag_dependencies dag_id default_args edge_info task_group tasks timetable timezone".split(),  # noqa: SIM905
}
_TASK_STRUCTURE = set(
    """
    arg_bindings can_skip_downstream disallow_kwargs_override downstream_task_ids expand_input
    expand_input_attr is_mapped is_setup is_stub is_teardown language needs_expansion on_failure_fail_dagrun
    op_kwargs_expand_input operator_extra_links operator_name partial_kwargs python_callable_name
    returns_dag_result task_id task_module task_type template_ext template_fields template_fields_renderers
    ui_color ui_fgcolor
    """.split()  # noqa: SIM905
)
#: What a Python group has where its author chose nothing.
_GROUP_DEFAULTS = {"prefix_group_id": True, "ui_color": "CornflowerBlue", "ui_fgcolor": "#000"}
_CALLBACK = re.compile(r"has_on_(\w+)_callback")
_SIMPLE_TIMETABLES = "airflow.timetables.simple."


def as_case(dag: Dag, cron_timetable: str) -> Json:
    """``cron_timetable`` is the class that a cron expression gives under the team's settings.

    An option that the format of cases lacks is in a ``spec`` too, under its own name.
    """
    tasks = {task_id: _task(task, dag) for task_id, task in dag.tasks.items()}
    groups = {name: group for name, group in dag.indexed.groups.items() if name != ROOT_GROUP}
    case = {
        "spec": _options(dag.fields, _DAG_STRUCTURE) | _schedule(dag.fields, cron_timetable),
        "groups": [_group(name, group) for name, group in groups.items()],
        "loops": [{"group": name} for name, group in groups.items() if group.get("loop")],
        "tasks": list(tasks.values()),
        "order_edges": list(_order_edges(dag, tasks)),
    }
    return {key: value for key, value in case.items() if value}


@cache
def keys_of(part: str) -> frozenset[str]:
    """The keys that the schema of cases gives a part, such as ``task_spec``."""
    return frozenset(shipped("cases")["$defs"][part]["properties"])


def _options(fields: Json, structure: set[str]) -> Json:
    """The options that are set, under the names that a case has for them."""
    options: Json = {}
    for key, value in fields.items():
        name = key.removeprefix("_")
        is_unset = value in (None, [], {}) or (value is False and name.startswith("has_"))
        if is_unset or key in structure or name in structure:
            continue
        if event := _CALLBACK.fullmatch(name):
            options.setdefault("callbacks", []).append(event[1])
        else:
            options["deadlines" if name == "deadline" else name] = value
    return options


def _schedule(fields: Json, cron_timetable: str) -> Json:
    """The keys that say when the Dag runs, and in which time zone."""
    class_path, options = fields["timetable"]["__type"], fields["timetable"]["__var"]
    name, zone = class_path.removeprefix(_SIMPLE_TIMETABLES), fields.get("timezone", "UTC")
    spec: Json = {}
    if isinstance(zone, str) and zone != "UTC":
        spec["start_date"] = {DATETIME: f"[{zone}]"}  # A case names its zone after a date.
    if "asset_condition" in options:
        spec["assets"] = options["asset_condition"]
    is_bare_cron = (
        class_path == cron_timetable
        and options.get("timezone") == zone
        and not (options.get("interval") or options.get("run_immediately"))
    )
    if is_bare_cron or name in ("ContinuousTimetable", "NullTimetable", "OnceTimetable"):
        spec["schedule"] = options.get("expression")
    elif name != "AssetTriggeredTimetable":
        spec["timetable"] = {"type": class_path.rpartition(".")[2]}
    return spec


def _group(name: str, fields: Json) -> str | Json:
    spec = {key: fields[key] for key in keys_of("group_spec") if fields.get(key) not in (None, "")}
    spec = {key: value for key, value in spec.items() if value != _GROUP_DEFAULTS.get(key)}
    if fields.get("is_mapped"):
        return {"id": name, "spec": spec, "expand": fields.get("expand_input")}
    return {"id": name, "spec": spec} if spec else name


def _task(task: Task, dag: Dag) -> Json:
    fields = task.fields | task.options
    spec = _task_spec(task, dag)
    entry = {"task_id": task.id, "spec": spec, **_arguments(task)}
    if task.is_trigger:
        entry["trigger_dag_run"] = _trigger(task, spec)
    if task.human_input:
        entry["hitl"] = {"form": spec.pop("params")} if "params" in spec else {}
    # An approval skips what follows by itself, and a gate is part of its loop.
    if fields.get("_can_skip_downstream") and not (task.is_loop_gate or task.task_type == "ApprovalOperator"):
        is_switch = len(task.downstream) > 2 and not task.is_short_circuit
        entry["branch"] = {"cases" if is_switch else "then": task.downstream}
    for key, field in (
        ("mapped", "_is_mapped"),
        ("setup", "is_setup"),
        ("teardown", "is_teardown"),
        ("dag_result", "returns_dag_result"),
    ):
        if fields.get(field):
            entry[key] = True
    return entry


def _task_spec(task: Task, dag: Dag) -> Json:
    """Less what ``@task`` read off the function, and the params that the task has from its Dag."""
    inferred = task.operator["inferred_keys"] if task.operator else []
    spec = _options(task.fields | task.options, {*_TASK_STRUCTURE, *task.template_fields, *inferred})
    if dict(spec.get("params", ())).keys() <= dict(dag.fields.get("params", ())).keys():
        spec.pop("params", None)
    return spec


def _arguments(task: Task) -> Json:
    bindings = (task.operator and task.operator["bindings"]) or bindings_in(task.fields) or []
    passed = [binding for binding in bindings if not binding.get("from_default")]
    templates = [task.fields.get(name) for name in task.template_fields]
    upstream = [binding["task_id"] for binding in passed if binding.get("kind") == "xcom"]
    upstream += [pull.task_id for pull in pulls_in(templates, task.dag_id) if pull.is_passed]
    literals = [binding.get("value") for binding in passed if binding.get("kind") == "literal"]
    return {key: value for key, value in (("upstream", upstream), ("literals", literals)) if value}


def _trigger(task: Task, spec: Json) -> Json:
    """The trigger's own options that are not at their default. They leave ``spec``."""
    options = {key: spec.pop(key) for key in keys_of("trigger") & spec.keys()}
    options |= task.operator["trigger_options"] if task.operator else {}
    return {key: value for key, value in options.items() if value != TRIGGER_DEFAULTS.get(key)}


def _order_edges(dag: Dag, tasks: dict[str, Json]) -> Iterator[list[str]]:
    """The edges that have a label, and those that no argument, decider or loop draws."""
    for start, ends in (dag.fields.get("edge_info") or {}).items():
        yield from ([start, end, info["label"]] for end, info in ends.items() if info.get("label"))
    for task in dag.tasks.values():
        if "branch" in tasks[task.id]:
            continue
        for end in task.downstream:
            if end not in tasks or dag.tasks[end].is_loop_gate:
                continue
            if task.id not in tasks[end].get("upstream", ()):
                yield [task.id, end]
