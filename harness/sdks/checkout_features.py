"""The features of an SDK's program at the revision of a checkout.

``sdk.yaml`` describes one revision. A checkout says two things about its own: upstream's script lists the
features that it compares, and the SDK's manifest claims rows of the matrix. A feature goes off only when
neither speaks for it. So we compare all that upstream does, and a claimed row is always put to the test.
"""

import re
from pathlib import Path

from msgspec.structs import replace

from harness._support.errors import HarnessError
from harness._support.files import MEGABYTE, read_limited
from harness._support.formats import read_yaml
from harness.cases.features import GROUPS, UPSTREAM_FEATURES, feature_list, parse_features
from harness.cases.upstream import checkout_features
from harness.sdks.definition import MANIFEST, FeatureList, Sdk

#: The features that a revision can turn off, each with the one row whose required cases need it.
ROW_OF_FEATURE = {
    "branch": "if-else-branching",
    "edge_labels": "edge-labels",
    "loops": "task-loops",
    "switch": "switch-case-branching",
    "trigger_dag_run": "trigger-dag-run",
}


def parse_supports(text: str, checkout: Path | None) -> tuple[str, ...]:
    """``--supports`` as a value for ``Serializer.features``. It may name features new in the checkout."""
    foreign = checkout_features(checkout)
    try:
        return feature_list(parse_features(text.split(","), foreign=foreign))
    except HarnessError as error:
        raise HarnessError(f"--supports: {error.message}", error.remedy) from None


def in_checkout(sdk: Sdk, checkout: Path | None) -> Sdk:
    """The SDK with the features that its program has in this checkout."""
    source = sdk.source(checkout)
    if not (checkout and source and sdk.checkout and sdk.serializer):
        return sdk
    defined = parse_features(sdk.serializer.features)
    listed = _listed(sdk.checkout.features, checkout)
    manifest = next(filter(Path.is_file, sdk.candidate_paths(MANIFEST, checkout)), None)
    if listed is None and manifest != source / MANIFEST:
        return sdk
    claims = _claims(manifest)
    turned_off = {}
    for feature in defined.difference(listed or ()) & ROW_OF_FEATURE.keys():
        row = ROW_OF_FEATURE[feature]
        # Without upstream's list, a manifest that is silent on the row is not enough.
        is_claimed = claims.get(row, listed is None)
        if not is_claimed:
            turned_off[feature] = f"this revision does not claim {row}"
    features = feature_list(defined.union(listed or ()) - turned_off.keys())
    return replace(sdk, serializer=replace(sdk.serializer, features=features, turned_off=turned_off))


def _claims(manifest: Path | None) -> dict[str, bool]:
    """For each row that the manifest names, False if it is plainly denied, and else True."""
    match read_yaml(manifest, lenient=True).data if manifest else None:
        case {"capabilities": dict(rows)}:
            denied = [
                row
                for row, claim in rows.items()
                if isinstance(claim, dict) and claim.get("supported") is False
            ]
            return {row: row not in denied for row in rows}
    return {}


def _listed(place: FeatureList | None, checkout: Path) -> frozenset[str] | None:
    """The features that upstream compares for the SDK, or None where the checkout does not say."""
    if place is None or not (checkout / place.file).is_file():
        return None
    text = read_limited(checkout / place.file, MEGABYTE).decode(errors="replace")
    found = re.search(place.pattern, text)
    if found is None:
        return None
    words = re.findall(r"-?\w+", re.sub(r"#.*", "", found[1] or ""))
    features = parse_features(words, foreign={word.removeprefix("-") for word in words})
    # There, `all` means the features of that revision, which may be fewer than ours.
    not_yet = UPSTREAM_FEATURES - checkout_features(checkout) - set(words)
    return features - not_yet - {GROUPS}
