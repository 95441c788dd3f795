"""The team's own settings, Variables, plugins and interpreter, and what of theirs is never touched."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from harness._support.errors import HarnessError
from harness.diff.client import DiffClient
from harness.diff.compare import compare_sides
from harness.diff.sides import identify, read_side
from harness.diff.team_airflow import read_team_airflow
from harness.reference.environments import site_packages
from harness.sdks.build import build_sdk
from harness.sdks.definition import require_sdk
from tests.diff.bundles import example_bundle, script_bundle
from tests.diff.sides import needs_go

IMPORTS = "from datetime import datetime\nfrom airflow.sdk import DAG, Connection, Variable, conf, task\n"
ONE_TASK = "task(lambda: 0, task_id='a')()"
BACKEND = """\
from pathlib import Path
from airflow.secrets import BaseSecretsBackend
Path({touched!r}).touch()
class Backend(BaseSecretsBackend):
    def get_variable(self, key, team_name=None): return "@hourly"
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def environment_over(python, folder):
    """The interpreter of a new environment, which also has the packages of this one."""
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    write(site_packages(folder / "bin" / "python") / "airflow.pth", str(site_packages(python)))
    return folder / "bin" / "python"


def snapshot(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")
    }


@needs_go
def test_both_sides_are_parsed_under_the_teams_settings(cli, tmp_path):
    dags = ("late", "on_time", "without_retries")
    write(
        tmp_path / "dag.py",
        IMPORTS + f"for name in {dags}:\n"
        f"  with DAG(name, schedule=conf.get('team', 'cron'), start_date=datetime(2026, 1, 1)): {ONE_TASK}",
    )
    write(
        tmp_path / "home" / "airflow.cfg",
        "\ufeff[core]\r\ndefault_timezone = Europe/Paris\nmax_active_runs_per_dag = 16\n"
        "default_task_retries = 3\n"
        "[operators]\ndefault_queue = celery\n[team]\ncron = 0 3 * * *\ntoken = hunter2\n",
    )
    write(tmp_path / "home" / "plugins" / "own.py", "")
    zones = ("00:00", "09:00[Asia/Seoul]", "09:00[Asia/Seoul]")
    cases = [
        f"  - {{dag_id: {name}, tasks: [{{task_id: a, spec: {{queue: go, retries: {retries}}}}}],\n"
        f"     spec: {{schedule: 0 3 * * *, start_date: !datetime '2026-01-01T00:00:00+{zone}'}}}}\n"
        for name, zone, retries in zip(dags, zones, (3, 3, 0), strict=True)
    ]
    example_bundle(tmp_path / "port", "dags:\n" + "".join(cases))
    env = {"AIRFLOW_HOME": tmp_path / "home", "AIRFLOW__CORE__DEFAULT_TIMEZONE": "Asia/Seoul"}
    ran = cli("diff", "dag.py", "port", env=env)
    assert "Same:      1 Dag (on_time)" in ran.stdout, ran.text
    assert "core.default_timezone = Asia/Seoul  (AIRFLOW__CORE__DEFAULT_TIMEZONE)" in ran.stdout
    assert "core.default_task_retries = 3" in ran.stdout
    assert not list(tmp_path.rglob("__pycache__"))
    assert "all of [team]" in ran.stdout
    assert "max_active_runs_per_dag" not in ran.stdout
    assert "hunter2" not in ran.text


