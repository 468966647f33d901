"""Weighs a story's sentences by how many outlets say the same things, and how early they say them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache

from newsroom.language.boilerplate import is_attributed, is_personal, passes_judgement
from newsroom.language.genre import OPINION, eventfulness, straightness
from newsroom.language.headlines import clean_headline
from newsroom.language.references import opening_terms, vague_terms
from newsroom.language.turns import looks_ahead
from newsroom.language.words import stem_list, terms
from newsroom.passages.candidates import ARTICLES_READ, Candidate, candidates_of
from newsroom.records import Article, Dossier, Focus

# Every report uses these, so sharing them shows no agreement.
_COMMONPLACE = stem_list("salience_commonplace")
_WHEN = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|today|yesterday|overnight|this week)\b")
_BACKGROUND = re.compile(
    r"\b(?:last (?:year|month)|years? ago|[Ii]n (?:19|20)\d\d, |had (?:been|previously))\b"
)
_UNTIDY = re.compile(r" [,.;](?!\d)|\([A-Z.]{2,8}\)|\.\.\.|…|\b(?:also|too|another|again|other)\b")
_QUOTE_MARKS = "\"“'‘„«「"
_DAY = 86_400
OVERTAKEN_DAYS = 0.75
HEADLINE_TERMS = 7
BRIEF_CHARACTERS = 1_200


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


class Salience:
    """The sentences of one dossier, and what each is worth."""

    def __init__(self, dossier: Dossier, focus: Focus) -> None:
        by_article = [sentences for sentences in candidates_of(dossier) if sentences]
        self.candidates = [candidate for sentences in by_article for candidate in sentences]
        self._is_update = bool(dossier.known)
        self._subject = frozenset(terms(focus.subject))
        # Keyed by identity, as hashing an article is slow.
        self._own = {id(sentences[0].article): _emphasis(sentences) for sentences in by_article}
        self._trust = {id(article): straightness(article) for article in dossier.articles[:ARTICLES_READ]}
        self._shared: Counter[str] = Counter()
        for emphasis in self._own.values():
            self._shared.update(emphasis)
        self._titles = Counter(term for one in dossier.articles for term in set(terms(one.source.title)))
        self._headlines = {
            id(one): set(terms(clean_headline(one.source))) - self._subject for one in dossier.articles
        }
        dates = [one.source.published for one in dossier.articles if one.source.published]
        self._newest = max((date.at for date in dates), default=None)
        self._weights = {candidate: self._weigh(candidate) for candidate in self.candidates}
        self.ranked = sorted(self.candidates, key=self.worth, reverse=True)

    def worth(self, candidate: Candidate, told: Set[str] = frozenset()) -> float:
        """What it adds to a story that has already used the terms `told`."""
        weights = self._weights[candidate]
        return sum(weights.values()) - 0.75 * sum(weights[term] for term in weights.keys() & told)

    def leads(self) -> Iterator[Candidate]:
        """Sentences that could open the story, the one that best tells the news first."""
        dated = [one for one in self.candidates if self._is_dated(one.article)]
        newsy = [one for one in dated if self.has_the_news(one)]
        for openers in (newsy, [one for one in dated if one not in newsy]):
            for candidate in sorted(openers, key=self._news_value, reverse=True):
                if candidate.is_printable and not candidate.leans and self._can_open(candidate):
                    yield candidate
        if self._is_update:
            # What "Another 26 were hurt" leans on, the reader has already been told.
            yield from (one for one in self.ranked if one.leans and one.is_printable and one in dated)

    def is_overtaken(self, candidate: Candidate) -> bool:
        """It looks ahead to something that later coverage of the story has probably seen happen."""
        return self._age(candidate.article) >= OVERTAKEN_DAYS and looks_ahead(candidate.text)

    def is_opinion(self, article: Article) -> bool:
        return self._trust[id(article)] <= OPINION

    def tells_the_same(self, article: Article, lead: Candidate) -> bool:
        """False for an article that shares the lead's subject but hardly its event."""
        own = self._own[id(article)]
        event = lead.terms - self._subject - _COMMONPLACE
        return self._is_update or sum(own[term] for term in event) >= 0.12 * len(event)

    def _weigh(self, candidate: Candidate) -> dict[str, float]:
        own, others = self._own[id(candidate.article)], len(self._own) - 1
        earliness = 0.35 + 0.65 / (1 + candidate.place / 4)
        scale = earliness * self._trust[id(candidate.article)] / (len(candidate.terms) + 6) ** 0.6
        # The fewer the outlets, the more an article's own emphasis has to say.
        own_share = 0.1 + 0.5 / (1 + others)
        return {
            term: scale * ((self._shared[term] - own[term]) / (others or 1) + own_share * own[term])
            for term in candidate.terms - _COMMONPLACE
        }

    def has_the_news(self, candidate: Candidate) -> bool:
        """An anecdote or a quotation has not, however early it comes; a late sentence may have."""
        echo, opens = self.echo(candidate), candidate.place == 0
        if self._is_update or not (opens or echo):
            return self._is_update
        if candidate.text[0] in _QUOTE_MARKS or (opens and candidate.surnames):
            return False
        reports = is_attributed(candidate.text) or bool(_WHEN.search(candidate.text))
        # A short piece has no room for a preamble, and these cues are for English.
        plain = len(candidate.article.text) < BRIEF_CHARACTERS or " the " not in candidate.article.text
        if opens and (echo or plain or _WHEN.search(candidate.text)):
            return True
        return echo >= (0.2 if reports and candidate.place < 3 else 0.35)

    def echo(self, candidate: Candidate, told: Set[str] = frozenset()) -> float:
        """How much of its own headline it says, the reader's subject and what is `told` aside."""
        title = self._headlines[id(candidate.article)]
        return len((title & candidate.terms) - told) / min(len(title), HEADLINE_TERMS) if title else 0.5

    def _age(self, article: Article) -> float:
        """Days behind the story's newest article."""
        published = article.source.published
        return (self._newest - published.at).total_seconds() / _DAY if published and self._newest else 0

    def _can_open(self, candidate: Candidate) -> bool:
        """It assumes nothing that the headline, the subject or an earlier edition has not given."""
        text, article = candidate.text, candidate.article
        if self.is_opinion(article) and not (article.named or is_attributed(text) or _WHEN.search(text)):
            return False
        if self._is_update or candidate.place == 0:
            return True
        given = self._subject.union(terms(article.source.title))
        opening = opening_terms(text)
        assumed = vague_terms(text).union(*map(terms, candidate.surnames))
        return assumed <= given and not (opening and opening.isdisjoint(given))

    def _is_dated(self, article: Article) -> bool:
        return article.source.published is not None or (self._newest is None and article.named)

    def _news_value(self, candidate: Candidate) -> float:
        text, source = candidate.text, candidate.article.source
        headlined = sum(self._titles[term] for term in candidate.terms) / max(1, self._titles.total())
        value = (0.1 + headlined) * self.worth(candidate) ** 0.5 * quality(candidate)
        value *= self._trust[id(candidate.article)] / (1 + candidate.place / (20 if self._is_update else 4))
        value *= 1 + overlap(self._subject, candidate.terms)
        value *= 1 if self._is_update else 0.3 + min(1.0, self.echo(candidate))
        # Where one report says what may happen and another what did, the second leads.
        value *= eventfulness(source.title) ** 2
        value *= 1.4 if _WHEN.search(text) else 1
        value *= 0.4 if candidate.surnames else 1
        if candidate.place == 0:
            # With no second outlet, or in a language whose pronouns we may miss, trust the reporter's choice.
            value *= 1.3 if len(self._own) > 1 and " the " in candidate.article.text else 2.2
        # The story was ranked for its first article, so that is the event to tell.
        value *= 1.15 if candidate.article is self.candidates[0].article else 1
        value *= 0.4 if candidate.place and vague_terms(text) else 1
        value *= 0.4 if text[0] in _QUOTE_MARKS else 1
        value *= min(1, candidate.words / 16) * min(1, 38 / max(1, candidate.words)) ** 1.5
        return float(value / (1 + 0.25 * self._age(candidate.article)))


def quality(candidate: Candidate) -> float:
    """Above 1 for a plain, attributed fact; below for what is long, scrappy, stale or opinionated."""
    return _quality(candidate.text, candidate.words)


@lru_cache(maxsize=1024)
def _quality(text: str, words: int) -> float:
    factor = min(1, words / 12) * min(1, 42 / max(1, words))
    factor *= 0.3 if passes_judgement(text) or is_personal(text) else 1
    factor *= 0.75 if _BACKGROUND.search(text) and not _WHEN.search(text) else 1
    factor *= 0.75 if _UNTIDY.search(text) else 1
    factor *= 1.15 if is_attributed(text) else 1
    return factor * (1.15 if any(map(str.isdigit, text)) else 1)


def _emphasis(sentences: Sequence[Candidate]) -> Counter[str]:
    """How much one article makes of each term: most when it comes early, more when it comes again."""
    weights: dict[str, float] = dict.fromkeys(terms(sentences[0].article.source.title), 0.8)
    for candidate in sentences:
        weight = 0.8 / (1 + candidate.place / 8)
        for term in candidate.terms:
            weights[term] = min(1.0, weights[term] + 0.1) if term in weights else weight
    return Counter(weights)
