"""Finds the earlier sentences of an article that tell a reader whom and what a passage is about."""

from functools import lru_cache
from itertools import islice

from newsroom.language.boilerplate import is_boilerplate, is_caption
from newsroom.language.injection import addresses_a_model
from newsroom.language.names import names
from newsroom.language.references import leans_back
from newsroom.language.sentences import split_sentences
from newsroom.records import Article, Passage

MOST_CHARACTERS = 700
MOST_BEFORE = 3
# Names are introduced near the top; looking no further keeps the work linear.
_INTRODUCTIONS = 6_000
_NEARBY = 1_000


def passage_in(article: Article, text: str) -> Passage:
    """The article's `text` with its context: what it follows, who its names are, and the opening."""
    if (start := article.text.find(text)) <= 0:
        return Passage(article.source, text)
    earlier = [(at, one) for at, one in _sentences(article.text[:_INTRODUCTIONS]) if at + len(one) <= start]
    wanted = _run_up(article.text, start, text)
    # Every sentence has "", so it finds the opening.
    for name in dict.fromkeys([*names(" ".join([text, *(one for _, one in wanted[-1:])])), ""]):
        wanted += islice(((at, one) for at, one in earlier if name in one and _is_prose(one)), 1)
    chosen: dict[int, str] = {}
    for at, sentence in wanted:
        if sum(map(len, chosen.values())) + len(sentence) <= MOST_CHARACTERS:
            chosen[at] = sentence
    return Passage(article.source, text, tuple(chosen[at] for at in sorted(chosen)))


def antecedent_of(passage: Passage) -> tuple[str, ...]:
    """The sentence just before it, if it cannot be understood without that."""
    return passage.context[-1:] if leans_back(passage.text) else ()


def _run_up(article: str, start: int, text: str) -> list[tuple[int, str]]:
    """The sentences just before, nearest first, as far back as one that stands on its own."""
    offset = max(0, start - _NEARBY)
    # The first may be cut off.
    before = _sentences(article[offset:start])[1 if offset else 0 :]
    found: list[tuple[int, str]] = []
    for at, sentence in islice((pair for pair in reversed(before) if _is_prose(pair[1])), MOST_BEFORE):
        found.append((offset + at, sentence))
        if not (leans_back(text) and leans_back(sentence)):
            break
    return found


@lru_cache(maxsize=64)
def _sentences(text: str) -> list[tuple[int, str]]:
    """Each with its place."""
    found, at = [], 0
    for sentence in split_sentences(text):
        at = text.index(sentence, at)
        found.append((at, sentence))
        at += len(sentence)
    return found


@lru_cache(maxsize=4096)
def _is_prose(sentence: str) -> bool:
    """No heading, caption or order to a model."""
    return not (
        sentence[-1].isalnum()
        or is_caption(sentence)
        or is_boilerplate(sentence)
        or addresses_a_model(sentence)
    )
