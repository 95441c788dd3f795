"""Comparing two sides: for each pair of Dags, what changes behaviour and what comes with the language."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from harness._support.formats import Json
from harness.compare.dags import Comparer
from harness.compare.difference import ABSENT, Difference, mismatches
from harness.compare.explanations import meaning
from harness.compare.indexed_dag import PRESENT
from harness.compare.rules import DIFF_RULES, OWN_NAME
from harness.diff.client import DiffClient
from harness.diff.equivalence_rules import EQUIVALENCE_RULES
from harness.diff.language_rules import LANGUAGE_RULES
from harness.diff.model import Comparison, DagComparison, Presence
from harness.diff.pair import DiffPair
from harness.diff.select_dags import DagIds, select_ids
from harness.diff.sides import Side, SourceDag, SourceKind, parsed_side
from harness.reference.client import ReferenceClient
from harness.results.model import ACCEPTED, REFUSED, WHOLE_DAG
from harness.serialization.explanations import with_next_runs
from harness.worker.models.diff import DagFile, ParseReply

_TEMPLATE_MEANING = "Python renders Jinja in this argument, and a port gets the bare text."
#: For the fields that Python does not serialize, and those that only a port can get wrong.
_MEANINGS = {
    "task.results_taken": "The task takes the results of other tasks.",
    "task.short_circuit": "A short circuit skips all that follows, and a condition only the next tasks.",
    "task.human_input": "It decides whether the task waits for a person, and for what answer.",
    "task.reschedule": "It decides whether the task gives up its slot while it waits.",
    "task.start_from_trigger": "It decides whether the task starts in the triggerer, without a worker.",
}


def compare_sides(
    left: Side, right: Side, selected: Sequence[DagIds], client: DiffClient, reference: ReferenceClient
) -> Comparison:
    """Compare the selected Dags, or else each Dag with the one of the same id."""
    to_compare = select_ids(left, right, selected)
    comparer = _DagComparer(client, reference)
    dags = []
    for ids in to_compare:
        if ids.left in left.dags and ids.right in right.dags:
            dags.append(comparer.compare(ids, left.dags[ids.left], right.dags[ids.right]))
        else:
            missing = _missing_dag(ids, left, right)
            dags.append(DagComparison(ids, [missing], presence=_presence(ids, left, right)))
    return Comparison(left, right, dags, incomplete=not selected and _may_hide_dags(left, right))


def _presence(ids: DagIds, left: Side, right: Side) -> Presence:
    if ids.right not in right.ids:
        return Presence.LEFT
    return Presence.BOTH if ids.left in left.ids else Presence.RIGHT


def _may_hide_dags(left: Side, right: Side) -> bool:
    """Two files may agree in their import errors. In a project, each stands for a Dag that is missing."""
    if {left.kind, right.kind} & {SourceKind.FOLDER, SourceKind.SEVERAL}:
        return bool(left.import_errors or right.import_errors)
    return left.file_errors != right.file_errors


def rejection_of(dag: SourceDag, reference: ReferenceClient) -> str:
    """Why Airflow's loader rejects a Dag, if it does. One that was just parsed is not tried again."""
    return reference.load(dag.serialized).rejection if dag.kind is SourceKind.SAVED else ""


class _DagComparer:
    def __init__(self, client: DiffClient, reference: ReferenceClient) -> None:
        self._client = client
        self._reference = reference
        self._comparer = Comparer(reference.dag_schema, reference.config_defaults)
        #: By the path of a file, and then by id.
        self._upgraded: dict[str, dict[str, SourceDag]] = {}

    def compare(self, ids: DagIds, left: SourceDag, right: SourceDag) -> DagComparison:
        """A difference that is gone once the reference parses both sides comes from Airflow's version."""
        today = self._compare(ids, left, right)
        if not today.behaviour or self._is_of_another_version(left) == self._is_of_another_version(right):
            return today
        new_left, new_right = self._as_if_upgraded(ids.left, left), self._as_if_upgraded(ids.right, right)
        if not (new_left and new_right):
            return replace(today, may_come_from_version=True)
        upgraded = self._compare(ids, new_left, new_right).behaviour
        lasting = set(map(_place, today.behaviour)) & set(map(_place, upgraded))
        behaviour = [each for each in upgraded if _place(each) in lasting]
        from_version = [each for each in today.behaviour if _place(each) not in lasting]
        return replace(today, behaviour=behaviour, from_version=from_version)

    def _is_of_another_version(self, dag: SourceDag) -> bool:
        return bool(dag.file and self._client.is_parsed_by_another_version(dag.file))

    def _as_if_upgraded(self, dag_id: str, dag: SourceDag) -> SourceDag | None:
        """The Dag as the reference parses its file, if it can."""
        if not (dag.file and self._is_of_another_version(dag)):
            return dag
        if (path := dag.file["path"]) not in self._upgraded:
            upgraded = _dags_in(dag.file, self._client.parse_as_if_upgraded(dag.file))
            self._upgraded[path] = upgraded or self._upgraded_with_stand_ins(dag.file)
        return self._upgraded[path].get(dag_id)

    def _upgraded_with_stand_ins(self, file: DagFile) -> dict[str, SourceDag]:
        """The reference's Dags without the team's compiled packages, where those are seen not to matter."""
        if not (packages := self._client.foreign_packages):
            return {}
        [(_, real_reply)] = self._client.parse([file])
        real = _dags_in(file, real_reply)
        without = _dags_in(file, self._client.parse_with_stand_ins(file, packages))
        upgraded = _dags_in(file, self._client.parse_as_if_upgraded(file, packages))
        return {
            dag_id: upgraded[dag_id]
            for dag_id in real.keys() & without.keys() & upgraded.keys()
            if not self._compare(DagIds(dag_id, dag_id), real[dag_id], without[dag_id]).behaviour
        }

    def _compare(self, ids: DagIds, left: SourceDag, right: SourceDag) -> DagComparison:
        right = replace(right, serialized=_with_left_id(right.serialized, ids))
        pair = DiffPair(left, right, ids, self._client)
        both_saved = left.kind is right.kind is SourceKind.SAVED
        for rule in LANGUAGE_RULES if both_saved else LANGUAGE_RULES + EQUIVALENCE_RULES:
            rule.apply(pair)

        found = self._comparer.differences(pair.left.indexed, pair.right.indexed, DIFF_RULES)
        found = list(map(_reworded, [*found, *_unserialized_differences(pair)]))
        found = with_next_runs(found, left.serialized, right.serialized, self._reference)
        found += self._schema_violations(left.serialized, right.serialized, found)
        behaviour = found or self._load_difference(left, right)
        return DagComparison(ids, behaviour, list(_language_differences(pair)))

    def _schema_violations(self, left: Json, right: Json, found: list[Difference]) -> list[Difference]:
        """Where just one of the Dags breaks Airflow's schema, in a field that is not ``found`` already."""
        left, right = ({**each, "dag": each["dag"] | {"tasks": []}} for each in (left, right))
        on_the_left = [
            replace(each, expected=each.actual, actual=each.expected)
            for each in self._comparer.violations(right, left)
        ]
        on_the_right = self._comparer.violations(left, right)
        places = {(each.at, each.field) for each in found}
        return [each for each in on_the_left + on_the_right if (each.at, each.field) not in places]

    def _load_difference(self, left: SourceDag, right: SourceDag) -> list[Difference]:
        """A rule may excuse a field whose value Airflow cannot load. Then the Dags are not the same."""
        if left.serialized == right.serialized:
            return []
        left_error, right_error = (rejection_of(dag, self._reference) for dag in (left, right))
        if bool(left_error) == bool(right_error):
            return []
        why = f"Airflow can load only one side: {left_error or right_error}"
        return [_one_side_refused(on_the_left=bool(left_error), why=why)]


