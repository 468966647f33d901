"""How a feature's length is divided, and its evidence with it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, sqrt

from newsroom.agents.context import RunContext
from newsroom.language.words import word_count
from newsroom.models.client import Model
from newsroom.records import Assignment, Passage
from newsroom.writing.pipeline import LEAST_EVIDENCE_WORDS, evidence_that_fits, story_cost

SECTION_WORDS = 320
LEAST_SECTION_WORDS = 75
MOST_SECTIONS = 12
PLANNING_TOKENS = 1_500
# A capable writer reads whole reports, and sets aside what does not fit its section.
REPORT_WORDS_PER_WORD = 10
# A small one gets chosen sentences, with some to spare in case another section comes up short.
CHOSEN_WORDS_PER_WORD = 3.5
MOST_WORDS_PER_EVIDENCE = 0.7
# Evidence may take a third of the tokens that are left, at two a word.
BUDGET_PER_EVIDENCE_WORD = 6
# Below this share of its length, a section or the whole piece is short.
SHORT = 0.85


def sections_wanted(context: RunContext, assignment: Assignment) -> int:
    """A model with a small context writes more sections, each from less."""
    usual = max(2, round(assignment.words / SECTION_WORDS))
    needed = ceil(assignment.words / (MOST_WORDS_PER_EVIDENCE * words_that_fit(context)))
    return max(1, min(max(usual, needed), MOST_SECTIONS, assignment.words // LEAST_SECTION_WORDS))


def writer(context: RunContext) -> Model:
    return replace(context.models.require("editor", purpose="A feature"), agent="writer")


def words_that_fit(context: RunContext, role: str = "editor") -> int:
    """How much text one prompt can show that desk's model."""
    return evidence_that_fits(context.models.model(role) or writer(context))


def affordable(context: RunContext, prompts: int) -> int:
    """Returns how many words of evidence each of so many prompts can hold, and the budget pay for."""
    paid = context.budget.tokens_left / (BUDGET_PER_EVIDENCE_WORD * prompts)
    return int(max(LEAST_EVIDENCE_WORDS, min(paid, words_that_fit(context))))


def evidence_for_one(context: RunContext, assignment: Assignment, sections: int) -> int:
    per_word = REPORT_WORDS_PER_WORD if writer(context).is_roomy else CHOSEN_WORDS_PER_WORD
    wanted = max(LEAST_EVIDENCE_WORDS, int(per_word * assignment.words / sections))
    return min(wanted, affordable(context, sections))


def worth_planning(context: RunContext, assignment: Assignment) -> int:
    """The least budget that pays for a plan and still for one checked section."""
    return PLANNING_TOKENS + story_cost(assignment.words // sections_wanted(context, assignment))


def divide(words: int, evidence: Sequence[int]) -> list[int]:
    """Each section's length, from its words of evidence. What a thin one cannot bear goes to the others.

    By the square root, as the most widely reported part of a subject is not always the most important.
    """
    sizes, weight = [0] * len(evidence), sum(map(sqrt, evidence))
    for place in sorted(range(len(evidence)), key=evidence.__getitem__):
        own = sqrt(evidence[place])
        sizes[place] = int(min(words * own / max(weight, own, 1), MOST_WORDS_PER_EVIDENCE * evidence[place]))
        words, weight = words - sizes[place], weight - own
    return sizes


def within(passages: Iterable[Passage], words: int) -> tuple[Passage, ...]:
    """The first of them, as far as the words go, and one at least."""
    kept: list[Passage] = []
    for passage in dict.fromkeys(passages):
        words -= word_count(passage.text)
        if kept and words < 0:
            break
        kept.append(passage)
    return tuple(kept)
