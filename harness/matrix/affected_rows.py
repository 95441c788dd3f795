"""Which rows a difference counts against.

A case covers a few rows, but its Dag has fields of many more. An SDK that writes a wrong time zone into every
Dag differs in every case, and yet its switches may be right. So a row is spared a difference if the field is
listed here for other rows, and one of those pays for the same field. In any doubt, the row is not spared.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum

from harness.compare.difference import Difference
from harness.compare.indexed_dag import ROOT_GROUP
from harness.results.model import CaseInfo, Outcome, Result, Suite, differences_of, reason_of

_AUTHORING = "dag-definition-authoring"
_DAG_ARGS, _TASK_ARGS, _GROUPS, _LOOPS = "dag-args", "task-args", "task-group", "task-loops"
_TRIGGERS, _HUMAN, _MAPPED = "trigger-dag-run", "human-in-the-loop", "mapped-tasks/dag-definition"
_DECIDERS = ("if-else-branching", "switch-case-branching", _HUMAN, _LOOPS)
_OPERATORS = (*_DECIDERS, _TRIGGERS, _MAPPED)
_EDGES = ("explicit-dependencies", "taskflow-dependencies", "edge-labels", _GROUPS, _MAPPED, *_DECIDERS)
_ASSETS = ("asset-definition", "asset-scheduling", "asset-inlets-outlets/dag-definition")

#: Fields, and the rows that they concern. The row that has most to do with them comes first.
_TABLE: list[tuple[str, tuple[str, ...]]] = [
    (
        """dag.access_control dag.allowed_run_types dag.catchup dag.dag_display_name dag.dagrun_timeout
        dag.description dag.disable_bundle_versioning dag.doc_md dag.end_date dag.fail_fast
        dag.is_paused_upon_creation dag.max_active_runs dag.max_active_tasks
        dag.max_consecutive_failed_dag_runs dag.owner_links dag.render_template_as_native_obj
        dag.rerun_with_latest_version dag.start_date dag.tags dag.timezone""",
        (_DAG_ARGS,),
    ),
    ("dag.deadline", (_DAG_ARGS, "dag-callbacks")),
    ("dag.timetable", (_DAG_ARGS, "timetable", *_ASSETS)),
    (
        """task._logger_name task._task_display_name task.allow_nested_operators task.depends_on_past
        task.doc task.doc_json task.doc_md task.doc_rst task.doc_yaml task.email task.email_on_failure
        task.email_on_retry task.execution_timeout task.executor task.executor_config task.has_retry_policy
        task.ignore_first_depends_on_past task.is_setup task.is_teardown task.map_index_template
        task.max_active_tis_per_dag task.max_active_tis_per_dagrun task.max_retry_delay
        task.on_failure_fail_dagrun task.owner task.pool task.pool_slots task.priority_weight task.queue
        task.render_template_as_native_obj task.retries task.retry_delay task.retry_exponential_backoff
        task.returns_dag_result task.run_as_user task.wait_for_downstream
        task.wait_for_past_depends_before_skipping task.weight_rule""",
        (_TASK_ARGS,),
    ),
    # A task takes these from its Dag.
    ("task.start_date task.end_date dag.default_args", (_TASK_ARGS, _DAG_ARGS)),
    ("task.do_xcom_push task.multiple_outputs", (_TASK_ARGS, "taskflow-dependencies", _MAPPED)),
    ("task.trigger_rule", (_TASK_ARGS, *_DECIDERS)),
    ("task._arg_bindings", ("taskflow-dependencies", _MAPPED)),
    ("task.downstream_task_ids", _EDGES),
    (
        """group.downstream_group_ids group.downstream_task_ids group.upstream_group_ids
        group.upstream_task_ids""",
        (_GROUPS, _LOOPS, _MAPPED, "explicit-dependencies", "edge-labels"),
    ),
    ("group._group_id group.children group.prefix_group_id", (_GROUPS, _LOOPS, _MAPPED)),
    ("group.doc_md group.group_display_name group.tooltip group.ui_color group.ui_fgcolor", (_GROUPS,)),
    ("group.loop", (_LOOPS,)),
    ("task._can_skip_downstream", _DECIDERS),
    (
        """task.conf task.logical_date task.skip_when_already_exists task.trigger_dag_id task.trigger_run_id
        task.wait_for_completion""",
        (_TRIGGERS,),
    ),
    ("task.body task.subject", (_HUMAN,)),
    ("task.inlets task.outlets", _ASSETS),
    ("dag.has_on_failure_callback dag.has_on_success_callback", ("dag-callbacks",)),
    # Every Dag has these, so they concern an SDK that claims none of the rows that fill them.
    ("dag.params task.params", ("dag-params", _HUMAN, _AUTHORING)),
    ("dag.edge_info", ("edge-labels", _AUTHORING)),
    ("dag.dag_dependencies", (_TRIGGERS, *_ASSETS, _AUTHORING)),
    ("task._needs_expansion", (_MAPPED, _AUTHORING)),
    ("dag.tasks.order task.is_stub task.language task.ui_color task.ui_fgcolor", (_AUTHORING,)),
    ("dag.fileloc dag.relative_fileloc dag._processor_dags_folder", (_AUTHORING, "dynamic-dag-generation")),
    ("task.task_type task._task_module task.template_fields", (_AUTHORING, *_OPERATORS)),
]
ROWS_OF_FIELD = {field: rows for fields, rows in _TABLE for field in fields.split()}


class _Cost(IntEnum):
    """What a difference does to a row that it counts against."""

    BRACKETS_THE_TICK = 1
    TAKES_THE_TICK = 2
    CONTRADICTS = 3


def outline(difference: Difference) -> Difference:
    """What decides a difference's rows: its outer field, such as ``dag.timetable``, and if it is known."""
    field = re.match(r"dag\.tasks\.order|\w*(\.\w+)?", difference.field)
    assert field
    is_of_root = difference.at == ROOT_GROUP and difference.field.startswith("group.")
    return Difference(field[0], at=ROOT_GROUP if is_of_root else "", known=difference.known and "yes")


