"""Sharing jobs among processes."""

from harness.runtime.job import Job
from harness.runtime.model import Scenario
from harness.runtime.pool import _queues
from tests.runtime.support import shipped


def test_scenarios_that_wait_overlap_and_hold_up_no_other(tmp_path):
    sleeps = {"tasks": {"probe": {"steps": [{"sleep": {"seconds": 5}}]}}}
    jobs = [Job(Scenario(sleeps | {"id": f"s{number}"}), None, tmp_path) for number in range(6)]
    waiting, busy = _queues([Job(shipped()["runtime_failed"], None, tmp_path), *jobs])
    assert waiting == {"folders": [str(job.folder) for job in jobs], "processes": 6}
    assert busy == {"folders": [str(tmp_path / "runtime_failed")], "processes": 1}
