"""The effects that a run has left in Airflow's database."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from airflow.models import DagRun, TaskInstance, TaskReschedule, Variable
from airflow.models.asset import AssetEvent, AssetModel
from airflow.models.asset_state_store import AssetStateStoreModel
from airflow.models.base import metadata
from airflow.models.hitl import HITLDetail
from airflow.models.task_state_store import TaskStateStoreModel
from airflow.models.xcom import XComModelV2
from sqlalchemy import select

from ..models.runtime import DEPLOYMENT, JobSpec, Place, StoredEffect, place_name, stored_effect
from .columns import column_effects, days_until
from .database import EARLIER_RUN
from .message_log import CLOCK_SLACK
from .waking import load_trigger

#: Where the job's own secrets belong.
_SECRET_TABLES = ("connection", "variable")
_INPUT_REQUESTS = select(
    HITLDetail.subject, HITLDetail.body, HITLDetail.options, HITLDetail.defaults, HITLDetail.multiple
)


def stored_effects(job: JobSpec, states: dict[Place, list[str]], session: Any) -> list[StoredEffect]:
    """``states`` has each task instance's state after each of its launches."""
    session.expire_all()
    run_id = job["run"]["id"]
    return [
        *_of_tasks(run_id, states, session),
        *_of_task_store(session, with_expiry="columns" in job["watch"]),
        *_of_assets(session),
        *_of_variables(session),
        *_of_triggered_runs(run_id, session),
        *_leaks(job["secrets"], session),
        *(column_effects(session) if "columns" in job["watch"] else ()),
    ]


def _of_tasks(run_id: str, states: dict[Place, list[str]], session: Any) -> Iterator[StoredEffect]:
    query = select(TaskInstance).filter_by(run_id=run_id).order_by(TaskInstance.try_number)
    tries_by_place: dict[Place, list[Any]] = defaultdict(list)
    for ti in session.scalars(query.execution_options(include_all_attempts=True)).unique():
        tries_by_place[ti.task_id, ti.region_index].append(ti)

    for place, tries in tries_by_place.items():
        last = tries[-1]
        seen = states.get(place, [])
        if last.state not in seen[-1:]:  # It never ran, or another task has changed its state since.
            seen = [*seen, last.state]
        yield stored_effect(place, "states", seen)
        for kind, value in _of_tries(tries, session):
            yield stored_effect(place, kind, value)
        for xcom in session.scalars(select(XComModelV2).filter_by(task_instance_id=last.id)):
            yield stored_effect(place, "xcom", xcom.value, key=xcom.key)


def _of_tries(tries: list[Any], session: Any) -> Iterator[tuple[str, Any]]:
    """The kind and the value of each effect that the rows of one task instance show."""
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
    if request := session.execute(_INPUT_REQUESTS.filter_by(ti_id=last.id)).first():
        yield "input_request", request._asdict()


def _is_misdated(ti: Any) -> bool:
    if not (ti.start_date and ti.end_date):
        return False
    return not ti.start_date - CLOCK_SLACK <= ti.end_date <= datetime.now(UTC) + CLOCK_SLACK


def _is_loadable(trigger: Any) -> bool:
    """Whether the triggerer could make an object of this row."""
    try:
        load_trigger(trigger)
    except Exception:
        return False
    return True


def _of_task_store(session: Any, *, with_expiry: bool) -> Iterator[StoredEffect]:
    for row in session.scalars(select(TaskStateStoreModel)):
        place = row.task_id, row.region_index
        yield stored_effect(place, "task_store", json.loads(row.value), key=row.key)
        if with_expiry and row.expires_at:
            yield stored_effect(place, "task_store_expiry", days_until(row.expires_at), key=row.key)


def _of_assets(session: Any) -> Iterator[StoredEffect]:
    for asset in session.scalars(select(AssetModel)).unique().all():
        events = session.scalars(select(AssetEvent).filter_by(asset_id=asset.id).order_by(AssetEvent.id))
        emitted = [
            {"by": place_name((event.source_task_id, event.source_map_index)), "extra": event.extra}
            for event in events
        ]
        yield stored_effect(DEPLOYMENT, "asset_events", emitted, key=asset.name)
        for row in session.scalars(select(AssetStateStoreModel).filter_by(asset_id=asset.id)):
            yield stored_effect(
                DEPLOYMENT, "asset_store", json.loads(row.value), key=f"{asset.name}.{row.key}"
            )


def _of_variables(session: Any) -> Iterator[StoredEffect]:
    for variable in session.scalars(select(Variable)):
        yield stored_effect(DEPLOYMENT, "variable", variable.val, key=variable.key)


def _of_triggered_runs(own_run_id: str, session: Any) -> Iterator[StoredEffect]:
    for run in session.scalars(select(DagRun).where(DagRun.run_id.not_in([own_run_id, EARLIER_RUN]))):
        date = run.logical_date and run.logical_date.isoformat()
        found = {"dag_id": run.dag_id, "state": run.state, "conf": run.conf or {}, "logical_date": date}
        yield stored_effect(DEPLOYMENT, "dag_run", found, key=run.run_id)


def _leaks(secrets: list[str], session: Any) -> Iterator[StoredEffect]:
    """Each column of the whole database that holds one of these texts."""
    if not secrets:
        return
    for table in metadata.tables.keys() - _SECRET_TABLES:
        for row in session.connection().exec_driver_sql(f'SELECT * FROM "{table}"').mappings():
            for column, value in row.items():
                if any(secret in str(value) for secret in secrets):
                    yield stored_effect(DEPLOYMENT, "leak", True, key=f"{table}.{column}")
