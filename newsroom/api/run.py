"""One run: its parts wired together, its graph executed, and its record kept."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from newsroom.agents.context import RunContext
from newsroom.agents.outcome import Outcome
from newsroom.api.caller import OwnSearch
from newsroom.api.checkpoint_file import CheckpointFile
from newsroom.api.event_log import EventLog
from newsroom.archive.cache import PageCache
from newsroom.archive.store import Archive
from newsroom.background import in_background
from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.errors import ArchiveError, ModelError, NewsroomError, NoNewsError, StoppedError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.gather.addresses import web_address
from newsroom.gather.gatherer import Gatherer
from newsroom.gather.screening import Screen
from newsroom.gather.search import search_service, services_of
from newsroom.gather.web import Web
from newsroom.language.codes import language_code
from newsroom.models.prompts import read_text
from newsroom.models.roles import Models, providers_by_role
from newsroom.options import OWN_SEARCH, STYLES, Decision, Order
from newsroom.ports import NewsSearch
from newsroom.publish.own_wording import is_own_edition
from newsroom.records import Edition, Told
from newsroom.research.assignment import assign
from newsroom.research.questions import first_look
from newsroom.research.request import read_request
from newsroom.research.service import NoveltyFilter, Research
from newsroom.settings import KNOWN_NAMES, Settings
from newsroom.text import likely, redact
from newsroom.writing.assembly import without_stories

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

T = TypeVar("T")

DEADLINE_SECONDS = 600
LOCAL_DEADLINE_SECONDS = 3_600
MAX_TOKENS = 200_000
FEATURE_FACTOR = 3
MOST_STYLE_CHARACTERS = 4_000
STOP_SECONDS = 2


class Run:
    """Making one checks everything that can be known without the network, and costs nothing."""

    def __init__(
        self,
        order: Order,
        *,
        settings: Settings | None = None,
        on_event: Emit = ignore,
        web: Web | None = None,
        archive: Archive | None = None,
        briefing: str = "",
        only_new: NoveltyFilter | None = None,
        told: Sequence[Told] = (),
        last_run: datetime | None = None,
        remember: bool = True,
        now: datetime | None = None,
        run_id: str | None = None,
        chat_model: "BaseChatModel | None" = None,
        search: NewsSearch | None = None,
        watch_search: Callable[[NewsSearch], NewsSearch] | None = None,
        about: Edition | None = None,
    ) -> None:
        """Give `run_id` to go on from that run's checkpoint."""
        self.settings = settings = settings or Settings.load()
        if (
            search is None
            and order.searches
            and order.search != OWN_SEARCH
            and not services_of(order, settings)
        ):
            order = replace(order, search="none")
        self.order = order = _settled(order)
        self.now = now or datetime.now(UTC).replace(microsecond=0)
        self.id = run_id or f"{self.now.astimezone():%Y%m%d}-{secrets.token_hex(4)}"
        self._archive, self._briefing, self._remember = archive, briefing, remember
        self.archived = False
        """Whether `execute` has put its edition in the archive."""
        self._checkpoint, self._resumed = CheckpointFile(settings, self.id), run_id is not None

        providers = {} if order.workflow == "wire" else providers_by_role(chat_model or order.model, settings)
        factor = FEATURE_FACTOR if order.workflow == "feature" else 1
        slow = any(provider.local for provider in providers.values())
        self.budget = budget = Budget(
            seconds=order.deadline or factor * (LOCAL_DEADLINE_SECONDS if slow else DEADLINE_SECONDS),
            tokens=order.max_tokens or factor * max(MAX_TOKENS, 50 * (order.words or 0)),
        )
        self.emit = emit = EventLog(on_event, budget, settings.secrets)
        if note := settings.working_file_note:
            emit(Event("work", "newsroom", note))
        for name in settings.unknown_names:
            emit(Event("warning", "newsroom", f"There is no setting {name}. {likely(name, KNOWN_NAMES)}"))

        if search is None and order.search == OWN_SEARCH:
            search = OwnSearch(None)
        elif search is None and order.searches:
            search = search_service(services_of(order, settings), settings, emit)
        if search and watch_search:
            search = watch_search(search)
        web = web or Web(settings, PageCache(settings.cache_dir))
        # A draft may be about an advertisement, or drawn from an edition, so `check` takes any source.
        screen = None if order.workflow == "check" else Screen(is_own_edition)
        gatherer = Gatherer(web, search, budget, emit, now=self.now, screen=screen, last_run=last_run)
        if "http" in order.request.lower():
            # Reading Markdown takes an import that the first search should not wait for.
            from newsroom.checking.drafts import draft_links

            gatherer.allow(draft_links(order.request))
        self.order = order = replace(order, request=redact(order.request, settings.secrets))
        models = Models(providers, settings, budget, emit)
        judge = models.model("checker")
        layer = order.checker or Order.of(checker=settings.get("NEWSROOM_CHECKER") or None).checker
        if (
            order.workflow != "check"
            and models.model("correspondent" if order.workflow == "ask" else "editor") is None
        ):
            # Excerpts are their own evidence.
            layer = "rules"
        elif order.workflow != "check" and judge is None:
            layer = layer or "rules"
        checker = Checker(layer, judge=judge, settings=settings, emit=emit, budget=budget)
        self.context = RunContext(
            run_id=self.id,
            now=self.now,
            budget=budget,
            emit=emit,
            models=models,
            checker=checker,
            house_style=_house_style(order.style),
            settings=settings,
            research=Research(order, self.now, gatherer, budget, emit, only_new, told),
            about=about,
        )

    def stop(self) -> None:
        self.budget.stop()

    def stopped(self) -> StoppedError:
        return StoppedError("Interrupted.", hint=self._way_back)

    def vet(self, decision: Decision, draft: Edition) -> None:
        """Refuse a decision that cannot be carried out, while the draft is still safe."""
        count = len(draft.stories)
        if any(not 1 <= number <= count for number in decision.stories):
            raise UsageError(f"The draft's stories are numbered from 1 to {count}.")
        if decision.action == "drop" and len(set(decision.stories)) in (0, count):
            raise UsageError("Name the stories to drop, and leave at least one.")
        if decision.action == "note":
            self.context.models.require("editor", purpose="A note to the editor")
            if not self._checkpoint.exists:
                raise UsageError(
                    f"The draft {self.id} is too old to go back to the editor.",
                    hint=f"Approve it or drop stories, or revise it with `newsroom chat {self.id}`.",
                )
            if not decision.note.strip():
                raise UsageError("The note is empty.")

    def execute(self, decision: Decision | None = None) -> Outcome:
        """A briefing saves its own edition, with its memory, and then calls `finish`."""
        with self.supervised():
            draft = (
                self._archive_now().edition(self.id)
                if self._resumed and (decision or self._is_paused())
                else None
            )
            if draft and decision:
                self.vet(decision, draft)
            # Without a checkpoint of this version, the archive's draft is all that there is.
            archived = draft if not self._checkpoint.exists else None
            if not archived:
                self._head_start()
            self._keep(
                lambda archive: self._checkpoint.remove_others(
                    before=archive.start_run(
                        self.id, self.order, at=self.now, briefing=self._briefing, about=self.context.about
                    )
                )
            )
            try:
                outcome = (
                    self._decided(archived, decision)
                    if archived
                    else self.interruptibly(lambda: self._run_graph(decision))
                )
            except (NoNewsError, UsageError) as error:
                self._end("finished" if isinstance(error, NoNewsError) else "failed", error)
                if isinstance(error, NoNewsError):
                    self._checkpoint.remove()
                raise
            except (NewsroomError, KeyboardInterrupt) as error:
                self._end("failed", error)
                if isinstance(error, ModelError | StoppedError):
                    error.hint = f"{error.hint} {self._way_back}".strip()
                elif isinstance(error, NewsroomError) and not isinstance(error, ArchiveError):
                    self._checkpoint.remove()
                raise
            edition = outcome.edition if archived else replace(outcome.edition, usage=self.budget.usage)
            self.emit.sign_off()
            if not self._briefing:
                self._keep(lambda archive: archive.save(edition, about=self.context.about))
                self.archived = self._remember
                if edition.status == "draft":
                    self._end("paused")
                else:
                    self.finish()
        return replace(outcome, edition=edition)

    def _is_paused(self) -> bool:
        return any(
            record.id == self.id and record.status == "paused" for record in self._archive_now().unfinished()
        )

    def _decided(self, draft: Edition, decision: Decision | None) -> Outcome:
        edition = without_stories(draft, decision.stories if decision else ())
        waits = decision is None or (decision.action == "drop" and self.order.review)
        return Outcome(replace(edition, status="draft") if waits else edition)

    def _archive_now(self) -> Archive:
        self._archive = self._archive or Archive(self.settings.data_dir, secrets=self.settings.secrets)
        return self._archive

    def finish(self) -> None:
        self._end("finished")
        self._checkpoint.remove()

    @contextmanager
    def supervised(self) -> Iterator[None]:
        """Whatever happens inside, no work outlives it and no error carries a secret."""
        try:
            yield
        except NewsroomError as error:
            error.message = redact(error.message, self.settings.secrets)
            error.args = (error.message,)
            raise
        finally:
            self.stop()
            self.context.gatherer.close()
            self.emit.close()

    def interruptibly(self, work: Callable[[], T]) -> T:
        """Work on another thread, so that Ctrl-C on this one can tell every agent to stop."""
        future = in_background(work)
        try:
            return future.result()
        except KeyboardInterrupt:
            self.stop()
            wait([future], timeout=STOP_SECONDS)
            raise

    @property
    def _way_back(self) -> str:
        return f"`newsroom resume {self.id}` goes on from here." if self._checkpoint.exists else ""

    def _head_start(self) -> None:
        """The first search leaves before the graph's heavy imports, which then load while we wait."""
        order, context, fresh = self.order, self.context, not self._checkpoint.exists
        if order.workflow == "ask":
            if not any(map(str.isalnum, order.request)):
                raise UsageError("The question has no words.")
            if fresh:
                first_look(context.research, context.about)
            return
        assignment = assign(order, read_request(order.request), self.now)
        if order.workflow == "feature":
            context.models.require("editor", purpose="A feature")
        if not assignment.topic and not order.sources:
            raise UsageError("The request names no topic.", hint='Try: newsroom write "SpaceX".')
        if fresh:
            context.say("work", "correspondent", f"Looking for news of {assignment.topic or 'the sources'}")
            is_planned = order.workflow == "write" and context.capable("correspondent")
            (context.research.first_reading if is_planned else context.research.start)(assignment)

    def _run_graph(self, decision: Decision | None) -> Outcome:
        from newsroom.agents.runner import run_workflow

        self.context.models.warm()
        in_background(self.context.checker.warm)
        with ExitStack() as stack:
            path = None
            try:
                path = stack.enter_context(self._checkpoint.held()) if self._remember else None
            except ArchiveError as error:
                self._forget(error)
            return run_workflow(self.context, path, decision)

    def _end(
        self, status: Literal["finished", "failed", "paused"], error: BaseException | None = None
    ) -> None:
        said = redact(str(error or ""), self.settings.secrets)
        self._keep(lambda archive: archive.end_run(self.id, status, self.emit.drain(), error=said))

    def _keep(self, record: Callable[[Archive], None]) -> None:
        if self._remember:
            try:
                record(self._archive_now())
            except ArchiveError as error:
                self._forget(error)

    def _forget(self, error: ArchiveError) -> None:
        """An edition is worth having without its record. A briefing or a draft is nothing without it."""
        if self._briefing or self.order.review:
            raise error
        self._remember = False
        self.emit(Event("warning", "archive", f"{error.message} This edition will not be kept."))


def _settled(order: Order) -> Order:
    """With whole paths and a language code, so that it means the same when resumed from another folder."""

    def whole(text: str) -> str:
        try:
            path = Path(text).expanduser()
            return str(path.absolute()) if text.strip() and not web_address(text) and path.exists() else text
        except (OSError, RuntimeError, ValueError):
            return text

    style = order.style.strip()
    return replace(
        order,
        sources=tuple(map(whole, order.sources)),
        style=style.lower() if style.lower() in STYLES else whole(style),
        lang=language_code(order.lang) if order.lang else "",
    )


def _house_style(style: str) -> str:
    if style in STYLES:
        return ""
    if not Path(style).is_file():
        raise UsageError(f"{style!r} is neither a style nor a file.", hint=likely(style, STYLES))
    text = read_text(Path(style))
    if not 0 < len(text) <= MOST_STYLE_CHARACTERS:
        raise UsageError(f"The house style in {style} must have 1 to {MOST_STYLE_CHARACTERS:,} characters.")
    return text
