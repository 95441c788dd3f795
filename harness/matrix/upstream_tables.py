"""Upstream's own tables, byte for byte. They show claims alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from harness.matrix.catalogue import Row, RowGroup, with_rows
from harness.matrix.inputs import MatrixInputs
from harness.matrix.manifest import Manifest
from harness.matrix.markup import body_of, escaped, heading_row, list_table, markdown_table

_COLUMNS = ("Dimension", "Tier", "Supported", "Since (Airflow)", "Since (SDK)", "Notes")
_NO_VERSION = "\N{EN DASH}"
_MARKDOWN_LEGEND = (
    "*Marks: ✓ supported · ✗ not supported · n/a not applicable. "
    "A tier marked † applies only when `{gate}` is supported.*"
)
_RST_LEGEND = (
    "*Marks:* ``✓`` supported (with the SDK release that shipped it, when known) · ``✗`` not supported · "
    "``n/a`` not applicable · ``n/p`` not published. "
    "A tier marked ``†`` applies only when ``{gate}`` is supported."
)


def document(inputs: MatrixInputs, language: str) -> str:
    """The text between the markers. Empty if upstream has no table for such inputs, as for results."""
    if not inputs.manifests or inputs.report.cases:
        return ""
    if language == "rst":
        return consolidated_tables(inputs.manifests, {sdk.id: sdk.title for sdk in inputs.report.sdks})
    return sdk_table(inputs.manifests[0]) if len(inputs.manifests) == 1 else ""


def sdk_table(manifest: Manifest) -> str:
    """The Markdown table of an SDK's README."""
    table: list[Sequence[str]] = [_COLUMNS]
    for group in manifest.catalogue.groups:
        table += [heading_row(group.title, len(_COLUMNS)), *(_claim_row(manifest, row) for row in group.rows)]
    versions = (
        f"*Min. Airflow version: {manifest.min_airflow_version} · "
        f"supervisor schema: {manifest.supervisor_schema_version}*"
    )
    legend = _MARKDOWN_LEGEND.format(gate=manifest.catalogue.gate)
    return body_of([" ".join(versions.splitlines()), markdown_table(table), legend])


def _claim_row(manifest: Manifest, row: Row) -> list[str]:
    claim = manifest.claims[row.id]
    versions = [claim.since or _NO_VERSION, claim.sdk_version or _NO_VERSION]
    return [f"{row.kind}: `{row.name}`", row.marked_tier, _mark(manifest, row), *versions, claim.note]


def _mark(manifest: Manifest, row: Row) -> str:
    if not manifest.applies(row):
        return "n/a"
    return "✓" if manifest.claims[row.id].supported else "✗"


def consolidated_tables(manifests: Sequence[Manifest], titles: Mapping[str, str]) -> str:
    """The tables of Airflow's documentation, with a column for each manifest. ``titles`` is by SDK id."""
    catalogue = max((manifest.catalogue for manifest in manifests), key=lambda each: len(each.rows))
    catalogue = with_rows(catalogue, (row for manifest in manifests for row in manifest.catalogue.rows))
    names = [escaped(titles.get(manifest.sdk, manifest.sdk)) for manifest in manifests]
    versions = [
        ["Version", *names],
        ["Min. Airflow version", *(manifest.min_airflow_version for manifest in manifests)],
        ["Current Supervisor Schema Version", *(each.supervisor_schema_version for each in manifests)],
    ]
    by_table = defaultdict(list)
    for group in catalogue.groups:
        by_table[group.table].append(group)
    tables = [
        list_table(title, [["Dimension", *names], *_rows(groups, manifests)])
        for title, groups in by_table.items()
    ]
    legend = _RST_LEGEND.format(gate=catalogue.gate)
    return body_of([list_table("Language SDK versions", versions), *tables, legend])


def _rows(groups: Sequence[RowGroup], manifests: Sequence[Manifest]) -> Iterator[list[str]]:
    for group in groups:
        if len(groups) > 1:
            yield heading_row(group.title, 1 + len(manifests))
        for row in group.rows:
            yield [f"``{row.name}`` ({row.marked_tier})", *(_cell(manifest, row) for manifest in manifests)]


def _cell(manifest: Manifest, row: Row) -> str:
    """A manifest of an older generation has published nothing on a newer row."""
    claim = manifest.claims.get(row.id)
    return f"{_mark(manifest, row)} {claim.sdk_version or ''}" if claim else "n/p"
