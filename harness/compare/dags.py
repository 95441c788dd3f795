"""Comparing two serialized Dags."""

from collections.abc import Sequence

from msgspec.structs import replace

from harness._support.formats import Json
from harness.compare.difference import Difference
from harness.compare.explanations import meaning
from harness.compare.indexed_dag import IndexedDag, field_differences
from harness.compare.rules import CaseContext, DagPair, Rule
from harness.compare.schema import DagSchema


class Comparer:
    """Compares under one Airflow's schema. Each Dag is ``{"__version": ..., "dag": {...}}``."""

    def __init__(self, schema: Json, config_defaults: Json) -> None:
        self._schema = DagSchema(schema)
        self._config_defaults = config_defaults

    def differences(
        self,
        expected: IndexedDag,
        actual: IndexedDag,
        rules: Sequence[Rule[DagPair]],
        case: CaseContext | None = None,
    ) -> list[Difference]:
        """What still differs once the rules have been applied, in order. They edit both Dags."""
        pair = DagPair(
            expected, actual, self._schema.task_defaults, self._config_defaults, case or CaseContext()
        )
        for rule in rules:
            rule.apply(pair)
        return [replace(each, meaning=meaning(each)) for each in field_differences(expected, actual)]

    def violations(self, expected: Json, written: Json) -> list[Difference]:
        """Where ``written`` breaks the schema, less the places where Python's own output does."""
        found = self._schema.violations(written)
        shared = self._schema.violations(expected) if found else []
        # By field alone, since a task may have another id. A value that is not Python's still differs.
        fields = {violation.field for violation in shared}
        return [violation for violation in found if violation.field not in fields]


def with_violations(differences: list[Difference], violations: list[Difference]) -> list[Difference]:
    """Both in one list. A value that is both wrong and against the schema is one difference."""
    places = {(violation.at, violation.field): violation for violation in violations}
    merged = [
        replace(difference, meaning=violation.meaning)
        if (violation := places.pop((difference.at, difference.field), None))
        else difference
        for difference in differences
    ]
    return [*merged, *places.values()]
