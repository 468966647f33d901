"""Writes the evidence that the local model reads for a sentence: short, and needing no knowledge."""

from collections.abc import Iterator, Sequence

from newsroom.checking.arithmetic import with_equivalents
from newsroom.checking.names import outlet_names
from newsroom.checking.tables import with_units
from newsroom.language.context import antecedent_of
from newsroom.language.dates import with_days_named
from newsroom.language.injection import addresses_a_model
from newsroom.language.names import read_words
from newsroom.language.words import terms
from newsroom.records import Passage, Sentence

PREMISE_CHARACTERS = 900


def premise(sentence: Sentence, *, cited: bool = True) -> str:
    """The cited passages in order, each after whatever of its context the sentence draws on."""
    passages = _most_telling(sentence)
    # A writer's news must be in the passages that it cites, so their context may only give names.
    names = " ".join(word.text for word in read_words(sentence.text) if word.capital)
    wanted = set(_lines_giving(names if cited else sentence.text, passages))
    lines = []
    for passage in passages:
        lines += [_closed(line) for line in _around(passage) if line in wanted]
        lines.append(_attributed(passage, sentence.text))
    return with_equivalents(" ".join(dict.fromkeys(lines)), sentence.text)


def _most_telling(sentence: Sentence) -> list[Passage]:
    """Less those that add least, when they are too long to read quickly."""
    own = set(terms(sentence.text))
    shared = {passage: own.intersection(terms(passage.text)) for passage in sentence.citations}

    def worth(passage: Passage) -> tuple[int, int]:
        others = (found for other, found in shared.items() if other != passage)
        return len(shared[passage].difference(*others)), len(shared[passage])

    while len(shared) > 1 and sum(len(passage.text) for passage in shared) > PREMISE_CHARACTERS:
        del shared[min(shared, key=worth)]
    return list(shared)


def _lines_giving(words: str, passages: Sequence[Passage]) -> Iterator[str]:
    """The lines of context that have those of the words that the passages lack."""
    lacking = set(terms(words)).difference(*(terms(passage.text) for passage in passages))
    room = PREMISE_CHARACTERS - sum(len(passage.text) for passage in passages)
    for passage in passages:
        # Without the sentence just before it, "he" would seem to be whoever else is put there.
        antecedent = antecedent_of(passage)
        for line in reversed(_around(passage)):
            size = sum(map(len, {line, *antecedent}))
            if lacking.intersection(terms(line)) and size <= room:
                yield from (line, *antecedent)
                lacking, room = lacking.difference(terms(line)), room - size


def _around(passage: Passage) -> list[str]:
    title = passage.source.title
    return [*([] if addresses_a_model(title) else [title]), *passage.context]


def _attributed(passage: Passage, claim: str) -> str:
    """A sentence may credit the outlet, which the passage never names, and name the day of its "today"."""
    source, text = passage.source, _closed(with_units(passage.text))
    if source.published:
        text = with_days_named(text, source.published.day)
    named = outlet_names(claim, source)
    return f"{' and '.join(named)} reported: {text}" if named else text


def _closed(text: str) -> str:
    """A headline has no full stop to keep it apart from the next passage."""
    return f"{text}." if text[-1:].isalnum() else text
