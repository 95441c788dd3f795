"""Whatever happens to the cache between runs, a run gets what was built, or builds it again."""

import os
import shutil

import pytest

from harness._support import cache


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def build(folder):
    (folder / "bin").mkdir()
    (folder / "bin/program").write_text("whole")
    (folder / "bin/program").chmod(0o755)
    (folder / "link").symlink_to("bin/program")


def not_again(folder):
    pytest.fail("it was built again")


def edit_unseen(path):
    before = path.stat()
    path.write_text("WHOLE")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace_link_with_copy(folder):
    (folder.parent / "ready").unlink()
    shutil.copytree(folder, folder.parent / "ready")


DAMAGE = {
    "deleted": lambda folder: (folder / "bin/program").unlink(),
    "truncated": lambda folder: (folder / "bin/program").write_text(""),
    "edited, with the same size and time": lambda folder: edit_unseen(folder / "bin/program"),
    "not executable": lambda folder: (folder / "bin/program").chmod(0o644),
    "link deleted": lambda folder: (folder / "link").unlink(),
    "ready dangles": shutil.rmtree,
    "ready is a copy": replace_link_with_copy,
    "inventory deleted": lambda folder: next(folder.parent.glob("*.inventory")).unlink(),
    "inventory truncated": lambda folder: next(folder.parent.glob("*.inventory")).write_text(""),
    "slot is a file": lambda folder: (shutil.rmtree(folder.parent), folder.parent.touch()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_folder_is_built_again(damage):
    first = cache.cached_dir("thing", "key", build)
    while (probe := first.parent / "clock").touch() or probe.stat().st_ctime_ns <= first.stat().st_ctime_ns:
        pass  # File times advance in ticks.
    DAMAGE[damage](first)
    second = cache.cached_dir("thing", "key", build)
    assert second != first
    assert (second / "link").read_text() == "whole"
    assert cache.cached_dir("thing", "key", not_again) == second


def test_a_restored_cache_with_new_times_and_added_files_is_kept(root):
    folder = cache.cached_dir("thing", "key", build)
    shutil.copytree(root.rename(root.with_name("saved")), root, symlinks=True, copy_function=shutil.copy)
    (folder / "bin/added").touch()
    assert cache.cached_dir("thing", "key", not_again) == folder


def test_a_build_that_was_killed_is_done_again():
    def die(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.cached_dir("thing", "key", die)
    built = cache.cached_dir("thing", "key", lambda folder: (folder / "whole").touch())
    assert [path.name for path in built.iterdir()] == ["whole"]
    assert cache.cached_dir("thing", "key", die) == built


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text("[]"),
        lambda path: path.write_bytes(path.read_bytes().replace(b'"retries":1', b'"retries":2')),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: shutil.copy(path.with_name("other"), path),
        lambda path: (path.unlink(), path.mkdir()),
    ],
    ids=["other shape", "other content", "truncated", "another key's", "a folder"],
)
def test_a_damaged_answer_is_absent_and_can_be_stored_again(root, damage):
    answers = cache.ReplyCache("space")
    answers.put("key", {"retries": 1})
    answers.put("other", {"retries": 3})
    damage(root / "replies/space/key")
    assert answers.get("key") is None
    answers.put("key", {"retries": 1})
    assert answers.get("key") == {"retries": 1}
