import json
from itertools import islice

import pytest

from harness.cases.validate import mistakes
from harness.fuzz.attempts import can_be_sent
from harness.fuzz.flat_dag import case_of, without
from harness.fuzz.generate import generate
from harness.fuzz.shrink import Shrinker
from harness.fuzz.traits import traits_of
from harness.sdks.definition import Serializer


@pytest.fixture(scope="module")
def dags():
    serializer = Serializer((), features=("all",))
    generated = islice(generate(serializer, seed=1), 200)
    return sorted((dag for dag in generated if can_be_sent(case_of(dag, "fuzz"), serializer)), key=len)


def entry_of(dag):
    return case_of(dag, "fuzz").dag


def learn_of_all(shrinker, shows):
    shrinker.propose()
    shrinker.learn(shows)


def learn_of_the_first(shrinker, shows):
    """As when the fault breaks the call."""
    first = next(filter(shows, shrinker.propose()), None)
    shrinker.learn(lambda dag: dag is first)


@pytest.mark.parametrize(("one_round", "most_rounds"), [(learn_of_all, 9), (learn_of_the_first, 20)])
@pytest.mark.parametrize(
    ("needs", "parts"),
    [
        ({"task.retries", "task.pool"}, 4),
        ({"task.retry_delay: fraction"}, 2),
        ({"dag.start_date: offset", "shape: trigger"}, 3),
        ({"literal: past 2^53"}, 2),
        ({"shape: label on a group's edge"}, 5),
    ],
)
def test_little_is_left_but_what_the_fault_needs(dags, needs, parts, one_round, most_rounds):
    def shows(dag):
        return needs <= traits_of(entry_of(dag))

    first, second = islice(filter(shows, dags), 2)
    for shrinker in (Shrinker(first), Shrinker(second)):
        for _ in range(most_rounds):
            if not shrinker.done:
                one_round(shrinker, shows)

        assert shrinker.done
        assert shows(shrinker.best)
        assert len(shrinker.best) <= parts
        assert json.dumps(entry_of(shrinker.best), ensure_ascii=False).isascii()


def test_dropping_any_part_leaves_no_name_dangling(dags):
    smaller = [without(dag, [key]) for dag in dags[70:90] for key in dag]

    assert len(smaller) > 200
    assert [mistake for dag in smaller for mistake in mistakes(entry_of(dag))] == []
