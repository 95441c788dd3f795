"""What ``portability`` found, as JSON for a script. ``docs/portability.md`` describes the keys."""

from collections.abc import Sequence

import msgspec

from harness._support.formats import Json
from harness.diff.json_output import settings_json, source_json
from harness.diff.sides import Side
from harness.diff.team_airflow import Setting
from harness.portability.assess import Answer, Target, missing_rows


def portability_json(
    answers: Sequence[Answer], targets: Sequence[Target], side: Side, settings: list[Setting]
) -> Json:
    return {
        "dags": list(map(_answer_json, answers)),
        "missing_rows": {
            sdk.id: [{"row": row, "blocks": count} for row, count in missing_rows(answers, sdk)]
            for sdk in targets
        },
        "source": source_json(side),
        "settings": settings_json(settings),
    }


def _answer_json(answer: Answer) -> Json:
    needs = answer.needs
    return {
        "dag_id": answer.dag_id,
        "sdk": answer.sdk.id,
        "status": answer.status.value,
        "lacks": answer.lacks,
        "rows": {
            row: {"support": support.value, "tasks": needs.rows[row]} for row, support in answer.rows.items()
        },
        "not_shown": [{"what": extra.what, "tasks": needs.extras[extra]} for extra in answer.not_shown],
        "claimed_in_part": answer.reservations,
        "rewrite": msgspec.to_builtins(answer.rewrites),
    }
