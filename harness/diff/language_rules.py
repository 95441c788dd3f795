"""What must differ between a Python Dag and its port, and why. It is shown, and does not count.

A table in ``docs/diff.md`` is generated from ``LANGUAGE_RULES``; a rule's docstring is its reason.
"""

from harness._support.formats import Json
from harness.compare.difference import ABSENT, same
from harness.compare.rules import HUMAN_INPUT, OWN_NAME, TRIGGER, Rule
from harness.diff import arguments
from harness.diff.dags import CALL_KEYS, TRIGGER_DEFAULTS, Dag, Task, TaskOrigin
from harness.diff.pair import DiffPair, mark_language_specific, task_fields
from harness.diff.result_rules import pulled_arguments, results_taken

#: The keys that say how Airflow draws a class, and where its templates are.
_APPEARANCE_KEYS = (
    "_operator_name",
    "template_ext",
    "template_fields",
    "template_fields_renderers",
    "ui_color",
    "ui_fgcolor",
)
#: The keys that say what kind of class it is. A port may leave them out.
_KIND_KEYS = ("_is_empty", "_is_sensor", "start_trigger_args")
_HOOK_KEYS = ("_pre_execute_hook", "_post_execute_hook")
#: Python writes these for some classes even where they are false, which means the same as leaving them out.
_OFF_UNLESS_WRITTEN = ("reschedule", "start_from_trigger")


def _default_args(pair: DiffPair) -> None:
    """Only Python has these, and it has already applied them to each task, where they are compared. Airflow
    also rejects a manual run before their `start_date`. So between two Python files they count if that
    differs, or if a task is mapped."""
    left, right = pair.dags
    tasks = list(pair.all_tasks())
    all_applied = bool(tasks) and all(task.operator for task in tasks)
    dates = _default_start_date(left), _default_start_date(right)
    if all_applied and (same(*dates) or pair.moved_with_the_clock(*dates)):
        mark_language_specific(["default_args"], left, right)
    for python, port in ((left, right), (right, left)):
        if python.is_python and not port.is_python and "default_args" not in port.fields:
            mark_language_specific(["default_args"], python)


def _default_start_date(dag: Dag) -> object:
    match dag.fields:
        case {"default_args": {"__var": {"start_date": start_date}}}:
            return start_date.get("__var") if isinstance(start_date, dict) else start_date
    return None


def _unserialized(pair: DiffPair) -> None:
    """Airflow does not store an operator's own options, such as a sensor's `timeout`, so they are read from
    the Python file, even if they are assigned after construction. A port has them in its code, and a saved
    output lacks them. Between two Python files they count, except a time with microseconds, which is taken
    for `now()`."""
    for left, right in pair.matched_tasks():
        if left.origin != right.origin:
            for task in (left, right):
                task.fields |= _as_an_sdk_writes(task)
                task.language_specific["operator_options"] = _options(task)
        elif left.operator and right.operator:
            from_clock = set(left.operator["clock_options"]) & set(right.operator["clock_options"])
            for task in (left, right):
                task.fields |= _as_an_sdk_writes(task)
                counted = _options(task)
                task.language_specific["operator_options"] = {name: counted.pop(name) for name in from_clock}
                task.unserialized["operator_options"] = counted
        else:
            for task in (left, right):
                task.language_specific["operator_options"] = _options(task) | _set_trigger_options(task)


def _options(task: Task) -> Json:
    return dict(task.operator["options"]) if task.operator else {}


def _as_an_sdk_writes(task: Task) -> Json:
    """The keys that an SDK writes and Python does not, with the values that the operator has for them."""
    if not task.operator:
        return {}
    bindings = task.operator["bindings"]
    return task.operator["trigger_options"] | ({} if bindings is None else {"_arg_bindings": bindings})


def _set_trigger_options(task: Task) -> Json:
    options = task.operator["trigger_options"] if task.operator else {}
    return {name: value for name, value in options.items() if not same(value, TRIGGER_DEFAULTS[name])}


