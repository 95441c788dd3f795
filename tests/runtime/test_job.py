"""Spelling a scenario's steps out for a probe."""

from harness.runtime.job import job_spec
from tests.runtime.support import read_scenarios, with_step


def test_a_probe_gets_flat_steps_with_defaults_tags_and_marks(tmp_path):
    steps = (
        'xcom_pull: {task_id: a}, print: {text: "x\\ny"}, sleep: {seconds: 2.0}, skip: , return: {value: %s}'
    )
    (scenario,) = read_scenarios(
        tmp_path, with_step(steps % "[2.0, 2, 9007199254740993, 2026-01-01T09:00:00+09:00]")
    )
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
    (scenario,) = read_scenarios(tmp_path, with_step("log: {text: a, times: 2}, log: {text: b}"))
    (steps,) = job_spec(scenario, None)["tasks"]["probe"]["launches"]
    assert [step["text"] for step in steps] == ["[step 1.1] a 0", "[step 1.1] a 1", "[step 1.3] b"]
