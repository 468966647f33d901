"""Finds series of figures with no model, so that a piece without one pays nothing for a chart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsroom.evidence.candidates import Candidate, candidates_in, passage_of
from newsroom.evidence.dates import dates, without_dates
from newsroom.evidence.figures import CLOCK, Figure, figures
from newsroom.evidence.words import stem, terms, tokens
from newsroom.records import Article, Passage

LEAST_POINTS = 3
MOST_SENTENCES = 12
_YEAR = re.compile(r"(?<![\d$€£¥.,])(?:1[89]|20)\d\d(?!\d|[.,]\d)")
_QUARTER = re.compile(r"\bQ[1-4]\b|\b(?:first|second|third|fourth)[ -]quarter\b", re.IGNORECASE)
_NEXT_WORDS = re.compile(r"(?: [^\W\d]+){1,3}")
# They follow a figure without saying what it counts.
_NOT_THINGS = frozenset(terms("last next earlier later ago apiece respectively compared"))


@dataclass(frozen=True)
class Series:
    passages: tuple[Passage, ...]
    """The article's opening, which says what the figures are about, and the sentences that give them."""
    size: int
    over_time: bool


def amounts(text: str) -> list[Figure]:
    """The figures that could be plotted: no dates, years, times of day or ranks."""
    plain = without_dates(text)
    return [
        figure
        for figure in figures(plain)
        if not (figure.ordinal or figure.unit == CLOCK or _YEAR.fullmatch(plain, figure.start, figure.end))
    ]


def things_counted(figure: Figure, text: str) -> frozenset[str]:
    """The terms of "nesting pairs" in "640 nesting pairs in 2021". Empty where the text leaves it unsaid."""
    following = None if figure.unit else _NEXT_WORDS.match(text, figure.end)
    things = []
    for word in tokens(following[0]) if following else ():
        if not stem(word) or not _NOT_THINGS.isdisjoint(terms(word)):
            break
        things += terms(word)
    return frozenset(things)


def periods(text: str) -> frozenset[str]:
    months = {f"month {found.month}" for found in dates(text)}
    return frozenset(months.union(_YEAR.findall(text), map(str.lower, _QUARTER.findall(text))))


def series_in(articles: Sequence[Article]) -> list[Series]:
    """Those over time first, then the longest."""
    found = []
    for article in articles:
        sentences = list(candidates_in(article))
        counting = [one for one in sentences if any(map(str.isdigit, one.text)) and one.is_evidence]
        for run, size in (*_listed(counting), *_spread(counting)):
            opening = next(one for one in sentences if one.is_evidence)
            runs = [one.with_antecedents(3) for one in run[:MOST_SENTENCES]]
            given = [passage_of(own) for own in runs if own and all(one.is_evidence for one in own)]
            if given:
                when = frozenset().union(*(periods(passage.text) for passage in given))
                passages = tuple(dict.fromkeys([passage_of([opening]), *given]))
                found.append(Series(passages, size, over_time=len(when) >= LEAST_POINTS))
    return sorted(found, key=lambda series: (not series.over_time, -series.size))


def _in_digits(text: str) -> list[Figure]:
    return [figure for figure in amounts(text) if not figure.spelled]


def _listed(sentences: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], int]]:
    """One sentence gives several figures of one kind."""
    for sentence in sentences:
        by_unit: dict[str, list[frozenset[str]]] = defaultdict(list)
        for figure in _in_digits(sentence.text):
            by_unit[figure.unit].append(things_counted(figure, sentence.text))
        for unit, counts in by_unit.items():
            named = list(filter(None, counts))
            # Bare numbers with no noun and no dates are as likely to be ages, scores or votes.
            labelled = unit or counts[0] or len(periods(sentence.text)) >= LEAST_POINTS
            if len(counts) >= LEAST_POINTS and labelled and (not named or frozenset.intersection(*named)):
                yield [sentence], len(counts)


def _spread(sentences: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], int]]:
    """Several sentences measure one kind of thing, at different times."""
    by_kind: dict[str, list[Candidate]] = defaultdict(list)
    for sentence in sentences:
        if periods(sentence.text):
            for figure in _in_digits(sentence.text):
                for kind in sorted(things_counted(figure, sentence.text)) or filter(None, [figure.unit]):
                    by_kind[kind].append(sentence)
    for each in by_kind.values():
        run = list(dict.fromkeys(each))
        size = min(len(each), len(frozenset().union(*(periods(one.text) for one in run))))
        if len(run) > 1 and size >= LEAST_POINTS:
            yield run, size
