"""The one search-and-read service. It needs no model, and `wire` is this alone."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, TypeAlias, TypeVar

from newsroom.background import in_background, settle, side_by_side, start_each
from newsroom.budget import Budget
from newsroom.errors import LimitError, NoNewsError, SearchError, SourceError
from newsroom.events import Emit, Event
from newsroom.gaps import Gap
from newsroom.gather.gatherer import Gatherer
from newsroom.interleave import in_turn
from newsroom.options import Order
from newsroom.records import (
    Article,
    Assignment,
    Dossier,
    Focus,
    Gathered,
    Lead,
    Query,
    SearchFailure,
    Skipped,
    Story,
    Told,
    Window,
    urls_of,
)
from newsroom.research.request import search_words
from newsroom.stories.dossiers import assemble
from newsroom.stories.leads import best_leads, screen_leads
from newsroom.stories.relevance import sift
from newsroom.stories.retractions import retractions, watched_pages
from newsroom.stories.unread import unread_events
from newsroom.text import counted

T = TypeVar("T")
NoveltyFilter: TypeAlias = Callable[[Sequence[Dossier]], list[Dossier]]

LEAST_LEADS = 80
LEAST_PAGES = 32
MOST_PAGES = 200
PAGES_PER_STORY = 4
# Leads held in reserve, for the pages that fail.
SPARE = 1.5
UNREAD_PLACES = 3
"""An event with no readable page is listed if it would have run, or missed by no more places than this."""
REASONS_SHOWN = 100
_SKIPS = {
    "off_topic": "off topic",
    "out_of_window": "outside the period",
    "unwanted": "filtered out",
    "unreadable": "not readable",
}


@dataclass(frozen=True)
class Reading:
    """What the first search and the user's sources gave, before anything judges it."""

    given: Gathered
    """The user's own pages and files, and their feeds' entries."""
    rounds: tuple[Gathered, ...]
    """The pages read from each search and from the feeds."""
    searches: int
    corrections: tuple[tuple[Dossier, Story], ...]
    cut_short: str

    @property
    def articles(self) -> list[Article]:
        return _articles_of([self.given, *self.rounds])

    @property
    def failures(self) -> list[SearchFailure]:
        return [one.failure for one in self.rounds if one.failure]

    @property
    def skipped(self) -> list[Skipped]:
        return list({skip.url: skip for one in (self.given, *self.rounds) for skip in one.skipped}.values())

    @property
    def is_sound(self) -> bool:
        """Says whether silence would mean that there is no news: pages were read, and in time."""
        return bool(self.articles) and not (self.cut_short or self.failures)

    @property
    def gathered(self) -> Gathered:
        """Returns all of it as one, with the first search that failed."""
        failure = next(iter(self.failures), None)
        return Gathered(tuple(self.articles), tuple(self.skipped), failure=failure, gaps=self.given.gaps)


@dataclass(frozen=True)
class Findings:
    """The stories that the word rules find in a reading."""

    dossiers: tuple[Dossier, ...]
    """Ranked, with the sections taking turns."""
    pages_read: int
    gaps: tuple[Gap, ...]
    cut_short: str = ""
    """The limit that ended the reading early, if one did."""
    unread: tuple[Dossier, ...] = ()
    """Events that matter, though only their headlines were seen."""
    corrections: tuple[tuple[Dossier, Story], ...] = ()
    """Of what a briefing has told. They need no writer, and run first."""

    @property
    def articles(self) -> list[Article]:
        """Without reprints, so that a fact is credited to whoever reported it."""
        return [article for dossier in self.dossiers for article in (*dossier.articles, *dossier.background)]


class OnlyHeadlinesError(SourceError):
    """There is news, but none of its pages shows its text to a program."""

    def __init__(self, findings: Findings, reason: str) -> None:
        super().__init__(
            f"Found {counted(len(findings.unread), 'headline')}, but no page to read: {reason}.",
            hint="`newsroom wire` lists the headlines. For a report, try other sources or another --search.",
        )
        self.findings = findings


def distinct(articles: Iterable[Article]) -> list[Article]:
    return list({article.source.url: article for article in articles}.values())


def _articles_of(rounds: Sequence[Gathered]) -> list[Article]:
    """Returns each article once, as the first round that has it read it."""
    return distinct(article for one in reversed(rounds) for article in one.articles)


