"""From an SDK's answer about one case to its result."""

import re
from functools import cached_property
from typing import Any

from harness._support.formats import Json
from harness.cases.dump import dump_cases
from harness.cases.model import Case, group_name, task_name
from harness.compare.dags import Comparer, with_violations
from harness.compare.difference import ABSENT, Difference
from harness.compare.indexed_dag import IndexedDag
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
)
from harness.sdks.answers import Answer, Crashed, Omitted, Refused, Written
from harness.serialization.explanations import (
    blamed_on_airflow,
    could_come_of_settings,
    with_filled_settings,
    with_next_runs,
)

_EDGE_OUT_OF_LOOP = "it refuses a Dag with an order edge out of a loop's body, as Airflow's ADR-0017 allows"


class Judge:
    """Judges cases that have the reference's settings.

    ``with_next_runs`` has a wrong schedule explained by when it would fire, which is slow.
    """

    def __init__(self, reference: ReferenceClient, *, with_next_runs: bool = True) -> None:
        self._reference = reference
        self._with_next_runs = with_next_runs

    @cached_property
    def _comparer(self) -> Comparer:
        profile = self._reference.profile()
        return Comparer(profile.schema, profile.filled)

    def result(self, sdk: str, case: Case, expected: Expected, answer: Answer) -> Result:
        """The result of one case. It has no artifacts yet: see ``artifacts_of``."""
        about, note = (sdk, case.id, Suite.SERIALIZATION), _note(case, expected)
        match expected, answer:
            case _, Crashed(reason, output):
                return Errored(*about, note=note, reason=reason, output=output)
            case Invalid(), Refused(output):
                return Passed(*about, note=note, refusal=output.strip() or "(it gave no reason)")
            case Invalid() as invalid, Written(written):
                refusal = self._reference.load(written).refusal if invalid.loader_refusal else ""
                if refusal and _fault_in(invalid.loader_refusal) in _fault_in(refusal):
                    return Passed(*about, note=note, refusal=f"Left to Airflow's loader: {refusal}")
                return Failed(*about, note=note, differences=(_not_refused(invalid, refusal),))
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
        ours, theirs = IndexedDag(expected), IndexedDag(loaded.dag)
        # The loader's answer may be cached from a Dag that had other paths. It changes none of them.
        theirs.dag |= {key: written["dag"][key] for key in LOCATION if key in written["dag"]}
        found = self._comparer.differences(ours, theirs, RUN_RULES, context)
        found += turned_into_floats(ours, theirs)
        found = with_filled_settings(found, self._reference)
        if self._with_next_runs and not loaded.refusal:
            found = with_next_runs(found, expected, loaded.dag, self._reference)
        found = with_violations(found, self._comparer.violations(expected, written))
        if loaded.refusal:
            found.append(Difference(WHOLE_DAG, ACCEPTED, REJECTED, meaning=_in_general(loaded.refusal, case)))
        return found

    def _is_right_without_settings(self, case: Case, written: Json) -> bool:
        """Whether the SDK wrote exactly what Python writes under Airflow's default settings."""
        reference = self._reference.without_settings
        expected = reference.expect(case)
        judge = Judge(reference, with_next_runs=False)
        return isinstance(expected, Valid) and not judge._differences(case, expected.dag, written)


def _fault_in(refusal: str) -> str:
    """The loader's words, less what may vary between two Dags with the same fault."""
    if "a cycle through" in refusal:  # Which task it names depends on where its search began.
        return "a cycle through"
    return re.sub(r"\d[\d.]*", "0", refusal)  # It quotes the wrong value, perhaps as 1 and perhaps as 1.0.


def _not_refused(expected: Invalid, loader_refusal: str) -> Difference:
    meaning = f"Python refuses it: {expected.refusal}"
    if loader_refusal:
        meaning += f" Airflow's loader refuses the SDK's Dag, but for another fault: {loader_refusal}"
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


def _in_general(refusal: str, case: Case) -> str:
    """Airflow's words without the Dag's id, so that one cause in many cases is shown once."""
    return refusal.removeprefix("DeserializationError: ").replace(f"Dag {case.id!r}", "The Dag", 1)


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


def artifacts_of(case: Case, expected: Expected, answer: Answer) -> FailureArtifacts:
    """Both outputs, and an input that ``run --cases`` takes by itself."""
    actual: Any = ABSENT
    if isinstance(answer, Written | Refused):
        actual = answer.dag if isinstance(answer, Written) else {"error": answer.output}
    alone = {key: value for key, value in case.entry.items() if key != "invalid"}
    pythons = expected.dag if isinstance(expected, Valid) else {"error": expected.refusal}
    return FailureArtifacts(dump_cases([alone]), pythons, actual)
