"""One run's access to search, the web and the user's files."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial
from http import HTTPStatus
from importlib import import_module
from itertools import takewhile
from typing import TypeVar

from newsroom.background import in_background, side_by_side
from newsroom.budget import Budget
from newsroom.errors import LimitError, SearchError
from newsroom.events import Emit, Event, Kind
from newsroom.gaps import Gap
from newsroom.gather.addresses import path_tokens, site_of, web_address, with_login_of, without_fragment
from newsroom.gather.blanking import Blanker
from newsroom.gather.dates import credible
from newsroom.gather.documents import OWN_EDITION, Bundle, Document, Feed, FeedList, Page, Unreadable
from newsroom.gather.editors_notes import earlier
from newsroom.gather.feed_pages import older_entries, shortfall
from newsroom.gather.file_reading import read_files
from newsroom.gather.files import file_name, file_url, locate, skipped_files
from newsroom.gather.guard import is_on_the_internet
from newsroom.gather.outcomes import INDEX_PAGE, completed, lags_its_feed, why_no_article
from newsroom.gather.outlets import site_name
from newsroom.gather.reading import PageRound
from newsroom.gather.screening import Screen
from newsroom.gather.transport import status_line
from newsroom.gather.web import CONNECTIONS, Fetch, Web
from newsroom.language.identify import language_of
from newsroom.ports import NewsSearch
from newsroom.records import Article, Gathered, Lead, Query, Skipped, Source, Window
from newsroom.text import counted, one_line

ReadResult = TypeVar("ReadResult", Article, Skipped)

PREVIEW_SHARE = 0.5
USUAL_REACH = timedelta(days=7)
"""How far back a feed's pages are followed in a run that has no period."""
PAST_DEADLINE = "not read before the deadline"


