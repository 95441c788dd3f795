"""What a difference means for someone who runs the Dag."""

import re

from harness.compare.difference import ABSENT, Difference

#: By field, or by the start of one. The first that fits is taken.
_MEANINGS = {
    "__version": "Airflow picks its way of reading the Dag by this number.",
    "client_defaults": "Parts of Airflow, such as the scheduler's check for limits, never read these values.",
    "dag.fileloc": "Airflow stores this path, so it must fit the database's column.",
    "dag.relative_fileloc": "Workers find the Dag's file by this path inside its bundle.",
    "dag.timetable": "The Dag's schedule is stored differently.",
    "dag.timezone": "The Dag's schedule and dates are read in another time zone.",
    "dag.start_date": "The Dag's first run moves.",
    "dag.end_date": "The Dag's last run moves.",
    "dag.catchup": "It decides whether missed runs are made up for.",
    "dag.dagrun_timeout": "A run is failed after a different time.",
    "dag.max_active_runs": "A different number of runs may be active at once.",
    "dag.max_active_tasks": "A different number of tasks may be active at once.",
    "dag.max_consecutive_failed_dag_runs": "The Dag is paused after a different number of failed runs.",
    "dag.disable_bundle_versioning": "It decides whether a run stays on one version of the bundle.",
    "dag.render_template_as_native_obj": "It decides whether a template gives a value, or only text.",
    "dag.dag_id": "Airflow keeps the Dag and its runs under this id.",
    "dag.dag_display_name": "Airflow shows another name for the Dag.",
    "dag.description": "Airflow shows another description of the Dag.",
    "dag.task_group": "The graph and the grid are drawn from this tree of groups and tasks.",
    "dag.fail_fast": "It decides whether one failure stops the run's other tasks.",
    "dag.is_paused_upon_creation": "It decides whether the Dag starts running as soon as it is deployed.",
    "dag.doc_md": "Airflow shows another text for the Dag. `@dag` takes it from the docstring.",
    "dag.tags": "The Dag is listed under other tags.",
    "dag.params": "A run is given other params.",
    "dag.has_on_success_callback": "Airflow calls the callback if the key is there, whatever its value.",
    "dag.has_on_failure_callback": "Airflow calls the callback if the key is there, whatever its value.",
    "dag.deadline": "An alert about a late run comes at another time, or goes elsewhere.",
    "dag.allowed_run_types": "Other kinds of run may be started.",
    "dag.edge_info": "The graph shows other labels on its edges.",
    "dag.dag_dependencies": "Airflow shows other links between this Dag and its neighbours.",
    "dag.tasks.order": "The tasks are not listed in the order in which they were declared.",
    "dag.tasks": "These items are malformed, or repeat an id. The sound ones are not shown.",
    "task.downstream_task_ids": "Other tasks wait for this one.",
    "task._arg_bindings": "The handler is called with other arguments.",
    "task.is_stub": "Airflow passes arguments only to a task that is marked as a stub.",
    "task._can_skip_downstream": "Without it, a task that this decision skipped runs when it is cleared.",
    "task.task_type": "Airflow shows this as the task's operator, and finds a loop's gate by it.",
    "task._needs_expansion": "It marks a mapped task. A loop cannot start if its terminal task lacks it.",
    "task.trigger_rule": "The task runs under other conditions.",
    "task.queue": "The task goes to other workers, or waits for ever on a queue that none serves.",
    "task.pool": "The task draws on another pool.",
    "task.pool_slots": "The task takes up a different share of its pool.",
    "task.owner": "The Dag is listed under other owners.",
    "task.depends_on_past": "It decides whether the task waits for its success in the run before.",
    **dict.fromkeys(
        (
            "task.wait_for_downstream",
            "task.ignore_first_depends_on_past",
            "task.wait_for_past_depends_before_skipping",
        ),
        "It decides how the task waits for the run before.",
    ),
    "task.max_active_tis_per_dag": "A different number of the task's instances may run at once.",
    "task.max_active_tis_per_dagrun": "A different number of the task's instances may run at once in a run.",
    "task.executor": "Another executor is given the task.",
    "task.doc_md": "Airflow shows another text for the task.",
    "task._task_display_name": "Airflow shows another name for the task.",
    "task.map_index_template": "The copies of a mapped task are shown under other names.",
    "task.trigger_run_id": "The triggered run has another id.",
    "task.logical_date": "The triggered run has another logical date.",
    "task.trigger_dag_id": "Another Dag is triggered.",
    "task.conf": "The triggered run is given another conf.",
    "task.wait_for_completion": "It decides whether the task waits for the run that it triggers.",
    "task.multiple_outputs": "It decides whether other tasks can take single keys of the result.",
    "task._is_empty": "The scheduler marks an empty task as done, and never runs it.",
    "task.operator_options": "The operator is given other options.",
    "task.retries": "The task is tried a different number of times.",
    "task.retry_delay": "A retry comes after a different time.",
    "task.max_retry_delay": "The wait before a retry has another limit.",
    "task.retry_exponential_backoff": "The wait before a retry grows at another rate.",
    "task.execution_timeout": "The task is stopped after a different time.",
    "task.priority_weight": "The task's place in the queue changes.",
    "task.weight_rule": "The task's place in the queue changes.",
    "task.start_date": "The task takes part in other runs.",
    "task.end_date": "The task takes part in other runs.",
    "task.do_xcom_push": "It decides whether the task's result is stored.",
    "task.params": "The task is given other params, or shows another form.",
    "task.inlets": "The task reads the events of other assets.",
    "task.outlets": "The task updates other assets, so other Dags are scheduled after it.",
    "task.expand_input": "The task expands over other values.",
    "task.partial_kwargs": "The copies of this mapped task get other options or arguments.",
    "task.is_setup": "It decides whether the task is cleared along with those that it prepares for.",
    "task.is_teardown": "It decides whether the task's failure counts for the run.",
    "group.expand_input": "The group expands over other values.",
    "group.children": "The group holds other tasks or groups.",
    "group.tooltip": "The graph shows another text for the group. `@task_group` takes it from the docstring.",
    "group.group_display_name": "The graph shows another name for the group.",
    **dict.fromkeys(("group.ui_color", "group.ui_fgcolor"), "The graph draws the group in another colour."),
    "group.loop": "The loop repeats differently.",
    **dict.fromkeys(
        (f"group.{way}stream_{kind}_ids" for way in ("up", "down") for kind in ("task", "group")),
        "The graph draws this group's edges differently.",
    ),
}
_FIELDS = "|".join(rf"{re.escape(field)}\b" for field in _MEANINGS)


def meaning(difference: Difference) -> str:
    """One sentence, or none for a field that we know nothing of."""
    field, expected, actual = difference.field, difference.expected, difference.actual
    if field in ("task", "group"):
        return f"The {field} is missing." if actual is ABSENT else f"The other side has no such {field}."
    lists = isinstance(expected, list) and isinstance(actual, list) and field != "dag.tasks.order"
    if lists and sorted(map(repr, expected)) == sorted(map(repr, actual)):
        return "The same items, in another order."
    found = re.match(_FIELDS, field)
    return _MEANINGS[found[0]] if found else ""
