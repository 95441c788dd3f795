"""Faulty SDKs: those that have been reported, and others of their kinds.

One in ``ALTERED`` changes a correct answer in place. One in ``MISREAD`` changes the case, and then writes
that Dag correctly.
"""

from harness.cases.model import group_name
from harness.worker.models.cases import task_name
from tests.corpus.trial import bindings, groups, tasks

ALTERED, MISREAD = [], []
CRON = "airflow.timetables.trigger.CronTriggerTimetable"


def altered(fault):
    ALTERED.append(fault)
    return fault


def misread(fault):
    MISREAD.append(fault)
    return fault


def timetable(answer):
    return answer["dag"]["timetable"]["__var"]


def refuse(answer):
    answer.clear()
    answer["error"] = "refused"


def schedule(case):
    return case.get("spec", {}).get("schedule") or ""


def specs(case):
    return [task["spec"] for task in case["tasks"] if "spec" in task]


def edges(case):
    return case.get("order_edges", [])


def is_group_edge(edge, case):
    return not set(map(group_name, case.get("groups", ()))).isdisjoint(edge[:2])


@altered
def ignores_the_data_interval_setting(answer, case):
    if answer["dag"]["timetable"]["__type"].endswith("CronDataIntervalTimetable"):
        answer["dag"]["timetable"]["__type"] = CRON
        timetable(answer).update(interval=0, run_immediately=False)


@altered
def ignores_the_default_zone(answer, case):
    if "start_date" not in answer["dag"]:
        answer["dag"]["timezone"] = "UTC"


@altered
def ignores_task_defaults_of_the_deployment(answer, case):
    answer.pop("client_defaults", None)


@altered
def writes_a_named_zone_as_its_offset(answer, case):
    if answer["dag"]["timezone"] == "Europe/Berlin":
        answer["dag"]["timezone"] = timetable(answer)["timezone"] = 3600


@altered
def writes_a_built_in_run_limit(answer, case):
    answer["dag"].setdefault("max_active_runs", 16)


@altered
def leaves_out_a_run_limit_of_sixteen(answer, case):
    if answer["dag"].get("max_active_runs") == 16:
        del answer["dag"]["max_active_runs"]


@altered
def leaves_presets_unexpanded(answer, case):
    if "expression" in timetable(answer):
        timetable(answer)["expression"] = schedule(case)


@altered
def lacks_the_quarterly_preset(answer, case):
    if schedule(case) == "@quarterly":
        timetable(answer)["expression"] = "@quarterly"


@altered
def expands_presets_that_python_does_not(answer, case):
    if schedule(case) == "@midnight":
        timetable(answer)["expression"] = "0 0 * * *"


@altered
def refuses_lists_of_day_names(answer, case):
    if "MON," in schedule(case):
        refuse(answer)


@altered
def refuses_the_nth_weekday(answer, case):
    if "#" in schedule(case):
        refuse(answer)


@altered
def refuses_seven_cron_fields(answer, case):
    if len(schedule(case).split()) == 7:
        refuse(answer)


@altered
def refuses_ids_beyond_ascii(answer, case):
    if not all(task["task_id"].isascii() for task in case["tasks"]):
        refuse(answer)


@altered
def refuses_the_longest_id(answer, case):
    if any(len(task["task_id"]) >= 250 for task in tasks(answer)):
        refuse(answer)


@altered
def counts_a_tag_in_bytes(answer, case):
    if any(len(tag.encode()) > 100 for tag in answer["dag"].get("tags", ())):
        refuse(answer)


@altered
def keeps_repeated_tags(answer, case):
    if "tags" in answer["dag"]:
        answer["dag"]["tags"] = sorted(case["spec"]["tags"])


@altered
def keeps_tags_in_the_authors_order(answer, case):
    if "tags" in answer["dag"]:
        answer["dag"]["tags"] = list(dict.fromkeys(case["spec"]["tags"]))


