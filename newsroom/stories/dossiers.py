"""Turns the articles that were read into ranked stories."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from math import inf, sqrt
from statistics import fmean

from newsroom.gather.outlets import site_name
from newsroom.language.genre import genre_of, is_report
from newsroom.language.headlines import plainness
from newsroom.language.turns import is_provisional
from newsroom.records import Article, Dossier, Focus, Window
from newsroom.stories.grouping import SAME_EVENT, group
from newsroom.stories.likeness import Comparison, Piece
from newsroom.stories.reprints import fold, voice
from newsroom.stories.subjects import Subject, Text
from newsroom.stories.worth import worth

FULL_CHARACTERS = 1_000
# A report that is this far behind the latest on its event has half the claim to lead.
HALF_BEHIND = timedelta(days=2)
COMPARED = 12
SURELY_SAME = 0.7
PROVISIONAL = 0.5
SAME_OUTLET_DISCOUNT = 0.85
REPRINT_ECHO = 0.5
# What is left of the worth of comment that was asked for or named.
INVITED = 0.5
# A day's paper tells apart the steps of a story that a week's runs together.
DAILY = timedelta(hours=36)
SAME_STEP = 0.65
ANY_SUBJECT = 0.5
RELATED = 0.3
MENTIONS_POWER = 0.7
OVERTAKEN_AFTER = timedelta(hours=16)


def assemble(articles: Sequence[Article], focus: Focus, window: Window) -> list[Dossier]:
    """A dossier for each event, the most important first.

    An event that only undated pages report is left out, unless the user named one of them.
    """
    return _Desk(articles, Subject(focus.subject), window).dossiers()


def merge(dossiers: Sequence[Dossier]) -> Dossier:
    """One dossier from several about one event. The highest-ranked keeps its lead article."""
    ranked = sorted(dossiers, key=lambda dossier: (dossier.kind != "news", -dossier.score))
    articles = tuple(dict.fromkeys(article for dossier in ranked for article in dossier.articles))
    return replace(
        ranked[0],
        articles=articles,
        reprints=tuple(dict.fromkeys(reprint for dossier in ranked for reprint in dossier.reprints)),
        outlets=_outlets(articles),
        steps=next((dossier.steps for dossier in ranked if dossier.steps), ()),
        known=tuple(dict.fromkeys(sentence for dossier in ranked for sentence in dossier.known)),
    )


def narrowed(dossier: Dossier, articles: Sequence[Article], reprints: Sequence[Article] = ()) -> Dossier:
    """The dossier with only these, ranked lower for the outlets that it loses."""
    outlets = _outlets(articles)
    return replace(
        dossier,
        articles=tuple(articles),
        reprints=tuple(reprints),
        outlets=outlets,
        score=dossier.score * min(1, outlets / dossier.outlets),
        kind=genre_of(articles[0]).kind,
    )


def is_dated(article: Article) -> bool:
    """Or else named by the user, who vouches for it."""
    return article.named or article.source.published is not None


def _outlets(articles: Sequence[Article]) -> int:
    """Reports count once if one outlet or agency wrote them, even under two names on one site."""
    by_site: dict[str, str] = {}
    voices = set()
    for article in filter(is_report, articles):
        site = "" if article.source.credit else site_name(article.source.url)
        # A file or a numeric address says nothing of who publishes there.
        voices.add(
            by_site.setdefault(site, voice(article)) if site.replace("-", "").isalnum() else voice(article)
        )
    return max(1, len(voices))


class _Desk:
    """Articles are known by their places, with reprints folded away."""

    def __init__(self, articles: Sequence[Article], subject: Subject, window: Window) -> None:
        self._subject, self._window = subject, window
        self._originals = fold(articles)
        self._articles = [original.article for original in self._originals]
        self._genres = list(map(genre_of, self._articles))
        self._comparison = Comparison(list(map(Piece.of, self._articles)))
        self._standings: dict[int, tuple[Callable[[float], float], dict[int, float]]] = {}
        self._led: Counter[str] = Counter()
        self._told: set[int] = set()
        self._explained: defaultdict[int, float] = defaultdict(float)

    def dossiers(self) -> list[Dossier]:
        """Best first. Each story uses up the echo that it explains, so the next must be other news."""
        comment = {place for place, genre in enumerate(self._genres) if genre.kind != "news"}
        daily = self._window.start is not None and self._window.end - self._window.start <= DAILY
        # With no subject the steps of one story are few, and chance likenesses are many.
        surely = ANY_SUBJECT if self._subject.takes_everything else SAME_STEP if daily else SAME_EVENT
        events = group(self._comparison, comment=comment, surely=surely)
        events = [self._in_order(event) for event in events]
        waiting = [(-inf, event) for event in events if is_dated(self._articles[event[0]])]
        dossiers = []
        while waiting:
            # Scores only fall, so one that is still the highest when worked out again is the next.
            event = heapq.heappop(waiting)[1]
            score = self._score(event)
            if waiting and -score > waiting[0][0]:
                heapq.heappush(waiting, (-score, event))
                continue
            dossiers.append(self._dossier(event, score))
            if event[0] not in comment:
                self._led[self._comparison.pieces[event[0]].outlet] += 1
                self._told.update(self._reports(event))
                for place, echo in self._standings[event[0]][1].items():
                    self._explained[place] = max(self._explained[place], echo)
        return dossiers

    def _dossier(self, event: list[int], score: float) -> Dossier:
        articles, genre = tuple(self._articles[place] for place in event), self._genres[event[0]]
        # What no other outlet reports has only its own wording to show that it is news.
        alone = len(self._reports(event)) == 1
        return Dossier(
            articles,
            tuple(reprint for place in event for reprint in self._originals[place].reprints),
            _outlets(articles),
            score,
            kind=genre.kind,
            doubt=1 - genre.news * (1 - self._repeat(event[0])) * (sqrt(genre.direct) if alone else 1),
            loose=tuple(
                self._articles[place].source.url
                for place in event[1:COMPARED]
                if self._comparison.same_event(event[0], place) < SURELY_SAME
            ),
            overtaken=self._is_overtaken(event[0]),
        )

    def _in_order(self, event: list[int]) -> list[int]:
        """First the report to lead on: straight, typical of the event, full, plainly headed and late."""
        if len(event) == 1:
            return event
        dates = [date.at for place in event if (date := self._articles[place].source.published)]

        def claim(place: int) -> tuple[bool, bool, bool, float]:
            article, genre = self._articles[place], self._genres[place]
            published = article.source.published
            behind = (max(dates) - published.at) / HALF_BEHIND if published else 0
            others = [other for other in event[:COMPARED] if other != place]
            typical = fmean(self._comparison.signals(place, other)["likeness"] for other in others)
            full = min(1.0, 0.5 + len(article.text) / FULL_CHARACTERS / 2)
            merit = (
                genre.news
                * genre.direct
                * typical**2
                * full
                * plainness(article.source.title) ** 0.5
                / (1 + behind)
            )
            # One written while things were still moving gives way to any that came after.
            merit *= PROVISIONAL if behind and is_provisional(article.text[:FULL_CHARACTERS]) else 1
            return is_dated(article), genre.kind in self._subject.kinds, published is not None, merit

        return sorted(event, key=claim, reverse=True)

    def _score(self, event: list[int]) -> float:
        if event[0] not in self._standings:
            self._standings[event[0]] = self._standing(event)
        weigh, echoes = self._standings[event[0]]
        echo = sum(
            max(0.0, own - self._explained[place] * (place not in event)) for place, own in echoes.items()
        )
        led = self._led[self._comparison.pieces[event[0]].outlet] if len(event) == 1 else 0
        return (1 - self._repeat(event[0])) ** 3 * SAME_OUTLET_DISCOUNT ** min(led, 4) * weigh(echo)

    def _standing(self, event: list[int]) -> tuple[Callable[[float], float], dict[int, float]]:
        """Its worth for any amount of echo, and each piece's echo of it."""
        first, genre, reports = self._articles[event[0]], self._genres[event[0]], self._reports(event)
        news = max(self._genres[place].news for place in reports)
        if first.named or genre.kind in self._subject.kinds - {"news"}:
            news = max(news, INVITED)
        direct = max(self._genres[place].direct for place in reports)
        weight: float = news**2 * direct * (1 + self._comparison.mentions(event[0])) ** MENTIONS_POWER
        reprinted = REPRINT_ECHO * sqrt(sum(len(self._originals[place].reprints) for place in reports))
        weigh = partial(
            worth,
            news=weight,
            fit=max(map(self._fit, reports)),
            published=first.source.published,
            window=self._window,
            anything=self._subject.takes_everything,
        )
        heard = sorted(pair for place in reports for pair in self._comparison.echoes(place).items())
        return lambda echo: weigh(echo=echo + reprinted), {
            place: echo for place, echo in heard if place != event[0]
        }

    def _repeat(self, place: int) -> float:
        """The chance that a better story tells its event, which the grouping has split."""
        near = self._told.intersection(self._comparison.neighbours[place])
        chance, other = max(
            ((self._comparison.same_event(place, one), one) for one in near), default=(0.0, place)
        )
        own, theirs = self._comparison.pieces[place], self._comparison.pieces[other]
        return 0.0 if chance > SAME_EVENT and own.entities.differs_from(theirs.entities) else chance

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
