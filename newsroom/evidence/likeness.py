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

# Fitted with benchmarks/grouping.py, on mixed, single-topic and tiny sets at once.
OPENING_CHARACTERS = 4_000
BODY_TERMS = 400
PHRASE_TERMS = 80
HEADLINE_WEIGHT = 8
EVERYDAY_WEIGHT = 0.75
REPETITION_POWER = 0.6
RARITY_POWER = 1.4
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
    return weights | dict.fromkeys(phrases, 1.0)


def weigh(profiles: Sequence[Vector]) -> list[Vector]:
    """Vectors whose products are cosines. What all the texts share, such as their topic, counts least."""
    total = len(profiles)
    holders = Counter(chain.from_iterable(profiles))
    rarity = {count: log((total + 4) / count) ** RARITY_POWER for count in set(holders.values())}
    # A word that only one text has is mostly its writer's taste, and says little about the event.
    rarity[1] = rarity.get(1, 0) * (0.25 + 0.4 / max(total, 1))
    vectors = []
    for own in profiles:
        weights = [weight * rarity[holders[term]] for term, weight in own.items()]
        length = hypot(*weights)
        vectors.append({term: w / length for term, w in zip(own, weights, strict=True) if holders[term] > 1})
    return vectors


def same_event_threshold(total: int) -> float:
    """Among few texts, common words pass for rare ones, so more likeness is asked."""
    return 0.25 + 0.15 / max(total, 1) if total <= 100 else 0.25 * (100 / total) ** 0.08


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
