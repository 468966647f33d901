"""How a feature's length is divided, and its evidence with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from newsroom.agents.context import RunContext
from newsroom.agents.feature.state import Angle
from newsroom.language.words import terms, word_count
from newsroom.passages.salience import repeats
from newsroom.records import STORY_STRETCH, Assignment, Passage
from newsroom.writing.pipeline import (
    EVIDENCE_PER_WORD,
    LEAST_EVIDENCE_WORDS,
    evidence_that_fits,
    story_cost,
)

SECTION_WORDS = 320
LEAST_SECTION_WORDS = 75
MOST_SECTIONS = 12
PLANNING_TOKENS = 1_500


def sections_wanted(assignment: Assignment) -> int:
    usual = max(2, round(assignment.words / SECTION_WORDS))
    return max(1, min(usual, MOST_SECTIONS, assignment.words // LEAST_SECTION_WORDS))


def words_that_fit(context: RunContext, role: str = "editor") -> int:
    """How much text one prompt can show that desk's model."""
    model = context.models.model(role) or context.models.require("editor", purpose="A feature")
    return evidence_that_fits(model)


def evidence_wanted(context: RunContext, assignment: Assignment) -> int:
    """For one angle: a little over its share, as another may come up short."""
    share = STORY_STRETCH * EVIDENCE_PER_WORD * assignment.words / sections_wanted(assignment)
    return max(LEAST_EVIDENCE_WORDS, min(int(share), words_that_fit(context)))


def worth_planning(assignment: Assignment) -> int:
    """The least budget that pays for a plan and still for one checked section."""
    return PLANNING_TOKENS + story_cost(assignment.words // sections_wanted(assignment))


def within(passages: Iterable[Passage], words: int) -> tuple[Passage, ...]:
    """The first of them, as far as the words go, and one at least."""
    kept: list[Passage] = []
    for passage in dict.fromkeys(passages):
        words -= word_count(passage.text)
        if kept and words < 0:
            break
        kept.append(passage)
    return tuple(kept)


def share_out(angles: Sequence[Angle]) -> list[Angle]:
    """Each fact goes to the one angle that ranks it highest, so that writers do not repeat each other."""
    shares: list[list[Passage]] = [[] for _ in angles]
    taken: list[tuple[int, set[str]]] = []
    for rank in zip_longest(*(angle.passages for angle in angles)):
        for place, passage in enumerate(rank):
            if passage is None:
                continue
            own = set(terms(passage.text))
            if not any(owner != place and repeats(own, other) for owner, other in taken):
                shares[place].append(passage)
                taken.append((place, own))
    return [replace(angle, passages=tuple(share)) for angle, share in zip(angles, shares, strict=True)]
