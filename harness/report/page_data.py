"""What the page's script is given of a report. Text is raw here: the script escapes what it shows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from harness._support.formats import Json
from harness.compare.difference import Difference
from harness.matrix.build import Column, Matrix
from harness.report.dag_graph import picture_of
from harness.report.differences import values_of
from harness.report.page_reruns import rerun_of
from harness.results.model import (
    CaseInfo,
    Cause,
    Errored,
    Failed,
    Known,
    Passed,
    Result,
    Suite,
    differences_of,
    output_of,
    reason_of,
)

#: Of one result. The rest is in ``report.json``.
MAX_DIFFERENCES, MAX_CHARACTERS = 100, 50_000
_MAX_VALUE_WIDTH = 400


def page_data(matrix: Matrix) -> Json:
    report = matrix.report
    causes_shown: dict[tuple[str, str], dict[int, Cause]] = defaultdict(dict)
    for number, cause in enumerate(report.causes, start=1):
        for case in cause.cases:
            causes_shown[cause.sdk, case][number] = cause
    return {
        "sdks": [_sdk(column) for column in matrix.columns],
        "rows": [{"id": row.id, "meaning": row.meaning} for row in matrix.catalogue.rows],
        "cases": [_case(case) for case in report.cases],
        "causes": [_cause(number, cause) for number, cause in enumerate(report.causes, start=1)],
        "results": [_result(each, causes_shown.get((each.sdk, each.case), {})) for each in report.results],
    }


def _sdk(column: Column) -> Json:
    cells = [
        {
            "row": row,
            "status": cell.status.name.lower(),
            "reads": str(cell.status),
            "meaning": cell.status.meaning,
            "is_lacking": cell.is_lacking,
            "outcomes": list(cell.outcomes.items()),
        }
        for row, cell in column.cells.items()
    ]
    return {
        "id": column.sdk.id,
        "title": column.sdk.title,
        "not_run": column.sdk.not_run,
        "without_suites": column.sdk.without_suites,
        "cells": cells,
    }


def _case(case: CaseInfo) -> Json:
    return {"id": case.id, "suite": case.suite, "covers": case.covers, "edge": case.edge, "sdk": case.sdk}


def _cause(number: int, cause: Cause) -> Json:
    return {
        "number": number,
        "sdk": cause.sdk,
        "owner": cause.owner,
        "title": cause.title,
        "cases": cause.cases,
        "meaning": cause.meaning,
        "example": _difference(cause.example) if cause.example else None,
        "is_between_calls": cause.is_between_calls,
        "output": _cut(cause.output),
        "consequences": cause.consequences,
        "rerun": cause.rerun,
    }


def _result(result: Result, causes: Mapping[int, Cause]) -> Json:
    """``causes`` are those that it shows, by their numbers."""
    parts: Json = {"reason": _cut(reason_of(result)), "note": _cut(result.note)}
    is_refusal = isinstance(result, Passed | Known) and result.suite is Suite.SERIALIZATION
    parts["refusal" if is_refusal else "output"] = _cut(output_of(result))
    if isinstance(result, Known | Failed | Errored):
        parts["causes"] = list(causes)
        parts["differences"] = _differences(differences_of(result))
        parts["changes"] = _differences(result.changes) if isinstance(result, Failed) else None
        parts["rerun"] = rerun_of(result, list(causes.values()))
        if result.artifacts:
            parts["input"] = _cut(result.artifacts.input)
            parts["is_input_cut"] = len(result.artifacts.input) > MAX_CHARACTERS
            parts["picture"] = None if isinstance(result, Errored) else picture_of(result.artifacts)
    names = {"sdk": result.sdk, "case": result.case, "outcome": result.outcome}
    return names | _without_empty(parts)


def _differences(differences: Sequence[Difference]) -> Json | None:
    """The first few, of which the known ones come last, and how many more there are."""
    if not differences:
        return None
    shown = sorted(differences, key=lambda difference: bool(difference.known))[:MAX_DIFFERENCES]
    return {"shown": list(map(_difference, shown)), "more": len(differences) - len(shown)}


def _difference(difference: Difference) -> Json:
    """Values go as text: JavaScript would round the large numbers that are often the very difference."""
    expected, actual = values_of(difference, _MAX_VALUE_WIDTH)
    remarks = {
        "at": difference.at,
        "meaning": difference.meaning,
        "known": difference.known,
        "link": difference.link,
    }
    return {"field": difference.field, "expected": expected, "actual": actual} | _without_empty(remarks)


def _without_empty(parts: Json) -> Json:
    return {key: part for key, part in parts.items() if part}


def _cut(text: str) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    half = MAX_CHARACTERS // 2
    return f"{text[:half]}\n… {len(text) - MAX_CHARACTERS:,} more characters …\n{text[-half:]}"
