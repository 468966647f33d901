"""Remembers the stories of a briefing, and lets through only new ones and developments."""

from calendar import day_name
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, pairwise, zip_longest
from statistics import fmean
from typing import TypeAlias

from newsroom.language.genre import FEATURE
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms
from newsroom.records import Dossier, Earlier, Story, Told
from newsroom.stories.developments import Knowledge, Statement
from newsroom.stories.dossiers import may_lead, narrowed
from newsroom.stories.memory import DEPTHS, FACT_CHARACTERS, TOP_SENTENCES, Coverage, Memory, facts, keywords

Match: TypeAlias = tuple[float, Told]

# Degrees of likeness between an article and a story already told. After a change, run benchmarks/novelty.py.
RELATED = 0.27
ALIKE = 0.33
SAME_EVENT = 0.45
ECHO_WEIGHT = 0.15
# Shares of a headline and lead that must be new words.
NEW_LEAD_SHARE = 0.4
OTHER_LEAD_SHARE = 0.75
# With fewer terms, a story is mostly its names, which any other on the topic shares.
BRIEF_TERMS = 35
COMPARED_PIECES = 4
# A page from well before an edition cannot be a development of it, whatever figures it has.
STALE = timedelta(hours=36)
RETELLING_TIME = timedelta(hours=12)
DAYS_LATER = timedelta(days=2)


def remember(dossier: Dossier, story: Story | None, earlier: Earlier) -> Told:
    """What to keep of a story that ran or, without `story`, was passed over for space."""
    articles = (*dossier.articles, *dossier.reprints)
    openings = [Coverage(article).opening[:depth] for article, depth in zip(articles, DEPTHS, strict=False)]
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
        pieces = [Coverage(article) for article in dossier.articles]
        # A later copy of a told report is folded as a reprint, though it may have been brought up to date.
        pieces += [copy for copy in map(Coverage, dossier.reprints) if ran.sharing(copy)]
        if any(map(ever.unread, pieces)) and (fresh := _news_in(dossier, pieces, ran, last_edition)):
            news.append(fresh)
    return sorted(news, key=lambda dossier: -dossier.score)


def _news_in(
    dossier: Dossier, pieces: list[Coverage], memory: Memory, last_edition: datetime
) -> Dossier | None:
    fresh = [piece for piece in pieces if memory.unread(piece)]
    alike = (match for piece in fresh[:COMPARED_PIECES] for match in _matches(piece, memory))
    matches = [match for match in alike if match[0] >= RELATED]
    matches += [(SAME_EVENT, story) for piece in pieces for story in memory.sharing(piece)]
    if not matches:
        return dossier
    past = _Past(matches, memory)
    developed = past.developments(fresh)
    if not developed or _was_turned_down(fresh, matches, memory, last_edition):
        return None
    articles = [piece.article for piece in dict.fromkeys([*developed, *fresh])]
    copies = [copy for copy in dossier.reprints if copy not in articles and memory.unread(Coverage(copy))]
    news = narrowed(dossier, articles, copies)
    if not past.is_continued_by(developed[0]):
        return news
    sentences = dict.fromkeys(sentence for article in articles for sentence in split_sentences(article.text))
    known = [text for text in sentences if not past.known.adds(Statement(text[:FACT_CHARACTERS]))]
    lead = past.telling_lead(developed[0])
    return replace(news, follows=past.edition, known=tuple(text for text in known if text != lead))


def _matches(piece: Coverage, memory: Memory) -> Iterator[Match]:
    for likeness, story in memory.resembling(piece):
        yield likeness + ECHO_WEIGHT * (_echo(piece, story) - 0.5), story


def _echo(piece: Coverage, story: Told) -> float:
    """How much of the story's headlines it opens on. Others on the topic share only the background."""
    top = keywords(piece.article.source.title, *piece.opening[:TOP_SENTENCES])
    headlined = [term for title in story.titles[:COMPARED_PIECES] for term in keywords(title)]
    return fmean(term in top for term in headlined) if headlined else 0.5


