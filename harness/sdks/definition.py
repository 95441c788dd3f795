"""An SDK as its ``sdk.yaml`` describes it. ``schemas/sdk.schema.json`` explains each key."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from harness._support.errors import HarnessError, InvalidFileError, Mistake, suggest
from harness._support.files import DATA
from harness._support.formats import Document, read_yaml
from harness._support.git import GitError, git
from harness.cases.features import parse_features
from harness.cases.load import yaml_files_below
from harness.sdks.serializer_limits import LIMITS

DEFINITION = "sdk.yaml"
#: Beside ``sdk.yaml``, the folder of the SDK's own cases and scenarios.
OWN_CASES = "cases"
#: Beside ``sdk.yaml``, it describes the SDK's program for the runtime suite.
PROBE = "probe.yaml"
#: The rows of the matrix that the SDK claims.
MANIFEST = "capabilities.yaml"


class SchemaVersion(Struct, frozen=True):
    """Where an SDK's source states the version of the supervisor's schema."""

    file: str
    pattern: str
    optional: bool = False


class FeatureList(Struct, frozen=True):
    """Where a checkout lists the features that it compares for an SDK."""

    file: str
    pattern: str


class InCheckout(Struct, frozen=True):
    """The ``checkout`` key: where an SDK lives in Airflow's repository."""

    folder: str
    program: str = ""
    outputs: tuple[str, ...] = ()
    builds_in_place: bool = False
    schema_version: SchemaVersion | None = None
    features: FeatureList | None = None

    @property
    def path(self) -> Path:
        """What a checkout must have for the SDK to run, from its root."""
        return Path(self.folder, self.program)


class BuildStep(Struct, frozen=True):
    command: tuple[str, ...]
    cwd: str = "."
    capture: str = ""


class Serializer(Struct, frozen=True):
    command: tuple[str, ...]
    launcher: tuple[str, ...] = ()
    cwd: str = "."
    features: tuple[str, ...] = ()
    limits: dict[str, int | bool] = {}
    crash_patterns: tuple[str, ...] = ()
    parallel: bool = False
    #: Not a key: the features that ``in_checkout`` has turned off, each with the reason.
    turned_off: dict[str, str] = {}


class Sdk(Struct, frozen=True):
    id: str
    title: str
    #: The folder of its ``sdk.yaml``; None for a bare command.
    folder: Path | None = None
    aliases: tuple[str, ...] = ()
    tools: dict[str, str] = {}
    checkout: InCheckout | None = None
    python_packages: tuple[str, ...] = ()
    #: None where ``sdk.yaml`` does not say what the SDK is made from.
    inputs: tuple[str, ...] | None = None
    setup: tuple[tuple[str, ...], ...] = ()
    build: tuple[BuildStep, ...] = ()
    serializer: Serializer | None = None

    def source(self, checkout: Path | None) -> Path | None:
        """The SDK's folder in the checkout, if it lives in one and that one has it."""
        folder = checkout / self.checkout.folder if checkout and self.checkout else None
        return folder if folder and folder.is_dir() else None

    def candidate_paths(self, name: str, checkout: Path | None) -> list[Path]:
        """Where its owner may keep a file: in its folder of the checkout, else beside its definition."""
        return [folder / name for folder in (self.source(checkout), self.folder) if folder]

    @property
    def case_files(self) -> list[Path]:
        """The files of its own cases and scenarios, which run beside the corpus."""
        return yaml_files_below(self.folder / OWN_CASES) if self.folder else []

    @property
    def suites(self) -> tuple[str, ...]:
        """The suites that it can take part in."""
        has_probe = self.folder and (self.folder / PROBE).is_file()
        has = {"serialization": self.serializer, "runtime": has_probe}
        return tuple(suite for suite, present in has.items() if present)

    @property
    def has_unconfirmed_probe(self) -> bool:
        """Whether its probe has yet to be run on the real SDK."""
        return self._probe_has("unconfirmed")

    @property
    def has_bundle(self) -> bool:
        """Whether its probe is also packed, for Airflow's own coordinator."""
        return self._probe_has("bundle")

    def _probe_has(self, key: str) -> bool:
        """Others report a mistake in the file."""
        if not (self.folder and "runtime" in self.suites):
            return False
        try:
            return bool(read_yaml(self.folder / PROBE, "probe").data.get(key))
        except HarnessError:
            return False

    def suites_in_run(self, only: str | None) -> tuple[str, ...]:
        """Its suites in a run with this ``--suite``. An unconfirmed probe must be asked for."""
        if only:
            return tuple(suite for suite in self.suites if suite == only)
        return tuple(suite for suite in self.suites if suite != "runtime" or not self.has_unconfirmed_probe)

    def locate(self, path: str, checkout: Path | None) -> Path:
        """A path as ``sdk.yaml`` writes one: absolute, from its folder, or from a placeholder."""
        assert self.folder
        path = path.replace("{folder}", ".").replace("{sdks}", str(DATA / "sdks"))
        if checkout:
            path = path.replace("{checkout}", str(checkout))
        return Path(os.path.realpath(self.folder / path))

    def needs(self, checkout: Path | None) -> list[str]:
        """What it lacks in order to run here, each with its remedy."""
        needs = []
        if self.checkout and not checkout:
            needs.append("an Airflow checkout: pass --checkout DIR or URL@REF")
        elif self.checkout and checkout and not (checkout / self.checkout.path).exists():
            needs.append(f"{self.checkout.path}, which the checkout lacks: use a revision that has it")
        source = self.source(checkout)
        if source and self.checkout and self.checkout.builds_in_place and not os.access(source, os.W_OK):
            needs.append(f"to build in {self.checkout.folder}, which is read-only: use a writable checkout")
        unreadable = [
            path for path in self.inputs or () if not os.access(self.locate(path, checkout), os.R_OK)
        ]
        needs += [f"{path}, which cannot be read: correct `inputs` in its sdk.yaml" for path in unreadable]
        for tool, remedy in self.tools.items():
            if not shutil.which(tool):
                needs.append(f"`{tool}`: {remedy}")
        return needs


