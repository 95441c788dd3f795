"""What stands in for the team's Airflow while a file is parsed."""

import os
import sys
from contextlib import AbstractContextManager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from pkgutil import extend_path
from typing import Any
from unittest import mock

import airflow
from airflow import policies, settings
from airflow.dag_processing import dagbag
from airflow.sdk import Connection
from airflow.sdk.exceptions import ErrorType
from airflow.sdk.execution_time import comms, supervisor, task_runner

from ..models.diff import Lookup

BUNDLE_NAME = "dags-folder"
#: By the last suffix of a bundle's name.
COORDINATORS = {
    ".jar": "airflow.sdk.coordinators.java.JavaCoordinator",
    ".mjs": "airflow.sdk.coordinators.node.NodeCoordinator",
    "": "airflow.sdk.coordinators.executable.ExecutableCoordinator",
}


def any_executor() -> AbstractContextManager[object]:
    """Airflow rejects a task whose executor is not configured, and we cannot know which ones are."""
    return mock.patch.object(dagbag, "_executor_exists", return_value=True)


def let_import_from(folders: list[str]) -> None:
    """They come last, so they may add providers to this Airflow but cannot replace it."""
    sys.path += folders
    del sys.path[0], sys.modules["worker"]  # This package must not hide a module of the user's.
    airflow.__path__ = extend_path(airflow.__path__, airflow.__name__)
    if any(any(Path(folder).glob("*.dist-info")) for folder in folders):
        _forget_providers_and_entry_points()


def _forget_providers_and_entry_points() -> None:
    """Airflow looked for them as it started, and would never find ``@task.kubernetes`` in a later folder."""
    from airflow._shared import module_loading as core_module_loading
    from airflow.sdk._shared import module_loading as sdk_module_loading
    from airflow.sdk.providers_manager_runtime import ProvidersManagerTaskRuntime

    for loading in (core_module_loading, sdk_module_loading):
        loading._get_grouped_entry_points.cache_clear()
    ProvidersManagerTaskRuntime()._cleanup()


def apply_cluster_policies(local_settings: str) -> None:
    """Take only the policies from the team's file. The rest of it may configure a database or logging."""
    name = "airflow_local_settings"
    if not local_settings or name in sys.modules:
        return
    sys.path.append(str(Path(local_settings).parent))
    spec: Any = spec_from_file_location(name, local_settings)
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    names = set(getattr(module, "__all__", vars(module)))
    policies.make_plugin_from_local_settings(settings.get_policy_plugin_manager(), module, names)


class Secrets:
    """Serves Variables and Connections, and notes what was asked for.

    To a Python file it is the only secrets backend and the Dag processor, so nothing else is ever asked.
    """

    def __init__(self, variables: dict[str, str]) -> None:
        self._variables = dict(variables)
        self.lookups: list[Lookup] = []

    def serve_this_process(self) -> None:
        """From now on, Airflow's SDK asks this object, and cannot open the database."""
        supervisor.block_orm_access()
        supervisor.ensure_secrets_backend_loaded = lambda: [self]
        task_runner.SUPERVISOR_COMMS = self

    def get_variable(self, key: str, team_name: str | None = None) -> str | None:
        value = os.environ.get(f"AIRFLOW_VAR_{key.upper()}", self._variables.get(key))
        self._note({"kind": "Variable", "name": key, "found": value is not None})
        return value

    def get_connection(self, conn_id: str, team_name: str | None = None) -> Any:
        text = os.environ.get(f"AIRFLOW_CONN_{conn_id.upper()}", "").strip()
        self._note({"kind": "Connection", "name": conn_id, "found": bool(text)})
        if not text:
            return None
        read = Connection.from_json if text.startswith("{") else Connection.from_uri
        return read(text, conn_id=conn_id)

    def _note(self, lookup: Lookup) -> None:
        if lookup not in self.lookups:
            self.lookups.append(lookup)

    def send(self, msg: Any) -> Any:
        """The Dag processor's reply to a request. A Variable that is set lasts until the parse ends."""
        match type(msg).__name__:
            case "GetVariable":
                if (value := self.get_variable(msg.key)) is None:
                    return comms.ErrorResponse(error=ErrorType.VARIABLE_NOT_FOUND, detail={"key": msg.key})
                return comms.VariableResult(key=msg.key, value=value)
            case "GetConnection":
                return self._connection_result(msg.conn_id)
            case "GetVariableKeys":
                prefix = msg.prefix or ""
                keys = sorted(key for key in self._variables if key.startswith(prefix))
                self._note({"kind": "Variable", "name": f"{prefix}*", "found": bool(keys)})
                return comms.VariableKeysResult(keys=keys[msg.offset :][: msg.limit], total_entries=len(keys))
            case "PutVariable":
                self._variables[msg.key] = msg.value
            case "DeleteVariable":
                self._variables.pop(msg.key, None)
            case request if request != "MaskSecret":
                raise RuntimeError(f"{request} needs Airflow's database, which sdk-conformance never opens.")
        return comms.OKResponse(ok=True)

    def _connection_result(self, conn_id: str) -> Any:
        if not (connection := self.get_connection(conn_id)):
            return comms.ErrorResponse(error=ErrorType.CONNECTION_NOT_FOUND, detail={"conn_id": conn_id})
        names = ("conn_id", "conn_type", "host", "schema", "login", "password", "port", "extra")
        return comms.ConnectionResult(**{name: getattr(connection, name) for name in names})
