"""The caller's own code inside a run: its listener, its signal to cancel and its search backend."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from newsroom.background import in_background
from newsroom.budget import POLL_SECONDS
from newsroom.errors import NewsroomError, SearchError, StoppedError
from newsroom.events import Emit, Event, ignore
from newsroom.ports import NewsSearch
from newsroom.records import Lead, Published, Query


class Caller:
    def __init__(self, on_event: Emit | None, cancel: threading.Event | None) -> None:
        self._on_event, self._cancel = on_event or ignore, cancel
        self._stop: Callable[[], None] = lambda: None
        self._fault: Exception | None = None

    def hear(self, event: Event) -> None:
        """A listener that raises stops the run. Its error is kept from the agents, who might absorb it."""
        try:
            if self._fault is None:
                self._on_event(event)
        except Exception as fault:
            self._fault = fault
        if self._gave_up:
            self._stop()

    def check(self) -> None:
        if self._gave_up:
            raise StoppedError("Stopped.")

    @contextmanager
    def attending(self, stop: Callable[[], None]) -> Iterator[None]:
        self._stop, over = stop, threading.Event()

        def watch() -> None:
            while not over.wait(POLL_SECONDS):
                if self._gave_up:
                    return stop()
            return None

        try:
            self.check()
            if self._cancel:
                in_background(watch)
            yield
        except StoppedError:
            if self._fault is None:
                raise
        finally:
            over.set()
        if self._fault:
            raise self._fault

    @property
    def _gave_up(self) -> bool:
        return self._fault is not None or (self._cancel is not None and self._cancel.is_set())


@dataclass(frozen=True)
class OwnSearch:
    """A caller's backend, held to the protocol. None stands for one that was not given again to `resume`."""

    backend: NewsSearch | None

    def find(self, query: Query) -> Sequence[Lead]:
        if self.backend is None:
            raise SearchError("This run had a search backend of its own.", hint="Pass it again as search=.")
        name = f"The search backend {type(self.backend).__name__}"
        try:
            leads = list(self.backend.find(query))
        except NewsroomError:
            raise
        except Exception as error:
            raise SearchError(f"{name} failed: {type(error).__name__}: {error}") from error
        if not all(map(_well_formed, leads)):
            raise SearchError(
                f"{name} returned something other than leads.",
                hint="Return newsroom.Lead records that hold strings, and dates as Published with a zone.",
            )
        return leads[: query.limit]


def _well_formed(lead: object) -> bool:
    if not isinstance(lead, Lead):
        return False
    when = lead.published
    dated = when is None or (isinstance(when, Published) and getattr(when.at, "tzinfo", None) is not None)
    return dated and all(isinstance(text, str) for text in (lead.url, lead.title, lead.snippet, lead.outlet))
