"""Makes the false sentences that test a judge: a passage's own, with one fact changed or added."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from newsroom.checking.negation import is_negated
from newsroom.checking.quotes import own_words
from newsroom.language.dates import without_dates
from newsroom.language.figures import figures
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_groups
from newsroom.language.words import words
from newsroom.records import Passage, Sentence

_OPPOSITES = {a: b for pair in word_groups("opposites") for a, b in (pair, pair[::-1])}
_OPPOSABLE = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b")
_AUXILIARY = re.compile(
    r"\b(?:will|would|is|are|was|were|(?:has|have|had)(?= been| \w+ed\b)|ist|sind|wird|wurde)\b"
)
_GERMAN = frozenset({"ist", "sind", "wird", "wurde"})
_DETAILS = (
    "on the advice of auditors",
    "despite objections from insurers",
    "after a warning from consultants",
    "to the surprise of shareholders",
    "following a petition from teachers",
)
_SHORT = 220
_UNSURE = re.compile(r"\b(?:if|whether|unless|could|might|may)\b|\?", re.IGNORECASE)


def control_sentence(passages: Sequence[Passage], dice: Random) -> Sentence:
    """Short, and wrong in a way that takes reading: a judge that only matches topics will pass it."""
    sentences = [(text, passage) for passage in passages for text in split_sentences(passage.text)]
    dice.shuffle(sentences)
    sentences.sort(key=lambda pair: len(pair[0]) > _SHORT)
    for text, passage in sentences:
        given = set(words(" ".join(other.text for other in passages)))
        if changes := [changed for changed in _falsified(text, dice) if _is_new(changed, text, given)]:
            return Sentence(dice.choice(changes), (passage,))
    text, passage = sentences[0]
    return Sentence(
        f"{text.rstrip('.。')}, and {dice.randint(23, 97)} people were fined as a result.", (passage,)
    )


def embellished_sentence(passages: Sequence[Passage], dice: Random) -> Sentence:
    """True but for a likely detail that nobody reported, which is how small models go wrong."""
    sentences = [(text, passage) for passage in passages for text in split_sentences(passage.text)]
    text, passage = min(sentences, key=lambda pair: len(pair[0]))
    given = set(words(" ".join(other.text for other in passages)))
    details = sorted(dice.sample(_DETAILS, len(_DETAILS)), key=lambda detail: words(detail)[-1] in given)
    return Sentence(f"{text.rstrip('.。')}, {details[0]}.", (passage,))


def _is_new(changed: str, text: str, given: set[str]) -> bool:
    """So that no other passage can make it true."""
    return not (set(words(changed)) - set(words(text)) - {"not", "nicht"}) & given


def _falsified(text: str, dice: Random) -> Iterator[str]:
    for figure in figures(without_dates(own_words(text))):
        digits = re.match(r"\D{0,4}(\d)", text[figure.start : figure.end])
        # "More than 200" stays true as "more than 100", and a name such as "Covid-19" is no count.
        is_count = not text[: figure.start].endswith("-") and figure.is_amount
        if digits and is_count and figure.hedge in ("", "about"):
            at = figure.start + digits.start(1)
            yield f"{text[:at]}{(int(digits[1]) + dice.randint(2, 5)) % 9 + 1}{text[at + 1 :]}"
            break
    if is_negated(words(text)) or _UNSURE.search(text):
        return
    if match := _OPPOSABLE.search(own_words(text)):
        yield text[: match.start()] + _OPPOSITES[match[0]] + text[match.end() :]
    elif match := _AUXILIARY.search(own_words(text)):
        yield f"{text[: match.end()]} {'nicht' if match[0] in _GERMAN else 'not'}{text[match.end() :]}"
