"""Airflow's replies about Dags under one set of settings: from the cache, or from a worker."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from msgspec import Struct

from harness._support.cache import ReplyCache
from harness._support.errors import HarnessError, suggest
from harness._support.files import digest
from harness._support.formats import Json
from harness.cases.model import Case, Settings
from harness.cases.source_lines import mistake_in
from harness.reference.process import Worker, replies_namespace
from harness.reference.select import Airflow
from harness.worker.models.serialization import InvalidReply, LoadReply, ValidReply

#: An SDK may name its input file or its ``AIRFLOW_HOME`` here, and those are new on every call. The loader
#: only asks that they be text, so their values are kept out of the cache's key.
_VOLATILE_PATH_KEYS = ("fileloc", "_processor_dags_folder")


class Valid(Struct, frozen=True):
    """A case that Python takes, and the Dag that it writes."""

    dag: Json


class Invalid(Struct, frozen=True):
    """A case that Python refuses, and why."""

    refusal: str
    #: What Airflow's loader says of this fault if an SDK lets it through. Empty if it would not notice.
    rejection: str


Expected = Valid | Invalid


class Loaded(Struct, frozen=True):
    """An SDK's Dag as Airflow would store it, and why the loader rejects it, if it does."""

    dag: Json
    rejection: str = ""


def reply_cache(airflow: Airflow, *, reuse: bool = True) -> ReplyCache:
    """The cached replies of this Airflow. With ``reuse`` off, those of earlier runs are ignored."""
    return ReplyCache(replies_namespace(airflow), reuse=reuse)


class ReferenceClient:
    """Starts Airflow at the first question whose reply is not in the cache. For one thread at a time.

    Given None for ``replies``, it caches nothing.
    """

    def __init__(self, airflow: Airflow, replies: ReplyCache | None, settings: Settings = ()) -> None:
        self._airflow = airflow
        self._replies = replies
        self._settings = settings
        self._worker: Worker | None = None
        self._cleanup = ExitStack()

    @cached_property
    def dag_schema(self) -> Json:
        """Airflow's ``schema.json``."""
        schema: Json = self._ask("dag_schema")
        return schema

    @cached_property
    def config_defaults(self) -> Json:
        """The Dag keys that Airflow fills in from its settings, with the values that it gives them."""
        defaults: Json = self._ask("config_defaults")
        return defaults

    def expected_for(self, case: Case) -> Expected:
        """What Python makes of a case."""
        if expected := self.cached_expected_for(case):
            return expected
        # A case with a misspelt setting never gets a reply, so a cached one needs no check.
        self._check_setting_names(case)
        return _expected(self._ask("expected_for", case.dag, case.digest))

    def cached_expected_for(self, case: Case) -> Expected | None:
        """What Python makes of a case, if that is known without starting Airflow."""
        reply = self._cached(self._key("expected_for", case.digest))
        return _expected(reply) if reply else None

    def load(self, written: Mapping[str, Any]) -> Loaded:
        """Take an SDK's Dag through the steps that the Dag processor takes after parsing."""
        dag = written["dag"]
        blanks = {key: "" for key in _VOLATILE_PATH_KEYS if isinstance(dag.get(key), str)}
        reply: LoadReply = self._ask("load", written, digest({**written, "dag": dag | blanks}))
        return Loaded(**reply)

    def version_hash(self, written: Json) -> str:
        """The hash by which Airflow decides whether a parse has made a new version of a Dag."""
        return str(self._ask("version_hash", written))

    def next_runs(self, one: Json, other: Json) -> list[list[str]]:
        """The first runs of each Dag, from the first one in which they differ."""
        runs: list[list[str]] = self._ask("next_runs", [_timing_of(one), _timing_of(other)])
        return runs

    @cached_property
    def without_settings(self) -> ReferenceClient:
        """The same Airflow under its default settings. It is closed together with this one."""
        return self._cleanup.enter_context(ReferenceClient(self._airflow, self._replies))

    def start(self) -> Worker:
        """Have Airflow running, so that a later question need not wait for it."""
        if self._worker is None:
            self._worker = Worker(self._airflow, "serialization.service", dict(self._settings))
            self._cleanup.callback(self._worker.close, has_children=False)
        return self._worker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _check_setting_names(self, case: Case) -> None:
        """Airflow ignores a setting that it does not know, so any SDK would pass such a case."""
        for name in case.entry.get("settings", ()):
            known: list[str] = self._ask("setting_names")
            if name.lower() not in known:
                message = f"{self._airflow} has no setting {name!r}. {suggest(name, known)}"
                raise mistake_in(case, ["settings", name], message)

    def _ask(self, function: str, argument: object = None, argument_digest: str = "") -> Any:
        """What a function of the worker's service returns. ``argument_digest`` may stand for the argument."""
        key = self._key(function, argument_digest or argument)
        if (reply := self._cached(key)) is not None:
            return reply
        reply = self.start().call(function, argument)
        if isinstance(reply, dict) and "harness_error" in reply:
            raise HarnessError(
                f"sdk-conformance does not work with the reference, {self._airflow}: it uses a part of "
                "Airflow that has changed. No SDK is at fault.",
                "Choose another --reference or update sdk-conformance, and report this error.",
                output=reply["harness_error"],
            )
        if self._replies:
            self._replies.put(key, reply)
        return reply

    def _key(self, function: str, argument: object) -> str:
        """The Airflow, its packages and the worker's code are in the name of the cache as a whole."""
        return digest(function, argument, self._settings)

    def _cached(self, key: str) -> Any:
        return self._replies.get(key) if self._replies else None


def _expected(reply: ValidReply | InvalidReply) -> Expected:
    return Valid(**reply) if "dag" in reply else Invalid(**reply)


def _timing_of(written: Json) -> Json:
    """Only the keys that decide when a Dag runs, so that many Dags share one cached reply."""
    dag = written["dag"]
    return {"dag": {key: dag[key] for key in ("timetable", "start_date", "end_date") if key in dag}}
