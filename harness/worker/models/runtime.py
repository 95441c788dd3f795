"""What the harness and the worker's runtime service tell each other: jobs, their files, and the replies.

A job is one side of a scenario, Python's or the SDK's. Its folder holds::

    job.json                    the JobSpec, from the harness
    checkpoint                  from the worker, or else from the harness's cache
    <task id>.<map index>/      for each task instance that was launched
        task.log                from Airflow's supervisor
        events.jsonl            an Event a line, from the deployment's plugin and recorders
        <number>/               for each launch, from 1
            steps.json          the Steps, for the probe
            journal             from the probe
            messages.jsonl      a Message a line, once the launch has ended
            exit.json           the LaunchExit, once the launch has ended
"""

from typing import Any, Literal, NotRequired, TypedDict, final

from .cases import DagEntry

JOB_FILE = "job.json"
CHECKPOINT_FILE = "checkpoint"
LOG_FILE = "task.log"
EVENTS_FILE = "events.jsonl"
STEPS_FILE = "steps.json"
JOURNAL_FILE = "journal"
MESSAGES_FILE = "messages.jsonl"
EXIT_FILE = "exit.json"

#: Names the folder of the job whose Dag is deployed. The other runs of that Dag have theirs beside it.
JOB_VARIABLE = "SDK_CONFORMANCE_JOB"
DAG_ID = "conformance"
#: Under ``core.multi_team``, the team that every Dag belongs to.
TEAM = "sales"
#: The Dag bundles of a deployment: that of the Dag's file, and that of the SDK's packed artifact.
DAGS_BUNDLE, PACKED_BUNDLE = "dags", "packed"

#: A task id and a map index, which is -1 for a task that is not mapped.
Place = tuple[str, int]
#: The place of the effects that belong to no task. No task may have this id.
DEPLOYMENT: Place = ("deployment", -1)


def place_name(place: Place) -> str:
    """What reports and known differences call a place: ``probe``, or ``probe[2]``."""
    task_id, map_index = place
    return task_id if map_index < 0 else f"{task_id}[{map_index}]"


class Step(TypedDict):
    """One thing that a handler does.

    These are the keys that the harness reads. ``schemas/scenarios.schema.json`` has all, for each ``op``.
    """

    op: str
    text: NotRequired[str]
    message: NotRequired[str]
    seconds: NotRequired[float]
    cancellable: NotRequired[bool]
    #: What the harness does to the task once the step has begun.
    interrupt: NotRequired[Literal["SIGTERM", "SIGKILL", "mark_failed"]]
    #: The options that the person picks, where the step asks one.
    choose: NotRequired[list[str]]
    attributes: NotRequired[dict[str, Any]]
    #: The scenario does not have this step. It is there only to show that the handler ran.
    implicit: NotRequired[bool]


#: The keys of a step that no probe is given.
HARNESS_STEP_KEYS = ("interrupt", "choose", "implicit")


class TaskOptions(TypedDict, total=False):
    retries: int
    #: In seconds.
    execution_timeout: float
    do_xcom_push: bool
    multiple_outputs: bool
    trigger_rule: str
    owner: str
    email: str
    #: Names of assets.
    inlets: list[str]
    outlets: list[str]
    callbacks: list[str]


class TaskSpec(TypedDict):
    #: The Python probe performs it. Otherwise it is a stub, which the SDK's probe performs.
    python: bool
    after: list[str]
    options: TaskOptions
    #: The handler's signature.
    parameters: list[str]
    defaults: dict[str, Any]
    #: The call. ``{"$result": ID}`` stands for the result of an upstream task.
    args: list[Any]
    kwargs: dict[str, Any]
    expand: dict[str, Any]
    #: By the name of a step: the HTTP status with which Airflow's API refuses the requests behind it.
    refuse: dict[str, int]
    #: The steps of each launch.
    launches: list[list[Step]]


def steps_of_launch(task: TaskSpec, number: int) -> list[Step]:
    """A scheduler may launch a task more often than the scenario foresees. The last list then repeats."""
    return task["launches"][min(number, len(task["launches"])) - 1]


class RunSpec(TypedDict):
    """The Dag run. Dates are ISO 8601."""

    id: str
    logical_date: str | None
    data_interval: list[str]
    run_after: str
    conf: dict[str, Any]