def _was_turned_down(
    fresh: list[Coverage], matches: list[Match], memory: Memory, last_edition: datetime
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

        # A story that is far less alike than the closest is only on the same topic.
        near = at_least(min(SAME_EVENT, 0.8 * self._likeness))
        self.known = Knowledge([text for story in near for text in (*story.titles, *story.facts)])
        self._is_brief = len(self.known.terms) < BRIEF_TERMS
        # Over a week, a running story names every day and takes many turns.
        nearest = at_least(0.92 * self._likeness)
        self._nearest = Knowledge([text for story in nearest for text in _tops(story)])
        self.edition = max((story.earlier for story in nearest), key=lambda earlier: earlier.at)

    def developments(self, fresh: list[Coverage]) -> list[Coverage]:
        """The pieces that bring news."""
        return [piece for piece in fresh if may_lead(piece.article) and self._brings_news(piece)]

    def is_continued_by(self, piece: Coverage) -> bool:
        """Whether a reader would take it for more of the closest story, and not for another."""
        related = self._brings_a_fact(piece) or not self._is_other_news(piece)
        return bool(self._memory.sharing(piece)) or (related and self._likeness >= SAME_EVENT)

    def telling_lead(self, piece: Coverage) -> str:
        """Its first sentence if that carries the development, however familiar its words are."""
        rest = map(Statement, piece.opening[1:])
        news_is_elsewhere = self._memory.sharing(piece) or any(map(self.known.is_revised, rest))
        return "" if news_is_elsewhere else piece.opening[0]

    def _brings_news(self, piece: Coverage) -> bool:
        if self._memory.sharing(piece):
            return self._edit_develops(piece)
        return self._is_other_news(piece) or self._develops(piece)

    def _is_other_news(self, piece: Coverage) -> bool:
        """Whether it only shares a topic with them."""
        if piece.straightness < FEATURE or self._repeats_a_figure(piece):
            return False
        own_words = self._is_brief or self.known.unknown_share(*piece.news) >= OTHER_LEAD_SHARE
        if own_words and _echo(piece, self._closest) <= 0.5:
            return True
        return self._likeness < (SAME_EVENT if self._has_moved_on(piece) else ALIKE)

    def _develops(self, piece: Coverage) -> bool:
        """New words alone are no sign: another outlet's retelling has as many as a development."""
        if piece.straightness < FEATURE or self._is_stale(piece):
            return False
        later = self._is_later(piece, RETELLING_TIME)
        return (
            self._brings_a_fact(piece)
            or (later and (self._turns_to_another(piece) or self._reports_its_own_day(piece)))
            or self._leads_on_a_later_step(piece)
        )

    def _brings_a_fact(self, piece: Coverage) -> bool:
        return (
            self._headlines_a_turn(piece)
            or any(map(self.known.changes_a_figure, piece.news))
            or any(self.known.is_revised(Statement(sentence)) for sentence in piece.opening)
        )

    def _edit_develops(self, piece: Coverage) -> bool:
        """For a page that was read before, whose date and headline may not have moved."""
        if self._is_stale(piece) and not self._memory.has_page(piece):
            return False
        known = self.known
        return known.unknown_share(*piece.news[1:2]) >= NEW_LEAD_SHARE or any(
            known.is_revised(edit) or known.changes_a_figure(edit) or edit.turns - known.turns
            for edit in map(Statement, self._memory.unread(piece))
        )

    def _is_stale(self, piece: Coverage) -> bool:
        published = piece.article.source.published
        return published is not None and published.latest < self._closest.earlier.at - STALE

    def _headlines_a_turn(self, piece: Coverage) -> bool:
        """A turn that the story has mentioned before counts only if the lead bears it out."""
        headline, *lead = piece.news
        doubted = self.known.turns.difference(*(said.turns for said in lead))
        return bool(headline.turns - self._nearest.turns - doubted)

    def _leads_on_a_later_step(self, piece: Coverage) -> bool:
        # The lead of a full-length report is full of turns that are only background.
        turned = self._is_brief and any(said.turns - self.known.turns for said in piece.news[1:])
        moved_on = turned or (self._has_moved_on(piece) and not self._repeats_a_figure(piece))
        return (
            moved_on and piece.straightness == 1 and self.known.unknown_share(*piece.news) >= NEW_LEAD_SHARE
        )

    def _has_moved_on(self, piece: Coverage) -> bool:
        """Whether it names another day than the story did or, if they cannot be compared, is days later."""
        if piece.days and self._nearest.days:
            return piece.days.isdisjoint(self._nearest.days)
        return self._is_later(piece, DAYS_LATER)

    def _reports_its_own_day(self, piece: Coverage) -> bool:
        """A lead about the day that it was written cannot be about an earlier day's event."""
        published = piece.article.source.published
        if published is None or published.at.date() == self._closest.earlier.at.date():
            return False
        return not piece.days.isdisjoint(terms(day_name[published.at.weekday()]))

    def _turns_to_another(self, piece: Coverage) -> bool:
        """Whether its headline says of someone else what an earlier one said, as when the other side wins."""
        repeated = piece.news[0].turns & Knowledge(self._closest.titles).turns
        tops = [Statement(text) for text in _tops(self._closest)]
        for name, verb in pairwise(piece.news[0].text.split()):
            turns, who = Statement(verb).turns & repeated, Statement(name).terms
            # A headline may capitalise any word; the text capitalises only names.
            is_name = name.istitle() and name.lower() not in piece.article.text
            if turns and is_name and not any(turns & top.turns and who <= top.terms for top in tops):
                return True
        return False

    def _is_later(self, piece: Coverage, by: timedelta) -> bool:
        published = piece.article.source.published
        return published is not None and published.at > self._closest.earlier.at + by

    def _repeats_a_figure(self, piece: Coverage) -> bool:
        return any(map(self._nearest.repeats_a_figure, piece.news))


def _tops(story: Told) -> tuple[str, ...]:
    """Its headlines and leads."""
    return (*story.titles, *story.facts[: len(story.urls) + 1])
