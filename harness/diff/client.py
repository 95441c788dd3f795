"""The client of the workers that parse Dag files and bundles."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Any, Self

from harness._support.errors import HarnessError
from harness._support.formats.json_file import parse_json
from harness.diff.team_airflow import Setting, TeamAirflow, TeamPython
from harness.reference.process import Worker
from harness.reference.select import OLDEST, Airflow
from harness.worker.models.diff import (
    DagFile,
    ListReply,
    ListRequest,
    ParseReply,
    ParseRequest,
    Surroundings,
    TemplateField,
    TimetablePair,
)

#: The timers of the operating system take no more seconds than about this.
_MAX_TIMEOUT = 1_000_000
#: Progress is shown after each call.
_FILES_PER_CALL = 20
_DEFAULT_TEAM = TeamAirflow()


class DiffClient:
    """Starts each Airflow once, at the first call that needs it: the reference, and that of ``--python``.

    It caches nothing, because a file may import others.
    """

    def __init__(
        self,
        airflow: Airflow,
        timeout: float,
        import_paths: Sequence[Path] = (),
        team: TeamAirflow = _DEFAULT_TEAM,
    ) -> None:
        self._airflow = airflow
        self.team = team
        folders = [*map(str, import_paths), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
        self.surroundings = Surroundings(
            timeout=min(timeout, _MAX_TIMEOUT),
            import_paths=[str(Path(folder).absolute()) for folder in folders],
            variables=team.variables,
            local_settings=str(team.local_settings or ""),
            stand_ins=[],
        )
        #: None stands for the reference.
        self._workers: dict[TeamPython | None, Worker] = {}
        self._cleanup = ExitStack()

    def list_files(self, folder: Path) -> ListReply:
        """The files in a Dags folder that Airflow would parse."""
        request = ListRequest(folder=str(folder.resolve()), surroundings=self.surroundings)
        reply: ListReply = self._call("list_files", request, self._recent_interpreter())
        return reply

    def parse(self, files: Sequence[DagFile]) -> Iterator[tuple[DagFile, ParseReply]]:
        """Each file with what Airflow makes of it, in any order."""
        for interpreter in dict.fromkeys(map(self._interpreter_for, files)):
            own = [file for file in files if self._interpreter_for(file) == interpreter]
            for batch in batched(own, _FILES_PER_CALL, strict=False):
                yield from zip(batch, self._parse(batch, self.surroundings, interpreter), strict=True)

    def is_parsed_by_another_version(self, file: DagFile) -> bool:
        """Whether ``--python`` parses it, and has another version of Airflow than the reference."""
        interpreter = self._interpreter_for(file)
        return bool(interpreter and interpreter.airflow_version != self._airflow.version)

    def parse_as_if_upgraded(self, file: DagFile, stand_ins: Sequence[str] = ()) -> ParseReply:
        """What the reference makes of a file, with the packages of ``--python`` after its own."""
        packages = self._call("import_paths", None, self.team.interpreter)
        import_paths = [*self.surroundings["import_paths"], *packages]
        surroundings = self.surroundings | {"import_paths": import_paths, "stand_ins": list(stand_ins)}
        return self._parse([file], surroundings, None)[0]

    def parse_with_stand_ins(self, file: DagFile, stand_ins: Sequence[str]) -> ParseReply:
        """What the Airflow of ``--python`` makes of a file without these packages."""
        surroundings = self.surroundings | {"stand_ins": list(stand_ins)}
        return self._parse([file], surroundings, self.team.interpreter)[0]

    @cached_property
    def foreign_packages(self) -> list[str]:
        """The compiled packages that ``--python`` has and the reference lacks."""
        of_team = self._call("installed_packages", None, self.team.interpreter)
        of_reference = self._call("installed_packages", None)
        return [name for name, is_compiled in of_team.items() if is_compiled and name not in of_reference]

    def settings_in_force(self) -> list[Setting]:
        """The team's settings that the parses had, less those at Airflow's default."""
        settings = self.team.settings
        if not (settings and self._workers):
            return []
        names = [setting.name for setting in settings]
        defaults = self._call("default_settings", names, next(iter(self._workers)))
        return [each for each, default in zip(settings, defaults, strict=True) if each.value != default]

    def same_cron_timetable(self, left: object, right: object) -> bool:
        """Whether both are serialized cron timetables, and Airflow reads them as one."""
        return bool(self._call("same_cron_timetable", TimetablePair(left=left, right=right)))

    def stored_template_field(self, name: str, value: object) -> object:
        """The value as Airflow stores it, which is cut short if it is long."""
        return self._call("stored_template_field", TemplateField(name=name, value=value))

    def _interpreter_for(self, file: DagFile) -> TeamPython | None:
        if file["is_bundle"]:
            return None
        is_python = file["path"].lower().endswith((".py", ".pyc", ".zip"))
        return self.team.interpreter if is_python else self._recent_interpreter()

    def _recent_interpreter(self) -> TeamPython | None:
        """That of ``--python``, if its Airflow knows of other Dag files than Python's."""
        interpreter = self.team.interpreter
        return interpreter if interpreter and interpreter.release >= OLDEST else None

    def _parse(
        self, files: Sequence[DagFile], surroundings: Surroundings, interpreter: TeamPython | None
    ) -> list[ParseReply]:
        request = ParseRequest(files=list(files), surroundings=surroundings)
        return list(map(_read_reply, self._call("parse_files", request, interpreter)))

    def _call(self, function: str, argument: object, interpreter: TeamPython | None = None) -> Any:
        if interpreter not in self._workers:
            variables = self.team.process_variables() | ({"PYTHONNOUSERSITE": ""} if interpreter else {})
            python = interpreter.path if interpreter else None
            worker = Worker(self._airflow, "diff.service", variables, python=python)
            self._workers[interpreter] = self._cleanup.enter_context(worker)
        try:
            return self._workers[interpreter].call(function, argument)
        except HarnessError as error:  # Its message lists the variables, and some are secrets.
            raise HarnessError(
                f"{interpreter or self._airflow} stopped.",
                "Fix the setting or the package that its output points to.",
                output=error.output,
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()


def _read_reply(text: str) -> ParseReply:
    """It holds the user's values, so it is read as strictly as a saved output."""
    try:
        reply: ParseReply = parse_json(text.encode())
    except ValueError as error:
        problem = f"What Airflow parsed from it {error}."
        return ParseReply(dags=[], import_errors=[problem], lookups=[], output="", period=[])
    return reply
