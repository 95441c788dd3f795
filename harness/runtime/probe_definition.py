"""Reading ``probe.yaml``, which says how to start an SDK's probe."""

import re
import tempfile
from pathlib import Path

import msgspec

from harness._support.formats import read_yaml
from harness._support.watchdog import run_folder
from harness.matrix.supervisor_schemas import source_text
from harness.sdks.build import BuiltSdk, run_build_steps
from harness.sdks.definition import PROBE, BuildStep, Sdk
from harness.sdks.zone_and_locale import FIRST
from harness.worker.models.runtime import Bundle, Probe

#: How long one launch of a task may take. It is under the 30 s that runtimes tend to wait for a reply.
DEFAULT_TIMEOUT = 20.0


def read_probe(sdk: Sdk, built: BuiltSdk, timeout: float | None) -> Probe:
    """The probe, built and with its placeholders filled in. It runs where the SDK's build does."""
    assert sdk.folder
    written = read_yaml(sdk.folder / PROBE, "probe").data
    cwd = Path(built.placeholders["checkout"]) if sdk.checkout else sdk.folder
    steps = msgspec.convert(written.get("build", ()), tuple[BuildStep, ...])
    built = run_build_steps(
        sdk, steps, BuiltSdk(cwd, built.placeholders), f"Building the probe of {sdk.title}"
    )
    bundle = None
    if packed := written.get("bundle"):
        (path,) = built.expand([packed["path"]])
        bundle = Bundle(
            path=str(cwd / path),
            coordinator=packed["coordinator"],
            options=packed.get("options", {}),
            declares_dags=packed.get("declares_dags", False),
        )
    return Probe(
        command=built.expand(written["command"]),
        supervisor_schema_version=_version_in_source(sdk, cwd) or written["supervisor_schema_version"],
        bundle=bundle,
        cwd=str(cwd),
        timeout=timeout or DEFAULT_TIMEOUT,
        variables=FIRST.variables(Path(tempfile.mkdtemp(dir=run_folder()))),
    )


def _version_in_source(sdk: Sdk, checkout: Path) -> str | None:
    """One probe serves every revision of an SDK in a checkout, so the source says which schema it speaks."""
    if not (sdk.checkout and (rule := sdk.checkout.schema_version)):
        return None
    found = re.search(rule.pattern, source_text(checkout / sdk.checkout.folder / rule.file))
    return found[1] if found else None
