"""``--live``: running jobs under a real scheduler, and following them through the REST API.

The API server, the scheduler and the Dag processor each have a process of their own, on loopback.
"""

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode

from harness._support import processes, progress
from harness._support.errors import HarnessError
from harness._support.files import digest
from harness._support.formats import Json
from harness.reference.process import copy_worker, worker_variables
from harness.reference.select import Airflow
from harness.runtime.deployment import Config, configure
from harness.runtime.job import Job
from harness.worker.models.runtime import (
    DAG_ID,
    DEPLOYMENT,
    JOB_VARIABLE,
    LOG_FILE,
    JobNotRun,
    JobRan,
    JobReply,
    StoredEffect,
    stored_effect,
)

# The scheduler's log server would listen on every interface.
_SERVICES = (("api-server",), ("scheduler", "--skip-serve-logs"), ("dag-processor",))
_STARTUP_TIMEOUT = 180
#: Seconds between two looks at the API.
_PAUSE = 0.25
_USER = "conformance"
_HOST = "127.0.0.1"
_RUNS = f"/dags/{DAG_ID}/dagRuns"


class LiveAirflow:
    """Running services, and a client of their REST API."""

    def __init__(self, url: str, home: Path, services: dict[str, subprocess.Popen[bytes]]) -> None:
        self._url, self._home, self._services = url, home, services
        self._headers = {"Content-Type": "application/json"}
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def log_in(self, password: str) -> None:
        credentials = {"username": _USER, "password": password}
        reply = self.wait_for("its API server to reply", lambda: self._send("/auth/token", credentials))
        self._headers["Authorization"] = f"Bearer {reply['access_token']}"

    def api(self, path: str, body: object = None, *, attempts: int = 5) -> Any:
        """The REST API's reply to a GET, or with a body to a POST. A busy SQLite can spoil an attempt."""
        try:
            return self._send(f"/api/v2{path}", body)
        except OSError as error:
            detail = error.read().decode(errors="replace") if isinstance(error, HTTPError) else ""
            if attempts == 1:
                what = f"did not reply to {path}: {error} {detail}".strip()
                raise self._failure(what, "api-server") from None
        time.sleep(_PAUSE)
        return self.api(path, body, attempts=attempts - 1)

    def list_all(self, path: str, key: str, **query: object) -> list[Json]:
        """The items under ``key``, from every page of a list."""
        items: list[Json] = []
        while page := self.api(f"{path}?{urlencode(query | {'offset': len(items)})}")[key]:
            items += page
        return items

    def _send(self, path: str, body: object) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + path, data, self._headers)
        with self._opener.open(request, timeout=60) as reply:
            return json.load(reply)

    def wait_for[Found](self, what: str, look: Callable[[], Found | None], *, longer: float = 0) -> Found:
        """Call ``look`` until it finds something. ``longer`` adds seconds to the usual limit."""
        deadline = time.monotonic() + _STARTUP_TIMEOUT + longer
        while time.monotonic() < deadline:
            for name, service in self._services.items():
                if (status := service.poll()) is not None:
                    raise self._failure(f"lost its {name}, which {processes.Finished(status, '')}", name)
            with suppress(OSError):  # Nothing listens yet.
                if found := look():
                    return found
            time.sleep(_PAUSE)
        raise self._failure(f"waited in vain for {what}", "scheduler")

    def _failure(self, what: str, service: str) -> HarnessError:
        log = (self._home / f"{service}.log").read_text(errors="replace")
        return _failure(what, log[-processes.KEPT :])


def _failure(what: str, output: str) -> HarnessError:
    return HarnessError(f"The live Airflow {what}.", "Run it again, or without --live.", output=output)


def run_live(jobs: Sequence[Job], airflow: Airflow, deployed: Path) -> Iterator[tuple[Job, JobReply]]:
    """Each job with what Airflow has stored."""
    for group in group_by_dag(jobs):
        label = f"Running {'the SDK' if group[0].probe else 'Python'} under a live scheduler"
        with progress.step(label), _started(airflow, deployed, group[0].folder) as live:
            replies = _run(group, live)
        yield from zip(group, replies, strict=True)


def group_by_dag(jobs: Sequence[Job]) -> list[list[Job]]:
    """The jobs that can share an Airflow: they have the same Dag, and no logical date twice."""
    groups: dict[tuple[str, int], list[Job]] = defaultdict(list)
    earlier_runs: Counter[tuple[str, str]] = Counter()
    for job in jobs:
        dag, turn = digest(job.spec["tasks"]), 0
        if date := job.spec["run"]["logical_date"]:
            turn = earlier_runs[dag, date]
            earlier_runs[dag, date] += 1
        groups[dag, turn].append(job)
    return list(groups.values())


