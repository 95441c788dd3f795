"""Recorders that stand where a deployment has its metrics, its traces and ``sudo``.

Each is there only in a job that asks for it. It adds to the task's events, and sends nothing anywhere.
"""

import json
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from airflow.sdk._shared.observability.metrics import stats
from airflow.sdk._shared.observability.metrics.base_stats_logger import NoStatsLogger
from airflow.sdk.configuration import conf
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import ProxyTracer

from ..models.runtime import EVENTS_FILE, Event, JobSpec
from .job_files import record_event

#: It runs the command as the user that it is, and notes the user that was asked for.
_SUDO = """\
#!/bin/sh
while [ "$1" != -u ]; do shift || exit; done
printf {line}'\\n' "$2" >> {events}
shift 2
exec "$@"
"""


@contextmanager
def recording(job: JobSpec, task_folder: Path) -> Iterator[None]:
    """For one launch. The supervisor has the recorders too, so it would show if it acted for a runtime."""
    with ExitStack() as recorders:
        if "metrics" in job["watch"]:
            recorders.enter_context(_recording_metrics(task_folder))
        if "spans" in job["watch"]:
            recorders.enter_context(_recording_spans(task_folder))
        if conf.get("core", "default_impersonation", fallback=None):
            recorders.enter_context(_recording_sudo(task_folder))
        yield


def _recording_metrics(task_folder: Path) -> AbstractContextManager[Any]:
    class Counters(NoStatsLogger):
        def incr(self, stat: str, *_: Any, **__: Any) -> None:
            record_event(task_folder, "metrics", stat)

    return patch.object(stats, "_get_backend", Counters)


def _recording_spans(task_folder: Path) -> AbstractContextManager[Any]:
    class TaskSpans(SpanProcessor):
        def on_end(self, span: Any) -> None:
            if span.name.startswith("worker."):  # The others are the API's, which runs in this process too.
                record_event(task_folder, "spans", span.name)

    provider = TracerProvider(ALWAYS_ON, shutdown_on_exit=False)
    provider.add_span_processor(TaskSpans())
    # A provider that was installed in the usual way would stay for every later job of this process.
    return patch.object(ProxyTracer, "_tracer", provider.get_tracer(__name__))


def _recording_sudo(task_folder: Path) -> AbstractContextManager[Any]:
    line = json.dumps(Event(source="sudo", event="%s"))
    sudo = task_folder / "sudo"
    sudo.write_text(_SUDO.format(line=shlex.quote(line), events=shlex.quote(str(task_folder / EVENTS_FILE))))
    sudo.chmod(0o755)
    path = os.pathsep.join([str(task_folder), *os.get_exec_path()])
    if shutil.which("sudo", path=path) != str(sudo):  # The machine's own must never run in its place.
        raise ValueError("its stand-in for sudo cannot run in the temporary folder. Set TMPDIR to another.")
    return patch.dict(os.environ, PATH=path)
