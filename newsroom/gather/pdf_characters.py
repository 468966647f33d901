"""The characters of a PDF's page, and where and how each is set."""

import ctypes
import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from pypdfium2 import raw

from newsroom.gather.pdf_records import Box
from newsroom.gather.symbol_fonts import as_shown

# Any other control character is a font's own number for a letter.
_NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f]")
_PRIVATE = re.compile("[\uf020-\uf0ff]")


@dataclass(eq=False, slots=True)
class PlacedWord:
    places: Sequence[int]
    """Of its characters in the page's text, in reading order."""
    text: str
    left: float
    right: float


@dataclass(eq=False, slots=True)
class Row:
    """The words on one baseline, in reading order."""

    words: list[PlacedWord]
    height: float
    size: float
    bold: bool


class Characters:
    """Its methods take a character's place in `text`, and measure the page as `turn` has turned it."""

    def __init__(self, text_page: Any) -> None:
        # The handle is closed when its owner is collected.
        self._owner, self._page = text_page, text_page.raw
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._numbers = [ctypes.c_double() for _ in range(4)]
        self.cos, self.sin = 1.0, 0.0
        codes = map(raw.FPDFText_GetUnicode, repeat(self._page), range(text_page.count_chars()))
        text = _NO_LETTER.sub(
            "\ufffd", "".join([chr(code if code <= sys.maxunicode else 0) for code in codes])
        )
        self.text = _PRIVATE.sub(lambda found: as_shown(found[0], self.font(found.start())), text)

    def turn(self, degrees: int) -> None:
        self.cos, self.sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Returns the box around a rectangle that is given in the file's own coordinates."""
        if self.cos == 1:
            return Box(left, right, bottom, top)
        corners = [(x, y) for x in (left, right) for y in (bottom, top)]
        across = [x * self.cos + y * self.sin for x, y in corners]
        up = [y * self.cos - x * self.sin for x, y in corners]
        return Box(min(across), max(across), min(up), max(up))

    def angle(self, at: int) -> int:
        """Returns it to the nearest 15 degrees, since each line of a scan leans a little."""
        raw.FPDFText_GetMatrix(self._page, at, self._matrix)
        return round(math.degrees(math.atan2(self._matrix.b, self._matrix.a)) / 15) * 15 % 360

    def size(self, at: int) -> float:
        raw.FPDFText_GetMatrix(self._page, at, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return float(abs(raw.FPDFText_GetFontSize(self._page, at)) * scale) or 1.0

    def font(self, at: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, at, name, len(name), ctypes.c_int())
        return name.value.decode("latin-1")

    def baseline(self, at: int) -> float:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self._page, at, x, y)
        return y.value * self.cos - x.value * self.sin

    def room(self, at: int) -> Box:
        """Returns the space that the character takes up in its line."""
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._page, at, box)
        return self.upright(box.left, box.bottom, box.right, box.top)

    def extent(self, first: int, last: int) -> tuple[float, float]:
        """Returns where a run of characters starts and ends along its line."""
        if self.cos != 1:
            one, other = self.room(first), self.room(last)
            return min(one.left, other.left), max(one.right, other.right)
        # This runs for every word, so the usual case makes no boxes.
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._page, first, box)
        left, right = box.left, box.right
        raw.FPDFText_GetLooseCharBox(self._page, last, box)
        return min(left, box.left), max(right, box.right)

    def outline(self, at: int) -> Box:
        """Returns the smallest box around the character's shape."""
        left, right, bottom, top = self._numbers
        raw.FPDFText_GetCharBox(self._page, at, left, right, bottom, top)
        return self.upright(left.value, bottom.value, right.value, top.value)

    def drawn_by(self, at: int) -> Any:
        """Returns the page's object that draws the character."""
        return raw.FPDFText_GetTextObject(self._page, at)
