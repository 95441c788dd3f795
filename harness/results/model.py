"""The report. ``schemas/report.schema.json`` is generated from these types."""

from enum import StrEnum
from typing import Any, ClassVar, Literal

from msgspec import Struct, field

from harness.compare.difference import ABSENT, Difference

FORMAT_VERSION: Literal[1] = 1

#: The field of a difference about a Dag as a whole, and its values.
WHOLE_DAG = "verdict"
ACCEPTED, REFUSED, REJECTED = "accepted", "refused", "rejected by Airflow"
#: Stands for a case in the result about Dags that an SDK wrote without being given them.
UNREQUESTED = "(unrequested Dags)"


class Suite(StrEnum):
    """What is checked: the Dags that an SDK writes, or the tasks that it runs."""

    SERIALIZATION = "serialization"
    RUNTIME = "runtime"


class Outcome(StrEnum):
    """How one case went for one SDK."""

    PASS = "pass"
    KNOWN = "known"
    FAIL = "fail"
    ERROR = "error"
    UNSUPPORTED = "unsupported"

    @property
    def fails(self) -> bool:
        return self in (Outcome.FAIL, Outcome.ERROR)

    @property
    def is_judged(self) -> bool:
        """Whether it says anything about the SDK."""
        return self is not Outcome.UNSUPPORTED


class _Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class FailureArtifacts(_Record, frozen=True):
    """What it takes to study a failure: the input as YAML, and each side's output."""

    input: str
    expected: Any = ABSENT
    actual: Any = ABSENT
    #: Of a scenario: what passed between the supervisor and the runtime.
    messages: tuple[dict[str, Any], ...] = ()


class _Result(_Record, frozen=True, tag_field="outcome"):
    outcome: ClassVar[Outcome]

    sdk: str
    case: str
    suite: Suite


class Passed(_Result, frozen=True, kw_only=True, tag="pass"):
    """The SDK does what Airflow does."""

    outcome = Outcome.PASS

    #: For an invalid Dag, the words in which it was refused. No Dag was compared then.
    refusal: str = ""
    #: Worth knowing, but no part of the outcome.
    note: str = ""


class Known(_Result, frozen=True, kw_only=True, tag="known"):
    """The SDK differs, and its known differences excuse all of that."""

    outcome = Outcome.KNOWN

    differences: tuple[Difference, ...] = ()
    tasks: int = 0
    #: For a valid Dag that the SDK is known to refuse, the words in which it did.
    refusal: str = ""
    #: The input. Each side's output is kept only where the graph differs, for the page to draw.
    artifacts: FailureArtifacts | None = field(default=None, name="evidence")
    note: str = ""


class Failed(_Result, frozen=True, kw_only=True, tag="fail"):
    """The SDK does not do what Airflow does."""

    outcome = Outcome.FAIL

    #: Why, where the differences do not say it. A failure with a reason is never excused.
    reason: str = ""
    differences: tuple[Difference, ...] = ()
    #: How the Dag of a second call (``actual``) departs from that of the first (``expected``).
    changes: tuple[Difference, ...] = ()
    #: How many tasks the case has, which tells a difference in every task from one in some.
    tasks: int = 0
    #: What the SDK printed when it refused the case.
    output: str = ""
    artifacts: FailureArtifacts | None = field(default=None, name="evidence")
    note: str = ""


class Errored(_Result, frozen=True, kw_only=True, tag="error"):
    """The SDK did not build, or it crashed or hung."""

    outcome = Outcome.ERROR

    reason: str = ""
    output: str = ""
    artifacts: FailureArtifacts | None = field(default=None, name="evidence")
    note: str = ""


class Unsupported(_Result, frozen=True, kw_only=True, tag="unsupported"):
    """The case shows nothing about the SDK, mostly because its program cannot be given it."""

    outcome = Outcome.UNSUPPORTED

    reason: str = ""
    #: Only because ``--supports`` took away a feature that the SDK's definition has.
    excluded_by_supports: bool = field(default=False, name="withheld")
    note: str = ""


#: One case, judged for one SDK.
Result = Passed | Known | Failed | Errored | Unsupported


def differences_of(result: Result) -> tuple[Difference, ...]:
    return result.differences if isinstance(result, Known | Failed) else ()


def was_compared(result: Result) -> bool:
    """Whether Airflow took what the SDK made, and that was compared with Python's."""
    if isinstance(result, Passed):
        return not result.refusal
    return isinstance(result, Known | Failed) and not (
        reason_of(result) or any(each.field == WHOLE_DAG for each in result.differences)
    )