@pytest.mark.parametrize(("command", "source"), [("diff", "file"), ("portability", "variables")])
def test_the_database_the_secrets_backend_and_the_logs_are_never_touched(
    cli, airflow, tmp_path, command, source
):
    home, touched = tmp_path / "home", tmp_path / "touched"
    write(home / "plugins" / "vault" / "__init__.py", BACKEND.format(touched=str(touched)))
    write(home / "plugins" / ".airflowignore", "vault")
    write(home / "logs" / "old.log", "yesterday")
    write(
        home / "config" / "airflow_local_settings.py",
        f"SQL_ALCHEMY_CONN = 'sqlite:///{home}/airflow.db'\ndef dag_policy(dag): dag.dag_id += '_checked'",
    )
    with closing(sqlite3.connect(home / "airflow.db")) as database:
        database.execute("create table variable (key, val)")
    write(
        tmp_path / "dag.py",
        IMPORTS + "import contextlib, logging\n"
        "from airflow import models, settings\n"
        "logging.getLogger('airflow.task').error('parsing')\n"
        "with contextlib.suppress(Exception):\n"
        "  settings.Session().connection().exec_driver_sql('drop table variable')\n"
        "Variable.set('seen', 'yes')\n"
        "dag = DAG('a' + Variable.get('cron', '') + models.Variable.get('cron', ''))",
    )
    settings = {
        "database": {"sql_alchemy_conn": f"sqlite:///{home}/airflow.db"},
        "secrets": {"backend": "vault.Backend"},
        "workers": {"secrets_backend": "vault.Backend"},
        "logging": {
            "base_log_folder": home / "logs",
            "dag_processor_child_process_log_directory": home / "new",
        },
        "core": {"fernet_key_cmd": f"touch {touched}"},
    }
    env = {"AIRFLOW_HOME": home, "PYTHONPATH": home / "plugins"}
    for section, options in settings.items():
        if source == "variables":
            env |= {f"AIRFLOW__{section}__{option}".upper(): value for option, value in options.items()}
        else:
            with (home / "airflow.cfg").open("a") as file:
                print(
                    f"[{section}]",
                    *(f"{key} = {value}" for key, value in options.items()),
                    sep="\n",
                    file=file,
                )
    before = snapshot(home)
    ran = cli(command, "dag.py", "--format", "json", env=env)
    assert {dag["dag_id"] for dag in json.loads(ran.stdout)["dags"]} == {"a_checked"}, ran.text
    assert snapshot(home) == before
    assert not touched.exists()
    # The traps work: Airflow itself, started there, springs them.
    subprocess.run(
        [airflow.python, "-c", "import airflow"],
        env={key: str(value) for key, value in env.items()},
        check=True,
    )
    assert touched.exists()
    assert snapshot(home) != before


def test_each_variable_and_connection_is_listed_and_an_export_gives_their_values(cli, tmp_path):
    write(
        tmp_path / "dag.py",
        IMPORTS + "from airflow.models import Variable as Old\n"
        "team = Variable.get('team', deserialize_json=True)['name'] + Old.get('suffix', '')\n"
        "dag = DAG(team + Connection.get('db').host, schedule=Variable.get('cron', '@daily'))",
    )
    exported = {
        "team": {"name": "sales", "value": 3},
        "suffix": {"value": "_eu_", "description": "The region"},
    }
    exported["limit"] = float("inf")  # The text "Infinity" is exported as Python reads it.
    write(tmp_path / "variables.json", json.dumps(exported))
    ran = cli(
        "diff",
        "dag.py",
        "dag.py",
        "--variables",
        "variables.json",
        env={"AIRFLOW_CONN_DB": "x://u:hunter2@h"},
    )
    assert "Same:      1 Dag (sales_eu_h)" in ran.stdout, ran.text
    for line in (
        "Connection db: set",
        "Variable cron: not set",
        "Variable suffix: set",
        "Variable team: set",
    ):
        assert line in ran.stdout
    assert ran.stdout.endswith("1 not set among Variables and Connections.\n")
    assert "hunter2" not in ran.text


def test_a_bundle_is_answered_from_the_same_variables(parse_with, read, tmp_path):
    program = write(
        tmp_path / "ask.py",
        "import socket, sys, msgspec\n"
        "comm, logs = (socket.create_connection(flag.split('=')[1].split(':')) for flag in sys.argv[1:])\n"
        "def receive():\n"
        "    size = int.from_bytes(comm.recv(4, socket.MSG_WAITALL))\n"
        "    return msgspec.msgpack.decode(comm.recv(size, socket.MSG_WAITALL))\n"
        "receive()\n"
        "for body in {'type': 'GetVariable', 'key': 'cron'}, {'type': 'GetConnection', 'conn_id': 'db'}:\n"
        "    frame = msgspec.msgpack.encode([1, body])\n"
        "    comm.sendall(len(frame).to_bytes(4) + frame)\n"
        "    print(receive(), file=sys.stderr)\n",
    )
    bundle = script_bundle(tmp_path / "port", f'exec {sys.executable} {program} "$@"')
    parse_with(variables={"cron": "@weekly"})
    side = read(bundle)
    assert [(each["name"], each["found"]) for each in side.lookups[bundle]] == [("cron", True), ("db", False)]
    assert "@weekly" in side.file_errors[0]
    assert "CONNECTION_NOT_FOUND" in side.file_errors[0]


