"""Groups texts by the event that they report."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

from newsroom.evidence.words import terms
from newsroom.records import Article


def group(articles: Sequence[Article]) -> list[list[int]]:
    counts = [Counter(terms(f"{a.source.title} " * 3 + a.text[:3000])) for a in articles]
    spread = Counter(term for count in counts for term in count)
    groups: list[list[int]] = []
    vectors = []
    for place, count in enumerate(counts):
        vector = {t: (1 + log(n)) * (1 + log(len(counts) / spread[t])) for t, n in count.items()}
        length = sqrt(sum(w * w for w in vector.values())) or 1
        vectors.append(vector := {t: w / length for t, w in vector.items()})
        for members in groups:
            if sum(w * vectors[members[0]].get(t, 0) for t, w in vector.items()) > 0.22:
                members.append(place)
                break
        else:
            groups.append([place])
    return groups
