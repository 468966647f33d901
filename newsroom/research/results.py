"""All that a model may plan from. Only the user's own filters and period keep a result from it."""

from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, replace

from newsroom.errors import LimitError, SearchError
from newsroom.gather.addresses import host_name
from newsroom.gather.outlets import page_key
from newsroom.interleave import in_turn
from newsroom.records import Article, Assignment, Dossier, Focus, Lead, Skipped, Source, urls_of
from newsroom.research.service import Research, distinct
from newsroom.stories.leads import best_leads, screen_leads
from newsroom.stories.memory import Coverage
from newsroom.stories.relevance import sift
from newsroom.stories.subjects import Subject

# An engine leaves many results undated, and a page that is about to arrive has the date.
GRACE_SECONDS = 0.4


@dataclass(frozen=True)
class SearchResult:
    """A search result, a feed's entry or a page that the user named."""

    lead: Lead
    section: str = ""
    article: Article | None = None
    """Its page, once that has been read."""
    readable: bool = True

    @property
    def seen(self) -> Article:
        """Returns its page or, until that is read, its headline and snippet, which are never cited."""
        lead = self.lead
        outlet = lead.outlet or host_name(lead.url)
        source = Source(
            lead.url, lead.title, outlet, lead.published, portal=lead.portal, read=False, private=lead.private
        )
        return self.article or Article(source, lead.snippet or lead.content, rank=lead.rank, kind=lead.kind)

    @property
    def urls(self) -> tuple[str, ...]:
        """Returns the address that it was found at, and any other that its page turned out to have."""
        return tuple(dict.fromkeys((self.lead.url, self.seen.source.url)))


def first_results(research: Research, assignment: Assignment, *, most: int) -> list[SearchResult]:
    """Returns the newest first. A briefing gets only what it has not seen."""
    by_focus = [_offered(research, assignment, focus, most) for focus in assignment.focuses]
    reading = research.first_reading(assignment)
    # Only the pages can show that a source has corrected or updated itself.
    needs_pages = research.is_briefing or research.order.sources
    wait([reading], timeout=None if needs_pages else GRACE_SECONDS)
    results = as_read(research, assignment, _each_once(in_turn(by_focus)))
    if research.is_briefing:
        correcting = urls_of(dossier for dossier, _ in reading.result().corrections)
        results = _unseen(research, [result for result in results if correcting.isdisjoint(result.urls)])
    return sorted(results[:most], key=_published, reverse=True)


def more_results(
    research: Research, assignment: Assignment, text: str, held: Collection[SearchResult], *, most: int
) -> list[SearchResult]:
    """Returns what one more search adds to the results `held`."""
    focus = assignment.focuses[0] if len(assignment.focuses) == 1 else research.order.focus("")
    queries = research.queries(text, assignment.window, want=most)
    leads = [lead for query in queries for lead in research.search(query).result()]
    found = [SearchResult(lead) for lead in screen_leads(leads, focus, assignment.window)[0]]
    return _unseen(research, as_read(research, assignment, _each_once([*held, *found])[len(held) :]))[:most]


def opened(research: Research, assignment: Assignment, results: Sequence[SearchResult]) -> list[SearchResult]:
    """Reads the results' pages, and returns the results that may still run."""
    if any(result.readable and not result.article for result in results):
        # Those that are in already tell the reader of pages how long a usual one takes.
        leads = [r.lead for r in results if r.readable and not (r.article and r.article.named)]
        research.gatherer.read(leads, want=len(leads))
    return as_read(research, assignment, results)


