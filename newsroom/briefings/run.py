"""One briefing, once: send what is owed, write what is new, book it, and deliver it."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from newsroom.api.checkpoint_file import CheckpointFile
from newsroom.api.run import Run
from newsroom.archive.identity import BriefingIdentity
from newsroom.archive.ledger import Ledger
from newsroom.archive.locks import exclusive
from newsroom.archive.packing import scrub, scrubbed
from newsroom.archive.store import Archive
from newsroom.briefings.definition import Briefing
from newsroom.briefings.destinations import Destination, files, keys, services, to_reader
from newsroom.briefings.memory import BriefingMemory, only_seen, to_remember
from newsroom.briefings.notices import all_clear, announce, announce_failure
from newsroom.briefings.outbox import Outbox
from newsroom.briefings.period import reaching_back
from newsroom.errors import LimitError, NewsroomError, NoNewsError, StoppedError, UsageError
from newsroom.events import Emit, Event
from newsroom.gather.web import Web
from newsroom.options import RANGES, Order, deadline_seconds
from newsroom.records import Edition
from newsroom.research.plan import NothingNewError
from newsroom.settings import Settings

RESUMED_WITHIN = timedelta(hours=6)
AGENT = "briefing"


@dataclass(frozen=True)
class BatchOptions:
    """What the caller asks of every briefing in one command."""

    dry_run: bool = False
    model: str | None = None
    max_tokens: int | None = None
    deadline: float | None = None
    """In seconds, for the whole command."""
    now: datetime | None = None
    resume: str = ""
    """A run to go on with, however old."""
    one_edition: bool = False
    """The reader can take only one, so an edition that it is owed ends the run."""

    @classmethod
    def of(cls, given: Mapping[str, Any], **more: Any) -> "BatchOptions":
        return cls(**{**given, "deadline": deadline_seconds(given.get("deadline"))}, **more)


@dataclass(frozen=True)
class SharedResources:
    """What the briefings of one command share."""

    settings: Settings
    web: Web
    archive: Callable[[], Archive]
    options: BatchOptions
    opened: float = field(default_factory=time.monotonic)


@dataclass
class BriefingResult:
    name: str
    editions: list[Edition] = field(default_factory=list)
    """Those delivered now, oldest first. In a dry run, the one that would be."""
    errors: list[NewsroomError] = field(default_factory=list)
    misconfigured: bool = False
    """Its table has a mistake, so it never started."""
    all_clear: str = ""
    """The words to print, if it prints and was asked to say when there is nothing new."""


class BriefingRun:
    def __init__(
        self,
        briefing: Briefing,
        shared: SharedResources,
        on_event: Emit,
        reader: Callable[[Edition], None] | None,
    ) -> None:
        self._briefing, self._shared, self._on_event, self._reader = briefing, shared, on_event, reader
        self._options = shared.options
        self._now = self._options.now or datetime.now(UTC).replace(microsecond=0)
        self._report = BriefingResult(briefing.name)
        self._stopped = threading.Event()
        self._run: Run | None = None
        self._ledger: Ledger | None = None

    def work(self) -> BriefingResult:
        """Failures are in the report. A bug is raised, after the services have heard of it."""
        senders = services(self._briefing)
        try:
            if self._options.dry_run:
                self._dry_run()
            else:
                with self._alone() as alone:
                    if alone:
                        self._publish(senders)
                    else:
                        self._emit(Event("done", AGENT, "Another process is running this briefing."))
        except StoppedError as error:
            self._report.errors.append(error)
        except NewsroomError as error:
            self._fail(error, senders)
        except Exception as bug:
            self._fail(NewsroomError(f"newsroom met a bug: {type(bug).__name__}. See its stderr."), senders)
            raise
        return self._report

    def stop(self) -> None:
        self._stopped.set()
        if self._run:
            self._run.stop()

    def _dry_run(self) -> None:
        archive, ledger = self._open()
        memory = BriefingMemory(ledger.memory(), self._now)
        with suppress(NoNewsError):
            edition = self._new_run(archive, ledger, memory, None).execute().edition
            edition = scrubbed(self._briefing.dressed(edition), archive.secrets)
            self._report.editions.append(edition)
            if self._reader:
                self._reader(edition)

    def _publish(self, senders: list[Destination]) -> None:
        archive, ledger = self._open()
        ledger.open_run(self._now)
        # Those on this machine come first, so that a slow service does not hold them up.
        destinations = files(self._briefing, archive, ledger) + senders
        if self._reader and self._options.one_edition:
            # A caller gets its edition only when the call returns, so a stop must find that still owed.
            destinations.append(to_reader(self._reader, backlog=1))
        elif self._reader:
            destinations.insert(0, to_reader(self._reader))
        outbox = Outbox(destinations, archive, ledger, self._emit, check=self._check)
        try:
            outbox.catch_up(self._now)
            if self._options.one_edition and outbox.handed:
                return
            outbox.probe()
            memory = BriefingMemory(ledger.memory(), self._now)
            if edition_id := self._write(archive, ledger, memory, outbox.keys):
                outbox.deliver(edition_id)
            elif self._briefing.all_clear and not outbox.handed and not outbox.failures:
                text = all_clear(self._briefing.name)
                if self._briefing.prints and self._briefing.format != "json":
                    self._report.all_clear = text
                self._report.errors += announce(senders, text, text)
            ledger.succeed(seen=memory.seen_again, now=self._now)
        finally:
            self._report.editions += outbox.handed
            self._report.errors += outbox.failures.values()

    def _write(
        self, archive: Archive, ledger: Ledger, memory: BriefingMemory, owed_to: list[str]
    ) -> str | None:
        """The id of the new edition, which is now in the archive and owed. None if nothing is new."""
        run = self._new_run(archive, ledger, memory, self._unfinished(archive, ledger))
        start = self._briefing.order.window(self._now).start or self._now
        ledger.begin(run.id, self._fingerprint, start=start)
        try:
            outcome = run.execute()
        except NoNewsError as error:
            if isinstance(error, NothingNewError):
                ledger.pass_over(only_seen(error.seen, self._now))
            self._emit(Event("done", AGENT, "Nothing new."))
            return None
        edition = self._briefing.dressed(outcome.edition)
        ledger.publish(edition, to_remember(outcome), owed_to)
        run.finish()
        if edition.status == "partial":
            self._emit(Event("warning", AGENT, " ".join([f"{edition.id} falls short.", *edition.gaps[:1]])))
        return edition.id

    def _new_run(self, archive: Archive, ledger: Ledger, memory: BriefingMemory, run_id: str | None) -> Run:
        self._run = Run(
            self._bounded(reaching_back(self._briefing.order, ledger, self._now)),
            settings=self._shared.settings,
            on_event=self._emit,
            web=self._shared.web,
            archive=archive,
            briefing=self._briefing.name,
            only_new=memory.only_new,
            told=memory.told,
            last_run=ledger.last_run,
            remember=not self._options.dry_run,
            now=self._now,
            run_id=run_id,
        )
        self._check()
        return self._run

    def _bounded(self, order: Order) -> Order:
        options, deadline = self._options, order.deadline
        if options.deadline is not None:
            deadline = round(options.deadline - (time.monotonic() - self._shared.opened), 1)
            if deadline < RANGES["deadline"][0]:
                raise LimitError(
                    f"The deadline of {options.deadline:g} s passed before its turn.",
                    hint="Raise --deadline.",
                )
        return replace(
            order,
            model=options.model or order.model,
            max_tokens=options.max_tokens or order.max_tokens,
            deadline=deadline,
        )

    def _unfinished(self, archive: Archive, ledger: Ledger) -> str | None:
        """The run to go on with. One that is too old, or was for other news, is closed."""
        run_id, fingerprint = ledger.latest_run()
        try:
            record = archive.run(run_id)
        except UsageError:
            return None
        if record.status == "finished":
            return None
        checkpoint = CheckpointFile(self._shared.settings, run_id)
        wanted = run_id == self._options.resume or abs(self._now - record.at) < RESUMED_WITHIN
        if wanted and fingerprint == self._fingerprint and checkpoint.exists:
            self._emit(Event("work", AGENT, f"Going on with {run_id}."))
            return run_id
        archive.end_run(run_id, "finished", [], error=record.error or "Interrupted.")
        checkpoint.remove()
        return None

    @property
    def _fingerprint(self) -> str:
        """Of what is asked for. The model and the limits may change, as that is how a failure is mended."""
        asked = replace(self._briefing.order, model=None, max_tokens=None, deadline=None, recursion_limit=1)
        return _digest(scrub(repr(asked), self._shared.settings.secrets))

    def _open(self) -> tuple[Archive, Ledger]:
        archive = self._shared.archive()
        briefing = self._briefing
        order = scrubbed(briefing.order, archive.secrets)
        identity = BriefingIdentity(
            briefing.name, briefing.config, (order.topics, order.sources), keys(briefing)
        )
        self._ledger = Ledger(archive, identity)
        return archive, self._ledger

    @contextmanager
    def _alone(self) -> Iterator[bool]:
        identity = f"{self._briefing.name.casefold()} {self._briefing.config.resolve()}"
        with exclusive(self._shared.settings.data_dir / "locks" / f"{_digest(identity)}.lock") as ours:
            yield ours

    def _fail(self, error: NewsroomError, senders: list[Destination]) -> None:
        error.message = scrub(error.message, self._shared.settings.secrets)
        error.hint = scrub(error.hint, self._shared.settings.secrets)
        error.args = (error.message,)
        self._report.errors.insert(0, error)
        if not self._options.dry_run:
            self._report.errors += announce_failure(
                senders, self._briefing.name, error, self._ledger, self._now
            )

    def _check(self) -> None:
        if self._stopped.is_set():
            raise StoppedError("Interrupted.")

    def _emit(self, event: Event) -> None:
        seconds = round(time.monotonic() - self._shared.opened, 2)
        self._on_event(replace(event, text=scrub(event.text, self._shared.settings.secrets), seconds=seconds))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