class Bundle(TypedDict):
    """What the SDK's packer made, and the class of Airflow's that starts it."""

    path: str
    coordinator: str
    options: dict[str, Any]
    #: The probe in it declares the cases that it is given, as native Dags.
    declares_dags: bool


class Probe(TypedDict):
    """How to start an SDK's probe. ``schemas/probe.schema.json`` explains the keys that users write."""

    command: list[str]
    supervisor_schema_version: str
    bundle: Bundle | None
    cwd: str
    #: Seconds for one launch.
    timeout: float
    #: Environment variables that it starts with.
    variables: dict[str, str]


#: A way in which the supervisor's frames are made hard to take. docs/runtime-scenarios.md explains each.
WireTrouble = Literal["swapped_replies", "in_pieces", "large_start", "unknown_fields", "undecodable_reply"]


class JobSpec(TypedDict):
    #: In the order in which they run.
    tasks: dict[str, TaskSpec]
    #: The first of those: the Python tasks that depend on no task of the SDK.
    set_up: list[str]
    wants_checkpoint: bool
    run: RunSpec
    #: None on Python's side.
    probe: Probe | None
    #: Airflow's own coordinator starts the probe's bundle, in place of the probe's command.
    packed: bool
    #: Native Dags, of which the first runs. Without any, the tasks are those of a Python Dag with stubs.
    dags: list[DagEntry]
    #: Airflow parses the probe's bundle first.
    parse: bool
    #: ``AIRFLOW__*`` variables.
    settings: dict[str, str]
    #: Environment variables that the tasks' worker has, and the API server does not.
    environment: dict[str, str]
    wire: list[WireTrouble]
    #: The effects that are compared only on request.
    watch: list[str]
    xcom_backend: bool
    variables: dict[str, str]
    connections: dict[str, dict[str, Any]]
    #: By task id and key.
    earlier_xcoms: dict[str, dict[str, Any]]
    #: Texts that no column of the database may hold.
    secrets: list[str]


class LaunchExit(TypedDict):
    """How one launch of a task ended, as the supervisor saw it."""

    final_messages: int
    status: int | None
    #: If its time ran out: what the supervisor was waiting for, worded to follow "was waiting for".
    waited_for: str
    #: The supervisor signalled the runtime.
    stopped: bool
    #: The harness did, as a step asked it to.
    interrupted: bool
    #: Each of these holds the text of an error, or nothing.
    invalid_frame: str
    not_launched: str
    supervisor_error: str


class Message(TypedDict):
    """One frame on the ``--comm`` socket."""

    #: ``runtime`` or ``supervisor``.
    sender: str
    frame: Any


#: The part of the deployment that a task has reached. It is also the kind of the effect.
EventSource = Literal["callbacks", "listeners", "mail", "metrics", "spans", "sudo"]


class Event(TypedDict):
    """A task has reached a part of the deployment, as when one of its callbacks is called."""

    source: EventSource
    event: str


class StoredEffect(TypedDict):
    """One thing that a run has left in Airflow's database."""

    place: Place
    kind: str
    #: Which one of its kind, such as an XCom's key.
    key: str | None
    value: Any


def stored_effect(place: Place, kind: str, value: Any, *, key: str | None = None) -> StoredEffect:
    return {"place": place, "kind": kind, "key": key, "value": value}


@final
class JobRan(TypedDict):
    effects: list[StoredEffect]


@final
class JobNotRun(TypedDict):
    """Airflow could not run the job's Dag."""

    error: str
    #: Empty where Airflow merely refused the Dag.
    traceback: str


JobReply = JobRan | JobNotRun


class JobQueue(TypedDict):
    """Jobs, and how many processes share them."""

    #: In the order in which they start.
    folders: list[str]
    processes: int


class StartRequest(TypedDict):
    """The argument of ``pool.start``."""

    #: A file that ``pool.save_empty_database`` has written.
    empty_database: str
    #: The folders of the jobs that run before any process is forked.
    first: list[str]
    queues: list[JobQueue]


class FinishedJob(TypedDict):
    """The reply of ``pool.next_finished``."""

    folder: str
    reply: JobReply
