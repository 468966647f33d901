"""Remembers the stories of a briefing, and lets through only new ones and developments."""

from calendar import day_name
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, pairwise, zip_longest
from typing import TypeAlias

from newsroom.evidence.developments import Knowledge, Statement
from newsroom.evidence.dossiers import may_lead, narrowed
from newsroom.evidence.memory import DEPTHS, FACT_CHARACTERS, Memory, Piece, facts, keywords
from newsroom.evidence.ranking import FEATURE
from newsroom.evidence.reprints import voice
from newsroom.evidence.sentences import split_sentences
from newsroom.evidence.vocabulary import EVERYDAY
from newsroom.evidence.words import terms
from newsroom.records import Dossier, Earlier, Story, Told

Match: TypeAlias = tuple[float, Told]

# Degrees of likeness between an article and a story already told.
RELATED = 0.28
SAME_EVENT = 0.45
SURELY_SAME = 0.6
# Shares of a headline and lead that must be new words.
NEW_LEAD_SHARE = 0.4
NEW_DAY_SHARE = 0.25
COMPARED_PIECES = 4
# A page from well before an edition cannot be a development of it, whatever figures it has.
STALE = timedelta(hours=36)
RETELLING_TIME = timedelta(hours=24)
DAYS_LATER = timedelta(days=3)


def remember(dossier: Dossier, story: Story | None, earlier: Earlier) -> Told:
    """What to keep of a story that ran or, without `story`, was passed over for space."""
    articles = (*dossier.articles, *dossier.reprints)
    openings = [Piece(article).opening[:depth] for article, depth in zip(articles, DEPTHS, strict=False)]
    leads_first = filter(None, chain.from_iterable(zip_longest(*openings)))
    cited = [
        passage.text for sentence in (story.sentences if story else ()) for passage in sentence.citations
    ]
    return Told(
        earlier,
        urls=tuple(article.source.url for article in articles),
        titles=tuple(article.source.title for article in articles),
        facts=tuple(dict.fromkeys([*leads_first, *facts("\n".join(cited))])),
        ran=story is not None,
    )


def unseen(dossiers: Sequence[Dossier], told: Sequence[Told]) -> list[Dossier]:
    """The new stories and the updates, best first. An update keeps only its new coverage."""
    if not told:
        return list(dossiers)
    ran, ever = Memory([story for story in told if story.ran]), Memory(told)
    last_edition = max(story.earlier.at for story in told)
    news = []
    for dossier in dossiers:
        pieces = [Piece(article) for article in dossier.articles]
        if any(map(ever.unread, pieces)) and (fresh := _news_in(dossier, pieces, ran, last_edition)):
            news.append(fresh)
    return sorted(news, key=lambda dossier: -dossier.score)


def _news_in(dossier: Dossier, pieces: list[Piece], memory: Memory, last_edition: datetime) -> Dossier | None:
    fresh = [piece for piece in pieces if memory.unread(piece)]
    alike = (match for piece in fresh[:COMPARED_PIECES] for match in memory.resembling(piece))
    matches = [match for match in alike if match[0] >= RELATED]
    matches += [(SAME_EVENT, story) for piece in pieces for story in memory.sharing(piece)]
    if not matches:
        return dossier
    past = _Past(matches, memory)
    developed = past.developments(fresh)
    if not developed or _was_turned_down(fresh, matches, memory, last_edition):
        return None
    articles = [piece.article for piece in dict.fromkeys([*developed, *fresh])]
    news = narrowed(dossier, articles, [copy for copy in dossier.reprints if memory.unread(Piece(copy))])
    if not past.is_continued_by(developed[0]):
        return news
    sentences = dict.fromkeys(sentence for article in articles for sentence in split_sentences(article.text))
    known = [text for text in sentences if not past.known.adds(Statement(text[:FACT_CHARACTERS]))]
    lead = past.telling_lead(developed[0])
    return replace(news, follows=past.edition, known=tuple(text for text in known if text != lead))


def _was_turned_down(
    fresh: list[Piece], matches: list[Match], memory: Memory, last_edition: datetime
) -> bool:
    """What the last edition saw and took for a retelling must not look new beside that edition's stories."""
    dates = [piece.article.source.published for piece in fresh]
    if any(date and date.at > last_edition for date in dates):
        return False
    before = [(likeness, story) for likeness, story in matches if story.earlier.at < last_edition]
    return 0 < len(before) < len(matches) and not _Past(before, memory).developments(fresh)


