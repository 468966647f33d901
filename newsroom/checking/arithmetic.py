"""Says whether a writer could have worked a figure out from those that the passages give."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from newsroom.language.figures import MAX_ROUNDING, Figure, figures, rounds_to, same_unit, same_value
from newsroom.language.shares import shares
from newsroom.language.wordlists import word_groups

# Among more figures than this, some pair adds up to almost anything.
MOST_TERMS = 6
UNHEDGED_ROUNDING = 0.02
# How far, in percentage points, "more than half" may be from a half.
SHARE_REACH = 10
_HEDGE_WORDS = {"": "", "about": "about ", "over": "more than ", "under": "just under "}
_SIZES = [
    {unit: float(size) for unit, _, size in (entry.partition("=") for entry in measure)}
    for measure in word_groups("arithmetic_measures")
]


def is_that_share(claimed: Figure, given: Figure) -> bool:
    """As two-thirds is 67%, and "almost a fifth" is 19%. One of them must be in words."""
    if claimed.unit != "%" or given.unit != "%" or not (claimed.spelled or given.spelled):
        return False
    excess = abs(given.value) - claimed.value
    if {claimed.hedge, given.hedge} == {"over", "under"}:
        return False
    if abs(excess) < 0.7:
        return True
    if claimed.hedge in ("over", "under"):
        return 0 < (excess if claimed.hedge == "over" else -excess) <= SHARE_REACH
    return (claimed.spelled or claimed.hedge == "about") and abs(excess) <= MAX_ROUNDING * claimed.value


def can_be_worked_out(claimed: Figure, given: Sequence[Figure]) -> bool:
    """As a sum or difference, in another measure, or without its decimals."""
    loose = replace(claimed, hedge=claimed.hedge or "about")
    if any(same_value(claimed, one) or rounds_to(one, loose) for one in _converted(claimed, given)):
        return True
    near = (one for one in given if math.isclose(one.value, claimed.value, rel_tol=UNHEDGED_ROUNDING))
    if any(one.step < one.scale and same_unit(claimed, one) and rounds_to(one, loose) for one in near):
        return True
    return any(same_value(claimed, one) or rounds_to(one, claimed) for one in _sums(claimed, given))


def with_equivalents(evidence: str, text: str) -> str:
    """The evidence with the text's own form of a figure after its equal: "20% (a fifth)"."""
    reworded = [one for one in (*shares(text), *figures(text)) if text[one.start : one.end] not in evidence]
    given = [*shares(evidence), *figures(evidence)] if reworded else []
    notes: dict[int, str] = {}
    for claimed in reworded:
        written = text[claimed.start : claimed.end]
        equals = (one for one in given if _is_equivalent(claimed, one))
        if equal := next(equals, None):
            hedge = f"{claimed.hedge_words} " if claimed.hedge_words else _HEDGE_WORDS[claimed.hedge]
            notes.setdefault(equal.end, f" ({hedge}{written})")
    for end in sorted(notes, reverse=True):
        evidence = evidence[:end] + notes[end] + evidence[end:]
    return evidence


def _is_equivalent(claimed: Figure, given: Figure) -> bool:
    is_rounded = same_unit(claimed, given) and rounds_to(given, claimed)
    return is_rounded or is_that_share(claimed, given) or can_be_worked_out(claimed, [given])


def _converted(claimed: Figure, given: Sequence[Figure]) -> Iterator[Figure]:
    for sizes in _SIZES:
        for one in given:
            if one.unit != claimed.unit and {one.unit, claimed.unit} <= sizes.keys():
                value = one.value * sizes[one.unit] / sizes[claimed.unit]
                yield Figure(value, claimed.unit, 0, 0, step=0)


def _sums(claimed: Figure, given: Sequence[Figure]) -> Iterator[Figure]:
    units = {"%", "points"} if claimed.unit == "points" else {claimed.unit}
    terms = [one.value for one in given if one.is_amount and one.unit in units]
    # Where the passage counts this very thing once, another count of it is a change and no sum.
    is_recounted = not claimed.unit and (not claimed.noun or [o.noun for o in given].count(claimed.noun) == 1)
    if not claimed.is_amount or is_recounted or len(terms) > MOST_TERMS:
        return
    for a, b in permutations(terms, 2):
        for value in (a + b, sum(terms), *([a - b] if claimed.unit else [])):
            yield Figure(round(value, 6), claimed.unit, 0, 0, step=0)