@dataclass(frozen=True)
class Research:
    order: Order
    now: datetime
    gatherer: Gatherer
    budget: Budget
    emit: Emit
    only_new: NoveltyFilter | None = None
    told: Sequence[Told] = ()
    _started: dict[object, Future[Any]] = field(default_factory=dict)
    """A cache, so that work which began before the graph was loaded is not done twice."""

    @property
    def is_briefing(self) -> bool:
        return self.only_new is not None

    def start(self, assignment: Assignment) -> Future[Findings]:
        """Starts, or joins, the word rules' search for stories."""
        key = ("findings", assignment.focuses, assignment.window)
        return self.once(key, lambda: self._findings(self.first_reading(assignment).result(), assignment))

    def first_reading(self, assignment: Assignment) -> Future[Reading]:
        """Starts, or joins, the first search and the reading of its most promising pages."""
        return self.once(("reading", assignment.focuses, assignment.window), partial(self._read, assignment))

    def first_queries(self, assignment: Assignment, focus: Focus) -> list[Query]:
        text = " ".join([search_words(focus.subject), *focus.require]) if focus.subject else ""
        return self.queries(text, assignment.window, want=_pages_wanted(assignment), leads=LEAST_LEADS)

    def search(self, query: Query) -> Future[tuple[Lead, ...]]:
        return self.once(query, partial(self.gatherer.search, query))

    def once(self, key: object, work: Callable[[], T]) -> Future[T]:
        """Begin at once, or join the same work begun before the graph was even loaded."""
        ours: Future[T] = Future()
        if (started := self._started.setdefault(key, ours)) is ours:
            in_background(partial(settle, ours, work))
        return started

    def open_sources(self, window: Window) -> Gathered:
        """Returns the user's own pages and files, and their feeds' entries back over the period."""
        if not (named := self.order.sources):
            return Gathered()
        given = self._named_sources()
        older = self.once((named, window.start), partial(self.gatherer.older_entries, window)).result()
        return replace(given, leads=given.leads + older.leads, gaps=older.gaps)

    def _named_sources(self) -> Gathered:
        return self.once(self.order.sources, partial(self.gatherer.sources, self.order.sources)).result()

    def queries(
        self, text: str, window: Window, *, want: int, news: bool = True, leads: int = 0
    ) -> list[Query]:
        """The query to send, or none if this run does not search."""
        limit = max(leads, round(want * SPARE))
        return (
            [Query(text, window, self.order.region, limit, news)]
            if self.order.searches and text.strip()
            else []
        )

    def search_and_read(
        self,
        queries: Sequence[Query],
        focus: Focus,
        window: Window,
        *,
        want: int,
        entries: Sequence[Lead] = (),
        front_page: bool = False,
        besides: Collection[str] = (),
    ) -> Gathered:
        """The best pages among the queries' results and the feed entries, with any search's failure."""
        results, failure, limit = [], None, round(want * SPARE)
        for search in list(map(self.search, queries)):
            try:
                results.append(search.result())
            except SearchError as error:
                failure = SearchFailure(error.message, error.hint)
            except LimitError:
                continue
        chosen: list[list[Lead]] = []
        screened: list[Lead] = []
        for offered in (entries, [lead for lead in in_turn(results) if lead.url not in besides]):
            fits, skipped = screen_leads(offered, focus, window)
            chosen.append(best_leads(fits, focus, window, limit=limit, front_page=front_page))
            screened += fits
            self._report(skipped)
        leads = in_turn(chosen)
        gathered = self.gatherer.read(leads, want=want) if leads else Gathered()
        if queries and self.order.sources:
            # A feed that opened after the search may have labelled one of its results.
            self._named_sources()
            gathered = self.gatherer.screened_again(gathered)
        headlines = [lead for lead in screened if lead.headline_only]
        self._report(Skipped(lead.url, lead.headline_only) for lead in headlines)
        if (spare := len(screened) - len(headlines) - len(gathered.articles) - len(gathered.unread)) > 0:
            self.emit(Event("skip", "correspondent", f"{counted(spare, 'more lead')}: others promised more"))
        return replace(gathered, failure=failure, unread=(*gathered.unread, *headlines))

    def look_up(
        self,
        text: str,
        focus: Focus,
        window: Window,
        *,
        want: int,
        news: bool = True,
        besides: Collection[str] = (),
    ) -> Gathered:
        """One more search, with only the pages that are on the focus, and none at the addresses `besides`."""
        found = self.search_and_read(
            self.queries(text, window, want=want + len(besides), news=news),
            focus,
            window,
            want=want,
            besides=besides,
        )
        self.budget.check()
        return replace(self._sift(found.articles, [focus], window), failure=found.failure)

    def regroup(self, findings: Findings, more: Sequence[Article], assignment: Assignment) -> Findings:
        held = distinct(one for d in findings.dossiers for one in (*d.articles, *d.background, *d.reprints))
        articles = distinct([*more, *held])
        return replace(
            findings,
            dossiers=self._group(articles, assignment),
            pages_read=findings.pages_read + len(articles) - len(held),
        )

    def _read(self, assignment: Assignment) -> Reading:
        focuses, window = assignment.focuses, assignment.window
        read = partial(self.search_and_read, window=window, want=_pages_wanted(assignment), front_page=True)
        self.gatherer.watch(watched_pages(self.told, self.now))
        searches = start_each(
            lambda focus: read(self.first_queries(assignment, focus), focus),
            [focus for focus in focuses if self.order.searches and focus.subject],
        )
        given = self.open_sources(window)
        watched = in_background(self.gatherer.read_watched)
        listed = side_by_side(lambda focus: read((), focus, entries=given.leads), focuses)
        rounds = (*(future.result() for future in searches), *listed)
        cut_short = self.budget.overrun
        pages = distinct([*watched.result(), *_articles_of([given, *rounds])])
        return Reading(given, rounds, len(searches), tuple(retractions(self.told, pages)), cut_short)

    def _findings(self, reading: Reading, assignment: Assignment) -> Findings:
        focuses, window = assignment.focuses, assignment.window
        given, articles, failures = reading.given, reading.articles, reading.failures
        corrections, cut_short = reading.corrections, reading.cut_short
        unread = [skip for skip in reading.skipped if skip.kind == "unreadable"]
        correcting = urls_of(dossier for dossier, _ in corrections)
        sifted = self._sift(articles, focuses, window)
        dossiers = self._group(
            [one for one in sifted.articles if one.source.url not in correcting], assignment
        )
        self._report(
            Skipped(article.source.url, "undated, and no dated page reports its event")
            for article in sifted.articles
            if not article.is_dated and not any(article.source.url in d.urls for d in dossiers)
        )
        leads = [lead for one in reading.rounds for lead in one.unread]
        missed = self._unread(leads, sifted.articles, assignment)
        if not (dossiers or corrections):
            if cut_short:
                raise LimitError(f"{cut_short} Nothing had been read in time.", hint="Raise --deadline.")
            if failures:
                raise SearchError(failures[0].message, hint=failures[0].hint)
            reason = next(filter(None, (lead.headline_only for lead in leads)), "")
            if missed and reason and not sifted.articles:
                gaps = self.account_for(replace(given, articles=()))
                raise OnlyHeadlinesError(Findings((), len(articles), gaps, unread=missed), reason)
            # A search that worked, or a feed that opened, makes silence mean something.
            answered = len(failures) < reading.searches or bool(given.leads)
            if not articles and unread and not (answered and all(skip.named for skip in unread)):
                raise SourceError(f"Nothing could be read. {unread_sources(unread)}")
        gaps = self.account_for(reading.gathered)
        if not (dossiers or self.order.searches or self.order.sources):
            raise NoNewsError(
                "There is nothing to read: search is off.", hint="Give a --source, or turn search on."
            )
        if not (dossiers or corrections):
            barred = tuple(skip for skip in reading.skipped if skip.kind == "unwanted")
            raise _no_news(assignment, len(articles) + len(barred), sifted.skipped + barred, given.leads)
        return Findings(dossiers, len(articles), gaps, cut_short, missed, corrections)

    def _unread(
        self, leads: Sequence[Lead], read: Sequence[Article], assignment: Assignment
    ) -> tuple[Dossier, ...]:
        places = assignment.stories + UNREAD_PLACES
        by_focus = [
            unread_events(leads, read, one, assignment.window, places=places) for one in assignment.focuses
        ]
        events = list({dossier.urls: dossier for dossier in in_turn(by_focus)}.values())
        return tuple(self.only_new(events) if self.only_new and events else events)

    def account_for(self, gathered: Gathered) -> tuple[Gap, ...]:
        """What could not be had. The user is warned of a failed search, and of their own sources."""
        gaps = [Gap("search_failed", gathered.failure.message)] if gathered.failure else []
        failed = [skip for skip in gathered.skipped if skip.kind == "unreadable"]
        if named := [skip for skip in failed if skip.named]:
            gaps.append(unread_sources(named))
        for gap in gaps:
            self.emit(Event("warning", "correspondent", str(gap)))
        if unread := len(failed) - len(named):
            gaps.append(Gap("unread_pages", count=unread, total=unread + len(gathered.articles)))
        if partly := tuple(article.source.url for article in gathered.articles if not article.whole):
            gaps.append(Gap("part_read", names=partly))
        return (*gaps, *gathered.gaps)

    def _sift(self, articles: Sequence[Article], focuses: Sequence[Focus], window: Window) -> Gathered:
        results = [sift(articles, focus, window) for focus in focuses]
        kept = distinct(article for result in results for article in result.articles)
        wanted = {article.source.url for article in kept}
        skipped = [skip for skip in results[0].skipped if skip.url not in wanted]
        self._report(skipped)
        return Gathered(tuple(kept), tuple(skipped))

    def _report(self, skipped: Iterable[Skipped]) -> None:
        """Each with its reason, up to a point: most of a long feed is old or about something else."""
        counts: Counter[str] = Counter()
        for skip in skipped:
            counts[skip.kind] += 1
            if counts[skip.kind] <= REASONS_SHOWN:
                self.emit(Event("skip", "correspondent", f"{skip.url}: {skip.reason}"))
        for kind, count in counts.items():
            if count > REASONS_SHOWN:
                self.emit(Event("skip", "correspondent", f"{count - REASONS_SHOWN:,} more: {_SKIPS[kind]}"))

    def _group(self, articles: Sequence[Article], assignment: Assignment) -> tuple[Dossier, ...]:
        sections, running = [], self.order.workflow != "wire"
        for focus in assignment.focuses:
            if len(assignment.focuses) == 1:
                dossiers = assemble(articles, focus, assignment.window, running=running)
            else:
                own = sift(articles, focus, assignment.window).articles
                dossiers = [
                    replace(d, section=focus.subject)
                    for d in assemble(own, focus, assignment.window, running=running)
                ]
            sections.append(self.only_new(dossiers) if self.only_new else dossiers)
        ranked: list[Dossier] = []
        taken: set[str] = set()
        for dossier in in_turn(sections):
            # An event that suits two sections runs in the one that ranks it higher.
            if taken.isdisjoint(dossier.urls):
                ranked.append(dossier)
                taken |= dossier.urls
        return tuple(ranked)


