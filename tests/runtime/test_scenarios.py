"""Reading scenarios, spelling them out for a probe, and keeping the shipped ones and the docs in step."""

import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness._support import cache
from harness._support.errors import InvalidFileError
from harness._support.formats import read_yaml
from harness._support.formats.schemas import shipped as schema
from harness.compare.difference import same
from harness.runtime.effects import Effect, Field
from harness.runtime.job import Job, job_spec
from harness.runtime.load import scenarios_in
from harness.runtime.model import HANDLERS, READING_STEPS, Scenario, steps_of
from harness.runtime.pool import _queues
from harness.runtime.suite import cache_key, cached_observation
from harness.runtime.tagged_values import as_effect, canonical, escape_tags
from tests.helpers import ROOT
from tests.runtime.support import shipped, write_scenarios

STEPS = schema("scenarios")["$defs"]["step"]["properties"]


def read(tmp_path, body):
    (tmp_path / "s.yaml").write_text(f"scenarios:\n  - id: s\n    {body}\n")
    return scenarios_in([read_yaml(tmp_path / "s.yaml")])


def with_step(step):
    return f"tasks: {{probe: {{steps: [{step}]}}}}"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (with_step("xcom_pul: {}"), "Did you mean 'xcom_pull'?"),
        (with_step("xcom_pull: {}"), "the key 'task_id' is missing"),
        (with_step("throw"), "expected a mapping"),
        (with_step("log: {text: a, level: warn}"), "Did you mean 'warning'?"),
        (with_step("log: {text: {$repeat: [a]}}"), "$repeat: expected [TEXT or LIST, TIMES]"),
        (with_step("print: {text: {$repeat: [a, 1000]}, times: 100000}"), "over the limit of 20 MB"),
        (with_step("return: {value: {$repeat: [a, 1000000000000]}}"), "of at most 20 MB"),
        (with_step("return: {value: [{$flaot: 1}]}"), "Did you mean '$float'?"),
        (with_step("return: {value: {$bytes: xyz}}"), "hexadecimal digits"),
        (with_step("return: {value: {$result: probe}}"), "$result is no tag that may stand here"),
        ("tasks: {bound: {args: [2026-01-01, 2, 3]}}", "only plain JSON may stand here"),
        (with_step("defer: {seconds: 1}") + "\n    live: true", "a live scenario cannot have defer"),
        (with_step("reschedule: {until: soon}"), "expected a date"),
        (with_step("echo: {}"), "echo has nothing to return"),
        (with_step("sleep: {seconds: 0, interrupt: SIGKILL}"), "Sleep for 1 s or more"),
        ("tasks: {probe: {}}\n    earlier_xcoms: {prob: {a: 1}}", "Did you mean 'probe'?"),
        ("tasks: {unregistered: {}}", "Add `expect`"),
        ("tasks: {extract: {}}", "no probe has a handler for 'extract'"),
        ("tasks: {extract: {python: true}}", "no task is the SDK's"),
        ("tasks: {probe: {after: [probe]}}", "there is no task 'probe' above this one"),
        ("tasks: {bound: {args: [{$result: up}]}}", "there is no task 'up' above this one"),
        ("tasks: {probe: {args: [1]}}", "takes arguments by position"),
        ("tasks: {probe: {steps: [], launches: [[]]}}", "either steps or launches"),
        ("tasks: {probe: {}, ../up: {python: true}}", "task ids made of letters"),
        (
            "tasks: {probe: {}}\n    live: true\n    variables: {a: b}",
            "a live scenario cannot have variables",
        ),
        ("tasks: {probe: {}}\n    expect: {effects: {probe: {states: []}}}", "the key 'source' is missing"),
        (
            "tasks: {probe: {}}\n    expect: {source: x, effects: {prob: {states: []}}}",
            "Did you mean 'probe'?",
        ),
        ("tasks: {probe: {}}\n  - {id: s, tasks: {probe: {}}}", "the id 's' is already used at"),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, body, message):
    with pytest.raises(InvalidFileError, match=rf"s\.yaml:\d+: .*{re.escape(message)}"):
        read(tmp_path, body)


def test_a_probe_gets_flat_steps_with_defaults_tags_and_marks(tmp_path):
    steps = (
        'xcom_pull: {task_id: a}, print: {text: "x\\ny"}, sleep: {seconds: 2.0}, skip: , return: {value: %s}'
    )
    (scenario,) = read(tmp_path, with_step(steps % "[2.0, 2, 9007199254740993, 2026-01-01T09:00:00+09:00]"))
    assert job_spec(scenario, None)["tasks"]["probe"]["launches"] == [
        [
            {"op": "xcom_pull", "task_id": "a", "key": "return_value"},
            {"op": "print", "stream": "stdout", "text": "[step 1.2] x\n[step 1.2] y\n"},
            {"op": "sleep", "seconds": 2, "cancellable": False},
            {"op": "skip"},
            {
                "op": "return",
                "value": [
                    {"$float": "2.0"},
                    2,
                    {"$int": "9007199254740993"},
                    {"$datetime": "2026-01-01T00:00:00+00:00"},
                ],
            },
        ]
    ]


def test_a_repeated_log_is_as_many_steps_with_one_mark(tmp_path):
    (scenario,) = read(tmp_path, with_step("log: {text: a, times: 2}, log: {text: b}"))
    (steps,) = job_spec(scenario, None)["tasks"]["probe"]["launches"]
    assert [step["text"] for step in steps] == ["[step 1.1] a 0", "[step 1.1] a 1", "[step 1.3] b"]


