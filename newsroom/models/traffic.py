"""What all calls to one server share, across runs: a pause, a limit on calls at once, and signs of life."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from weakref import WeakValueDictionary

from newsroom.background import after_fork
from newsroom.budget import POLL_SECONDS, Budget

MARK_SECONDS = 0.25


class Traffic:
    def __init__(self, mark: Path | None) -> None:
        """`mark` is a file whose time tells other processes when the server last sent anything."""
        self._mark, self._marked = mark, -math.inf
        self._heard = self._resumes = -math.inf
        self._changed = threading.Condition()
        self._waiting: list[float] = []
        self._running = 0
        self._at_once = math.inf

    @contextmanager
    def turn(self, began: float, budget: Budget) -> Iterator[None]:
        """Waits out the pause and waits for a free place. The call that `began` first goes first."""
        with self._changed:
            self._waiting.append(began)
        try:
            self._enter(began, budget)
        finally:
            with self._changed:
                self._waiting.remove(began)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def _enter(self, began: float, budget: Budget) -> None:
        waited_for = -math.inf
        while True:
            budget.check()
            with self._changed:
                resumes = self._resumes
                if resumes <= max(waited_for, time.monotonic()):
                    if self._running + 1 <= self._at_once and began == min(self._waiting):
                        self._running += 1
                        return
                    self._changed.wait(POLL_SECONDS)
                    continue
            budget.sleep(resumes - time.monotonic())
            waited_for = resumes

    @property
    def is_paused(self) -> bool:
        return self._resumes > time.monotonic()

    def pause(self, seconds: float) -> None:
        """Holds back every call that has not been sent."""
        with self._changed:
            self._resumes = max(self._resumes, time.monotonic() + seconds)

    def slow_down(self) -> None:
        """Allows half as many calls at once as are under way."""
        with self._changed:
            self._at_once = max(1, min(self._at_once, self._running // 2))

    def speed_up(self) -> None:
        """Allows one more call at once for each full round of calls that is answered."""
        with self._changed:
            self._at_once += 1 / self._at_once

    def note_progress(self) -> None:
        self._heard = now = time.monotonic()
        if self._mark and now - self._marked > MARK_SECONDS:
            self._marked = now
            with suppress(OSError):
                self._mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._mark.touch()

    @property
    def silence(self) -> float:
        """The seconds since the server sent anything to any call."""
        elsewhere = math.inf
        with suppress(OSError):
            elsewhere = abs(time.time() - self._mark.stat().st_mtime) if self._mark else math.inf
        return min(elsewhere, time.monotonic() - self._heard)


_servers: WeakValueDictionary[str, Traffic] = WeakValueDictionary()
after_fork(_servers.clear)


def traffic_at(address: str, folder: Path | None) -> Traffic:
    """Returns the server's one `Traffic`. With a `folder`, its signs of life reach other processes too."""
    mark = folder / f"model-{sha256(address.encode(errors='replace')).hexdigest()[:16]}" if folder else None
    return _servers.setdefault(address, Traffic(mark))
