"""``--accept``: bringing a file of known differences up to date, and leaving the rest as it was written."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from harness._support.errors import HarnessError
from harness._support.files import write_atomically
from harness._support.text import pluralize
from harness.compare.difference import ABSENT, Difference
from harness.results.causes import occurrences_in
from harness.results.grouping import group_by_cause
from harness.results.known import (
    KEY,
    EntriesByCase,
    KnownDifference,
    RunScope,
    as_failure,
    is_excusable,
    mark_known,
    read_known,
    stale_entries,
)
from harness.results.known_join import UNEXPLAINED, joined, places_by_case, spelling, with_fewer_cases
from harness.results.model import Failed, Known, Result, Suite

_LONGEST_INLINE_LIST = 70


class FileUpdate(Struct, frozen=True):
    """What ``accept`` did to a file."""

    path: Path
    added: int
    removed: int

    def __str__(self) -> str:
        return f"{self.path}: {pluralize(self.added, 'difference')} added, {self.removed} removed. Review it."


def accept(path: Path, results: Sequence[Result], scope: RunScope) -> FileUpdate:
    """Add an entry for each difference that has none, and drop the cases that need theirs no more."""
    entries = read_known(path) if path.exists() else []
    places = places_by_case(results)
    stale = list(stale_entries(results, entries, scope))
    dropped = {(each.entry, each.name) for each in stale}
    updated = [
        with_fewer_cases(entry, [name for name in entry.cases if (entry, name) not in dropped], places)
        for entry in entries
    ]
    replaced = EntriesByCase(each.entry for each in stale)
    failures = list(filter(is_excusable, mark_known(list(map(_unexcused, results)), updated)))
    additions = [new for failure in failures for new in _entries_for(failure, replaced)]
    if stale or additions or not path.exists():
        after = joined(updated, additions, places)
        kept, new = after[: len(entries)], after[len(entries) :]
        _save(path, entries, [*kept, *_in_order_of_causes(new, failures, len(results))])
    return FileUpdate(path, len(additions), len(stale))


def _unexcused(result: Result) -> Result:
    """A saved report has marks of the entries that its run had, and the file may have others now."""
    failure = as_failure(result) if isinstance(result, Known) else result
    if not isinstance(failure, Failed):
        return result

    def unmarked(difference: Difference) -> Difference:
        # The runtime suite itself excuses Airflow's gaps, which need no entry.
        is_gap = result.suite is Suite.RUNTIME and difference.in_airflow
        return difference if is_gap else replace(difference, known="", link="")

    return replace(failure, differences=tuple(map(unmarked, failure.differences)))


def _in_order_of_causes(
    entries: Sequence[KnownDifference], failures: Sequence[Failed], cases_judged: int
) -> list[KnownDifference]:
    """The entries of one cause together, as a run lists the causes."""
    causes = group_by_cause(chain.from_iterable(map(occurrences_in, failures)), cases_judged)
    position = {
        (each.case, each.difference.field, spelling(each.difference.actual)): index
        for index, cause in enumerate(causes)
        for each in cause
    }
    return sorted(entries, key=lambda entry: position[entry.cases[0], entry.field, spelling(entry.value)])


def _entries_for(result: Failed, replaced: EntriesByCase) -> Iterator[KnownDifference]:
    """An entry for each wrong value of one case. It takes over the reason of an entry that it replaces."""
    alike: dict[tuple[str, str], list[Difference]] = defaultdict(list)
    for difference in result.differences:
        if not difference.known:
            alike[difference.field, spelling(difference.actual)].append(difference)
    before = {(old.field, place): old for old in replaced.naming(result.case) for place in (*old.at, None)}
    for (field, _), differences in alike.items():
        places = list(dict.fromkeys(difference.at for difference in differences))
        everywhere = places == [""] or (field.startswith("task.") and len(places) == result.tasks)
        template = before.get((field, places[0])) or before.get(
            (field, None), KnownDifference((), field, UNEXPLAINED)
        )
        yield replace(
            template, cases=[result.case], at=[] if everywhere else places, value=differences[0].actual
        )


def _save(path: Path, before: Sequence[KnownDifference], after: list[KnownDifference]) -> None:
    try:
        text = _edited(path.read_bytes() if path.exists() else b"", before, after)
        _require_readable(text)
    except HarnessError, RecursionError:
        raise HarnessError(
            f"{path}: is left as it was, because the wrong values are too large or too deep to record.",
            "Fix that fault in the SDK, or accept the other cases with -k.",
        ) from None
    write_atomically(path, text)


def _edited(original: bytes, before: Sequence[KnownDifference], after: list[KnownDifference]) -> str:
    """``after`` starts with the entries of ``before``, in order; one with no case left is removed."""
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    editor.indent(mapping=2, sequence=4, offset=2)
    editor.line_break = "\r\n" if b"\r\n" in original else "\n"  # type: ignore[assignment]
    document = editor.load(original)
    text = io.StringIO()
    if document is None:  # Comments alone do not survive loading.
        document = CommentedMap()
        text.write("".join(line for line in original.decode("utf-8-sig").splitlines(True) if "#" in line))
    items = document[KEY] = document.get(KEY) or CommentedSeq()
    for index in reversed(range(len(before))):
        if not after[index].cases:
            del items[index]
            continue
        if list(after[index].cases) != list(before[index].cases):
            items[index]["cases"] = _names(after[index].cases)
        if list(after[index].at) != list(before[index].at):
            items[index]["at"] = _names(after[index].at)
    items.extend(map(_item, after[len(before) :]))
    editor.dump(document, text)
    return text.getvalue()


def _require_readable(text: str) -> None:
    """Raise if our own reader would not take this text back."""
    with tempfile.NamedTemporaryFile(buffering=0) as draft:
        draft.write(text.encode())
        read_known(Path(draft.name))


def _item(entry: KnownDifference) -> dict[str, Any]:
    item: dict[str, Any] = {"cases": _names(entry.cases), "field": _quoted(entry.field)}
    item |= {"at": _names(entry.at)} if entry.at else {}
    item |= {"absent": True} if entry.value is ABSENT else {"value": _quoted(entry.value)}
    return item | {"reason": _quoted(entry.reason)} | ({"link": _quoted(entry.link)} if entry.link else {})


def _names(names: Sequence[str]) -> CommentedSeq:
    sequence = CommentedSeq(map(_quoted, names))
    if len(", ".join(names)) <= _LONGEST_INLINE_LIST:
        sequence.fa.set_flow_style()
    return sequence


def _quoted(value: Any) -> Any:
    """The editor writes YAML 1.2 and our reader reads 1.1. They agree on text in double quotes."""
    if isinstance(value, dict):
        return {_quoted(key): _quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_quoted, value))
    return DoubleQuotedScalarString(value) if isinstance(value, str) else value