def test_a_broken_airflow_cfg_is_named_without_its_text(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONFIG", str(write(tmp_path / "my.cfg", "[core]\nhunter2\n")))
    with pytest.raises(HarnessError, match=r"my\.cfg:2: Airflow's settings cannot be read") as error:
        read_team_airflow(None, None)
    assert "hunter2" not in str(error.value)


def install_provider(packages):
    """Install a task decorator and a plugin's timetable, and return the text of a Dag that uses both."""
    write(packages / "own-1.dist-info" / "METADATA", "Metadata-Version: 2.1\nName: own\nVersion: 1")
    write(
        packages / "own-1.dist-info" / "entry_points.txt",
        "[apache_airflow_provider]\nprovider_info = own_info:info\n[airflow.plugins]\nown = own:Plugin",
    )
    write(
        packages / "own.py",
        "from airflow.plugins_manager import AirflowPlugin\n"
        "from airflow.providers.standard.decorators.python import python_task\n"
        "from airflow.timetables.simple import NullTimetable\n"
        "class Workdays(NullTimetable): ...\n"
        "class Plugin(AirflowPlugin): name, timetables = 'own', [Workdays]\n",
    )
    write(
        packages / "own_info.py",
        "def info(): return {'package-name': 'own', 'name': 'Own', 'description': '',\n"
        "    'task-decorators': [{'name': 'own', 'class-name': 'own.python_task'}]}\n",
    )
    return IMPORTS + "import own\nwith DAG('a', schedule=own.Workdays()): task.own(lambda: 0, task_id='a')()"


def test_the_reference_finds_providers_and_plugins_among_the_teams_packages(parse_with, python, tmp_path):
    parse_with(import_paths=[str(tmp_path)])
    side = python(install_provider(tmp_path))
    assert (side.ids, side.import_errors) == (["a"], [])


def test_the_teams_interpreter_brings_its_providers_and_plugins(cli, airflow, tmp_path):
    packages = site_packages(environment_over(airflow.python, tmp_path / "env"))
    write(tmp_path / "dag.py", install_provider(packages))
    ran = cli("diff", "dag.py", "--python", "env/bin/python")
    assert ran.status == 0, ran.text
    assert "a  1 task, Workdays" in ran.stdout


@needs_go
def test_differences_that_come_from_an_older_airflow_are_set_apart(airflow, reference, tmp_path):
    older = build_sdk(require_sdk("python"), None).placeholders["python"]
    python = environment_over(Path(older), tmp_path / "env")
    packages = site_packages(python)
    write(packages / "compiled-1.dist-info" / "METADATA", "Name: compiled\nVersion: 1")
    write(packages / "compiled-1.dist-info" / "WHEEL", "Root-Is-Purelib: false")
    write(packages / "compiled-1.dist-info" / "top_level.txt", "compiled")
    write(packages / "compiled.py", f"import sys\nassert sys.executable == {str(python)!r}\nSIZE = 2")
    text = (
        IMPORTS
        + "import airflow\nRUNS = int(airflow.__version__[2])\n{}\nwith DAG({!r}, max_active_runs={}): "
    )
    #: By Dag id: what its file imports, its max_active_runs, and the retries of its port.
    dags = {
        "right": ("", "RUNS", 0),
        "wrong": ("", "RUNS", 1),
        "imports": ("import compiled", "RUNS", 0),
        "shaped": ("import compiled", "3 if compiled.SIZE == 2 else 4", 0),
    }
    cases = "dags:\n"
    for name, (imports, runs, retries) in dags.items():
        write(tmp_path / "dags" / f"{name}.py", text.format(imports, name, runs) + ONE_TASK)
        cases += f"  - {{dag_id: {name}, spec: {{max_active_runs: 4}},\n"
        cases += f"     tasks: [{{task_id: a, spec: {{retries: {retries}}}}}]}}\n"
    port = example_bundle(tmp_path / "port", cases)
    with DiffClient(airflow, 120, team=read_team_airflow(python, None)) as client:
        sides = [read_side(identify(path), client) for path in (tmp_path / "dags", port)]
        compared = compare_sides(*sides, [], client, reference).dags
    found = {
        dag.ids.left: [[each.field for each in part] for part in (dag.behaviour, dag.from_version)]
        for dag in compared
    }
    runs = ["dag.max_active_runs"]
    assert found == {
        "right": [[], runs],
        "wrong": [["task.retries"], runs],
        "imports": [[], runs],
        "shaped": [runs, []],
    }
    assert [dag.ids.left for dag in compared if dag.may_come_from_version] == ["shaped"]
