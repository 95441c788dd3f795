"""What a parse takes from the team's own Airflow: the settings that shape a Dag, Variables, an interpreter.

Airflow is never shown the team's ``airflow.cfg`` or ``AIRFLOW_HOME``. It gets a copy of some settings, so
it cannot find their database, their secrets backend or their logs.
"""

import configparser
import json
import os
import re
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import Struct

from harness._support import processes
from harness._support.errors import HarnessError
from harness._support.formats.json_file import read_json
from harness.reference.variables import user_variables

#: The settings that give a Dag or a task its values.
_VALUE_SETTINGS = """
    core.allow_double_dot_in_ids core.default_task_* core.default_timezone core.max_active_*_per_dag
    core.max_consecutive_failed_dag_runs_per_dag core.max_task_retry_delay core.max_templated_field_length
    dag_processor.disable_bundle_versioning email.default_email_on_* operators.default_*
    scheduler.allowed_run_id_pattern scheduler.batch_asset_events scheduler.catchup_by_default
    scheduler.create_*_data_intervals scheduler.ignore_first_depends_on_past_by_default
    sensors.default_timeout
""".split()  # noqa: SIM905
#: The settings that say which files are read, and by what code.
_DISCOVERY_SETTINGS = """
    core.dag_discovery_safe_mode core.dag_ignore_file_syntax core.dags_folder core.might_contain_dag_callable
    core.plugins_folder dag_processor.dag_importer_configs
""".split()  # noqa: SIM905
#: Of these sections, only the settings above are taken. Any other section is a provider's or the team's own,
#: and is taken whole, because a Dag file may read it. Airflow 2's `webserver` still lies in many a file.
_AIRFLOW_SECTIONS = """
    api api_auth callbacks connection_test core dag_processor database email execution_api kerberos lineage
    logging metrics operators profiling scheduler sdk secrets sensors sentry smtp state_store traces triggerer
    webserver workers
""".split()  # noqa: SIM905
#: A Dag file may look up Variables and Connections while it is imported. They are data, not settings.
_LOOKUP_PREFIXES = ("AIRFLOW_VAR_", "AIRFLOW_CONN_")
_OLDEST_AIRFLOW = (3, 2)
_PRINT_VERSION = """
import importlib.metadata as m
print('version:', *[d.version for d in m.distributions() if d.metadata['Name'] in
    ('apache-airflow', 'apache-airflow-core')])
"""


class Setting(Struct, frozen=True):
    #: ``section.option``.
    name: str
    value: str
    #: The variable or the file that sets it.
    source: str

    @property
    def section(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def is_airflows(self) -> bool:
        """If not, it is a provider's or the team's own, and its value may be a secret."""
        return self.section in _AIRFLOW_SECTIONS

    @property
    def variable(self) -> str:
        """Such as ``AIRFLOW__CORE__DEFAULT_TIMEZONE``."""
        option = self.name.rpartition(".")[2]
        return f"AIRFLOW__{self.section.replace('.', '_')}__{option}".upper()


class TeamPython(Struct, frozen=True):
    """The Python that ``--python`` names."""

    path: Path
    airflow_version: str

    @property
    def release(self) -> tuple[int, ...]:
        """The major and minor version of its Airflow."""
        return tuple(map(int, re.findall(r"\d+", self.airflow_version)[:2]))

    def __str__(self) -> str:
        return f"Airflow {self.airflow_version} in {self.path}"


class TeamAirflow(Struct, frozen=True):
    """All that is taken from it. With nothing, files are parsed under Airflow's defaults."""

    settings: list[Setting] = []
    #: Airflow's Variables from ``--variables``, by name.
    variables: dict[str, str] = {}
    #: The file that may hold cluster policies.
    local_settings: Path | None = None
    #: Without one, the reference parses the Python files too.
    interpreter: TeamPython | None = None

    def process_variables(self) -> dict[str, str]:
        """The variables that an Airflow process needs in order to parse as the team's does."""
        lookups = {name: os.environ[name] for name in os.environ if name.startswith(_LOOKUP_PREFIXES)}
        return lookups | {setting.variable: setting.value for setting in self.settings}

    @property
    def value_settings(self) -> tuple[tuple[str, str], ...]:
        """Those that give a Dag its values, each under the name of its variable."""
        settings = (each for each in self.settings if _is_among(each.name, _VALUE_SETTINGS))
        return tuple(sorted((each.variable, each.value) for each in settings))

    @property
    def default_queue(self) -> str:
        return self._value_of("operators.default_queue") or "default"

    @property
    def cron_timetable(self) -> str:
        """The class that Airflow makes of a cron expression."""
        if self._value_of("scheduler.create_cron_data_intervals").strip().lower() in ("t", "true", "1"):
            return "airflow.timetables.interval.CronDataIntervalTimetable"
        return "airflow.timetables.trigger.CronTriggerTimetable"

    def _value_of(self, name: str) -> str:
        return next((each.value for each in self.settings if each.name == name), "")


def read_team_airflow(python: Path | None, variables: Path | None) -> TeamAirflow:
    """From the ``AIRFLOW*`` variables, the files that they lead to, and these two options."""
    home = _expanded(os.environ.get("AIRFLOW_HOME", "~/airflow"))
    local_settings = home / "config" / "airflow_local_settings.py"
    return TeamAirflow(
        _read_settings(home),
        _read_variables(variables) if variables else {},
        local_settings if local_settings.is_file() else None,
        _read_interpreter(python) if python else None,
    )


def _expanded(path: str) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(path))).absolute()  # noqa: PTH111


