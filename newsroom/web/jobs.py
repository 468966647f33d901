"""Takes visitors' requests. Whoever started the server chose the sources, search and model; they cannot."""

import logging
import re
import threading
from collections import OrderedDict
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from newsroom.api.run import STOP_SECONDS, Run
from newsroom.archive.store import Archive, Summary
from newsroom.background import in_background
from newsroom.checking.drafts import draft_links
from newsroom.errors import ArchiveError, NewsroomError, UsageError
from newsroom.events import Event
from newsroom.gather.documents import Unreadable
from newsroom.gather.files import locate
from newsroom.gather.search import services_of
from newsroom.options import OWN_SEARCH, Order
from newsroom.records import Edition
from newsroom.settings import Settings
from newsroom.text import redact

Workflow: TypeAlias = Literal["write", "ask", "feature"]

MOST_RUNS = 4
RECENT_EDITIONS = 50
_ADDRESS = re.compile(r"://|\bfile:/", re.IGNORECASE)


@dataclass(frozen=True)
class WebJob:
    run: Run
    events: list[Event]
    """It grows as the run works."""
    edition: Future[Edition]
    """If it fails, it is with a `NewsroomError`."""


class JobManager:
    def __init__(self, standing: Order) -> None:
        """Fails now, as a run would later, if the model, the search or a source cannot be had."""
        self.settings = Settings.load()
        for source in standing.sources:
            if isinstance(found := locate(source), Unreadable):
                raise UsageError(f"Cannot use --source {source}: {found.reason}.")
        trial = Run(standing, settings=self.settings)
        self.standing, self.writer = trial.order, trial.context.models.writer
        self._lock = threading.Lock()
        self._jobs: dict[str, WebJob] = {}
        self._recent: OrderedDict[str, Edition] = OrderedDict()
        """So that downloads and follow-ups work even where the archive cannot be written."""

    @property
    def services(self) -> tuple[str, ...]:
        return services_of(self.standing, self.settings)

    def write(
        self,
        visitor: str,
        request: str,
        piece: Workflow = "write",
        *,
        since: str | None = None,
        stories: int | None = None,
        words: int | None = None,
    ) -> WebJob:
        order = replace(
            self.standing, request=request, workflow=piece, since=since, stories=stories, words=words
        )
        return self._start(visitor, order)

    def follow_up(self, visitor: str, question: str, edition_id: str) -> WebJob:
        edition = self.edition(edition_id)
        # An edition that was made without a search may be private, and so may any question about it.
        search = self.standing.search if self._was_searched_for(edition) else "none"
        return self._start(
            visitor, replace(self.standing, request=question, workflow="ask", search=search), edition
        )

    def _was_searched_for(self, edition: Edition) -> bool:
        try:
            order = self._archive.run(edition.id).order
        except NewsroomError:
            return edition.id in self._recent and self.standing.searches
        # A caller's own search may be over private pages.
        return order.searches and order.search != OWN_SEARCH

    def stop(self, visitor: str) -> None:
        if job := self._jobs.get(visitor):
            job.run.stop()

    def close(self) -> None:
        with self._lock:
            jobs = list(self._jobs.values())
        for job in jobs:
            job.run.stop()
        wait([job.edition for job in jobs], timeout=STOP_SECONDS)

    def edition(self, edition_id: str) -> Edition:
        return self._recent.get(edition_id) or self._archive.edition(edition_id)

    def history(self, query: str, *, limit: int) -> list[Summary]:
        return self._archive.history(query, limit=limit)

    @cached_property
    def _archive(self) -> Archive:
        return Archive(self.settings.data_dir, secrets=self.settings.secrets)

    def _start(self, visitor: str, order: Order, about: Edition | None = None) -> WebJob:
        # A run lets its agents open the addresses in its request.
        if _ADDRESS.search(order.request) or draft_links(order.request):
            raise UsageError(
                "This page does not open addresses that are typed into it.",
                hint="Name the subject, or start `newsroom serve` with --source.",
            )
        archive = None
        # The run will try again, and warn that its edition is not kept.
        with suppress(ArchiveError):
            archive = self._archive
        events: list[Event] = []
        run = Run(order, settings=self.settings, on_event=events.append, archive=archive, about=about)
        with self._lock:
            self._jobs = {name: job for name, job in self._jobs.items() if not job.edition.done()}
            if visitor in self._jobs:
                raise UsageError("Your last request is still being worked on.", hint="Wait, or stop it.")
            if len(self._jobs) >= MOST_RUNS:
                raise UsageError(f"{MOST_RUNS} runs are under way.", hint="Try again when one has finished.")
            job = self._jobs[visitor] = WebJob(run, events, in_background(lambda: self._execute(run)))
        return job

    def _execute(self, run: Run) -> Edition:
        try:
            edition = run.execute().edition
        except NewsroomError as error:
            error.hint = redact(error.hint, self.settings.secrets)
            raise
        except Exception as bug:
            logging.getLogger(__name__).exception("The run %s met a bug.", run.id)
            raise NewsroomError(
                f"newsroom met a bug: {type(bug).__name__}.", hint="The server's stderr has more."
            ) from None
        with self._lock:
            self._recent[edition.id] = edition
            if len(self._recent) > RECENT_EDITIONS:
                self._recent.popitem(last=False)
        return edition
