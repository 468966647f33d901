"""A clock that jumps over a run's pauses, so that a test of a minute's back-off takes no minute."""

import threading
import time

from newsroom import budget
from newsroom.models import traffic


class Clock:
    """Stands in for the `time` module where pauses and the deadline are measured."""

    time = staticmethod(time.time)

    def __init__(self, monkeypatch):
        self.skipped = 0.0
        self._lock, self._last_read = threading.Lock(), threading.local()
        for module in (budget, traffic):
            monkeypatch.setattr(module, "time", self)
        monkeypatch.setattr(budget.Budget, "sleep", lambda run, seconds: self._sleep(run, seconds))

    def monotonic(self):
        self._last_read.at = time.monotonic() + self.skipped
        return self._last_read.at

    def _sleep(self, run, seconds):
        """Pauses side by side overlap, as real ones do: each counts from when its thread read the clock."""
        ends = getattr(self._last_read, "at", None) or self.monotonic()
        ends += seconds
        with self._lock:
            self.skipped += max(0.0, min(ends - self.monotonic(), run.seconds_left))
        run.check()
