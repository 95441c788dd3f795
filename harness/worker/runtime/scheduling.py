"""Taking one Dag run as far as its job says, with the scheduler's decisions but without its process."""

import json
import os
import traceback
from typing import Any
from unittest.mock import patch

from airflow.configuration import conf
from airflow.executors.workloads import ExecuteTask
from airflow.models import TaskInstance
from airflow.sdk.execution_time import supervisor
from airflow.utils.session import create_session
from sqlalchemy import select

from .. import Json
from . import api, database, records
from .folders import JOB, job_folder, launches, read_job, task_folder


def run_job(folder: str) -> Json:
    """The effects that Airflow has stored once the job's tasks have run, or why it could not run them."""
    with patch.dict(os.environ, {JOB: folder}):
        try:
            return {"effects": _run(read_job())}
        except (ValueError, ImportError) as refusal:
            return {"error": str(refusal)}
        except Exception as error:
            return {"error": str(error), "traceback": traceback.format_exc()}


def _run(job: Json) -> Json:
    os.environ.update(job["settings"])
    supervisor.TASK_OVERTIME_THRESHOLD = conf.getfloat("core", "task_success_overtime")
    dag = database.deploy(job)
    with create_session(scoped=False) as session:
        run = database.start_run(dag, job["run"], session)
        if job["earlier_xcoms"]:
            database.add_earlier_run(dag, job["earlier_xcoms"], run, session)
        states: dict[str, list[str]] = {}
        while not _is_cut_short() and (workload := _next_workload(run, job, session)):
            _supervise(workload)
            states.setdefault(records.label(workload.ti), []).append(_state_of(workload.ti, session))
        return records.stored(job, states, session)


def _is_cut_short() -> bool:
    endings = (json.loads(path.read_bytes()) for path in job_folder().glob("*/*/ending.json"))
    return any(ending.keys() & {"hung", "invalid_frame"} for ending in endings)


def _next_workload(run: Any, job: Json, session: Any) -> Any:
    """Queue the next task instance that may run and has steps left, if there is one."""
    order = list(job["tasks"])
    for ti in sorted(_schedulable(run, session), key=lambda ti: (order.index(ti.task_id), ti.region_index)):
        if len(launches(ExecuteTask.make(ti).ti)) < len(job["tasks"][ti.task_id]["launches"]):
            run.schedule_tis([ti], session=session)
            session.refresh(ti)
            ti.state = "queued"
            workload = ExecuteTask.make(ti)
            session.commit()
            return workload
    return None


def _schedulable(run: Any, session: Any) -> list[Any]:
    """Also expands mapped tasks, and applies trigger rules."""
    changed = True
    while changed:
        session.expire_all()
        decisions = run.task_instance_scheduling_decisions(session=session)
        session.commit()
        changed = decisions.changed_tis and not decisions.schedulable_tis
    return list(decisions.schedulable_tis)


def _supervise(workload: Any) -> None:
    before = len(launches(workload.ti))
    try:
        supervisor.supervise_task(
            ti=workload.ti,
            bundle_info=workload.bundle_info,
            dag_rel_path=workload.dag_rel_path,
            token="",
            client=api.client_for(workload.ti.id),
            log_path=str(task_folder(workload.ti) / "task.log"),
        )
    except Exception:
        if len(launches(workload.ti)) == before:  # Otherwise the watch has written it down.
            raise


def _state_of(ti: Any, session: Any) -> str:
    """The state of the newest attempt: asking for a retry makes a new one."""
    same = {"run_id": ti.run_id, "task_id": ti.task_id, "region_index": ti.map_index}
    return str(session.scalars(select(TaskInstance.state).filter_by(**same)).one())
