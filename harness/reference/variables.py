"""The environment variables of a worker.

Airflow expands ``$NAME`` and ``~`` in any setting, and reads the time zone and the locale. So a worker whose
replies are cached gets a fixed set of variables, and that set is part of the cache's key.
"""

import os
from pathlib import Path

from harness._support.watchdog import MARK
from harness.worker.models.variables import USER_PREFIX

#: For every worker.
_PYTHON = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONNOUSERSITE": "1"}
#: An empty PYTHONTZPATH takes the time zones from the environment's ``tzdata``, not from the machine's.
FIXED = _PYTHON | {"TZ": "UTC", "LANG": "C.UTF-8", "HOME": "/nonexistent", "PYTHONTZPATH": ""}
#: Some interpreters cannot start without these.
_FOR_THE_INTERPRETER = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")
#: Where Airflow finds programs, and puts its sockets.
_FOR_A_DEPLOYMENT = ("PATH", "TMPDIR")


def isolated(home: Path) -> dict[str, str]:
    """Variables under which Airflow sees nothing of the user's or the machine's."""
    return _inherited(_FOR_THE_INTERPRETER) | FIXED | {"AIRFLOW_HOME": str(home)}


def for_service(service: str, home: Path) -> dict[str, str]:
    """The variables of a worker that serves this package of ``harness/worker``."""
    if service == "diff":  # It runs the user's Dag files and bundles, and none of its replies is cached.
        return user_variables() | _PYTHON | {"AIRFLOW_HOME": str(home)}
    if service == "runtime":  # An SDK's toolchain may need any variable, so they are set aside for it.
        set_aside = {USER_PREFIX + name: value for name, value in user_variables().items()}
        return isolated(home) | _inherited(_FOR_A_DEPLOYMENT) | set_aside
    return isolated(home)


def user_variables() -> dict[str, str]:
    """The user's variables, less those that configure Airflow or Python."""
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "PYTHON", MARK))
    }


def _inherited(names: tuple[str, ...]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}
