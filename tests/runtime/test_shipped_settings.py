"""Each setting and variable that the reference's task side reads has a scenario, or a reason why not."""

import ast
import re
from pathlib import Path

from harness._support.formats import read_yaml
from tests.runtime.support import shipped

ACCOUNTS = read_yaml(Path(__file__).with_name("settings.yaml")).data
#: The code of the package ``airflow`` that runs in a task's process, or in its supervisor's.
TASK_SIDE = ("sdk/**/*.py", "secrets/environment_variables.py", "settings.py")
SETTING = re.compile(
    r'(?:conf\.(?:get|has_option)\w*|"(?:worker|general)": )\(\s*(?:section=)?"(\w+)",\s*(?:key=)?"(\w+)"'
)
#: Each finds the name of a variable, or what follows the prefix that is given with it.
VARIABLES = {
    r'os\.(?:getenv\(|environ\.\w+\(|environ\[)\s*"(\w+)"': "",
    r'"(AIRFLOW__\w+)":': "",
    r'_ENV_PREFIX = "(\w+)"': "",
    r"\{ENV_VAR_FORMAT_PREFIX\}(\w+)": "AIRFLOW_CTX_",
}
#: The first message of a task and its parts, with the file that defines each.
START_UP = {
    "StartupDetails": "sdk/execution_time/comms.py",
    "TaskInstance": "sdk/api/datamodels/_generated.py",
    "TIRunContext": "sdk/api/datamodels/_generated.py",
}


def settings_and_variables(package):
    source = "\n".join(file.read_text() for pattern in TASK_SIDE for file in package.glob(pattern))
    yield from (f"{section}.{option}".lower() for section, option in SETTING.findall(source))
    for pattern, prefix in VARIABLES.items():
        yield from (prefix + name for name in re.findall(pattern, source))


def start_up_fields(package):
    for name, file in START_UP.items():
        module = ast.parse((package / file).read_text())
        (model,) = (each for each in module.body if isinstance(each, ast.ClassDef) and each.name == name)
        yield from (f"{name}.{each.target.id}" for each in model.body if isinstance(each, ast.AnnAssign))


def test_all_that_a_task_reads_or_is_handed_is_accounted_for(airflow_package):
    found = {*settings_and_variables(airflow_package), *start_up_fields(airflow_package)}
    assert sorted(name for account in ACCOUNTS for name in account["names"]) == sorted(found)


def test_each_account_has_a_shipped_scenario_or_a_reason():
    for account in ACCOUNTS:
        assert account["scenario"] in shipped() if "scenario" in account else account["reason"], account
