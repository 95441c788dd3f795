"""The ``changed`` command from start to end."""

from collections.abc import Sequence
from pathlib import Path

from harness._support.errors import HarnessError
from harness.changed.history import changed_files, repository_of
from harness.changed.inputs import layout_of
from harness.sdks.definition import require_sdk


def touched_sdks(
    folder: Path, base: str | None, names: Sequence[str], shared: Sequence[Path], *, standalone: bool
) -> dict[str, list[str]]:
    """By id, the SDKs that the change since ``base`` touches, each with its changed files.

    Without a base it is every SDK, with no files.
    """
    layout = layout_of(repository_of(folder), folder)
    sdks = list(map(require_sdk, names)) or layout.default_sdks(folder)
    layout.require_usable_ids(sdks)
    ids = sorted({sdk.id for sdk in sdks if not (standalone and sdk.checkout)})
    if not ids:
        raise HarnessError("--standalone leaves no SDK: each lives in an Airflow checkout.", "Leave it out.")
    if base is None:
        return {sdk: [] for sdk in ids}
    inputs = layout.inputs(sdks, shared)
    reached = inputs.affected(changed_files(layout.root, base, inputs.paths))
    return {
        sdk: [str(file.relative_to(layout.root)) for file in reached[sdk]] for sdk in ids if sdk in reached
    }
