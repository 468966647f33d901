"""Ranks the running stories among the articles that were read, and picks the report that each leads on."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import product, starmap
from math import inf, sqrt
from statistics import fmean
from typing import TypeAlias

from newsroom.language.genre import LEAST_NEWS, genre_of
from newsroom.language.headlines import plainness
from newsroom.records import Article, Dossier, Window
from newsroom.stories.grouping import COMPARED_MEMBERS, SAME_EVENT, group
from newsroom.stories.likeness import Comparison, Piece
from newsroom.stories.reprints import fold, independent_outlets
from newsroom.stories.standing import Standing
from newsroom.stories.subjects import Subject, Text

Event: TypeAlias = list[int]
"""The places of the articles that tell of one event, with the one to lead on first."""

FULL_CHARACTERS = 1_000
COMPARED = 12
# With no subject, chance likenesses are many.
ANY_SUBJECT = 0.5
# From this far about one matter, two events are steps of one story.
ONE_STORY = 0.5
SAME_TIME = timedelta(hours=2)
OVERTAKEN = 0.3
NOT_IN_HEADLINE = 0.5
# The fit of a text that has the subject in its headline, or in its opening.
ABOUT = 0.25
ONLY_MENTIONED = 0.3
SAME_OUTLET_DISCOUNT = 0.85
# An event that this many pieces discuss is news, though none of them reports it.
WIDELY_DISCUSSED = 3


class Ranking:
    """Articles are known by their places, with reprints folded away."""

    def __init__(self, articles: Sequence[Article], subject: Subject, window: Window) -> None:
        self._subject, self._window = subject, window
        self._originals = fold(articles)
        self.articles = [original.article for original in self._originals]
        self._genres = list(map(genre_of, self.articles))
        self._pieces = list(map(Piece.of, self.articles))
        self._comparison = Comparison(self._pieces)
        self._fits = list(map(self._fit, self.articles))
        self.standing = Standing(self._comparison, self._genres, self._fits)
        self._led: Counter[str] = Counter()
        self._told: set[int] = set()

    def dossiers(self, *, running: bool) -> Iterator[Dossier]:
        """Yields the best first. If `running`, each takes in the earlier events of its matter."""
        events = self._events()
        stories = self._running(events) if running else [[event] for event in events]
        waiting = [(-inf, story) for story in stories]
        while waiting:
            _, story = heapq.heappop(waiting)
            # Scores only fall, so one that is still the highest when worked out again is the next.
            score = self._score(story)
            if waiting and -score > waiting[0][0]:
                heapq.heappush(waiting, (-score, story))
                continue
            yield self._dossier(story[0], story[1:], score)
            if self._can_lead(story[0]):
                self._led[self._pieces[story[0][0]].outlet] += 1
                self._told.add(story[0][0])

    def _events(self) -> list[Event]:
        """Returns those that have a dated report."""
        comment = {place for place, genre in enumerate(self._genres) if genre.kind != "news"}
        surely = ANY_SUBJECT if self._subject.takes_everything else SAME_EVENT
        found = group(self._comparison, comment=comment, surely=surely)
        events = (sorted(event, key=partial(self._claim, event), reverse=True) for event in found)
        return sorted(event for event in events if self.articles[event[0]].is_dated)

    def _running(self, events: list[Event]) -> list[list[Event]]:
        """Joins the events into running stories, each with its latest step that counts first."""
        home = {place: event for event in events for place in event}
        story_of: dict[int, list[Event]] = {}
        stories = []
        # The newest come first, so that an event's next step already has its story.
        for event in sorted(events, key=lambda one: self._pieces[one[0]].moment, reverse=True):
            near = [home[place] for place in self.standing.near(event[0]) if place in home]
            step = max(near, key=partial(self._as_next_step, event), default=None)
            if step and self._as_next_step(event, step):
                story_of[event[0]] = story_of[step[0]]
            else:
                stories.append(story_of.setdefault(event[0], []))
            story_of[event[0]].append(event)
        return sorted(stories)

    def _as_next_step(self, event: Event, later: Event) -> float:
        """Returns the later event's claim to carry the story on, or 0 if it is no next step that counts."""
        if (
            self._pieces[later[0]].since(self._pieces[event[0]]) <= SAME_TIME
            or self.articles[event[0]].lists_changes
            or self._size(later) < self._size(event)
            or not self._can_lead(later)
        ):
            return 0.0
        pairs = product(later[:COMPARED_MEMBERS], event[:COMPARED_MEMBERS])
        alike = fmean(starmap(self.standing.one_matter, pairs))
        return alike * self._size(later) if alike >= ONE_STORY else 0.0

    def _can_lead(self, event: Event) -> bool:
        return self._news(event) >= LEAST_NEWS and not self._genres[event[0]].starts_midway

    def _size(self, event: Event) -> float:
        return fmean(self.standing.major[place] for place in event)

    def _dossier(self, event: Event, steps: list[Event], score: float) -> Dossier:
        lead, articles = event[0], tuple(self.articles[place] for place in event)
        steps.sort(key=lambda step: self._pieces[lead].since(self._pieces[step[0]]))
        news, overtaken = self._news(event), self.standing.overtaken[lead]
        return Dossier(
            articles,
            tuple(reprint for place in event for reprint in self._originals[place].reprints),
            independent_outlets(articles),
            score,
            kind="news" if news >= LEAST_NEWS else self._genres[lead].kind,
            doubt=1 - news * (1 - overtaken) * (1 - self._repeat(lead)) * self._on_subject(event),
            overtaken=overtaken >= OVERTAKEN,
            background=tuple(self.articles[place] for step in steps for place in step),
        )

    def _claim(self, event: Event, place: int) -> tuple[float, ...]:
        """Returns its claim to lead its event: highest for a straight, typical and current report."""
        article, genre = self.articles[place], self._genres[place]
        merit = (
            self.standing.major[place]
            * self._current(place)
            * genre.news**2
            * sqrt(plainness(article.source.title))
        )
        others = (one for one in event[:COMPARED] if one != place)
        merit *= sum(self._comparison.signals(place, other)["likeness"] for other in others)
        wanted, dated = genre.kind in self._subject.kinds, article.source.published is not None
        return article.is_dated, wanted, not genre.starts_midway, dated, merit

    def _score(self, story: list[Event]) -> float:
        event = story[0]
        lead, news = event[0], self._news(event)
        if self.articles[lead].named or self._genres[lead].kind in self._subject.kinds:
            news = max(news, LEAST_NEWS)
        led = self._led[self._pieces[lead].outlet] if len(event) == 1 else 0
        discount = (1 - self._repeat(lead)) * SAME_OUTLET_DISCOUNT ** min(led, 4)
        return self._size(event) * self._current(lead) * self._on_subject(event) * news * discount

    def _current(self, place: int) -> float:
        return self.standing.current(place, self._window, front_page=self._subject.takes_everything)

    def _news(self, event: Event) -> float:
        """Returns the chance that a story from its first piece tells of something that has happened."""
        lead, genre = event[0], self._genres[event[0]]
        if not genre.is_analysis or len(event) < WIDELY_DISCUSSED:
            return genre.news
        reports = (one for one in self.standing.near(lead) if self._genres[one].kind == "news")
        is_reported = any(self.standing.one_matter(lead, one) >= ONE_STORY for one in reports)
        return genre.news if is_reported else LEAST_NEWS

    def _repeat(self, place: int) -> float:
        """Returns the chance that a better story tells its event, which the grouping has split."""
        told = self._told.intersection(self.standing.near(place))
        return max(
            (self._comparison.same_event(place, one) for one in told if self.standing.one_matter(place, one)),
            default=0.0,
        )

    def _on_subject(self, event: Event) -> float:
        """Returns the chance that it is about the subject, and does not merely mention it."""
        # Reports word a description, such as "oil prices", in many ways.
        is_about = self._subject.is_descriptive or max(self._fits[place] for place in event) >= ABOUT
        return 1.0 if is_about else ONLY_MENTIONED

    def _fit(self, article: Article) -> float:
        if self._subject.takes_everything:
            return 1.0
        title, fit = article.source.title, self._subject.fit_either
        headlined = 1 if fit(Text(title, "")).partial else NOT_IN_HEADLINE
        return headlined * fit(Text(title, article.text[:FULL_CHARACTERS])).score