def _is_among(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _is_taken(name: str) -> bool:
    if name.endswith(("_cmd", "_secret")):  # Airflow would run the command, or ask the secrets backend.
        return False
    section = name.rpartition(".")[0]
    return section not in _AIRFLOW_SECTIONS or _is_among(name, _VALUE_SETTINGS + _DISCOVERY_SETTINGS)


def _read_settings(home: Path) -> list[Setting]:
    """As in Airflow, a variable overrules the file."""
    found = []
    if (home / "plugins").is_dir():
        found.append(Setting("core.plugins_folder", str(home / "plugins"), "AIRFLOW_HOME"))
    if "AIRFLOW_CONFIG" in os.environ:
        found += _settings_in(_expanded(os.environ["AIRFLOW_CONFIG"]))
    elif (home / "airflow.cfg").exists():
        found += _settings_in(home / "airflow.cfg")
    for variable, value in sorted(os.environ.items()):
        parts = re.fullmatch(r"AIRFLOW__(\w+?)__(\w+)", variable)
        if parts and _is_taken(name := f"{parts[1]}.{parts[2]}".lower()):
            found.append(Setting(name, value, variable))
    return list({each.variable: _with_absolute_folder(each) for each in found}.values())


def _settings_in(path: Path) -> list[Setting]:
    parser = configparser.ConfigParser()
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), source=path.name)
        return [
            Setting(f"{section.lower()}.{option}", parser.get(section, option), str(path))
            for section in parser.sections()
            for option in parser.options(section)
            if _is_taken(f"{section.lower()}.{option}")
        ]
    except (OSError, UnicodeError, configparser.Error) as error:
        # The parser's own message quotes the line, which may hold a password.
        line = getattr(error, "lineno", None) or next(iter(getattr(error, "errors", ())), [None])[0]
        problem = error.strerror if isinstance(error, OSError) else type(error).__name__
        raise HarnessError(
            f"{path}{f':{line}' if line else ''}: Airflow's settings cannot be read: {problem}.",
            "Fix the file, or name another in AIRFLOW_CONFIG.",
        ) from None


def _with_absolute_folder(setting: Setting) -> Setting:
    """The parse has another working directory, and another ``AIRFLOW_HOME``."""
    if setting.is_airflows and setting.name.endswith("_folder"):
        return Setting(setting.name, str(_expanded(setting.value)), setting.source)
    return setting


def _read_variables(path: Path) -> dict[str, str]:
    """The values in a file that ``airflow variables export`` wrote."""
    document = read_json(path, allow_nan=True)
    if not isinstance(document, dict):
        raise HarnessError(
            f"{path}: does not map the names of Variables to their values.",
            "Give the file that `airflow variables export` writes.",
        )
    variables = {}
    for name, entry in document.items():
        # Any other mapping is the Variable's own JSON, even if it has a key "value".
        is_described = isinstance(entry, dict) and entry.keys() == {"description", "value"}
        value = entry["value"] if is_described else entry
        variables[name] = value if isinstance(value, str) else json.dumps(value, indent=2)
    return variables


def _read_interpreter(given: Path) -> TeamPython:
    # It is not resolved: a virtual environment's interpreter is a link that leads out of the environment.
    path = Path(shutil.which(given) or given).absolute()
    remedy = (
        "Give --python the interpreter of an environment with Airflow 3.2 or later, such as .venv/bin/python."
    )
    finished = processes.run([path, "-c", _PRINT_VERSION], env=user_variables(), timeout=60)
    if not (found := re.search(r"^version: (\d+\.\d+\S*)", finished.output, re.MULTILINE)):
        if "version:" in finished.output:
            raise HarnessError(f"{given}: has no Airflow.", remedy)
        raise HarnessError(f"{given}: cannot be run as Python.", remedy, output=finished.output)
    interpreter = TeamPython(path, found[1])
    if interpreter.release < _OLDEST_AIRFLOW:
        raise HarnessError(f"{given}: has Airflow {found[1]}, which is too old.", remedy)
    return interpreter
