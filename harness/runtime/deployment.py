"""A throwaway Airflow deployment: its settings, its Dag file and the SDK's packed bundle."""

import json
import shutil
from collections.abc import Iterator, Mapping
from configparser import RawConfigParser
from contextlib import contextmanager
from pathlib import Path

from harness._support.watchdog import scratch_folder
from harness.worker.models.runtime import DAGS_BUNDLE, PACKED_BUNDLE, Bundle

#: The options of ``airflow.cfg``, by section.
Config = Mapping[str, Mapping[str, object]]

_DAG_FILE = """\
# The Airflow Dag of the deployed job.
from worker.runtime.dags import deployed_dags

globals().update({dag.dag_id: dag for dag in deployed_dags()})
"""
_PLUGIN_FILE = """\
from airflow.plugins_manager import AirflowPlugin
from worker.runtime import plugin


class RecordingPlugin(AirflowPlugin):
    name = "recording"
    listeners = [plugin]
"""


@contextmanager
def deployment(bundle: Bundle | None) -> Iterator[Path]:
    """The folder of a new deployment, which lasts for the block. ``configure`` gives it its settings."""
    with scratch_folder() as folder:
        for part in (DAGS_BUNDLE, PACKED_BUNDLE, "plugins"):
            (folder / part).mkdir()
        (folder / DAGS_BUNDLE / "conformance.py").write_text(_DAG_FILE)
        (folder / "plugins" / "recording.py").write_text(_PLUGIN_FILE)
        # Away from where it was built, a bundle that leans on other files shows it.
        if bundle and (packed := Path(bundle["path"])).exists():
            copy = shutil.copytree if packed.is_dir() else shutil.copy
            copy(packed, folder / PACKED_BUNDLE / packed.name)
        yield folder


def configure(folder: Path, more: Config | None = None) -> dict[str, str]:
    """Write the deployment's settings, and return the variables that lead Airflow to them."""
    parser = RawConfigParser()
    for config in (_base_config(folder), more or {}):
        for section, options in config.items():
            escaped = {name: str(value).replace("%", "%%") for name, value in options.items()}
            parser.read_dict({section: escaped})
    with (folder / "airflow.cfg").open("w") as file:
        parser.write(file)
    return {"AIRFLOW_CONFIG": str(folder / "airflow.cfg")}


def _base_config(folder: Path) -> Config:
    local = "airflow.dag_processing.bundles.local.LocalDagBundle"
    bundles = [
        {"name": name, "classpath": local, "kwargs": {"path": str(folder / name)}}
        for name in (DAGS_BUNDLE, PACKED_BUNDLE)
    ]
    return {
        "core": {
            "dags_are_paused_at_creation": False,
            "killed_task_cleanup_time": 2,
            "load_examples": False,
            "plugins_folder": folder / "plugins",
            "xcom_backend": "worker.runtime.plugin.WrappingXComBackend",
        },
        "database": {"sql_alchemy_pool_pre_ping": False},
        "dag_processor": {"dag_bundle_config_list": json.dumps(bundles)},
        "email": {"email_backend": "worker.runtime.plugin.record_mail"},
        "sdk": {
            "coordinators": json.dumps(
                {"probe": {"classpath": "worker.runtime.coordinator.ProbeCoordinator"}}
            ),
            "queue_to_coordinator": json.dumps({"default": "probe", "sdk": "probe"}),
        },
        "workers": {"execution_api_retries": 1, "socket_cleanup_timeout": 5},
    }
