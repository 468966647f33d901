"""Ranks the running stories among the articles that were read, and picks the report that each leads on."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from math import inf, sqrt
from statistics import fmean

from newsroom.language.genre import LEAST_NEWS, genre_of
from newsroom.language.headlines import plainness
from newsroom.records import Article, Dossier, Window
from newsroom.stories.grouping import COMPARED_MEMBERS, SAME_EVENT, group
from newsroom.stories.likeness import Comparison, Piece
from newsroom.stories.reprints import fold, independent_outlets
from newsroom.stories.standing import A_STEP_LATER, Standing
from newsroom.stories.subjects import Subject, Text

FULL_CHARACTERS = 1_000
COMPARED = 12
# With no subject, chance likenesses are many.
ANY_SUBJECT = 0.5
# From this far about a story's matter, an earlier event is one of its steps.
EARLIER_STEP = 0.5
# A later step leads its matter only if it is at least this much as big as the earlier.
COUNTS = 0.8
SAME_TIME = timedelta(hours=2)
OVERTAKEN = 0.3
NOT_IN_HEADLINE = 0.5
SAME_OUTLET_DISCOUNT = 0.85
# An event that this many pieces discuss is news, though none of them reports it.
WIDELY_DISCUSSED = 3


class Ranking:
    """Articles are known by their places, with reprints folded away. An event is a list of places."""

    def __init__(self, articles: Sequence[Article], subject: Subject, window: Window) -> None:
        self._subject, self._window = subject, window
        self._originals = fold(articles)
        self.articles = [original.article for original in self._originals]
        self._genres = list(map(genre_of, self.articles))
        self._pieces = list(map(Piece.of, self.articles))
        self._comparison = Comparison(self._pieces)
        news = [genre.news for genre in self._genres]
        self.standing = Standing(self._comparison, news=news, fits=list(map(self._fit, self.articles)))
        self._led: Counter[str] = Counter()
        self._told: set[int] = set()

    def dossiers(self, *, running: bool) -> Iterator[Dossier]:
        """Yields the best first. If `running`, each takes in the earlier events of its matter."""
        events = {event[0]: event for event in self._events()}
        home = {place: lead for lead, event in events.items() for place in event}
        waiting = [(-inf, lead) for lead in sorted(events)]
        while waiting:
            _, lead = heapq.heappop(waiting)
            if lead not in events:
                continue
            # Scores only fall, so one that is still the highest when worked out again is the next.
            score = self._score(events[lead])
            if waiting and -score > waiting[0][0]:
                heapq.heappush(waiting, (-score, lead))
                continue
            steps = [events.pop(lead)]
            is_news = self._news(steps[0]) >= LEAST_NEWS and not self._genres[lead].starts_midway
            # The list grows as it is walked, since a step has earlier steps of its own.
            for step in steps if running and is_news else ():
                near = events.keys() & map(home.get, self.standing.near(step[0]))
                steps += [events.pop(one) for one in sorted(near) if self._is_a_step(events[one], step)]
            yield self._dossier(steps[0], steps[1:], score)
            if is_news:
                self._led[self._pieces[lead].outlet] += 1
                self._told.add(lead)

    def _events(self) -> Iterator[list[int]]:
        """Yields each with the report to lead on first, and without the reports of another day's step."""
        comment = {place for place, genre in enumerate(self._genres) if genre.kind != "news"}
        surely = ANY_SUBJECT if self._subject.takes_everything else SAME_EVENT
        for found in group(self._comparison, comment=comment, surely=surely):
            left = sorted(found, key=partial(self._claim, found), reverse=True)
            while left and self.articles[left[0]].is_dated:
                event = [place for place in left if not self._is_another_step(place, left[0])]
                left = [place for place in left if place not in event]
                yield event

    def _is_another_step(self, place: int, lead: int) -> bool:
        apart = abs(self._pieces[place].since(self._pieces[lead])) > A_STEP_LATER
        is_report = self._genres[place].kind == "news"
        return apart and is_report and self._comparison.same_event(place, lead) < SAME_EVENT

    def _is_a_step(self, earlier: list[int], event: list[int]) -> bool:
        lead, first = event[0], earlier[0]
        return (
            self._pieces[lead].since(self._pieces[first]) > SAME_TIME
            and not self.articles[first].lists_changes
            and self.standing.major[lead] >= COUNTS * self.standing.major[first]
            and any(
                fmean(self.standing.one_matter(own, one) for one in earlier[:COMPARED]) >= EARLIER_STEP
                for own in event[:COMPARED_MEMBERS]
            )
        )

    def _dossier(self, event: list[int], steps: list[list[int]], score: float) -> Dossier:
        lead, articles = event[0], tuple(self.articles[place] for place in event)
        steps.sort(key=lambda step: self._pieces[lead].since(self._pieces[step[0]]))
        news, overtaken = self._news(event), self.standing.overtaken[lead]
        return Dossier(
            articles,
            tuple(reprint for place in event for reprint in self._originals[place].reprints),
            independent_outlets(articles),
            score,
            kind="news" if news >= LEAST_NEWS else self._genres[lead].kind,
            doubt=1 - news * (1 - overtaken) * (1 - self._repeat(lead)),
            overtaken=overtaken >= OVERTAKEN,
            background=tuple(self.articles[place] for step in steps for place in step),
        )

    def _claim(self, event: list[int], place: int) -> tuple[float, ...]:
        """Returns its claim to lead its event: highest for a straight, typical and current report."""
        article, genre = self.articles[place], self._genres[place]
        merit = self._worth(place) * genre.news**2 * sqrt(plainness(article.source.title))
        others = (one for one in event[:COMPARED] if one != place)
        merit *= sum(self._comparison.signals(place, other)["likeness"] for other in others)
        wanted, dated = genre.kind in self._subject.kinds, article.source.published is not None
        return article.is_dated, wanted, not genre.starts_midway, dated, merit

    def _score(self, event: list[int]) -> float:
        lead, news = event[0], self._news(event)
        if self.articles[lead].named or self._genres[lead].kind in self._subject.kinds:
            news = max(news, LEAST_NEWS)
        led = self._led[self._pieces[lead].outlet] if len(event) == 1 else 0
        discount = (1 - self._repeat(lead)) * SAME_OUTLET_DISCOUNT ** min(led, 4)
        return self._worth(lead) * news**2 * discount

    def _worth(self, place: int) -> float:
        return self.standing.worth(place, self._window, front_page=self._subject.takes_everything)

    def _news(self, event: list[int]) -> float:
        """Returns the chance that a story from its first piece tells of something that has happened."""
        lead, genre = event[0], self._genres[event[0]]
        if not genre.is_analysis or len(event) < WIDELY_DISCUSSED:
            return genre.news
        reports = (one for one in self.standing.near(lead) if self._genres[one].kind == "news")
        is_reported = any(self.standing.one_matter(lead, one) >= EARLIER_STEP for one in reports)
        return genre.news if is_reported else LEAST_NEWS

    def _repeat(self, place: int) -> float:
        """Returns the chance that a better story tells its event, which the grouping has split."""
        told = self._told.intersection(self.standing.near(place))
        return max(
            (self._comparison.same_event(place, one) for one in told if self.standing.one_matter(place, one)),
            default=0.0,
        )

    def _fit(self, article: Article) -> float:
        if self._subject.takes_everything:
            return 1.0
        title, fit = article.source.title, self._subject.fit_either
        headlined = 1 if fit(Text(title, "")).partial else NOT_IN_HEADLINE
        return headlined * fit(Text(title, article.text[:FULL_CHARACTERS])).score
