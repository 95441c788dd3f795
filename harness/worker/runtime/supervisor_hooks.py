"""Hooks into Airflow's supervisor, for one launch of a task.

The supervisor drops a message that it cannot read and leaves the runtime waiting, and it has no deadline.
The hooks end such a launch at once, interrupt a task where a step asks for that, and write down how each
launch ended.
"""

import os
import re
import signal
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from airflow.sdk.coordinators import _subprocess
from airflow.sdk.execution_time import comms, supervisor
from airflow.sdk.execution_time.coordinator import TaskLaunchError

from ..models.runtime import JOURNAL_FILE, MESSAGES_FILE, LaunchExit, Step
from .job_files import write_exit
from .message_log import write_messages
from .time_limit import TimeLimit, kill_descendants
from .wire import UNDECODABLE, BadLengthError, Wire

#: The supervisor would wait out a heartbeat for a process that closed its sockets just before it exited.
_MAX_WAIT = 0.02
#: A line of the journal that begins a step.
_BEGIN = re.compile(rb'^\s*\{\s*"begin"', re.MULTILINE)
_FINAL_MESSAGES = (
    comms.AwaitInputTask,
    comms.DeferTask,
    comms.RescheduleTask,
    comms.RetryTask,
    comms.SucceedTask,
    comms.TaskState,
)

Hook = Callable[..., Any]


