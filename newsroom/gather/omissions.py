"""Leaves out the text that a file hides or strikes, without making a new sentence of what remains.

A reader of files first blanks such text, so that it keeps its place while lines become paragraphs.
"""

import re

from newsroom.language.lexicon import NEGATIONS
from newsroom.language.sentences import sentence_spans

_HIDDEN, _STRUCK, _STRUCK_NEGATION = _BLANKS = "█▒▓"
_BLANK = re.compile(f"[{_BLANKS}]")
# What shows of a half-hidden word or figure would be another word or figure, so it goes too.
_REST_OF_A_WORD = r"(?:[^\W\u0e00-\u9fff]|(?<=\d)[.,](?=[\d█])|(?<=█)[.,](?=\d)){0,40}"
_HALF_HIDDEN = re.compile(f"{_REST_OF_A_WORD}(?:{_HIDDEN}{_REST_OF_A_WORD})+")
_RUN = re.compile(rf"( ?)([{_BLANKS}](?:[-\s.!?]*[{_BLANKS}])*)(?:\.(?= \w))?( ?)")
_AFTER_A_STOP = re.compile(rf"(?<=[^\W\d]{{2}}[.!?])(?=[{_BLANKS}])")
_LAST_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})([.!?。])[\"”’]?$")


def blanked(text: str, *, struck: bool = False) -> str:
    """Returns blanks in place of the text's words. Its spaces and the ends of its sentences stay."""

    def blank(word: re.Match[str]) -> str:
        letters = word[0].lower().strip(".,;:!?")
        negates = letters in NEGATIONS or letters.endswith(("n't", "n’t"))
        stop = found[1] if (found := _LAST_STOP.search(word[0])) else ""
        return ((_STRUCK_NEGATION if negates else _STRUCK) if struck else _HIDDEN) + stop

    return re.sub(r"\S+", blank, text)


def is_blank(character: str) -> bool:
    return character in _BLANKS


def without_blanks(paragraph: str) -> str:
    """Drops the sentences that are wholly blank, and marks the gaps in the others.

    Struck words leave no mark, as the author meant, unless their going turns the sentence around.
    """
    if not _BLANK.search(paragraph):
        return paragraph
    paragraph = _AFTER_A_STOP.sub(" ", paragraph)
    kept, last_end = [], 0
    for start, end in sentence_spans(paragraph):
        sentence = _HALF_HIDDEN.sub(_HIDDEN, paragraph[start:end])
        if any(map(str.isalnum, sentence)):
            kept.append(paragraph[last_end:start] + _RUN.sub(_mark, sentence).strip())
        last_end = end
    return "".join(kept).strip()


def _mark(run: re.Match[str]) -> str:
    before, blanks, after = run.groups()
    if _HIDDEN in blanks or _STRUCK_NEGATION in blanks:
        return f"{before}[{'redacted' if _HIDDEN in blanks else 'deleted'}]{after}"
    following = run.string[run.end() : run.end() + 1]
    return after or (before if following not in ".,;:!?" else "")
