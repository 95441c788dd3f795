"""The result of a scenario: the SDK's effects beside Python's, or beside the scenario's ``expect``."""

from collections.abc import Iterator
from typing import Any

from harness.compare.difference import ABSENT, Difference, same
from harness.results.model import Errored, Failed, FailureArtifacts, Known, Passed, Result, Suite, Unsupported
from harness.runtime.effect_model import (
    LEAK,
    VIOLATION,
    WRONG_FILE,
    Effects,
    Field,
    Violation,
    as_json,
    by_place,
)
from harness.runtime.gaps import marked_if_gap
from harness.runtime.model import ExpectEntry, Scenario, choices_of, dump_scenarios
from harness.runtime.observe import Observation
from harness.runtime.tagged_values import as_effect

#: After one of these nothing else ran its course, so the other effects say nothing.
_FATAL_VIOLATIONS = (Violation.INVALID_FRAME, Violation.BUNDLE_REFUSED, Violation.PARSE_FAILED)
_STATES = Field("states")


def judge(
    sdk_id: str, scenario: Scenario, python: Observation | None, sdk: Observation, airflow_version: str
) -> Result:
    """``python`` is None for a scenario that has ``expect``."""
    expect = scenario.expect
    if expect:
        expected = _effects_of(expect)
    else:
        assert python
        expected = by_place(python.effects)
    actual = by_place(sdk.effects)

    about = sdk_id, scenario.id, Suite.RUNTIME
    artifacts = FailureArtifacts(
        dump_scenarios([scenario.entry]), as_json(expected), as_json(actual), sdk.messages
    )
    for side in (python, sdk):
        if side and side.error:
            return Errored(*about, reason=side.error, output=side.output, artifacts=artifacts)
    if sdk.unsupported:
        return Unsupported(*about, reason=sdk.unsupported)
    found = _differences(expected, actual, expect)
    differences = tuple(marked_if_gap(scenario.id, each, airflow_version) for each in found)
    if not differences:
        return Passed(*about)
    if all(each.known for each in differences):
        return Known(*about, differences=differences)
    return Failed(*about, differences=differences, output=sdk.output, artifacts=artifacts)


def _effects_of(expect: ExpectEntry) -> Effects:
    return {
        place: {Field.from_name(name): value for name, value in fields.items()}
        for place, fields in expect["effects"].items()
    }


def _differences(expected: Effects, actual: Effects, expect: ExpectEntry | None) -> tuple[Difference, ...]:
    fatal, always_shown, everything = [], [], []
    for place, field, wanted, got in _judged_values(expected, actual, expect):
        # No forbidden effect has the value null, so `expect` says with it that the effect may be absent.
        seen = None if expect and field.is_forbidden and wanted is not ABSENT and got is ABSENT else got
        if any(same(choice, seen) for choice in _allowed(wanted, expect)):
            continue
        difference = Difference(field.name, wanted, got, place, _meaning(field, got, expect))
        everything.append(difference)
        if field.kind == VIOLATION and got in _FATAL_VIOLATIONS:
            fatal.append(difference)
        elif field.kind in (LEAK, WRONG_FILE):
            always_shown.append(difference)
    return tuple(fatal + always_shown if fatal else everything)


def _judged_values(
    expected: Effects, actual: Effects, expect: ExpectEntry | None
) -> Iterator[tuple[str, Field, Any, Any]]:
    """Each place and field that counts, with the expected value and the SDK's."""
    for place in sorted(expected | actual):
        wanted, got = expected.get(place, {}), actual.get(place, {})
        for field in sorted(_judged_fields(wanted, got, expect), key=lambda field: field.name):
            yield place, field, wanted.get(field, ABSENT), got.get(field, ABSENT)


def _judged_fields(wanted: dict[Field, Any], got: dict[Field, Any], expect: ExpectEntry | None) -> set[Field]:
    if expect:  # A forbidden effect counts even where it is not mentioned.
        return set(wanted) | {field for field in got if field.is_forbidden}
    if (_STATES in wanted) != (_STATES in got):  # Only one side has this task instance.
        return {_STATES}
    # The SDK need not have a forbidden effect of Python's.
    return set(got) | {field for field in wanted if not field.is_forbidden}


def _allowed(wanted: Any, expect: ExpectEntry | None) -> list[Any]:
    if expect and wanted is not ABSENT:
        return [as_effect(choice) for choice in choices_of(wanted)]
    return [wanted]


def _meaning(field: Field, got: Any, expect: ExpectEntry | None) -> str:
    meaning = field.meaning(got)
    if not expect or (field.is_forbidden and meaning):
        return meaning
    return f"{meaning} Expected by: {expect['source']}".strip()