class SupervisorHooks:
    """Within the ``with`` block, each hook runs in place of the supervisor's method, and is given that."""

    #: Whether Airflow has seen a runtime's connections come from that runtime's own process.
    _has_verified_connections = False

    def __init__(
        self, folder: Path, steps: list[Step], timeout: float, wire: Wire, secrets: list[str]
    ) -> None:
        self._folder, self._wire, self._secrets = folder, wire, secrets
        self._time_limit = TimeLimit(timeout, self._time_is_up)
        #: The options whose sockets the runtime has yet to connect to, by port.
        self._unconnected: dict[int, str] = {}
        self._interrupts = {
            number: step["interrupt"] for number, step in enumerate(steps, 1) if "interrupt" in step
        }
        self._process: Any = None
        self._exit = LaunchExit(
            final_messages=0,
            status=None,
            waited_for="",
            stopped=False,
            interrupted=False,
            invalid_frame="",
            not_launched="",
            supervisor_error="",
        )
        self._patches = ExitStack()

    def __enter__(self) -> None:
        hooks: dict[str, Hook] = {
            "_service_subprocess": self._service,
            "_deserialize_request": self._deserialize,
            "_handle_request": self._handle,
            "_on_child_started": self._start,
            "_send_heartbeat_if_needed": self._excused,
            "send_msg": self._send,
            "kill": self._kill,
        }
        for name, hook in hooks.items():
            self._wrap(supervisor.ActivitySubprocess, name, hook)
        self._wrap(supervisor, "length_prefixed_frame_reader", self._frame_reader)
        self._wrap(_subprocess, "_accept_connections", self._accept)
        self._wrap(_subprocess, "_is_connection_from_process", self._verify_connection)
        self._patches.enter_context(self._time_limit)

    def _wrap(self, owner: object, name: str, hook: Hook) -> None:
        original = getattr(owner, name)

        def hooked(*arguments: Any, **options: Any) -> Any:
            return hook(original, *arguments, **options)

        self._patches.enter_context(patch.object(owner, name, hooked))

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._patches.close()
        if isinstance(error, TaskLaunchError):
            self._exit["not_launched"] = str(error)
        elif error:
            self._exit["supervisor_error"] = f"{type(error).__name__}: {error}"
        if self._process:
            self._exit["status"] = self._process._exit_code
        self._stop_runtime()
        write_messages(self._folder / MESSAGES_FILE, self._wire.messages, self._secrets)
        write_exit(self._folder, self._exit)

    def _stop_runtime(self) -> None:
        """Our only descendants are the runtime and what it started. Its group also holds their orphans."""
        if self._exit["status"] is None:
            kill_descendants()
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _time_is_up(self) -> None:
        if self._unconnected:
            self._exit["waited_for"] = f"a connection to {' and '.join(self._unconnected.values())}"
        elif self._exit["final_messages"]:
            self._exit["waited_for"] = "the runtime to exit"
        else:
            self._exit["waited_for"] = self._wire.waiting_for()
        self._stop_runtime()

    def _excused(self, original: Hook, *arguments: Any, **options: Any) -> Any:
        """The supervisor's own work does not count against the runtime's time."""
        with self._time_limit.excused():
            return original(*arguments, **options)

    def _start(self, original: Hook, process: Any, *arguments: Any, **options: Any) -> None:
        """The first heartbeat comes after the usual interval. The start has just told Airflow as much."""
        self._excused(original, process, *arguments, **options)
        process._last_heartbeat_attempt = time.monotonic()

    def _accept(
        self, original: Hook, servers: dict[str, socket.socket], *arguments: Any, **options: Any
    ) -> Any:
        self._unconnected = {server.getsockname()[1]: f"--{name}" for name, server in servers.items()}
        accepted = original(servers, *arguments, **options)
        SupervisorHooks._has_verified_connections = True
        return accepted

    def _verify_connection(self, original: Hook, connection: socket.socket, process: Any) -> bool:
        """To search all the machine's sockets is a sixth of the cost of a launch, so only the first does."""
        if not (self._has_verified_connections or original(connection, process)):
            return False
        del self._unconnected[connection.getsockname()[1]]
        return True

    def _refuse_frame(self, error: Exception) -> None:
        if not self._exit["invalid_frame"]:
            self._exit["invalid_frame"] = f"{type(error).__name__}: {error}"[:2000]
        self._stop_runtime()

    def _service(self, original: Hook, process: Any, max_wait_time: float, **options: Any) -> Any:
        """One turn of the supervisor's loop."""
        self._process = process
        if self._interrupts:
            begun = len(_BEGIN.findall((self._folder / JOURNAL_FILE).read_bytes()))
            if how := self._interrupts.pop(begun, None):
                self._interrupt(how)
        with suppress(ConnectionError):
            self._wire.send_overdue()
        if not (process._open_sockets and process.selector.select(min(max_wait_time, _MAX_WAIT))):
            return original(process, 0, **options)
        if process._exit_code is not None:
            # Soon after the exit the supervisor drops what it has not read. A slow machine needs longer.
            process._process_exit_monotonic = time.monotonic()
        return self._excused(original, process, 0, **options)

    def _interrupt(self, how: str) -> None:
        if how == "mark_failed":
            from .database import mark_failed

            mark_failed(self._process.id)
            self._process._last_heartbeat_attempt = float("-inf")  # The next one brings the news.
        else:
            self._exit["interrupted"] = True
            self._process._signal_subprocess(signal.Signals[how])

    def _frame_reader(self, original: Hook, *arguments: Any, **options: Any) -> tuple[Hook, Hook]:
        read, on_close = original(*arguments, **options)

        def checked(connection: socket.socket) -> Any:
            self._wire.connection = connection
            try:
                return read(self._wire)
            except (BadLengthError, *UNDECODABLE) as error:
                return self._refuse_frame(error)

        return checked, on_close

    def _deserialize(self, original: Hook, process: Any, body: Any) -> Any:
        try:
            message = original(process, body)
            process.decoder.validate_python(message)
        except Exception as error:
            self._refuse_frame(error)
            raise
        return message

    def _handle(self, original: Hook, process: Any, message: Any, *arguments: Any) -> None:
        if isinstance(message, _FINAL_MESSAGES):
            self._exit["final_messages"] += 1
            if self._exit["final_messages"] == 1:
                self._time_limit.restart()  # The task has finished. All that is left is to exit.
        original(process, message, *arguments)

    def _send(self, original: Hook, process: Any, *arguments: Any, **options: Any) -> None:
        self._wire.connection, process.stdin = process.stdin, self._wire
        try:
            original(process, *arguments, **options)
        finally:
            process.stdin = self._wire.connection

    def _kill(self, original: Hook, *arguments: Any, **options: Any) -> None:
        self._exit["stopped"] = True
        original(*arguments, **options)
