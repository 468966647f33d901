"""Finds the sentences that are the answer to a question, for when no model will judge that.

A sentence must have the question's words and, in its place among them, the thing asked for. Weights from
`benchmarks/fit_answers.py` then rank the few that pass.
"""

import heapq
from calendar import month_name
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from math import log1p
from typing import TypeAlias

from newsroom.language.asking import Asked, Keyword, cased_as, root_of, take_apart, with_short_names
from newsroom.language.figures import is_year
from newsroom.language.genre import genre_of
from newsroom.language.weights import Signals, chance
from newsroom.language.words import tokens
from newsroom.passages.answer_matching import AnswerSpan, Overlay
from newsroom.passages.candidates import Candidate, candidates_in
from newsroom.records import Article

# The least chance of being the answer at which a sentence is given as one.
SURE = 0.4
# A newer report's answer runs first if its chance is this near the best one's.
AS_GOOD = 0.8
# A running count is out of date once others report on its subject more than this many days later.
FRESH_DAYS = 1
# Below this chance of being a report, a piece's reasons and claims are taken for its writer's opinions.
LEAST_NEWS = 0.2
LONGEST_RUN = 2
OPENING_SENTENCES = 2
SUBJECT_WORDS = 8
NEIGHBOURS = 3
# How words are used is learnt from this many pages, and how they are written from the top of each.
MOST_SAMPLED = 50
SAMPLE_CHARACTERS = 3_000
CLOSEST = 5

_Passed: TypeAlias = tuple[list[Candidate], Overlay, AnswerSpan]
_FIGURES = ("count", "amount", "size", "duration")


@dataclass(frozen=True)
class Offer:
    run: list[Candidate]
    """A sentence that may be the answer, after any that it leans on."""
    answer: AnswerSpan
    signals: Signals

    @property
    def chance(self) -> float:
        return chance("answer", self.signals)

    @property
    def day(self) -> date:
        return _day_of(self.run[-1].article)

    @property
    def timestamp(self) -> float:
        published = self.run[-1].article.source.published
        return published.at.timestamp() if published else 0


def direct_answers(asked: Asked, articles: Sequence[Article]) -> list[list[Candidate]]:
    """Returns the answer and then whatever bears it out or differs, or [] when in doubt."""
    sure = sorted((one for one in offers(asked, articles) if one.chance >= SURE), key=lambda one: -one.chance)
    if not sure:
        return []
    if asked.kind == "count":
        # A count may change within the hour, so of those that match as fully the newest wins.
        as_full = (one for one in sure if one.signals["covered"] >= sure[0].signals["covered"])
        first = max(as_full, key=lambda one: one.timestamp)
    else:
        first = max((one for one in sure if one.chance >= AS_GOOD * sure[0].chance), key=lambda one: one.day)
    # An earlier day's report may tell of things as they no longer stand.
    return [first.run, *(one.run for one in sure if one is not first and one.day >= first.day)]


def closest_reports(asked: Asked, articles: Sequence[Article]) -> list[Article]:
    """Returns those whose headline and text have most of the question, the newer first among equals."""

    def likeness(article: Article) -> tuple[int, date]:
        found = (_found(asked, text) for text in (article.source.title, article.text))
        return sum(map(len, found)), _day_of(article)

    return heapq.nlargest(CLOSEST, articles, key=likeness)


def offers(asked: Asked, articles: Sequence[Article]) -> list[Offer]:
    """Returns every sentence that passes the test, with the signals by which it is ranked."""
    if not any(keyword.is_name for keyword in asked.keywords):
        sample = "\n".join(one.text[:SAMPLE_CHARACTERS] for one in articles[:MOST_SAMPLED])
        asked = take_apart(cased_as(asked.text, sample), asked.context)
    on_subject = [
        one
        for one in articles
        if asked.needed <= _found(asked, _dated(f"{one.source.title}\n{one.text}", one))
    ]
    passed = [found for article in on_subject for found in _answers_in(asked, article)]
    if passed and asked.noun and asked.kind in ("name", "thing"):
        of_its_kind = _beside(asked.noun, [*articles[:MOST_SAMPLED], *on_subject])
        passed = [
            (run, overlay, one) for run, overlay, one in passed if of_its_kind & {*_roots(one.text)[-1:]}
        ]
    newest_report = max(map(_day_of, on_subject), default=date.min)
    newest_answer = max((_day_of(run[-1].article) for run, _, _ in passed), default=date.min)
    found = []
    for run, overlay, answer in passed:
        article = run[-1].article
        # What the user's own pages say stands until another of them says otherwise.
        newest = newest_answer if article.named else newest_report
        age = (newest - _day_of(article)).days if article.source.published and not asked.names_a_year else 0
        if age <= FRESH_DAYS or asked.kind != "count" or asked.verb or asked.is_past:
            found.append(Offer(run, answer, _signals(asked, run[-1], overlay, answer, age)))
    return found


