"""Remembers the stories of a briefing, and lets through only new ones and developments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import chain, zip_longest

from newsroom.evidence.addresses import page_key
from newsroom.evidence.developments import Knowledge, Statement
from newsroom.evidence.dossiers import narrowed
from newsroom.evidence.likeness import Vector, product, profile, weigh
from newsroom.evidence.ranking import straightness
from newsroom.evidence.sentences import split_sentences
from newsroom.evidence.vocabulary import EVERYDAY, WEEKDAYS
from newsroom.evidence.words import terms
from newsroom.records import Article, Dossier, Earlier, Story, Told

# How many opening sentences are kept of a story's first article, its second, and so on.
DEPTHS = (20, 10, 8, 6, *[3] * 16)
FACT_CHARACTERS = 400
OPENING_CHARACTERS = 6_000
CANDIDATES = 8
RELATED = 0.27
SAME_EVENT = 0.42
OTHER_NEWS_SHARE = 0.5
# A page from well before an edition cannot be a development of it, whatever figures it has.
STALE = timedelta(hours=36)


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
        return [(product(*weigh([piece.profile, self._profile(n)])), self._told[n]) for n in closest]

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


def _news_in(dossier: Dossier, pieces: list[_Piece], memory: _Memory) -> Dossier | None:
    fresh = [piece for piece in pieces if memory.unread(piece)]
    if not any(piece.article.named or piece.article.source.published for piece in fresh):
        return None
    matches = [match for piece in fresh[:4] for match in memory.resembling(piece) if match[0] >= RELATED]
    matches += [(SAME_EVENT, story) for piece in pieces for story in memory.sharing(piece)]
    if not matches:
        return dossier
    likeness, closest = max(matches, key=lambda match: (match[0], match[1].earlier.at))
    stories = list(dict.fromkeys(story for _, story in matches))
    known = Knowledge([text for story in stories for text in (*story.titles, *story.facts)])
    developed = [piece for piece in fresh if _develops(piece, memory, known, closest, likeness)]
    if not developed:
        return None
    articles = [piece.article for piece in dict.fromkeys([*developed, *fresh])]
    reprints = [reprint for reprint in dossier.reprints if memory.unread(_Piece(reprint))]
    update = narrowed(dossier, articles, reprints)
    if likeness < SAME_EVENT and known.unknown_share(*developed[0].news) >= OTHER_NEWS_SHARE:
        return update
    same = [story for alike, story in matches if alike >= min(likeness, SAME_EVENT)]
    return replace(
        update,
        follows=max((story.earlier for story in same), key=lambda earlier: earlier.at),
        known=tuple(dict.fromkeys(s for piece in fresh for s in _nothing_new(piece, memory, known))),
    )


def _develops(piece: _Piece, memory: _Memory, known: Knowledge, told: Told, likeness: float) -> bool:
    published = piece.article.source.published
    if published is None and not piece.article.named:
        return False
    unknown = known.unknown_share(*piece.news)
    if likeness < SAME_EVENT and unknown >= OTHER_NEWS_SHARE:
        return True
    changed = [Statement(sentence) for sentence in memory.unread(piece)]
    if memory.sharing(piece):
        # The page itself was edited, so its date and its headline prove nothing.
        return any(
            known.is_revised(s) or known.changes_a_figure(s) or s.turns - known.turns for s in changed
        ) or (unknown >= OTHER_NEWS_SHARE)
    if straightness(piece.article) < 1 or (published and published.latest < told.earlier.at - STALE):
        return False
    headline, *lead = piece.news
    another_day = any((statement.terms & WEEKDAYS) - known.terms for statement in lead)
    return bool(
        any(map(known.changes_a_figure, piece.news))
        or any(map(known.is_revised, changed))
        or headline.turns - known.turns
        or (another_day and unknown >= OTHER_NEWS_SHARE / 2)
        or (unknown >= OTHER_NEWS_SHARE and any(s.turns - known.turns for s in lead))
    )


def _nothing_new(piece: _Piece, memory: _Memory, known: Knowledge) -> list[str]:
    sentences = split_sentences(piece.article.text)
    return [text for text in sentences if not known.adds(Statement(text[:FACT_CHARACTERS]))]


def _opening(article: Article) -> list[str]:
    return _facts(article.text[:OPENING_CHARACTERS])[: DEPTHS[0]]


def _facts(text: str) -> list[str]:
    return [sentence[:FACT_CHARACTERS] for sentence in split_sentences(text)]


def _keywords(*texts: str) -> set[str]:
    return set(terms(" ".join(texts))) - EVERYDAY
