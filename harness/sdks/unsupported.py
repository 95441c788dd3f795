"""Which cases an SDK's serializer can be given."""

from collections.abc import Sequence, Set

from harness.cases.features import parse_features
from harness.cases.model import Case
from harness.sdks.definition import Serializer
from harness.sdks.serializer_limits import exceeded_limit


def unsupported(serializer: Serializer, cases: Sequence[Case]) -> dict[str, str]:
    """Why, for each case that the program cannot be given. An invalid case goes where its twin goes."""
    features = parse_features(serializer.features)
    reasons = {case.id: reason for case in cases if (reason := _reason(serializer, features, case))}
    return {case.id: reasons[case.twin] for case in cases if case.twin in reasons} | reasons


def _reason(serializer: Serializer, features: Set[str], case: Case) -> str | None:
    if case.unreadable:
        return case.unreadable
    if lacking := sorted(case.features - features):
        why = [f" ({serializer.turned_off[name]})" for name in lacking if name in serializer.turned_off]
        return f"its program lacks the feature {', '.join(lacking)}{''.join(why)}"
    return exceeded_limit(serializer.limits, case.dag)
