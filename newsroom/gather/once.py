"""Work that several threads may ask for at once, and that is done for the first of them only."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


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
            try:
                ours.set_result(work())
            except BaseException as error:
                ours.set_exception(error)
            with self._lock:
                self._expiry[key] = time.monotonic() + self._seconds
        return outcome.result()
