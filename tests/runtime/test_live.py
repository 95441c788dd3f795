"""``--live``: a real API server, scheduler and Dag processor."""

import os
import signal
import subprocess
import time

import psutil
import pytest

from harness.runtime.job import Job
from harness.runtime.live import group_by_dag
from tests.helpers import COMMAND
from tests.runtime.support import processes_using, shipped, write_scenarios, write_sdk

SERVICES = {"api-server", "scheduler", "dag-processor"}
RETRIED = {"states": ["success"], "earlier_tries": ["failed"]}
#: What Python's side of the shipped Dag ends in. Stating it spares a second Airflow.
EFFECTS = {
    "probe": RETRIED | {"xcom.return_value": {"rows": 3}},
    "probe_2": {"states": ["failed"]},
    "blocked": {"states": ["upstream_failed"]},
    "probe_3": RETRIED | {"finding": "no final message", "xcom.return_value": {"try_number": 2}},
    "rescue": {"states": ["success"], "xcom.return_value": {"value": {"rows": 3}}},
}


def stated(name, **deployment):
    effects = EFFECTS | {"deployment": deployment}
    return shipped()[name].entry | {"expect": {"source": "Python's own run", "effects": effects}}


@pytest.mark.slow
def test_a_mixed_dag_runs_under_the_scheduler(cli, tmp_path):
    entries = [
        stated("live_with_a_logical_date", has_logical_date=True),
        stated("live_without_a_logical_date", has_logical_date=False),
        stated("live_without_a_logical_date", run_state="failed") | {"id": "live.drops_result"},
    ]
    (temporary := tmp_path / "tmp").mkdir()
    arguments = ["--sdk", write_sdk(tmp_path), "--live", "--cases", write_scenarios(tmp_path, entries)]
    # A launch includes the API server's first replies, which are slow on a busy machine.
    ran = cli("run", *arguments, "--timeout", 90, env={"TMPDIR": temporary})
    assert ran.status == 1, ran.text
    assert list(ran.outcomes.values()) == ["pass", "pass", "fail"]
    assert {each["field"] for each in ran.results["live.drops_result"]["differences"]} == {
        "xcom.return_value"
    }
    assert ran.stderr.count("scheduler ...") == 1
    assert not processes_using(temporary)
    assert not list(temporary.glob("sdk-conformance-*"))


@pytest.mark.slow
def test_it_listens_on_loopback_alone_and_ctrl_c_stops_everything(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    cases = write_scenarios(tmp_path, [stated("live_with_a_logical_date", has_logical_date=True)])
    command = [*COMMAND, "run", "--sdk", write_sdk(tmp_path), "--live", "--cases", cases]
    harness = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporary)})
    try:
        while not (
            listeners := listening(harness) if list(temporary.glob("*/*/*/dag-processor.log")) else []
        ):
            assert harness.poll() is None
            time.sleep(0.2)
        assert len(processes_using(temporary)) >= len(SERVICES)
    finally:
        harness.send_signal(signal.SIGINT)
    assert harness.wait(60) == 130
    assert listeners == ["127.0.0.1"]
    assert not psutil.wait_procs(processes_using(temporary), timeout=10)[1]
    assert not list(temporary.glob("sdk-conformance-*"))


def listening(harness):
    children = {child.pid for child in psutil.Process(harness.pid).children(recursive=True)}
    sockets = [each for each in psutil.net_connections() if each.pid in children]
    return sorted({each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN})


def test_runs_share_an_airflow_unless_the_dag_or_a_logical_date_stands_in_the_way(tmp_path):
    dated, undated = shipped()["live_with_a_logical_date"], shipped()["live_without_a_logical_date"]
    jobs = [
        Job(each, None, tmp_path) for each in (dated, undated, undated, dated, shipped()["runtime_failed"])
    ]
    assert group_by_dag(jobs) == [jobs[:3], [jobs[3]], [jobs[4]]]
