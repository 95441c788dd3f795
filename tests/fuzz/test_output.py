"""Keeping findings in a folder."""

from harness._support import cache
from harness.cases.load import load_cases
from harness.compare.difference import ABSENT, Difference
from harness.fuzz.output import FindingsFolder
from harness.results.grouping import Occurrence
from tests.fuzz.builders import REFUSAL, finding

VERSION = Difference("__version", 3, 4)


def test_earlier_findings_are_moved_aside_and_the_users_files_stay(tmp_path):
    FindingsFolder(tmp_path).save(
        [finding(VERSION, name=name) for name in ("fuzz_a_missing", "fuzz_edited_missing")]
    )
    stale = (tmp_path / "fuzz_a_missing.yaml").read_text()
    (tmp_path / "fuzz_edited_missing.yaml").write_text("# Mine now.\n" + stale.replace("_a_", "_edited_"))
    (tmp_path / "kept.yaml").write_text(stale)

    folder = FindingsFolder(tmp_path)

    assert sorted(path.name for path in tmp_path.rglob("*.yaml")) == ["fuzz_edited_missing.yaml", "kept.yaml"]
    assert [path.read_text() for path in (tmp_path / "earlier").iterdir()] == [stale]
    names = [
        folder.new_name(Occurrence.of("", Difference(field, 1, ABSENT))) for field in ("a", "edited", "new")
    ]
    assert names == ["fuzz_a_missing_2", "fuzz_edited_missing_2", "fuzz_new_missing"]


def test_from_a_read_only_folder_findings_go_to_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # No folder is read-only to root.
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))

    assert FindingsFolder(None).path == tmp_path / "reports/fuzz"


def test_what_an_sdk_printed_stays_a_comment(tmp_path):
    FindingsFolder(tmp_path).save(
        [finding(REFUSAL, name="fuzz_a", output="no\ndags: []\u2028x\x00\x85\ud800\rdags: 1")]
    )

    assert [case.id for case in load_cases([tmp_path])] == ["fuzz_a"]
