"""The SDK, Airflow and the harness work at the same time, and no answer goes astray."""

import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from harness._support import cache
from harness.cases.dump import dump_cases
from tests.helpers import COMMAND
from tests.helpers.scripted import IDS, simple


def test_airflow_replies_while_the_sdk_runs(cli, sdk, own_cache):
    script = f'while len(list(here.glob("cache/replies/*/*"))) < {len(IDS)}: time.sleep(0.05)'
    ran = cli(*sdk.arguments(script, "--timeout", "60"), env={cache.VARIABLE: own_cache})
    assert ran.outcomes == dict.fromkeys(IDS, "pass")


@pytest.mark.parametrize("script", ["", "time.sleep(4)"], ids=["after the SDK", "during the SDK"])
def test_a_reference_that_stops_is_reported_once_with_its_output(cli, sdk, script):
    sdk.cases.write_text(dump_cases([simple("one", settings={"logging.logging_level": "LOUD"})]))
    ran = cli(*sdk.arguments(script))
    assert ran.status == 2
    assert ran.text.count("stopped under AIRFLOW__LOGGING__LOGGING_LEVEL=LOUD") == 1
    assert "should not be 'LOUD'" in ran.stderr


@pytest.mark.parametrize("script", ["", "time.sleep(600)"], ids=["after the SDK", "during the SDK"])
def test_an_interrupt_ends_a_busy_reference(sdk, script):
    arguments = map(str, sdk.arguments(script, "--no-cache"))
    with subprocess.Popen([*COMMAND, *arguments], cwd=sdk.folder, stderr=subprocess.PIPE) as process:
        worker = _worker_of(process)
        worker.suspend()
        while not sdk.calls:
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read().strip() == b"Interrupted."
    assert not worker.is_running()


def _worker_of(process):
    while process.poll() is None:
        for child in psutil.Process(process.pid).children():
            with suppress(psutil.Error):
                if "serialization.service" in child.cmdline():
                    return child
        time.sleep(0.01)
    pytest.fail("The reference never started.")
