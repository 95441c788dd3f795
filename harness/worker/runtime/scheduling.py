"""Taking one Dag run as far as its job says, with the scheduler's decisions but without its process."""

import os
import traceback
from datetime import UTC, datetime
from typing import Any
from unittest.mock import patch

from airflow.configuration import conf
from airflow.executors.workloads import ExecuteTask
from airflow.models import DagModel, DagRun, TaskInstance
from airflow.models.dag_version import DagVersion
from airflow.sdk.execution_time import supervisor
from airflow.utils.session import create_session
from sqlalchemy import select
from sqlalchemy.orm import lazyload

from ..models.runtime import JOB_VARIABLE, LOG_FILE, JobReply, JobSpec, StoredEffect
from . import api, checkpoint, database, native_dags
from .checkpoint import States
from .db_effects import stored_effects
from .job_files import count_launches, launch_exits, read_job, task_folder
from .waking import wake


def run_job(folder: str) -> JobReply:
    """The effects that Airflow has stored once the job's tasks have run, or why it could not run them."""
    with patch.dict(os.environ, {JOB_VARIABLE: folder}):
        try:
            return {"effects": _run(read_job())}
        except (ValueError, ImportError) as refusal:
            return {"error": str(refusal), "traceback": ""}
        except Exception as error:
            return {"error": str(error), "traceback": traceback.format_exc()}


def _run(job: JobSpec) -> list[StoredEffect]:
    os.environ.update(job["settings"] | job["environment"])
    supervisor.TASK_OVERTIME_THRESHOLD = conf.getfloat("core", "task_success_overtime")
    with create_session(scoped=False) as session:
        if not job["parse"]:
            return _finish(*_set_up(job, session), job, session)
        with native_dags.deployed(job) as dag:
            effects = _finish(_start(dag, job, session), {}, job, session) if dag else []
            return effects + (native_dags.parse_effects() if job["dags"] else [])


def _set_up(job: JobSpec, session: Any) -> tuple[Any, States]:
    """The Dag run once its set-up tasks have run, now or in the run that made its checkpoint."""
    if (states := checkpoint.restore()) is not None:
        return database.started_run(job["run"], session), states
    began, states = datetime.now(UTC), {}
    run = _start(database.deploy(job), job, session)
    if job["set_up"]:
        _run_tasks(job["set_up"], run, states, job, session)
    if job["wants_checkpoint"]:
        session.commit()
        checkpoint.save(states, began)
    return run, states


def _start(dag: Any, job: JobSpec, session: Any) -> Any:
    run = database.start_run(dag, job["run"], session)
    if job["earlier_xcoms"]:
        database.add_earlier_run(dag, job["earlier_xcoms"], run, session)
    return run


def _finish(run: Any, states: States, job: JobSpec, session: Any) -> list[StoredEffect]:
    _run_tasks(list(job["tasks"]), run, states, job, session)
    return stored_effects(job, states, session)


def _run_tasks(order: list[str], run: Any, states: States, job: JobSpec, session: Any) -> None:
    """Launch the tasks of these ids for as long as one may run, and add to ``states``."""
    while not _is_cut_short() and (workload := _next_workload(order, run, job, session)):
        _supervise(workload, job)
        ti = _newest_attempt(workload.ti, session)
        states.setdefault((ti.task_id, ti.region_index), []).append(str(ti.state))
        launches, done = job["tasks"][ti.task_id]["launches"], count_launches(workload.ti)
        if done < len(launches):
            wake(ti, launches[done - 1], session)


def _is_cut_short() -> bool:
    """Whether the harness had to end a launch. What would follow says nothing about the SDK."""
    return any(each["waited_for"] or each["invalid_frame"] for each in launch_exits())


def _next_workload(order: list[str], run: Any, job: JobSpec, session: Any) -> Any:
    """Queue the next task instance that may run and has steps left, if there is one."""
    # An SDK's own Dag may have a task that its case has not. That never runs.
    known = [ti for ti in _schedulable(run, session) if ti.task_id in order]
    for ti in sorted(known, key=lambda ti: (order.index(ti.task_id), ti.region_index)):
        if count_launches(ExecuteTask.make(ti).ti) < len(job["tasks"][ti.task_id]["launches"]):
            if ti.state != "scheduled":
                run.schedule_tis([ti], session=session)
            session.refresh(ti, ["try_number"])
            ti.state = "queued"
            workload = ExecuteTask.make(ti)
            session.commit()
            return workload
    return None


def _schedulable(run: Any, session: Any) -> list[Any]:
    """The task instances that may run now. Finding them expands mapped tasks and applies trigger rules."""
    changed = True
    while changed:
        _expire_what_tasks_change(session)
        decisions = run.task_instance_scheduling_decisions(session=session)
        session.commit()
        changed = decisions.changed_tis and not decisions.schedulable_tis
    woken = [ti for ti in decisions.unfinished_tis if ti.state == "scheduled"]
    return [*decisions.schedulable_tis, *woken]


def _supervise(workload: Any, job: JobSpec) -> None:
    """Run one launch to its end. The supervisor starts it through ``ProbeCoordinator``."""
    before = count_launches(workload.ti)
    refuse = job["tasks"][workload.ti.task_id]["refuse"]
    try:
        supervisor.supervise_task(
            ti=workload.ti,
            bundle_info=workload.bundle_info,
            dag_rel_path=workload.dag_rel_path,
            token="",
            client=api.client_for(workload.ti.id, refuse=refuse, worker_only=job["environment"]),
            log_path=str(task_folder(workload.ti) / LOG_FILE),
        )
    except Exception:
        if count_launches(workload.ti) == before:  # Otherwise the hooks have written it down.
            raise


def _newest_attempt(ti: Any, session: Any) -> Any:
    """Asking for a retry makes a new one."""
    _expire_what_tasks_change(session)
    same = {"run_id": ti.run_id, "task_id": ti.task_id, "region_index": ti.key.map_index}
    return session.scalars(select(TaskInstance).filter_by(**same).options(lazyload("*"))).one()


def _expire_what_tasks_change(session: Any) -> None:
    """Have it read anew. To read the Dag and its run again too would cost several queries a launch."""
    for row in session.identity_map.values():
        if not isinstance(row, DagModel | DagRun | DagVersion):
            session.expire(row)
