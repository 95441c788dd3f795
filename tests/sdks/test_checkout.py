"""Which folder is the checkout, and when an SDK in it has changed."""

import shutil

import pytest

from harness._support.errors import HarnessError
from harness.sdks.checkout import resolve_checkout
from harness.sdks.definition import require_sdk, shipped_sdks
from harness.sdks.digests import sdk_digest
from tests.helpers.checkouts import write


def test_a_folder_inside_a_checkout_stands_for_it(checkout):
    assert resolve_checkout(str(checkout / "ts-sdk" / "tests"), []) == checkout


def test_a_checkout_needs_no_more_than_one_sdk(checkout, tmp_path):
    shutil.move(checkout / "go-sdk", tmp_path / "sparse" / "go-sdk")

    assert resolve_checkout(str(tmp_path / "sparse"), []) == tmp_path / "sparse"


def test_another_projects_sdk_is_built_only_when_it_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"java-sdk/gradlew": ""}))

    assert resolve_checkout(None, shipped_sdks()) is None
    assert resolve_checkout(None, []) is None
    assert resolve_checkout(None, [require_sdk("java")]) == tmp_path


def test_a_repository_inside_a_checkout_is_no_part_of_it(checkout, monkeypatch):
    monkeypatch.chdir(write(checkout / "other", {".git": ""}))

    assert resolve_checkout(None, shipped_sdks()) is None


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        (".", "is not an Airflow checkout"),
        ("", "neither a folder nor URL@REF"),
        ("absent", "neither a folder nor URL@REF"),
        ("absent@main", "neither a folder nor URL@REF"),
        ("x" * 5000, "neither a folder nor URL@REF"),
        ("file:///airflow.git", "names no revision"),
        (".@", "not the name of a branch"),
        (".@--all", "not the name of a branch"),
        (".@main..other", "not the name of a branch"),
    ],
    ids=lambda value: value[:20],
)
def test_what_names_no_checkout_is_refused(tmp_path, monkeypatch, given, complaint):
    monkeypatch.chdir(tmp_path)

    with pytest.raises(HarnessError, match=complaint):
        resolve_checkout(given, [])


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("java-sdk/sdk/src/main/Serde.kt", True),
        ("java-sdk/gradlew", True),
        ("java-sdk/sdk/build/Serde.class", False),
        ("java-sdk/known-differences.yaml", False),
        ("go-sdk/go.mod", False),
    ],
)
def test_an_sdks_digest_follows_its_source_alone(checkout, file, counts):
    java = require_sdk("java")
    before = sdk_digest(java, checkout)

    assert (sdk_digest(java, write(checkout, {file: "changed"})) != before) == counts


def test_a_link_that_leads_out_of_a_sparse_checkout_does_no_harm(checkout):
    (checkout / "go-sdk" / "LICENSE").symlink_to("../absent/LICENSE")

    assert sdk_digest(require_sdk("go"), checkout)
