"""The Python probe: it performs a list of steps with the Task SDK, as an SDK's probe does with its own."""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import structlog
from airflow.providers.standard.decorators.python import _PythonDecoratedOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunLink
from airflow.providers.standard.triggers.temporal import TimeDeltaTrigger
from airflow.sdk import Asset, Connection, Variable, exceptions, get_current_context
from airflow.sdk._shared.module_loading import import_string
from airflow.sdk.configuration import conf as settings
from airflow.sdk.definitions.retry_policy import RetryDecision, RetryPolicy
from airflow.sdk.execution_time.hitl import upsert_hitl_detail
from airflow.utils.helpers import build_airflow_dagrun_url

from .. import Json
from .job_files import JOURNAL_VARIABLE, STEPS_VARIABLE, append_line

_FROM_TAG: Json = {
    "$bytes": bytes.fromhex,
    "$datetime": datetime.fromisoformat,
    "$float": float,
    "$int": int,
    "$set": set,
    "$timedelta": lambda seconds: timedelta(seconds=seconds),
}


def perform(arguments: Json, registered_as: str = "") -> Any:
    """The body of every Python task. Its handler is registered under the task's id, or else as given."""
    probe = _Probe(arguments, registered_as)
    steps = json.loads(Path(os.environ[STEPS_VARIABLE]).read_bytes(), object_hook=_untagged)
    for step in steps:
        operation = step.pop("op")
        _journal(begin=operation)
        if operation == "return":
            return step["value"]
        if operation == "echo":
            return probe.last_read
        getattr(probe, operation)(**step)
    return None


def _journal(**entry: object) -> None:
    append_line(Path(os.environ[JOURNAL_VARIABLE]), entry)


def _untagged(mapping: Json) -> Any:
    match list(mapping.items()):
        case [(tag, content)] if tag in _FROM_TAG:
            return _FROM_TAG[tag](content)
    return mapping


def _tagged(value: Any) -> Any:
    match value:
        case str():
            return value
        case bytes():
            return {"$bytes": value.hex()}
        case datetime():
            return {"$datetime": value.isoformat()}
        case timedelta():
            return {"$timedelta": value.total_seconds()}
        case set():
            return {"$set": sorted(value, key=repr)}
        case Mapping():
            return {key: _tagged(item) for key, item in value.items()}
        case Sequence():
            return list(map(_tagged, value))
    return value


class _DelayRequestedError(Exception):
    pass


class RequestedDelay(RetryPolicy):
    """Retries after the delay that the step ``retry_after`` asks for."""

    def evaluate(self, exception: BaseException, *_: object, **__: object) -> RetryDecision:
        if isinstance(exception, _DelayRequestedError):
            return RetryDecision.retry(timedelta(seconds=exception.args[0]))
        return RetryDecision.default()


class ResumableOperator(_PythonDecoratedOperator):
    """What ``@task`` makes, with a method for Airflow to call once a wait is over."""

    resumed_with: Json | None = None

    def resume(self, context: Any, **given: Any) -> Any:
        self.resumed_with = given
        return self.execute(context)


