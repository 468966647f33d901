"""The legwork behind an answer, with no model: what a question asks, and the pages that may tell."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

from newsroom.agents.context import RunContext
from newsroom.budget import in_background
from newsroom.errors import LimitError, SearchError
from newsroom.language.words import stem_list, terms, word_count
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, Dossier, Focus, Gathered, Lead, Passage, Query, Skipped, Window
from newsroom.research.assignment import Assignment, assign
from newsroom.research.request import ParsedRequest, read_request, search_words
from newsroom.research.service import SPARE, distinct
from newsroom.stories.relevance import choose_leads, sift
from newsroom.text import one_line

PAGES = 10
MOST_KEYWORDS = 12
NEAR_MISSES = 3
LEAST_NEAR_MISS_WORDS = 30
# The share of a question's keywords that a page must hold to be worth a model's look.
NEAR = 0.5

QUESTION_WORD = re.compile(r"\b(?:who|whom|whose|what|when|where|why|how|which|whether)\b", re.IGNORECASE)
_FILLER = stem_list("questions_filler")
_WRAPPING = re.compile(
    r"\bhow (?:many|much|long|often)\b|\b(?:find out|look up|search for|i want to|i['’]d like to)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_LANGUAGE = re.compile(
    r"(?:[,;.?!(] ?|\b(?:answer|reply|write|translate)(?: it)? )(?:please )?(?:in|into|to) \w", re.IGNORECASE
)


@dataclass(frozen=True)
class Look:
    """What one search brought, and what kept it from bringing more."""

    articles: tuple[Article, ...] = ()
    unread: tuple[Skipped, ...] = ()
    failure: SearchError | None = None


def read_question(text: str) -> ParsedRequest:
    """Like a request, but every clause that asks something stays in the subject."""
    text = one_line(text)
    parsed = read_request(text.replace(": ", ", "))
    asking = [clause for clause in parsed.other if QUESTION_WORD.search(clause) or f"{clause}?" in text]
    subject = " ".join([parsed.subject, *asking]).strip() or text
    if parsed.lang and not _ASKS_FOR_A_LANGUAGE.search(text):
        # "Which papers publish in Welsh?" is about the language.
        return ParsedRequest(text)
    return replace(parsed, subject=subject, other=tuple(c for c in parsed.other if c not in asking))


def keywords(question: str) -> str:
    """What a search engine should see. A capital keeps a name such as May."""
    chunks = [chunk.strip(",;:?!¿¡？()") for chunk in search_words(_WRAPPING.sub("", question)).split()]
    kept = [
        chunk
        for place, chunk in enumerate(chunks)
        if set(terms(chunk)) - _FILLER
        or (place and len(chunk) > 2 and chunk.istitle() and not QUESTION_WORD.match(chunk))
    ]
    return " ".join(list(dict.fromkeys(kept))[:MOST_KEYWORDS]).rstrip(".")


def open_sources(context: RunContext) -> Gathered:
    """The user's own pages and files, and the entries of their feeds."""
    order = context.order
    given = context.gatherer.sources(order.sources) if order.sources else Gathered()
    kept = sift(given.articles, order.focus(""), order.window(context.now))
    return replace(given, articles=kept.articles)


def look(context: RunContext, query: str, window: Window, entries: Sequence[Lead] = ()) -> Look:
    """Read the best of the news, the general web and the feed entries. Only the news keeps to `window`."""
    order, limit = context.order, round(PAGES * SPARE)
    focus, period = order.focus(query), order.window(context.now)
    text = " ".join([query, *focus.require])
    queries = [Query(text, window, order.region, limit), Query(text, period, order.region, limit, news=False)]
    searches = [
        in_background(partial(context.gatherer.search, q)) for q in queries if order.searches and query
    ]
    results, failure = [], None
    for search in searches:
        try:
            results.append(search.result())
        except SearchError as error:
            failure = error
        except LimitError:
            continue
    found = choose_leads(_in_turn(results), focus, period, limit=limit)[0]
    listed = choose_leads(entries, focus, period, limit=limit, ranked=False)[0]
    leads = _in_turn([listed, found])
    gathered = context.gatherer.read(leads, want=PAGES) if leads else Gathered()
    # The question picks passages, not pages: one line of a page about something else may answer it.
    kept = sift(gathered.articles, order.focus(""), period).articles
    return Look(kept, tuple(skip for skip in gathered.skipped if skip.kind == "unreadable"), failure)


def first_look(context: RunContext) -> Future[tuple[Assignment, Gathered, SearchError | None]]:
    """The order's question, and what one search and the user's sources hold for it."""

    def legwork() -> tuple[Assignment, Gathered, SearchError | None]:
        order = context.order
        assignment = assign(order, read_question(order.request), context.now)
        query = keywords(assignment.topic) or assignment.topic
        context.say("work", "correspondent", f"Looking into {query}")
        searching = in_background(lambda: look(context, query, assignment.window))
        given = open_sources(context)
        unsearched = replace(context, order=replace(order, search="none"))
        listed, found = look(unsearched, query, assignment.window, given.leads), searching.result()
        articles = distinct([*found.articles, *listed.articles, *given.articles])
        shelf = Gathered(tuple(articles), given.skipped + listed.unread + found.unread, given.leads)
        return assignment, shelf, found.failure

    return context.research.once("first look", legwork)


def _in_turn(lists: Sequence[Sequence[Lead]]) -> list[Lead]:
    return [lead for lead in chain.from_iterable(zip_longest(*lists)) if lead]


def timely(question: str, articles: Sequence[Article], window: Window) -> Sequence[Article]:
    """A question's "this week" prefers that week's pages, but only --since rules the others out."""
    if window.start is None:
        return articles
    recent = [a for a in articles if a.source.published and not window.too_old(a.source.published)]
    return recent if best_passages(question, recent, words=1) else articles


def evidence_for(question: str, articles: Sequence[Article], *, words: int) -> list[Passage]:
    """The passages that match the question, then the gist of near misses, which may use other words."""
    articles = distinct(articles)
    passages = best_passages(question, articles, words=words)
    room = (words - sum(word_count(passage.text) for passage in passages)) // NEAR_MISSES
    asked = set(terms(keywords(question)))
    if room < LEAST_NEAR_MISS_WORDS or not asked:
        return passages
    shared = [(len(asked.intersection(terms(f"{a.source.title} {a.text}"))), a) for a in articles]
    for count, article in sorted(shared, key=lambda pair: -pair[0])[:NEAR_MISSES]:
        if count >= NEAR * len(asked):
            gist = select_passages(Dossier((article,)), Focus(keywords(question)), words=room)
            passages += [new for new in gist if not any(_overlaps(new, old) for old in passages)]
    return passages


def _overlaps(one: Passage, other: Passage) -> bool:
    return one.text in other.text or other.text in one.text
