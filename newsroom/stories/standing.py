"""Judges each piece's news by what the others make of it: how big it is, and whether it still stands."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from math import log, log1p, sqrt

from newsroom.language.genre import Genre
from newsroom.language.turns import is_unsettled
from newsroom.language.weights import Signals, chance
from newsroom.records import Published, Window
from newsroom.stories.likeness import BORNE_OUT, Comparison, between

# After a change here, run benchmarks/fit_judgement.py.
# Among more pieces than this, each is set only against its neighbours.
ALL_COMPARED = 40
# How much more alike than is usual two texts are when they begin to be about one matter, and plainly are.
ONE_MATTER = (0.1, 0.25)
# A next step has at least such a share of its headline in the earlier report. A side effect has less.
CONTINUES = (0.1, 0.2)
# What is written on a matter from just before a report until soon after shows how big its news was.
ECHO = (timedelta(hours=-6), timedelta(hours=36))
# A report that is this much later can tell a whole new step.
A_STEP_LATER = timedelta(hours=10)
OPENING_CHARACTERS = 400
# What a piece counts for if it only mentions the subject. One that is about it counts for 1 more.
IN_PASSING = 0.3
HALF_FRESH = timedelta(days=2)
# What is left of old news on a subject. With no subject, the reader wants today's.
LEAST_FRESHNESS = 0.7


class Standing:
    """Pieces are known by their places in the comparison."""

    def __init__(self, comparison: Comparison, genres: Sequence[Genre], fits: Sequence[float]) -> None:
        """`fits` has how far each piece is about the subject."""
        self._comparison, self._pieces, self._genres = comparison, comparison.pieces, genres
        self._counts = [IN_PASSING + fit for fit in fits]

    def current(self, place: int, window: Window, *, front_page: bool) -> float:
        """Returns the share of its event's worth that a story has if it leads on this piece today."""
        fresh = freshness(self._pieces[place].published, window, front_page=front_page)
        return (1 - self.overtaken[place]) ** 2 * sqrt(self._counts[place]) * fresh

    @cached_property
    def major(self) -> list[float]:
        """Each piece's chance of telling front-page news."""
        return [chance("major", self.major_signals(place)) for place in range(len(self._pieces))]

    @cached_property
    def overtaken(self) -> list[float]:
        """Each piece's chance that a later step has put it out of date."""
        return [chance("overtaken", self.overtaken_signals(place)) for place in range(len(self._pieces))]

    def major_signals(self, place: int) -> Signals:
        piece, near = self._pieces[place], self.near(place)
        echoes = (one for one in near if ECHO[0] <= self._pieces[one].since(piece) <= ECHO[1])
        return {
            "echo": log1p(sum(self.one_matter(place, other) for other in echoes)),
            "coverage": log(self._coverage[place]),
            "recalled": log1p(sum(self._comparison.recall(place, other) for other in near)),
            "crowd": log(min(len(self._pieces), ALL_COMPARED)),
            "says_when": self._genres[place].says_when,
        }

    def overtaken_signals(self, place: int) -> Signals:
        piece, later = self._pieces[place], [self.follows(other, place) for other in self.near(place)]
        return {
            "next_step": max(later, default=0.0),
            "later_steps": log1p(sum(later)),
            "unsettled": is_unsettled(f"{piece.title}. {piece.text[:OPENING_CHARACTERS]}"),
        }

    def follows(self, later: int, earlier: int) -> float:
        """Returns, from 0 to 1, how far one reports a later step of the other's matter, one that counts."""
        if (gap := self._pieces[later].since(self._pieces[earlier])) <= timedelta():
            return 0.0
        another_step = min(1.0, gap / A_STEP_LATER) * (1 - self._comparison.same_event(later, earlier))
        counts = self._genres[later].news * sqrt(min(1.0, self._coverage[later] / self._coverage[earlier]))
        continues = between(self._comparison.share_of_headline(later, earlier), *CONTINUES)
        return self.one_matter(later, earlier) * continues * another_step * counts

    def one_matter(self, one: int, other: int) -> float:
        """Returns how plainly two are about one matter, from 0 to 1. A like event elsewhere is another."""
        own, theirs = self._pieces[one], self._pieces[other]
        signals = self._comparison.signals(one, other)
        alike = between(signals["likeness"] - signals["one_topic"], *ONE_MATTER)
        if not alike or own.entities.differs_from(theirs.entities):
            return 0.0
        # Short reports on one company are alike by its name alone, but neither tells the other's news.
        return alike * min(1.0, own.tells(theirs) / BORNE_OUT)

    def near(self, place: int) -> list[int]:
        """Returns the pieces that may bear on it."""
        if len(self._pieces) > ALL_COMPARED:
            return self._comparison.neighbours[place]
        return [other for other in range(len(self._pieces)) if other != place]

    @cached_property
    def _coverage(self) -> list[float]:
        """How much is written on each piece's event, comment included."""
        same, counts = self._comparison.same_event, self._counts
        return [
            own + sum(same(place, other) * counts[other] for other in self.near(place))
            for place, own in enumerate(counts)
        ]


def freshness(published: Published | None, window: Window, *, front_page: bool) -> float:
    """Returns the share of its worth that news of that date has left."""
    age = max(0.0, (window.end - published.latest) / HALF_FRESH) if published else 1.0
    least = 0.0 if front_page else LEAST_FRESHNESS
    return least + (1 - least) / (1 + age)
