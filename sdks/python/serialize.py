"""Serialize cases with the Airflow of this interpreter: ``serialize.py HARNESS_FOLDER CASES OUT``."""

import gc
import json
import sys
from pathlib import Path
from typing import Any

import yaml

#: Python fills these from its own settings. An SDK leaves them to the Airflow that loads the Dag.
SETTINGS = (
    "catchup",
    "disable_bundle_versioning",
    "max_active_runs",
    "max_active_tasks",
    "max_consecutive_failed_dag_runs",
)


class Loader(yaml.CSafeLoader):
    pass


Loader.add_constructor("!datetime", lambda _, node: {"!datetime": node.value})
Loader.add_constructor("!timedelta", lambda _, node: {"!timedelta": json.loads(node.value)})


def answer(case: dict[str, Any]) -> dict[str, Any]:
    from worker.serialization.build import Builder
    from worker.serialization.errors import type_and_message
    from worker.serialization.serialize import serialize

    try:
        builder = Builder(case)
        builder.build().validate()
        written: dict[str, Any] = serialize(builder)
    except Exception as error:
        return {"error": type_and_message(error)}
    for key in SETTINGS - case.get("spec", {}).keys():
        written["dag"].pop(key, None)
    return written


def main(harness: str, cases: str, out: str) -> None:
    gc.disable()
    sys.path.append(harness)
    dags = yaml.load(Path(cases).read_bytes(), Loader)["dags"]
    # Python takes the fields from sets, in a new order each time, and that would defeat the harness's cache.
    Path(out).write_text(json.dumps({case["dag_id"]: answer(case) for case in dags}, sort_keys=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
