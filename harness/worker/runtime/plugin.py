"""The deployment's own Python code: callbacks, a listener, a trigger, and the backends of four kinds."""

import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from airflow.listeners import hookimpl
from airflow.sdk.bases.secrets_backend import BaseSecretsBackend
from airflow.sdk.bases.xcom import BaseXCom
from airflow.sdk.state import BaseStoreBackend
from airflow.triggers.base import BaseTrigger, TriggerEvent

from .job_files import JOURNAL_VARIABLE, read_job, record_event, task_folder

_WRAPPER = "kept by the backend"


def record_callback(kind: str, context: Any) -> None:
    """Serves as each ``on_<kind>_callback`` of a task."""
    record_event(task_folder(context["ti"]), "callbacks", kind)


def record_mail(to: str, *_: object, **__: object) -> None:
    """Serves as the ``email_backend``. It is not told the task, and finds its folder by the journal."""
    record_event(Path(os.environ[JOURNAL_VARIABLE]).parents[1], "mail", to)


@hookimpl
def on_task_instance_running(task_instance: Any) -> None:
    record_event(task_folder(task_instance), "listeners", "running")


@hookimpl
def on_task_instance_success(task_instance: Any) -> None:
    record_event(task_folder(task_instance), "listeners", "success")


@hookimpl
def on_task_instance_failed(task_instance: Any) -> None:
    record_event(task_folder(task_instance), "listeners", "failed")


class EchoTrigger(BaseTrigger):
    """Fires at once, with its argument as the event."""

    def __init__(self, event: Any) -> None:
        super().__init__()
        self._event = event

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return f"{__name__}.{type(self).__name__}", {"event": self._event}

    async def run(self) -> AsyncIterator[Any]:
        yield TriggerEvent(self._event)


class WrappingXComBackend(BaseXCom):
    """Wraps each value if the job asks for a backend. Airflow picks the class once, for all jobs."""

    @classmethod
    def store_value(cls, coordinate: Any, key: str, value: Any) -> Any:
        stored = super().store_value(coordinate, key, value)
        return {_WRAPPER: stored} if read_job()["xcom_backend"] else stored

    @classmethod
    def load_value(cls, stored: Any) -> Any:
        return super().load_value(stored.get(_WRAPPER, stored) if isinstance(stored, dict) else stored)


class ReferenceStateBackend(BaseStoreBackend):
    """Airflow's base class makes a value's JSON its reference. So there is nothing to keep, or to delete."""

    def _do_nothing(self, *_: object, **__: object) -> None:
        pass

    get = set = delete = clear = aget = aset = adelete = aclear = _do_nothing


class WorkerSecretsBackend(BaseSecretsBackend):
    """Has every Variable, and no Connection."""

    def get_variable(self, key: str, team_name: str | None = None) -> str:
        return f"{key} from the backend"

    def get_conn_value(self, conn_id: str, team_name: str | None = None) -> None:
        return None
