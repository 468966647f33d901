"""Weighs a story's sentences by how many outlets say the same things, and how early they say them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import cache

from newsroom.evidence.boilerplate import is_attributed, is_labelled_opinion, is_personal, passes_judgement
from newsroom.evidence.candidates import Candidate, candidates_of
from newsroom.evidence.references import vague_terms
from newsroom.evidence.words import terms
from newsroom.records import Article, Dossier, Focus

# Every report uses these, so sharing them shows no agreement.
_COMMONPLACE = frozenset(
    terms("""
    people year time new one two first last like make made get go going take come way day week told including
    according many even back still well since among around another called added part use used want need know
    think thing see news report statement monday tuesday wednesday thursday friday saturday sunday
    """)
)
_WHEN = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|today|yesterday|overnight|this week)\b")
_BACKGROUND = re.compile(r"\b(?:last (?:year|month)|years? ago|in (?:19|20)\d\d|had (?:been|previously))\b")
_UNTIDY = re.compile(r" [,.;](?!\d)|\([A-Z.]{2,8}\)|\.\.\.|…|\b(?:also|too|another|again|other)\b")
_DAY = 86_400


def overlap(one: Set[str], other: Set[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(one & other) / max(1, min(len(one), len(other)))


def repeats(one: Set[str], other: Set[str]) -> bool:
    shared = len(one & other)
    return one == other or (shared >= 3 and (shared >= 0.6 * len(one) or shared >= 0.75 * len(other)))


class Salience:
    """The sentences of one dossier, and what each is worth."""

    def __init__(self, dossier: Dossier, focus: Focus) -> None:
        by_article = [sentences for sentences in candidates_of(dossier) if sentences]
        self.candidates = [candidate for sentences in by_article for candidate in sentences]
        self._is_update = bool(dossier.known)
        self._subject = frozenset(terms(focus.subject))
        self._own = {id(sentences[0].article): _emphasis(sentences) for sentences in by_article}
        self._trust = {id(sentences[0].article): _trust(sentences) for sentences in by_article}
        self._shared = _summed(by_article, self._own)
        self._titles = Counter(term for one in dossier.articles for term in set(terms(one.source.title)))
        dates = [one.source.published for one in dossier.articles if one.source.published]
        self._newest = max((date.at for date in dates), default=None)
        self.quality = cache(self._quality)

    def worth(self, candidate: Candidate, told: Set[str] = frozenset()) -> float:
        """What it adds to a story that has already used the terms `told`."""
        own = self._own[id(candidate.article)]
        alone = len(self._own) == 1
        gain = 0.0
        for term in candidate.terms - _COMMONPLACE:
            agreed = (self._shared[term] - own[term]) / max(1, len(self._own) - 1)
            gain += (agreed + own[term] * (0.6 if alone else 0.15)) * (0.25 if term in told else 1.0)
        earliness = 0.35 + 0.65 / (1 + candidate.place / 4)
        return float(
            gain / (len(candidate.terms) + 6) ** 0.6 * earliness * self._trust[id(candidate.article)]
        )

    def ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=self.worth, reverse=True)

    def leads(self) -> list[Candidate]:
        """Sentences that could open the story, the one that best tells the news first."""
        openers = [
            candidate
            for candidate in (self.ranked()[:25] if self._is_update else self.candidates)
            if (self._is_update or candidate.place < 6) and self._is_dated(candidate.article)
        ]
        fit = [one for one in openers if one.is_printable and not one.leans]
        return sorted(fit, key=self._news_value, reverse=True)

    def _is_dated(self, article: Article) -> bool:
        return article.source.published is not None or (self._newest is None and article.named)

    def _news_value(self, candidate: Candidate) -> float:
        text, source = candidate.text, candidate.article.source
        headlined = sum(self._titles[term] for term in candidate.terms) / max(1, self._titles.total())
        value = (0.1 + headlined) * self.worth(candidate) ** 0.5 * self.quality(candidate)
        value *= self._trust[id(candidate.article)] / (1 + candidate.place / (20 if self._is_update else 5))
        value *= 1 + overlap(self._subject, candidate.terms)
        value *= 1.4 if _WHEN.search(text) else 0.8 if _BACKGROUND.search(text) else 1
        value *= 0.55 if candidate.surnames else 1
        value *= 0.4 if candidate.place and vague_terms(text) else 1
        value *= 0.4 if text[0] in "\"“'‘„«「" else 1
        value *= min(1, candidate.words / 16) * min(1, 38 / candidate.words) ** 1.5
        if source.published and self._newest:
            value /= 1 + 0.25 * (self._newest - source.published.at).total_seconds() / _DAY
        return float(value)

    def _quality(self, candidate: Candidate) -> float:
        text = candidate.text
        quality = min(1, candidate.words / 12) * min(1, 42 / max(1, candidate.words))
        quality *= 0.3 if passes_judgement(text) else 1
        quality *= 0.75 if _UNTIDY.search(text) else 1
        quality *= 1.15 if is_attributed(text) else 1
        return quality * (1.15 if any(map(str.isdigit, text)) else 1)


def _emphasis(sentences: Sequence[Candidate]) -> Counter[str]:
    """How much one article makes of each term: most when it comes early, more when it comes again."""
    weights: dict[str, float] = dict.fromkeys(terms(sentences[0].article.source.title), 0.8)
    for candidate in sentences:
        weight = 0.8 / (1 + candidate.place / 8)
        for term in candidate.terms:
            weights[term] = min(1.0, weights[term] + 0.1) if term in weights else weight
    return Counter(weights)


def _summed(by_article: Iterable[Sequence[Candidate]], own: dict[int, Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for sentences in by_article:
        total.update(own[id(sentences[0].article)])
    return total


def _trust(sentences: Sequence[Candidate]) -> float:
    """Lower for a column than for a report, whether or not it is labelled as one."""
    if is_labelled_opinion(sentences[0].article):
        return 0.3
    top = [candidate.text for candidate in sentences[:12] if not candidate.quoted]
    personal = sum(is_personal(text) or passes_judgement(text) for text in top)
    return max(0.35, 1 - 2 * personal / max(6, len(top)))
