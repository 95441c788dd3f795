"""What the options of ``matrix`` name: the rows, the manifests, and the results."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from harness._support.errors import HarnessError, InvalidFileError, Mistake
from harness._support.formats import Document
from harness.matrix.catalogue import Catalogue, catalogues_for
from harness.matrix.checkout_catalogue import checkout_catalogue
from harness.matrix.evidence_file import shipped_evidence
from harness.matrix.manifest import Manifest, claims_in, claims_of, manifest_in_checkout, read_manifest
from harness.matrix.manifest_checks import manifest_mistakes
from harness.results.merge import merge_reports
from harness.results.model import FORMAT_VERSION, ReferenceInfo, Report, SdkInfo
from harness.results.storage import load_report
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import MANIFEST, Sdk, local_sdk, read_sdk, sdks_by_name

_LATEST = Path("reports/latest")
_NO_RESULTS = Report(FORMAT_VERSION, ReferenceInfo(""), sdks=(), cases=(), results=())


class MatrixInputs(Struct, frozen=True):
    catalogues: Sequence[Catalogue]
    #: Those given with ``--manifest``.
    manifests: Sequence[Manifest]
    #: The results, with the claims that hold today and the problems of the manifests that make them.
    report: Report


def read_inputs(
    manifest_paths: Sequence[Path],
    report_paths: Sequence[Path],
    catalogue: Path | None,
    given_checkout: str | None,
) -> MatrixInputs:
    """A given manifest overrules the checkout's, and that one the claims that a report has recorded."""
    known = {sdk.id: sdk for sdk in sdks_by_name()}
    checkout = resolve_checkout(given_checkout, list(known.values()))
    catalogues = _catalogues(catalogue, checkout, manifest_paths)
    manifests = _read_manifests(manifest_paths, catalogues, list(known.values()))
    given = {manifest.sdk: manifest.document for manifest in manifests}
    report = _results(report_paths, known, has_manifests=bool(given))
    others = [known[info.id] for info in report.sdks if info.id in known and info.id not in given]
    found = {sdk.id: each for sdk in others if (each := manifest_in_checkout(sdk, checkout))}
    for name, document in (found | given).items():
        sdk = known.get(name) or Sdk(name, name, document.path.parent)
        mistakes = manifest_mistakes(document, _defined_beside(document) or sdk, checkout, needs_source=True)
        report = _with_claims(report, sdk, claims_in(document), mistakes)
    return MatrixInputs(catalogues, manifests, report)


def read_reports(paths: Sequence[Path]) -> Report:
    """These reports, merged into one."""
    return merge_reports({path: load_report(path) for path in paths})


def _catalogues(given: Path | None, checkout: Path | None, manifests: Sequence[Path]) -> list[Catalogue]:
    """Unless one is given, a checkout's own comes before the shipped ones. A manifest may lie in one."""
    roots = [checkout, *(path.absolute().parent.parent for path in manifests)]
    found = [] if given else [checkout_catalogue(root) for root in dict.fromkeys(roots) if root]
    return [*filter(None, found), *catalogues_for(given)]


def _read_manifests(
    paths: Sequence[Path], catalogues: Sequence[Catalogue], sdks: Sequence[Sdk]
) -> list[Manifest]:
    """The mistakes in all the files are reported together."""
    mistakes: list[Mistake] = []
    manifests: list[Manifest] = []
    for path in dict.fromkeys(paths):
        try:
            manifests.append(read_manifest(path, catalogues))
        except InvalidFileError as error:
            mistakes += error.mistakes
    if mistakes := [*mistakes, *_misplaced(manifests, sdks)]:
        raise InvalidFileError(mistakes)
    return manifests


def _misplaced(manifests: Sequence[Manifest], sdks: Sequence[Sdk]) -> Iterator[Mistake]:
    owners = {sdk.checkout.folder: sdk.id for sdk in sdks if sdk.checkout}
    seen: dict[str, Document] = {}
    for manifest in manifests:
        name, document = manifest.sdk, manifest.document
        folder = document.path.absolute().parent.name
        if owners.get(folder, name) != name:
            message = f"sdk: {name!r} is not the SDK of the folder {folder}. Write {owners[folder]}."
            yield document.mistake(["sdk"], message)
        if (first := seen.setdefault(name, document)) is not document:
            yield document.mistake(["sdk"], f"sdk: {name!r} is the SDK of {first.path} too. Give only one.")


def _results(paths: Sequence[Path], known: Mapping[str, Sdk], *, has_manifests: bool) -> Report:
    """Beside the results of a shipped SDK stand the claims of Airflow's own SDKs that did not run."""
    if has_manifests:
        return read_reports(paths) if paths else _NO_RESULTS
    if local := local_sdk():
        return read_reports(paths) if paths else _last_run_of(local)
    report = read_reports(paths) if paths else shipped_evidence()
    listed = {info.id for info in report.sdks}
    if listed.isdisjoint(known):
        return report
    for sdk in known.values():
        if not paths or (sdk.checkout and sdk.id not in listed):
            report = _with_claims(report, sdk, claims_of(sdk, None))
    return report


def _last_run_of(sdk: Sdk) -> Report:
    report = load_report(_LATEST) if (_LATEST / "report.json").exists() else _NO_RESULTS
    if [info.id for info in report.sdks] != [sdk.id]:
        raise HarnessError(
            f"{_LATEST} holds no run of {sdk.id} alone.", "Run `sdk-conformance run` first, or give --report."
        )
    return report


def _defined_beside(manifest: Document) -> Sdk | None:
    """The SDK for which a run would find this manifest, whatever the file itself says."""
    definition = manifest.path.with_name("sdk.yaml")
    return read_sdk(definition) if manifest.path.name == MANIFEST and definition.is_file() else None


def _with_claims(
    report: Report, sdk: Sdk, claims: dict[str, bool], mistakes: Sequence[Mistake] = ()
) -> Report:
    """The problems that the run found stay, since another manifest does not change what ran."""
    infos = {info.id: info for info in report.sdks}
    info = infos.get(sdk.id) or SdkInfo(sdk.id, sdk.title, not_run="it is in no report")
    problems = tuple(dict.fromkeys([*info.manifest_problems, *map(str, mistakes)]))
    infos[sdk.id] = replace(info, claims=claims, manifest_problems=problems)
    return replace(report, sdks=tuple(infos.values()))
