"""The shipped scenarios, their schema and the docs are in step."""

import re

from harness._support.formats import read_yaml
from harness._support.formats.schemas import shipped as schema
from harness.runtime.load import scenarios_in
from harness.runtime.model import HANDLERS, READING_STEPS, steps_of
from tests.helpers import ROOT
from tests.runtime.support import shipped

STEPS = schema("scenarios")["$defs"]["step"]["properties"]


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
