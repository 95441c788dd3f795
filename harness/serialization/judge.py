"""From an SDK's answers about one case to its result."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace

from harness._support.formats import Json
from harness.cases.dump import dump_cases
from harness.cases.model import Case, group_name
from harness.compare.dags import Comparer, with_violations
from harness.compare.difference import ABSENT, Difference
from harness.compare.indexed_dag import IndexedDag, field_differences
from harness.compare.rules import LOCATION, RUN_RULES, CaseContext
from harness.compare.whole_numbers import turned_into_floats
from harness.reference.client import Expected, Invalid, ReferenceClient, Valid
from harness.results.model import (
    ACCEPTED,
    REFUSED,
    REJECTED,
    WHOLE_DAG,
    Errored,
    Failed,
    FailureArtifacts,
    Passed,
    Result,
    Suite,
    Unsupported,
    differences_of,
    output_of,
)
from harness.sdks.answers import Answer, Crashed, Omitted, Refused, Written
from harness.serialization.explanations import (
    blamed_on_airflow,
    could_come_of_settings,
    with_config_defaults,
    with_next_runs,
)
from harness.worker.models.cases import task_name

_EDGE_OUT_OF_LOOP = "it refuses a Dag with an order edge out of a loop's body, as Airflow's ADR-0017 allows"
_OTHER_CALL = "another call, with the Dags in another order, time zone and locale"
_UNSTABLE = "The Dag depends on the time, the machine or the other Dags of a call."


class Judge:
    """Judges cases that have the reference's settings.

    ``with_next_runs`` has a wrong schedule explained by when it would fire, which is slow.
    """

    def __init__(self, reference: ReferenceClient, *, with_next_runs: bool = True) -> None:
        self._reference = reference
        self._with_next_runs = with_next_runs

    @cached_property
    def _comparer(self) -> Comparer:
        return Comparer(self._reference.dag_schema, self._reference.config_defaults)

    def result_of_calls(self, sdk: str, case: Case, expected: Expected, answers: Sequence[Answer]) -> Result:
        """The result of a crash; else that of the first answer, if the others agree with it.

        Airflow stores a new version of a Dag whenever its hash changes. So even a field that no rule compares
        with Python must be the same from one call to the next. A failure comes with its artifacts.
        """
        crashes = [answer for answer in answers if isinstance(answer, Crashed)]
        first, *others = crashes[:1] or answers
        result = self.result(sdk, case, expected, first)
        for other in others:
            if failure := self._disagreement(case, expected, result, first, other):
                return failure
        if isinstance(result, Failed | Errored):
            return replace(result, artifacts=_artifacts(case, expected, first))
        return result

    def _disagreement(
        self, case: Case, expected: Expected, result: Result, first: Answer, other: Answer
    ) -> Failed | None:
        """The failure, if two answers differ in a way that counts. ``result`` is that of the first."""
        if _is_identical(first, other):
            return None
        other_result = self.result(result.sdk, case, expected, other)
        failure = Failed(
            result.sdk,
            case.id,
            result.suite,
            differences=differences_of(result) or differences_of(other_result),
            artifacts=_artifacts(case, expected, first if differences_of(result) else other),
        )
        if not (isinstance(first, Written) and isinstance(other, Written)):
            reason = f"it writes this Dag in one call, but not in {_OTHER_CALL}"
            return replace(failure, reason=reason, output=output_of(result) or output_of(other_result))
        version_of = self._reference.version_hash
        if _is_same_result(result, other_result) and version_of(first.dag) == version_of(other.dag):
            return None
        reason = f"it writes something else for this Dag in {_OTHER_CALL}"
        return replace(failure, reason=reason, changes=_changes(first.dag, other.dag))

    def result(self, sdk: str, case: Case, expected: Expected, answer: Answer) -> Result:
        """The result of a single answer, without artifacts."""
        about, note = (sdk, case.id, Suite.SERIALIZATION), _note(case, expected)
        match expected, answer:
            case _, Crashed(reason, output):
                return Errored(*about, note=note, reason=reason, output=output)
            case Invalid(), Refused(output):
                return Passed(*about, note=note, refusal=output.strip() or "(it gave no reason)")
            case Invalid() as invalid, Written(written):
                rejection = self._reference.load(written).rejection if invalid.rejection else ""
                if rejection and _fault_in(invalid.rejection) in _fault_in(rejection):
                    return Passed(*about, note=note, refusal=f"Left to Airflow's loader: {rejection}")
                return Failed(*about, note=note, differences=(_not_refused(invalid, rejection),))
            case Valid(), Refused() if _has_order_edge_out_of_loop(case):
                return Unsupported(*about, note=note, reason=_EDGE_OUT_OF_LOOP)
            case Valid(), Refused(output):
                refused = Difference(WHOLE_DAG, ACCEPTED, REFUSED, meaning="The SDK refuses a valid Dag.")
                return Failed(*about, note=note, differences=(refused,), output=output)
            case Valid(dag), Written(written):
                if not (found := self._differences(case, dag, written)):
                    return Passed(*about, note=note)
                may_be_airflows = case.settings and could_come_of_settings(found, dag)
                if may_be_airflows and self._is_right_without_settings(case, written):
                    found = blamed_on_airflow(found)
                return Failed(*about, note=note, differences=tuple(found), tasks=len(dag["dag"]["tasks"]))
        assert isinstance(answer, Omitted)
        return Failed(*about, note=note, reason="it left the Dag out of its output, without refusing it")

    def _differences(self, case: Case, expected: Json, written: Json) -> list[Difference]:
        """Airflow's own loader, then the comparison of fields, then Airflow's schema."""
        loaded = self._reference.load(written)
        context = CaseContext(case.dag.get("spec", {}), written["dag"], "parameter_names" in case.features)
        python_dag, sdk_dag = IndexedDag(expected), IndexedDag(loaded.dag)
        # The loader's reply may be cached from a Dag that had other paths. It changes none of them.
        sdk_dag.dag |= {key: written["dag"][key] for key in LOCATION if key in written["dag"]}
        found = self._comparer.differences(python_dag, sdk_dag, RUN_RULES, context)
        found += turned_into_floats(python_dag, sdk_dag)
        found = with_config_defaults(found, self._reference)
        if self._with_next_runs and not loaded.rejection:
            found = with_next_runs(found, expected, loaded.dag, self._reference)
        found = with_violations(found, self._comparer.violations(expected, written))
        if loaded.rejection:
            meaning = _in_general(loaded.rejection, case)
            found.append(Difference(WHOLE_DAG, ACCEPTED, REJECTED, meaning=meaning))
        return found

    def _is_right_without_settings(self, case: Case, written: Json) -> bool:
        """Whether the SDK wrote exactly what Python writes under Airflow's default settings."""
        reference = self._reference.without_settings
        expected = reference.expected_for(case)
        judge = Judge(reference, with_next_runs=False)
        return isinstance(expected, Valid) and not judge._differences(case, expected.dag, written)


