"""Finds the reports that a question asks to have compared, so that a model sees every side."""

import re
from collections.abc import Sequence

from newsroom.interleave import in_turn
from newsroom.language.search import TextIndex
from newsroom.language.wordlists import word_list
from newsroom.language.words import stem_list, terms, words
from newsroom.records import Article, Source
from newsroom.research.questions import Question
from newsroom.research.service import distinct

MOST_COMPARED = 4
OPENING_CHARACTERS = 600
LEAST_INITIALS = 3
_COMPARING = stem_list("comparisons_comparing")
_ANY_OUTLET = word_list("comparisons_any_outlet")


def reports_to_compare(question: Question, articles: Sequence[Article]) -> list[Article]:
    """Returns each outlet's nearest reports, the named outlets' first, or [] if nothing is to be compared."""
    said = words(question.text)
    named = {article.source.outlet for article in articles if _is_named(article.source, said)}
    if len(named) < 2 and _COMPARING.isdisjoint(terms(question.text)):
        return []
    subject = set(terms(question.subject)) - _COMPARING - set(terms(" ".join([*named, *_ANY_OUTLET])))
    index = TextIndex(set(terms(f"{one.source.title} {one.text[:OPENING_CHARACTERS]}")) for one in articles)
    nearest = [articles[place] for place, _ in index.search(subject)]
    by_outlet: dict[str, list[Article]] = {}
    for article in distinct([*nearest, *articles]):
        by_outlet.setdefault(article.source.outlet, []).append(article)
    asked = [reports for outlet, reports in by_outlet.items() if outlet in named]
    if len(asked) > 1:
        return in_turn(asked)[: max(len(asked), MOST_COMPARED)]
    return distinct(reports[0] for reports in (*asked, *by_outlet.values()))[:MOST_COMPARED]


def _is_named(source: Source, said: Sequence[str]) -> bool:
    """Tells whether the words hold its outlet's name or initials. "Fox" names foxnews.com and Fox News."""
    runs = {"".join(said[start : start + size]) for start in range(len(said)) for size in (1, 2, 3, 4)}
    site = re.fullmatch(r"(?:www\d?\.)?([\w-]+)(?:\.\w+)+", source.outlet)
    parts = [word for word in words(site[1] if site else source.outlet) if word not in _ANY_OUTLET]
    whole, initials = "".join(parts), "".join(part[0] for part in parts)
    forms = {whole, whole.removeprefix("the").removesuffix("news"), initials * (len(parts) >= LEAST_INITIALS)}
    return not runs.isdisjoint(forms - {""})
