"""One call of an SDK's serializer: ``COMMAND <cases.yaml> <out.json>``."""

import os
import re
import signal
import threading
import time
from pathlib import Path

from msgspec import Struct

from harness._support import processes
from harness._support.errors import UnreadableFileError
from harness._support.files import read_limited
from harness._support.formats.json_file import MAX_BYTES, Json, parse_json
from harness._support.parallel import CORES
from harness._support.watchdog import scratch_folder
from harness.cases.model import Settings
from harness.sdks.answers import Crashed, Refused
from harness.sdks.build import BuiltSdk
from harness.sdks.crashes import is_crash
from harness.sdks.definition import Serializer
from harness.sdks.launcher import Launcher, Launchers
from harness.sdks.zone_and_locale import FIRST, ZoneAndLocale

DEFAULT_TIMEOUT = 300.0
#: The two files of a call.
_CASES, _OUT = "test_dags.yaml", "serialized.json"
#: Finding the Dags that hang takes many calls. Each gets so many times as long as the quickest good call,
#: but no less than the shortest time-out.
_SLACK, _SHORTEST_TIMEOUT = 30, 10.0
#: Stands in for the quickest call until one has succeeded.
_USUAL_SECONDS = 2.0
#: How a shell or a wrapper says that it could not start the program, or that a signal killed it.
_NOT_A_REFUSAL = {126, processes.NOT_STARTED, *(128 + number for number in signal.Signals)}
#: The user's Airflow settings, and a seed that would hide an order which changes from call to call.
_NOT_PASSED_ON = re.compile(r"AIRFLOW__|AIRFLOW_CONFIG$|PYTHONHASHSEED$")
#: Each call has a new folder. An SDK may name it as the Dag's location, and then writes this in its place.
_ANY_FOLDER = b"/call"


class FailedCall(Struct, frozen=True):
    """A call that gave no usable output."""

    #: Worded to follow "it".
    what: str
    output: str
    #: A plain non-zero exit, which is how upstream's programs refuse a Dag.
    may_be_refusal: bool = False
    timed_out: bool = False
    #: It timed out, but had less than the full time.
    timeout_was_shortened: bool = False

    def as_answer(self) -> Refused | Crashed:
        """What it says about the one Dag that the call had."""
        if self.may_be_refusal:
            return Refused(self.output, by_exit=True)
        return Crashed(f"it {self.what}", self.output, self.timed_out)


