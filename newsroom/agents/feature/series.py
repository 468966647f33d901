"""Finds series of figures with no model, so that a piece without one pays nothing for a chart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from newsroom.language.clauses import split_clauses
from newsroom.language.dates import amounts, dates
from newsroom.language.figures import Figure, is_year
from newsroom.language.words import stem, stem_list, terms, tokens
from newsroom.passages.candidates import Candidate, candidates_in, passage_of
from newsroom.records import Article, Passage

LEAST_POINTS = 3
MOST_SENTENCES = 12
WORDS_BEFORE = 5
_QUARTER = re.compile(r"\bQ[1-4]\b|\b(?:first|second|third|fourth)[ -]quarter\b", re.IGNORECASE)
_NEXT_WORDS = re.compile(r"(?: [^\W\d]+){1,3}")
# They follow a figure without saying what it counts.
_NOT_THINGS = stem_list("series_not_things")


@dataclass(frozen=True)
class Series:
    passages: tuple[Passage, ...]
    """The article's opening, which says what the figures are about, and the sentences that give them."""
    size: int
    over_time: bool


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
    return frozenset(months.union(filter(is_year, tokens(text)), map(str.lower, _QUARTER.findall(text))))


def series_in(articles: Sequence[Article]) -> list[Series]:
    """Those over time first, then the longest."""
    found = []
    for article in articles:
        sentences = list(candidates_in(article))
        counting = [one for one in sentences if any(map(str.isdigit, one.text)) and one.is_evidence]
        for run, size in (*_listed(counting), *_spread(counting)):
            opening = next(one for one in sentences if one.is_evidence)
            runs = [one.with_antecedents(3) for one in run[:MOST_SENTENCES]]
            given = [_passage(own) for own in runs if own and all(one.is_evidence for one in own)]
            if given:
                when = frozenset().union(*(periods(passage.text) for passage in given))
                passages = tuple(dict.fromkeys([passage_of([opening]), *given]))
                found.append(Series(passages, size, over_time=len(when) >= LEAST_POINTS))
    return sorted(found, key=lambda series: (not series.over_time, -series.size))


def kinds_in(text: str) -> frozenset[str]:
    """Returns the units of its figures, and the terms for what those without a unit count."""
    return frozenset(
        kind for f in amounts(text) for kind in ([f.unit] if f.unit else things_counted(f, text))
    )


def figures_in(articles: Sequence[Article]) -> list[Passage]:
    """Returns every sentence that gives a figure in digits, however deep, with any that it leans on."""
    runs: list[list[Candidate]] = []
    for sentence in chain.from_iterable(map(candidates_in, articles)):
        if any(map(str.isdigit, sentence.text)) and _in_digits(sentence.text) and sentence.is_evidence:
            run = sentence.with_antecedents(3)
            run = run if run and all(one.is_evidence for one in run) else [sentence]
            if runs and runs[-1][0] in run:
                runs.pop()
            runs.append(run)
    return list(map(_passage, runs))


def _passage(run: list[Candidate]) -> Passage:
    """Returns it with its report's opening first in its context, as that says what day is meant."""
    passage, opening = passage_of(run), next(one for one in candidates_in(run[0].article) if one.is_evidence)
    return replace(passage, context=tuple(dict.fromkeys([opening.text, *passage.context])))


def _in_digits(text: str) -> list[Figure]:
    return [figure for figure in amounts(text) if not figure.spelled]


def _listed(sentences: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], int]]:
    """One sentence lists figures of one kind, each in a clause of its own."""
    for sentence in sentences:
        by_unit: dict[str, list[frozenset[str]]] = defaultdict(list)
        for clause in split_clauses(sentence.text, parting_moves=True):
            found = _in_digits(clause)
            for unit in dict.fromkeys(figure.unit for figure in found):
                if len(own := [figure for figure in found if figure.unit == unit]) == 1:
                    by_unit[unit].append(things_counted(own[0], clause))
        for unit, counts in by_unit.items():
            named = list(filter(None, counts))
            # Bare numbers with no noun and no dates are as likely to be ages, scores or votes.
            labelled = unit or counts[0] or len(periods(sentence.text)) >= LEAST_POINTS
            alike = all(one <= other or other <= one for one, other in pairwise(named))
            if len(counts) >= LEAST_POINTS and labelled and alike:
                yield [sentence], len(counts)


def _spread(sentences: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], int]]:
    """Several sentences measure one thing, at different times."""
    by_kind: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for sentence in sentences:
        if periods(sentence.text):
            for figure in _in_digits(sentence.text):
                # A sum or a share does not name its subject, so the words before it must.
                about = terms(sentence.text[: figure.start])[-WORDS_BEFORE:] if figure.unit else ()
                for term in dict.fromkeys(about or sorted(things_counted(figure, sentence.text))):
                    by_kind[figure.unit, term].append(sentence)
    runs: dict[tuple[Candidate, ...], int] = {}
    for each in by_kind.values():
        run = tuple(dict.fromkeys(each))
        size = min(len(each), len(frozenset().union(*(periods(one.text) for one in run))))
        if len(run) > 1 and size >= LEAST_POINTS:
            runs[run] = size
    return ((list(run), size) for run, size in runs.items())
