"""Groups pieces by the event that they report: average linkage over the chance that two share one."""

from collections.abc import Collection
from itertools import product
from statistics import fmean

from newsroom.stories.likeness import Comparison

SAME_EVENT = 0.42
# With no report between them, two pieces of comment are joined only if they surely share an event.
SAME_COMMENT = 0.7
COMPARED_MEMBERS = 4
# A round-up that names both of two events must not join them.
DIFFERING_SHARE = 1 / 3
SAME_DAY = 1.0


def group(
    comparison: Comparison, *, comment: Collection[int] = (), surely: float = SAME_EVENT
) -> list[list[int]]:
    """The places of the pieces, event by event. Reports settle the events, and `comment` then joins them.

    `surely` is the chance that two reports need.
    """
    pieces = comparison.pieces
    entities = [piece.entities for piece in pieces]
    home = [[place] for place in range(len(pieces))]

    def belong_together(one: list[int], other: list[int]) -> bool:
        pairs = list(product(one[:COMPARED_MEMBERS], other[:COMPARED_MEMBERS]))
        # A few sentences in other words share too little to be alike.
        retold = len(pairs) <= COMPARED_MEMBERS and any(
            pieces[a].days_from(pieces[b]) <= SAME_DAY and entities[a].retells(entities[b]) for a, b in pairs
        )
        needed = (surely, SAME_EVENT, SAME_COMMENT)[(one[0] in comment) + (other[0] in comment)]
        if not retold and fmean(comparison.same_event(a, b) for a, b in pairs) < needed:
            return False
        return sum(entities[a].differs_from(entities[b]) for a, b in pairs) < DIFFERING_SHARE * len(pairs)

    pairs = [(a, b) for a, near in enumerate(comparison.neighbours) for b in near if a < b]
    pairs.sort(key=lambda pair: (sum(place in comment for place in pair), -comparison.same_event(*pair)))
    for a, b in pairs:
        likely = comparison.same_event(a, b) >= SAME_EVENT or (entities[a].is_short and entities[b].is_short)
        if likely and home[a] is not home[b] and belong_together(home[a], home[b]):
            kept, joining = sorted((home[a], home[b]), key=lambda event: (event[0] in comment, -len(event)))
            kept += joining
            for member in joining:
                home[member] = kept
    return [sorted(event) for place, event in enumerate(home) if event[0] == place]
