"""``last-run.json``: what a run was given and what failed in it, for ``--failed`` and ``report accept``.

It lies beside the report. A new run removes the report at its start, but replaces this file only at its end,
so a slip or a Ctrl-C does not lose the failures.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from harness._support.errors import HarnessError
from harness._support.files import MEGABYTE, read_limited, write_atomically
from harness.report.output import LAST_RUN
from harness.run.plan import RunOptions

_MAX_BYTES = 100 * MEGABYTE


class Failures(Struct, frozen=True):
    """What to run again for one SDK."""

    #: The ids of the results that failed.
    cases: frozenset[str] = frozenset()
    #: Cases that did not fail, but without which some fault does not show.
    needed: frozenset[str] = frozenset()


class LastRun(Struct, frozen=True):
    #: The current folder of the run, which its paths and its command are relative to.
    folder: Path
    options: RunOptions
    #: For each SDK that ran, by id.
    failures: Mapping[str, Failures]

    @property
    def was_here(self) -> bool:
        return self.folder == Path.cwd()


def save_last_run(last: LastRun, out: Path) -> None:
    # Unlike msgspec, `json` can write a path or an argument that holds half a character.
    data = msgspec.to_builtins(last, enc_hook=str, order="deterministic")
    write_atomically(out / LAST_RUN, json.dumps(data, indent=1) + "\n")


def read_last_run(out: Path) -> LastRun | None:
    """Of the last run that wrote its report into this folder, if one did."""
    path = out / LAST_RUN
    if not path.exists():
        return None
    try:
        data = json.loads(read_limited(path, _MAX_BYTES))
        last = msgspec.convert(data, LastRun, dec_hook=lambda kind, text: kind(text))
        _require_usable(last.options)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise HarnessError(f"{path}: is damaged: {error}.", "Remove it. A new run writes it again.") from None
    return last


def _require_usable(options: RunOptions) -> None:
    """JSON can hold characters that no path or command line can. ``fsencode`` raises for some of them."""
    sdk = options.sdk
    for word in (*options.cases, *sdk.sdks, *sdk.command, sdk.checkout, sdk.known, sdk.reference):
        if b"\0" in os.fsencode(word or ""):
            raise ValueError("an option holds a NUL character")