def _answers_in(asked: Asked, article: Article) -> Iterator[_Passed]:
    sentences = list(candidates_in(article))
    headline = _found(asked, article.source.title)
    opening = headline | _found(asked, " ".join(one.text for one in sentences[:OPENING_SENTENCES]))
    if asked.needed and not _unsaid(asked, headline):
        yield from _under_the_headline(asked, article, sentences)
    own: set[Keyword] = set()
    for sentence in sentences:
        text = _dated(sentence.text, article)
        before, own = own if sentence.previous else set(), _found(asked, text)
        if not _has_the_words(asked, own, headline, opening | before):
            continue
        if asked.subject in asked.needed - own and asked.subject not in _carried_over(asked, sentence):
            continue
        # Contests recur, and reports recall the last one.
        years = [int(word) for word in tokens(text) if is_year(word)]
        is_of_old = max(years, default=9999) < _day_of(article).year and not asked.names_a_year
        if is_of_old and asked.verb and "win" in asked.verb.stems and asked.kind != "time":
            continue
        overlay, run = Overlay(asked, text), sentence.with_antecedents(LONGEST_RUN)
        # A word that turns out to be part of another name shows that the sentence is about something else.
        answer = overlay.answer() if own & asked.needed <= overlay.places.keys() else None
        if answer and run and all(one.is_printable for one in run):
            is_a_claim = asked.kind == "reason" or not answer.text
            if not is_a_claim or _news(article) >= LEAST_NEWS:
                yield run, overlay, answer


def _under_the_headline(asked: Asked, article: Article, sentences: list[Candidate]) -> Iterator[_Passed]:
    """Where the headline passes the test, finds the sentence that gives its answer in other words."""
    overlay = Overlay(asked, cased_as(article.source.title, article.text[:SAMPLE_CHARACTERS]))
    answer = overlay.answer()
    if answer and answer.text and asked.kind not in ("reason", "manner"):
        for one in sentences[: OPENING_SENTENCES + 1]:
            has_half = 2 * len(_found(asked, one.text) & asked.needed) >= len(asked.needed)
            has_it = set(_roots(answer.text)[-1:]) <= set(_roots(one.text))
            if has_it and has_half and one.is_printable and not one.leans:
                yield [one], overlay, answer
                return


def _has_the_words(asked: Asked, own: set[Keyword], headline: set[Keyword], around: set[Keyword]) -> bool:
    """Says whether a sentence with these of the question's words is about the very thing asked.

    It may leave the headline's words unsaid. Names, the subject and one other word may be left to the
    sentence before it or the report's opening.
    """
    if not asked.needed:
        return 2 * len(own) >= max(1, len(asked.keywords))
    unsaid, said = _unsaid(asked, own), len(asked.needed & own)
    if not said or (asked.verb or asked.subject) in unsaid or not unsaid <= around:
        return False
    others = {keyword for keyword in unsaid - headline if not keyword.is_name}
    may_spare_one = asked.kind in _FIGURES or (asked.verb is not None and asked.kind != "yes_or_no")
    return len(others - {asked.subject}) <= may_spare_one if said > 1 else not others


def _carried_over(asked: Asked, sentence: Candidate) -> set[Keyword]:
    """Returns the question's words that "he" or "it" could mean: those that open what comes before."""
    earlier = sentence.previous.text if sentence.previous else sentence.article.source.title
    return _found(asked, " ".join(earlier.split()[:SUBJECT_WORDS]))


def _unsaid(asked: Asked, own: set[Keyword]) -> set[Keyword]:
    """Returns the needed words that a sentence lacks, other than first names."""
    first_names = {keyword.follows for keyword in asked.keywords}
    return {keyword for keyword in asked.needed - own if keyword.stems.isdisjoint(first_names)}


def _beside(noun: Keyword, articles: Sequence[Article]) -> set[str]:
    """Returns the words that any page puts next to the noun: "Which senator…" wants one of those."""
    nouns, roots = noun.stems | noun.kin, _roots("\n".join(one.text for one in articles))
    places = (place for place, root in enumerate(roots) if root in nouns)
    return {root for place in places for root in roots[max(0, place - NEIGHBOURS) : place + NEIGHBOURS + 1]}


def _signals(asked: Asked, sentence: Candidate, overlay: Overlay, answer: AnswerSpan, age: int) -> Signals:
    article = sentence.article
    headline = set(filter(None, _roots(article.source.title)))
    return {
        "covered": len(overlay.places) / len(asked.keywords),
        "unsaid": bool(_unsaid(asked, set(overlay.places))),
        "is_a_role": asked.kind == "name" and not asked.verb,
        "is_a_thing": asked.kind == "thing",
        "reworded": answer.is_reworded,
        "gap_to_a_name": log1p(answer.gap) * (asked.kind in ("name", "thing", "age", "time")),
        "spread": log1p(answer.spread),
        "in_the_headline": asked.kind != "reason" and not headline.isdisjoint(_roots(answer.text)),
        "age": log1p(min(60, age)),
        "depth": log1p(min(30, sentence.place)),
        "news": _news(article),
        "is_a_yes_or_no": asked.kind == "yes_or_no",
        "length": log1p(sentence.words),
    }


def _dated(text: str, article: Article) -> str:
    """Returns the text with the month or year that is meant after "last month", "this year" and the like."""
    if article.source.published is None:
        return text
    day = article.source.published.day
    meant = {
        "last month": month_name[(day.month - 2) % 12 + 1],
        "last year": day.year - 1,
        "this year": day.year,
    }
    for phrase, period in meant.items():
        text = text.replace(phrase, f"{phrase} in {period}")
    return text


def _found(asked: Asked, text: str) -> set[Keyword]:
    roots = set(_roots(text))
    return {one for one in asked.keywords if not (roots.isdisjoint(one.stems) and roots.isdisjoint(one.kin))}


def _roots(text: str) -> list[str]:
    return list(map(root_of, tokens(with_short_names(text))))


def _news(article: Article) -> float:
    return 1 if article.named else genre_of(article).news


def _day_of(article: Article) -> date:
    return article.source.published.day if article.source.published else date.min
