"""Sets texts against one another: how alike two are, and how likely to report one event."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property, lru_cache
from itertools import chain, combinations, pairwise, starmap
from math import fsum, hypot, log, log1p, sqrt
from operator import itemgetter, mul
from typing import TypeAlias

from newsroom.gather.outlets import outlet_key
from newsroom.language.entities import Entities
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.sentences import split_sentences
from newsroom.language.turns import event_day
from newsroom.language.weights import Signals, chance
from newsroom.language.words import terms
from newsroom.records import Article, Lead, Published
from newsroom.stories.reprints import voice

Vector: TypeAlias = dict[str, float]

# After a change here, run benchmarks/fit_judgement.py.
OPENING_CHARACTERS = 3_500
SHORT_CHARACTERS = 600
SNIPPET_CHARACTERS = 300
BODY_TERMS = 400
PHRASE_TERMS = 80
HEADLINE_WEIGHT = 8
REPETITION_POWER = 0.6
EVERYDAY_WEIGHT = 0.35
# Texts imagined beside those in hand, so that the main event's words are not written off as common.
UNSEEN_TEXTS = 600
# An event is told at the top; background comes later.
_WEIGHT_BY_PLACE = [1 + 1 / (1 + (place / 60) ** 2) for place in range(BODY_TERMS)]
STRETCH_TERMS = 24
# The share of a headline at which a stretch of text begins to recall it, and at which it does so fully.
RECALL = (0.3, 0.6)
SAMPLED = 16
BORNE_OUT = 0.45
FEW = 6
UNDATED_DAYS = 1.0

# These keep the search for neighbours linear.
KEY_TERMS = 30
HOLDERS_PER_TERM = 40
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Piece:
    """An article, or what a search result or feed entry shows of one."""

    title: str
    text: str
    outlet: str = ""
    published: Published | None = None

    @staticmethod
    @lru_cache(maxsize=128)
    def of(page: Article | Lead) -> "Piece":
        if isinstance(page, Lead):
            return Piece(
                page.title,
                (page.content or page.snippet)[:SNIPPET_CHARACTERS],
                outlet_key(page),
                page.published,
            )
        return Piece(page.source.title, page.text, voice(page), page.source.published)

    @cached_property
    def profile(self) -> Vector:
        """Its terms and opening phrases, by their weight within it."""
        title, text = terms(self.title), self._terms
        counts: defaultdict[str, float] = defaultdict(float)
        for term, weight in zip(text, _WEIGHT_BY_PLACE, strict=False):
            counts[term] += weight
        for term in title:
            counts[term] += HEADLINE_WEIGHT
        phrases = map(" ".join, chain(pairwise(title), pairwise(text[:PHRASE_TERMS])))
        return {term: count**REPETITION_POWER for term, count in counts.items()} | dict.fromkeys(phrases, 1.0)

    @cached_property
    def days(self) -> tuple[date, date]:
        """The first and last day that its event can be of. With no day named, any up to its writing."""
        if self.published is None:
            return date.min, date.max
        named = event_day(self.text, self.published.day)
        return named or date.min, named or self.published.day

    def days_between_events(self, other: "Piece") -> int:
        """The fewest that there can be."""
        firsts, lasts = zip(self.days, other.days, strict=True)
        return max(0, (max(firsts) - min(lasts)).days)

    def said_together(self, wanted: Set[str]) -> Iterator[Set[str]]:
        """Those of the terms that share its headline, or a stretch of its text about a sentence long."""
        yield self.headline & wanted
        step = STRETCH_TERMS // 3
        thirds: defaultdict[int, set[str]] = defaultdict(set)
        for place, term in enumerate(self._terms):
            if term in wanted:
                thirds[place // step].add(term)
        for third, said in thirds.items():
            yield said.union(thirds.get(third + 1, ()), thirds.get(third + 2, ()))

    @cached_property
    def _terms(self) -> list[str]:
        return terms(self.text[:OPENING_CHARACTERS])[:BODY_TERMS]

    @cached_property
    def vector(self) -> Vector:
        weights = {
            term: weight * (EVERYDAY_WEIGHT if term in EVERYDAY else 1)
            for term, weight in self.profile.items()
            if " " not in term
        }
        return _unit(weights)

    @cached_property
    def opening(self) -> "Piece":
        return Piece(self.title, self.text[:SHORT_CHARACTERS]) if self.text[SHORT_CHARACTERS:] else self

    @cached_property
    def headline(self) -> frozenset[str]:
        """Its words. A bare number means little without what it counts."""
        return frozenset(term for term in terms(self.title) if not term[0].isdigit())

    def tells(self, other: "Piece", *, at_the_top: bool = False) -> float:
        """Of the words in which their headlines differ, the share of either's that the other's text has."""
        if 2 * len(self.headline & other.headline) >= len(self.headline | other.headline):
            return 1.0
        rests = ((other.headline - self.headline, self), (self.headline - other.headline, other))
        return max(
            len(rest & (piece._top if at_the_top else piece.profile.keys())) / len(rest) if rest else 1.0
            for rest, piece in rests
        )

    @cached_property
    def _top(self) -> frozenset[str]:
        """The terms of its first sentence."""
        opening = (one for one in split_sentences(self.text[:SHORT_CHARACTERS]) if one.count(" ") > 5)
        return frozenset(terms(next(opening, self.text[:SHORT_CHARACTERS])))

    @cached_property
    def entities(self) -> Entities:
        return Entities(self.title, self.text)

    def likeness(self, other: "Piece") -> float:
        """The cosine of their terms, whatever other texts there are."""
        return _dot_product(self.vector, other.vector)

    @property
    def moment(self) -> float:
        """When it was published, as a number to sort by."""
        return self.published.at.timestamp() if self.published else 0.0

    def since(self, other: "Piece") -> timedelta:
        """Returns how long after the other it was published, or no time if either is undated."""
        return self.published.at - other.published.at if self.published and other.published else timedelta()

    def days_from(self, other: "Piece") -> float:
        return (
            abs(self.since(other)) / timedelta(days=1) if self.published and other.published else UNDATED_DAYS
        )


class Comparison:
    """Pieces are known by their places in the order given."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        holders = self._holders = Counter(chain.from_iterable(piece.profile for piece in pieces))
        rarity = {count: _rarity(count, len(pieces)) for count in set(holders.values())}
        self._worth = {
            term: rarity[count] * (0.7 if term in EVERYDAY else 1) for term, count in holders.items()
        }
        self._vectors: list[Vector] = []
        for piece in pieces:
            weights = list(map(mul, piece.profile.values(), map(self._worth.__getitem__, piece.profile)))
            length = hypot(*weights) or 1
            shared = zip(piece.profile, weights, strict=True)
            self._vectors.append({term: weight / length for term, weight in shared if holders[term] > 1})
        self._outlets = Counter(piece.outlet for piece in pieces)
        self._measured: dict[tuple[int, int], Signals] = {}
        self._chances: dict[tuple[int, int], float] = {}

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each piece, the few that share most of its heaviest terms."""
        found: list[list[int]] = [[] for _ in self.pieces]
        for one, other in self._likely_pairs():
            found[one].append(other)
            found[other].append(one)
        return found

    @cached_property
    def _usual_likeness(self) -> float:
        """High among the results for one subject. Among a few, they may simply be of one event."""
        sample = self.pieces[:: 1 + len(self.pieces) // SAMPLED]
        return 2 * sum(starmap(Piece.likeness, combinations(sample, 2))) / (len(sample) * (len(sample) + 2))

    def recall(self, place: int, other: int) -> float:
        """From 0 to 1: how fully one sentence of the other tells its headline, even as background."""
        # Most pieces lack its words altogether, and need no closer look.
        if self.share_of_headline(place, other) <= RECALL[0]:
            return 0.0
        shares, theirs = self._headline_shares[place], self.pieces[other]
        shared = shares.keys() & theirs.profile.keys()
        return between(
            max(sum(map(shares.__getitem__, said)) for said in theirs.said_together(shared)), *RECALL
        )

    def share_of_headline(self, place: int, other: int) -> float:
        """Returns how much of its headline the other has anywhere."""
        known = self.pieces[other].profile
        return sum(share for term, share in self._headline_shares[place].items() if term in known)

    @cached_property
    def _headline_shares(self) -> list[Vector]:
        """Each word's share of its headline, by rarity. One that all pieces have still counts a little."""
        shares = []
        for piece in self.pieces:
            weights = {term: log(2 * len(self.pieces) / self._holders[term]) for term in piece.headline}
            whole = sum(weights.values())
            shares.append({term: weight / whole for term, weight in weights.items()})
        return shares

    def same_event(self, one: int, other: int) -> float:
        if (pair := (min(one, other), max(one, other))) not in self._chances:
            alike = chance("short_same_event" if self._is_short(*pair) else "same_event", self.signals(*pair))
            # Two events of one company or town share rare words, but neither tells the other's news.
            # A few short texts do not show which words are only that subject's background.
            few = len(self.pieces) <= FEW and self._is_short(*pair)
            told = self.pieces[one].tells(self.pieces[other], at_the_top=few)
            self._chances[pair] = alike * min(1.0, told / BORNE_OUT) ** 2
        return self._chances[pair]

    def _is_short(self, *places: int) -> bool:
        return any(len(self.pieces[place].text) < SHORT_CHARACTERS for place in places)

    def signals(self, one: int, other: int) -> Signals:
        if (pair := (min(one, other), max(one, other))) not in self._measured:
            first, second = self.pieces[one], self.pieces[other]
            # An outlet seldom reports one event twice, but a single feed is all one outlet.
            rarely = 1 - self._outlets[first.outlet] / len(self.pieces)
            self._measured[pair] = {
                "likeness": first.likeness(second),
                "opening": first.opening.likeness(second.opening),
                "rare_terms": sqrt(_dot_product(self._vectors[one], self._vectors[other])),
                "one_topic": self._usual_likeness,
                "crowd": log(min(len(self.pieces), 100)),
                "days_apart": log1p(first.days_from(second)),
                "same_outlet": rarely * (first.outlet == second.outlet),
                "events_apart": log1p(first.days_between_events(second)),
            }
        return self._measured[pair]

    def _likely_pairs(self) -> Iterator[tuple[int, int]]:
        holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for place, vector in enumerate(self._vectors):
            scores: defaultdict[int, float] = defaultdict(float)
            for term, weight in sorted(vector.items(), key=itemgetter(1), reverse=True)[:KEY_TERMS]:
                for other, theirs in holders[term][-HOLDERS_PER_TERM:]:
                    scores[other] += weight * theirs
                holders[term].append((place, weight))
            for other in sorted(scores, key=scores.__getitem__, reverse=True)[:NEIGHBOURS]:
                yield other, place


def between(value: float, least: float, most: float) -> float:
    return min(1.0, max(0.0, (value - least) / (most - least)))


def _unit(weights: Vector) -> Vector:
    length = hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def _rarity(holders: int, total: int) -> float:
    """A term that nearly all have is their topic. One that only one has is mostly its writer's taste."""
    rarity: float = log((total + UNSEEN_TEXTS) / holders) ** 1.4 * (1 - (holders / (total + 1)) ** 4)
    return rarity * min(1.0, 0.2 + 0.9 / total) if holders == 1 else rarity


def _dot_product(one: Vector, other: Vector) -> float:
    shared = one.keys() & other.keys()
    return fsum(map(mul, map(one.__getitem__, shared), map(other.__getitem__, shared)))
