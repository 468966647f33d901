"""Finds, among many short texts, those that share the rarest terms with a query."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Set


class TextIndex:
    """Texts are sets of terms, and are known by their places in the order given."""

    def __init__(self, texts: Iterable[Set[str]]) -> None:
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._size = 0
        for place, own in enumerate(texts):
            self._size += 1
            for term in own:
                self._holders[term].append(place)

    def weight(self, term: str) -> float:
        """Higher for a rarer term. One that no text has weighs as the rarest does."""
        return math.log(1 + self._size / max(1, len(self._holders.get(term, ()))))

    def search(self, query: Iterable[str], *, most_per_term: int | None = None) -> list[tuple[int, float]]:
        """Places and scores, best first. `most_per_term` bounds the work that a common term can cause."""
        scores: Counter[int] = Counter()
        for term in sorted(set(query)):
            # In whole numbers, so that equal matches tie exactly.
            weight = round(1000 * self.weight(term))
            for place in self._holders.get(term, [])[:most_per_term]:
                scores[place] += weight
        return [(place, score / 1000) for place, score in scores.most_common()]
