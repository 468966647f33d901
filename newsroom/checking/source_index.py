"""Finds, for a sentence that cites nothing, the few passages of the sources that bear on it."""

import math
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from newsroom.checking.quotes import holds_quote, quoted_spans
from newsroom.checking.shortlist import shortlist
from newsroom.checking.tables import row_name, rows_in, with_units
from newsroom.language.cache import TextCache
from newsroom.language.context import passage_in
from newsroom.language.figures import MAX_BOUND, Figure, figures
from newsroom.language.headlines import clean_headline
from newsroom.language.injection import addresses_a_model
from newsroom.language.names import name_forms, read_words
from newsroom.language.numerals import CARDINALS
from newsroom.language.search import TextIndex
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms
from newsroom.records import Article, Passage

MOST_PASSAGES = 8
BEST_PASSAGES = 3
MOST_ROWS = 2
RELATED = 1
ROUNDING_STEPS = (1, 0.5, 0.1, 0.05, 0.01)
LONGEST_PASSAGE = 1_200
# Looking at no more than this many passages for any one word keeps the work linear.
MOST_POSTINGS = 200
# In characters. Reading a passage's names and figures costs ten times as much as reading its words.
INDEXED_WHOLE = 400_000


class SourceIndex:
    def __init__(self, articles: Sequence[Article], claims: Sequence[tuple[str, Collection[str]]]) -> None:
        """`evidence` may be asked about the `claims` alone: only what they could match is indexed."""
        self._passages: list[Passage] = []
        self._keys: list[frozenset[str]] = []
        self._row_names: dict[int, frozenset[str]] = {}
        self._places: dict[str, list[int]] = defaultdict(list)
        passages = [Passage(article.source, text) for article in articles for text in _pieces(article)]
        if sum(len(passage.text) for passage in passages) > INDEXED_WHOLE:
            passages = shortlist(passages, claims)
        self._wanted = {text: _keys(text) for text, _ in claims}
        vocabulary = frozenset[str]().union(*self._wanted.values())
        for passage in passages:
            if keys := _source_keys(passage.text):
                if name := row_name(passage.text):
                    self._row_names[len(self._passages)] = name
                self._places[passage.source.url].append(len(self._passages))
                self._passages.append(passage)
                self._keys.append(keys & vocabulary)
        self._index = TextIndex(self._keys)
        self._articles = {article.source: article for article in articles}

    def evidence(self, text: str, urls: Collection[str] = ()) -> tuple[Passage, ...]:
        """In reading order: the closest passages, and any with a quote, figure or name that those lack."""
        wanted = self._wanted[text]
        weights = {key: self._index.weight(key) for key in wanted}
        if urls:
            own = (place for url in urls for place in self._places[url])
            scores = {
                n: score
                for n in own
                if (score := sum(weights[key] for key in sorted(wanted & self._keys[n])))
            }
        else:
            scores = dict(self._index.search(wanted, most_per_term=MOST_POSTINGS))
        ranked = sorted(scores, key=lambda place: -scores[place])[:MOST_POSTINGS]
        # One word may be in many passages, of which the first need not be the one meant.
        chosen = ranked[: BEST_PASSAGES if len(terms(text)) == 1 else 1]
        for start, end in quoted_spans(text):
            for part in split_sentences(text[start + 1 : end - 1]):
                chosen += [n for n in ranked[:20] if holds_quote(self._passages[n].text, part)][:1]
        # Prose may hold every name in the sentence, and so hide the table's row that it is about.
        rows = [n for n in ranked if not wanted.isdisjoint(self._row_names.get(n, ()))]
        chosen += sorted(rows, key=lambda n: -len(wanted & self._row_names[n]))[:MOST_ROWS]
        chosen = list(dict.fromkeys(chosen))
        facts = {key for key in wanted if key[0] in "#^"}
        while len(chosen) < min(MOST_PASSAGES, len(ranked)):
            lacking = wanted.difference(*(self._keys[place] for place in chosen))
            lacking = lacking if len(chosen) < BEST_PASSAGES else lacking & facts
            gains = {n: sum(weights[key] for key in sorted(self._offers(n, lacking, wanted))) for n in ranked}
            best = max(ranked, key=lambda n: gains[n] and gains[n] + scores[n] / 4)
            if not gains[best]:
                break
            chosen.append(best)
        found = (self._passages[place] for place in sorted(chosen[:MOST_PASSAGES]))
        return tuple(passage_in(self._articles[passage.source], passage.text) for passage in found)

    def _offers(self, place: int, lacking: frozenset[str], wanted: frozenset[str]) -> frozenset[str]:
        """A figure is no evidence in a passage that shares nothing else with the sentence."""
        shared = wanted & self._keys[place]
        is_related = sum(key[0].isalpha() and key not in CARDINALS for key in shared) >= RELATED
        return lacking & shared if is_related else frozenset(key for key in lacking & shared if key[0] == "^")


def _pieces(article: Article) -> Iterator[str]:
    text = f"{article.source.title}\n{clean_headline(article.source)}\n{article.text}"
    found = (one for line in text.splitlines() for one in rows_in(line) or split_sentences(line))
    for sentence in dict.fromkeys(found):
        for start in range(0, len(sentence), LONGEST_PASSAGE):
            yield sentence[start : start + LONGEST_PASSAGE]


@TextCache
def _source_keys(passage: str) -> frozenset[str]:
    return frozenset() if addresses_a_model(passage) else _keys(passage, source=True)


def _keys(text: str, *, source: bool = False) -> frozenset[str]:
    """Stems, then figures marked "#" and names marked "^", which match however they are written."""
    capitals = " ".join(word.text if word.capital else "," for word in read_words(text))
    found = {f"^{form}" for form in name_forms(text if source else capitals)}
    for figure in figures(with_units(text)):
        found |= {f"#{abs(value):.12g}{unit}" for value in figure.readings for unit in ("", figure.unit)}
        if source:
            found |= {f"#~{value:.12g}{figure.unit}" for value in _roundings(figure)}
        elif figure.hedge or figure.step < figure.scale:
            found.add(f"#~{figure.value:.12g}{figure.unit}")
    return frozenset(map(sys.intern, found.union(terms(text))))


def _roundings(figure: Figure) -> Iterator[float]:
    """Yields the figure and what a writer may round it to, such as 4,000, 4,200 and 4,500 for 4,230."""
    yield figure.value
    if figure.value <= 0 or math.isinf(figure.value):
        return
    power = 10.0 ** math.floor(math.log10(figure.value))
    for step in (power * share for share in ROUNDING_STEPS):
        for rounded in (math.floor(figure.value / step) * step, math.ceil(figure.value / step) * step):
            if abs(rounded - figure.value) <= MAX_BOUND * figure.value:
                yield rounded