class _Probe:
    """A method for each step, named after its ``op``. The step's other keys are the arguments."""

    def __init__(self, arguments: Json, registered_as: str) -> None:
        self._arguments, self._registered_as = arguments, registered_as
        self._context = get_current_context()
        self._ti = self._context["ti"]
        self.last_read: Any = None

    def _read(self, value: Any) -> None:
        self.last_read = value
        _journal(read=_tagged(value))

    def throw(self, message: str) -> None:
        raise RuntimeError(message)

    def throw_in_background(self, message: str) -> None:
        thread = threading.Thread(target=self.throw, args=[message])
        thread.start()
        thread.join()

    def exit(self, status: int) -> None:
        os._exit(status)

    def sleep(self, seconds: float, cancellable: bool) -> None:
        time.sleep(seconds)  # A Python function is never told that it was cancelled.

    def linger(self, seconds: float) -> None:
        threading.Thread(target=time.sleep, args=[seconds]).start()

    def print(self, stream: str, text: str) -> None:
        getattr(sys, stream).write(text)

    def log(self, level: str, text: str) -> None:
        getattr(logging.getLogger("probe"), level)(text)

    def log_record(self, logger: str, level: str, text: str, attributes: Json) -> None:
        getattr(structlog.get_logger(logger).bind(**attributes), level)(text)

    def log_at_start(self, text: str) -> None:
        self.log("info", text)  # A Python task is connected before any of its code runs.

    def handler(self) -> None:
        self._read(self._registered_as or self._context["task"].task_id)

    def environment(self, names: list[str]) -> None:
        self._read({name: os.environ.get(name) for name in names})

    def context(self, names: list[str]) -> None:
        run = self._context["dag_run"]
        owners = {name: run if hasattr(run, name) else self._ti for name in names}
        self._read({name: getattr(owner, name) for name, owner in owners.items()})

    def arguments(self) -> None:
        self._read(self._arguments)

    def xcom_push(self, key: str, value: Any) -> None:
        self._ti.xcom_push(key, value)

    def xcom_pull(self, task_id: str, key: str, map_index: int | None = None) -> None:
        index = {} if map_index is None else {"map_indexes": map_index}
        self._read(self._ti.xcom_pull(task_ids=task_id, key=key, **index))

    def xcom_pull_at_once(self, task_id: str, keys: list[str]) -> None:
        with ThreadPoolExecutor(len(keys)) as threads:
            self._read(list(threads.map(lambda key: self._ti.xcom_pull(task_ids=task_id, key=key), keys)))

    def variable_get(self, key: str, strict: bool) -> None:
        self._read(Variable.get(key) if strict else Variable.get(key, default=None))

    def variable_set(self, key: str, value: str) -> None:
        Variable.set(key, value)

    def variable_delete(self, key: str) -> None:
        Variable.delete(key)

    def connection_get(self, conn_id: str, strict: bool) -> None:
        found = Connection.get(conn_id)  # Python has only the strict lookup.
        fields = ("conn_id", "conn_type", "host", "schema", "login", "password", "port", "extra")
        self._read({name: getattr(found, name) for name in fields})

    def task_store_get(self, key: str) -> None:
        self._read(self._context["task_state_store"].get(key))

    def task_store_set(self, key: str, value: Any) -> None:
        self._context["task_state_store"].set(key, value)

    def task_store_delete(self, key: str) -> None:
        self._context["task_state_store"].delete(key)

    def asset_store_get(self, asset: str, key: str) -> None:
        self._read(self._context["asset_state_store"][Asset(asset)].get(key))

    def asset_store_set(self, asset: str, key: str, value: Any) -> None:
        self._context["asset_state_store"][Asset(asset)].set(key, value)

    def asset_store_delete(self, asset: str, key: str) -> None:
        self._context["asset_state_store"][Asset(asset)].delete(key)

    def asset_event_emit(self, asset: str, extra: Json) -> None:
        self._context["outlet_events"][Asset(asset)].extra = extra

    def asset_events_get(self, asset: str) -> None:
        self._read([event.extra for event in self._context["inlet_events"][Asset(asset)]])

    def fail_for_good(self, message: str) -> None:
        raise exceptions.AirflowFailException(message)

    def retry_after(self, seconds: float) -> None:
        raise _DelayRequestedError(seconds)

    def skip(self) -> None:
        raise exceptions.AirflowSkipException

    def skip_downstream(self, task_ids: list[str]) -> None:
        raise exceptions.DownstreamTasksSkipped(tasks=task_ids)

    def defer(self, seconds: float) -> None:
        self._context["task"].defer(
            trigger=TimeDeltaTrigger(timedelta(seconds=seconds)), method_name="resume"
        )

    def defer_to(self, classpath: str, kwargs: Json, keep: Json) -> None:
        trigger = import_string(classpath)(**kwargs)
        self._context["task"].defer(trigger=trigger, method_name="resume", kwargs=keep)

    def resumed(self) -> None:
        self._read(self._context["task"].resumed_with)

    def reschedule(self, until: datetime) -> None:
        raise exceptions.AirflowRescheduleException(until)

    def await_input(self, **request: Any) -> None:
        upsert_hitl_detail(self._ti.id, params={}, **request)
        raise exceptions.TaskAwaitingInput(method_name="resume")

    def answer(self) -> None:
        self._read(self._context["task"].resumed_with["event"]["chosen_options"])

    def trigger(
        self, dag_id: str, run_id: str, conf: Json, logical_date: datetime | None, skip_if_exists: bool
    ) -> None:
        self._trigger(
            dag_id, run_id, conf=conf, logical_date=logical_date, skip_when_already_exists=skip_if_exists
        )

    def trigger_and_wait(self, dag_id: str, run_id: str) -> None:
        deferrable = settings.getboolean("operators", "default_deferrable")
        self._trigger(dag_id, run_id, wait_for_completion=True, deferrable=deferrable)

    def _trigger(self, dag_id: str, run_id: str, **options: Any) -> None:
        """What ``TriggerDagRunOperator`` does."""
        self._ti.xcom_push(TriggerDagRunLink().xcom_key, build_airflow_dagrun_url(dag_id, run_id))
        defaults: Json = {
            "conf": None,
            "logical_date": None,
            "reset_dag_run": False,
            "skip_when_already_exists": False,
            "wait_for_completion": False,
            "allowed_states": ["success"],
            "failed_states": ["failed"],
            "poke_interval": 1,
            "deferrable": False,
        }
        raise exceptions.DagRunTriggerException(
            trigger_dag_id=dag_id, dag_run_id=run_id, **defaults | options
        )
