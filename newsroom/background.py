"""The one place that starts threads. All are daemons, so abandoned work holds no process open."""

import atexit
import os
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Coroutine, Hashable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import Context, copy_context
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

T = TypeVar("T")
Item = TypeVar("Item")

IDLE_SECONDS = 15.0
EXIT_SECONDS = 1.0


class _Threads:
    """Gives each job a thread at once: an idle one if there is one, else a new one."""

    def __init__(self) -> None:
        self.busy = 0
        self._idle = 0
        self._jobs: deque[Callable[[], object]] = deque()
        self._posted = threading.Condition()

    def run(self, job: Callable[[], object]) -> None:
        with self._posted:
            self._jobs.append(job)
            self.busy += 1
            if len(self._jobs) <= self._idle:
                return self._posted.notify()
        return threading.Thread(target=Context().run, args=[self._serve], daemon=True).start()

    def _serve(self) -> None:
        while job := self._next():
            job()
            # An idle thread must not keep its last job's results alive.
            del job
            with self._posted:
                self.busy -= 1

    def _next(self) -> Callable[[], object] | None:
        with self._posted:
            self._idle += 1
            self._posted.wait_for(lambda: self._jobs, IDLE_SECONDS)
            self._idle -= 1
            return self._jobs.popleft() if self._jobs else None


class _Timers:
    """Keeps every timer on one thread, which is let go when none is left."""

    def __init__(self) -> None:
        self._due: dict[Callable[[], None], float] = {}
        self._changed = threading.Condition()
        self._watched = False

    def add(self, seconds: float, work: Callable[[], None]) -> Callable[[], None]:
        job = partial(copy_context().run, work)
        with self._changed:
            self._due[job] = time.monotonic() + seconds
            self._changed.notify()
            if not self._watched:
                self._watched = True
                _threads.run(self._watch)
        return partial(self._remove, job)

    def _remove(self, job: Callable[[], None]) -> None:
        with self._changed:
            self._due.pop(job, None)
            self._changed.notify()

    def _watch(self) -> None:
        with self._changed:
            while self._due:
                job = min(self._due, key=self._due.__getitem__)
                if (left := self._due[job] - time.monotonic()) > 0:
                    self._changed.wait(left)
                else:
                    del self._due[job]
                    in_background(job)
            self._watched = False


class _EventLoop:
    """Starts one event loop on first use, and stops it before Python exits."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[AbstractEventLoop, threading.Thread] | None = None

    def get(self) -> "AbstractEventLoop":
        import asyncio

        with self._lock:
            if not self._running:
                loop = asyncio.new_event_loop()
                # In an empty context, so that it keeps nothing of the run that happened to start it.
                thread = threading.Thread(target=Context().run, args=[loop.run_forever], daemon=True)
                thread.start()
                self._running = loop, thread
            return self._running[0]

    def stop(self) -> None:
        """Ends its thread. One that Python ends at exit, inside compiled code, can abort the process."""
        if self._running:
            loop, thread = self._running
            loop.call_soon_threadsafe(loop.stop)
            thread.join(EXIT_SECONDS)


_threads, _timers, _loop = _Threads(), _Timers(), _EventLoop()


def _start_afresh() -> None:
    """Forgets the parent's threads, which a forked process does not have."""
    global _threads, _timers, _loop
    _threads, _timers, _loop = _Threads(), _Timers(), _EventLoop()


def after_fork(reset: Callable[[], None]) -> None:
    """Has `reset` called in each forked process, where the system can fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)


after_fork(_start_afresh)
atexit.register(lambda: _loop.stop())


def still_working() -> bool:
    """Returns whether any work in the background is unfinished."""
    return _threads.busy > 0


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_background(work: Callable[[], T]) -> Future[T]:
    return start_each(lambda _: work(), [None])[0]


def start_each(
    work: Callable[[Item], T], items: Iterable[Item], *, at_once: int | None = None
) -> list[Future[T]]:
    """A future for each item, begun in order. Cancelling one that has not begun skips it."""
    waiting: deque[tuple[Item, Future[T]]] = deque((item, Future()) for item in items)
    futures = [future for _, future in waiting]

    def serve() -> None:
        with suppress(IndexError):
            while True:
                item, future = waiting.popleft()
                if future.set_running_or_notify_cancel():
                    settle(future, partial(work, item))

    for _ in futures[:at_once]:
        _threads.run(partial(copy_context().run, serve))
    return futures


def side_by_side(work: Callable[[Item], T], items: Iterable[Item], *, at_once: int | None = None) -> list[T]:
    """The results in order. The first failure is raised, and what has not begun by then is skipped."""
    futures = start_each(work, items, at_once=at_once)
    try:
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def after(seconds: float, work: Callable[[], None]) -> Callable[[], None]:
    """Does the work after so many seconds, and returns the function that calls it off."""
    return _timers.add(seconds, work)


def cancellable(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Runs it on a shared event loop. Unlike a thread, it ends when its future is cancelled."""
    import asyncio

    return asyncio.run_coroutine_threadsafe(work, _loop.get())


def settle(future: Future[T], work: Callable[[], T]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


class Once(Generic[T]):
    """An outcome, even a failure, is shared while it is being worked out and for `seconds` after."""

    def __init__(self, *, seconds: float = 0.0) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._outcomes: dict[Hashable, Future[T]] = {}
        self._expiry: OrderedDict[Hashable, float] = OrderedDict()

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        ours: Future[T] = Future()
        with self._lock:
            while self._expiry and next(iter(self._expiry.values())) <= time.monotonic():
                del self._outcomes[self._expiry.popitem(last=False)[0]]
            outcome = self._outcomes.setdefault(key, ours)
        if outcome is ours:
            settle(ours, work)
            with self._lock:
                self._expiry[key] = time.monotonic() + self._seconds
        return outcome.result()
