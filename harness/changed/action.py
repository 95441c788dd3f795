"""``python -m harness.changed.action SDK CHECKOUT [ARGUMENT]...``: what the GitHub action must know first.

It prints lines for ``$GITHUB_OUTPUT``. The arguments are whatever else the job's run depends on.
"""

import json
import platform
import sys
from pathlib import Path

from harness._support.errors import HarnessError
from harness._support.files import PACKAGE, digest, digest_folder
from harness._support.text import escape_control
from harness.reference.source_tree import FOLDERS
from harness.report.output import file_name
from harness.sdks.definition import Sdk, find_sdk, sdk_in_repository


def describe(name: str, checkout: str, *arguments: str) -> dict[str, str]:
    """The name of the job's report, the tools that it must install, and the key of its cache."""
    sdk = find_sdk(name) or sdk_in_repository(name) or Sdk(name, name)
    return {
        # Two jobs may run one SDK with different filters, and their reports must not replace each other.
        "name": f"{file_name(sdk.id)}-{digest(checkout, arguments)[:8]}",
        "tools": json.dumps(list(sdk.tools)),
        "cache-key": f"sdk-conformance-{file_name(sdk.id)}-{digest(_basis(sdk, checkout), arguments)}",
    }


def _basis(sdk: Sdk, checkout: str) -> object:
    """What decides which environments a run builds. A stale cache costs time, never a wrong result.

    The SDK's source is no part of it: the job runs because that has changed, and would never find its cache.
    """
    # An environment links to its interpreter by path.
    machine = [platform.system(), platform.machine(), sys.version, str(Path(sys.executable).resolve())]
    code = [digest_folder(PACKAGE / name) for name in ("_support", "reference", "worker")]
    projects = [Path(checkout, part, "pyproject.toml") for part in FOLDERS.values()]
    requirements = [path.read_bytes().hex() for path in projects if path.is_file()]
    return machine, code, checkout, requirements, sdk.python_packages, sdk.setup


if __name__ == "__main__":
    try:
        print("\n".join(f"{key}={value}" for key, value in describe(*sys.argv[1:]).items()))
    except HarnessError as error:
        sys.exit(escape_control(str(error)))
