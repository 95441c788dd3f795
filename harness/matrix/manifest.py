"""``capabilities.yaml``: what an SDK claims, checked as upstream checks it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from harness._support.errors import InvalidFileError, Mistake
from harness._support.formats import Document, Keys, read_yaml
from harness._support.formats.schemas import shipped
from harness.matrix.catalogue import NEW, Catalogue, Row, nearest, with_rows
from harness.sdks.definition import MANIFEST, Sdk

#: The two lists of a manifest, and the kind of row in each.
_SECTIONS = {"states": "state", "capabilities": "capability"}


class Claim(Struct, frozen=True):
    supported: bool
    since: str | None = None
    sdk_version: str | None = None
    note: str = ""


class Manifest(Struct, frozen=True):
    sdk: str
    min_airflow_version: str
    supervisor_schema_version: str
    #: By the id of the row.
    claims: Mapping[str, Claim]
    catalogue: Catalogue
    document: Document

    def applies(self, row: Row) -> bool:
        """A gated row applies only if the gate is claimed."""
        return not row.gated or self.claims[self.catalogue.gate].supported


def read_manifest(path: Path, catalogues: Sequence[Catalogue]) -> Manifest:
    """Read a manifest that must have every row of the catalogue that is nearest to it. It may have more."""
    document = read_yaml(path)
    data = document.data
    names = {name for section in _SECTIONS for name in _mapping_at(data, [section])}
    catalogue = nearest(catalogues, names)
    # Beside a missing row, an unknown one is more likely a slip than news.
    if names > catalogue.names:
        added = (row for row, _ in _entries(data) if row.name not in catalogue.names)
        catalogue = with_rows(catalogue, added, catalogues)
    if mistakes := [*document.mistakes(_schema(catalogue)), *_claim_mistakes(document, catalogue)]:
        raise InvalidFileError(mistakes)
    return Manifest(
        data["sdk"],
        data["min_airflow_version"],
        data["supervisor_schema_version"],
        {row.id: Claim(**_mapping_at(data, row.keys)) for row in catalogue.rows},
        catalogue,
        document,
    )


def manifest_of(sdk: Sdk, checkout: Path | None) -> Document | None:
    """The one in the SDK's folder of the checkout, else the one beside its definition, with any rows."""
    if document := manifest_in_checkout(sdk, checkout):
        return document
    path = sdk.folder / MANIFEST if sdk.folder else None
    return read_yaml(path, "capabilities") if path and path.exists() else None


def manifest_in_checkout(sdk: Sdk, checkout: Path | None) -> Document | None:
    """It may have keys that we do not know: upstream's next one must not stop a run."""
    source = sdk.source(checkout)
    if not (source and (source / MANIFEST).exists()):
        return None
    document, schema = read_yaml(source / MANIFEST), shipped("capabilities")
    any_key = {"additionalProperties": True}
    lenient = schema | any_key | {"$defs": {"claim": schema["$defs"]["claim"] | any_key}}
    if mistakes := document.mistakes(lenient):
        raise InvalidFileError(mistakes)
    return document


def claims_of(sdk: Sdk, checkout: Path | None) -> dict[str, bool]:
    """For each row of the SDK's manifest, whether it is claimed. Empty without a manifest."""
    document = manifest_of(sdk, checkout)
    return claims_in(document) if document else {}


def claims_in(document: Document) -> dict[str, bool]:
    """For each row of a valid manifest, whether it is claimed."""
    return {row.id: claim["supported"] for row, claim in _entries(document.data)}


def _entries(data: Any) -> Iterator[tuple[Row, dict[str, Any]]]:
    """The rows of a manifest, as far as the file itself tells, each with what is written for it."""
    for section, kind in _SECTIONS.items():
        for name in _mapping_at(data, [section]):
            entry = _mapping_at(data, [section, name])
            if entry and kind == "capability" and all(isinstance(each, dict) for each in entry.values()):
                yield from ((Row(f"{name}/{mode}", kind, NEW), claim) for mode, claim in entry.items())
            else:
                yield Row(name, kind, NEW), entry


def _mapping_at(data: Any, keys: Keys) -> dict[str, Any]:
    """Empty where the file has something else, which the schema reports."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _schema(catalogue: Catalogue) -> dict[str, Any]:
    """The shipped schema, narrowed to exactly the catalogue's ids."""

    def mapping() -> dict[str, Any]:
        return {"type": "object", "additionalProperties": False, "properties": {}, "required": []}

    general = shipped("capabilities")
    sections = {section: mapping() for section in _SECTIONS}
    for row in catalogue.rows:
        parent = sections[row.keys[0]]
        for key in row.keys[1:]:
            parent["required"] = list(dict.fromkeys([*parent["required"], key]))
            parent = parent["properties"].setdefault(key, mapping())
        parent.clear()
        parent["$ref"] = "#/$defs/claim"
    return general | {"properties": general["properties"] | sections}


def _claim_mistakes(document: Document, catalogue: Catalogue) -> Iterator[Mistake]:
    claims = {row.id: _mapping_at(document.data, row.keys) for row in catalogue.rows}
    gate_is_shut = claims[catalogue.gate].get("supported") is False
    for row in catalogue.rows:
        supported = claims[row.id].get("supported")
        if supported is True and row.gated and gate_is_shut:
            message = f"{row.id}: cannot be supported while {catalogue.gate} is not. Change one of them."
            yield document.mistake([*row.keys, "supported"], message)
        for key in ("since", "sdk_version"):
            if supported is False and claims[row.id].get(key) is not None:
                message = f"{row.id}: is not supported, so it can have no {key}. Remove that key."
                yield document.mistake([*row.keys, key], message)
