"""An SDK that starts from Airflow's own answers, and then misbehaves as a test tells it to."""

import json
import sys
import textwrap

from harness.cases.dump import dump_cases
from harness.cases.model import Case
from harness.reference.client import Invalid

#: The cases of the `sdk` fixture.
IDS = ["one", "two", "three", "four", "five", "six"]
_PROGRAM = """\
import json, os, re, signal, subprocess, sys, time
from pathlib import Path

here = Path(__file__).parent
given, out = map(Path, sys.argv[-2:])
correct = json.loads((here / "correct.json").read_bytes())
ids = re.findall(r'^  (?:- |  )dag_id: "(.*)"$', given.read_text(), re.MULTILINE)
dags = {{name: correct[name] for name in ids}}
with (here / "calls").open("a") as calls:
    print(json.dumps(ids), file=calls)
def task(dag, index=0):
    return dags[dag]["dag"]["tasks"][index]["__var"] if dag in dags else {{}}
def spec(dag):
    return dags[dag]["dag"] if dag in dags else {{}}
{script}
out.write_text(json.dumps(dags))
"""


def simple(dag_id, **keys):
    """A case of two tasks."""
    return {"dag_id": dag_id, "tasks": [{"task_id": "a"}, {"task_id": "b", "upstream": ["a"]}]} | keys


def correct_answer(reference, entry):
    """What a faultless SDK writes for a case."""
    expected = reference.expected_for(Case(entry))
    if isinstance(expected, Invalid):
        return {"error": expected.refusal}
    unset = reference.config_defaults.keys() - entry.get("spec", {}).keys()
    return expected.dag | {
        "dag": {key: value for key, value in expected.dag["dag"].items() if key not in unset}
    }


class ScriptedSdk:
    """The script sees ``dags`` (the output), ``ids``, ``out``, ``task(id, index)`` and ``spec(id)``."""

    def __init__(self, folder, reference, entries):
        self.folder = folder
        self.cases = folder / "cases.yaml"
        self.cases.write_text(dump_cases(entries))
        control = {"dag_id": "control", "tasks": [{"task_id": "only"}]}
        correct = {entry["dag_id"]: correct_answer(reference, entry) for entry in [control, *entries]}
        (folder / "correct.json").write_text(json.dumps(correct))

    def command(self, script=""):
        (self.folder / "calls").write_text("")
        (self.folder / "sdk.py").write_text(_PROGRAM.format(script=textwrap.dedent(script)))
        return [sys.executable, "-S", str(self.folder / "sdk.py")]

    def arguments(self, script="", *flags):
        """A whole command line for sdk-conformance."""
        return ["run", "--sdk", "fake", "--cases", self.cases, *flags, "--", *self.command(script)]

    @property
    def calls(self):
        """The Dag ids of each call since the last script was set."""
        return list(map(json.loads, (self.folder / "calls").read_text().splitlines()))