def _dags_in(file: DagFile, reply: ParseReply) -> dict[str, SourceDag]:
    return parsed_side(Path(file["path"]), SourceKind.PYTHON, file, reply).dags


def _place(difference: Difference) -> tuple[str, ...]:
    """Its task or group, and its outer field, such as ``dag.timetable``."""
    return difference.at, *difference.field.partition("[")[0].split(".")[:2]


def _unserialized_differences(pair: DiffPair) -> Iterator[Difference]:
    for left, right in pair.matched_tasks():
        for difference in _differences("task", left.unserialized, right.unserialized, at=left.id):
            yield replace(difference, meaning=meaning(difference))


def _language_differences(pair: DiffPair) -> Iterator[Difference]:
    yield from _differences("dag", pair.left.language_specific, pair.right.language_specific)
    for left, right in pair.matched_tasks():
        yield from _differences("task", left.language_specific, right.language_specific, at=left.id)


def _differences(kind: str, left: Json, right: Json, at: str = "") -> Iterator[Difference]:
    for field, left_value, right_value in mismatches(kind, left, right):
        yield Difference(field, left_value, right_value, at=at)


def _reworded(difference: Difference) -> Difference:
    """A difference, as someone who ports a Dag needs to read it."""
    field, left, right = difference.field, difference.expected, difference.actual
    if field == "task._arg_bindings":
        return replace(difference, expected=_without_own_names(left), actual=_without_own_names(right))
    if field.startswith("task._arg_bindings[") and field.endswith("].kind") and "template" in (left, right):
        return replace(difference, meaning=_TEMPLATE_MEANING)
    return replace(difference, meaning=_MEANINGS.get(field, difference.meaning))


def _without_own_names(bindings: Any) -> Any:
    """The bindings without the placeholder that stands for each name that is not compared."""
    if not isinstance(bindings, list):
        return bindings
    return [
        {key: value for key, value in binding.items() if (key, value) != ("name", OWN_NAME)}
        if isinstance(binding, dict)
        else binding
        for binding in bindings
    ]


def _missing_dag(ids: DagIds, left: Side, right: Side) -> Difference:
    """The difference for a Dag that one side lacks, or has an error for."""
    if ids.left in left.dag_errors and ids.right in right.dags:
        return _one_side_refused(on_the_left=True, why="Only one side refuses this Dag.")
    if ids.left in left.dags and ids.right in right.dag_errors:
        return _one_side_refused(on_the_left=False, why="Only one side refuses this Dag.")
    left_value, right_value = (PRESENT, ABSENT) if ids.left in left.ids else (ABSENT, PRESENT)
    return Difference(
        "dag", left_value, right_value, meaning="Only one side has it. --dag pairs two different ids."
    )


def _one_side_refused(*, on_the_left: bool, why: str) -> Difference:
    left_value, right_value = (REFUSED, ACCEPTED) if on_the_left else (ACCEPTED, REFUSED)
    return Difference(WHOLE_DAG, left_value, right_value, meaning=why)


def _with_left_id(serialized: Json, ids: DagIds) -> Json:
    """The right Dag, as if it had the left one's id."""
    if ids.left == ids.right:
        return serialized

    def renamed(part: Any, *keys: str) -> Any:
        if not isinstance(part, dict):
            return part
        return part | {key: ids.left for key in keys if part.get(key) == ids.right}

    dag = renamed(serialized["dag"], "dag_id")
    if isinstance(links := dag.get("dag_dependencies"), list):
        dag["dag_dependencies"] = [renamed(link, "source", "target") for link in links]
    return serialized | {"dag": dag}
