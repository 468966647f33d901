"""Runs briefings side by side, over one view of the web."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from newsroom.api.run import STOP_SECONDS
from newsroom.archive.cache import PageCache
from newsroom.archive.store import Archive
from newsroom.briefings.saved import Briefing, read_briefing
from newsroom.briefings.shift import Office, Report, Shift, Terms
from newsroom.config import Config, Table
from newsroom.errors import StoppedError, UsageError
from newsroom.events import Emit, Event
from newsroom.gather.web import Web
from newsroom.limits import in_background
from newsroom.models.staff import providers_by_role
from newsroom.orders import Order
from newsroom.records import Edition
from newsroom.settings import Settings

AT_ONCE = 10

Reader = Callable[[Briefing, Edition], None]


def chosen_tables(config: Config, names: Sequence[str]) -> list[Table]:
    """With no names, all of them."""
    tables = [config.table("briefing", name) for name in names] or config.section("briefing")
    if not tables:
        raise UsageError(f"There is no briefing in {config.path}.", hint="Add a [briefing.NAME] table.")
    return list({table.name: table for table in tables}.values())


class Batch:
    def __init__(
        self,
        config: Config,
        names: Sequence[str],
        terms: Terms,
        on_event: Emit,
        reader: Reader,
        *,
        read_all: bool,
    ) -> None:
        """`reader` gets the editions of the briefings that print, or with `read_all` of every one."""
        self._tables = chosen_tables(config, names)
        settings = _settings(config.path)
        _vet(terms, settings)
        if terms.max_tokens:
            terms = replace(terms, max_tokens=max(1, terms.max_tokens // len(self._tables)))
        archive = cache(lambda: Archive(settings.data_dir, secrets=settings.secrets))
        self._office = Office(settings, Web(settings, PageCache(settings.cache_dir)), archive, terms)
        self._on_event, self._reader, self._read_all = on_event, reader, read_all
        self._waiting = deque(self._tables)
        self._working: set[Shift] = set()
        self._reports: dict[str, Report] = {}
        self._bugs: list[Exception] = []
        self._lock = threading.RLock()
        self._stopped = threading.Event()

    def run(self, on_report: Callable[[Report], None] = lambda report: None) -> list[Report]:
        """The reports, in the order asked for. `on_report` gets each as soon as it is ready."""
        workers = [in_background(partial(self._work, on_report)) for _ in self._tables[:AT_ONCE]]
        try:
            wait(workers)
        except KeyboardInterrupt:
            self.stop()
            wait(workers, timeout=STOP_SECONDS)
            raise
        for worker in workers:
            worker.result()
        for bug in self._bugs:
            raise bug
        if self._waiting:
            raise StoppedError("Interrupted.")
        return [self._reports[table.name] for table in self._tables]

    def stop(self) -> None:
        """From any thread. A message that is on its way is seen through; the rest stays owed."""
        self._stopped.set()
        for shift in list(self._working):
            shift.stop()

    def _work(self, on_report: Callable[[Report], None]) -> None:
        while not self._stopped.is_set() and (table := self._next()):
            try:
                report = self._shift(table)
            except UsageError as mistake:
                report = Report(table.name, errors=[mistake], misconfigured=True)
            except Exception as bug:
                self._bugs.append(bug)
                continue
            with self._lock:
                self._reports[table.name] = report
                on_report(report)

    def _next(self) -> Table | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

    def _shift(self, table: Table) -> Report:
        briefing = read_briefing(table, self._office.settings)
        reads = briefing.prints or self._read_all
        shift = Shift(
            briefing,
            self._office,
            partial(self._emit, table.name),
            partial(self._read, briefing) if reads else None,
        )
        self._working.add(shift)
        if self._stopped.is_set():
            shift.stop()
        try:
            return shift.work()
        finally:
            self._working.discard(shift)

    def _emit(self, name: str, event: Event) -> None:
        named = len(self._tables) > 1 or event.kind == "warning"
        with self._lock:
            self._on_event(replace(event, text=f"{name}: {event.text}") if named else event)

    def _read(self, briefing: Briefing, edition: Edition) -> None:
        with self._lock:
            self._reader(briefing, edition)


def _vet(terms: Terms, settings: Settings) -> None:
    """A mistyped option is bad usage, not a failure that every destination should hear of."""
    Order(max_tokens=terms.max_tokens, deadline=terms.deadline)
    if terms.model:
        providers_by_role(terms.model, settings)


def _settings(config: Path) -> Settings:
    """Nothing may depend on the working folder, which is another under cron."""
    settings = Settings.load(beside=config)
    if not settings.get("NEWSROOM_PROMPTS"):
        return settings
    return replace(
        settings, values={**settings.values, "NEWSROOM_PROMPTS": str(config.parent / settings.prompts_dir)}
    )
