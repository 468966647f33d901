"""A drawing of a PDF's page, and the questions that can be asked of its pixels."""

import ctypes
import math
import re
from collections.abc import Iterable
from functools import cache
from operator import sub
from typing import Any, NamedTuple, TypeAlias

from pypdfium2 import raw

from newsroom.gather.pdf_characters import Characters
from newsroom.gather.pdf_records import Box

Pixels: TypeAlias = bytes | bytearray
PIXELS_A_POINT = 2
LONGEST_SIDE = 4000
FAINTEST = 26
"""Of 255. Tones that differ by less look the same."""
_THIN_LINE = re.compile(rb"\x00\x01{1,6}\x00")


@cache
def _unlike(tone: int) -> bytes:
    """Returns a table for `bytes.translate` that gives 1 for the tones that show against this one."""
    return bytes(abs(other - tone) >= FAINTEST for other in range(256))


def is_flat(pixels: Pixels) -> bool:
    return not pixels or 1 not in pixels.translate(_unlike(pixels[0]))


def differ(pixels: Pixels, others: Pixels) -> bool:
    return pixels != others and any(abs(step) >= FAINTEST for step in map(sub, pixels, others))


class InkLine(NamedTuple):
    inked: bytes
    """1 for each pixel that has ink, and 0 for bare paper."""
    left: float
    scale: float

    def covers(self, left: float, right: float, gap: float) -> bool:
        """Tells whether a stretch is on the page and has ink, with no bare part as long as the gap."""
        inked, start, end = (
            self.inked,
            int((left - self.left) * self.scale),
            int((right - self.left) * self.scale),
        )
        return (
            0 <= start < end < len(inked)
            and inked.find(1, start + 1, end) >= 0
            and inked.find(bytes(round(gap * self.scale)), start, end + 1) < 0
        )


class Bitmap:
    """The page's active objects and its annotations, drawn with its text upright."""

    def __init__(self, page: Any, characters: Characters, *, colour: bool = False) -> None:
        left, _, _, top = bounds = page.get_bbox()
        self._page = area = characters.upright(*bounds)
        width, height = area.right - area.left, area.top - area.bottom
        self.scale = scale = min(PIXELS_A_POINT, LONGEST_SIDE / max(width, height, 1))
        self._width, self._height = math.ceil(width * scale) or 1, math.ceil(height * scale) or 1
        self._depth = 3 if colour else 1
        kind = raw.FPDFBitmap_BGR if colour else raw.FPDFBitmap_Gray
        self._stride = self._width * self._depth
        self._pixels = bytearray(b"\xff") * (self._stride * self._height)
        buffer = (ctypes.c_ubyte * len(self._pixels)).from_buffer(self._pixels)
        bitmap = raw.FPDFBitmap_CreateEx(self._width, self._height, kind, buffer, self._stride)
        # PDFium first puts the origin at the top left, with y running down. This matrix follows that one.
        cos, sin = characters.cos * scale, characters.sin * scale
        shift = left * cos + top * sin - area.left * scale, area.top * scale - top * cos + left * sin
        matrix = raw.FS_MATRIX(cos, sin, -sin, cos, *shift)
        page.set_rotation(0)
        whole = raw.FS_RECTF(0, 0, self._width, self._height)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, whole, raw.FPDF_ANNOT)
        raw.FPDFBitmap_Destroy(bitmap)

    def _x(self, across: float) -> int:
        return int((across - self._page.left) * self.scale)

    def _y(self, height: float) -> int:
        return int((self._page.top - height) * self.scale)

    def rows(self, box: Box) -> list[bytearray]:
        """Returns the rows of pixels, from the top, in the part of the box that is on the page."""
        page, scale, stride = self._page, self.scale, self._stride
        start = max(int((box.left - page.left) * scale), 0) * self._depth
        end = max(min(int((box.right - page.left) * scale) + 1, self._width), 0) * self._depth
        top = max(int((page.top - box.top) * scale), 0)
        bottom = min(int((page.top - box.bottom) * scale) + 1, self._height)
        return [self._pixels[row + start : row + end] for row in range(top * stride, bottom * stride, stride)]

    def pixels(self, box: Box) -> bytes:
        return b"".join(self.rows(box))

    def ink_along(self, heights: Iterable[float], paper: int) -> InkLine:
        """Returns where, across the page, anything shows against the paper's tone at any of these heights."""
        merged = 0
        for y in map(self._y, heights):
            if 0 <= y < self._height:
                row = self._pixels[y * self._stride : (y + 1) * self._stride]
                merged |= int.from_bytes(row.translate(_unlike(paper)))
        return InkLine(merged.to_bytes(self._stride), self._page.left, self.scale)

    def has_upright_rule(self, box: Box) -> bool:
        """Tells whether a thin line runs through the box from top to bottom."""
        rows = self.rows(box)
        if not rows or not rows[0] or differ(rows[0], rows[-1]):
            return False
        return _THIN_LINE.search(rows[0].translate(_unlike(rows[0][0]))) is not None

    def frame(self, across: float, height: float) -> Box | None:
        """Returns the nearest edges on all four sides of a point, or None if any side has none."""
        x, y = self._x(across), self._y(height)
        if not (0 <= x < self._width and 0 <= y < self._height):
            return None
        row = self._pixels[y * self._stride : y * self._stride + self._width]
        unlike = _unlike(row[x])
        level = row.translate(unlike)
        left, right = level.rfind(1, 0, x), level.find(1, x)
        if min(left, right) < 0:
            return None
        # Beside the edge, no underline is in the way.
        upright = self._pixels[min(left + 2, x) :: self._stride].translate(unlike)
        top, bottom = upright.rfind(1, 0, y), upright.find(1, y)
        if min(top, bottom) < 0:
            return None
        sides = (self._page.left + side / self.scale for side in (left + 1, right))
        return Box(*sides, *(self._page.top - end / self.scale for end in (bottom, top + 1)))
