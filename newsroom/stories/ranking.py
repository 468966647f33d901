"""Ranks the events among the articles that were read, and picks the report that each leads on."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import inf, sqrt
from statistics import fmean

from newsroom.language.genre import genre_of
from newsroom.language.headlines import plainness
from newsroom.language.turns import is_provisional, turns_in
from newsroom.records import Article, Dossier, Window
from newsroom.stories.grouping import SAME_EVENT, group
from newsroom.stories.likeness import Comparison, Piece
from newsroom.stories.reprints import fold, independent_outlets
from newsroom.stories.subjects import Subject, Text
from newsroom.stories.worth import worth

FULL_CHARACTERS = 1_000
COMPARED = 12
SURELY_SAME = 0.7
# A day's paper tells apart the steps of a story that a week's runs together.
DAILY = timedelta(hours=36)
SAME_STEP = 0.65
ANY_SUBJECT = 0.5
RELATED = 0.3
OVERTAKEN_AFTER = timedelta(hours=16)

# A report's claim to lead its event. One that is this far behind the latest has half the claim.
HALF_BEHIND = timedelta(days=2)
PROVISIONAL = 0.5
NO_OPENING = 0.6
TURNING_POINT = 2

# An event's worth.
SAME_OUTLET_DISCOUNT = 0.85
REPRINT_ECHO = 0.5
# What is left of the worth of comment that was asked for or named.
INVITED = 0.5
# The share of its echo that a story takes from those below it.
USED_UP = 0.5
# The news of another day is less of a repeat than its likeness suggests.
NEXT_STEP = 0.6
RECALLS_SOUGHT = 60
RECALLED_REPORTS = 3


@dataclass(frozen=True)
class _Standing:
    """What an event is worth before any other has been chosen."""

    news: float
    fit: float
    recalls: float
    """How many other pieces tell its news, even as background."""
    reprinted: float
    echoes: dict[int, float]
    """Each piece's echo of it."""


