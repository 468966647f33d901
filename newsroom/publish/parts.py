"""Cuts an edition into parts, for a reader that cannot take it whole."""

from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from newsroom.records import Edition, Sentence


def length_of(edition: Edition) -> int:
    """Returns how many sentences its stories and briefs have. One with none counts as one."""
    return len(_sentences(edition))


def part_of(edition: Edition, start: int, end: int) -> Edition:
    """Returns those sentences under their headlines. What opens or closes the edition is in one part only."""
    stories, sentences = (*edition.stories, *edition.briefs), _sentences(edition)
    shown = {
        place: replace(stories[place], sentences=tuple(one for _, one in group if one))
        for place, group in groupby(sentences[start:end], itemgetter(0))
    }
    part = replace(edition, answer=None, opening=()) if start else edition
    return replace(
        replace(part, also=(), more=0, ads=()) if end < len(sentences) else part,
        stories=tuple(story for place, story in shown.items() if place < len(edition.stories)),
        briefs=tuple(story for place, story in shown.items() if place >= len(edition.stories)),
    )


def _sentences(edition: Edition) -> list[tuple[int, Sentence | None]]:
    stories = (*edition.stories, *edition.briefs)
    return [
        (place, sentence) for place, story in enumerate(stories) for sentence in story.sentences or [None]
    ]
