"""Weighs texts against one another, so that those about one event come out alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from math import hypot, log
from operator import itemgetter, mul
from typing import TypeAlias

from newsroom.evidence.vocabulary import EVERYDAY
from newsroom.evidence.words import terms

Vector: TypeAlias = dict[str, float]

# Fitted on mixed, single-topic and tiny sets at once. After a change, run benchmarks/grouping.py.
OPENING_CHARACTERS = 4_000
BODY_TERMS = 400
PHRASE_TERMS = 80
HEADLINE_WEIGHT = 8
PHRASE_WEIGHT = 1.4
EVERYDAY_WEIGHT = 0.7
REPETITION_POWER = 0.6
RARITY_POWER = 1.4
UNSEEN_TEXTS = 30
MIXED_THRESHOLD = 0.28
ONE_TOPIC_THRESHOLD = 0.165
MANY_TEXTS = 120
# An event is told at the top; background comes later.
_WEIGHT_BY_PLACE = [1 + 1 / (1 + (place / 60) ** 2) for place in range(BODY_TERMS)]

# These keep the search for neighbours linear.
KEY_TERMS = 40
HOLDERS_PER_TERM = 25
NEIGHBOURS = 10


def profile(headline: str, body: str) -> Vector:
    """The terms and opening phrases of one text, by their weight within it."""
    title, text = terms(headline), terms(body[:OPENING_CHARACTERS])
    counts: defaultdict[str, float] = defaultdict(float)
    for term, weight in zip(text, _WEIGHT_BY_PLACE, strict=False):
        counts[term] += weight
    for term in title:
        counts[term] += HEADLINE_WEIGHT
    weights = {
        term: count**REPETITION_POWER * (EVERYDAY_WEIGHT if term in EVERYDAY else 1)
        for term, count in counts.items()
    }
    phrases = map(" ".join, chain(pairwise(title), pairwise(text[:PHRASE_TERMS])))
    return weights | dict.fromkeys(phrases, PHRASE_WEIGHT)


def weigh(profiles: Sequence[Vector]) -> list[Vector]:
    """Vectors whose products are cosines. What all the texts share, such as their topic, counts least."""
    total = len(profiles)
    holders = Counter(chain.from_iterable(profiles))
    rarity = {count: _rarity(count, total) for count in set(holders.values())}
    vectors = []
    for own in profiles:
        weights = [weight * rarity[holders[term]] for term, weight in own.items()]
        length = hypot(*weights)
        vectors.append({term: w / length for term, w in zip(own, weights, strict=True) if holders[term] > 1})
    return vectors


def _rarity(holders: int, total: int) -> float:
    """Falls gently at first, as half of a topic's articles may be on its main event."""
    rarity: float = log((total + UNSEEN_TEXTS) / holders) ** RARITY_POWER
    rarity *= 1 - (holders / (total + 0.5)) ** 3
    # A word that only one text has is mostly its writer's taste, and says little about the event.
    return rarity * (0.15 + 0.9 / total) if holders == 1 else rarity


def same_event_threshold(vectors: Sequence[Vector]) -> float:
    """Less likeness is asked within one topic, whose words are discounted, and among very many texts."""
    total = len(vectors)
    if total > MANY_TEXTS:
        return float(MIXED_THRESHOLD * (MANY_TEXTS / total) ** 0.08)
    if total < 2:
        return MIXED_THRESHOLD
    centre = mean(vectors)
    with_itself = sum(product(vector, vector) for vector in vectors) / total
    typical = (product(centre, centre) * total - with_itself) / (total - 1)
    one_topic = _ramp(typical, 0.05, 0.1) * _ramp(total, 5, 15)
    return MIXED_THRESHOLD + (ONE_TOPIC_THRESHOLD - MIXED_THRESHOLD) * one_topic


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def product(one: Vector, other: Vector) -> float:
    small, large = sorted((one, other), key=len)
    shared = list(filter(large.__contains__, small))
    return sum(map(mul, map(small.__getitem__, shared), map(large.__getitem__, shared)))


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
