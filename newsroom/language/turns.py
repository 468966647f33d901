"""Tells what a text says has happened from what it only expects."""

import re

from newsroom.language.sentences import outside_quotations
from newsroom.language.wordlists import word_groups
from newsroom.language.words import words

TURN_OF = {word: group[0] for group in word_groups("turns") for word in group}
# Matched against the few words before a turn: a condition reaches further than a "to" or a "not".
_NOT_YET = re.compile(
    r"\b(?:would|could|if|whether|unless|whoever)\b"
    r"|\b(?:to|will|may|might|expected|likely|be|not|no|before|until)(?: \S+)?$"
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|could|ahead of|(?:set|expected|poised|due|likely|scheduled|prepares?|preparing) to"
    r"|what to (?:watch|expect)|to (?:begin|start|vote|decide)|\w+['’]ll)\b",
    re.IGNORECASE,
)


def looks_ahead(text: str) -> bool:
    return _LOOKS_AHEAD.search(outside_quotations(text)) is not None


def before_looking_ahead(text: str) -> str:
    return _LOOKS_AHEAD.split(text)[0]


def turns_in(text: str) -> frozenset[str]:
    """The turning points, such as a verdict or a resignation, that it reports as fact."""
    said = [*words(text), ""]
    found = set()
    for place, word in enumerate(said[:-1]):
        turn = TURN_OF.get(f"{word} {said[place + 1]}") or TURN_OF.get(word)
        if turn and not _NOT_YET.search(" ".join(said[max(0, place - 5) : place])):
            found.add(turn)
    return frozenset(found)
