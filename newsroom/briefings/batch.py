"""Runs briefings side by side, over one view of the web."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from newsroom.api.run import STOP_SECONDS
from newsroom.archive.cache import PageCache
from newsroom.archive.store import Archive
from newsroom.background import start_each
from newsroom.briefings.definition import Briefing, read_briefing, refuse_shared_files, writers_by_file
from newsroom.briefings.run import BatchOptions, BriefingResult, BriefingRun, SharedResources
from newsroom.config import Config, Table
from newsroom.errors import StoppedError, UsageError
from newsroom.events import Emit, Event
from newsroom.gather.web import Web
from newsroom.models.roles import providers_by_role
from newsroom.options import Order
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
        options: BatchOptions,
        on_event: Emit,
        reader: Reader,
        *,
        read_all: bool,
    ) -> None:
        """`reader` gets the editions of the briefings that print, or with `read_all` of every one."""
        self._tables = chosen_tables(config, names)
        self._writers = writers_by_file(config.section("briefing"))
        settings = _settings(config.path)
        _vet(options, settings)
        if options.max_tokens:
            options = replace(options, max_tokens=max(1, options.max_tokens // len(self._tables)))
        archive = cache(lambda: Archive(settings.data_dir, secrets=settings.secrets))
        self._shared = SharedResources(
            settings, Web(settings, PageCache(settings.cache_dir)), archive, options
        )
        self._on_event, self._reader, self._read_all = on_event, reader, read_all
        self._working: set[BriefingRun] = set()
        self._lock = threading.RLock()
        self._stopped = threading.Event()

    def run(self, on_report: Callable[[BriefingResult], None] = lambda report: None) -> list[BriefingResult]:
        """The reports, in the order asked for. `on_report` gets each as soon as it is ready."""
        runs = start_each(partial(self._work, on_report), self._tables, at_once=AT_ONCE)
        try:
            wait(runs)
        except KeyboardInterrupt:
            self.stop()
            wait(runs, timeout=STOP_SECONDS)
            raise
        return [run.result() for run in runs]

    def stop(self) -> None:
        """From any thread. A message that is on its way is seen through; the rest stays owed."""
        self._stopped.set()
        for run in list(self._working):
            run.stop()

    def _work(self, on_report: Callable[[BriefingResult], None], table: Table) -> BriefingResult:
        if self._stopped.is_set():
            raise StoppedError("Interrupted.")
        try:
            result = self._run_one(table)
        except UsageError as mistake:
            result = BriefingResult(table.name, errors=[mistake], misconfigured=True)
        with self._lock:
            on_report(result)
        return result

    def _run_one(self, table: Table) -> BriefingResult:
        briefing = read_briefing(table, self._shared.settings)
        refuse_shared_files(table, self._writers)
        reads = briefing.prints or self._read_all
        run = BriefingRun(
            briefing,
            self._shared,
            partial(self._emit, table.name),
            partial(self._read, briefing) if reads else None,
        )
        self._working.add(run)
        if self._stopped.is_set():
            run.stop()
        try:
            return run.work()
        finally:
            self._working.discard(run)

    def _emit(self, name: str, event: Event) -> None:
        named = len(self._tables) > 1 or event.kind == "warning"
        with self._lock:
            self._on_event(replace(event, text=f"{name}: {event.text}") if named else event)

    def _read(self, briefing: Briefing, edition: Edition) -> None:
        with self._lock:
            self._reader(briefing, edition)


def _vet(options: BatchOptions, settings: Settings) -> None:
    """A mistyped option is bad usage, not a failure that every destination should hear of."""
    Order(max_tokens=options.max_tokens, deadline=options.deadline)
    if options.model:
        providers_by_role(options.model, settings)


def _settings(config: Path) -> Settings:
    """Nothing may depend on the working folder, which is another under cron."""
    settings = Settings.load(beside=config)
    if not settings.get("NEWSROOM_PROMPTS"):
        return settings
    return replace(
        settings, values={**settings.values, "NEWSROOM_PROMPTS": str(config.parent / settings.prompts_dir)}
    )