def as_read(
    research: Research, assignment: Assignment, results: Sequence[SearchResult]
) -> list[SearchResult]:
    """Returns the results with what is known of their pages by now, less those that the pages rule out."""
    outcomes = [research.gatherer.outcome_of(result.lead) or result.article for result in results]
    pages = [outcome for outcome in outcomes if isinstance(outcome, Article)]
    reading = research.first_reading(assignment)
    # A notice that corrects one of these pages may be among the others.
    beside = reading.result().articles if reading.done() else ()
    allowed = {
        section: _allowed(distinct([*beside, *pages]), assignment, section)
        for section in {result.section for result in results}
    }
    kept = []
    for result, outcome in zip(results, outcomes, strict=True):
        if isinstance(outcome, Article):
            if article := allowed[result.section].get(outcome.source.url):
                kept.append(replace(result, article=article))
        elif not (isinstance(outcome, Skipped) and outcome.kind == "unwanted"):
            kept.append(replace(result, readable=not (outcome or result.lead.headline_only)))
    return kept


def unopened_entries(research: Research, assignment: Assignment) -> list[Dossier]:
    """Returns the new entries of the user's feeds whose pages there was no room to read, as headlines."""
    entries = screen_leads(
        research.open_sources(assignment.window).leads, assignment.focuses[0], assignment.window
    )[0]
    unopened = [SearchResult(lead) for lead in entries if not research.gatherer.outcome_of(lead)]
    in_period = [one for one in unopened if not _is_too_old(one, assignment) and not one.lead.headline_only]
    return [Dossier((result.seen,)) for result in _unseen(research, in_period)]


def _offered(research: Research, assignment: Assignment, focus: Focus, most: int) -> list[SearchResult]:
    """Returns the user's own pages, and then their feeds' entries and the search's results in turn."""
    window, found = assignment.window, list[Lead]()
    for query in research.first_queries(assignment, focus):
        # The first reading reports a search that fails.
        with suppress(SearchError, LimitError):
            found += screen_leads(research.search(query).result(), focus, window)[0]
    given = research.open_sources(window)
    entries = screen_leads(given.leads, focus, window)[0]
    listed = best_leads(entries, focus, window, limit=most) if len(entries) > most else list(entries)
    section = focus.subject if len(assignment.focuses) > 1 else ""
    named = given.articles
    if section or len(named) > most:
        on_topic = sift(named, focus, window).articles
        named = tuple(distinct([*on_topic, *named]))
    return [
        *(SearchResult(article.source.as_lead(), section, article) for article in named),
        *(SearchResult(lead, section) for lead in in_turn([listed, found])),
    ]


def _allowed(articles: Sequence[Article], assignment: Assignment, section: str) -> dict[str, Article]:
    """Returns, by address, the articles that pass the user's filters and period, whatever they are about."""
    focus = assignment.focus_of(section)
    filters = replace(focus, subject="", exclude=(*focus.exclude, *Subject(focus.subject).excluded))
    kept = sift(articles, filters, assignment.window).articles
    notices = {passage.source.url for article in kept for passage in article.amendments}
    return {article.source.url: article for article in kept if article.source.url not in notices}


def _unseen(research: Research, results: Sequence[SearchResult]) -> list[SearchResult]:
    """Returns the results that a briefing has not seen, or that have changed since it did."""
    if research.only_new is None:
        return list(results)
    last_seen = {page_key(url): told for told in research.told for url in told.urls}
    facts = {fact for told in research.told for fact in told.facts}
    before = {
        result: told for result in results for url in result.urls if (told := last_seen.get(page_key(url)))
    }
    developed = urls_of(research.only_new([Dossier((one.article,)) for one in before if one.article]))

    def is_unseen(result: SearchResult) -> bool:
        if (told := before.get(result)) is None:
            return True
        if told.facts and (page := result.article):
            return page.source.url in developed and not facts.issuperset(Coverage(page).opening)
        changed = result.lead.updated or result.seen.source.published
        return changed is not None and changed.at > told.earlier.at

    return list(filter(is_unseen, results))


def _each_once(results: Iterable[SearchResult]) -> list[SearchResult]:
    first: dict[str, SearchResult] = {}
    for result in results:
        first.setdefault(page_key(result.lead.url), result)
    return list(first.values())


def _published(result: SearchResult) -> float:
    published = result.seen.source.published
    return published.at.timestamp() if published else 0


def _is_too_old(result: SearchResult, assignment: Assignment) -> bool:
    return result.lead.published is not None and assignment.window.too_old(result.lead.published)
