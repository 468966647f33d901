"""Finds, among weeks of stories already told, the few that an article may repeat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

from newsroom.gather.outlets import page_key
from newsroom.language.genre import straightness
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.search import TextIndex
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms
from newsroom.records import Article, Told
from newsroom.stories.developments import Knowledge, Statement
from newsroom.stories.likeness import Vector, pair_likeness, profile

# How many opening sentences are kept of a story's first article, its second, and so on.
DEPTHS = (20, 10, 8, 6, *[3] * 16)
TOP_SENTENCES = min(DEPTHS)
FACT_CHARACTERS = 400
OPENING_CHARACTERS = 6_000
FULL_LEAD_CHARACTERS = 120
CANDIDATES = 16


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
    def profile(self) -> Vector:
        return profile(self.article.source.title, " ".join(self.opening))

    @cached_property
    def news(self) -> list[Statement]:
        """Its headline, then its lead."""
        lead = self.opening[: 1 if len("".join(self.opening[:1])) > FULL_LEAD_CHARACTERS else 2]
        return [Statement(text) for text in (self.article.source.title, *lead)]

    @cached_property
    def days(self) -> frozenset[str]:
        return Statement("".join(self.opening[:1])).days

    @cached_property
    def straightness(self) -> float:
        return straightness(self.article)


class Memory:
    def __init__(self, told: Sequence[Told]) -> None:
        self._told = sorted(told, key=lambda story: story.earlier.at)
        self._by_fact = {fact: story for story in self._told for fact in story.facts}
        self._by_page: defaultdict[str, list[tuple[Told, int]]] = defaultdict(list)
        self._profiles: dict[int, Vector] = {}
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

    def resembling(self, piece: Coverage) -> list[tuple[float, Told]]:
        """Likeness is taken pair by pair, so that it stays the same as the memory grows."""
        own = keywords(piece.article.source.title, *piece.opening[:TOP_SENTENCES])
        closest = [place for place, _ in self._index.search(own)[:CANDIDATES]]
        return [(pair_likeness(piece.profile, self._profile(place)), self._told[place]) for place in closest]

    @cached_property
    def _index(self) -> TextIndex:
        return TextIndex(
            keywords(*story.titles[:TOP_SENTENCES], *story.facts[:TOP_SENTENCES]) for story in self._told
        )

    def _profile(self, place: int) -> Vector:
        if place not in self._profiles:
            story = self._told[place]
            self._profiles[place] = profile(" ".join(story.titles[:2]), " ".join(story.facts))
        return self._profiles[place]
