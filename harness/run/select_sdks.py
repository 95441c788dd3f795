"""Which SDKs take part in a run, how they are called, and with which known differences."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness._support.files import DATA, INSTALLED
from harness.results.known import FILE_NAME, KnownDifference, read_known
from harness.sdks.checkout import resolve_checkout
from harness.sdks.checkout_features import in_checkout, parse_supports
from harness.sdks.clone import in_clone
from harness.sdks.definition import Sdk, Serializer, find_sdk, local_sdk, require_sdk, shipped_sdks


class SdkOptions(Struct, frozen=True):
    """The options that ``run`` and ``fuzz`` share: which SDKs to call, how, and against which Airflow."""

    sdks: Sequence[str] = ()
    command: Sequence[str] = ()
    supports: str | None = None
    checkout: str | None = None
    known: Path | None = None
    reference: str | None = None
    timeout: float | None = None


class SelectedSdk(Struct, frozen=True):
    #: As it is called: with the user's command and features, if they gave any.
    sdk: Sdk
    #: As its sdk.yaml has it.
    definition: Sdk
    #: What ``--sdk`` takes to select it again.
    name: str
    known: Sequence[KnownDifference]
    #: Where ``--accept`` writes, if it was given.
    known_file: Path | None
    #: What it lacks in order to run here. If anything, it is listed as not run.
    needs: Sequence[str]


def with_default_sdk(options: SdkOptions) -> SdkOptions:
    """Options that name no SDK name that of ``./sdk.yaml``, if there is one."""
    local = None if options.sdks else local_sdk()
    return replace(options, sdks=[local.id]) if local else options


def select_sdks(options: SdkOptions, *, accept: bool = False) -> tuple[list[SelectedSdk], Path | None]:
    """The SDKs that the options name, or else every shipped one; and the checkout, if there is one."""
    if (options.command or options.known) and len(set(options.sdks)) > 1:
        what = "A command" if options.command else "--known"
        raise HarnessError(f"{what} belongs to one SDK.", "Give one --sdk.")
    if options.known and not (options.sdks or options.command):
        raise HarnessError("--known belongs to one SDK.", "Name it with --sdk.")
    definitions = _definitions(options)
    checkout = resolve_checkout(options.checkout, list(definitions.values()))
    return [_select(name, sdk, options, checkout, accept) for name, sdk in definitions.items()], checkout


def _definitions(options: SdkOptions) -> dict[str, Sdk]:
    """Each SDK once, under the name that the user gave it."""
    if options.command:
        name = options.sdks[0] if options.sdks else "command"
        return {name: find_sdk(name) or Sdk(name, name)}
    if not options.sdks:
        return {sdk.id: sdk for sdk in shipped_sdks()}
    by_id: dict[str, tuple[str, Sdk]] = {}
    for name in options.sdks:
        sdk = require_sdk(name)
        if by_id.setdefault(sdk.id, (name, sdk))[1] != sdk:
            raise HarnessError(
                f"Two of the SDKs are called {sdk.id!r}.", "Give one another `id` in its sdk.yaml."
            )
    return dict(by_id.values())


def _select(
    name: str, definition: Sdk, options: SdkOptions, checkout: Path | None, accept: bool
) -> SelectedSdk:
    definition = in_checkout(definition, checkout)
    sdk = _as_called(definition, options, checkout)
    needs = sdk.needs(checkout)
    if needs and options.sdks:
        raise HarnessError(
            f"The SDK {sdk.id} cannot run here.", "\n".join(f"It needs {need}" for need in needs)
        )
    paths = [options.known] if options.known else definition.candidate_paths(FILE_NAME, checkout)
    known_file = file_to_accept_into(definition, options.known, checkout) if accept and not needs else None
    must_exist = options.known and not accept
    existing = next((path for path in paths if must_exist or path.exists()), None)
    return SelectedSdk(sdk, definition, name, read_known(existing) if existing else [], known_file, needs)


def file_to_accept_into(sdk: Sdk, given: Path | None, checkout: Path | None) -> Path:
    """Where the SDK's known differences are written. That is never in our package or our cache."""
    path = given or next(iter(sdk.candidate_paths(FILE_NAME, checkout)), None)
    if path is None or in_clone(path) or (INSTALLED and path.is_relative_to(DATA)):
        raise HarnessError(
            f"There is nowhere to keep the known differences of {sdk.id}.", "Give --known FILE."
        )
    return path


def _as_called(sdk: Sdk, options: SdkOptions, checkout: Path | None) -> Sdk:
    """With a command, only the name, the limits and the crash patterns of a definition are kept."""
    if options.command:
        defined = sdk.serializer or Serializer(())
        serializer = Serializer(
            tuple(options.command), limits=defined.limits, crash_patterns=defined.crash_patterns
        )
        # Nothing shows whose code a command runs, so its results do not go under the SDK's title.
        sdk = Sdk(sdk.id, f"{sdk.id} (own command)", serializer=serializer)
    if options.supports is None:
        return sdk
    features = parse_supports(options.supports, checkout)
    return replace(sdk, serializer=sdk.serializer and replace(sdk.serializer, features=features))
