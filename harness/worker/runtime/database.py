"""The metadata database: one for each process of the pool, filled anew for each job."""

import os
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from airflow import settings
from airflow.configuration import conf
from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.dagbag import BundleDagBag, sync_bag_to_db
from airflow.models import Connection, DagRun, TaskInstance, Variable
from airflow.models.dagbag import DBDagBag
from airflow.models.dagbundle import DagBundleModel
from airflow.models.errors import ParseImportError
from airflow.models.serialized_dag import SerializedDagModel
from airflow.models.team import Team
from airflow.models.xcom import XComModelV2
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState
from airflow.utils.types import DagRunTriggeredByType, DagRunType
from sqlalchemy import event, select, update

from ..models.runtime import DAG_ID, DAGS_BUNDLE, TEAM, JobSpec, RunSpec
from .dags import dag_key

#: The id of the run that holds a job's ``earlier_xcoms``.
EARLIER_RUN = "_earlier"

#: The rows of each table.
Snapshot = dict[str, list[Any]]

_empty = sqlite3.connect(":memory:")
#: By ``dag_key``: a Dag, and a snapshot of the database just after it was parsed. Many jobs have the same.
_parsed: dict[str, tuple[Any, Snapshot]] = {}
_stored_dags = DBDagBag()
#: More than Airflow has statements.
_CACHED_STATEMENTS = 2000


def save_empty(path: Path) -> None:
    """Write a database that has Airflow's tables and the deployment's bundles, and no Dag."""
    from airflow.utils.db import initdb  # A run that has the file already does without.

    initdb()
    DagBundlesManager().sync_bundles_to_db()
    with closing(sqlite3.connect(path)) as file, closing(settings.engine.raw_connection()) as made:
        made.driver_connection.backup(file)
        file.execute("PRAGMA journal_mode = DELETE")  # Else to read it would be to write beside it.
    settings.engine.dispose()


def use_copies_of(empty: Path) -> None:
    """From now on, this process and each fork of it has a database of its own, which starts as ``empty``."""

    def redirect(_: object, __: object, arguments: list[Any], options: dict[str, Any]) -> None:
        arguments[0] = str(_file_of(os.getpid()))
        options["cached_statements"] = _CACHED_STATEMENTS

    def skip_syncing(connection: Any, _: object) -> None:
        connection.cursor().execute("PRAGMA synchronous = OFF")

    for engine in (settings.engine, settings.async_engine.sync_engine):
        event.listen(engine, "do_connect", redirect)
        event.listen(engine, "connect", skip_syncing, insert=True)
    with closing(sqlite3.connect(f"{empty.as_uri()}?mode=ro", uri=True)) as file:
        file.backup(_empty)


def _file_of(process: int) -> Path:
    return Path(settings.AIRFLOW_HOME, f"pool-{process}.db")


@cache
def _connection_of(process: int) -> sqlite3.Connection:
    """For snapshots: unlike Airflow's, it checks no foreign keys. The first call fills the file."""
    connection = sqlite3.connect(_file_of(process), cached_statements=_CACHED_STATEMENTS)
    connection.execute("PRAGMA synchronous = OFF")
    _empty.backup(connection)
    return connection


def deploy(job: JobSpec) -> Any:
    """Reset the database to hold just the job's Variables, Connections and Dag, which is returned."""
    key = dag_key(job)
    if key in _parsed:
        dag, rows = _parsed[key]
        restore(rows)
    else:
        reset()
        dag = parse_dag_file(DAG_ID)
        _parsed[key] = dag, snapshot()
    add_secrets(job)
    return dag


def reset() -> None:
    """Make the database empty again, for the next job."""
    restore(_snapshot_of(_empty))


def add_secrets(job: JobSpec) -> None:
    """Store the job's Variables and Connections."""
    with create_session() as session:
        session.add_all(Variable(key=key, val=value) for key, value in job["variables"].items())
        session.add_all(Connection(conn_id=name, **fields) for name, fields in job["connections"].items())


def parse_dag_file(dag_id: str) -> Any:
    """Store the Dags of the deployment's Python file, and return this one."""
    folder = DagBundlesManager().get_bundle(DAGS_BUNDLE).path
    bag = BundleDagBag(
        folder, bundle_path=folder, bundle_name=DAGS_BUNDLE, load_op_links=False, safe_mode=False
    )
    with create_session() as session:
        sync_bag_to_db(bag, DAGS_BUNDLE, None, session=session)
        session.flush()
        if (dag := SerializedDagModel.get_dag(dag_id, session=session)) is None:
            raise ValueError(session.scalar(select(ParseImportError.stacktrace)))
    return dag


def snapshot() -> Snapshot:
    return _snapshot_of(_connection_of(os.getpid()))


def _snapshot_of(connection: sqlite3.Connection) -> Snapshot:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {table: connection.execute(f'SELECT * FROM "{table}"').fetchall() for (table,) in tables}


def restore(tables: Snapshot) -> None:
    """Row by row. After a copy of the whole file, SQLite would read the schema and plan each query anew."""
    with _connection_of(os.getpid()) as connection:
        # That table has the last id of others, which an insert into them changes.
        for table in sorted(tables, key=lambda table: table == "sqlite_sequence"):
            connection.execute(f'DELETE FROM "{table}"')
            if rows := tables[table]:
                places = ", ".join("?" * len(rows[0]))
                connection.executemany(f'INSERT INTO "{table}" VALUES ({places})', rows)


def start_run(dag: Any, run: RunSpec, session: Any) -> Any:
    if conf.getboolean("core", "multi_team"):
        session.add(Team(name=TEAM, dag_bundles=session.scalars(select(DagBundleModel)).all()))
    logical_date, interval = None, None
    if run["logical_date"]:
        logical_date = datetime.fromisoformat(run["logical_date"])
        interval = tuple(map(datetime.fromisoformat, run["data_interval"]))
    return dag.create_dagrun(
        run_id=run["id"],
        conf=run["conf"],
        logical_date=logical_date,
        data_interval=interval,
        run_after=datetime.fromisoformat(run["run_after"]),
        run_type=DagRunType.MANUAL,
        triggered_by=DagRunTriggeredByType.TEST,
        state=DagRunState.RUNNING,
        session=session,
    )


def started_run(run: RunSpec, session: Any) -> Any:
    """The run that the database has already."""
    found = session.scalars(select(DagRun).filter_by(dag_id=DAG_ID, run_id=run["id"])).one()
    found.dag = _stored_dags.get_dag_for_run(found, session)
    return found


def add_earlier_run(dag: Any, xcoms: dict[str, dict[str, Any]], later: Any, session: Any) -> None:
    """Add a finished run, a day before the run ``later``, whose tasks have left these XComs."""
    date = later.run_after - timedelta(days=1)
    run = dag.create_dagrun(
        run_id=EARLIER_RUN,
        logical_date=date,
        data_interval=(date, date),
        run_after=date,
        run_type=DagRunType.MANUAL,
        triggered_by=DagRunTriggeredByType.TEST,
        state=DagRunState.SUCCESS,
        session=session,
    )
    for ti in run.get_task_instances(session=session):
        values = xcoms.get(ti.task_id, {})
        session.add_all(XComModelV2(task_instance_id=ti.id, key=key, value=values[key]) for key in values)


def mark_failed(attempt: UUID) -> None:
    """What a user does who stops a running task."""
    with create_session(scoped=False) as session:
        session.execute(update(TaskInstance).where(TaskInstance.id == attempt).values(state="failed"))
