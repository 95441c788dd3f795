"""``show``"""

import json

import yaml

from harness.cases.load import corpus_files, load_cases
from harness.results.model import Passed
from harness.run.show import answer_to_write
from harness.sdks.answers import Written
from harness.serialization.judge import Judge


def parts(ran):
    """The input as text, and the JSON at the end."""
    given, _, rest = ran.stdout.partition("\n\n")
    return given.partition("\n")[2] + "\n", json.loads(rest[rest.index("\n{") :])


def test_an_sdk_is_given_that_input_and_passes_with_that_output(cli, tmp_path):
    given, answer = parts(cli("show", "core_one_task"))
    (tmp_path / "answer.json").write_text(json.dumps(answer))
    ran = cli("run", "-k", "core_one_task", "--", "sh", "-c", 'cp "$0" given.yaml; cp answer.json "$1"')
    assert (ran.status, ran.outcomes) == (0, {"core_one_task": "pass"})
    assert (tmp_path / "given.yaml").read_text() == given


def test_the_output_passes_for_each_case_without_settings(reference):
    judge, results = Judge(reference), []
    for case in load_cases(corpus_files()):
        if not case.settings and "dag" in (answer := answer_to_write(case, reference)):
            assert "worker." not in json.dumps(answer), case.id
            results.append(judge.result("shown", case, reference.expected_for(case), Written(answer)))
    assert results
    assert [result for result in results if not isinstance(result, Passed)] == []


def test_an_invalid_dag_shows_as_a_refusal_with_its_settings(cli, tmp_path):
    entry = {"dag_id": "a b", "tasks": [], "settings": {"core.default_task_retries": 2}}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"dags": [entry]}))
    ran = cli("show", "a b", "--cases", "own.yaml")
    assert "\nAIRFLOW__CORE__DEFAULT_TASK_RETRIES=2\n" in ran.stdout
    assert list(parts(ran)[1]["a b"]) == ["error"]


def test_a_scenario_shows_with_the_effects_of_pythons_tasks(cli, tmp_path):
    scenario = {"id": "mine", "tasks": {"probe": {"steps": [{"return": {"value": 4711}}]}}}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump({"scenarios": [scenario]}))
    given, effects = parts(cli("show", "mine", "--cases", "own.yaml"))
    assert yaml.safe_load(given) == {"scenarios": [scenario]}
    assert effects["probe"]["states"] == ["success"]
    assert 4711 in effects["probe"].values()


def test_a_part_of_an_id_lists_the_ids_that_hold_it(cli):
    ran = cli("show", "one_task")
    assert ran.status == 2
    assert "core_one_task" in ran.stderr
