"""Puts a PDF's lines in reading order, without the headers, footers and numbers of its pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from newsroom.gather.omissions import blanked
from newsroom.gather.pdf_records import END, HIDDEN, STRUCK, PrintedLine, PrintedWord
from newsroom.gather.pdf_tables import PageLine, side_by_side, table_rows

MARGIN = 0.13
"""The share of a page, at its head and at its foot, in which furniture stands."""
MARGIN_LINES = 3
COLUMN_WORDS = 3.5
BULLET = re.compile(r"[•◦▪■□●○‣⁃►➢✓\uf000-\uf0ff]|(?:[-–*o]|\d{1,2}[.)]|\(?[a-z]\))(?= |$)")
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_FURNITURE = re.compile(
    r"^\W*(?:\d{1,3}(?: ?(?:/|of) ?\d{1,3})?|[ivx]{1,5}|more|continued)\W*$"
    r"|(?:^|[|.,–—-] )(?:page|seite|página|pagina|p\.) \d{1,3}"
    r"(?: ?(?:/|of|von|sur|de|di) ?\d{1,3})?(?: ?[|–—-].*)?$"
    # A browser prints the time and title above, and the address and page number below.
    r"|^\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? \d\d?:\d\d|^(?:https?://|file:/|about:)\S+ .*\d$",
    re.IGNORECASE,
)
_CONTENTS = re.compile(r"(?:\. ?){8}\s*\d{1,3}$")
# Ligatures, joined forms of Arabic letters, and the radicals that some fonts give for Chinese characters.
_GLYPH_FORMS = re.compile("[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]+")
_UNSEEN = re.compile(f"([{HIDDEN}{STRUCK}])([^{END}]*){END}")


@dataclass(frozen=True)
class TextLine:
    text: str
    left: float
    right: float
    first_word: float
    """The width that its first word would have taken on the line before."""
    height: float
    size: float
    bold: bool
    page: int
    is_row: bool = False
    """Of a table."""


def reading_order(pages: Sequence[Sequence[PrintedLine]]) -> list[TextLine]:
    """Returns the lines of the document's own text, with one for each row of a table."""
    pages = [[_as_read(line) for line in page] for page in pages]
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(
        key
        for number, margin in enumerate(margins)
        for key in {key for line in margin for key in _likenesses(line, number)}
    )
    body: list[PageLine] = []
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True)):
        furniture = [
            line
            for line in margin
            if any(repeats[key] > 1 for key in _likenesses(line, number))
            or _PAGE_FURNITURE.search(_text(line))
        ]
        body += (
            PageLine(number, _with_its_bullet(line))
            for line in page
            if line not in furniture and not _CONTENTS.search(_text(line))
        )
    return [line for run in side_by_side(body) for line in _text_lines(run)]


def _as_read(line: PrintedLine) -> PrintedLine:
    """Returns the line in plain letters, with blanks for what is hidden or struck."""
    if (whole := _text(line)).isprintable() and not _GLYPH_FORMS.search(whole):
        return line

    def plain(word: PrintedWord) -> PrintedWord:
        text = _UNSEEN.sub(lambda run: blanked(run[2], struck=run[1] == STRUCK), word.text)
        text = _GLYPH_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        return word._replace(text=text.replace("\x02", "-"))

    return line._replace(cells=[cell._replace(words=list(map(plain, cell.words))) for cell in line.cells])


def _words(line: PrintedLine) -> list[PrintedWord]:
    return [word for cell in line.cells for word in cell.words]


def _text(line: PrintedLine) -> str:
    return " ".join(word.text for word in _words(line))


def _in_margins(page: Sequence[PrintedLine]) -> list[PrintedLine]:
    """The outermost lines, where a gap parts them from the text."""
    found: list[PrintedLine] = []
    downwards = sorted(page, key=lambda line: -line.height)
    for lines in (downwards, downwards[::-1]):
        for count, line in enumerate(lines[: MARGIN_LINES + 1], 1):
            if line.edge > MARGIN and not (count == 1 and _text(line).isdigit() and lines is not downwards):
                break
            if count == len(lines) or abs(line.height - lines[count].height) > 1.5 * line.size:
                found += lines[:count]
    return found


def _likenesses(line: PrintedLine, page: int) -> list[tuple[str, int, float]]:
    """One of these is the same for a header on every page, whichever of its numbers counts the pages."""
    text = _text(line)
    counted = [f"{text[: n.start()]}#{int(n[0]) - page}{text[n.end() :]}" for n in _NUMBER.finditer(text)]
    return [(form, round(line.height / 4), line.size) for form in (text, *counted)]


def _with_its_bullet(line: PrintedLine) -> PrintedLine:
    first, *rest = line.cells
    if (
        rest
        and len(first.words) == 1
        and BULLET.fullmatch(first.words[0].text)
        and first.frame == rest[0].frame
    ):
        return line._replace(cells=[rest[0]._replace(words=first.words + rest[0].words), *rest[1:]])
    return line


def _text_lines(run: Sequence[PageLine]) -> Iterator[TextLine]:
    """Yields a table's rows, or else the lines, down each column if columns of prose were drawn across."""
    groups = [list(group) for _, group in groupby(run, lambda one: (one.page, len(one.line.cells) > 1))]
    if not any(map(_is_prose_in_columns, groups)) and (rows := table_rows(run)):
        for text, (page, line) in rows:
            yield replace(_text_line(line, _words(line), page), text=text, is_row=True)
        return
    for group in groups:
        if _is_prose_in_columns(group):
            columns = range(len(group[0].line.cells))
            yield from (_text_line(line, line.cells[n].words, page) for n in columns for page, line in group)
        else:
            yield from (_text_line(line, _words(line), page) for page, line in group)


def _is_prose_in_columns(rows: Sequence[PageLine]) -> bool:
    cells = [cell.words for _, line in rows for cell in line.cells]
    return (
        len(cells) > len(rows) > 1
        and len({len(line.cells) for _, line in rows}) == 1
        and sum(map(len, cells)) >= COLUMN_WORDS * len(cells)
        and 3 * sum(words[0].text[0].islower() for words in cells) >= len(cells)
    )


def _text_line(line: PrintedLine, words: Sequence[PrintedWord], page: int) -> TextLine:
    text = " ".join(word.text for word in words)
    left, right = min(word.left for word in words), max(word.right for word in words)
    return TextLine(
        text, left, right, words[0].right - words[0].left, line.height, line.size, line.bold, page
    )