def reason_of(result: Result) -> str:
    return result.reason if isinstance(result, Failed | Errored | Unsupported) else ""


def output_of(result: Result) -> str:
    """What the SDK printed when it refused the case or broke down."""
    if isinstance(result, Unsupported):
        return ""
    return result.output if isinstance(result, Failed | Errored) else result.refusal


class CaseInfo(_Record, frozen=True):
    """A case that the run could have judged, whether or not a filter left it out."""

    id: str
    suite: Suite
    digest: str
    #: The capabilities that it is evidence for.
    covers: tuple[str, ...] = ()
    #: An edge case for them, rather than a required one.
    edge: bool = False
    #: For a case of an SDK's own ``cases/``, that SDK. No other is given it.
    sdk: str = ""
    #: A scenario whose Dags are defined in the SDK. It counts only for an SDK that has a bundle.
    native: bool = False


class SdkInfo(_Record, frozen=True):
    """An SDK that the run knew of."""

    id: str
    title: str
    #: A digest of its definition and source; empty where its source is unknown.
    digest: str = ""
    #: A digest of the command that was given in place of the definition's, if one was.
    command_digest: str = ""
    #: It was asked for by name, so the run is no success without a judged case of it.
    required: bool = False
    #: What is wrong with its ``capabilities.yaml``. Each fails the run.
    manifest_problems: tuple[str, ...] = ()
    #: Worth knowing, but no part of the verdict.
    notes: tuple[str, ...] = ()
    #: Why it did not run, and the remedy.
    not_run: str = ""
    #: What the compiler or the probe printed, if an unconfirmed probe is why it did not run.
    not_run_output: str = ""
    #: Its probe has yet to be run on the real SDK, so its runtime results count for no cell of the matrix.
    has_unconfirmed_probe: bool = False
    #: It has a confirmed probe with a packed bundle, so its ticks for defining Dags need that bundle too.
    has_bundle: bool = False
    #: For each row of its ``capabilities.yaml``, whether it says that the SDK supports it.
    claims: dict[str, bool] = {}
    #: The suites that it has no program for, and whose cases no run could have given it.
    without_suites: tuple[Suite, ...] = ()


class ReferenceInfo(_Record, frozen=True):
    """The Airflow that said what is right."""

    version: str
    #: A digest of the source, if it is a checkout rather than a release.
    digest: str = ""


class Owner(StrEnum):
    """Who can fix a cause."""

    SDK = "sdk"
    AIRFLOW = "airflow"


class Cause(_Record, frozen=True):
    """One fault, with all the cases that it shows in."""

    sdk: str
    owner: Owner
    #: What went wrong, in one line.
    title: str
    #: The smallest first. The keys below are about that one.
    cases: tuple[str, ...]
    #: What it means for a user.
    meaning: str = ""
    #: Both values, unless the cause is about the Dag as a whole.
    example: Difference | None = None
    #: The example's values are those of two calls of the SDK, not those of Airflow and the SDK.
    is_between_calls: bool = False
    #: What the SDK said when it refused the Dag or broke down.
    output: str = ""
    #: What else goes wrong because of it, a sentence each.
    consequences: tuple[str, ...] = ()
    #: A command that fails again. Only a run can tell it.
    rerun: str = ""


class Status(StrEnum):
    CONFORMS = "conforms"
    DIFFERS = "differs"
    NOTHING_JUDGED = "nothing judged"


class Verdict(_Record, frozen=True):
    """How the run went as a whole. Every command and renderer reads it here."""

    status: Status
    #: One sentence that says why.
    summary: str


#: Of a report whose verdict ``results.verdict`` has yet to decide.
UNDECIDED = Verdict(Status.NOTHING_JUDGED, "The report has no verdict.")


class Report(_Record, frozen=True):
    """Everything that one run of sdk-conformance found."""

    format_version: Literal[1]
    reference: ReferenceInfo
    sdks: tuple[SdkInfo, ...]
    cases: tuple[CaseInfo, ...]
    results: tuple[Result, ...]
    #: The cases are the user's own choice (``--cases``), not the whole corpus.
    own_cases: bool = False
    verdict: Verdict = UNDECIDED
    causes: tuple[Cause, ...] = ()

    def results_of(self, sdk_id: str) -> list[Result]:
        return [result for result in self.results if result.sdk == sdk_id]


def unconfirmed_results(report: Report, sdk: SdkInfo) -> list[Result]:
    """The results of an SDK that came through an unconfirmed probe."""
    if not sdk.has_unconfirmed_probe:
        return []
    return [result for result in report.results_of(sdk.id) if result.suite is Suite.RUNTIME]
