"""Holding the Dags of an SDK's bundle to those of its serializer, on which the serialization suite rests."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from harness.cases.model import Case
from harness.runtime.model import Scenario
from harness.runtime.observe import Observation
from harness.runtime.parses import unlike_serializer
from harness.sdks.answers import Answer
from harness.sdks.definition import PROBE, Sdk
from harness.sdks.serializer import SerializerCommand
from harness.sdks.split_calls import CallSplitter
from harness.sdks.unsupported import unsupported
from harness.worker.models.runtime import Bundle


def why_not_declared(sdk: Sdk, bundle: Bundle, scenario: Scenario) -> str:
    """Why the probe cannot be given the scenario's Dags, if it cannot. It takes what the serializer takes."""
    if not scenario.dags:
        return ""
    if not bundle["declares_dags"]:
        return f"its {PROBE} does not say that the bundle declares Dags"
    if not sdk.serializer:
        return "it has no serializer to compare its bundle's Dags with"
    return next(iter(unsupported(sdk.serializer, scenario.dags).values()), "")


def checked_against(
    serializer: SerializerCommand, scenarios: Sequence[Scenario], observed: Mapping[str, Observation]
) -> dict[str, Observation]:
    """The observations of these scenarios, each with an effect for any Dag unlike the serializer's."""
    parsed = {scenario.id: _parsed_cases(scenario, observed[scenario.id]) for scenario in scenarios}
    answers = _answers(CallSplitter(serializer), (case for cases in parsed.values() for case in cases))
    checked = {}
    for name, cases in parsed.items():
        observation = observed[name]
        effects = list(observation.effects)
        for case in cases:
            assert observation.parses
            is_named = "parameter_names" in case.features
            effects += unlike_serializer(
                observation.parses, case.id, answers[case.digest], named_parameters=is_named
            )
        checked[name] = replace(observation, effects=tuple(effects))
    return checked


def _parsed_cases(scenario: Scenario, observation: Observation) -> list[Case]:
    parsed = observation.parses["first"]["dags"] if observation.parses else {}
    return [case for case in scenario.dags if case.id in parsed]


def _answers(splitter: CallSplitter, cases: Iterable[Case]) -> dict[str, Answer]:
    """By the digest of the case. Two scenarios may use one id for different Dags, which no call may have."""
    waiting = {case.digest: case for case in cases}
    answers = {}
    while batch := {case.id: case for case in waiting.values()}:
        for dag_id, answer in splitter.answers(list(batch.values())).items():
            answers[waiting.pop(batch[dag_id].digest).digest] = answer
    return answers
