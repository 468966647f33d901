"""Finds the sentence that a story opens on, and a headline that agrees with it."""

import re
from collections.abc import Iterator, Sequence, Set
from math import log

from newsroom.language.boilerplate import is_attributed
from newsroom.language.dates import WEEKDAY, WHEN
from newsroom.language.genre import genre_of, is_report
from newsroom.language.headlines import LONGEST_HEADLINE, clean_headline, headline_of
from newsroom.language.references import opening_terms, starts_midway, vague_terms
from newsroom.language.weights import Signals, chance
from newsroom.language.words import terms, word_count
from newsroom.passages.candidates import QUOTE_MARKS, Candidate, candidates_of
from newsroom.records import Article, Dossier, Focus
from newsroom.text import shorten

LEAD_DEPTH = 8
HEADLINE_TERMS = 7
# Chances that a sentence tells its report's news. A report with a sure lead goes before a better report.
LIKELY = 0.5
SURE = 0.8
# The share of its headline that a sentence tells.
PLAINLY_TELLS = 0.25
# A page whose top tells less of its headline than this has been rewritten under it.
STILL_TOLD = 0.45
TOP_CHARACTERS = 800
HARD_LEAD_WORDS = 12
STANDFIRST_WORDS = 20
LONGEST_CLAUSE_WORDS = 22

_AFTERTHOUGHT = re.compile(r"(?<=.{30})(?:,? (?:as|after|amid|despite|following)|, [a-z]+ing) ")
_TEASES = re.compile(r"^(?:Why|How|What|Here['’]s|Inside)\b|\?$")
_LOOKS_BACK = re.compile(r"^Last (?!week|night)|\bhad \w+ed\b")
_RECENT = re.compile(r"\b(?:ha(?:s|ve)(?: \w+)? \w+(?:ed|en)|announced|said|says|this week)\b")


def lead_of(dossier: Dossier, focus: Focus) -> Candidate | None:
    """Returns the sentence that best opens the story, or None if no report has one that tells its news."""
    return next(leads(dossier, focus), None)


def leads(dossier: Dossier, focus: Focus) -> Iterator[Candidate]:
    """Yields the sentences that could open the story, best first.

    An update, and a piece that the reader asked for, may open on one that does not tell the headline.
    """
    first, subject = dossier.articles[0], frozenset(terms(focus.subject))
    dated = any(article.source.published for article in dossier.articles)
    likely: list[Candidate] = []
    of_analyses: list[Candidate] = []
    last_resort: list[Candidate] = []
    for sentences in candidates_of(dossier):
        article = sentences[0].article
        if not (article.source.published or (article.named and not dated)):
            continue
        chances = {one: chance("lead", own) for one, own in lead_signals(sentences, subject).items()}
        # What "Another 26 were hurt" leans on, the reader of an update has already been told.
        ranked = sorted(
            (one for one in chances if dossier.known or not one.leans), key=lambda one: -chances[one]
        )
        sure = [one for one in ranked if chances[one] >= SURE]
        if dossier.vouched and article == first:
            # A model chose this report to lead, knowing the others.
            yield from ranked
        asked_for = article.named or article.followed or (article == first and dossier.kind != "news")
        if is_report(article) or asked_for:
            yield from sure
            likely += (one for one in ranked if LIKELY <= chances[one] < SURE or _is_rewritten_lead(one))
            if dossier.known or asked_for:
                last_resort += ranked
        elif article == first or genre_of(article).kind == "comment":
            of_analyses += (one for one in ranked if chances[one] >= (LIKELY if article == first else SURE))
    yield from (*likely, *of_analyses, *last_resort)


def lead_signals(sentences: Sequence[Candidate], subject: Set[str] = frozenset()) -> dict[Candidate, Signals]:
    """Returns the evidence that each printable sentence at the top of an article tells its news."""
    article = sentences[0].article
    told = {one: tells_headline(one) for one in sentences[:LEAD_DEPTH] if one.is_printable}
    midway = starts_midway(article.text)
    found: dict[Candidate, Signals] = {}
    for place, one in enumerate(told):
        found[one] = {
            "tells_headline": told[one] ** 0.5,
            "told_before": max([0.0, *list(told.values())[:place]]),
            "depth": log(1 + place),
            "says_when": bool(WHEN.search(one.text) or WEEKDAY.search(one.text)),
            "looks_back": _LOOKS_BACK.search(one.text) is not None,
            "is_a_standfirst": place == 0 and _is_a_standfirst(*list(told)[:2]),
            "leans": one.leans,
            "takes_as_known": place > 0 and bool(opening_terms(one.text) or vague_terms(one.text)),
            "bare_surname": not set(terms(" ".join(one.surnames))) <= subject,
            "is_a_quotation": one.text[0] in QUOTE_MARKS,
            "starts_midway": midway,
        }
    return found


def headline_for(lead: Candidate) -> str:
    """Returns its report's own headline or, if that is out of date or a tease, the lead's main clause."""
    own = headline_of(lead.article.source, lead.text)
    main, *rest = _AFTERTHOUGHT.split(lead.text, maxsplit=1)
    # A claim must not lose the words that say whose it is.
    clause = lead.text if any(map(is_attributed, rest)) and not is_attributed(main) else main
    teases = (
        not is_report(lead.article) and _TEASES.search(own) and word_count(clause) <= LONGEST_CLAUSE_WORDS
    )
    if _is_rewritten_lead(lead) or (teases and _RECENT.search(clause)):
        return shorten(clause.removesuffix("."), LONGEST_HEADLINE)
    return own


def tells_headline(candidate: Candidate) -> float:
    """Returns how much of its own headline the sentence says, from 0 to 1."""
    title = _headline_terms(candidate.article)
    return min(1.0, len(title & candidate.terms) / min(len(title), HEADLINE_TERMS)) if title else 0.5


def _headline_terms(article: Article) -> frozenset[str]:
    return frozenset(terms(clean_headline(article.source)))


def _is_a_standfirst(first: Candidate, second: Candidate | None = None) -> bool:
    """Tells whether the first is a short summary, above a longer sentence that tells as much of the news."""
    if second is None or first.words > STANDFIRST_WORDS:
        return False
    return second.words > first.words + 5 and tells_headline(second) >= tells_headline(first) - 0.1


def _is_rewritten_lead(lead: Candidate) -> bool:
    """Tells whether it is the hard news at the top of a page that has moved on from its headline."""
    if lead.place or lead.leans or lead.words < HARD_LEAD_WORDS or not WHEN.search(lead.text):
        return False
    article = lead.article
    title, top = _headline_terms(article), terms(article.text[: lead.start + TOP_CHARACTERS])
    moved_on = len(title.intersection(top)) < STILL_TOLD * len(title) or genre_of(article).is_misdated
    is_whole = not (lead.surnames or lead.text[0] in QUOTE_MARKS or starts_midway(article.text))
    return moved_on and is_whole and tells_headline(lead) < PLAINLY_TELLS
