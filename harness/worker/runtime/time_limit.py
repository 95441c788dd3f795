"""The time limit of a launch, which a slow or busy machine does not use up.

Time counts in full while the runtime is idle. While it works, only the CPU time that it gets counts, and
while the supervisor works hardly any. So the limit is for a runtime that hangs or spins.
"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

#: However slow the machine, a launch ends after this many times its limit.
MAX_STRETCH = 10
#: Seconds between two looks at the runtime. Those that a stalled machine misses are not made up for.
_TICK = 0.25


class TimeLimit:
    """Within the ``with`` block, ``on_expiry`` is called once the time is used up."""

    def __init__(self, seconds: float, on_expiry: Callable[[], None]) -> None:
        self._seconds, self._on_expiry = seconds, on_expiry
        #: A look at the runtime searches all processes, so none is taken until a launch is slow.
        self._used = seconds / 4
        self._cpu_seconds = 0.0
        self._is_excused = False

    def __enter__(self) -> None:
        self._earlier_handler = signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, min(self._used, 1e6))

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)  # A tick under way would set the timer again.
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self._earlier_handler)

    def restart(self) -> None:
        self._used = 0.0

    @contextmanager
    def excused(self) -> Iterator[None]:
        """For time that Airflow takes, and the runtime can only wait out."""
        before, self._is_excused = self._is_excused, True
        try:
            yield
        finally:
            self._is_excused = before

    def _tick(self, *_: object) -> None:
        before = self._cpu_seconds
        self._cpu_seconds, wants_cpu = _look_at_descendants()
        worked = self._cpu_seconds - before
        if worked > 0 or wants_cpu or self._is_excused:
            self._used += min(max(worked, _TICK / MAX_STRETCH), _TICK)
        else:
            self._used += _TICK
        if self._used >= self._seconds:
            self._on_expiry()
        else:
            signal.setitimer(signal.ITIMER_REAL, _TICK)


def _look_at_descendants() -> tuple[float, bool]:
    """The CPU time of the runtime and what it started, and whether one of them is ready to run."""
    cpu_seconds, wants_cpu = 0.0, False
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            times = process.cpu_times()
            cpu_seconds += times.user + times.system + times.children_user + times.children_system
            wants_cpu |= process.status() == psutil.STATUS_RUNNING
    return cpu_seconds, wants_cpu


def kill_descendants() -> None:
    """End the runtime and what it has started. This process has no other descendants."""
    for descendant in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            descendant.kill()
