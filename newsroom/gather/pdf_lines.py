"""The lines that a PDF's page shows, and where they stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from newsroom.gather.pdf_bidi import words_in_reading_order
from newsroom.gather.pdf_bitmap import Bitmap
from newsroom.gather.pdf_characters import Characters, PlacedWord, Row
from newsroom.gather.pdf_paint import Painting, overlapping
from newsroom.gather.pdf_records import (
    END,
    HIDDEN,
    RAISED,
    RIGHT_TO_LEFT,
    Box,
    PrintedCell,
    PrintedLine,
    PrintedWord,
    is_right_to_left,
)

CELL_GAP = 1.2
"""In font sizes. No space between words is this wide, except in a justified line."""
WIDEST_JUSTIFIED_GAP = 3
TOO_SMALL = 2.5
"""In points."""
# PDFium turns a hyphen that ends a line into \x02, and goes on without a line break.
_LINE = re.compile(r"[^\r\n\x02]+\x02?")
_WORD = re.compile(r"\S+")
_DIGIT = re.compile(r"[\d*†‡]")
_MAY_BE_RAISED = re.compile(r"[\d*†‡−-]")


def printed_lines(page: Any, characters: Characters) -> list[PrintedLine]:
    """Returns them in the order that they were drawn. Text at an angle to the rest is left out as a stamp."""
    if not (turned := list(_angled_lines(characters))):
        return []
    angle = Counter(angle for angle, words in turned for _ in words).most_common(1)[0][0]
    if angle % 90 == 0 and angle != page.get_rotation():
        # PDFium orders text by how the page is shown, so it must be shown upright.
        page.set_rotation(angle)
        characters = Characters(page.get_textpage())
        turned = list(_angled_lines(characters))
    characters.turn(angle)
    lines = _rejoined(characters, [words for own, words in turned if own == angle])
    right_to_left = is_right_to_left(characters.text)
    rows = [row for spans in lines if (row := _row(characters, spans, right_to_left))]
    stamps = (at for own, words in turned if own != angle for word in words for at in word)
    painting, overlaps = Painting(page, characters, stamps), list(overlapping(rows))
    fates = painting.unseen(rows, overlaps)
    _replace_overwritten(rows, overlaps, fates)
    background = None if painting.is_scan else painting.background
    _, _, foot, head = characters.upright(*page.get_bbox())
    return [
        PrintedLine(_cells(characters, row, fates, background), row.height, row.size, row.bold, edge)
        for row in rows
        if row.words and (edge := min(row.height - foot, head - row.height) / (head - foot or 1)) > 0
    ]


def _angled_lines(characters: Characters) -> Iterator[tuple[int, list[range]]]:
    """Yields each line's angle and the places of its words. PDFium may run a stamp into a line."""
    for line in _LINE.finditer(characters.text):
        if not (words := [range(*word.span()) for word in _WORD.finditer(characters.text, *line.span())]):
            continue
        if (angle := characters.angle(words[0][0])) == characters.angle(words[-1][0]):
            yield angle, words
        else:
            yield from ((own, list(run)) for own, run in groupby(words, lambda w: characters.angle(w[0])))


def _rejoined(characters: Characters, lines: list[list[range]]) -> Iterator[list[range]]:
    """Joins the lines that PDFium parts at a raised digit, or where the direction of writing changes."""
    row: list[range] = []
    for words in lines:
        if not row:
            row = words
            continue
        last, first = row[-1][-1], words[0][0]
        size = max(characters.size(last), characters.size(first))
        is_level = abs(characters.baseline(first) - characters.baseline(last)) < 0.6 * size
        if is_level and (
            characters.room(first).left - characters.room(last).right > -size / 2
            or RIGHT_TO_LEFT.search(characters.text, row[0][0], words[-1].stop)
        ):
            row = row + words
        else:
            yield row
            row = words
    yield row


