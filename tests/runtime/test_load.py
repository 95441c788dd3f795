"""Reading scenarios: each mistake is placed and explained."""

import re

import pytest

from harness._support.errors import InvalidFileError
from harness._support.formats import read_yaml
from harness.runtime.load import scenarios_in
from tests.runtime.support import read_scenarios, shipped, with_step, write_scenarios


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
        read_scenarios(tmp_path, body)


def test_the_input_of_a_failure_reads_back_as_the_same_scenario(tmp_path):
    written = write_scenarios(tmp_path, (each.entry for each in shipped().values()))
    assert [each.info for each in scenarios_in([read_yaml(written)])] == [
        each.info for each in shipped().values()
    ]
