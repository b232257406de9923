"""The time that the trials may take."""

from __future__ import annotations

import contextlib
import statistics
import time
from collections.abc import Callable, Iterator

#: The rest of the stated 5 s is for starting Python and for the last run, which cannot be cut short.
_WHOLE_MS = 4300


def now_ms() -> float:
    return 1000 * time.perf_counter()


class Budget:
    def __init__(self, ms: float = _WHOLE_MS) -> None:
        self._end_ms = now_ms() + ms
        #: Whether anything was left out for lack of time.
        self.has_run_out = False

    def left_ms(self) -> float:
        return self._end_ms - now_ms()

    def allows(self, ms: float) -> bool:
        self.has_run_out = self.has_run_out or ms > self.left_ms()
        return ms <= self.left_ms()

    def excuse(self, compile_ms: float) -> None:
        self._end_ms += max(0.0, compile_ms)

    @contextlib.contextmanager
    def compiling(self) -> Iterator[None]:
        """For the start of a device."""
        start = now_ms()
        try:
            yield
        finally:
            self.excuse(now_ms() - start)

    def steady_ms(self, run: Callable[[], float], first_ms: float, may_compile: bool) -> float:
        """The median of a few more runs, which each give their time. What the first took beyond it was a compile."""
        times = [] if may_compile or first_ms < 30 else [first_ms]
        while not times or (sum(times) < 30 and len(times) < 5):
            times.append(run())
        steady = statistics.median(times)
        self.excuse(first_ms - steady if may_compile else 0)
        return steady
