"""What ``portability`` found, as JSON for a script. ``docs/portability.md`` describes the keys."""

from collections.abc import Sequence

import msgspec

from harness._support.formats import Json
from harness.diff.json_output import settings_json, source_json
from harness.diff.sides import Side
from harness.diff.team_airflow import Setting
from harness.portability.assess import Assessment, Target, missing_rows


def portability_json(
    assessments: Sequence[Assessment], targets: Sequence[Target], side: Side, settings: list[Setting]
) -> Json:
    return {
        "dags": list(map(_assessment_json, assessments)),
        "missing_rows": {
            sdk.id: [{"row": row, "blocks": count} for row, count in missing_rows(assessments, sdk)]
            for sdk in targets
        },
        "source": source_json(side),
        "settings": settings_json(settings),
    }


def _assessment_json(assessment: Assessment) -> Json:
    needs = assessment.needs
    return {
        "dag_id": assessment.dag_id,
        "sdk": assessment.sdk.id,
        "status": assessment.status.value,
        "lacks": assessment.lacks,
        "rows": {
            row: {"support": support.value, "tasks": needs.rows[row]}
            for row, support in assessment.rows.items()
        },
        "not_shown": [{"what": extra.what, "tasks": needs.extras[extra]} for extra in assessment.not_shown],
        "claimed_in_part": assessment.claimed_in_part,
        "rewrite": msgspec.to_builtins(assessment.rewrites),
    }
