"""Weighs the sentences that may follow a story's lead."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from datetime import timedelta
from functools import lru_cache

from newsroom.language.boilerplate import is_personal, passes_judgement
from newsroom.language.dates import WHEN, amounts
from newsroom.language.genre import genre_of, is_report
from newsroom.language.turns import event_day, is_provisional, is_unsettled
from newsroom.language.words import stem_list, terms
from newsroom.passages.candidates import QUOTE_MARKS, Candidate, candidates_of
from newsroom.records import Article, Dossier

# Every report uses these, so sharing them shows no agreement.
_COMMONPLACE = stem_list("salience_commonplace")
_BACKGROUND = re.compile(
    r"\b(?:last (?:year|month)|years? ago|[Ii]n (?:19|20)\d\d, |had (?:been|previously))\b"
)
_UNTIDY = re.compile(r" [,.;](?!\d)|\([A-Z.]{2,8}\)|\.\.\.|…|\b(?:also|too|another|again|other)\b")
SUPERSEDED_AFTER = timedelta(hours=2)
ANOTHER_DAY = timedelta(hours=8)
NEARLY_NEWS = 0.2


class Salience:
    """A sentence of a dossier's reports is worth more the more outlets say it, and the earlier."""

    def __init__(self, dossier: Dossier) -> None:
        first = dossier.articles[0]
        by_article = [
            own for own in candidates_of(dossier) if own[0].article == first or _may_add(own[0].article)
        ]
        self.candidates = [candidate for sentences in by_article for candidate in sentences]
        self._dossier = dossier
        self._latest = max(
            (own.at for one in self.candidates if (own := one.article.source.published)), default=None
        )
        # Keyed by identity, as hashing an article is slow.
        self._own = {id(sentences[0].article): _emphasis(sentences) for sentences in by_article}
        self._shared: Counter[str] = Counter()
        for emphasis in self._own.values():
            self._shared.update(emphasis)
        self._weights = {candidate: self._weigh(candidate) for candidate in self.candidates}
        self.ranked = sorted(self.candidates, key=self.worth, reverse=True)

    def worth(self, candidate: Candidate, told: Set[str] = frozenset()) -> float:
        """What it adds to a story that has already used the terms `told`."""
        weights = self._weights[candidate]
        added = sum(weights.values()) - 0.75 * sum(weights[term] for term in weights.keys() & told)
        return added * quality(candidate)

    def is_superseded(self, candidate: Candidate) -> bool:
        """It tells how things stood before later news, or gives the figures of another hour or day."""
        text, published, first = candidate.text, candidate.article.source.published, self._dossier.articles[0]
        if candidate.article != first and (
            is_provisional(text) or (any(amounts(text)) and _is_of_another_day(candidate, first))
        ):
            return True
        behind = published and self._latest and self._latest - published.latest >= SUPERSEDED_AFTER
        return bool(behind or self._dossier.overtaken) and is_unsettled(text)

    def _weigh(self, candidate: Candidate) -> dict[str, float]:
        own, others = self._own[id(candidate.article)], len(self._own) - 1
        scale = (0.25 + 0.75 / (1 + candidate.place / 3)) / (len(candidate.terms) + 6) ** 0.6
        # The fewer the outlets, the more an article's own emphasis has to say.
        own_share = 0.1 + 0.5 / (1 + others)
        return {
            term: scale * ((self._shared[term] - own[term]) / (others or 1) + own_share * own[term])
            for term in candidate.terms - _COMMONPLACE
        }


def _may_add(article: Article) -> bool:
    """A report, or a piece that is nearly one, as a report with some analysis is."""
    genre = genre_of(article)
    return is_report(article) or (genre.kind == "comment" and genre.news >= NEARLY_NEWS)


def _is_of_another_day(candidate: Candidate, first: Article) -> bool:
    own, other = candidate.article.source.published, first.source.published
    if not (own and other):
        return False
    day = event_day(first.text, other.day)
    own_day = event_day(candidate.text, own.day) or event_day(candidate.article.text, own.day)
    if day and own_day:
        return day != own_day
    return own.day != other.day and abs(own.at - other.at) >= ANOTHER_DAY


def quality(candidate: Candidate) -> float:
    """1 for a plain fact; less for what is long, scrappy, background, colour or opinion."""
    return _quality(candidate.text, candidate.words)


@lru_cache(maxsize=1024)
def _quality(text: str, words: int) -> float:
    factor = min(1, words / 14) * min(1, 42 / max(1, words))
    factor *= 0.3 if passes_judgement(text) or is_personal(text) else 1
    factor *= 0.7 if _BACKGROUND.search(text) and not WHEN.search(text) else 1
    return factor * (0.7 if _UNTIDY.search(text) or text[0] in QUOTE_MARKS else 1)


def _emphasis(sentences: Sequence[Candidate]) -> Counter[str]:
    """How much one article makes of each term: most when it comes early, more when it comes again."""
    weights: dict[str, float] = dict.fromkeys(terms(sentences[0].article.source.title), 0.8)
    for candidate in sentences:
        weight = 0.8 / (1 + candidate.place / 8)
        for term in candidate.terms:
            weights[term] = min(1.0, weights[term] + 0.1) if term in weights else weight
    return Counter(weights)
