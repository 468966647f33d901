"""Finds a story's lead, and weighs the sentences that may follow it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from datetime import timedelta
from functools import lru_cache

from newsroom.language.boilerplate import is_personal, passes_judgement
from newsroom.language.dates import amounts
from newsroom.language.genre import WHEN, genre_of, is_report
from newsroom.language.headlines import clean_headline
from newsroom.language.references import opening_terms, vague_terms
from newsroom.language.turns import first_day, is_provisional, is_unsettled
from newsroom.language.words import stem_list, terms
from newsroom.passages.candidates import Candidate, candidates_of
from newsroom.records import Article, Dossier, Focus

# Every report uses these, so sharing them shows no agreement.
_COMMONPLACE = stem_list("salience_commonplace")
_BACKGROUND = re.compile(
    r"\b(?:last (?:year|month)|years? ago|[Ii]n (?:19|20)\d\d, |had (?:been|previously))\b"
)
_UNTIDY = re.compile(r" [,.;](?!\d)|\([A-Z.]{2,8}\)|\.\.\.|…|\b(?:also|too|another|again|other)\b")
QUOTE_MARKS = "\"“'‘„«「"
SUPERSEDED_AFTER = timedelta(hours=2)
ANOTHER_DAY = timedelta(hours=8)
LEAD_DEPTH = 8
NEARLY_NEWS = 0.2
# Shares of its headline that a sentence tells.
PLAINLY_TELLS = 0.25
BARELY_TELLS = 0.15
HEADLINE_TERMS = 7


def overlap(one: Set[str], other: Set[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(one & other) / max(1, min(len(one), len(other)))


def repeats(one: Set[str], other: Set[str]) -> bool:
    shared = len(one & other)
    if shared >= 7:
        return shared >= 0.38 * len(one) or shared >= 0.6 * len(other)
    return one == other or (shared >= 3 and (shared >= 0.6 * len(one) or shared >= 0.75 * len(other)))


def same_news(one: Set[str], other: Set[str]) -> bool:
    return repeats(one, other) and repeats(other, one)


def lead_of(dossier: Dossier, focus: Focus) -> Candidate | None:
    return next(leads(dossier, focus), None)


def leads(dossier: Dossier, focus: Focus) -> Iterator[Candidate]:
    """Sentences that could open the story: first those of the best report whose lead tells its headline."""
    first, is_update = dossier.articles[0], bool(dossier.known)
    dated = any(article.source.published for article in dossier.articles)
    indirect: list[Candidate] = []
    for sentences in candidates_of(dossier):
        article = sentences[0].article
        if (article == first or is_report(article)) and (
            article.source.published or (article.named and not dated)
        ):
            given = frozenset(terms(f"{focus.subject} {article.source.title}"))
            openers = [one for one in sentences[:LEAD_DEPTH] if is_update or _can_open(one, given)]
            # In an update, what "Another 26 were hurt" leans on, the reader has already been told.
            openers.sort(key=lambda one: (one.leans, -_news_value(one, is_update)))
            openers = [one for one in openers if one.is_printable]
            if openers and (is_update or tells_headline(openers[0]) >= BARELY_TELLS):
                yield from openers
            else:
                indirect += openers
    yield from indirect


def _can_open(candidate: Candidate, given: Set[str]) -> bool:
    """It assumes nothing that the headline and the subject have not given."""
    text = candidate.text
    if candidate.leans or text[0] in QUOTE_MARKS:
        return False
    if candidate.place == 0:
        return True
    opening = opening_terms(text)
    assumed = vague_terms(text).union(*map(terms, candidate.surnames))
    return assumed <= given and not (opening and opening.isdisjoint(given)) and tells_headline(candidate) > 0


def _news_value(candidate: Candidate, is_update: bool) -> float:
    """The reporter's own opening, unless it is scene-setting and a later sentence tells the headline."""
    value = (0.2 + tells_headline(candidate)) * quality(candidate)
    value *= 1.4 if WHEN.search(candidate.text) else 1
    value *= 0.6 if candidate.surnames else 1
    if candidate.place == 0 and (WHEN.search(candidate.text) or tells_headline(candidate) >= PLAINLY_TELLS):
        value *= 3
    # In another language we may miss what a later sentence leans on.
    patience = 20 if is_update else 2 if candidate.article.language in ("", "en") else 0.5
    return value / (1 + candidate.place / patience)


def tells_headline(candidate: Candidate, told: Set[str] = frozenset()) -> float:
    """How much of its own headline it says, beyond what is `told`."""
    title = frozenset(terms(clean_headline(candidate.article.source)))
    return min(1.0, len((title & candidate.terms) - told) / min(len(title), HEADLINE_TERMS)) if title else 0.5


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
    """A report's day is the first that it names. Later ones are background."""
    day, own_day = first_day(first.text), first_day(candidate.text) or first_day(candidate.article.text)
    if day and own_day:
        return day != own_day
    own, other = candidate.article.source.published, first.source.published
    return bool(own and other and own.day != other.day and abs(own.at - other.at) >= ANOTHER_DAY)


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
