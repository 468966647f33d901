"""Groups articles by the event that they report: average linkage over their likeness."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product as pairs_of

from newsroom.language.entities import Entities
from newsroom.records import Published
from newsroom.stories.likeness import Vector, likely_pairs, product

# Reports of one event appear within a day or so; beyond that, they must be more alike.
SAME_DAYS = 1.0
DISCOUNT_PER_DAY = 0.15
LEAST_DISCOUNT = 0.6
COMPARED_MEMBERS = 4
# A round-up that names both of two events must not join them.
DIFFERING_SHARE = 1 / 3


@dataclass(slots=True)
class _Cluster:
    members: list[int]
    total: Vector
    """The sum of its vectors: one product then gives the mean likeness of two groups' members."""
    days: float
    dated: int

    def likeness(self, other: "_Cluster") -> float:
        mean = product(self.total, other.total) / (len(self.members) * len(other.members))
        if not (self.dated and other.dated):
            return mean
        apart = abs(self.days / self.dated - other.days / other.dated)
        return mean * max(LEAST_DISCOUNT, 1 - DISCOUNT_PER_DAY * max(0.0, apart - SAME_DAYS))

    def absorb(self, other: "_Cluster") -> None:
        self.members += other.members
        self.days += other.days
        self.dated += other.dated
        self.total.update({term: self.total.get(term, 0) + weight for term, weight in other.total.items()})


def group(
    vectors: Sequence[Vector],
    entities: Sequence[Entities],
    dates: Sequence[Published | None],
    threshold: float,
) -> list[list[int]]:
    """The places of the texts, event by event."""
    home = [
        _Cluster([place], dict(vector), date.at.timestamp() / 86_400 if date else 0, date is not None)
        for place, (vector, date) in enumerate(zip(vectors, dates, strict=True))
    ]

    def join(one: _Cluster, other: _Cluster) -> None:
        small, large = _by_size(one, other)
        if not _differ(small, large, entities):
            large.absorb(small)
            for member in small.members:
                home[member] = large

    neighbours = list(likely_pairs(vectors))
    # An entry is out of date once either group has grown; it is then measured again.
    queue = [(-home[a].likeness(home[b]), a, b, 2) for a, b in neighbours]
    queue = sorted(entry for entry in queue if -entry[0] >= threshold)
    measured: set[tuple[int, int, int]] = set()
    while queue:
        _, a, b, size_then = heapq.heappop(queue)
        small, large = _by_size(home[a], home[b])
        size = len(small.members) + len(large.members)
        if small is large:
            continue
        if size == size_then:
            join(small, large)
        elif (pair := (small.members[0], large.members[0], size)) not in measured:
            measured.add(pair)
            if (likeness := small.likeness(large)) >= threshold:
                heapq.heappush(queue, (-likeness, a, b, size))
    # A few sentences in other words share too little to reach the threshold.
    for a, b in neighbours:
        if home[a] is not home[b] and _same_day(dates[a], dates[b]) and entities[a].retells(entities[b]):
            join(home[a], home[b])
    return [sorted(found.members) for place, found in enumerate(home) if found.members[0] == place]


def _by_size(one: _Cluster, other: _Cluster) -> list[_Cluster]:
    return sorted((one, other), key=lambda found: (len(found.members), found.members[0]))


def _differ(one: _Cluster, other: _Cluster, entities: Sequence[Entities]) -> bool:
    pairs = list(pairs_of(one.members[:COMPARED_MEMBERS], other.members[:COMPARED_MEMBERS]))
    return sum(entities[a].differs_from(entities[b]) for a, b in pairs) >= DIFFERING_SHARE * len(pairs)


def _same_day(one: Published | None, other: Published | None) -> bool:
    return not (one and other) or abs((one.at - other.at).total_seconds()) <= SAME_DAYS * 86_400