class SerializerCommand:
    """An SDK's serializer, built and ready to be called. Threads may share it."""

    def __init__(
        self,
        serializer: Serializer,
        built: BuiltSdk,
        timeout: float | None = None,
        *,
        default_timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._command = built.expand(serializer.command)
        self._launcher_command = built.expand(serializer.launcher)
        self._launchers = Launchers()
        self._has_working_launcher = bool(serializer.launcher)
        self._has_confirmed_error = False
        self._cwd = built.cwd
        self._crash_patterns = serializer.crash_patterns
        self._chosen_timeout = timeout
        self._full_timeout = timeout or default_timeout
        self._has_hung = False
        self._good_calls: list[float] = []
        #: How many calls may run at once.
        self.width = CORES if serializer.parallel else 1
        self._turn = threading.Semaphore(self.width)

    def call(
        self, cases_yaml: str, settings: Settings, zone_and_locale: ZoneAndLocale = FIRST
    ) -> Json | FailedCall:
        """The JSON object that the command wrote."""
        if not self._has_working_launcher:
            return self._call_command(cases_yaml, settings, zone_and_locale)
        with self._launchers.hold((settings, zone_and_locale)) as launcher:
            called = self._call_launcher(launcher, cases_yaml, settings, zone_and_locale)
            if called is None:
                self._has_working_launcher = False
            elif self._has_confirmed_error or not _is_error(called):
                return called
        # An error may be the launcher's doing. Once the command gives one too, the run has failed anyway.
        alone = self._call_command(cases_yaml, settings, zone_and_locale)
        if _is_error(alone):
            self._has_confirmed_error = True
        else:
            self._has_working_launcher = False
        return alone

    def _call_command(
        self, cases_yaml: str, settings: Settings, zone_and_locale: ZoneAndLocale
    ) -> Json | FailedCall:
        with self._turn, scratch_folder() as folder:
            command = [*self._command, *_arguments(folder, cases_yaml)]
            timeout, started = self._timeout(), time.monotonic()
            finished = processes.run(
                command, cwd=self._cwd, env=_variables(folder, settings, zone_and_locale), timeout=timeout
            )
            if finished.status is None:
                return self._hung(timeout, finished.output)
            if finished.status != 0:
                return self._failure(finished, finished.status)
            self._good_calls.append(time.monotonic() - started)
            return _read(folder / _OUT, finished.output)

    def _call_launcher(
        self, launcher: Launcher, cases_yaml: str, settings: Settings, zone_and_locale: ZoneAndLocale
    ) -> Json | FailedCall | None:
        """None if it died, hung or wrote no file: only the command can show whether the SDK is at fault."""
        folder = launcher.empty_folder()
        command = [*self._launcher_command, *_arguments(folder, cases_yaml)]
        with self._turn:
            if not self._has_working_launcher:  # Another call has found out, while this one waited.
                return None
            finished = launcher.run(
                command, self._cwd, _variables(folder, settings, zone_and_locale), self._timeout()
            )
        if finished and finished.status:
            return self._failure(finished, finished.status)
        return _read(folder / _OUT, finished.output) if finished and (folder / _OUT).is_file() else None

    def _timeout(self) -> float:
        """The user's, if there is one. Ours shrinks after a hang, since the run has failed by then."""
        if self._chosen_timeout or not self._has_hung:
            return self._full_timeout
        quickest = min(self._good_calls, default=_USUAL_SECONDS)
        return min(self._full_timeout, max(_SHORTEST_TIMEOUT, round(_SLACK * quickest, -1)))

    def _hung(self, timeout: float, output: str) -> FailedCall:
        self._has_hung = True
        what = f"did not finish within {timeout:g} s (see --timeout)"
        return FailedCall(what, output, timed_out=True, timeout_was_shortened=timeout < self._full_timeout)

    def _failure(self, finished: processes.Finished, status: int) -> FailedCall:
        output = finished.output
        if is_crash(output, self._crash_patterns):
            return FailedCall(f"crashed and {finished}", output)
        return FailedCall(str(finished), output, may_be_refusal=status > 0 and status not in _NOT_A_REFUSAL)


def _is_error(called: Json | FailedCall) -> bool:
    return isinstance(called, FailedCall) and not called.may_be_refusal


def _arguments(folder: Path, cases_yaml: str) -> list[str]:
    (folder / _CASES).write_text(cases_yaml)
    return [str(folder / _CASES), str(folder / _OUT)]


def _variables(folder: Path, settings: Settings, zone_and_locale: ZoneAndLocale) -> dict[str, str]:
    """The user's variables, with our zone and locale and the case's Airflow settings in place of theirs."""
    inherited = {name: value for name, value in os.environ.items() if not _NOT_PASSED_ON.match(name)}
    home = {"AIRFLOW_HOME": str(folder / "airflow")}
    return inherited | zone_and_locale.variables(folder) | home | dict(settings)


def _read(out: Path, output: str) -> Json | FailedCall:
    if not out.is_file():
        return FailedCall("exited with status 0 but wrote no file", output)
    try:
        written = parse_json(_without_folder(read_limited(out, MAX_BYTES), out.parent))
    except ValueError as error:
        return FailedCall(f"wrote a file that {error}", output)
    except UnreadableFileError as error:
        return FailedCall(f"wrote a file that {error.problem}", output)
    return written if isinstance(written, dict) else FailedCall("wrote JSON that is not an object", output)


def _without_folder(written: bytes, folder: Path) -> bytes:
    """Some JSON writers put a backslash before each slash."""
    name = os.fsencode(folder)
    return written.replace(name, _ANY_FOLDER).replace(name.replace(b"/", rb"\/"), _ANY_FOLDER)
