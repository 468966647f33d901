"""Finds, among weeks of stories already told, the few that an article may repeat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

from newsroom.gather.outlets import page_key
from newsroom.language.genre import Genre, genre_of
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.search import TextIndex
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms
from newsroom.records import Article, Published, Told
from newsroom.stories.developments import Knowledge, Statement
from newsroom.stories.likeness import Comparison, Piece

# How many opening sentences are kept of a story's first article, its second, and so on.
DEPTHS = (20, 10, 8, 6, *[3] * 16)
TOP_SENTENCES = min(DEPTHS)
FACT_CHARACTERS = 400
OPENING_CHARACTERS = 6_000
FULL_LEAD_CHARACTERS = 120
CANDIDATES = 12
RELATED = 0.25
MOST_BESIDE = 32


class Match(NamedTuple):
    story: Told
    likeness: float
    same_event: float
    tells: float = 1.0
    """How far either tells the other's headline, as the next step of a story recalls the last."""


def facts(text: str) -> list[str]:
    return [sentence[:FACT_CHARACTERS] for sentence in split_sentences(text)]


def keywords(*texts: str) -> set[str]:
    return set(terms(" ".join(texts))) - EVERYDAY


@dataclass(frozen=True)
class Coverage:
    """An article as it is compared with the past, each part worked out once."""

    article: Article

    @cached_property
    def opening(self) -> list[str]:
        return facts(self.article.text[:OPENING_CHARACTERS])[: max(DEPTHS)]

    @cached_property
    def piece(self) -> Piece:
        """As the memory would keep it, so that like is compared with like."""
        source = self.article.source
        return Piece(source.title, " ".join(self.opening), source.url, source.published)

    @cached_property
    def keywords(self) -> set[str]:
        return keywords(self.article.source.title, *self.opening[:TOP_SENTENCES])

    @cached_property
    def news(self) -> list[Statement]:
        """Its headline, then its lead."""
        lead = self.opening[: 1 if len("".join(self.opening[:1])) > FULL_LEAD_CHARACTERS else 2]
        return [Statement(text) for text in (self.article.source.title, *lead)]

    @cached_property
    def days(self) -> frozenset[str]:
        return Statement("".join(self.opening[:1])).days

    @cached_property
    def genre(self) -> Genre:
        return genre_of(self.article)


class Memory:
    def __init__(self, told: Sequence[Told]) -> None:
        self._told = sorted(told, key=lambda story: story.earlier.at)
        self._by_fact = {fact: story for story in self._told for fact in story.facts}
        self._by_page: defaultdict[str, list[tuple[Told, int]]] = defaultdict(list)
        for story in self._told:
            for url, depth in zip(story.urls, chain(DEPTHS, repeat(0)), strict=False):
                self._by_page[page_key(url)].append((story, depth))

    def unread(self, piece: Coverage) -> list[str]:
        """Its opening sentences that were not there before: none for a known page, or a reprint of one."""
        depths = [depth for _, depth in self._by_page.get(page_key(piece.article.source.url), ())]
        opening = piece.opening[: max(depths, default=None)]
        unread = [sentence for sentence in opening if sentence not in self._by_fact]
        if depths or not (originals := self.sharing(piece)):
            return unread
        # A reprint may have its own dateline, and may run on past what was kept of the original.
        before = Knowledge([fact for story in originals for fact in story.facts])
        top = map(Statement, opening[:TOP_SENTENCES])
        revised = any(before.is_revised(Statement(sentence)) for sentence in unread)
        turned = piece.news[0].turns - before.turns
        return unread if revised or turned or any(map(before.adds, top)) else []

    def has_page(self, piece: Coverage) -> bool:
        return page_key(piece.article.source.url) in self._by_page

    def sharing(self, piece: Coverage) -> list[Told]:
        """The stories that held this very page, or most of its first sentences."""
        same_page = [story for story, _ in self._by_page.get(page_key(piece.article.source.url), ())]
        top = piece.opening[:TOP_SENTENCES]
        copied = [self._by_fact[sentence] for sentence in top if sentence in self._by_fact]
        return same_page + (copied if 2 * len(copied) > len(top) else [])

    def resembling(self, pieces: Sequence[Coverage], read: Sequence[Article]) -> dict[Coverage, list[Match]]:
        """Returns the told stories that are related to each piece.

        The articles that were `read` show which words are common to the whole topic.
        """
        if not pieces:
            return {}
        closest = [
            [place for place, _ in self._index.search(piece.keywords)[:CANDIDATES]] for piece in pieces
        ]
        places = {place: n for n, place in enumerate(dict.fromkeys(chain(*closest)), len(pieces))}
        others = [other for other in map(Coverage, read[:MOST_BESIDE]) if other not in pieces]
        told = [_as_piece(self._told[place]) for place in places]
        comparison = Comparison([*(one.piece for one in pieces), *told, *(one.piece for one in others)])
        return {
            piece: [
                Match(
                    self._told[place],
                    likeness,
                    comparison.same_event(own, places[place]),
                    piece.piece.tells(comparison.pieces[places[place]]),
                )
                for place in found
                if (likeness := comparison.signals(own, places[place])["likeness"]) >= RELATED
                and not piece.piece.entities.differs_from(comparison.pieces[places[place]].entities)
            ]
            for own, (piece, found) in enumerate(zip(pieces, closest, strict=True))
        }

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(
            keywords(*story.titles[:TOP_SENTENCES], *story.facts[:TOP_SENTENCES]) for story in self._told
        )


def _as_piece(story: Told) -> Piece:
    published = story.published or Published(story.earlier.at)
    return Piece(" ".join(story.titles[:2]), " ".join(story.facts), story.earlier.edition, published)
