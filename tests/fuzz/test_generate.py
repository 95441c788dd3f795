from importlib import import_module
from itertools import islice

import pytest

from harness._support.errors import HarnessError
from harness.cases.dump import dump_cases
from harness.cases.features import all_features, parse_features
from harness.cases.load import load_cases
from harness.fuzz.attempts import can_be_sent
from harness.fuzz.dag_options import options_for
from harness.fuzz.flat_dag import case_of
from harness.fuzz.generate import generate
from harness.fuzz.traits import options_in, traits_of
from harness.sdks.definition import Serializer, require_sdk
from harness.sdks.unsupported import unsupported


def generated(serializer, seed=1, number=200):
    dags = islice(generate(serializer, seed), number)
    return [case_of(dag, f"fuzz_{index}") for index, dag in enumerate(dags)]


def options_set(cases):
    return set().union(*(options_in(traits_of(case.dag)) for case in cases))


@pytest.mark.parametrize("sdk", ["go", "java", "ts"])
def test_dags_keep_within_a_programs_features_and_limits_yet_set_every_option(sdk):
    serializer = require_sdk(sdk).serializer
    cases = generated(serializer)

    assert unsupported(serializer, cases) == {}
    assert options_set(cases) == set(map(str, options_for(parse_features(serializer.features))))


def test_an_sdk_without_groups_gets_none():
    serializer = Serializer((), features=("all", "-groups"))
    cases = generated(serializer, number=50)

    assert unsupported(serializer, cases) == {}
    assert not any("groups" in case.dag for case in cases)
    assert not [
        option for option in options_for(parse_features(serializer.features)) if option.section == "group"
    ]


def test_with_every_feature_dags_are_cases_that_read_back_unchanged(tmp_path):
    serializer = Serializer((), features=tuple(all_features()))
    cases = [case for case in generated(serializer) if can_be_sent(case, serializer)]
    (tmp_path / "cases.yaml").write_text(dump_cases(case.entry for case in cases))

    assert len(cases) > 180
    assert [case.digest for case in load_cases([tmp_path])] == [case.digest for case in cases]
    assert options_set(cases) == {str(option) for option in options_for(all_features()) if option.types}


def test_the_seed_decides_the_dags():
    first, again, other = (
        [case.digest for case in generated(Serializer(()), seed, 50)] for seed in (1, 1, -1)
    )

    assert first == again
    assert len({*first, *other}) > 90


def test_the_dags_do_not_depend_on_the_code_that_is_loaded(tmp_path, monkeypatch):
    before = [case.digest for case in generated(Serializer(()), number=50)]
    values = [(f"text{n}", 1000 + n, n + 0.5) for n in range(100)]
    (tmp_path / "many_constants.py").write_text(f"VALUES = {values}")
    monkeypatch.syspath_prepend(tmp_path)
    import_module("many_constants")

    assert [case.digest for case in generated(Serializer(()), number=50)] == before


def test_limits_that_allow_no_dag_are_an_error():
    with pytest.raises(HarnessError, match="rule out every Dag"):
        generated(Serializer((), limits={"characters_per_dag": 1}))