def shows_only_gaps(result: Result) -> bool:
    """Whether a scenario differs, and only by what Airflow lets no SDK do."""
    is_known_scenario = result.suite is Suite.RUNTIME and result.outcome is Outcome.KNOWN
    return is_known_scenario and {each.in_airflow for each in differences_of(result)} == {True}


def rows_concerned(difference: Difference) -> tuple[str, ...]:
    """For the outline of a difference. Empty if there is no telling, and then it concerns every row."""
    rows = ROWS_OF_FIELD.get(difference.field, ())
    if rows and difference.at == ROOT_GROUP:
        # Every Dag has a root group, even from an SDK without groups.
        return (_AUTHORING, *rows) if difference.field == "group.children" else (_AUTHORING,)
    return rows


class Attribution:
    """One SDK's results, as each row sees them."""

    def __init__(
        self, results: Iterable[Result], cases: Mapping[str, CaseInfo], claimed: Collection[str]
    ) -> None:
        """``cases`` is by id. Only a ``claimed`` row can pay for a difference."""
        self._claimed = claimed
        #: By the id of the case. A result that has no entry counts against its rows as it is.
        self._outlines: dict[str, set[Difference]] = {}
        #: By field and place: what it costs claimed rows that it concerns, for each ``covers`` of a case.
        self._paid: dict[tuple[str, str], dict[tuple[str, ...], _Cost]] = defaultdict(dict)
        for result in results:
            if differences_of(result) and not reason_of(result) and result.suite is Suite.SERIALIZATION:
                self._outlines[result.case] = set(map(outline, differences_of(result)))
                if case := cases.get(result.case):
                    self._note_costs(case)

    def _note_costs(self, case: CaseInfo) -> None:
        for difference in self._outlines[case.id]:
            if any(row in case.covers and row in self._claimed for row in rows_concerned(difference)):
                paid = self._paid[difference.field, difference.at]
                paid[case.covers] = max(_cost(difference, case), paid.get(case.covers, min(_Cost)))

    def outcome(self, result: Result, case: CaseInfo, row: str) -> Outcome:
        """How the case went as far as this row is concerned, which is one that it covers."""
        if case.edge and shows_only_gaps(result):  # The row that a gap is about has it in a required case.
            return Outcome.PASS
        if result.case not in self._outlines:
            return result.outcome
        counting = [each for each in self._outlines[result.case] if not self._spares(row, each, case)]
        if not counting:
            return Outcome.PASS
        return Outcome.KNOWN if all(each.known for each in counting) else result.outcome

    def _spares(self, row: str, difference: Difference, case: CaseInfo) -> bool:
        if row in rows_concerned(difference):
            return False
        # A wrong queue in cases of switches alone is a fault of switches. Dag and task options need no
        # such proof: they have many cases in common, and neither causes the other's fields.
        is_of_options = row in (_DAG_ARGS, _TASK_ARGS)
        return any(
            cost >= _cost(difference, case) and (is_of_options or row not in covers)
            for covers, cost in self._paid[difference.field, difference.at].items()
        )

    def rows_for_failure_outside_rows(self, result: Result) -> set[str]:
        """The rows that must pay for the failure of a Dag that covers none, such as one of a checkout's."""
        if result.case not in self._outlines:
            return {_AUTHORING}
        return {
            next((row for row in rows_concerned(difference) if row in self._claimed), _AUTHORING)
            for difference in self._outlines[result.case]
            if not difference.known
            and _Cost.CONTRADICTS not in self._paid[difference.field, difference.at].values()
        }


def _cost(difference: Difference, case: CaseInfo) -> _Cost:
    if not difference.known:
        return _Cost.CONTRADICTS
    return _Cost.BRACKETS_THE_TICK if case.edge else _Cost.TAKES_THE_TICK
