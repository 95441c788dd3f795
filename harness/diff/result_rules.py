"""The language rules on which results of other tasks a task takes. A rule's docstring is its reason."""

from harness.diff.arguments import bindings_in, results_bound_in
from harness.diff.dags import Dag, Task, TaskOrigin
from harness.diff.pair import DiffPair
from harness.diff.pulls import Pull, pulls_in, whole_pull


def pulled_arguments(pair: DiffPair) -> None:
    """An argument that is nothing but `{{ ti.xcom_pull(task_ids=...) }}` is that task's result, and a port
    may bind it. The template is shown, because Jinja turns the result into text. Binding adds an edge from
    that task, which does not count where the tasks in between already wait for its success."""
    for task, _ in pair.ported_tasks():
        bindings = bindings_in(task.fields)
        if task.origin is not TaskOrigin.PYTHON or not bindings:
            continue
        for index, binding in enumerate(bindings):
            if binding.get("kind") == "template" and (pull := whole_pull(binding["value"], task.dag_id)):
                task.language_specific.setdefault("pulled", {})[binding["name"]] = binding["value"]
                bindings[index] = {key: binding[key] for key in binding if key != "value"} | pull.as_binding
                _drop_implied_edge(pair, pull.task_id, task)


def results_taken(pair: DiffPair) -> None:
    """A task may also take results outside its arguments: in a template field such as `bash_command` or
    `env`, or with `xcom_pull` in its function. A port must bind each result that the task is passed there. It
    may bind one that the task pulls, or pull it in its own code. It must bind no other."""
    for task, port in pair.rewritten_tasks():
        if task.is_trigger or not task.template_fields:
            continue
        pulls = _pulls_outside_arguments(task, port)
        if task.calls_a_function:
            _mark_pulled_bindings(port, {pull.task_id for pull in pulls})
        bound = results_bound_in(port.language_specific if task.calls_a_function else port.fields)
        dag, _ = pair.dags_starting_with(task)
        rightly_bound = {pull for pull in pulls if pull.task_id in bound and _is_part_of_result(pull, dag)}
        taken = {pull.task_id for pull in rightly_bound}
        # Where the port takes another result in their place, the message names them all.
        missed = [pull for pull in pulls if pull not in rightly_bound and (pull.is_passed or bound - taken)]
        task.unserialized["results_taken"] = sorted(taken.union(map(str, missed)))
        port.unserialized["results_taken"] = sorted(bound)
        for source_id in sorted(taken):
            _drop_implied_edge(pair, source_id, task)


def _pulls_outside_arguments(task: Task, port: Task) -> list[Pull]:
    texts = [task.fields.get(name) for name in task.templates_not_in(port)]
    texts += task.operator["pulls_in_code"] if task.operator else []
    in_arguments = results_bound_in(task.fields)
    return [pull for pull in pulls_in(texts, task.dag_id) if pull.task_id not in in_arguments]


def _mark_pulled_bindings(port: Task, source_ids: set[str]) -> None:
    """The results of these tasks come with the language. The port's other bindings stand for arguments."""
    bindings = bindings_in(port.fields) or []
    results = [each for each in bindings if each.get("kind") == "xcom"]
    if pulled := [each for each in results if str(each.get("task_id")) in source_ids]:
        port.language_specific["_arg_bindings"] = pulled
        port.fields["_arg_bindings"] = [each for each in bindings if each not in pulled]


def _is_part_of_result(pull: Pull, dag: Dag) -> bool:
    """With ``multiple_outputs``, each key of a result is an XCom too."""
    source = dag.tasks.get(pull.task_id)
    return pull.is_of_result or bool(source and source.fields.get("multiple_outputs"))


def _drop_implied_edge(pair: DiffPair, source_id: str, task: Task) -> None:
    """Drop the port's edge from the source, if the Python task waits for its success through other tasks."""
    dag, ported_dag = pair.dags_starting_with(task)
    source, ported_source = dag.tasks.get(source_id), ported_dag.tasks.get(source_id)
    if not (source and ported_source):
        return
    is_new_edge = task.id in ported_source.downstream and task.id not in source.downstream
    # Each of these treats the tasks right after it in a way of its own.
    is_special = any(
        source.options.get(key) for key in ("_can_skip_downstream", "is_setup", "wait_for_downstream")
    )
    if is_new_edge and not is_special and task.id in _waiting_for_success_of(source, dag):
        others = [each for each in ported_source.downstream if each != task.id]
        ported_source.fields["downstream_task_ids"] = others
        if not others:
            del ported_source.fields["downstream_task_ids"]
        ported_source.language_specific.setdefault("implied_edges", []).append(task.id)


def _waiting_for_success_of(source: Task, dag: Dag) -> set[str]:
    """The ids of the tasks that cannot run unless this one has succeeded."""
    found: set[str] = set()
    pending = [source]
    while pending:
        for task_id in set(pending.pop().downstream) - found:
            task = dag.tasks.get(task_id)
            if task and task.options.get("trigger_rule", "all_success") == "all_success":
                found.add(task_id)
                pending.append(task)
    return found
