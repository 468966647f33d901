"""The legwork that needs no model: search, read, sift and group. `wire` is this alone."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any, TypeAlias, TypeVar

from newsroom.budget import Budget, in_background
from newsroom.errors import LimitError, NoNewsError, SearchError, SourceError
from newsroom.events import Emit, Event
from newsroom.gather.gatherer import Gatherer
from newsroom.options import Order
from newsroom.records import Article, Dossier, Focus, Gathered, Lead, Query, Skipped, Window
from newsroom.research.assignment import Assignment
from newsroom.research.request import search_words
from newsroom.stories.dossiers import assemble
from newsroom.stories.relevance import choose_leads, sift
from newsroom.text import counted

T = TypeVar("T")
NoveltyFilter: TypeAlias = Callable[[Sequence[Dossier]], list[Dossier]]

LEAST_PAGES = 20
MOST_PAGES = 200
PAGES_PER_STORY = 4
# Leads held in reserve, for the pages that fail.
SPARE = 1.5
FAILURES_NAMED = 3


@dataclass(frozen=True)
class Findings:
    dossiers: tuple[Dossier, ...]
    """Ranked, with the sections taking turns."""
    pages_read: int
    gaps: tuple[str, ...]
    cut_short: str = ""
    """The limit that ended the reading early, if one did."""


def articles_of(dossier: Dossier) -> tuple[Article, ...]:
    return dossier.articles + dossier.reprints


def urls_of(dossier: Dossier) -> frozenset[str]:
    return frozenset(article.source.url for article in articles_of(dossier))


def distinct(articles: Iterable[Article]) -> list[Article]:
    return list({article.source.url: article for article in articles}.values())


class Research:
    def __init__(
        self,
        order: Order,
        gatherer: Gatherer,
        budget: Budget,
        emit: Emit,
        only_new: NoveltyFilter | None = None,
    ) -> None:
        self._order, self._gatherer, self._budget, self._emit = order, gatherer, budget, emit
        self._only_new = only_new
        self._started: dict[object, Future[Any]] = {}

    def start(self, assignment: Assignment) -> Future[Findings]:
        return self.once((assignment.focuses, assignment.window), partial(self._collect, assignment))

    def once(self, key: object, legwork: Callable[[], T]) -> Future[T]:
        """Begin at once, or join the same legwork begun before the graph was even loaded."""
        if key not in self._started:
            self._started[key] = in_background(legwork)
        return self._started[key]

    def look_up(self, query: str, focus: Focus, window: Window, *, want: int, news: bool = True) -> Gathered:
        """One more search, with its best pages read and sifted."""
        gathered = self._read(self._search(query, focus, window, want=want, news=news), want)
        return self._sift(gathered.articles, [focus], window)

    def regroup(self, findings: Findings, more: Sequence[Article], assignment: Assignment) -> Findings:
        held = distinct(chain.from_iterable(map(articles_of, findings.dossiers)))
        articles = distinct([*more, *held])
        return replace(
            findings,
            dossiers=self._group(articles, assignment),
            pages_read=findings.pages_read + len(articles) - len(held),
        )

    def _collect(self, assignment: Assignment) -> Findings:
        focuses, window = assignment.focuses, assignment.window
        want = min(MOST_PAGES, max(LEAST_PAGES, PAGES_PER_STORY * assignment.stories // len(focuses)))
        searches = [
            in_background(partial(self._search_and_read, focus, window, want))
            for focus in focuses
            if self._order.searches and focus.subject
        ]
        given = self._gatherer.sources(self._order.sources) if self._order.sources else Gathered()
        entries = [
            choose_leads(given.leads, focus, window, limit=round(want * SPARE), ranked=False)[0]
            for focus in focuses
        ]
        reads = [in_background(partial(self._read, leads, want)) for leads in entries if leads]

        results, failures, cut_short = [given], [], ""
        for future in searches + reads:
            try:
                results.append(future.result())
            except SearchError as error:
                failures.append(error)
            except LimitError as error:
                cut_short = error.message
        cut_short = cut_short or self._budget.overrun

        articles = distinct(article for gathered in reversed(results) for article in gathered.articles)
        unread = list(
            {s.url: s for gathered in results for s in gathered.skipped if s.kind == "unreadable"}.values()
        )
        sifted = self._sift(articles, focuses, window)
        dossiers = self._group(sifted.articles, assignment)
        # A search that worked, or a feed that opened, makes silence mean something.
        answered = len(failures) < len(searches) or bool(given.leads)
        if not dossiers:
            if cut_short:
                raise LimitError(f"{cut_short} Nothing had been read in time.", hint="Raise --deadline.")
            if failures:
                raise failures[0]
            if not articles and unread and not (answered and all(skip.named for skip in unread)):
                raise SourceError(f"Nothing could be read. {failures_named(unread)}")
        problems = [error.message for error in failures[:1]]
        if named := [skip for skip in unread if skip.named]:
            problems.append(failures_named(named))
        for problem in problems:
            self._emit(Event("warning", "correspondent", problem))
        if not dossiers:
            raise _no_news(assignment, len(articles), sifted.skipped)
        if found := [skip for skip in unread if not skip.named]:
            problems.append(
                f"{len(found)} of {counted(len(found) + len(articles), 'page')} could not be read."
            )
        return Findings(dossiers, len(articles), tuple(problems), cut_short)

    def _search(self, text: str, focus: Focus, window: Window, *, want: int, news: bool = True) -> list[Lead]:
        limit = round(want * SPARE)
        found = self._gatherer.search(Query(text, window, self._order.region, limit, news))
        leads, skipped = choose_leads(found, focus, window, limit=limit)
        self._report(skipped)
        return leads

    def _search_and_read(self, focus: Focus, window: Window, want: int) -> Gathered:
        text = " ".join([search_words(focus.subject), *focus.require])
        return self._read(self._search(text, focus, window, want=want), want)

    def _read(self, leads: Sequence[Lead], want: int) -> Gathered:
        return self._gatherer.read(leads, want=want) if leads else Gathered()

    def _sift(self, articles: Sequence[Article], focuses: Sequence[Focus], window: Window) -> Gathered:
        results = [sift(articles, focus, window) for focus in focuses]
        kept = distinct(article for gathered in results for article in gathered.articles)
        wanted = {article.source.url for article in kept}
        skipped = [skip for skip in results[0].skipped if skip.url not in wanted]
        self._report(skipped)
        return Gathered(tuple(kept), tuple(skipped))

    def _report(self, skipped: Iterable[Skipped]) -> None:
        for skip in skipped:
            self._emit(Event("skip", "correspondent", f"{skip.url}: {skip.reason}"))

    def _group(self, articles: Sequence[Article], assignment: Assignment) -> tuple[Dossier, ...]:
        sections = []
        for focus in assignment.focuses:
            if len(assignment.focuses) == 1:
                dossiers = assemble(articles, focus, assignment.window)
            else:
                own = sift(articles, focus, assignment.window).articles
                dossiers = [
                    replace(d, section=focus.subject) for d in assemble(own, focus, assignment.window)
                ]
            sections.append(self._only_new(dossiers) if self._only_new else dossiers)
        ranked: list[Dossier] = []
        taken: set[str] = set()
        for dossier in filter(None, chain.from_iterable(zip_longest(*sections))):
            # An event that suits two sections runs in the one that ranks it higher.
            if taken.isdisjoint(urls_of(dossier)):
                ranked.append(dossier)
                taken |= urls_of(dossier)
        return tuple(ranked)


def failures_named(unread: Sequence[Skipped]) -> str:
    named = "; ".join(f"{skip.url} ({skip.reason.rstrip('.')})" for skip in unread[:FAILURES_NAMED])
    more = f"; and {len(unread) - FAILURES_NAMED} more" if len(unread) > FAILURES_NAMED else ""
    return f"Could not read {named}{more}."


def _no_news(assignment: Assignment, read: int, skipped: Sequence[Skipped]) -> NoNewsError:
    about = f" about “{assignment.topic}”" if assignment.topic else ""
    since = f" since {start:%Y-%m-%d %H:%M %Z}" if (start := assignment.window.start) else ""
    names = {
        "off_topic": "off topic",
        "out_of_window": "outside the period or undated",
        "unwanted": "filtered out",
    }
    counts = {name: sum(skip.kind == kind for skip in skipped) for kind, name in names.items()}
    why = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    account = f" Read {counted(read, 'page')}{': ' + why if why else ''}." if read else ""
    return NoNewsError(f"Found no news{about}{since}.{account}", hint="Try other words, or a longer --since.")