def shipped_sdks() -> list[Sdk]:
    return [read_sdk(path) for path in sorted((DATA / "sdks").glob("*/sdk.yaml"))]


def local_sdk(folder: Path = Path()) -> Sdk | None:
    """The SDK that is defined in this folder, by default the current one."""
    return read_sdk(folder / DEFINITION) if os.path.lexists(folder / DEFINITION) else None


def sdks_by_name() -> list[Sdk]:
    """The SDK of the current folder, if there is one, and the shipped ones whose id it has not taken."""
    local = local_sdk()
    return [local, *(sdk for sdk in shipped_sdks() if sdk.id != local.id)] if local else shipped_sdks()


def find_sdk(name: str) -> Sdk | None:
    """The SDK that ``--sdk`` names, by its id or an alias, or by the path of its ``sdk.yaml`` or folder."""
    path = Path(name)
    if path.suffix.lower() in (".yaml", ".yml"):
        return read_sdk(path)
    for sdk in sdks_by_name():
        if name in (sdk.id, *sdk.aliases):
            return sdk
    return local_sdk(path) if name and (path / DEFINITION).is_file() else None


def require_sdk(name: str) -> Sdk:
    """As ``find_sdk``, but an id is also looked for in the whole repository, and must be found."""
    if sdk := find_sdk(name) or sdk_in_repository(name):
        return sdk
    raise HarnessError(
        f"There is no SDK called {name!r}. {suggest(name, (sdk.id for sdk in sdks_by_name()))}",
        "For an SDK of your own, give the path of its sdk.yaml, or its command after `--`.",
    )


def sdk_in_repository(sdk_id: str) -> Sdk | None:
    """The SDK with this id, among the definitions that git knows of or does not ignore."""
    try:
        listing = git(None, "ls-files", "-z", "-co", "--exclude-standard", f":(top,glob)**/{DEFINITION}")
    except GitError:
        return None
    found = {}
    for name in filter(None, listing.split("\0")):
        with suppress(HarnessError):  # Another tool's file may have the same name.
            if (sdk := read_sdk(Path(name))).id == sdk_id:
                found[name] = sdk
    if len(found) > 1:
        raise HarnessError(f"{' and '.join(found)} have the id {sdk_id!r}.", "Give --sdk the path of one.")
    return next(iter(found.values()), None)


def read_sdk(path: Path) -> Sdk:
    """The SDK that an ``sdk.yaml`` defines. Its id is its folder's name, unless it gives one."""
    document = read_yaml(path, "sdk")
    if mistakes := [*_serializer_mistakes(document), *_pattern_mistakes(document)]:
        raise InvalidFileError(mistakes)
    folder = path.parent.resolve()
    name = document.data.get("id", folder.name)
    sdk = msgspec.convert({"id": name, "title": name} | document.data, Sdk, strict=False)
    return msgspec.structs.replace(sdk, folder=folder)


def _serializer_mistakes(document: Document) -> Iterator[Mistake]:
    serializer = document.data.get("serializer", {})
    try:
        parse_features(serializer.get("features", ()))
    except HarnessError as error:
        yield document.mistake(["serializer", "features"], error.message)
    for name, value in serializer.get("limits", {}).items():
        keys = ["serializer", "limits", name]
        if name not in LIMITS:
            yield document.mistake(keys, f"unknown limit {name!r}. {suggest(name, LIMITS)}")
        elif isinstance(value, bool) == LIMITS[name].counted:
            expected = "a number" if LIMITS[name].counted else "true"
            yield document.mistake(keys, f"{name}: expected {expected}.")


def _pattern_mistakes(document: Document) -> Iterator[Mistake]:
    for index, pattern in enumerate(document.data.get("serializer", {}).get("crash_patterns", ())):
        if problem := _pattern_problem(pattern):
            yield document.mistake(["serializer", "crash_patterns", index], problem)
    for key in ("schema_version", "features"):
        place = document.data.get("checkout", {}).get(key)
        if place and (problem := _pattern_problem(place["pattern"], captures=True)):
            yield document.mistake(["checkout", key, "pattern"], problem)


def _pattern_problem(pattern: str, *, captures: bool = False) -> str | None:
    try:
        groups = re.compile(pattern).groups
    except (re.error, OverflowError) as error:
        return f"not a regular expression: {error}."
    return "put exactly one group in it, around the text to take." if captures and groups != 1 else None
