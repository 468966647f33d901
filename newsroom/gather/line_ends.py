"""Joins printed lines, and tells "ware-house" from "well-known" where one ends in a hyphen."""

import re
from collections.abc import Sequence
from itertools import pairwise

from newsroom.language.wordlists import word_list
from newsroom.language.words import stem

FEW_LINES = 40
SURE_BREAKS = 4
UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![\w-])([\w-]{0,60}\w)([-‐\xad])\n([\w-]+)")
_COMMON_WORDS = word_list("ordinary_words") | word_list("everyday_words")
_COMPOUND_PARTS = word_list("line_ends_compound_parts")
_OTHER_WORDS_WHEN_JOINED = frozenset(
    (prefix, stem(rest))
    for prefix, rest in (w.split("-") for w in word_list("line_ends_other_words_when_joined"))
)
_AFTER_A_LOOSE_HYPHEN = word_list("line_ends_after_a_loose_hyphen")


class LineJoiner:
    """Goes by how the document, whose lines these are, spells its words elsewhere."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "\n".join(lines).lower()
        self._written = set(_WORD.findall(_BROKEN.sub(" ", text)))
        self._stems = {stem(part) for word in self._written | _COMMON_WORDS for part in word.split("-")}
        broken = _BROKEN.findall(text)
        mended = sum(self._is_a_word(start + end) for start, _, end in broken)
        self._surely_breaks_words = mended >= SURE_BREAKS
        # Word processors and browsers break only at a hyphen that is there already, unless told otherwise.
        self._breaks_words = (
            mended > len(broken) / 10 or len(broken) > len(lines) / 15 or len(lines) < FEW_LINES
        )

    def joined(self, lines: Sequence[str]) -> str:
        pieces = _BROKEN.sub(self._mended, "\n".join(lines)).split("\n")
        for place, (before, after) in enumerate(pairwise(pieces)):
            closed_up = re.search(r"\S[—–/]$", before) or (after[0] == "—" and after[1:2] != " ")
            if not (closed_up or UNSPACED.match(before[-1]) or UNSPACED.match(after)):
                pieces[place] += " "
        return "".join(pieces)

    def _is_a_word(self, letters: str) -> bool:
        return letters.isalpha() and stem(letters) in self._stems

    def _may_be_another_word(self, first: str, second: str) -> bool:
        """Tells whether joining could change the sense, as from "re-sign" to "resign".

        It is safe only if the document surely hyphenates, and spells the word without a hyphen elsewhere.
        """
        if (first, stem(second)) not in _OTHER_WORDS_WHEN_JOINED:
            return False
        return not (self._surely_breaks_words and first + second in self._written)

    def _mended(self, broken: re.Match[str]) -> str:
        start, hyphen, end = broken.groups()
        first, second = start.lower().rpartition("-")[2], end.lower().partition("-")[0]
        if f"{first}-{second}" in self._written:
            return f"{start}-{end}"
        if hyphen != "\xad" and self._may_be_another_word(first, second):
            return f"{start}-{end}"
        if hyphen == "\xad" or self._is_a_word(first + second) or start in ("Mc", "Mac"):
            return start + end
        if end in _AFTER_A_LOOSE_HYPHEN and "-" not in start:
            return f"{start}- {end}"
        is_compound = (
            not self._breaks_words
            or not (first + second).isalpha()
            or end[0].isupper() != start[-1].isupper()
            or len(first) == 1
            or not _COMPOUND_PARTS.isdisjoint((f"{first}-", f"-{second}"))
            or ("-" in start + end and self._is_a_word(first))
            or (min(len(first), len(second)) > 3 and self._is_a_word(first) and self._is_a_word(second))
        )
        return f"{start}-{end}" if is_compound else start + end
