"""When a serialized Dag would run, as Airflow's own timetables reckon it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice, zip_longest
from typing import Any

import pendulum
from airflow.serialization.decoders import decode_timetable
from airflow.timetables.base import TimeRestriction
from airflow.timetables.simple import ContinuousTimetable

from ..models.serialization import SerializedDag

SHOWN = 3
#: Enough daily runs to meet both changes of summer time.
_SEARCHED = 400
#: Stands in for a missing start date, so that the reply does not depend on the clock.
_START = pendulum.datetime(2026, 1, 1)


def first_runs(serialized_dag: SerializedDag, other: SerializedDag) -> list[str]:
    """The Dag's first runs from its start date; none if it has none, or is malformed.

    They begin at the first run that differs from the other Dag's, since a zone mistaken for its winter
    offset goes wrong only in spring. If no run differs, they begin at the start.
    """
    pairs = islice(zip_longest(_runs(serialized_dag), _runs(other)), _SEARCHED)
    if differing := list(islice(dropwhile(lambda pair: pair[0] == pair[1], pairs), SHOWN)):
        return [run for run, _ in differing if run]
    return list(islice(_runs(serialized_dag), SHOWN))


def _runs(serialized_dag: SerializedDag) -> Iterator[str]:
    # An SDK may have written anything, and a cron such as 0 0 31 2 * makes the timetable raise.
    with suppress(Exception):
        dag = serialized_dag["dag"]
        timetable = decode_timetable(dag["timetable"])
        if isinstance(timetable, ContinuousTimetable):
            yield "whenever the last run ends"
            return
        span = TimeRestriction(_date(dag, "start_date") or _START, _date(dag, "end_date"), catchup=True)
        run = None
        while run := timetable.next_dagrun_info_v2(last_dagrun_info=run, restriction=span):
            yield _describe(run)


def _date(dag: dict[str, Any], key: str) -> Any:
    return pendulum.from_timestamp(dag[key]) if key in dag else None


def _describe(run: Any) -> str:
    interval = run.data_interval
    since = f" (data from {_moment(interval.start)})" if interval and interval.start != interval.end else ""
    return f"{_moment(run.run_after)} UTC{since}"


def _moment(moment: Any) -> str:
    text: str = pendulum.instance(moment).in_timezone("UTC").naive().isoformat(" ")
    return text.removesuffix(":00")
