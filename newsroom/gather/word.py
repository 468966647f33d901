"""A Word file as an article, or as a Markdown draft."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import groupby
from urllib.parse import quote

from newsroom.gather.addresses import web_address
from newsroom.gather.dates import day_of, read_date
from newsroom.gather.documents import Page, Unreadable
from newsroom.gather.manuscripts import TypesetParagraph, read_manuscript
from newsroom.gather.markup import plain_text
from newsroom.gather.omissions import without_blanks
from newsroom.gather.tables import Cell, CellGrid, is_prose
from newsroom.gather.word_blocks import (
    WordFile,
    WordFileError,
    WordParagraph,
    WordTable,
    joined,
    paragraphs_in,
)
from newsroom.gather.word_equations import APART
from newsroom.gather.word_xml import Span
from newsroom.text import one_line

_TAGS = {"superscript": "sup", "subscript": "sub"}
# Every file that a program writes with python-docx claims this moment.
_TEMPLATE_CREATED = "2013-12-23T23:15:00Z"
_MARKDOWN_SIGN = re.compile(r"[\\*`~<|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\])\(|(?<=%)%|!$")
_BLOCK_SIGN = re.compile(r"^(?=[#>]|[-=+]{3})")
_CITATION = re.compile(r"\d{1,3}(?:, ?\d{1,3})*")
_BETWEEN_FIGURES = re.compile(rf"(?<=[\w)]){APART}+(?=[\w(])")


def read_word(body: bytes, url: str) -> Page | Unreadable:
    try:
        file = WordFile(body)
    except WordFileError as error:
        return Unreadable(str(error))
    blocks = [*file.blocks, *file.notes]
    spans = [span for paragraph in paragraphs_in(blocks) for span in paragraph.spans]
    sizes = Counter[float]()
    for span in spans:
        sizes[span.size] += len(span.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0) or 1
    paragraphs = [paragraph for block in blocks for paragraph in _typeset(block, body_size)]
    if not paragraphs:
        return Unreadable("a Word file with no text")
    about = file.properties
    created = read_date(about.get("created")) if about.get("created") != _TEMPLATE_CREATED else None
    return read_manuscript(
        paragraphs,
        url,
        title=about.get("title", ""),
        author=about.get("creator", "") if created else "",
        created=day_of(created.at) if created else None,
        links=list(dict.fromkeys(filter(None, (web_address(span.link) for span in spans if span.link)))),
    )


def _typeset(block: WordParagraph | WordTable, body_size: float) -> Iterator[TypesetParagraph]:
    if isinstance(block, WordParagraph):
        yield from (TypesetParagraph(line, _prominence(block, body_size)) for line in _lines(block))
        return
    table = _table(block, lambda paragraph: " ".join(_lines(paragraph)))
    for line, prose in zip(table.lines(), _prose_by_row(block, table), strict=True):
        yield from (one for paragraph in prose for one in _typeset(paragraph, body_size))
        if line and not prose:
            yield TypesetParagraph(line, is_row=True)


def _table(block: WordTable, text_of: Callable[[WordParagraph], str]) -> CellGrid:
    cells = (Cell(text_of(joined(one.paragraphs)), one.rows, one.columns, one.marked) for one in block.cells)
    return CellGrid(cells, max((cell.rows.stop for cell in block.cells), default=0))


def _prose_by_row(block: WordTable, table: CellGrid) -> list[list[WordParagraph]]:
    """Returns the paragraphs of each row that only lays out the page, and none for a row of data."""
    rows: list[list[WordParagraph]] = [[] for _ in table.rows]
    is_data = bool(table.headings) and (table.has_figures or table.width > 2)
    for number, run in groupby(block.cells, lambda cell: cell.rows.start):
        cells = [cell.paragraphs for cell in run]
        paragraphs = [paragraph for own in cells for paragraph in own]
        is_wordy = any(is_prose(one.text) or one.heading for one in paragraphs)
        is_stacked = not table.headings and any(len(own) > 1 for own in cells)
        if len(cells) == len(set(table.rows[number])) == 1 or (not is_data and (is_wordy or is_stacked)):
            rows[number] = paragraphs
    return rows


def _prominence(paragraph: WordParagraph, body_size: float) -> float:
    if paragraph.heading:
        return 2 + 1 / paragraph.heading
    spans = [span for span in paragraph.spans if span.text.strip()]
    return min((min(2, span.size / body_size) + 0.1 * span.bold for span in spans), default=1)


def _lines(paragraph: WordParagraph) -> list[str]:
    html = "".join(
        _shifted(escape(text), shift) for text, _, shift in _merged(paragraph.spans) if shift != "note"
    )
    # A line break within a headline or a sentence is only layout.
    html = re.sub(r"\n" if paragraph.heading else r"\n(?=\s*[a-z])|(?<=,)\n", " ", html)
    lines = plain_text(_kept_apart(html).replace("\n", "<br>")).splitlines()
    return list(filter(None, map(without_blanks, lines)))


def _merged(spans: Sequence[Span]) -> Iterator[tuple[str, str, str]]:
    """Yields text, link and shift, with the runs joined that Word split wherever the text was once edited."""
    for (link, shift), same in groupby(spans, lambda span: (span.link, span.shift)):
        texts = [span.text for span in same]
        yield from ((text, link, shift) for text in (texts if shift == "note" else ["".join(texts)]))


def _shifted(text: str, shift: str) -> str:
    if shift == "superscript" and re.search(r"\d[./]\d", text):
        # No raised character stands for a decimal point or a stroke.
        return f"^({text.replace(APART, '')})"
    return f"<{tag}>{text}</{tag}>" if (tag := _TAGS.get(shift)) else text


def _kept_apart(html: str) -> str:
    """Returns the text with each fraction written on one line, and parted from a figure beside it."""
    html = re.sub(r"<sup>(\d+)</sup>[/⁄]<sub>(\d+)</sub>", rf"{APART}\1/\2{APART}", html)
    return _BETWEEN_FIGURES.sub(" ", html).replace(APART, "")


def word_as_markdown(body: bytes) -> str:
    """Returns a draft with its links, footnotes and numbered references, which say what it cites."""
    file = WordFile(body)
    parts = [part for block in file.blocks for part in _markdown_blocks(block)]
    parts += (f"[^{number}]: {_markdown_line(note)}" for number, note in enumerate(file.notes, 1))
    return "\n\n".join(parts) + "\n"


def _markdown_blocks(block: WordParagraph | WordTable) -> Iterator[str]:
    if isinstance(block, WordParagraph):
        lines = [_BLOCK_SIGN.sub(r"\\", line.strip()) for line in _markdown(block.spans).splitlines()]
        mark = "#" * min(block.heading, 6) or block.marker
        if lines:
            yield f"{mark} {' '.join(lines)}" if mark else "\n".join(lines)
        return
    table = _table(block, _markdown_line)
    prose, names = _prose_by_row(block, table), table.names_by_row()
    for (is_layout, own), run in groupby(range(len(prose)), lambda row: (bool(prose[row]), names[row])):
        if is_layout:
            yield from (part for row in run for one in prose[row] for part in _markdown_blocks(one))
        elif own is not None:
            rows = [own or [""] * table.width, ["---"] * table.width, *(table.texts(row) for row in run)]
            yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _markdown_line(paragraph: WordParagraph) -> str:
    return one_line(_markdown(paragraph.spans))


def _markdown(spans: Sequence[Span]) -> str:
    written = ""
    for text, link, shift in _merged(spans):
        if shift == "note":
            written += f"[^{text}]"
        elif link and text.strip():
            label = re.sub(r"[\[\]]", r"\\\g<0>", _literal(text.replace("\n", " ")))
            written += f"[{label}]({quote(link, safe=':/?#@!$&*+,;=%')})"
        elif (
            shift == "superscript"
            and _CITATION.fullmatch(text)
            and re.search(r"(?:[.,;”\"]|[^\W\d]{3})$", written)
        ):
            written += f"[{text}]"
        else:
            written += _shifted(_literal(text), shift)
    return "\n".join(filter(None, map(without_blanks, _kept_apart(written).splitlines())))


def _literal(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text)