class _Past:
    """The stories already told that a dossier resembles."""

    def __init__(self, matches: list[Match], memory: Memory) -> None:
        self._memory = memory
        self._likeness, self._closest = max(matches, key=lambda match: (match[0], match[1].earlier.at))

        def at_least(likeness: float) -> Iterable[Told]:
            return dict.fromkeys(story for alike, story in matches if alike >= likeness)

        editions = (story.earlier for story in at_least(min(SAME_EVENT, self._likeness)))
        self.edition = max(editions, key=lambda earlier: earlier.at)
        # A story that is far less alike than the closest is only on the same topic.
        near = at_least(min(SAME_EVENT, 0.8 * self._likeness))
        self.known = Knowledge([text for story in near for text in (*story.titles, *story.facts)])
        # What was background then may be the news now.
        self._headlined = _headlines_and_leads(near)
        # Over a week, a running story names every day and takes many turns.
        self._nearest = _headlines_and_leads(at_least(0.92 * self._likeness))

    def developments(self, fresh: list[Piece]) -> list[Piece]:
        """The pieces that bring news."""
        edited = [piece for piece in fresh if self._memory.sharing(piece)]
        agreed = self._agreeing([piece for piece in fresh if piece not in edited])

        def brings_news(piece: Piece) -> bool:
            if piece in edited:
                return (self._memory.has_page(piece) or not self._is_stale(piece)) and self._edit_develops(
                    piece
                )
            return piece in agreed or self._is_other_news(piece) or self._develops(piece)

        return [piece for piece in fresh if may_lead(piece.article) and brings_news(piece)]

    def is_continued_by(self, piece: Piece) -> bool:
        """Whether a reader would take it for more of the closest story, and not for another."""
        if self._likeness >= SURELY_SAME or self._memory.sharing(piece):
            return True
        shared = keywords(*self._closest.titles) & keywords(*(statement.text for statement in piece.news))
        if len(shared) >= 2 and (piece.news[0].turns or not self._is_other_news(piece)):
            return True
        return bool(shared) and self._likeness >= SAME_EVENT

    def telling_lead(self, piece: Piece) -> str:
        """Its first sentence if that carries the development, however familiar its words are."""
        rest = map(Statement, piece.opening[1:])
        news_is_elsewhere = self._memory.sharing(piece) or any(map(self.known.is_revised, rest))
        return "" if news_is_elsewhere else piece.opening[0]

    def _is_other_news(self, piece: Piece) -> bool:
        """Whether it only shares a topic with them."""
        if self._likeness >= SAME_EVENT or piece.straightness < FEATURE or self._repeats_a_figure(piece):
            return False
        nearness = (self._likeness - RELATED) / (SAME_EVENT - RELATED)
        needed = NEW_LEAD_SHARE + 0.3 * nearness - 0.15 * self._names_another_day(piece)
        return self.known.unknown_share(*piece.news) >= needed

    def _develops(self, piece: Piece) -> bool:
        if not self._is_current(piece):
            return False
        known = self.known
        if self._headlines_a_turn(piece) or any(map(known.changes_a_figure, piece.news)):
            return True
        published = piece.article.source.published
        later = published is not None and published.at > self._closest.earlier.at + RETELLING_TIME
        if later and self._turns_to_another(piece):
            return True
        if any(known.is_revised(Statement(sentence)) for sentence in piece.opening):
            return True
        turned = any(statement.turns - known.turns for statement in piece.news[1:])
        if piece.straightness < 1 or (self._repeats_a_figure(piece) and not turned):
            return False
        if self._reports_its_own_day(piece):
            return True
        if self._names_another_day(piece):
            return turned or self._headlined.unknown_share(*piece.news) >= NEW_DAY_SHARE
        moved_on = turned or (later and self._nearest.days.isdisjoint(piece.days))
        return moved_on and known.unknown_share(*piece.news) >= NEW_LEAD_SHARE

    def _edit_develops(self, piece: Piece) -> bool:
        """For a page that was read before, whose date and headline may not have moved."""
        known = self.known
        return known.unknown_share(*piece.news[1:2]) >= NEW_LEAD_SHARE or any(
            known.is_revised(edit) or known.changes_a_figure(edit) or edit.turns - known.turns
            for edit in map(Statement, self._memory.unread(piece))
        )

    def _agreeing(self, pieces: list[Piece]) -> list[Piece]:
        """Those whose headlines share new words with another outlet's: chance synonyms seldom coincide."""
        headlines = [
            (piece, voice(piece.article), piece.news[0].terms - self._headlined.terms)
            for piece in pieces[: len(DEPTHS)]
            if self._is_current(piece)
            and (self._names_another_day(piece) or not self._repeats_a_figure(piece))
        ]
        return [
            piece
            for piece, outlet, new in headlines
            for _, other, theirs in headlines
            if other != outlet and len(new & theirs) >= 2 and not new & theirs <= EVERYDAY
        ]

    def _is_current(self, piece: Piece) -> bool:
        return piece.straightness >= FEATURE and not self._is_stale(piece)

    def _is_stale(self, piece: Piece) -> bool:
        published = piece.article.source.published
        return published is not None and published.latest < self._closest.earlier.at - STALE

    def _headlines_a_turn(self, piece: Piece) -> bool:
        headline = piece.news[0]
        new = headline.turns - self._nearest.turns
        return any(not self.known.has_reported(turn, headline) for turn in new)

    def _reports_its_own_day(self, piece: Piece) -> bool:
        """Days later, a lead about the day that it was written cannot be about the old event."""
        published = piece.article.source.published
        if published is None or published.at < self._closest.earlier.at + DAYS_LATER:
            return False
        return not piece.days.isdisjoint(terms(day_name[published.at.weekday()]))

    def _turns_to_another(self, piece: Piece) -> bool:
        """Whether its headline says of someone else what was said before, as when the other side wins."""
        said = piece.news[0].text.split()
        for name, verb in pairwise(said):
            turns, who = Statement(verb).turns & piece.news[0].turns, Statement(name).terms
            # A headline may capitalise any word; the text capitalises only names.
            is_name = name.istitle() and name.lower() not in piece.article.text
            if turns and who and is_name and not self._has_said(turns, of=who):
                return True
        return False

    def _has_said(self, turns: frozenset[str], *, of: frozenset[str]) -> bool:
        tops = (*self._closest.titles, *self._closest.facts[: len(self._closest.urls) + 1])
        return any(turns & top.turns and of <= top.terms for top in map(Statement, tops))

    def _repeats_a_figure(self, piece: Piece) -> bool:
        return any(map(self._nearest.repeats_a_figure, piece.news))

    def _names_another_day(self, piece: Piece) -> bool:
        return bool(piece.days and self._nearest.days) and piece.days.isdisjoint(self._nearest.days)


def _headlines_and_leads(stories: Iterable[Told]) -> Knowledge:
    tops = ((*story.titles, *story.facts[: len(story.urls) + 1]) for story in stories)
    return Knowledge(list(chain.from_iterable(tops)))
