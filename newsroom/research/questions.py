"""What a question asks, and the pages and passages that may answer it. No model takes part."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from newsroom.background import in_background
from newsroom.events import Event
from newsroom.language.asking import Asked, take_apart
from newsroom.language.words import terms, word_count
from newsroom.passages.direct_answers import direct_answers
from newsroom.passages.selection import best_passages, select_passages, sentences_of
from newsroom.passages.whole_reports import whole_reports
from newsroom.records import (
    Article,
    Assignment,
    Dossier,
    Edition,
    Focus,
    Gathered,
    Lead,
    Passage,
    Window,
)
from newsroom.research.assignment import assign
from newsroom.research.follow_ups import FollowUp
from newsroom.research.library import Library
from newsroom.research.request import QUESTION_WORD, ParsedRequest, keywords, read_request
from newsroom.research.service import Research, distinct
from newsroom.stories.relevance import sift
from newsroom.text import one_line

PAGES = 10
RECENT = timedelta(days=7)
STANDALONE_KEYWORDS = 3
CONTEXT_KEYWORDS = 5
NEAR_MISSES = 3
LEAST_NEAR_MISS_WORDS = 30
# The share of a question's keywords that a page must hold to be worth a model's look.
NEAR = 0.5

_LEANS = re.compile(
    r"\b(?:he|she|they|it|him|her|them|his|their|its|that|those|there|this(?= story| one|\W*$))\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_LANGUAGE = re.compile(
    r"(?:[,;.?!(] ?|\b(?:answer|reply|write|translate)(?: it)? )(?:please )?(?:in|into|to) \w", re.IGNORECASE
)


@dataclass(frozen=True)
class Question:
    text: str
    """What passages are matched to."""
    subject: str
    """What is searched for, with words from what came before if the question needs them."""

    @property
    def asked(self) -> Asked:
        return take_apart(self.text, context=self.subject)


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


def with_context(asked: str, context: str) -> Question:
    """A follow-up, which borrows its first keywords from the topic or message that it follows."""
    borrowed = keywords(context).split()[:CONTEXT_KEYWORDS]
    return Question(asked, " ".join(dict.fromkeys([*borrowed, *keywords(asked).split()])) or asked)


def stands_alone(asked: str) -> bool:
    """It can be understood with no edition or message before it."""
    return len(keywords(asked).split()) >= STANDALONE_KEYWORDS and not _LEANS.search(asked)


def look(research: Research, query: str, window: Window, entries: Sequence[Lead] = ()) -> Gathered:
    """Reads the best of the news, the general web and the feed entries.

    Only the news keeps to `window`, or to the last week if that has no start.
    """
    order = research.order
    focus, period = order.focus(query), order.window(research.now)
    text = " ".join([query, *focus.require]) if query else ""
    # The general web has the older pages, and without a limit they would crowd out the newest reports.
    window = replace(window, start=window.start or window.end - RECENT)
    queries = research.queries(text, window, want=PAGES) + research.queries(
        text, period, want=PAGES, news=False
    )
    found = research.search_and_read(queries, focus, period, want=PAGES, entries=entries)
    # The question picks passages, not pages: one line of a page about something else may answer it.
    kept = sift(found.articles, order.focus(""), period).articles
    return replace(
        found, articles=kept, skipped=tuple(skip for skip in found.skipped if skip.kind == "unreadable")
    )


def joined(shelf: Gathered, more: Gathered) -> Gathered:
    articles = tuple(distinct([*more.articles, *shelf.articles]))
    skipped, failure = shelf.skipped + more.skipped, shelf.failure or more.failure
    return Gathered(articles, skipped, shelf.leads, failure, gaps=shelf.gaps)


def first_look(
    research: Research, about: Edition | None, topic: str = ""
) -> Future[tuple[Assignment, Question, Gathered]]:
    """The order's question, and what the user's sources and one search hold for it.

    With an edition in view, nothing is searched if its own pages answer. Without one, the question
    borrows words from `topic`.
    """

    def gather() -> tuple[Assignment, Question, Gathered]:
        order = research.order
        assignment = assign(order, read_question(order.request), research.now)
        question = with_context(assignment.topic, about.topic if about else topic)
        research.emit(Event("work", "correspondent", f"Looking into {question.subject}"))
        follow_up = FollowUp.on(about, assignment)
        window = (follow_up and follow_up.period) or assignment.window
        search = partial(look, research, question.subject, window)
        searching = None if follow_up else in_background(search)
        shelf = Library().shelf(research, about)
        if follow_up and direct_answers(question.asked, follow_up.own(shelf.articles)):
            return assignment, question, shelf
        searching = searching or in_background(search)
        unsearched = replace(research, order=replace(order, search="none"))
        shelf = joined(shelf, look(unsearched, question.subject, window, shelf.leads))
        return assignment, question, joined(shelf, searching.result())

    return research.once("first look", gather)


def timely(question: str, articles: Sequence[Article], window: Window) -> Sequence[Article]:
    """A question's "this week" prefers that week's pages, but only --since rules the others out."""
    if window.start is None:
        return articles
    recent = [a for a in articles if a.source.published and not window.too_old(a.source.published)]
    return recent if best_passages(question, recent, words=1) else articles


def evidence_for(
    question: str, articles: Sequence[Article], *, words: int, known: Sequence[Passage] = ()
) -> list[Passage]:
    """The passages that match the question, then the gist of near misses, which may use other words."""
    articles = distinct(articles)
    passages = best_passages(question, articles, words=words, known=known)
    room = (words - sum(word_count(passage.text) for passage in passages)) // NEAR_MISSES
    asked = set(terms(keywords(question)))
    if room < LEAST_NEAR_MISS_WORDS or not asked:
        return passages
    shared = [(len(asked.intersection(terms(f"{a.source.title} {a.text}"))), a) for a in articles]
    for count, article in sorted(shared, key=lambda pair: -pair[0])[:NEAR_MISSES]:
        if count >= NEAR * len(asked):
            gist = select_passages(
                Dossier((article,), known=sentences_of(known)), Focus(keywords(question)), words=room
            )
            passages += [new for new in gist if not any(overlaps(new, old) for old in passages)]
    return passages


def pages_of(passages: Sequence[Passage], articles: Sequence[Article]) -> list[Article]:
    """Returns the articles that the passages are from, in the passages' order."""
    pages = {article.source.url: article for article in articles}
    return [pages[url] for url in dict.fromkeys(one.source.url for one in passages) if url in pages]


def reports_with(articles: Sequence[Article], passages: Sequence[Passage], *, words: int) -> list[Passage]:
    """Returns so many words of the reports whole, then those of the passages that these do not hold."""
    whole = whole_reports(articles, words=words)
    shown = one_line(" ".join(passage.text for passage in whole))
    return [*whole, *(one for one in dict.fromkeys(passages) if one_line(one.text) not in shown)]


def overlaps(one: Passage, other: Passage) -> bool:
    return one.text in other.text or other.text in one.text