@altered
def writes_empty_tags(answer, case):
    if case.get("spec", {}).get("tags") == []:
        answer["dag"]["tags"] = []


@altered
def writes_email_flags(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        task.update((key, value) for key, value in given.get("spec", {}).items() if key.startswith("email_"))


@altered
def writes_options_at_their_defaults(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        if given.get("spec", {}).get("pool_slots") == 1:
            task["pool_slots"] = 1


@altered
def repeats_the_dags_dates_on_tasks(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        if "start_date" in given.get("spec", {}) and "start_date" in answer["dag"]:
            task.setdefault("start_date", answer["dag"]["start_date"])


@altered
def does_not_clamp_the_weight(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        if "priority_weight" in task:
            task["priority_weight"] = given["spec"]["priority_weight"]


@altered
def does_not_let_waiting_imply_the_past(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        if not given.get("spec", {}).get("depends_on_past"):
            task.pop("depends_on_past", None)


@altered
def sorts_tasks_by_id(answer, case):
    answer["dag"]["tasks"].sort(key=lambda task: task["__var"]["task_id"])


@altered
def lists_tasks_group_by_group(answer, case):
    answer["dag"]["tasks"].sort(key=lambda task: task["__var"]["task_id"].rpartition(".")[0])


@altered
def lists_whole_number_ids_first(answer, case):
    answer["dag"]["tasks"].sort(key=lambda task: not task["__var"]["task_id"].isdigit())


@altered
def writes_no_tasks_as_null(answer, case):
    answer["dag"]["tasks"] = answer["dag"]["tasks"] or None


@altered
def keeps_at_most_128_edges_of_a_task(answer, case):
    for task in tasks(answer):
        del task.get("downstream_task_ids", [])[128:]


@altered
def repeats_an_edge_drawn_twice(answer, case):
    for task in tasks(answer):
        drawn = [edge[1] for edge in edges(case) if edge[0] == task["task_id"]]
        if len(drawn) > len(set(drawn)):
            task["downstream_task_ids"] = sorted(drawn)


@altered
def binds_no_arguments(answer, case):
    for task in tasks(answer):
        task.pop("_arg_bindings", None)


@altered
def sorts_arguments_by_name(answer, case):
    for task in tasks(answer):
        task.get("_arg_bindings", []).sort(key=lambda binding: binding["name"])


@altered
def puts_constants_first(answer, case):
    for task in tasks(answer):
        task.get("_arg_bindings", []).sort(key=lambda binding: binding["kind"])


@altered
def names_arguments_after_their_tasks(answer, case):
    for binding in bindings(answer):
        binding["name"] = binding.get("task_id", binding["name"])


@altered
def names_parameters_by_their_place(answer, case):
    for task in tasks(answer):
        for index, binding in enumerate(task.get("_arg_bindings", ())):
            binding["name"] = f"arg{index}"


@altered
def binds_results_by_local_id(answer, case):
    for binding in bindings(answer):
        if "task_id" in binding and case.get("groups"):
            binding["task_id"] = binding["task_id"].rpartition(".")[2]


@altered
def binds_no_arguments_of_deciders(answer, case):
    for task in tasks(answer):
        if "_can_skip_downstream" in task:
            task.pop("_arg_bindings", None)


@altered
def does_not_mark_a_decider_of_one_choice(answer, case):
    for task in tasks(answer):
        if len(task.get("downstream_task_ids", ())) == 1:
            task.pop("_can_skip_downstream", None)


@altered
def labels_no_edges(answer, case):
    answer["dag"]["edge_info"] = {}


@altered
def keeps_one_label_for_each_task(answer, case):
    for targets in answer["dag"]["edge_info"].values():
        for target in list(targets)[:-1]:
            del targets[target]


@altered
def labels_only_join_nodes(answer, case):
    for targets in answer["dag"]["edge_info"].values():
        if joins := {target: label for target, label in targets.items() if target.endswith("_join_id")}:
            targets.clear()
            targets.update(joins)


@altered
def leaves_out_empty_groups(answer, case):
    for group in [answer["dag"]["task_group"], *groups(answer)]:
        children = group["children"].items()
        group["children"] = {key: c for key, c in children if c[0] == "operator" or c[1]["children"]}


@altered
def writes_full_ids_of_nested_groups(answer, case):
    for group in groups(answer):
        for key, (kind, child) in group["children"].items():
            if kind == "taskgroup":
                child["_group_id"] = key


@altered
def lists_no_tasks_for_an_edge_between_groups(answer, case):
    for group in groups(answer):
        if group["upstream_group_ids"]:
            group["upstream_task_ids"] = []


@altered
def writes_the_options_of_a_trigger(answer, case):
    for task, given in zip(tasks(answer), case["tasks"], strict=False):
        if given.get("trigger_dag_run", {}).get("reset_dag_run"):
            task["reset_dag_run"] = True


@altered
def leaves_dependencies_in_the_order_of_tasks(answer, case):
    answer["dag"]["dag_dependencies"].sort(key=lambda dependency: dependency["dependency_id"])


@altered
def lists_each_triggered_dag_once(answer, case):
    by_target = {dependency["target"]: dependency for dependency in answer["dag"]["dag_dependencies"]}
    answer["dag"]["dag_dependencies"] = list(by_target.values())


@altered
def labels_a_dependency_with_the_local_id(answer, case):
    for dependency in answer["dag"]["dag_dependencies"]:
        if dependency["dependency_type"] == "trigger":
            dependency["label"] = dependency["label"].rpartition(".")[2]


@altered
def ends_a_loop_at_its_gate(answer, case):
    for group in groups(answer):
        if "loop" in group:
            group["loop"]["terminal_task_id"] = group["loop"]["gate_task_id"]


@altered
def sorts_params(answer, case):
    answer["dag"]["params"].sort(key=lambda param: param[0])


@altered
def takes_a_null_default_for_none(answer, case):
    for _, param in answer["dag"]["params"]:
        if param["default"] is None:
            param["default"] = {"__type": "arg_not_set", "__var": None}


@altered
def writes_a_missing_callback_as_false(answer, case):
    if "has_on_success_callback" in answer["dag"]:
        answer["dag"].setdefault("has_on_failure_callback", False)


@altered
def does_not_mark_tasks_of_a_mapped_group(answer, case):
    for task in tasks(answer):
        task.pop("_needs_expansion", None)


@altered
def shows_human_input_as_a_plain_task(answer, case):
    for task in tasks(answer):
        if "subject" in task:
            task["task_type"] = "OwnOperator"


@misread
def takes_the_zone_from_the_end_date(case):
    if (spec := case.get("spec", {})).get("end_date") and not spec.get("start_date"):
        spec["start_date"] = spec["end_date"]


@misread
def gives_no_task_with_options_the_dags_queue(case):
    if "queue" in case.get("spec", {}):
        for spec in specs(case):
            spec.setdefault("queue", "default")


@misread
def lets_the_dags_queue_win(case):
    if "queue" in case.get("spec", {}):
        for spec in specs(case):
            spec.pop("queue", None)


@misread
def gives_no_decider_the_dags_queue(case):
    for task in case["tasks"]:
        if "branch" in task and "queue" in case.get("spec", {}):
            task.setdefault("spec", {}).setdefault("queue", "default")


@misread
def ignores_the_options_of_triggers(case):
    for task in case["tasks"]:
        if "trigger_dag_run" in task:
            task.pop("spec", None)


@misread
def ignores_the_options_of_switches(case):
    for task in case["tasks"]:
        if "cases" in task.get("branch", {}):
            task.pop("spec", None)


@misread
def gives_no_member_of_a_group_its_own_queue(case):
    for task in case["tasks"]:
        if "group" in task and "queue" in case.get("spec", {}):
            task.get("spec", {}).pop("queue", None)


@misread
def labels_no_edge_of_a_trigger(case):
    triggers = {task_name(task) for task in case["tasks"] if "trigger_dag_run" in task}
    for edge in edges(case):
        if not triggers.isdisjoint(edge[:2]):
            del edge[2:]


@misread
def forgets_the_else_side(case):
    for task in case["tasks"]:
        task.get("branch", {}).pop("else", None)


@misread
def passes_a_result_only_once(case):
    for task in case["tasks"]:
        if "upstream" in task:
            task["upstream"] = list(dict.fromkeys(task["upstream"]))


@misread
def takes_a_constant_for_the_task_that_it_names(case):
    for index, task in enumerate(case["tasks"]):
        if task.get("literals") and task["literals"][0] in list(map(task_name, case["tasks"][:index])):
            task.setdefault("upstream", []).append(task["literals"].pop(0))


@misread
def expands_group_edges_last(case):
    edges(case).sort(key=lambda edge: is_group_edge(edge, case))


@misread
def expands_group_edges_first(case):
    edges(case).sort(key=lambda edge: not is_group_edge(edge, case))


@misread
def draws_no_edge_from_an_empty_nested_group(case):
    if "order_edges" in case:
        nested = {name for name in map(group_name, case.get("groups", ())) if "." in name}
        empty = {name for name in nested if not any(name in task_name(task) for task in case["tasks"])}
        case["order_edges"] = [edge for edge in edges(case) if edge[0] not in empty]


@misread
def keeps_the_first_label(case):
    if any(len(edge) > 2 for edge in edges(case)) and not case.get("groups"):
        edges(case).reverse()


@misread
def keeps_the_label_of_a_member_over_its_groups(case):
    if all(len(edge) > 2 for edge in edges(case)):
        edges(case).sort(key=lambda edge: not is_group_edge(edge, case))


@misread
def takes_an_empty_label_for_none(case):
    for edge in edges(case):
        edge[2:] = filter(None, edge[2:])


@misread
def does_not_move_a_labelled_edge(case):
    edges(case).extend([edge[:2] for edge in edges(case) if len(edge) > 2 and "." in edge[0]])


@misread
def draws_both_directions_alike(case):
    if "reversed_edges" in case:
        case["order_edges"] = [[up, down, *label] for down, up, *label in case.pop("reversed_edges")]


@misread
def prefixes_in_nested_groups_regardless(case):
    for group in case.get("groups", ()):
        if isinstance(group, dict) and "." in group["id"]:
            group.get("spec", {}).pop("prefix_group_id", None)


@misread
def gives_every_loop_the_first_ones_count(case):
    for loop in case.get("loops", ()):
        loop["max_iterations"] = case["loops"][0]["max_iterations"]


@altered
def takes_the_zone_only_from_the_dags_own_start_date(answer, case):
    spec = case.get("spec", {})
    if "start_date" in spec.get("default_args", ()) and "start_date" not in spec:
        answer["dag"]["timezone"] = timetable(answer)["timezone"] = "UTC"


@altered
def prefers_the_zone_of_an_inherited_start_date(answer, case):
    if "start_date" in case.get("spec", {}).get("default_args", ()):
        answer["dag"]["timezone"] = timetable(answer)["timezone"] = 32400


@misread
def hands_down_no_end_date(case):
    case.get("spec", {}).get("default_args", {}).pop("end_date", None)


@misread
def hands_down_no_start_date_of_a_group(case):
    for group in case.get("groups", ()):
        if isinstance(group, dict):
            group.get("spec", {}).get("default_args", {}).pop("start_date", None)


@misread
def expands_group_edges_when_the_dag_is_complete(case):
    case["tasks"] += case.pop("late_tasks", [])


@misread
def passes_results_before_constants(case):
    for task in case["tasks"]:
        if "leading_literals" in task:
            task["literals"] = task.pop("leading_literals") + task.get("literals", [])
