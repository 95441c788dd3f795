"""Which files of a repository can change which SDK's results."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct

from harness._support.errors import HarnessError
from harness._support.files import DATA
from harness.cases.upstream import CHECKOUT_CASES
from harness.changed.reference_files import is_web_source, reference_paths
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import Sdk, find_sdk, local_sdk, read_sdk, shipped_sdks

#: In a clone of this project, what every SDK depends on.
_PROJECT_PATHS = (
    "harness",
    "schemas",
    "fixtures",
    "test_dags.yaml",
    "sdks",
    "pyproject.toml",
    "action.yml",
    ".github/workflows",
)
_PROSE = (".md", ".markdown")


class SdkInputs(Struct, frozen=True):
    """The paths of a repository that SDKs depend on."""

    #: The folders that belong to each SDK. Other SDKs depend on them only by ``declared``.
    own: dict[str, list[Path]]
    #: What each SDK's ``sdk.yaml`` names besides.
    declared: dict[str, list[Path]]
    #: What all of them depend on.
    shared: list[Path]
    #: Airflow's code. All depend on that too, except for the source of its web pages.
    airflow: list[Path]

    @property
    def paths(self) -> list[Path]:
        return list(chain(self.shared, self.airflow, *self.own.values(), *self.declared.values()))

    def affected(self, files: Iterable[Path]) -> dict[str, list[Path]]:
        """For each SDK that some of these files reach, those files."""
        reached: dict[str, list[Path]] = {}
        for file in files:
            for sdk in self._dependants(file):
                reached.setdefault(sdk, []).append(file)
        return reached

    def _dependants(self, file: Path) -> set[str]:
        if file.suffix.lower() in _PROSE:
            return set()
        owners = {sdk for sdk, folders in self.own.items() if _lies_in(file, folders)}
        is_airflow = any(file.is_relative_to(top) and not is_web_source(file, top) for top in self.airflow)
        if is_airflow or (_lies_in(file, self.shared) and not owners):
            return set(self.own)
        return owners | {sdk for sdk, paths in self.declared.items() if _lies_in(file, paths)}


def _lies_in(file: Path, paths: Iterable[Path]) -> bool:
    return any(file.is_relative_to(path) for path in paths)


class Layout(Struct, frozen=True):
    """What a repository holds: Airflow, this project, both, or only somebody's own SDK."""

    root: Path
    checkout: Path | None
    project: Path | None

    def sdks(self) -> list[Sdk]:
        """The SDKs that live in it."""
        if not (self.checkout or self.project):
            raise HarnessError(
                f"{self.root}: is neither an Airflow checkout nor a clone of sdk-conformance.",
                "Give --checkout DIR, or name the sdk.yaml of your own SDK with --sdk.",
            )
        known = map(read_sdk, _definitions(self.project)) if self.project else shipped_sdks()
        return [sdk for sdk in known if sdk.checkout or not self.checkout]

    def default_sdks(self, start: Path) -> list[Sdk]:
        """Those to consider without ``--sdk``: the one that is defined in ``start``, else all."""
        local = local_sdk(start)
        return [local] if local else self.sdks()

    def require_usable_ids(self, sdks: Sequence[Sdk]) -> None:
        """A job is given an id for ``--sdk``. That must not lead to another SDK, which might pass."""
        for sdk in (sdk for sdk in sdks if not self._holds_source_of(sdk)):
            if (other := find_sdk(sdk.id)) and other.folder != sdk.folder:
                raise HarnessError(
                    f"{sdk.folder}: `--sdk {sdk.id}` would name another SDK, that of {other.folder}.",
                    "Give yours another `id` in its sdk.yaml, or run the commands in its folder.",
                )

    def inputs(self, sdks: Sequence[Sdk], more: Iterable[Path] = ()) -> SdkInputs:
        """What these SDKs depend on here. ``more`` adds paths that all of them depend on."""
        # An SDK that was not asked about still owns its folder.
        residents = self.sdks() if self.checkout or self.project else []
        own = {sdk.id: self._folders(sdk) for sdk in (*residents, *sdks)}
        shared = [self.checkout / CHECKOUT_CASES.parent] if self.checkout else []
        shared += [self.project / path for path in _PROJECT_PATHS] if self.project else []
        if not all(self._holds_source_of(sdk) for sdk in sdks):
            shared = [self.root]  # Its source could be anywhere.
        airflow = reference_paths(self.root, self.checkout) if self.checkout else []
        declared = {sdk.id: self._declared(sdk) for sdk in sdks}
        return SdkInputs(own, declared, self._inside([*shared, *more]), self._inside(airflow))

    def _holds_source_of(self, sdk: Sdk) -> bool:
        """Whether all that the repository has of the SDK is known to lie in the SDK's folders."""
        if self.checkout and sdk.checkout:
            return True
        definitions = _definitions(self.project) if self.project else []
        return any(path.parent.name == sdk.id for path in definitions)

    def _folders(self, sdk: Sdk) -> list[Path]:
        source = [self.checkout / sdk.checkout.folder] if self.checkout and sdk.checkout else []
        return self._inside([*source, *filter(None, [sdk.folder])])

    def _declared(self, sdk: Sdk) -> list[Path]:
        paths = [sdk.locate(path, self.checkout) for path in sdk.inputs or ()]
        if self.checkout and sdk.checkout and sdk.checkout.features:
            paths.append(self.checkout / sdk.checkout.features.file)
        return self._inside(self.root if self.root.is_relative_to(path) else path for path in paths)

    def _inside(self, paths: Iterable[Path]) -> list[Path]:
        """Those in the repository. git knows a link by its own name, and the files behind it by theirs."""
        names = {name for path in paths for name in (path.parent.resolve() / path.name, path.resolve())}
        return sorted(name for name in names if name.is_relative_to(self.root))


def layout_of(root: Path, start: Path) -> Layout:
    """What the repository at ``root`` holds, as seen from a folder in it."""
    around = [folder for folder in (start, *start.parents, DATA) if folder.is_relative_to(root)]
    projects = (folder for folder in around if (folder / "harness").is_dir() and _definitions(folder))
    return Layout(root, _checkout_at(start) or _checkout_at(root), next(projects, None))


def _definitions(project: Path) -> list[Path]:
    return sorted(project.glob("sdks/*/sdk.yaml"))


def _checkout_at(folder: Path) -> Path | None:
    try:
        return resolve_checkout(str(folder), ())
    except HarnessError:
        return None
