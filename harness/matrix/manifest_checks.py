"""Whether a manifest fits its SDK and Airflow: its id, and its version of the supervisor schema."""

import re
from pathlib import Path

from harness._support.errors import InvalidFileError, Mistake
from harness._support.files import DATA
from harness._support.formats import Document, read_yaml
from harness.matrix import supervisor_schemas
from harness.matrix.manifest import manifest_of
from harness.reference.select import Airflow
from harness.sdks.definition import PROBE, Sdk

_SCHEMA = "supervisor_schema_version"
_MINIMUM = "min_airflow_version"


def manifest_problems(sdk: Sdk, checkout: Path | None, airflow: Airflow) -> list[str]:
    """What is wrong with the SDK's manifest, with file and line. ``airflow`` is the reference."""
    manifest = manifest_of(sdk, checkout)
    if not manifest:
        return []
    # The manifest that ships here is of one release, and says nothing of the source in a checkout.
    is_stand_in = sdk.checkout is not None and manifest.path.is_relative_to(DATA / "sdks")
    return list(map(str, manifest_mistakes(manifest, sdk, None if is_stand_in else checkout, airflow)))


def manifest_mistakes(
    manifest: Document,
    sdk: Sdk,
    checkout: Path | None,
    airflow: Airflow | None = None,
    *,
    needs_source: bool = False,
) -> list[Mistake]:
    """Where a manifest disagrees with its SDK or with Airflow.

    With ``needs_source``, it is a mistake too if the SDK's source has no supervisor schema version.
    """
    mistakes = [
        _against_id(manifest, sdk),
        _against_source(manifest, sdk, checkout, needs_source),
        _against_probe(manifest, sdk),
        _against_minimum(manifest, checkout, airflow),
    ]
    return [mistake for mistake in mistakes if mistake]


def _against_id(manifest: Document, sdk: Sdk) -> Mistake | None:
    name = manifest.data["sdk"]
    if name in (sdk.id, *sdk.aliases):
        return None
    remedy = f"Write `sdk: {sdk.id}`, or set `id` in its sdk.yaml."
    return manifest.mistake(["sdk"], f"sdk is {name}, but this is the manifest of {sdk.id}. {remedy}")


def _against_source(
    manifest: Document, sdk: Sdk, checkout: Path | None, needs_source: bool
) -> Mistake | None:
    """The source is the one that the manifest lies in, else the checkout's."""
    rule = sdk.checkout and sdk.checkout.schema_version
    if not rule:
        return None
    beside = manifest.path.parent
    source = beside if (beside / rule.file).is_file() else sdk.source(checkout)
    if not source:
        return None
    path = source / rule.file
    if found := re.search(rule.pattern, supervisor_schemas.source_text(path)):
        return _disagreement(manifest, path, found[1])
    # A run needs only the SDK's program, so its checkout may lack the file.
    if rule.optional or not (needs_source or path.is_file()):
        return None
    message = f"{_SCHEMA} cannot be checked: {path} is missing, or has nothing that matches {rule.pattern}"
    return manifest.mistake([_SCHEMA], message)


def _against_probe(manifest: Document, sdk: Sdk) -> Mistake | None:
    if not (sdk.folder and (path := sdk.folder / PROBE).is_file()):
        return None
    try:
        probe = read_yaml(path, "probe")
    except InvalidFileError as error:
        return error.mistakes[0]
    if sdk.checkout and sdk.checkout.schema_version:  # The source overrules the probe.
        return None
    return _disagreement(manifest, path, probe.data[_SCHEMA])


def _disagreement(manifest: Document, path: Path, version: str) -> Mistake | None:
    claimed = manifest.data[_SCHEMA]
    if claimed == version:
        return None
    return manifest.mistake([_SCHEMA], f"{_SCHEMA} is {claimed}, but {path} has {version}. Make them agree.")


def _against_minimum(manifest: Document, checkout: Path | None, airflow: Airflow | None) -> Mistake | None:
    """The oldest Airflow that the SDK claims to work with must know its supervisor schema version."""
    version, minimum = manifest.data[_SCHEMA], manifest.data[_MINIMUM]
    release = supervisor_schemas.parse_release(minimum)
    if not release:
        return manifest.mistake([_MINIMUM], f'{_MINIMUM} is {minimum!r}. Write a version such as "3.4.0".')
    known = supervisor_schemas.known_to(release, checkout, airflow)
    if known is None:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", version) and version >= supervisor_schemas.FIRST:
            return None
        problem = f"which no Airflow knows. Write a date, {supervisor_schemas.FIRST} or later."
    elif version in known:
        return None
    else:
        problem = (
            f"which Airflow {minimum} does not know: it knows {', '.join(known) or 'none'}. "
            f"Correct the version, or raise {_MINIMUM}."
        )
    return manifest.mistake([_SCHEMA], f"{_SCHEMA} is {version}, {problem}")