class Gatherer:
    def __init__(
        self,
        web: Web,
        search: NewsSearch | None,
        budget: Budget,
        emit: Emit,
        *,
        now: datetime,
        screen: Screen | None = None,
        last_run: datetime | None = None,
    ) -> None:
        """Only `preview` gives what the `screen` bars. A briefing saw its feeds' entries up to `last_run`."""
        self._web = web
        self._blank = Blanker(web)
        self._search = search
        self._budget = budget
        self._emit = emit
        self._now = now
        self._screen = screen
        self._last_run = last_run
        self._lock = threading.Lock()
        self._known: dict[str, Lead] = {}
        """The addresses that `scrape` may open."""
        self._named: dict[str, Article] = {}
        self._outcomes: dict[Lead, Article | Skipped] = {}
        self._watched: dict[str, Source] = {}
        self._feeds: dict[str, Feed] = {}
        self._private_sites: set[str] = set()
        self._fetches: Counter[Fetch] = Counter()
        self._files: list[Future[Document]] = []

    def search(self, query: Query) -> tuple[Lead, ...]:
        if (service := self._search) is None:
            raise SearchError("Search is off for this run.", hint="Turn it on with --search.")
        search = in_background(lambda: service.find(query))
        _load_readers()
        found = self._budget.wait(search)
        # Whatever a service says of a page, only the page itself counts as read.
        on_the_web = enumerate((lead for lead in found if web_address(lead.url)), 1)
        leads = self._screened(self._admit(replace(lead, content="", rank=rank) for rank, lead in on_the_web))
        self._report("search", f"{query.text}: {counted(len(leads), 'result')}")
        return leads

    def sources(self, typed: Sequence[str]) -> Gathered:
        """Returns the pages and files that the user named, and the entries on their feeds' first pages."""
        articles: list[Article] = []
        skipped: list[Skipped] = []
        leads: list[Lead] = []
        feeds: dict[str, Future[Document]] = {}

        def take(url: str, document: Document) -> None:
            if isinstance(document, Feed):
                self._feeds[url] = document
                leads.extend(self._entries(url, document.entries))
                self._report("page", f"{url}: {counted(len(document.entries), 'entry', 'entries')}")
            elif barred := self._why_barred(document):
                shown = (
                    self._blank.address(document.article.source.url) if isinstance(document, Page) else url
                )
                skipped.append(self._announce(Skipped(shown, barred, "unwanted", named=True)))
            elif isinstance(document, Page) and not document.index:
                article = self._named[url] = self._from_page(document, Lead(url), named=True)
                articles.append(self._announce(article))
            else:
                reason = (
                    document.reason if isinstance(document, Unreadable) else f"{INDEX_PAGE}, with no feed"
                )
                skipped.append(self._announce(Skipped(url, reason, named=True)))

        for url, document in self._open(typed):
            if not (linked := _linked_feeds(document)):
                take(url, document)
            if isinstance(document, FeedList) and url.startswith("file:"):
                for feed in linked:
                    self._web.keep_secret(feed)
            for feed in (with_login_of(self._blank.real(url), feed) for feed in linked):
                # The user has not chosen a feed that a page of theirs advertises on another site.
                subscribed = isinstance(document, FeedList) or site_name(feed) == site_name(url)
                feeds[feed] = feeds.get(feed) or self._fetch(feed, subscribed=subscribed).document
        for url, future in feeds.items():
            document = self._await(future)
            listed = document if isinstance(document, Feed | Unreadable) else Unreadable("no longer a feed")
            take(self._blank.address(url), listed)
        return Gathered(tuple(articles), tuple(skipped), tuple(dict.fromkeys(leads)))

    def older_entries(self, window: Window) -> Gathered:
        """Returns the period's entries on further pages of the user's feeds, and a gap if any ends early."""
        start = window.start or self._now - USUAL_REACH

        def follow(url: str) -> tuple[tuple[Lead, ...], str]:
            feed = self._feeds[url]
            older, stopped = older_entries(self._blank.real(url), feed, start, partial(self._next_page, url))
            unseen = max(start, self._last_run or start)
            # With no period, only a feed that has more than was read falls short.
            is_due = window.start or stopped
            ended = shortfall([*feed.entries, *older], stopped, unseen, self._now) if is_due else ""
            return self._entries(url, older), ended and f"{url} ({self._blank.text(ended)})"

        feeds = list(self._feeds)
        paged = [url for url in feeds if self._feeds[url].older]
        followed = dict(zip(paged, side_by_side(follow, paged, at_once=CONNECTIONS), strict=True))
        found = [followed.get(url) or follow(url) for url in feeds]
        names = tuple(name for _, name in found if name)
        gaps = (Gap("short_feeds", names=names),) if names else ()
        for gap in gaps:
            self._report("warning", str(gap))
        return Gathered(leads=tuple(lead for leads, _ in found for lead in leads), gaps=gaps)

    def read(self, leads: Sequence[Lead], *, want: int) -> Gathered:
        return self._read(PageRound(leads, want=want, fetch=self._fetch_lead, judge=self._noted_outcome))

    def outcome_of(self, lead: Lead) -> Article | Skipped | None:
        """Returns what came of reading the lead in this run, or None if it has not been read yet."""
        return self._outcomes.get(lead)

    def _noted_outcome(self, lead: Lead, document: Document) -> Article | Skipped:
        if not isinstance(self._outcomes.get(lead), Article):
            self._outcomes[lead] = self._outcome(lead, document)
        return self._outcomes[lead]

    def _read(self, reading: PageRound) -> Gathered:
        try:
            reading.run(self._budget)
            return reading.gathered(unfinished="too slow to answer")
        except LimitError:
            return reading.gathered(unfinished=PAST_DEADLINE)
        finally:
            self._release(reading.fetches)

    def watch(self, sources: Sequence[Source]) -> None:
        """Notes pages that may have changed. They never come from the cache, whoever asks for them."""
        self._watched = {source.url: source for source in sources}

    def read_watched(self) -> tuple[Article, ...]:
        """Returns those pages as they are now, however short. One that its site calls gone has no text."""

        def as_it_stands(lead: Lead, document: Document) -> Article | Skipped:
            if isinstance(document, Page):
                page = self._from_page(document, lead)
                return replace(page, source=replace(page.source, url=lead.url))
            is_gone = isinstance(document, Unreadable) and document.reason == status_line(HTTPStatus.GONE)
            return Article(self._watched[lead.url], "") if is_gone else Skipped(lead.url, "not read again")

        leads = [source.as_lead() for source in self._watched.values()]
        return self._read(
            PageRound(leads, want=len(leads), fetch=self._fetch_lead, judge=as_it_stands)
        ).articles

    def screened_again(self, gathered: Gathered) -> Gathered:
        """Returns it without the articles that a feed has labelled since they were read."""
        labels = {one: self._screen and self._screen.label_at(one.source.url) for one in gathered.articles}
        barred = [Skipped(one.source.url, label, "unwanted") for one, label in labels.items() if label]
        kept = tuple(article for article, label in labels.items() if not label)
        by_address = {skip.url: skip for skip in barred}
        for lead, outcome in list(self._outcomes.items()):
            if isinstance(outcome, Article):
                self._outcomes[lead] = by_address.get(outcome.source.url, outcome)
        return replace(gathered, articles=kept, skipped=(*gathered.skipped, *map(self._announce, barred)))

    def scrape(self, url: str) -> Article | Skipped:
        url = url.strip()
        if article := self._named.get(url):
            return article
        if not (lead := self._known.get(url) or self._known.get(without_fragment(url))):
            reason = "not an address from the user, a search, a feed or a page already read"
            return self._announce(Skipped(one_line(url), reason, "unwanted"))
        gathered = self.read([lead], want=1)
        return (
            gathered.articles[0]
            if gathered.articles
            else next(iter(gathered.skipped), Skipped(url, PAST_DEADLINE))
        )

    def allow(self, urls: Iterable[str]) -> None:
        for url in map(self._blank.address, filter(web_address, urls)):
            self._known.setdefault(url, Lead(url))

    def close(self) -> None:
        self._release(self._fetches.elements())
        for future in self._files:
            future.cancel()

    def preview(self, typed: Sequence[str]) -> Iterator[Article | Skipped]:
        for url, document in self._open(typed):
            match document:
                case Unreadable(reason):
                    yield Skipped(url, reason, named=True)
                case Feed(()):
                    yield Skipped(url, "a feed with no entries", named=True)
                case Feed(listed) | FeedList(listed):
                    yield from (
                        self._as_listed(lead, lead.content or lead.snippet) for lead in self._admit(listed)
                    )
                case Page(article):
                    lines = [*(f"Feed: {feed}" for feed in _linked_feeds(document)), article.text]
                    shown = self._from_page(document, Lead(url), named=True)
                    yield replace(shown, text=self._blank.text("\n".join(lines).strip()))

    def _open(self, typed: Sequence[str]) -> Iterator[tuple[str, Document]]:
        """Everything that the user named, read side by side and given in order."""
        located = {text: locate(text) for text in typed}
        paths = {
            file_url(path): path for found in located.values() if isinstance(found, list) for path in found
        }
        files = dict(zip(paths, read_files(list(paths.values())), strict=True))
        self._files += files.values()
        opened: dict[str, Future[Document] | Unreadable] = {}
        for text, found in located.items():
            if isinstance(found, list):
                opened |= {url: files[url] for url in map(file_url, found)} | skipped_files(text)
            elif isinstance(found, str):
                self._web.keep_secret(found)
                opened[self._blank.address(found)] = in_background(partial(self._fetch_typed, found))
            else:
                opened[one_line(self._blank.address(text))] = found
        for url, pending in opened.items():
            document = pending if isinstance(pending, Unreadable) else self._await(pending)
            yield from document.parts if isinstance(document, Bundle) else [(url, document)]

    def _fetch_typed(self, url: str) -> Document:
        """A private site that the user named is theirs, so its own links and redirects may stay on it."""
        if not self._web.allow_private and not is_on_the_internet(url):
            self._private_sites.add(site_of(url))
        return self._fetch(url, subscribed=True).document.result()

    def _next_page(self, feed: str, url: str) -> Document:
        """Reads a further page of a feed. One on another site is a mere link, and no subscription."""
        url = with_login_of(self._blank.real(feed), url)
        return self._await(self._fetch(url, subscribed=site_name(url) == site_name(feed)).document)

    def _fetch_lead(self, lead: Lead) -> Fetch:
        return self._fetch(web_address(lead.url), revision=lead.revision)

    def _fetch(self, url: str, *, subscribed: bool = False, revision: str = "") -> Fetch:
        afresh = url in self._watched
        url = self._blank.real(url)
        private = site_of(url) in self._private_sites
        fetch = self._web.fetch(url, private=private, subscribed=subscribed, revision=revision, afresh=afresh)
        with self._lock:
            self._fetches[fetch] += 1
        _load_readers()
        return fetch

    def _release(self, fetches: Iterable[Fetch]) -> None:
        with self._lock:
            for fetch in list(fetches):
                if self._fetches[fetch]:
                    self._fetches[fetch] -= 1
                    self._web.release(fetch)

    def _await(self, future: Future[Document]) -> Document:
        try:
            if not future.done():
                self._budget.check()
            return self._budget.wait(future)
        except LimitError:
            return Unreadable(PAST_DEADLINE)

    def _admit(self, leads: Iterable[Lead]) -> tuple[Lead, ...]:
        admitted = []
        for lead in leads:
            futile = lead.headline_only or ("" if lead.content else self._web.shells.reason(lead.url))
            published = credible(lead.published, self._now)
            admitted.append(replace(self._blank.lead(lead), published=published, headline_only=futile))
        self._known.update((lead.url, lead) for lead in admitted)
        return tuple(admitted)

    def _entries(self, feed: str, entries: Iterable[Lead]) -> tuple[Lead, ...]:
        admitted = self._admit(entries)
        self._blank.open_with(self._blank.real(feed), admitted)
        return self._screened(admitted)

    def _screened(self, leads: Iterable[Lead]) -> tuple[Lead, ...]:
        kept = []
        for lead in leads:
            if barred := self._screen and self._screen.lead(lead):
                self._announce(Skipped(lead.url, barred, "unwanted"))
            else:
                kept.append(lead)
        return tuple(kept)

    def _why_barred(self, document: Document) -> str:
        if self._screen and isinstance(document, Page):
            return self._screen.article(document.article, document)
        return OWN_EDITION if self._screen and document == Unreadable(OWN_EDITION) else ""

    def _outcome(self, lead: Lead, document: Document) -> Article | Skipped:
        """Returns the lead's article, from its page or else its feed, or why it has none that may run."""
        barred = "" if lead.shares_page else self._why_barred(document)
        if self._screen and not barred:
            listed = Article(Source(lead.url, lead.title, lead.outlet), lead.content)
            barred = self._screen.article(listed)
        if barred:
            return self._announce(Skipped(self._blank.address(lead.url), barred, "unwanted"))
        reason = why_no_article(document, lead)
        if isinstance(document, Page) and not reason and not lags_its_feed(document, lead):
            text = self._part_of(document.article, lead) if lead.shares_page else document.article.text
            if lead.shares_page and len(text) > len(lead.content):
                return self._announce(self._as_listed(lead, text))
            # A subscriber's feed has all of what the page shows only the start of.
            if not lead.shares_page and (lead.post or len(text) > PREVIEW_SHARE * len(lead.content)):
                return self._announce(self._from_page(document, lead))
        if lead.content:
            return self._announce(self._as_listed(lead, lead.content))
        if lead.shares_page:
            return self._announce(Skipped(lead.url, "a feed entry with no text or page of its own"))
        return self._announce(Skipped(self._blank.address(lead.url), reason))

    def _part_of(self, page: Article, entry: Lead) -> str:
        """What a page that several entries lead to says under this one's headline."""
        address = without_fragment(entry.url)
        titles = {lead.title for lead in list(self._known.values()) if without_fragment(lead.url) == address}
        lines = [page.source.title, *page.text.splitlines()]
        under = lines[lines.index(entry.title) + 1 :] if entry.title in lines else []
        return "\n".join(takewhile(lambda line: line not in titles, under))

    def _as_listed(self, lead: Lead, text: str) -> Article:
        source = (
            lead.post if lead.post and text == lead.content else Source(lead.url, lead.title, lead.outlet)
        )
        return self._article(Article(replace(source, published=None), text, kind=lead.kind), lead)

    def _from_page(self, page: Page, lead: Lead, *, named: bool = False) -> Article:
        article = page.article
        # An outlet's own feed knows better than a date that is only somewhere on the page.
        if page.date_is_a_guess and lead.published and lead.outlet and not lead.rank:
            article = replace(article, source=replace(article.source, published=None))
        # A page may be given a new date when it is touched, while its feed keeps the first.
        if lead.updated and not page.live:
            first = earlier(article.source.published, lead.published)
            article = replace(article, source=replace(article.source, published=first))
        if page.continued:
            self._report("warning" if named else "skip", f"{lead.url}: not all of its pages could be read")
        return self._article(replace(article, whole=not page.continued), lead, named=named)

    def _article(self, article: Article, lead: Lead, *, named: bool = False) -> Article:
        article = self._blank.article(article)
        source = completed(article.source, lead, self._now)
        # A page that the user typed may be a private link, unless it gives that address as its own.
        is_secret_link = named and any(token not in article.canonical for token in path_tokens(source.url))
        source = replace(source, private=lead.private or is_secret_link)
        is_followed = bool(lead.content) and lead.kind != "comment" and (lead.is_post or not lead.post)
        self.allow([source.url, *article.links])
        return replace(
            article,
            source=replace(source, outlet=source.outlet or one_line(file_name(source.url))),
            language=article.language.partition("-")[0].lower() or language_of(article.text),
            named=named,
            rank=lead.rank,
            kind=article.kind or (lead.kind if lead.live else None),
            followed=is_followed and not lead.live,
        )

    def _announce(self, outcome: ReadResult) -> ReadResult:
        if isinstance(outcome, Article):
            self._report("page", f"{outcome.source.outlet}: {outcome.source.title}")
        else:
            self._emit(
                Event("skip", "correspondent", f"{outcome.url}: {outcome.reason}", named=outcome.named)
            )
        return outcome

    def _report(self, kind: Kind, text: str) -> None:
        self._emit(Event(kind, "correspondent", text))


@cache
def _load_readers() -> None:
    """While the first search or page is on its way."""
    in_background(lambda: import_module("newsroom.gather.parse"))


def _linked_feeds(document: Document) -> list[str]:
    """A home page offers one feed in several formats, or its sections' after its own: the first will do."""
    if isinstance(document, FeedList):
        return [feed.url for feed in document.feeds]
    return list(document.feeds[:1]) if isinstance(document, Page) and document.index else []
