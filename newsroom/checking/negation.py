"""Catches a sentence that follows its passage closely but gains or loses a "not"."""

from collections.abc import Iterable, Iterator, Sequence

from newsroom.language.lexicon import NEGATIONS
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_list
from newsroom.language.words import stem, terms, words

# Other ways to say no. Where one is present, the two sides may well agree.
_DENIALS = word_list("negation_denials")
_REACH = 3
CLOSE = 0.7
"""The share of a sentence's terms that a passage must have for the two to be compared."""


def is_negated(found: Iterable[str]) -> bool:
    return any(word in NEGATIONS or word.endswith("n't") for word in found)


def negation_fault(text: str, evidence: Sequence[str]) -> str:
    said = words(text)
    claimed, own = dict(_phrases(said)), set(terms(text))
    agreed, opposed = set(), {}
    for sentence in (part for passage in evidence for part in split_sentences(passage)):
        found = words(sentence)
        is_close = len(own.intersection(terms(sentence))) >= CLOSE * len(own)
        for phrase, negated in _phrases(found):
            if claimed.get(phrase) == negated:
                agreed.add(phrase)
            elif is_close and phrase in claimed and not says_no(said if negated else found):
                opposed[phrase] = negated
    for phrase, negated in opposed.items():
        if phrase not in agreed:
            return "It drops the passage's negation." if negated else "It negates what the passage says."
    return ""


def says_no(found: Sequence[str]) -> bool:
    """Says whether the words hold a "not" or another way of denying, such as "refused"."""
    return is_negated(found) or not _DENIALS.isdisjoint(found)


def _phrases(found: Sequence[str]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each content word with the next one, and whether a negation comes just before them."""
    content = [
        (place, root) for place, word in enumerate(found) if not is_negated([word]) and (root := stem(word))
    ]
    for n, (place, _) in enumerate(content):
        start = max(place - _REACH, content[n - 1][0] + 1 if n else 0)
        before = found[start:place]
        pair = content[n : n + 2] if n + 1 < len(content) else content[max(0, n - 1) :]
        phrase = ("" if n + 1 < len(content) else "last", *(root for _, root in pair))
        yield phrase, is_negated(before) and not {"only", "just", "more", "less"} & set(before)