def _run(jobs: list[Job], live: LiveAirflow) -> list[JobReply]:
    def parsed() -> Json | None:
        errors = live.api("/importErrors")["import_errors"]
        return {"errors": errors} if errors or live.api("/dags")["dags"] else None

    if errors := live.wait_for("its Dag processor", parsed)["errors"]:
        return [JobNotRun(error=errors[0]["stack_trace"], traceback="") for _ in jobs]
    for job in jobs:
        run = job.spec["run"]
        live.api(_RUNS, {"dag_run_id": run["id"], "logical_date": run["logical_date"], "conf": run["conf"]})
    return [JobRan(effects=list(_effects_of_run(job, live))) for job in jobs]


def _effects_of_run(job: Job, live: LiveAirflow) -> Iterator[StoredEffect]:
    """Waits for the run to end."""
    path = f"{_RUNS}/{job.spec['run']['id']}"

    def ended() -> Json | None:
        run: Json = live.api(path)
        return run if run["state"] in ("success", "failed") else None

    tries = sum(1 + task["options"].get("retries", 0) for task in job.spec["tasks"].values())
    run = live.wait_for(f"the end of {path}", ended, longer=tries * job.probe["timeout"] if job.probe else 0)
    yield stored_effect(DEPLOYMENT, "run_state", run["state"])
    yield stored_effect(DEPLOYMENT, "has_logical_date", bool(run["logical_date"]))
    for ti in live.list_all(f"{path}/taskInstances", "task_instances"):
        yield from _effects_of_task(ti, f"{path}/taskInstances/{ti['task_id']}", live)


def _effects_of_task(ti: Json, path: str, live: LiveAirflow) -> Iterator[StoredEffect]:
    map_index = ti["map_index"]
    place = ti["task_id"], map_index
    yield stored_effect(place, "states", [ti["state"]])

    tries = live.api(f"{path}/tries?map_index={map_index}")["task_instances"]
    states = {each["try_number"]: each["state"] for each in tries}
    if earlier := [states[number] for number in sorted(states) if number < ti["try_number"]]:
        yield stored_effect(place, "earlier_tries", earlier)

    for entry in live.list_all(f"{path}/xcomEntries", "xcom_entries", map_index=map_index):
        key = quote(entry["key"], safe="")
        xcom = live.api(f"{path}/xcomEntries/{key}?map_index={map_index}&stringify=false")
        yield stored_effect(place, "xcom", xcom["value"], key=entry["key"])


@contextmanager
def _started(airflow: Airflow, deployed: Path, job_folder: Path) -> Iterator[LiveAirflow]:
    """Airflow with the Dag of one job, and a new database."""
    home = Path(tempfile.mkdtemp(dir=deployed))
    port, password = _free_port(), secrets.token_hex()
    copy_worker(home)
    (home / "passwords.json").write_text(json.dumps({_USER: password}))
    variables = worker_variables(airflow, home)
    variables |= configure(deployed, _config(home, port, job_folder.parent))
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, [variables.get("PYTHONPATH"), str(home)]))
    variables |= {JOB_VARIABLE: str(job_folder), "NO_PROXY": _HOST, "no_proxy": _HOST}
    migration = processes.run(
        [airflow.python, "-m", "airflow", "db", "migrate"], cwd=home, env=variables, timeout=_STARTUP_TIMEOUT
    )
    if migration.status != 0:
        raise _failure(f"could not make its database: it {migration}", migration.output)
    with ExitStack() as cleanup:
        services = {
            each[0]: cleanup.enter_context(_service(airflow, each, home, variables)) for each in _SERVICES
        }
        live = LiveAirflow(f"http://{_HOST}:{port}", home, services)
        live.log_in(password)
        yield live


@contextmanager
def _service(
    airflow: Airflow, arguments: tuple[str, ...], home: Path, variables: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(airflow.python), "-m", "airflow", *arguments]
    with (home / f"{arguments[0]}.log").open("wb") as log:
        service = processes.start(
            command, cwd=home, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        yield service
    finally:
        processes.stop(service)


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as server:
        return int(server.getsockname()[1])


def _config(home: Path, port: int, jobs: Path) -> Config:
    url = f"http://{_HOST}:{port}"
    return {
        "api": {
            "host": _HOST,
            "port": port,
            "base_url": url,
            "workers": 1,
            "secret_key": secrets.token_hex(),
        },
        "api_auth": {"jwt_secret": secrets.token_hex(64)},
        "core": {
            "execution_api_server_url": f"{url}/execution/",
            "executor": "LocalExecutor",
            "mp_start_method": "spawn",  # A fork server needs a socket, whose path a long TMPDIR spoils.
            "parallelism": 2,
            "simple_auth_manager_passwords_file": home / "passwords.json",
            "simple_auth_manager_users": f"{_USER}:admin",
        },
        "logging": {
            "base_log_folder": jobs,
            "log_filename_template": "{{ ti.run_id }}/{{ ti.task_id }}.{{ ti.map_index }}/" + LOG_FILE,
        },
        "scheduler": {"scheduler_idle_sleep_time": 0.2},
        "workers": {"execution_api_retries": 5},
    }
