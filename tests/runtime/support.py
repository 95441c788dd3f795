"""The shipped scenarios, and the miniature runtime as an SDK."""

import hashlib
import json
import struct
import sys
from functools import cache
from pathlib import Path

import psutil

from harness._support.formats import read_yaml
from harness.matrix.build import join
from harness.matrix.catalogue import shipped_catalogues
from harness.matrix.evidence_file import shipped_evidence
from harness.runtime.load import scenarios_in
from harness.runtime.model import dump_scenarios
from tests.helpers import ROOT

MINIATURE = Path(__file__).with_name("miniature.py")
VERSION = "2026-12-01"


@cache
def shipped():
    files = sorted((ROOT / "fixtures" / "runtime").glob("*.yaml"))
    return {scenario.id: scenario for scenario in scenarios_in(map(read_yaml, files))}


@cache
def column_in_evidence(sdk_id):
    columns = join(shipped_evidence(), shipped_catalogues()).columns
    return next(column for column in columns if column.sdk.id == sdk_id)


def scenario_outcomes(column):
    """A column must have one for every scenario of a plain run."""
    return {name: column.outcomes[name] for name, scenario in shipped().items() if not scenario.live}


def read_scenarios(tmp_path, body):
    (tmp_path / "s.yaml").write_text(f"scenarios:\n  - id: s\n    {body}\n")
    return scenarios_in([read_yaml(tmp_path / "s.yaml")])


def with_step(step):
    return f"tasks: {{probe: {{steps: [{step}]}}}}"


def write_scenarios(folder, entries):
    (folder / "scenarios.yaml").write_text(dump_scenarios(entries))
    return folder / "scenarios.yaml"


def write_sdk(parent, fault="honest", **changes):
    """The miniature, with a bundle that Airflow's coordinator for executables takes."""
    folder = parent / fault
    folder.mkdir()

    (folder / "probe.py").write_bytes(MINIATURE.read_bytes())
    launcher = f'#!/bin/sh\nexec "{sys.executable}" "{folder}/probe.py" {fault} "$@"\n'.encode()
    metadata = json.dumps(
        {"sdk": {"supervisor_schema_version": VERSION}, "dags": {"conformance": {}}}
    ).encode()
    footer = struct.pack("<III32s12x8s", 0, len(metadata), 1, hashlib.sha256(launcher).digest(), b"AFBNDL01")
    (folder / "bundle").write_bytes(launcher + metadata + footer)
    probe = {
        "command": [sys.executable, "{folder}/probe.py", fault],
        "supervisor_schema_version": VERSION,
        "bundle": {
            "path": "bundle",
            "coordinator": "airflow.sdk.coordinators.executable.ExecutableCoordinator",
        },
    }
    (folder / "probe.yaml").write_text(json.dumps(probe | changes))
    (folder / "sdk.yaml").write_text("title: Miniature\n")
    return folder


def processes_using(folder):
    """The living processes that run in the folder, or name something in it."""
    everything = psutil.process_iter(["cmdline", "cwd", "status"])
    living = [each for each in everything if each.info["status"] != psutil.STATUS_ZOMBIE]
    return [each for each in living if str(folder) in f"{each.info['cwd']} {each.info['cmdline']}"]
