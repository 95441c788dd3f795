"""Asking git what has changed. What git cannot tell in full is an error."""

import shutil
from collections.abc import Collection
from pathlib import Path

from harness._support.errors import HarnessError
from harness._support.git import GitError, git

#: Whatever the user's settings: a file that was only touched is unchanged, and a rename has two names.
_SETTINGS = ("--literal-pathspecs", "-c", "diff.autoRefreshIndex=true")
_DIFF = ("diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=none")


def repository_of(folder: Path) -> Path:
    """The root of the work tree that holds a folder."""
    if not shutil.which("git"):
        raise HarnessError("What changed cannot be told without `git`.", "Install it.")
    failure = HarnessError(f"{folder}: is in no git work tree.", "Run this in a clone, or give --checkout.")
    return Path(_git(folder, "rev-parse", "--show-toplevel", failure=failure).removesuffix("\n"))


def changed_files(root: Path, base: str, inputs: Collection[Path]) -> list[Path]:
    """The files among these inputs that differ from the merge base: committed, staged, edited or new."""
    paths = ("--", *(str(path.relative_to(root)) for path in inputs))
    commits = _merge_bases(root, base)
    if not any(_git(root, "ls-tree", commit, *paths) for commit in ("HEAD", *commits)):
        raise HarnessError(
            f"The repository {root} tracks none of the SDKs' inputs.",
            "Use a clone, not a copy of its files.",
        )
    listings = [
        _git(root, *_DIFF, *side, commit, *paths) for commit in commits for side in ([], ["--cached"])
    ]
    listings.append(_git(root, "ls-files", "-z", "--others", "--exclude-standard", *paths))
    return [root / name for name in sorted(set("".join(listings).split("\0"))) if name]


def _merge_bases(root: Path, base: str) -> list[str]:
    if _git(root, "rev-parse", "--is-shallow-repository").strip() != "false":
        raise HarnessError(
            f"{root}: is a shallow clone, so its merge base with {base!r} cannot be told.",
            "Run `git fetch --unshallow`. In GitHub Actions, check out with `fetch-depth: 0`.",
        )
    unknown = HarnessError(f"--base {base!r} names no commit here.", "Check the name, or fetch it first.")
    name = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", base, failure=unknown)
    unrelated = HarnessError(f"HEAD has no history in common with {base!r}.", "Give another --base.")
    return _git(root, "merge-base", "--all", "HEAD", name.strip(), failure=unrelated).split()


def tracks_any(root: Path, paths: Collection[Path]) -> bool:
    """Whether git has one of these files or folders, even if a sparse checkout leaves it out."""
    return bool(paths and _git(root, "ls-files", "--", *(str(path.relative_to(root)) for path in paths)))


def _git(folder: Path, *arguments: str, failure: HarnessError | None = None) -> str:
    """``failure`` says what it means if this command fails."""
    try:
        return git(folder, *arguments, options=_SETTINGS)
    except GitError as error:
        if failure:
            raise HarnessError(failure.message, failure.remedy, output=error.output) from None
        raise