def _call(pair: DiffPair) -> None:
    """Python passes these to a function, so they are compared as argument bindings. Python renders Jinja in
    them, and Airflow hands a binding over as it is, so a template differs from the same text in a port."""
    for tasks in pair.matched_tasks():
        if any(task.origin is not TaskOrigin.PYTHON or "_arg_bindings" in task.fields for task in tasks):
            for task in tasks:
                _replace_call_with_bindings(task)


def _replace_call_with_bindings(task: Task) -> None:
    match task.fields:
        case {"op_args": list(op_args), "op_kwargs": dict(op_kwargs)} if task.origin is not TaskOrigin.SDK:
            del task.fields["op_args"], task.fields["op_kwargs"]
            if task.origin is TaskOrigin.PYTHON:  # A stub has its bindings already.
                bindings = arguments.bindings_in(task.fields) or arguments.bindings_of_call(
                    op_args, op_kwargs, task.dag_id
                )
                task.fields["_arg_bindings"] = [arguments.with_template_marked(each) for each in bindings]


def _parameter_defaults(pair: DiffPair) -> None:
    """A parameter's default is part of a Python function, so a port need not pass it. Where the port does,
    the value is compared."""
    for task, port in pair.rewritten_tasks():
        of_task, of_port = arguments.bindings_in(task.fields), arguments.bindings_in(port.fields)
        if not of_task or of_port is None:
            continue
        if task.origin is TaskOrigin.PYTHON:
            of_task, spare = arguments.split_spare_defaults(of_task, of_port)
            if spare:
                defaults = {str(binding.get("name")): binding.get("value") for binding in spare}
                task.language_specific["parameter_defaults"] = defaults
        task.fields["_arg_bindings"] = arguments.as_if_passed(of_task)
        port.fields["_arg_bindings"] = arguments.as_if_passed(of_port)


def _callable(pair: DiffPair) -> None:
    """A Python task names its function. `@task` takes `doc_md` from the docstring, and `multiple_outputs`
    from a return type such as `dict`. These two count if they come from anywhere else, and `multiple_outputs`
    also if another task takes one key of the result."""
    for task, port in pair.rewritten_tasks():
        inferred = [key for each in (task, port) if each.operator for key in each.operator["inferred_keys"]]
        mark_language_specific(["python_callable_name", *inferred], task, port)


def _trigger_in_code(pair: DiffPair) -> None:
    """An SDK that names the trigger operator only in `_operator_name` keeps its options in code. The Dag to
    trigger is still compared, in `dag_dependencies`. With Python's class, every option is compared."""
    for task, port in pair.rewritten_tasks():
        if not task.is_trigger:
            continue
        for key, default in TRIGGER_DEFAULTS.items():
            if key in task.fields and key not in port.fields:
                if same(task.fields[key], default):
                    del task.fields[key]
                else:
                    mark_language_specific([key], task)


def _template_fields(pair: DiffPair) -> None:
    """An operator's template fields, such as `bash_command`, become a port's code, or arguments of its own
    choosing. A field that both sides write is compared."""
    for task, port in pair.rewritten_tasks():
        if task.template_fields and not (task.calls_a_function or task.is_trigger):
            mark_language_specific(["_arg_bindings"], task, port)
        mark_language_specific(task.templates_not_in(port), task)


def _hooks(pair: DiffPair) -> None:
    """`pre_execute` and `post_execute` become a port's code, and are shown among the operator's options.
    `@task.skip_if` and `@task.run_if` use them too."""
    for task, _ in pair.rewritten_tasks():
        if task.operator:
            for key in _HOOK_KEYS:
                task.fields.pop(key, None)


