"""Remembers the stories of a briefing, and lets through only new ones and developments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import chain, zip_longest

from newsroom.evidence.addresses import page_key
from newsroom.evidence.developments import Knowledge, Statement
from newsroom.evidence.dossiers import may_lead, narrowed
from newsroom.evidence.likeness import Vector, pair_likeness, profile
from newsroom.evidence.ranking import FEATURE, straightness
from newsroom.evidence.sentences import split_sentences
from newsroom.evidence.vocabulary import EVERYDAY, WEEKDAYS
from newsroom.evidence.words import terms
from newsroom.records import Article, Dossier, Earlier, Story, Told

# How many opening sentences are kept of a story's first article, its second, and so on.
DEPTHS = (20, 10, 8, 6, *[3] * 16)
FACT_CHARACTERS = 400
OPENING_CHARACTERS = 6_000
CANDIDATES = 8
RELATED = 0.28
SAME_EVENT = 0.45
NEW_LEAD_SHARE = 0.4
NEW_DAY_SHARE = 0.2
# A page from well before an edition cannot be a development of it, whatever figures it has.
STALE = timedelta(hours=36)
RETELLING_TIME = timedelta(hours=24)


def remember(dossier: Dossier, story: Story | None, earlier: Earlier) -> Told:
    """What to keep of a story that ran or, without `story`, was passed over for space."""
    articles = (*dossier.articles, *dossier.reprints)
    openings = [_opening(article)[:depth] for article, depth in zip(articles, DEPTHS, strict=False)]
    leads_first = filter(None, chain.from_iterable(zip_longest(*openings)))
    cited = [passage.text for s in (story.sentences if story else ()) for passage in s.citations]
    return Told(
        earlier,
        urls=tuple(article.source.url for article in articles),
        titles=tuple(article.source.title for article in articles),
        facts=tuple(dict.fromkeys([*leads_first, *_facts("\n".join(cited))])),
        ran=story is not None,
    )


def unseen(dossiers: Sequence[Dossier], told: Sequence[Told]) -> list[Dossier]:
    """The new stories and the updates, best first. An update keeps only its new coverage."""
    if not told:
        return list(dossiers)
    ran, ever = _Memory([story for story in told if story.ran]), _Memory(told)
    news = []
    for dossier in dossiers:
        pieces = [_Piece(article) for article in dossier.articles]
        if any(map(ever.unread, pieces)) and (fresh := _news_in(dossier, pieces, ran)):
            news.append(fresh)
    return sorted(news, key=lambda dossier: -dossier.score)


@dataclass(frozen=True)
class _Piece:
    article: Article

    @cached_property
    def opening(self) -> list[str]:
        return _opening(self.article)

    @cached_property
    def profile(self) -> Vector:
        return profile(self.article.source.title, " ".join(self.opening))

    @cached_property
    def news(self) -> list[Statement]:
        """Its headline and lead."""
        lead = self.opening[: 1 if len("".join(self.opening[:1])) > 120 else 2]
        return [Statement(text) for text in (self.article.source.title, *lead)]

    @cached_property
    def days(self) -> frozenset[str]:
        return WEEKDAYS.intersection(terms("".join(self.opening[:1])))


class _Memory:
    """Finds the few stories that an article may repeat, without reading all of them."""

    def __init__(self, told: Sequence[Told]) -> None:
        self._told = sorted(told, key=lambda story: story.earlier.at)
        self._by_fact = {fact: story for story in self._told for fact in story.facts}
        self._by_page: defaultdict[str, list[tuple[Told, int]]] = defaultdict(list)
        self._profiles: dict[int, Vector] = {}
        for story in self._told:
            for url, depth in zip_longest(story.urls, DEPTHS[: len(story.urls)], fillvalue=0):
                self._by_page[page_key(str(url))].append((story, depth))

    def unread(self, piece: _Piece) -> list[str]:
        """Its opening sentences that were not there before: none for a known page, or a reprint of one."""
        depths = [depth for _, depth in self._by_page.get(page_key(piece.article.source.url), ())]
        opening = piece.opening[: max(depths, default=DEPTHS[1])]
        unread = [sentence for sentence in opening if sentence not in self._by_fact]
        if depths or len(unread) == len(opening):
            return unread
        # A reprint may have its own dateline, and may run on past what was kept of the original.
        before = Knowledge([fact for story in self.sharing(piece) for fact in story.facts])
        return unread if any(before.adds(Statement(s)) for s in opening[: DEPTHS[-1]]) else []

    def sharing(self, piece: _Piece) -> list[Told]:
        """The stories that held this very page, or much of its opening."""
        same_page = [story for story, _ in self._by_page.get(page_key(piece.article.source.url), ())]
        opening = piece.opening[: DEPTHS[-1]]
        copied = [self._by_fact[sentence] for sentence in opening if sentence in self._by_fact]
        return same_page + (copied if 2 * len(copied) > len(opening) else [])

    def resembling(self, piece: _Piece) -> list[tuple[float, Told]]:
        """Likeness is taken pair by pair, so that it stays the same as the memory grows."""
        own = _keywords(piece.article.source.title, *piece.opening[:3])
        shared = Counter(chain.from_iterable(self._by_keyword.get(term, ()) for term in sorted(own)))
        closest = sorted(shared, key=lambda place: (shared[place], place))[-CANDIDATES:]
        return [(pair_likeness(piece.profile, self._profile(n)), self._told[n]) for n in closest]

    @cached_property
    def _by_keyword(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for place, story in enumerate(self._told):
            for term in _keywords(*story.titles[:3], *story.facts[:3]):
                index[term].append(place)
        return index

    def _profile(self, place: int) -> Vector:
        if place not in self._profiles:
            story = self._told[place]
            self._profiles[place] = profile(" ".join(story.titles[:2]), " ".join(story.facts))
        return self._profiles[place]


@dataclass(frozen=True)
class _Past:
    """The stories already told that a dossier resembles."""

    closest: Told
    likeness: float
    known: Knowledge
    days: frozenset[str]
    """The weekdays that their leads name."""

    def is_other_news(self, piece: _Piece) -> bool:
        """Whether it only shares a topic with them."""
        if self.likeness >= SAME_EVENT or any(map(self.known.repeats_a_figure, piece.news)):
            return False
        nearness = (self.likeness - RELATED) / (SAME_EVENT - RELATED)
        needed = 0.4 + 0.3 * nearness - 0.15 * self._names_another_day(piece)
        return straightness(piece.article) >= FEATURE and self.known.unknown_share(*piece.news) >= needed

    def is_developed_by(self, piece: _Piece) -> bool:
        published, known = piece.article.source.published, self.known
        if straightness(piece.article) < FEATURE:
            return False
        if published and published.latest < self.closest.earlier.at - STALE:
            return False
        headline, *lead = piece.news
        if headline.turns - known.turns or any(map(known.changes_a_figure, piece.news)):
            return True
        if any(known.is_revised(Statement(sentence)) for sentence in piece.opening):
            return True
        unknown = known.unknown_share(*piece.news)
        turned = any(statement.turns - known.turns for statement in lead)
        if any(map(known.repeats_a_figure, piece.news)) and not turned:
            return False
        if self._names_another_day(piece):
            return turned or unknown >= NEW_DAY_SHARE
        later = published is not None and published.at > self.closest.earlier.at + RETELLING_TIME
        return (turned or (later and self.days.isdisjoint(piece.days))) and unknown >= NEW_LEAD_SHARE

    def is_developed_by_edit(self, piece: _Piece, edits: list[str]) -> bool:
        """For a page that was read before, whose date and headline may not have moved."""
        known = self.known
        return known.unknown_share(*piece.news) >= NEW_LEAD_SHARE or any(
            known.is_revised(edit) or known.changes_a_figure(edit) or edit.turns - known.turns
            for edit in map(Statement, edits)
        )

    def _names_another_day(self, piece: _Piece) -> bool:
        return bool(piece.days and self.days) and piece.days.isdisjoint(self.days)


def _news_in(dossier: Dossier, pieces: list[_Piece], memory: _Memory) -> Dossier | None:
    fresh = [piece for piece in pieces if memory.unread(piece)]
    matches = [match for piece in fresh[:4] for match in memory.resembling(piece) if match[0] >= RELATED]
    if not matches and not any(map(memory.sharing, pieces)):
        return dossier
    matches += [(SAME_EVENT, story) for piece in pieces for story in memory.sharing(piece)]
    past = _past(matches)

    def brings_news(piece: _Piece) -> bool:
        if memory.sharing(piece):
            return past.is_developed_by_edit(piece, memory.unread(piece))
        return past.is_other_news(piece) or past.is_developed_by(piece)

    developed = [piece for piece in fresh if may_lead(piece.article) and brings_news(piece)]
    if not developed:
        return None
    articles = [piece.article for piece in dict.fromkeys([*developed, *fresh])]
    news = narrowed(dossier, articles, [copy for copy in dossier.reprints if memory.unread(_Piece(copy))])
    if past.is_other_news(developed[0]) and not past.is_developed_by(developed[0]):
        return news
    same = [story.earlier for likeness, story in matches if likeness >= min(past.likeness, SAME_EVENT)]
    sentences = (sentence for article in articles for sentence in split_sentences(article.text))
    stale = [text for text in sentences if not past.known.adds(Statement(text[:FACT_CHARACTERS]))]
    return replace(news, follows=max(same, key=lambda earlier: earlier.at), known=tuple(dict.fromkeys(stale)))


def _past(matches: list[tuple[float, Told]]) -> _Past:
    likeness, closest = max(matches, key=lambda match: (match[0], match[1].earlier.at))
    # A story that is far less alike than the closest is only on the same topic.
    stories = dict.fromkeys(story for alike, story in matches if alike >= min(SAME_EVENT, 0.8 * likeness))
    leads = " ".join(fact for story in stories for fact in story.facts[: len(story.urls) + 1])
    known = Knowledge([text for story in stories for text in (*story.titles, *story.facts)])
    return _Past(closest, likeness, known, WEEKDAYS.intersection(terms(leads)))


def _opening(article: Article) -> list[str]:
    return _facts(article.text[:OPENING_CHARACTERS])[: DEPTHS[0]]


def _facts(text: str) -> list[str]:
    return [sentence[:FACT_CHARACTERS] for sentence in split_sentences(text)]


def _keywords(*texts: str) -> set[str]:
    return set(terms(" ".join(texts))) - EVERYDAY
