"""Makes stories of checked copy."""

from collections.abc import Iterable

from newsroom.checking.quantities import gives
from newsroom.language.dates import amounts
from newsroom.language.headlines import headline_of
from newsroom.language.words import word_count
from newsroom.passages.conflicts import conflicts
from newsroom.passages.excerpts import story_of
from newsroom.records import Dossier, Passage, Sentence, Story
from newsroom.writing.proofreading import Copy

MOST_HEADLINE_PASSAGES = 3


def news_story(dossier: Dossier, copy: Copy) -> Story:
    sentences = _with_both_figures(dossier, list(copy.kept))
    lead_source = next((passage.source for passage in sentences[0].citations), dossier.articles[0].source)
    return story_of(dossier, copy.headline or headline_of(lead_source, sentences[0].text), sentences)


def length(texts: Iterable[Passage | Sentence]) -> int:
    return sum(word_count(one.text) for one in texts)


def _with_both_figures(dossier: Dossier, sentences: list[Sentence]) -> list[Sentence]:
    """A story that gives one of two disputed figures gets the other, in its source's words."""
    for pair in conflicts(dossier):
        for given, missing in (pair, pair[::-1]):
            places = [n for n, one in enumerate(sentences, 1) if _takes_a_side(one, given, missing)]
            if places and not any(_cites(sentence, missing) for sentence in sentences):
                place = places[0]
                while place < len(sentences) and not sentences[place].opens_paragraph:
                    place += 1
                other = Sentence(missing.text, (missing,), "supported", excerpt=True, opens_paragraph=True)
                sentences.insert(place, other)
    return sentences


def _cites(sentence: Sentence, passage: Passage) -> bool:
    """Says whether the sentence cites the passage, or a part or the whole of its paragraph."""
    return any(
        cited.source == passage.source and (passage.text in cited.text or cited.text in passage.text)
        for cited in sentence.citations
    )


def _takes_a_side(sentence: Sentence, side: Passage, other: Passage) -> bool:
    """It may cite a passage for something other than its figure."""
    return _cites(sentence, side) and any(
        gives(side.text, figure) and not gives(other.text, figure) for figure in amounts(sentence.text)
    )
