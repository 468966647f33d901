"""Names that stems would lose or confuse: "C++", ".NET", "AT&T", "X", "Go", "タイ"."""

import re
from dataclasses import dataclass

from newsroom.language.wordlists import word_list
from newsroom.language.words import stem

_WITH_SIGNS = re.compile(
    r"[a-z]+(?:\+\+?|#)\d*|\.[a-z]{2,}|[a-z]{1,3}&[a-z]{1,2}(?: ?\d{2,4})?|[a-z]+\.js", re.I
)
_NUMBER = re.compile(r"(?<=[A-Za-z])(?:\\ )?(\d+)$")
_INITIAL = re.compile(r"\. ([A-Z][a-z]+)")
_ALSO_WORDS = word_list("names_that_are_also_words")
_TAKE_A_LETTER = word_list("words_that_take_a_letter")
_WORD_BEFORE = re.compile(r"(?<![\w'’])(\w+) $")
_SHORT = 2
_KATAKANA = "[ァ-ヺー]"


@dataclass(frozen=True, slots=True)
class ExactName:
    pattern: re.Pattern[str]
    by_case: bool = False
    """Only its capital tells it from a word, and a headline may give every word one."""
    stands_alone: bool = False
    """After another name it is part of that one, as in "Model X"."""

    def count(self, text: str) -> int:
        return sum(not self._is_part_of_another(found) for found in self.pattern.finditer(text))

    def _is_part_of_another(self, found: re.Match[str]) -> bool:
        # "R. Kelly". A sentence that ends in the name is mostly followed by a small word.
        if len(found[0]) == 1 and (after := _INITIAL.match(found.string, found.end())) and stem(after[1]):
            return True
        start = found.start()
        before = self.stands_alone and _WORD_BEFORE.search(found.string, max(0, start - 30), start)
        return bool(before and (before[1] in _TAKE_A_LETTER or (before[1].istitle() and stem(before[1]))))


def exact_name(word: str, *, alone: bool) -> ExactName | None:
    """None for a word that its stem finds well. `alone` is for one that is the whole subject."""
    if _WITH_SIGNS.fullmatch(word):
        spelt = _NUMBER.sub(r" ?\1", re.escape(word).replace(r"\&", " ?& ?"))
        spelt = re.sub(r"(?i)\\\.js$", r"\\.?js", spelt)
        # "C++26" is C++, and "ASP.NET" is .NET, but "example.net" is not.
        start = r"(?:(?<![\w.])|(?-i:(?<=[A-Z]{3})))" if word[0] == "." else r"(?<![\w.])"
        return ExactName(re.compile(rf"{start}{spelt}(?![a-z+#])", re.I))
    # A run of katakana is one borrowed word, and a short one begins many others.
    if re.fullmatch(f"{_KATAKANA}{{1,3}}", word):
        return ExactName(re.compile(f"(?<!{_KATAKANA}){word}(?!{_KATAKANA})"))
    is_letter = len(word) == 1 and word.isascii() and word.isalpha()
    # On its own, a word that could be no topic is a name, however it was typed.
    is_empty = not stem(word.upper()) or (len(word) <= _SHORT and word.lower() in _ALSO_WORDS)
    if alone and (is_letter or (word.isalpha() and word.isascii() and is_empty)):
        word = word if word.isupper() else word.capitalize()
    elif not (word.istitle() and (word.lower() in _ALSO_WORDS or (is_letter and word not in "AI"))):
        return None
    short = len(word) <= _SHORT
    # Neither "X-ray" nor "Go-ahead".
    end = r"(?![\w+#&]|-(?!based|owned|like)|\.[A-Z])" if short else r"\b"
    start = r"(?<![\w.&'’-])" if short else r"\b"
    return ExactName(re.compile(start + word + end), by_case=True, stands_alone=alone and short)