def _row(characters: Characters, spans: list[range], right_to_left: bool) -> Row | None:
    """Returns a line's words, or None if all are too small to read."""
    sized = [(span, characters.size(span[len(span) // 2])) for span in spans]
    sized = [(span, size) for span, size in sized if size > TOO_SMALL or _is_legible(characters, span)]
    if not sized:
        return None
    spans = [span for span, _ in sized]
    # Code and small capitals are set smaller than their line, and an initial or a bullet larger.
    _, size, usual = max((len(span) > 2, size, span[len(span) // 2]) for span, size in sized)
    whole = range(spans[0][0], spans[-1].stop)
    if RIGHT_TO_LEFT.search(characters.text, whole.start, whole.stop):
        places = {at for span in spans for at in span} | {at for at in whole if characters.text[at] == " "}
        words = words_in_reading_order(characters, sorted(places), size, right_to_left=right_to_left)
    else:
        words = _words(characters, spans, size)
    bold = all("bold" in characters.font(at).lower() for at in (spans[0][0], usual, spans[-1][0]))
    return Row(words, characters.baseline(usual), round(size, 1), bold) if words else None


def _is_legible(characters: Characters, span: range) -> bool:
    """Measures the letters themselves, since some fonts have a size that says nothing of theirs."""
    return any(box.top - box.bottom > 1.2 * TOO_SMALL for box in map(characters.outline, span))


def _words(characters: Characters, spans: list[range], size: float) -> list[PlacedWord]:
    words: list[PlacedWord] = []
    for span in spans:
        left, right = characters.extent(span[0], span[-1])
        word = PlacedWord(span, characters.text[span.start : span.stop], left, right)
        if words and left - words[-1].right < size / 8:
            before = words[-1]
            if "\n" in characters.text[before.places[-1] : span.start]:
                word = PlacedWord([*before.places, *span], words.pop().text + word.text, before.left, right)
        words.append(word)
    return words


def _replace_overwritten(
    rows: list[Row], overlaps: list[tuple[PlacedWord, PlacedWord]], fates: dict[int, str]
) -> None:
    """Drops hidden words that seen ones stand on. A correction that was typed over them takes their place."""
    if not overlaps:
        return
    row_of = {word: row for row in rows for word in row.words}
    hidden = {word for pair in overlaps for word in pair if _share_hidden(word, fates) > 0.5}
    for earlier, later in overlaps:
        if (earlier in hidden) == (later in hidden):
            continue
        gone, row, its_row = earlier if earlier in hidden else later, row_of[earlier], row_of[later]
        row_of[gone].words = [word for word in row_of[gone].words if word is not gone]
        if gone is earlier and its_row is not row:
            row_of |= dict.fromkeys(its_row.words, row)
            row.words, its_row.words = [*row.words, *its_row.words], []
            backwards = is_right_to_left("".join(word.text for word in row.words))
            row.words.sort(key=lambda word: word.left, reverse=backwards)


def _share_hidden(word: PlacedWord, fates: dict[int, str]) -> float:
    return sum(fates.get(at) == HIDDEN for at in word.places) / len(word.places)


def _cells(
    characters: Characters, row: Row, fates: dict[int, str], background: Bitmap | None
) -> list[PrintedCell]:
    """Returns the row's words, parted at wide gaps and at a table's rules."""
    gaps = [(min(a.right, b.right), max(a.left, b.left)) for a, b in pairwise(row.words)]
    widths = [end - start for start, end in gaps]
    widest = float("inf") if _is_justified(row, widths) else CELL_GAP * row.size
    upper = row.height + 0.65 * row.size
    may_be_ruled = _frame(background, row.words[:1], upper) is not None
    groups = [[row.words[0]]]
    for (start, end), word in zip(gaps, row.words[1:], strict=True):
        if end - start > widest or (
            may_be_ruled
            and background
            and background.has_upright_rule(Box(start - 1, end + 1, row.height, upper))
        ):
            groups.append([])
        groups[-1].append(word)
    cells = []
    for words in groups:
        height = row.height if len(groups) == 1 else characters.baseline(words[0].places[0])
        printed = [
            PrintedWord(_marked(characters, word, row, fates), round(word.left, 1), round(word.right, 1))
            for word in words
        ]
        cells.append(PrintedCell(printed, height, _frame(background, words, height + 0.65 * row.size)))
    return cells


def _frame(background: Bitmap | None, words: Sequence[PlacedWord], height: float) -> Box | None:
    """Returns the edges around the words, if they hold them all and so are not the details of a picture."""
    frame = background and background.frame((words[0].left + words[0].right) / 2, height)
    return (
        frame if frame and all(frame.left - 2 < w.left and w.right < frame.right + 2 for w in words) else None
    )


def _is_justified(row: Row, gaps: Sequence[float]) -> bool:
    """Tells whether the gaps are alike because the line was stretched, and not as in a row of figures."""
    if len(gaps) < 2 or max(gaps) >= min(1.3 * min(gaps), WIDEST_JUSTIFIED_GAP * row.size):
        return False
    return sum(1 for word in row.words if _DIGIT.search(word.text)) < len(row.words) / 2


def _marked(characters: Characters, word: PlacedWord, row: Row, fates: dict[int, str]) -> str:
    """Returns the word's text with its hidden, struck and raised runs marked."""
    has_digits = _DIGIT.search(word.text) is not None
    if not has_digits and (not fates or fates.keys().isdisjoint(word.places)):
        return word.text

    def mark(placed: tuple[int, str]) -> str:
        at, letter = placed
        is_raised = (
            has_digits
            and _MAY_BE_RAISED.match(letter)
            and characters.baseline(at) > row.height + row.size / 6
            and characters.size(at) < 0.9 * row.size
        )
        return fates.get(at, RAISED if is_raised else "")

    runs = groupby(zip(word.places, word.text, strict=True), mark)
    text = "".join(f"{kind}{''.join(letter for _, letter in run)}{kind and END}" for kind, run in runs)
    return text.replace(f"{END},{RAISED}", ",")
