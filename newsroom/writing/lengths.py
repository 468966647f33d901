"""Shares an edition's length among its opening, its stories and its briefs."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.records import Assignment, Dossier, Edition, Story
from newsroom.writing.stories import length

OPENING_WORDS = 55
BRIEF_WORDS = 25
MOST_BRIEFS = 4
WORDS_FOR_AN_OPENING = 400
WORDS_FOR_A_BRIEF = 200
# With few stories, each may grow by this much. The rest of the length goes unused: no padding.
STORY_STRETCH = 1.25
USUAL_SHARES = 3


def briefs_allowed(assignment: Assignment) -> int:
    """Returns how many briefs there is room for. A reader who wants one story gets one."""
    return min(MOST_BRIEFS, assignment.words // WORDS_FOR_A_BRIEF, assignment.stories - 1)


def has_opening(assignment: Assignment, stories: int) -> bool:
    """Says whether there is enough to sum up. An answer takes the opening's place."""
    is_long = stories > 1 and assignment.words >= WORDS_FOR_AN_OPENING
    return is_long and assignment.style != "links" and not assignment.question


def story_words(assignment: Assignment, dossier: Dossier, among: Sequence[Dossier], *, taken: int) -> int:
    """Returns the story's length, by its size. `taken` is the words that the rest of the page needs."""
    left = assignment.words - taken
    share = min(
        left / sum(one.size + 1 for one in among), STORY_STRETCH * left / (assignment.stories * USUAL_SHARES)
    )
    return int(share * (dossier.size + 1))


def fitted(edition: Edition, words: int) -> Edition:
    """Returns the edition within its length, for writers who ran over.

    Briefs go down to their headlines first, since a story's last sentence may be someone's answer.
    """

    def excess() -> int:
        sentences = (one for story in (*edition.pieces, *edition.briefs) for one in story.sentences)
        return length([*edition.opening, *sentences]) - words

    while excess() > 0:
        if written := [brief for brief in edition.briefs if brief.sentences]:
            edition = replace(edition, briefs=_shortened(edition.briefs, written[-1]))
        elif edition.opening:
            edition = replace(edition, opening=edition.opening[:-1])
        elif longer := [one for one in edition.stories if one.sentences[1:] and not one.correction]:
            longest = max(longer, key=lambda story: length(story.sentences))
            edition = replace(edition, stories=_shortened(edition.stories, longest))
        else:
            break
    return edition


def _shortened(stories: Sequence[Story], which: Story) -> tuple[Story, ...]:
    return tuple(replace(one, sentences=one.sentences[:-1]) if one is which else one for one in stories)
