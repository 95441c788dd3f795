"""What a run has left in the database, by place and field. A place is a task instance, or the deployment."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.models import DagRun, TaskInstance, TaskReschedule, Variable
from airflow.models.asset import AssetEvent, AssetModel
from airflow.models.asset_state_store import AssetStateStoreModel
from airflow.models.base import metadata
from airflow.models.hitl import HITLDetail
from airflow.models.task_state_store import TaskStateStoreModel
from airflow.models.xcom import XComModelV2
from airflow.sdk._shared.module_loading import import_string
from airflow.serialization.decoders import smart_decode_trigger_kwargs
from airflow.triggers.base import BaseTrigger
from sqlalchemy import select

from .. import Json
from .database import EARLIER_RUN

DEPLOYMENT = "deployment"
#: Where the job's own secrets belong.
_VAULTS = ("connection", "variable")
#: More than a rounded date is off by, and less than one in the wrong time zone.
_CLOCK_SLACK = timedelta(minutes=10)

Record = tuple[str, str, Any]


def label(ti: Any) -> str:
    return _label(ti.task_id, ti.map_index)


def _label(task_id: str, index: int) -> str:
    return task_id if index < 0 else f"{task_id}[{index}]"


def stored(job: Json, states: dict[str, list[str]], session: Any) -> Json:
    """``states`` has each task instance's state after each of its launches."""
    session.expire_all()
    places: dict[str, Json] = defaultdict(dict)
    run_id = job["run"]["id"]
    for place, field, value in (
        *_of_tasks(run_id, states, session),
        *_of_assets(session),
        *_of_deployment(run_id, session),
        *_leaks(job["secrets"], session),
    ):
        places[place][field] = value
    return places


def _of_tasks(run_id: str, states: dict[str, list[str]], session: Any) -> Iterator[Record]:
    query = select(TaskInstance).filter_by(run_id=run_id).order_by(TaskInstance.try_number)
    attempts = defaultdict(list)
    for ti in session.scalars(query.execution_options(include_all_attempts=True)).unique():
        attempts[_label(ti.task_id, ti.region_index)].append(ti)
    for place, tries in attempts.items():
        seen, last = states.get(place, []), tries[-1]
        yield place, "states", seen if last.state in seen[-1:] else [*seen, last.state]
        yield from ((place, field, value) for field, value in _of_attempts(tries, session))
        for xcom in session.scalars(select(XComModelV2).filter_by(task_instance_id=last.id)):
            yield place, f"xcom.{xcom.key}", xcom.value
    for row in session.scalars(select(TaskStateStoreModel)):
        yield _label(row.task_id, row.region_index), f"task_store.{row.key}", json.loads(row.value)


def _of_attempts(tries: list[Any], session: Any) -> Iterator[tuple[str, Any]]:
    *earlier, last = tries
    if earlier:
        yield "earlier_tries", [ti.state for ti in earlier]
    if any(map(_is_misdated, tries)):
        yield "wrong_end_date", True
    if last.retry_delay_override is not None:
        yield "retry_delay", last.retry_delay_override
    if last.trigger:
        yield "has_trigger", _is_loadable(last.trigger)
    if last.next_method:
        yield "resumable", True
    reschedules = select(TaskReschedule).where(TaskReschedule.ti_id.in_(ti.id for ti in tries))
    if rows := session.scalars(reschedules.order_by(TaskReschedule.id)).all():
        yield "rescheduled_until", [row.reschedule_date.isoformat() for row in rows]
    if request := session.get(HITLDetail, last.id):
        fields = ("subject", "body", "options", "defaults", "multiple")
        yield "input_request", {name: getattr(request, name) for name in fields}


def _is_misdated(ti: Any) -> bool:
    if not (ti.start_date and ti.end_date):
        return False
    return not ti.start_date - _CLOCK_SLACK <= ti.end_date <= datetime.now(UTC) + _CLOCK_SLACK


def _is_loadable(trigger: Any) -> bool:
    """Whether the triggerer could make an object of this row."""
    try:
        kind = import_string(trigger.classpath)
        kwargs = {name: smart_decode_trigger_kwargs(value) for name, value in trigger.kwargs.items()}
        return issubclass(kind, BaseTrigger) and kind(**kwargs) is not None
    except Exception:
        return False


def _of_assets(session: Any) -> Iterator[Record]:
    for asset in session.scalars(select(AssetModel)).unique().all():
        events = session.scalars(select(AssetEvent).filter_by(asset_id=asset.id).order_by(AssetEvent.id))
        emitted = [
            {"by": _label(each.source_task_id, each.source_map_index), "extra": each.extra} for each in events
        ]
        yield DEPLOYMENT, f"asset_events.{asset.name}", emitted
        for row in session.scalars(select(AssetStateStoreModel).filter_by(asset_id=asset.id)):
            yield DEPLOYMENT, f"asset_store.{asset.name}.{row.key}", json.loads(row.value)


def _of_deployment(run_id: str, session: Any) -> Iterator[Record]:
    for variable in session.scalars(select(Variable)):
        yield DEPLOYMENT, f"variable.{variable.key}", variable.val
    for run in session.scalars(select(DagRun).where(DagRun.run_id.not_in([run_id, EARLIER_RUN]))):
        date = run.logical_date and run.logical_date.isoformat()
        found = {"dag_id": run.dag_id, "state": run.state, "conf": run.conf or {}, "logical_date": date}
        yield DEPLOYMENT, f"dag_run.{run.run_id}", found


def _leaks(secrets: list[str], session: Any) -> Iterator[Record]:
    """Each column of the whole database that holds one of these texts."""
    for table in [name for name in metadata.tables if secrets and name not in _VAULTS]:
        for row in session.connection().exec_driver_sql(f'SELECT * FROM "{table}"').mappings():
            for column, value in row.items():
                if any(secret in str(value) for secret in secrets):
                    yield DEPLOYMENT, f"leak.{table}.{column}", True