def test_scenarios_that_wait_overlap_and_hold_up_no_other(tmp_path):
    sleeps = {"tasks": {"probe": {"steps": [{"sleep": {"seconds": 5}}]}}}
    jobs = [Job(Scenario(sleeps | {"id": f"s{number}"}), None, tmp_path) for number in range(6)]
    waiting, busy = _queues([Job(shipped()["runtime_failed"], None, tmp_path), *jobs])
    assert waiting == {"folders": [str(job.folder) for job in jobs], "processes": 6}
    assert busy == {"folders": [str(tmp_path / "runtime_failed")], "processes": 1}


KEYS = st.sampled_from(["a", "$float", "$$float", "$int", "!datetime"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, 1.0, 0.5, 2**53, 2**53 + 1, "1.0", "1", "a" * 3000, "a" * 3001]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=1),
    max_leaves=3,
)


@given(VALUES, VALUES)
def test_stored_values_are_equal_as_effects_only_if_they_are_the_same(one, other):
    assert same(as_effect(escape_tags(one)), as_effect(escape_tags(other))) == (repr(one) == repr(other))


@given(VALUES)
def test_a_canonical_value_stays_as_it_is(value):
    assert repr(canonical(canonical(value))) == repr(canonical(value))


def test_pythons_effects_are_cached_by_all_that_decides_them():
    entry = shipped()["runtime_variable_get"].entry
    changes = [{}, {"id": "other"}, {"variables": {}}, {"watch": ["listeners"]}, {"run": {"conf": {"a": 1}}}]
    assert len({cache_key(Scenario(entry | change)) for change in changes}) == len(changes)
    assert cache_key(Scenario(entry | {"covers": [], "edge": True})) == cache_key(Scenario(entry))


STATES = {"place": "probe", "field": {"kind": "states"}, "value": ["success"]}


@pytest.mark.parametrize(
    "answer",
    [
        7,
        [],
        {},
        {"probe": {"states": ["success"]}},
        [STATES],
        [STATES, {"place": "probe"}],
        [STATES | {"field": 1}],
    ],
)
def test_a_cached_answer_of_the_wrong_shape_counts_as_none(tmp_path, monkeypatch, answer):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))
    answers, scenario = cache.ReplyCache("namespace"), shipped()["runtime_failed"]
    answers.put(cache_key(scenario), answer)
    assert cached_observation(scenario, answers) is None

    effects = Effect("probe", Field("states"), ["failed"]), Effect("probe", Field("steps_begun"), [1])
    answers.put(cache_key(scenario), msgspec.to_builtins(effects))
    assert cached_observation(scenario, answers).effects == effects


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("states", Field("states")),
        ("xcom.", Field("xcom", "")),
        ("xcom.step1.log", Field("xcom", "step1.log")),
        ("launch12.finding", Field("finding", launch=12)),
        ("launch2.step10.log", Field("log", launch=2, step=10)),
    ],
)
def test_a_stated_name_is_the_field_that_has_that_name(name, field):
    assert (field.name, Field.from_name(name)) == (name, field)


@given(st.lists(st.sampled_from(["launch1", "launch2", "step01", "step1", "log", "", "\n"])).map(".".join))
def test_any_stated_name_is_reported_as_it_was_written(name):
    assert Field.from_name(name).name == name


def test_the_input_of_a_failure_reads_back_as_the_same_scenario(tmp_path):
    written = write_scenarios(tmp_path, (each.entry for each in shipped().values()))
    assert [each.info for each in scenarios_in([read_yaml(written)])] == [
        each.info for each in shipped().values()
    ]


def test_the_scenarios_use_every_step_and_give_every_state_a_required_one():
    tasks = [task for each in shipped().values() for task in each.tasks.values() if not task.get("python")]
    assert {name for task in tasks for step in steps_of(task) for name in step} == set(STEPS)
    states = read_yaml(ROOT / "harness/matrix/catalogues/C.yaml").data["groups"][0]["rows"]
    assert set(states) <= {
        row for each in shipped().values() if not each.info.edge for row in each.info.covers
    }


def test_every_row_that_is_covered_exists_and_stubs_are_only_edge_cases_of_a_row_about_dags():
    groups = read_yaml(ROOT / "harness/matrix/catalogues/C.yaml").data["groups"]
    rows = {name: row for group in groups for name, row in group["rows"].items()}
    for info in (each.info for each in shipped().values()):
        assert all(info.edge or info.native or not rows[name].get("gated") for name in info.covers), info.id
        assert set(info.covers) <= set(rows), info.id


def test_the_guide_tells_each_step_as_the_schema_does():
    guide = (ROOT / "docs" / "probes.md").read_text()
    for name, rule in STEPS.items():
        assert re.search(rf"^\| `{name}` \|.*\| {re.escape(rule['description'])} \|$", guide, re.MULTILINE), (
            name
        )
        assert (name in READING_STEPS) == rule["description"].startswith("Read ")
    assert all(f"`{name}`" in guide for name in HANDLERS)


def test_the_examples_in_the_docs_are_valid(tmp_path):
    text = (ROOT / "docs" / "runtime-scenarios.md").read_text()
    examples = re.findall(r"```yaml\n(scenarios:.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "example.yaml").write_text(example)
        assert scenarios_in([read_yaml(tmp_path / "example.yaml")])
