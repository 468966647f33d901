"""Weighs texts against one another, so that those about one event come out alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise
from math import fsum, hypot, log, pow
from operator import itemgetter, mul
from statistics import median
from typing import TypeAlias

from newsroom.language.lexicon import EVERYDAY
from newsroom.language.words import terms

Vector: TypeAlias = dict[str, float]

# Fitted on mixed, single-topic and tiny sets at once. After a change, run benchmarks/grouping.py.
OPENING_CHARACTERS = 3_500
BODY_TERMS = 400
PHRASE_TERMS = 80
HEADLINE_WEIGHT = 8
REPETITION_POWER = 0.6
RARITY_POWER = 1.4
FEW_TEXTS = 8
MANY_TEXTS = 120
SAMPLED_TEXTS = 16
ONE_TOPIC_LIKENESS = 0.16
# An event is told at the top; background comes later.
_WEIGHT_BY_PLACE = [1 + 1 / (1 + (place / 60) ** 2) for place in range(BODY_TERMS)]

# These keep the search for neighbours linear.
KEY_TERMS = 30
HOLDERS_PER_TERM = 25
NEIGHBOURS = 6


@dataclass(frozen=True, slots=True)
class Weighting:
    """How much each kind of term counts, and how alike two reports of one event then come out."""

    unseen: int
    """Texts imagined beside those in hand. The more, the less a term loses by being common here."""
    topic_power: float
    """The higher, the more nearly all texts must share a term before it is taken for their topic."""
    lone: float
    """A term that only one text has is mostly its writer's taste."""
    everyday: float
    phrase: float
    threshold: float

    def rarity(self, holders: int, total: int) -> float:
        rarity = pow(log((total + self.unseen) / holders), RARITY_POWER)
        rarity *= 1 - pow(holders / (total + 1), self.topic_power)
        return rarity * min(1.0, self.lone + 0.9 / total) if holders == 1 else rarity


MIXED = Weighting(unseen=30, topic_power=3, lone=0.15, everyday=0.7, phrase=1.4, threshold=0.28)
FEW = Weighting(unseen=30, topic_power=3, lone=0.15, everyday=0.5, phrase=0.5, threshold=0.31)
# Half of one topic's articles may be on its main event, whose words must not be written off as common.
ONE_TOPIC = Weighting(unseen=600, topic_power=8, lone=0.5, everyday=0.45, phrase=0.7, threshold=0.215)


def profile(headline: str, body: str) -> Vector:
    """The terms and opening phrases of one text, by their weight within it."""
    title, text = terms(headline), terms(body[:OPENING_CHARACTERS])
    counts: defaultdict[str, float] = defaultdict(float)
    for term, weight in zip(text, _WEIGHT_BY_PLACE, strict=False):
        counts[term] += weight
    for term in title:
        counts[term] += HEADLINE_WEIGHT
    phrases = map(" ".join, chain(pairwise(title), pairwise(text[:PHRASE_TERMS])))
    return {term: count**REPETITION_POWER for term, count in counts.items()} | dict.fromkeys(phrases, 1.0)


def weigh(profiles: Sequence[Vector]) -> tuple[list[Vector], float]:
    """Vectors whose products are cosines, and the cosine at which two texts are about one event."""
    total = len(profiles)
    if total < FEW_TEXTS:
        return _through(FEW, profiles), FEW.threshold
    sample = profiles[:: 1 + total // SAMPLED_TEXTS]
    if median(pair_likeness(*pair) for pair in combinations(sample, 2)) >= ONE_TOPIC_LIKENESS:
        return _through(ONE_TOPIC, profiles), ONE_TOPIC.threshold
    # Among very many texts, even a writer's odd words find a second holder and lower every cosine.
    return _through(MIXED, profiles), MIXED.threshold * (MANY_TEXTS / max(total, MANY_TEXTS)) ** 0.08


def pair_likeness(one: Vector, other: Vector) -> float:
    """The cosine of two profiles' terms, whatever other texts there are."""
    first, second = (
        {term: weight * (0.35 if term in EVERYDAY else 1) for term, weight in own.items() if " " not in term}
        for own in (one, other)
    )
    return product(first, second) / (hypot(*first.values()) * hypot(*second.values()) or 1)


def _through(weighting: Weighting, profiles: Sequence[Vector]) -> list[Vector]:
    holders = Counter(chain.from_iterable(profiles))
    rarity = {count: weighting.rarity(count, len(profiles)) for count in set(holders.values())}
    worth = {
        term: rarity[count]
        * (weighting.phrase if " " in term else weighting.everyday if term in EVERYDAY else 1)
        for term, count in holders.items()
    }
    vectors = []
    for own in profiles:
        weights = list(map(mul, own.values(), map(worth.__getitem__, own)))
        length = hypot(*weights)
        vectors.append({term: w / length for term, w in zip(own, weights, strict=True) if holders[term] > 1})
    return vectors


def product(one: Vector, other: Vector) -> float:
    small, large = sorted((one, other), key=len)
    shared = list(filter(large.__contains__, small))
    return fsum(map(mul, map(small.__getitem__, shared), map(large.__getitem__, shared)))


def mean(vectors: Sequence[Vector]) -> Vector:
    if len(vectors) == 1:
        return vectors[0]
    total: defaultdict[str, float] = defaultdict(float)
    for term, weight in chain.from_iterable(vector.items() for vector in vectors):
        total[term] += weight / len(vectors)
    return dict(total)


def likely_pairs(vectors: Sequence[Vector]) -> Iterable[tuple[int, int]]:
    """Each text with the few earlier ones that share most of its heaviest terms."""
    holders: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for place, vector in enumerate(vectors):
        scores: defaultdict[int, float] = defaultdict(float)
        for term, weight in sorted(vector.items(), key=itemgetter(1), reverse=True)[:KEY_TERMS]:
            for other, theirs in holders[term][-HOLDERS_PER_TERM:]:
                scores[other] += weight * theirs
            holders[term].append((place, weight))
        for other in sorted(scores, key=scores.__getitem__, reverse=True)[:NEIGHBOURS]:
            yield other, place
