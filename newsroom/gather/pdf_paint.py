"""Finds the characters of a PDF's page that a reader cannot see, or sees struck through.

The page is drawn with its text and without. A character that changes no pixel is not seen, whether it is
covered, clipped, off the page, transparent, in a hidden layer or in the colour of what lies behind it.
"""

import ctypes
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from newsroom.gather.pdf_bitmap import FAINTEST, Bitmap, InkLine, differ, is_flat
from newsroom.gather.pdf_characters import Characters, PlacedWord, Row
from newsroom.gather.pdf_records import HIDDEN, STRUCK, Box

# These are in font sizes, and heights are above the baseline.
WIDEST_GAP_IN_A_WORD = 0.45
MIDDLE = 0.25
INK_HEIGHTS = (0.12, MIDDLE, 0.4)
DOT_HEIGHTS = (0.05,)
STRIKE_HEIGHTS = (0.13, 0.5)
CLEAR_HEIGHTS = (0.04, 0.64)

THINNEST = 1.5
"""In points."""
LEAST_SCANNED_WORDS = 10
PAPER_SHARE = 0.6
DARK = 80
SHORT_WORD = 3


def overlapping(rows: Sequence[Row]) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    """Yields the pairs of words that are set in the same place, with the one drawn first before the other."""
    bands: dict[int, list[tuple[Row, PlacedWord]]] = defaultdict(list)
    downwards = sorted(rows, key=lambda row: -row.height)
    band = 0
    for above, row in zip([*downwards[:1], *downwards], downwards, strict=False):
        band += above.height - row.height > 0.6 * max(above.size, row.size)
        bands[band] += ((row, word) for word in row.words)
    for placed in bands.values():
        if all(one.right <= other.left for (_, one), (_, other) in pairwise(placed)):
            continue
        reaching: list[tuple[Row, PlacedWord]] = []
        for row, word in sorted(placed, key=lambda one: one[1].left):
            reaching = [one for one in reaching if one[1].right > word.left + 0.3 * row.size]
            for its_row, other in reaching:
                if abs(its_row.height - row.height) < 0.6 * max(its_row.size, row.size):
                    yield (other, word) if other.places[0] < word.places[0] else (word, other)
            reaching.append((row, word))


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _bounds(drawn: Any) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(drawn, *sides)
    return [side.value for side in sides]


def _is_a_broken_underline(path: Any) -> bool:
    """Tells whether a path is a browser's underline, with holes cut for the tails of letters.

    It can hide nothing, and each takes longer to draw than a page of text.
    """
    _, bottom, _, top = _bounds(path)
    if top - bottom > THINNEST or not (clip := raw.FPDFPageObj_GetClipPath(path)):
        return False
    last = raw.FPDFClipPath_CountPaths(clip) - 1
    count = raw.FPDFClipPath_CountPathSegments(clip, last)
    kinds = [
        raw.FPDFPathSegment_GetType(raw.FPDFClipPath_GetPathSegment(clip, last, n)) for n in range(count)
    ]
    return kinds.count(raw.FPDF_SEGMENT_MOVETO) > 1 and raw.FPDF_SEGMENT_BEZIERTO not in kinds


def _holds(box: Box, across: float, height: float) -> bool:
    return box.left <= across <= box.right and box.bottom <= height <= box.top


def _body(row: Row, left: float, right: float) -> Box:
    """Returns the part of a row, between two points, that the bodies of its letters fill."""
    return Box(left, right, *(row.height + share * row.size for share in CLEAR_HEIGHTS))


