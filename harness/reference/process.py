"""A process of the reference's interpreter that serves one module of ``harness/worker``."""

import json
import os
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from harness._support import processes
from harness._support.errors import HarnessError
from harness._support.files import PACKAGE, digest, digest_folder
from harness._support.watchdog import scratch_folder
from harness.reference.select import Airflow
from harness.reference.variables import FIXED, for_service

_CODE = PACKAGE / "worker"


@cache
def _code_digest() -> str:
    return digest_folder(_CODE)


def replies_namespace(airflow: Airflow) -> str:
    """Where in the cache the replies of this Airflow, asked through this worker code, belong."""
    return digest(airflow.install_digest, _code_digest(), FIXED)


class Worker:
    """Starts at once, in an empty ``AIRFLOW_HOME`` of its own. For one thread at a time.

    ``variables``, such as a case's settings or its ``TZ``, overrule the worker's usual ones. ``python``
    runs it in place of the reference's interpreter, with whichever Airflow that one has.
    """

    def __init__(
        self,
        airflow: Airflow,
        module: str,
        variables: Mapping[str, str] | None = None,
        *,
        python: Path | None = None,
    ) -> None:
        self._airflow = airflow
        self._variables = dict(variables or {})
        with ExitStack() as stack:
            self.home = stack.enter_context(scratch_folder())
            self._log = self.home / "worker.log"
            copy_worker(self.home)
            service = module.partition(".")[0]
            usual = (
                for_service(service, self.home) if python else worker_variables(airflow, self.home, service)
            )
            reader, writer = os.pipe()
            self._replies = stack.enter_context(os.fdopen(reader, "rb"))
            with os.fdopen(writer, "wb"), self._log.open("wb") as log:
                self._process = processes.start(
                    [python or airflow.python, "-m", "worker", module, str(writer)],
                    cwd=self.home,
                    env=usual | self._variables,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    pass_fds=[writer],
                )
            self._cleanup = stack.pop_all()

    def call(self, function: str, argument: object = None) -> Any:
        """What ``function(argument)`` returns there. An exception there ends the worker."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps([function, argument]).encode() + b"\n")
            self._process.stdin.flush()
        reply = self._replies.readline()
        if not reply.endswith(b"\n"):
            raise self._why_it_stopped()
        return json.loads(reply)

    def _why_it_stopped(self) -> HarnessError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)  # It closes the pipe before it writes the traceback.
        settings = ", ".join(f"{name}={value}" for name, value in self._variables.items())
        return HarnessError(
            f"The reference, {self._airflow}, stopped{f' under {settings}' if settings else ''}.",
            "Fix the setting or the checkout that its output points to, or choose another --reference.",
            output=self._log.read_bytes()[-processes.KEPT :].decode(errors="replace"),
        )

    def close(self, *, has_children: bool = True) -> None:
        """Kill it. Without ``has_children``, the 15 ms of a search for its descendants are saved."""
        processes.stop(self._process, search=has_children)
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def worker_variables(airflow: Airflow, home: Path, service: str = "runtime") -> dict[str, str]:
    """The variables under which ``airflow.python`` imports that Airflow, with none of the user's settings."""
    variables = for_service(service, home)
    if airflow.python_path:
        variables["PYTHONPATH"] = str(airflow.python_path)
    return variables


def copy_worker(folder: Path) -> None:
    """Make ``worker`` importable from a folder, without the packages that are installed beside ours."""
    for source in _CODE.rglob("*.py"):
        target = folder / source.relative_to(PACKAGE)
        target.parent.mkdir(exist_ok=True, parents=True)
        target.write_bytes(source.read_bytes())
