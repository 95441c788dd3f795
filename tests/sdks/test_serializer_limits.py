"""Each limit, on either side of its edge."""

import re

import pytest

from harness.cases.load import load_cases
from harness.sdks.definition import require_sdk
from harness.sdks.serializer_limits import LIMITS, exceeded_limit
from harness.sdks.unsupported import unsupported
from tests.helpers import ROOT, UPSTREAM, needs_upstream
from tests.helpers.checkouts import PLAIN, write

MANUAL = ROOT / "docs" / "upstream.md"


def dag(*tasks, **keys):
    """A Dag of the tasks ``t0``, ``t1`` and so on."""
    named = [{"task_id": f"t{index}"} | task for index, task in enumerate(tasks)]
    return {"dag_id": "dag", "tasks": named, **keys}


def options(**spec):
    return dag({"spec": spec})


def trigger(**keys):
    return {"trigger_dag_run": {"trigger_dag_id": "other", **keys}}


def date(time):
    return dag({}, spec={"start_date": {"!datetime": f"2026-01-31T{time}+00:00"}})


def delay(seconds):
    return options(retry_delay={"!timedelta": seconds})


DECIDER = {"branch": {"then": "t0"}}
#: The limit, its value, a Dag within it, and one beyond it.
EDGES = [
    ("arguments_per_task", 2, dag({}, {"upstream": ["t0"], "literals": [1]}), dag({"literals": [1, 2, 3]})),
    ("tasks_per_dag", 2, dag({}, {}, DECIDER), dag({}, {}, trigger())),
    ("characters_per_dag", 200, options(doc_md="e" * 50), options(doc_md="é" * 50)),
    ("option_bits", 32, options(retries=2**31 - 1), options(retries=2**31)),
    ("option_bits", 32, options(priority_weight=-(2**31)), options(priority_weight=-(2**31) - 1)),
    ("option_bits", 32, dag({"literals": [2**40]}), dag({}, spec={"max_active_runs": 2**40})),
    ("large_integers", True, options(retries=2**53), options(retries=2**53 + 1)),
    ("large_integers", True, dag({"literals": [1e300]}), dag(trigger(conf={"deep": [-(2**53) - 1]}))),
    ("misprinted_floats", True, dag({"literals": [1e20, 1e23, 0.1]}), dag({"literals": [[2.0**62]]})),
    ("null_options", True, dag({"literals": [None]}), options(pool=None)),
    (
        "null_options",
        True,
        dag(trigger(conf={"a": None})),
        dag(groups=[{"id": "g", "spec": {"doc_md": None}}]),
    ),
    ("boolean_backoff", True, options(retry_exponential_backoff=1), options(retry_exponential_backoff=False)),
    ("truncated_durations", True, delay(4.5), delay(4.1)),
    ("truncated_durations", True, delay(10**9), delay(10**10)),
    ("microsecond_dates", True, date("09:00:00.123000"), date("09:00:00.123001")),
    (
        "free_form_logical_dates",
        True,
        dag(trigger(logical_date="2026-01-31 09:00:00+00:00")),
        dag(trigger(logical_date="2026-01-31T09:00:00+00:00")),
    ),
    (
        "trigger_upstreams",
        True,
        dag({}, trigger(), order_edges=[["t0", "t1"]]),
        dag({}, trigger() | {"upstream": ["t0"]}),
    ),
    (
        "repeated_upstreams",
        True,
        dag({}, {}, {"upstream": ["t0", "t1"]}),
        dag({}, {"upstream": ["t0", "t0"]}),
    ),
    ("decider_references", True, dag({}, DECIDER), dag({}, DECIDER, {"upstream": ["t1"]})),
    ("decider_references", True, dag({}, DECIDER, DECIDER), dag({}, DECIDER, {"branch": {"cases": ["t1"]}})),
    (
        "decider_references",
        True,
        dag({}, DECIDER, {}, order_edges=[["t2", "t0", "t1"]]),
        dag({}, DECIDER, {}, order_edges=[["t2", "t1"]]),
    ),
    (
        "switches_between_deciders",
        True,
        dag({}, DECIDER, {"branch": {"cases": ["t0"]}}, {"branch": {"cases": ["t0", "t1", "t2"]}}),
        dag({}, DECIDER, DECIDER, {"branch": {"cases": ["t1", "t2"]}}),
    ),
    ("empty_switches", True, dag({}, {"branch": {"cases": ["t0"]}}), dag({"branch": {"cases": []}})),
]


def test_every_limit_has_an_edge_here():
    assert {name for name, *_ in EDGES} == set(LIMITS)


@pytest.mark.parametrize(("name", "value", "within", "beyond"), EDGES)
def test_a_limit_keeps_out_only_what_lies_beyond_it(name, value, within, beyond):
    assert exceeded_limit({name: value}, within) is None
    assert exceeded_limit({name: value}, dag()) is None
    assert exceeded_limit({name: value}, beyond).startswith("its program cannot take ")
    assert exceeded_limit({name: False}, beyond) is None


def test_the_manuals_table_is_that_of_the_definitions():
    rows = re.findall(r"(?m)^\| `(\w+)` \|[^|]+\|([^|]*)\|([^|]*)\|([^|]*)\|$", MANUAL.read_text())
    documented = {name: [cell.strip() for cell in cells] for name, *cells in rows if name in LIMITS}

    def cell(sdk, name):
        value = require_sdk(sdk).serializer.limits.get(name)
        return "" if value is None else "yes" if value is True else f"{value:,}"

    assert documented == {name: [cell(sdk, name) for sdk in ("go", "java", "ts")] for name in LIMITS}


@needs_upstream
@pytest.mark.parametrize(("sdk", "dags"), [("go", 14), ("java", 13), ("ts", 11)])
def test_each_sdk_gets_all_the_dags_that_upstreams_check_gives_it(sdk, dags):
    cases = load_cases([UPSTREAM / "test_dags.yaml"])

    reasons = unsupported(require_sdk(sdk).serializer, cases)

    assert len(cases) - len(reasons) == dags
    assert all("lacks the feature" in reason for reason in reasons.values())


def test_a_command_under_a_known_name_keeps_that_sdks_limits(cli, tmp_path):
    write(
        tmp_path, {"big.yaml": "dags: [{dag_id: mini_plain_big, tasks: [{task_id: a, spec: {pool: null}}]}]"}
    )

    ran = cli("run", "--sdk", "typescript", "--cases", "big.yaml", *PLAIN, "--", "true")

    assert ran.outcomes == {"mini_plain": "error", "mini_plain_big": "unsupported"}
    assert ran.results["mini_plain_big"]["reason"] == "its program cannot take an option set to null"