class Painting:
    """What a page shows. `stamps` are the places of the characters that are in none of its rows."""

    def __init__(self, page: Any, characters: Characters, stamps: Iterable[int]) -> None:
        self._page, self._characters = page, characters
        self._texts: dict[int, Any] = {}
        self._pictures: list[Box] = []
        self._collect([raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page))], None)
        self._stamps = self._objects_of(stamps)
        self._active = frozenset(self._texts)
        self._drawn: dict[tuple[frozenset[int], bool], Bitmap] = {}
        self.background = self._drawing(frozenset())
        """The page without its text."""
        self.is_scan = False
        """Whether `unseen` has found the print to be in a picture, and so in the background."""

    def unseen(
        self, rows: Sequence[Row], overlaps: Iterable[tuple[PlacedWord, PlacedWord]]
    ) -> dict[int, str]:
        """Returns HIDDEN or STRUCK for the place of each character that is so."""
        # One word would lend its ink to another in the same place, so they are drawn apart.
        upper = self._objects_of(at for _, later in overlaps for at in later.places)
        lower = frozenset(self._texts) - upper - self._stamps
        fates: dict[int, str] = {}
        unpainted: list[tuple[Row, PlacedWord]] = []
        for row in rows:
            # A scan's layer is mostly set in the mode that paints nothing, which spares drawing it.
            if all(self._mode(word) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for word in row.words):
                fates |= dict.fromkeys((at for word in row.words for at in word.places), HIDDEN)
                unpainted += ((row, word) for word in row.words)
                continue
            for word, places, is_on_plain_paper in self._doubtful(row, lower, upper):
                hidden = self._unpainted(word, places, lower, upper)
                fates |= dict.fromkeys(hidden, HIDDEN)
                if len(hidden) > len(word.places) / 2:
                    unpainted.append((row, word))
                elif not is_on_plain_paper:
                    fates = dict.fromkeys(self._struck(row, word), STRUCK) | fates
        painted = sum(len(row.words) for row in rows) - len(unpainted)
        scanned = set(self._scanned(unpainted, painted))
        self.is_scan = bool(scanned)
        for word in (word for row, word in unpainted if word in scanned or self._is_traced(row, word)):
            for at in word.places:
                fates.pop(at, None)
        return fates | dict.fromkeys(self._marked_for_redaction(rows), HIDDEN)

    def _collect(self, objects: list[Any], form: Any) -> None:
        """Notes the objects that are text, and where pictures are. One in a form takes the form's place."""
        for one in objects:
            kind = raw.FPDFPageObj_GetType(one)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._texts[_address(one)] = one
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(one)
                self._collect([raw.FPDFFormObj_GetObject(one, n) for n in range(count)], form or one)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self._pictures.append(self._characters.upright(*_bounds(form or one)))
            elif kind == raw.FPDF_PAGEOBJ_PATH and _is_a_broken_underline(one):
                raw.FPDFPageObj_SetIsActive(one, False)

    def _objects_of(self, places: Iterable[int]) -> frozenset[int]:
        return frozenset(_address(self._characters.drawn_by(at)) for at in places).intersection(self._texts)

    def _drawing(self, texts: frozenset[int], *, colour: bool = False) -> Bitmap:
        """Returns the page drawn with only these of its text objects."""
        if (texts, colour) not in self._drawn:
            for address in texts ^ self._active:
                raw.FPDFPageObj_SetIsActive(self._texts[address], address in texts)
            self._active = texts
            self._drawn[texts, colour] = Bitmap(self._page, self._characters, colour=colour)
        return self._drawn[texts, colour]

    def _doubtful(
        self, row: Row, lower: frozenset[int], upper: frozenset[int]
    ) -> Iterator[tuple[PlacedWord, Sequence[int], bool]]:
        """Yields each word that needs a closer look, the characters that do, and whether its paper is plain.

        Most words are quickly seen to have ink all along them.
        """
        left, right = min(word.left for word in row.words), max(word.right for word in row.words)
        behind_row = self.background.pixels(_body(row, left, right))
        is_plain, gap = is_flat(behind_row), WIDEST_GAP_IN_A_WORD * row.size
        lines: dict[tuple[int, bool], InkLine] = {}
        for word in row.words:
            behind = behind_row if is_plain else self.background.pixels(_body(row, word.left, word.right))
            is_above_another = upper and upper & self._objects_of(word.places[:1])
            if is_above_another or not behind or not (is_plain or is_flat(behind)):
                yield word, word.places, is_plain
                continue
            paper, is_dot = key = behind[0], word.text == "."
            if key not in lines:
                heights = (
                    row.height + share * row.size for share in (DOT_HEIGHTS if is_dot else INK_HEIGHTS)
                )
                lines[key] = self._drawing(lower).ink_along(heights, paper)
            if not (ink := lines[key]).covers(word.left, word.right, gap):
                sides = ((at, self._characters.outline(at)) for at in word.places)
                yield word, [at for at, box in sides if not ink.covers(box.left, box.right, 2 * gap)], True

    def _unpainted(
        self, word: PlacedWord, places: Sequence[int], lower: frozenset[int], upper: frozenset[int]
    ) -> list[int]:
        """Returns those of the word's characters that change no pixel."""
        hidden, shapeless = [], []
        for at in places:
            left, right, bottom, top = self._characters.outline(at)
            if right - left < 0.05 or top - bottom < 0.05:
                shapeless.append(at)
                continue
            # A cover may miss the very top or edge of a letter, and a neighbour may lean into its box.
            # The thinnest are drawn on the nearest pixels, which may be outside their box.
            side, end = (min(extent / 5, (extent - THINNEST) / 2) for extent in (right - left, top - bottom))
            core = Box(left + side, right - side, bottom + end, top - end)
            texts = upper if upper and upper & self._objects_of([at]) else lower
            # Two colours may be the same shade of grey.
            if not (self._changes(core, texts, colour=False) or self._changes(core, texts, colour=True)):
                hidden.append(at)
        if len(hidden) + len(shapeless) < len(word.places):
            return hidden
        return list(word.places) if hidden or word.text.isprintable() else []

    def _changes(self, box: Box, texts: frozenset[int], *, colour: bool) -> bool:
        return differ(*(self._drawing(own, colour=colour).pixels(box) for own in (texts, frozenset[int]())))

    def _struck(self, row: Row, word: PlacedWord) -> list[int]:
        """Returns the characters that a line crosses at mid-height, with plain paper above and below it."""
        low, high = (row.height + share * row.size for share in STRIKE_HEIGHTS)
        struck = []
        for at in word.places:
            left, right, _, _ = self._characters.room(at)
            left, right = left + (right - left) / 4, right - (right - left) / 4
            body = self.background.rows(_body(row, left, right))
            if not (body and body[0] and is_flat(body[0] + body[-1])):
                continue
            columns = zip(*self.background.rows(Box(left, right, low, high)), strict=True)
            if all(max(abs(tone - body[0][0]) for tone in column) >= 2 * FAINTEST for column in columns):
                struck.append(at)
        return struck

    def _mode(self, word: PlacedWord) -> int:
        return int(raw.FPDFTextObj_GetTextRenderMode(self._characters.drawn_by(word.places[0])))

    def _scanned(self, unpainted: list[tuple[Row, PlacedWord]], painted: int) -> list[PlacedWord]:
        """Returns the unpainted words that are the text layer of a scan, but for those blotted out in it."""
        places = {
            word: self._behind(row, word)
            for row, word in unpainted
            if any(_holds(box, (word.left + word.right) / 2, row.height) for box in self._pictures)
        }
        behind = {word: self.background.pixels(box) for word, box in places.items()}
        bare = {word for word in behind if is_flat(behind[word])}
        lines_up = len(bare) < len(places) / 2
        if sum(self._mode(word) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for word in places) <= painted and not (
            lines_up and len(places) >= LEAST_SCANNED_WORDS and self._is_paper(list(places.values()))
        ):
            return []
        # Bare paper hides a word only if the layer is placed well enough to show that it should have print.
        gone = {
            w for w in bare if max(behind[w], default=0) < DARK or (lines_up and len(w.text) > SHORT_WORD)
        }
        return [word for word in places if word not in gone]

    def _is_traced(self, row: Row, word: PlacedWord) -> bool:
        """Tells whether a word that has no ink lies on shapes of its letters, as in type with a gradient."""
        channels = [ctypes.c_uint() for _ in "RGBA"]
        raw.FPDFPageObj_GetFillColor(self._characters.drawn_by(word.places[0]), *channels)
        above = Box(word.left, word.right, row.height + 0.85 * row.size, row.height + 0.9 * row.size)
        letters = (self._characters.outline(at) for at in word.places if self._characters.text[at].isalnum())
        return (
            (self._mode(word) >= raw.FPDF_TEXTRENDERMODE_INVISIBLE or not channels[-1].value)
            and not is_flat(self.background.pixels(self._behind(row, word)))
            and is_flat(self.background.pixels(above))
            and not any(
                is_flat(self.background.pixels(box._replace(bottom=box.top - row.size / 5)))
                for box in letters
            )
        )

    def _behind(self, row: Row, word: PlacedWord) -> Box:
        margin = (word.right - word.left) / 8
        height = self._characters.baseline(word.places[0])
        return Box(word.left + margin, word.right - margin, height, height + row.size / 2)

    def _is_paper(self, boxes: list[Box]) -> bool:
        """Tells a scanned page, which is mostly of one tone, from a photograph that covers some text."""
        lefts, rights, bottoms, tops = zip(*boxes, strict=True)
        pixels = self.background.pixels(Box(min(lefts), max(rights), min(bottoms), max(tops)))[::7]
        paper = sorted(pixels)[len(pixels) // 2] if pixels else 0
        return sum(abs(tone - paper) < FAINTEST for tone in pixels) > PAPER_SHARE * len(pixels)

    def _marked_for_redaction(self, rows: Sequence[Row]) -> Iterator[int]:
        """Yields the characters under a redaction that was marked but never applied, which paints nothing."""
        for box in self._redactions():
            for row in rows:
                for word in row.words if box.bottom <= row.height + MIDDLE * row.size <= box.top else ():
                    rooms = {at: self._characters.room(at) for at in word.places}
                    yield from (
                        at for at, r in rooms.items() if box.left <= (r.left + r.right) / 2 <= box.right
                    )

    def _redactions(self) -> Iterator[Box]:
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, number)
            if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_REDACT:
                box = raw.FS_RECTF()
                raw.FPDFAnnot_GetRect(note, box)
                yield self._characters.upright(
                    box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)
                )
            raw.FPDFPage_CloseAnnot(note)