def _wait_for_another_dag(pair: DiffPair) -> None:
    """Python lists the Dag that an `ExternalTaskSensor` waits for, so that the UI can draw a line to it. A
    port has that wait in its code."""
    for task, _ in pair.rewritten_tasks():
        dag, ported_dag = pair.dags_starting_with(task)
        links, ported_links = dag.fields.get("dag_dependencies"), ported_dag.fields.get("dag_dependencies")
        if not (isinstance(links, list) and isinstance(ported_links, list)):
            continue
        for link in links:
            match link:
                case {"dependency_type": "sensor", "dependency_id": task.id} if link not in ported_links:
                    task.language_specific["waits_for_dag"] = link.get("source")
                    dag.fields["dag_dependencies"] = [each for each in links if each != link]


def _operator(pair: DiffPair) -> None:
    """These come with a Python operator's class, which no other language has. Its colours and template
    settings are shown as one difference, `task.operator`. What the class does to the Dag counts: a sensor's
    `reschedule`, a short circuit, a wait for a person, and a loop's gate, which Airflow finds by `task_type`.
    A port that takes arguments must be a stub, and one that is marked as empty would never run. Between two
    tasks that run in Python, all of these count."""
    for left, right in pair.matched_tasks():
        if left.origin is right.origin is TaskOrigin.PYTHON:
            for task in (left, right):
                task.unserialized["operator"] = task.task_type
    for task, port in pair.rewritten_tasks():
        not_set_by_port = [key for key in _KIND_KEYS if not port.fields.get(key)]
        mark_language_specific(["_operator_extra_links", *not_set_by_port], task, port)
        for each in (task, port):
            each.unserialized |= {
                "short_circuit": each.skips_all_that_follows,
                "human_input": each.human_input,
            }
            for key in _OFF_UNLESS_WRITTEN:
                if each.fields.get(key) is False:
                    del each.fields[key]
        _show_class_by_name(task, port)
        _require_stub_for_arguments(task, port)


def _show_class_by_name(task: Task, port: Task) -> None:
    """Let one difference, the class's name, stand for all that the class looks like."""
    names_differ = task.operator_name != port.operator_name
    for each in (task, port):
        each.language_specific["operator"] = each.operator_name if names_differ else each.task_type
        for key in _APPEARANCE_KEYS:
            each.fields.pop(key, None)
        if each.task_type in (TRIGGER, *HUMAN_INPUT):  # Else the other side would need this class too.
            each.fields["task_type"] = OWN_NAME


def _require_stub_for_arguments(task: Task, port: Task) -> None:
    """Airflow reads ``is_stub`` only to decide whether a task is sent its arguments."""
    if "is_stub" in task.fields:
        return
    is_stub = port.fields.pop("is_stub", ABSENT)
    if port.fields.get("_arg_bindings") or port.language_specific.get("_arg_bindings"):
        task.unserialized["is_stub"] = True
        port.unserialized["is_stub"] = is_stub


#: In order: a rule may need keys that a later one takes away.
LANGUAGE_RULES = [
    Rule("default-args", ("dag.default_args",), _default_args),
    Rule("unserialized", task_fields("operator_options"), _unserialized),
    Rule("call", task_fields(*CALL_KEYS), _call),
    Rule("pull", task_fields("_arg_bindings", "downstream_task_ids"), pulled_arguments),
    Rule("results", task_fields("results_taken"), results_taken),
    Rule("defaults", task_fields("_arg_bindings", "parameter_defaults"), _parameter_defaults),
    Rule("callable", task_fields("python_callable_name", "doc_md", "multiple_outputs"), _callable),
    Rule("trigger-in-code", task_fields(*TRIGGER_DEFAULTS), _trigger_in_code),
    Rule("template-fields", task_fields("*"), _template_fields),
    Rule("hooks", task_fields(*_HOOK_KEYS), _hooks),
    Rule("dag-sensor", ("dag.dag_dependencies",), _wait_for_another_dag),
    Rule(
        "operator",
        task_fields("task_type", "is_stub", "_operator_extra_links", *_APPEARANCE_KEYS, *_KIND_KEYS),
        _operator,
    ),
]
