"""The functions that ``diff`` and ``portability`` call.

The modules for bundles and folders are imported on demand, because an Airflow before 3.4 cannot load them.
"""

import json
import os
import sys
import time
from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

from airflow.configuration import conf
from airflow.serialization.decoders import decode_timetable
from airflow.serialization.encoders import encode_timetable
from airflow.serialization.helpers import serialize_template_field
from croniter import croniter

from .. import Json
from ..models.diff import (
    DagFile,
    ListReply,
    ListRequest,
    ParseReply,
    ParseRequest,
    Surroundings,
    TemplateField,
    TimetablePair,
)
from . import python_file, stand_ins
from .child import Child, ChildError
from .team_airflow import Secrets

# Airflow may load the team's plugins at any step, and nothing is to be written beside them.
sys.dont_write_bytecode = True

_FILES_AT_ONCE = min(os.cpu_count() or 1, 8)


def list_files(request: ListRequest) -> ListReply:
    """The files of a Dags folder that Airflow would parse."""
    from . import folder

    try:
        reply: ListReply = Child(
            partial(folder.list_files, request), request["surroundings"]["timeout"]
        ).result()
    except ChildError as error:
        return {"files": [], "import_errors": [str(error)]}
    return reply


def parse_files(request: ParseRequest) -> list[str]:
    """For each file, the JSON text of a ``ParseReply``."""
    running: deque[Child] = deque()
    replies = []
    for file in request["files"]:
        running.append(_start_parse(file, request["surroundings"]))
        if len(running) > _FILES_AT_ONCE:  # One more than the cores, so none waits for the next fork.
            replies.append(_reply_of(running.popleft()))
    replies += map(_reply_of, running)
    return [json.dumps(reply) for reply in replies]


def _start_parse(file: DagFile, surroundings: Surroundings) -> Child:
    secrets = Secrets(surroundings["variables"])
    if file["is_bundle"]:
        from . import bundle

        parse = partial(bundle.parse, file, secrets)
    else:
        python_file.prepare(file)
        parse = partial(python_file.parse, file, surroundings, secrets)

    def work() -> ParseReply:
        start = time.time()
        dags, errors = parse()
        period = [start, time.time()]
        return ParseReply(dags=dags, import_errors=errors, lookups=secrets.lookups, output="", period=period)

    return Child(work, surroundings["timeout"])


def _reply_of(child: Child) -> ParseReply:
    try:
        reply: ParseReply = child.result()
    except ChildError as error:
        reply = ParseReply(dags=[], import_errors=[str(error)], lookups=[], output="", period=[])
    if not reply["dags"]:
        reply["output"] = child.output()
    return reply


def import_paths(_: None) -> list[str]:
    """Where this interpreter finds packages, besides its own library and this worker's folder."""
    own = (str(Path(os.__file__).parent), os.environ["AIRFLOW_HOME"])
    folders = [folder for folder in sys.path[1:] if Path(folder).is_dir()]
    return [folder for folder in folders if "-packages" in folder or not folder.startswith(own)]


def installed_packages(_: None) -> dict[str, bool]:
    return stand_ins.installed_packages()


def default_settings(names: list[str]) -> list[str | None]:
    """Airflow's default for each ``section.option``."""
    return [conf.get_default_value(*name.rsplit(".", 1)) for name in names]


def stored_template_field(field: TemplateField) -> object:
    """The value as Airflow stores it, which is cut short if it is long."""
    return serialize_template_field(field["value"], field["name"])


def same_cron_timetable(pair: TimetablePair) -> bool:
    """Whether both are cron timetables, and Airflow reads them as one.

    Equal first runs would not prove it: two crons may part only next February.
    """
    try:
        return _with_cron_expanded(pair["left"]) == _with_cron_expanded(pair["right"])
    except Exception:  # It has no cron, or a saved output holds something else in its place.
        return False


def _with_cron_expanded(serialized: Any) -> Json:
    timetable: Json = encode_timetable(decode_timetable(serialized))
    cron = croniter(timetable["__var"]["expression"])
    timetable["__var"]["expression"] = cron.expanded, cron.nth_weekday_of_month, cron.nearest_weekday
    return timetable
