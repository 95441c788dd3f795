"""Airflow's Dag schema, together with the types of task keys that Airflow lists there but never applies."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import jsonschema_rs

from harness._support.formats import Json
from harness._support.text import shorten
from harness.compare.difference import ABSENT, Difference, member
from harness.compare.indexed_dag import ROOT_GROUP

ALLOWED = "<what the schema allows>"


class DagSchema:
    def __init__(self, schema: Json) -> None:
        task_keys = schema["definitions"]["operator"]["properties"]
        #: A key with a ``const`` may only be left out, and never written at its default.
        self.task_defaults: Json = {
            key: rule["default"]
            for key, rule in task_keys.items()
            if rule.get("default") is not None and "const" not in rule
        }
        tasks = {"items": {"properties": {"__var": {"properties": task_keys}}}}
        typed_tasks = {"properties": {"dag": {"properties": {"tasks": tasks}}}}
        self._validator = jsonschema_rs.validator_for(
            schema | {"allOf": [*schema.get("allOf", ()), typed_tasks]}
        )

    def violations(self, written: Json) -> list[Difference]:
        """A difference for each place where a serialized Dag breaks the schema."""
        try:
            return [
                found for error in self._validator.iter_errors(written) for found in _located(written, error)
            ]
        except ValueError as error:  # The validator cannot describe a wrong value that is nested very deep.
            return [Difference("dag", ALLOWED, "<too deep>", meaning=f"It breaks Airflow's schema: {error}.")]


def _located(written: Json, error: jsonschema_rs.ValidationError) -> Iterator[Difference]:
    path, details = error.instance_path, error.kind.as_dict()
    match error.kind.name:
        case "required":
            culprits = [([*path, details["property"]], ABSENT, "It is required by Airflow's schema.")]
        case "additionalProperties":
            instance: Any = error.instance
            unknown = "Airflow's schema does not know this key."
            culprits = [([*path, key], instance[key], unknown) for key in details["unexpected"]]
        case _:
            culprits = [(path, error.instance, f"It breaks Airflow's schema: {shorten(error.message)}.")]
    for keys, value, meaning in culprits:
        field, at = _field(written, keys)
        yield Difference(field, ALLOWED, value, at, meaning)


def _field(written: Json, keys: list[Any]) -> tuple[str, str]:
    match keys:
        case ["dag", "tasks", int(index), "__var", *rest] if rest:
            return reduce(member, rest, "task"), str(written["dag"]["tasks"][index]["__var"].get("task_id"))
        case ["dag", "task_group", *rest] if rest:
            return reduce(member, rest, "group"), ROOT_GROUP
    return reduce(member, keys, ""), ""