def _is_identical(one: Answer, other: Answer) -> bool:
    """Two refusals may be worded differently. Two Dags may differ only in the order of their keys."""
    if isinstance(one, Written) and isinstance(other, Written):
        # Not ==, to which true is 1, and 2 is 2.0.
        return one.dag is other.dag or _sorted_json(one.dag) == _sorted_json(other.dag)
    return type(one) is type(other)


def _sorted_json(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _is_same_result(one: Result, other: Result) -> bool:
    """Whether both have the same outcome and the same differences, in any order."""
    left, right = (set(map(_sorted_json, differences_of(result))) for result in (one, other))
    return one.outcome is other.outcome and left == right


def _changes(first: Json, second: Json) -> tuple[Difference, ...]:
    """Empty if only the form of a number has changed, such as 2 to 2.0."""
    changes = field_differences(IndexedDag(first), IndexedDag(second))
    return tuple(replace(each, meaning=_UNSTABLE) for each in changes if each.field != "dag.fileloc")


def _fault_in(rejection: str) -> str:
    """The loader's words, less what may vary between two Dags with the same fault."""
    if "a cycle through" in rejection:  # Which task it names depends on where its search began.
        return "a cycle through"
    return re.sub(r"\d[\d.]*", "0", rejection)  # It quotes the wrong value, as 1 or as 1.0.


def _not_refused(expected: Invalid, rejection: str) -> Difference:
    meaning = f"Python refuses it: {expected.refusal}"
    if rejection:
        meaning += f" Airflow's loader rejects the SDK's Dag, but for another fault: {rejection}"
    return Difference(WHOLE_DAG, REFUSED, ACCEPTED, meaning=meaning)


def _has_order_edge_out_of_loop(case: Case) -> bool:
    """Whether an order edge leaves a task or a group inside a loop, and not the loop itself."""
    dag = case.dag
    edges = [(source, target) for source, target, *_ in dag.get("order_edges", ())]
    edges += [(source, target) for target, source, *_ in dag.get("reversed_edges", ())]
    for loop in dag.get("loops", ()):
        prefix = f"{loop['group']}."
        groups = {name for name in map(group_name, dag.get("groups", ())) if name.startswith(prefix)}
        tasks = {task_name(task) for task in dag["tasks"] if task.get("group") in (loop["group"], *groups)}
        body = groups | tasks
        if any(source in body and target not in body for source, target in edges):
            return True
    return False


def _in_general(rejection: str, case: Case) -> str:
    """Airflow's words without the Dag's id, so that one cause in many cases is shown once."""
    return rejection.removeprefix("DeserializationError: ").replace(f"Dag {case.id!r}", "The Dag", 1)


def _note(case: Case, expected: Expected) -> str:
    """The reference decides whether a Dag is valid. Say so where the case's author thought otherwise."""
    marked = case.entry.get("invalid")
    if isinstance(expected, Valid):
        return "marked invalid, but Python accepts it" if marked else ""
    if not marked:
        return f"not marked invalid, but Python refuses it: {expected.refusal}"
    if marked["because"] not in expected.refusal:
        return f"Python refuses it for another reason: {expected.refusal}"
    return ""


def _artifacts(case: Case, expected: Expected, answer: Answer) -> FailureArtifacts:
    """Both outputs, and an input that ``run --cases`` takes by itself."""
    actual: Any = ABSENT
    if isinstance(answer, Written | Refused):
        actual = answer.dag if isinstance(answer, Written) else {"error": answer.output}
    alone = {key: value for key, value in case.entry.items() if key != "invalid"}
    pythons = expected.dag if isinstance(expected, Valid) else {"error": expected.refusal}
    return FailureArtifacts(dump_cases([alone]), pythons, actual)
