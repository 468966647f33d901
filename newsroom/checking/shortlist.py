"""Narrows large sources to the sentences that a draft may draw on, by their words alone, which is cheap."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from newsroom.language.search import TextIndex
from newsroom.language.words import terms
from newsroom.records import Passage

NEAREST = 12
# A sentence may join facts from several passages, so each of its rarest words keeps some of its own.
RAREST_TERMS = 4
NEAREST_BY_TERM = 2
MOST_POSTINGS = 1_000


def shortlist(passages: Sequence[Passage], claims: Sequence[tuple[str, Collection[str]]]) -> list[Passage]:
    """In their own order. Each claim is its text, and the addresses that it is held to, if any."""
    asked = [frozenset(terms(text)) for text, _ in claims]
    vocabulary = frozenset[str]().union(*asked)
    # As tuples, which take a fraction of a set's memory.
    held = [tuple(vocabulary.intersection(terms(passage.text))) for passage in passages]
    index = TextIndex(map(set, held))
    places = defaultdict(list)
    for place, passage in enumerate(passages):
        places[passage.source.url].append(place)

    kept: set[int] = set()
    for wanted, (_, urls) in zip(asked, claims, strict=True):
        weights = {term: index.weight(term) for term in sorted(wanted)}
        if urls:
            own = (place for url in urls for place in places[url])
            scores = Counter({n: sum(weights.get(term, 0) for term in sorted(held[n])) for n in own})
            ranked = [place for place, score in scores.most_common() if score]
        else:
            ranked = [place for place, _ in index.search(wanted, most_per_term=MOST_POSTINGS)]
        kept.update(ranked[:NEAREST])
        for term in sorted(weights, key=weights.__getitem__, reverse=True)[:RAREST_TERMS]:
            kept.update([n for n in ranked[:MOST_POSTINGS] if term in held[n]][:NEAREST_BY_TERM])
    return [passages[place] for place in sorted(kept)]