def _pages_wanted(assignment: Assignment) -> int:
    """Returns how many pages to read for each topic."""
    return min(MOST_PAGES, max(LEAST_PAGES, PAGES_PER_STORY * assignment.stories // len(assignment.focuses)))


def unread_sources(unread: Sequence[Skipped]) -> Gap:
    return Gap("unread_sources", names=tuple(f"{skip.url} ({skip.reason.rstrip('.')})" for skip in unread))


def _no_news(
    assignment: Assignment, read: int, skipped: Sequence[Skipped], entries: Sequence[Lead]
) -> NoNewsError:
    about = f" about “{assignment.topic}”" if assignment.topic else ""
    since = f" since {start.astimezone():%Y-%m-%d %H:%M %Z}" if (start := assignment.window.start) else ""
    counts = Counter(_SKIPS[skip.kind] for skip in skipped)
    counts["undated or told before"] = read - len(skipped)
    why = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    account = f" Read {counted(read, 'page')}: {why}." if read else ""
    dates = [entry.published for entry in entries if entry.published]
    if not read and dates and all(map(assignment.window.too_old, dates)):
        account = f" The newest feed entry is from {max(date.local_day for date in dates)}."
    return NoNewsError(f"Found no news{about}{since}.{account}", hint="Try other words, or a longer --since.")
