"""A stale reply is a false pass."""

import json
import subprocess

import pytest
from msgspec.structs import replace

from harness._support import cache
from harness.reference import process as worker
from tests.helpers import COMMAND
from tests.helpers.scripted import ScriptedSdk, simple


def replies_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("replies/*/*")}


def test_an_edited_case_or_output_is_judged_anew(cli, tmp_path, reference):
    sdk = ScriptedSdk(tmp_path, reference, [simple("edited")])
    assert cli(*sdk.arguments()).status == 0
    ran = cli(*sdk.arguments('spec("edited")["timetable"]["__type"] = "no.such.Timetable"'))
    assert "Airflow rejects the Dag" in ran.stdout
    sdk.cases.write_text(sdk.cases.read_text() + "    spec: {description: new}\n")
    assert cli(*sdk.arguments()).status == 1


def test_the_key_covers_the_workers_code_and_the_airflow(airflow, monkeypatch):
    before = worker.replies_namespace(airflow)
    assert worker.replies_namespace(replace(airflow, install_digest="other")) != before
    monkeypatch.setattr(worker, "_code_digest", lambda: "edited")
    assert worker.replies_namespace(airflow) != before


@pytest.mark.slow
def test_runs_at_once_and_torn_replies_leave_the_cache_sound(cli, sdk, own_cache, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(own_cache))
    arguments = list(map(str, sdk.arguments()))
    runs = [subprocess.Popen([*COMMAND, "run", "--out", out, *arguments[1:]], cwd=sdk.folder) for out in "xy"]
    assert [run.wait() for run in runs] == [0, 0]
    stored = replies_in(own_cache)
    assert cli(*arguments).status == 0
    assert replies_in(own_cache) == stored
    for path in stored:
        path.write_bytes(path.read_bytes()[:40])
    assert cli(*arguments).status == 0


@pytest.mark.slow
def test_a_repeat_run_of_the_python_sdk_needs_no_new_reply(cli, own_cache):
    def stored_after_a_run():
        assert cli("run", "--sdk", "python", "-k", "core_", env={cache.VARIABLE: own_cache}).status == 0
        return replies_in(own_cache)

    assert (first := stored_after_a_run())
    assert stored_after_a_run() == first


def test_a_cache_that_takes_no_replies_is_named_with_its_variable(cli, sdk, own_cache):
    (own_cache / "replies").touch()
    ran = cli(*sdk.arguments(), env={cache.VARIABLE: own_cache})
    assert ran.status == 2
    assert f"Set {cache.VARIABLE} to a folder" in ran.stderr


def test_no_cache_asks_an_airflow_that_sees_nothing_of_the_users(cli, sdk, own_cache, tmp_path, monkeypatch):
    home = tmp_path / "home"
    for name in ("config/airflow_local_settings.py", "plugins/plugin.py", "path/sitecustomize.py"):
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text("import os, sys\nif 'worker' in sys.orig_argv: os._exit(7)\n")
    (home / "airflow.cfg").write_text("[core]\ndefault_task_retries = 5\n")
    before = sorted(home.rglob("*"))
    env = {
        cache.VARIABLE: own_cache,
        "AIRFLOW_HOME": home,
        "AIRFLOW_CONFIG": home / "airflow.cfg",
        "AIRFLOW__OPERATORS__DEFAULT_QUEUE": "theirs",
        "PYTHONPATH": home / "path",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    assert cli(*sdk.arguments(), env=env).status == 0
    assert sorted(home.rglob("*")) == before
    monkeypatch.setenv(cache.VARIABLE, str(own_cache))
    for path in replies_in(own_cache):
        replies = cache.ReplyCache(path.parent.name)
        mark = '"is_stub": true'
        forged = json.dumps(replies.get(path.name)).replace(mark, f'{mark}, "forged": "{path.name}"')
        replies.put(path.name, json.loads(forged))
    assert cli(*sdk.arguments(), env=env).status == 1
    assert cli(*sdk.arguments("", "--no-cache"), env=env).status == 0


def test_no_variable_of_the_users_reaches_a_reply_unless_the_settings_name_it(airflow, monkeypatch):
    def expanded(**settings):
        settings["AIRFLOW__OPERATORS__DEFAULT_QUEUE"] = "~/$TZ/$LANG/$LC_ALL/$MINE"
        with worker.Worker(airflow, "serialization.service", settings) as process:
            return json.dumps(process.call("expected_for", {"dag_id": "a", "tasks": [{"task_id": "a"}]}))

    for name, value in {"TZ": "America/Boise", "LANG": "tr_TR", "LC_ALL": "C", "MINE": "mine"}.items():
        monkeypatch.setenv(name, value)
    assert "/nonexistent/UTC/C.UTF-8/$LC_ALL/$MINE" in expanded()
    assert "/nonexistent/Asia/Kathmandu/" in expanded(TZ="Asia/Kathmandu")
