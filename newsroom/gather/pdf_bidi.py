"""Puts a line of Arabic or Hebrew in reading order, going by where its characters stand on the page.

Files, and PDFium after them, give such lines in every order. What is printed is the one sure guide.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from newsroom.gather.pdf_characters import Characters, PlacedWord
from newsroom.gather.pdf_records import RIGHT_TO_LEFT

WORD_GAP = 0.2
"""In font sizes."""
_LIGATURE_IN_ORDER = re.compile("ل[آأإا]|ا?لله")
_BRACKETS = {one: pair for pair in ("()", "[]", "{}", "«»") for one in pair}
# A line is coded with a letter for each glyph's class in Unicode's bidirectional algorithm: left to right,
# right to left, a digit, a separator within a figure, a plus or minus, a sign such as % or $, or a space.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": ",", "ES": "-", "ET": "%", "WS": " "}
_LATIN = r"L(?:[^R|]*[LD])?(?:(?<=D)%)?"
_IN_HEBREW = re.compile(rf"(?:%*D+(?:[,-]D+)*%*)(?:{_LATIN})?|{_LATIN}")
_IN_ARABIC = re.compile(rf"D+(?:,D+)*|{_LATIN}")
_IN_LATIN = re.compile(r"R(?:[^L|]*R)?")


@dataclass
class _Glyph:
    """A character with its vowel marks, or the letters of a ligature. A space has no places."""

    places: list[int]
    text: str
    left: float
    right: float


def words_in_reading_order(
    characters: Characters, places: Iterable[int], size: float, *, right_to_left: bool
) -> list[PlacedWord]:
    """Returns the words of one line. `right_to_left` is the direction of the text around it."""
    glyphs = list(_spaced(_glyphs(characters, places), size))
    classes = "".join(_class_of(glyph, size) for glyph in glyphs)
    if right_to_left or "L" not in classes:
        glyphs = _from_the_right(glyphs, classes)
    else:
        for run in _IN_LATIN.finditer(classes):
            glyphs[run.start() : run.end()] = _from_the_right(glyphs[run.start() : run.end()], run[0])
    runs = (list(run) for is_word, run in groupby(glyphs, lambda glyph: bool(glyph.places)) if is_word)
    return [
        PlacedWord(
            [at for glyph in run for at in glyph.places],
            _with_brackets_facing_in("".join(glyph.text for glyph in run)),
            min(glyph.left for glyph in run),
            max(glyph.right for glyph in run),
        )
        for run in runs
    ]


def _glyphs(characters: Characters, places: Iterable[int]) -> list[_Glyph]:
    """Returns what is printed, from left to right."""
    glyphs: dict[tuple[float, float], _Glyph] = {}
    marks = []
    for at in places:
        letter, (left, right, _, _) = characters.text[at], characters.room(at)
        if unicodedata.category(letter) == "Mn":
            marks.append(_Glyph([at], letter, left, right))
        elif letter.isspace():
            # PDFium gives no width, and no true place, to a space that it adds or moves.
            if right - left > 0.1:
                glyphs[left, -1] = _Glyph([], " ", left, right)
        else:
            glyph = glyphs.setdefault((left, right), _Glyph([], "", left, right))
            glyph.places.append(at)
            glyph.text += letter
    letters = [glyph for glyph in glyphs.values() if glyph.places]
    for glyph in letters:
        # PDFium turns a ligature's letters round with the rest, but for those that it takes apart itself.
        if RIGHT_TO_LEFT.match(glyph.text) and not _LIGATURE_IN_ORDER.fullmatch(glyph.text):
            glyph.text = glyph.text[::-1]
    for mark in marks if letters else ():
        _attach(mark, letters)
    return sorted(glyphs.values(), key=lambda glyph: glyph.left + glyph.right)


def _attach(mark: _Glyph, letters: list[_Glyph]) -> None:
    """Adds a vowel mark to the letter that it stands over, or with which PDFium has shared out one space."""
    sharing = [one for one in letters if abs(one.left - mark.right) < 0.01 < mark.right - mark.left]
    if sharing:
        letter = sharing[0]
        letter.left = mark.left
    else:
        letter = min(letters, key=lambda one: abs(one.left + one.right - mark.left - mark.right))
    letter.places += mark.places
    letter.text += mark.text


def _spaced(glyphs: list[_Glyph], size: float) -> Iterator[_Glyph]:
    """Yields them with a space in each gap, since some files draw no spaces."""
    for before, glyph in zip([*glyphs[:1], *glyphs], glyphs, strict=False):
        if glyph.left - before.right > WORD_GAP * size:
            yield _Glyph([], " ", before.right, glyph.left)
        yield glyph


def _class_of(glyph: _Glyph, size: float) -> str:
    if not glyph.places and glyph.right - glyph.left > size:
        # No run of text goes on from one cell of a table into the next.
        return "|"
    return _CLASSES.get(unicodedata.bidirectional(glyph.text[0]), "?")


def _from_the_right(glyphs: list[_Glyph], classes: str) -> list[_Glyph]:
    """Returns them in reverse, but for figures and Latin words, which run from left to right."""
    is_arabic = any(unicodedata.bidirectional(glyph.text[0]) == "AL" for glyph in glyphs)
    for run in (_IN_ARABIC if is_arabic else _IN_HEBREW).finditer(classes):
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    return glyphs[::-1]


def _with_brackets_facing_in(word: str) -> str:
    """Returns the word with its brackets set right, since a file may name one by its mirrored shape."""
    letters = [place for place, letter in enumerate(word) if letter.isalnum()]
    if not letters:
        return word
    start, end = letters[0], letters[-1] + 1
    opening = "".join(_BRACKETS.get(sign, sign)[0] for sign in word[:start])
    return opening + word[start:end] + "".join(_BRACKETS.get(sign, sign)[-1] for sign in word[end:])
