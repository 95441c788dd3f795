"""Airflow's Execution API, served inside this process."""

import asyncio
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any
from unittest.mock import patch
from uuid import UUID

import httpx2
import svcs
from airflow import settings
from airflow.api_fastapi.common.dagbag import create_dag_bag
from airflow.api_fastapi.common.exceptions import init_error_handlers
from airflow.api_fastapi.common.telemetry import NATIVE_TELEMETRY_DISABLED
from airflow.api_fastapi.execution_api.in_process import _configure_in_process_auth
from airflow.api_fastapi.execution_api.routes import execution_api_router
from airflow.api_fastapi.execution_api.versions import bundle
from airflow.sdk.api.client import Client
from fastapi import FastAPI
from fastapi.dependencies.utils import get_dependant
from fastapi.responses import JSONResponse

#: The requests behind each step that a task's ``refuse`` can name, as patterns for ``METHOD /path``.
_REQUESTS_OF_STEP = {
    "asset_events_get": "GET /asset-events/",
    "asset_store_delete": "DELETE /store/asset/",
    "asset_store_get": "GET /store/asset/",
    "asset_store_set": "PUT /store/asset/",
    "await_input": "POST /hitlDetails/",
    "connection_get": "GET /connections/",
    "skip_downstream": "PATCH /task-instances/.*/skip-downstream",
    "task_store_delete": "DELETE /store/ti/",
    "task_store_get": "GET /store/ti/",
    "task_store_set": "PUT /store/ti/",
    "trigger": "POST /dag-runs/",
    "variable_delete": "DELETE /variables/",
    "variable_get": "GET /variables/",
    "variable_set": "PUT /variables/",
    "xcom_pull": "(GET|HEAD) /xcoms/",
    "xcom_push": "POST /xcoms/",
}

_loop: asyncio.AbstractEventLoop
_analysed: dict[object, Any] = {}


@cache
def _app() -> FastAPI:
    """Airflow's routes in their newest version, the only one that its supervisor asks for.

    Airflow's own app would first spend seconds on deriving every older version.
    """
    app = FastAPI(telemetry=NATIVE_TELEMETRY_DISABLED, exception_handlers={Exception: _internal_error})
    init_error_handlers(app)
    _configure_in_process_auth(app)
    app.state.dag_bag = create_dag_bag()
    app.state.svcs_registry = svcs.Registry()  # Its services are for tokens, which no client here has.
    app.include_router(execution_api_router)
    return app


def _internal_error(*_: object) -> JSONResponse:
    """How Airflow's app replies when a route raises."""
    return JSONResponse({"message": "Internal server error"}, status_code=500)


@contextmanager
def serving() -> Iterator[None]:
    """Clients are answered within this block. It leaves no thread behind, so the process may then fork."""
    global _loop
    bundle.api_version_var.set(bundle.versions[0].value)
    with (
        asyncio.Runner() as runner,
        patch("anyio.to_thread.run_sync", _run_in_this_thread),
        patch("fastapi.dependencies.utils.get_dependant", _analyse_once),
    ):
        _loop = runner.get_loop()
        try:
            yield
        finally:
            runner.run(settings.async_engine.dispose())


async def _run_in_this_thread(function: Callable[..., Any], *arguments: Any, **_: Any) -> Any:
    """FastAPI hands each route and dependency to a thread, which gains nothing for one request at a time."""
    return copy_context().run(function, *arguments)


def _analyse_once(**dependency: Any) -> Any:
    """Once an app overrides any dependency, FastAPI reads the signatures of all of them in each request."""
    key = tuple((name, tuple(each) if isinstance(each, list) else each) for name, each in dependency.items())
    if key not in _analysed:
        _analysed[key] = get_dependant(**dependency)
    return _analysed[key]


class _Transport(httpx2.BaseTransport):
    """Answers in the caller's own thread. Airflow's transport needs another, which a fork would lose."""

    def __init__(self, refuse: Mapping[str, int], worker_only: Collection[str]) -> None:
        self._refuse, self._worker_only = refuse, worker_only

    def handle_request(self, request: Any) -> Any:
        for step, status in self._refuse.items():
            if re.match(_REQUESTS_OF_STEP[step], f"{request.method} {request.url.path}"):
                detail = {"reason": "refused", "message": "The scenario has Airflow refuse this request."}
                return httpx2.Response(status, json={"detail": detail})
        hidden = {name: os.environ.pop(name) for name in self._worker_only if name in os.environ}
        try:
            return _loop.run_until_complete(self._send(request))
        finally:
            os.environ.update(hidden)

    async def _send(self, request: Any) -> Any:
        transport = httpx2.ASGITransport(_app(), raise_app_exceptions=False)
        reply = await transport.handle_async_request(request)
        return httpx2.Response(reply.status_code, headers=reply.headers, content=await reply.aread())


def client_for(attempt: UUID, *, refuse: Mapping[str, int], worker_only: Collection[str]) -> Client:
    """A client that speaks for this attempt of a task instance.

    ``refuse`` has an HTTP status for each step whose requests fail. The API does not see the environment
    variables in ``worker_only``, as if it ran on another machine.
    """
    client = Client(base_url=None, dry_run=True, token="", transport=_Transport(refuse, worker_only))
    client.base_url = "http://in-process.invalid/"
    client.headers["X-Airflow-In-Process-Attempt-Id"] = str(attempt)
    return client