class Ranking:
    """Articles are known by their places, with reprints folded away. An event is a list of places."""

    def __init__(self, articles: Sequence[Article], subject: Subject, window: Window) -> None:
        self._subject, self._window = subject, window
        self._originals = fold(articles)
        self._articles = [original.article for original in self._originals]
        self._genres = list(map(genre_of, self._articles))
        self._comparison = Comparison(list(map(Piece.of, self._articles)))
        self._led: Counter[str] = Counter()
        self._told: dict[int, list[int]] = {}
        self._explained: defaultdict[int, float] = defaultdict(float)

    def dossiers(self) -> list[Dossier]:
        """Best first. Each story uses up echo that it explains, so that the next is other news."""
        waiting = [(-inf, event, self._standing(event)) for event in self._events()]
        dossiers = []
        while waiting:
            # Scores only fall, so one that is still the highest when worked out again is the next.
            _, event, standing = heapq.heappop(waiting)
            score = self._score(event, standing)
            if waiting and -score > waiting[0][0]:
                heapq.heappush(waiting, (-score, event, standing))
                continue
            dossiers.append(self._dossier(event, standing, score))
            if (genre := self._genres[event[0]]).kind == "news" and not genre.starts_midway:
                self._led[self._comparison.pieces[event[0]].outlet] += 1
                reports = self._reports(event)
                self._told |= dict.fromkeys(reports, reports)
                for place, echo in standing.echoes.items():
                    self._explained[place] = max(self._explained[place], USED_UP * echo)
        return dossiers

    def _events(self) -> list[list[int]]:
        comment = {place for place, genre in enumerate(self._genres) if genre.kind != "news"}
        daily = self._window.start is not None and self._window.end - self._window.start <= DAILY
        # With no subject the steps of one story are few, and chance likenesses are many.
        surely = ANY_SUBJECT if self._subject.takes_everything else SAME_STEP if daily else SAME_EVENT
        events = map(self._in_order, group(self._comparison, comment=comment, surely=surely))
        return [event for event in events if self._articles[event[0]].is_dated]

    def _dossier(self, event: list[int], standing: _Standing, score: float) -> Dossier:
        articles, genre = tuple(self._articles[place] for place in event), self._genres[event[0]]
        # What no other piece reports or recalls has only its own wording to show that it is news.
        shown = genre.direct ** (0.5 / (1 + standing.recalls)) if len(self._reports(event)) == 1 else 1
        return Dossier(
            articles,
            tuple(reprint for place in event for reprint in self._originals[place].reprints),
            independent_outlets(articles),
            score,
            kind=genre.kind,
            doubt=1 - genre.news * (1 - self._repeat(event[0])) * shown,
            loose=tuple(
                self._articles[place].source.url
                for place in event[1:COMPARED]
                if self._comparison.same_event(event[0], place) < SURELY_SAME
            ),
            overtaken=self._is_overtaken(event[0]),
        )

    def _in_order(self, event: list[int]) -> list[int]:
        """First the report to lead on."""
        if len(event) == 1:
            return event

        def claim(place: int) -> tuple[float, ...]:
            article, genre = self._articles[place], self._genres[place]
            wanted, dated = genre.kind in self._subject.kinds, article.source.published is not None
            return article.is_dated, wanted, not genre.starts_midway, dated, self._merit(place, event)

        return sorted(event, key=claim, reverse=True)

    def _merit(self, place: int, event: list[int]) -> float:
        """Highest for a report that is straight, typical of the event, whole, plainly headed and late."""
        article, genre = self._articles[place], self._genres[place]
        dates = [date.at for one in event if (date := self._articles[one].source.published)]
        behind = (max(dates) - own.at) / HALF_BEHIND if (own := article.source.published) else 0
        others = [other for other in event[:COMPARED] if other != place]
        typical = fmean(self._comparison.signals(place, other)["likeness"] for other in others)
        full = min(1.0, 0.5 + len(article.text) / FULL_CHARACTERS / 2)
        merit = genre.news * genre.direct * typical**2 * full * sqrt(plainness(article.source.title))
        merit *= 1 if genre.has_opening else NO_OPENING
        merit *= TURNING_POINT if turns_in(article.source.title) else 1
        # One written while things were still moving gives way to any that came after.
        merit *= PROVISIONAL if behind and is_provisional(article.text[:FULL_CHARACTERS]) else 1
        return merit / (1 + behind)

    def _score(self, event: list[int], standing: _Standing) -> float:
        echo = sum(
            max(0.0, own - self._explained[place] * (place not in event))
            for place, own in standing.echoes.items()
        )
        value = worth(
            news=standing.news,
            fit=standing.fit,
            echo=echo + standing.recalls + standing.reprinted,
            published=self._articles[event[0]].source.published,
            window=self._window,
            anything=self._subject.takes_everything,
        )
        led = self._led[self._comparison.pieces[event[0]].outlet] if len(event) == 1 else 0
        return (1 - self._repeat(event[0])) ** 3 * SAME_OUTLET_DISCOUNT ** min(led, 4) * value

    def _standing(self, event: list[int]) -> _Standing:
        reports = self._reports(event)
        news = max(self._genres[place].news for place in reports)
        if self._articles[event[0]].named or self._genres[event[0]].kind in self._subject.kinds - {"news"}:
            news = max(news, INVITED)
        heard = sorted(pair for place in reports for pair in self._comparison.echoes(place).items())
        return _Standing(
            news=news**2 * max(self._genres[place].direct for place in reports),
            fit=max(map(self._fit, reports)),
            recalls=self._recalls(event, reports[:RECALLED_REPORTS]),
            reprinted=REPRINT_ECHO * sqrt(sum(len(self._originals[place].reprints) for place in reports)),
            echoes={place: echo for place, echo in heard if place != event[0]},
        )

    def _recalls(self, event: list[int], reports: list[int]) -> float:
        # Among many articles, only an event's neighbours are likely to recall it.
        few = len(self._articles) <= RECALLS_SOUGHT
        near = range(len(self._articles)) if few else self._comparison.neighbours[event[0]]
        others = set(near) - set(event)
        recalls = (max(self._comparison.recall(place, other) for place in reports) for other in others)
        return len(event) - 1 + sum(recalls)

    def _repeat(self, place: int) -> float:
        """The chance that a better story tells its event, which the grouping has split."""
        near = (self._told[one] for one in self._comparison.neighbours[place] if one in self._told)
        chance, other = max(
            ((fmean(self._comparison.same_event(place, one) for one in told), told[0]) for told in near),
            default=(0.0, place),
        )
        own, theirs = self._comparison.pieces[place], self._comparison.pieces[other]
        if chance > SAME_EVENT and own.entities.differs_from(theirs.entities):
            return 0.0
        return chance * (NEXT_STEP if own.days_between_events(theirs) else 1)

    def _reports(self, event: list[int]) -> list[int]:
        return [place for place in event[:COMPARED] if self._genres[place].kind == "news"] or event[:1]

    def _fit(self, place: int) -> float:
        if self._subject.takes_everything:
            return 1.0
        article = self._articles[place]
        return self._subject.fit_either(Text(article.source.title, article.text[:FULL_CHARACTERS])).score

    def _is_overtaken(self, place: int) -> bool:
        own = self._articles[place].source.published
        return any(
            own
            and (later := self._articles[other].source.published)
            and later.at - own.latest >= OVERTAKEN_AFTER
            and self._comparison.signals(place, other)["likeness"] >= RELATED
            for other in self._comparison.neighbours[place]
        )
