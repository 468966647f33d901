"""A Word file's paragraphs and tables, as they would print with every tracked change accepted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

import docx
from docx.oxml import parse_xml

from newsroom.gather.tables import is_amount
from newsroom.gather.word_colours import Colours
from newsroom.gather.word_runs import RunReader, Styles, Surroundings
from newsroom.gather.word_tables import placed_cells
from newsroom.gather.word_xml import Span, W, first, name_of, printed, value

MAX_UNZIPPED_MEGABYTES = 200
MAX_XML_MEGABYTES = 20
_HEADING = re.compile(r"title|heading (\d)")


class WordFileError(Exception):
    """What the file is instead, in words that can follow its name."""


@dataclass
class WordParagraph:
    spans: list[Span] = field(default_factory=list)
    heading: int = 0
    """1 for the title, 2 for a heading of the first level, and so on."""
    marker: str = ""
    """A list item's "-" or "3."."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans).strip()


class WordCell(NamedTuple):
    paragraphs: list[WordParagraph]
    rows: range
    columns: range
    marked: bool
    """Whether it is set as a heading."""


class WordTable(NamedTuple):
    cells: list[WordCell]


class WordFile:
    def __init__(self, body: bytes) -> None:
        try:
            parts = ZipFile(BytesIO(body)).infolist()
            if sum(part.file_size for part in parts) > MAX_UNZIPPED_MEGABYTES * 1024**2:
                raise WordFileError(f"a Word file of more than {MAX_UNZIPPED_MEGABYTES} MB unzipped")
            if (
                sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels")))
                > MAX_XML_MEGABYTES * 1024**2
            ):
                raise WordFileError(f"a Word file with more than {MAX_XML_MEGABYTES} MB of text and markup")
            document = docx.Document(BytesIO(body))
            related = {
                r.reltype.rpartition("/")[2]: r.target_part
                for r in document.part.rels.values()
                if not r.is_external
            }
            trees = {
                n: parse_xml(related[n].blob)
                for n in ("styles", "numbering", "footnotes", "endnotes", "theme")
                if n in related
            }
            headers = [
                parse_xml(r.target_part.blob)
                for r in document.part.rels.values()
                if r.reltype.endswith("/header")
            ]
            content = document.element.body
        except WordFileError:
            raise
        except Exception as error:
            raise WordFileError(
                "a damaged Word file, or not a plain .docx (open it and save it again)"
            ) from error
        self._package: Any = document.part.package
        self._related, self._trees = related, trees
        self._styles = Styles(trees.get("styles"))
        colours = Colours(document.element, trees.get("theme"), headers)
        self._runs = RunReader(self._styles, colours, document.part.rels)
        self._counts: Counter[tuple[str, str]] = Counter()
        self._begun: set[tuple[str, str]] = set()
        self.blocks = list(self._blocks(content, Surroundings()))
        self.notes = [self._note(*cited) for cited in list(self._runs.cited)]
        """The text of each footnote and endnote, in the order of their marks."""

    @property
    def properties(self) -> dict[str, str]:
        """Such as its title. python-docx makes some up for a file that has none, so they are read here."""
        parts = (r.target_part for r in self._package.rels.values() if r.reltype.endswith("/core-properties"))
        return {name_of(one): one.text or "" for part in parts for one in parse_xml(part.blob)}

    def _note(self, kind: str, number: str) -> WordParagraph:
        self._runs.links = self._related[kind].rels if kind in self._related else {}
        notes = (note for note in self._trees.get(kind, ()) if note.get(f"{W}id") == number)
        return joined(paragraphs_in(block for note in notes for block in self._blocks(note, Surroundings())))

    def _blocks(self, parent: Any, around: Surroundings) -> Iterator[WordParagraph | WordTable]:
        carried: list[Span] = []
        for element in printed(parent):
            if name_of(element) == "p":
                paragraph, boxes = self._paragraph(element, around)
                paragraph.spans[:0], carried = carried, []
                if any(first([element], f"pPr/rPr/{gone}") is not None for gone in ("del", "moveFrom")):
                    # Its paragraph mark was deleted, so it runs on into the next.
                    carried = paragraph.spans
                elif paragraph.text:
                    yield paragraph
                yield from (inner for box in boxes for inner in self._blocks(box, Surroundings()))
            elif name_of(element) == "tbl":
                yield from self._table(element, around)
            else:
                yield from self._blocks(element, around)
        if (last := WordParagraph(carried)).text:
            yield last

    def _table(self, table: Any, around: Surroundings) -> Iterator[WordParagraph | WordTable]:
        """Yields the table, or its contents if it holds another table and so only lays out the page."""
        placed = placed_cells(table, self._styles, around)
        contents = [list(self._blocks(cell.element, cell.around)) for cell in placed]
        if any(isinstance(block, WordTable) for blocks in contents for block in blocks):
            yield from (block for blocks in contents for block in blocks)
            return
        cells = []
        for cell, paragraphs in zip(placed, map(paragraphs_in, contents), strict=True):
            whole = joined(paragraphs)
            is_bold = all(span.bold for span in whole.spans if span.text.strip()) and not is_amount(
                whole.text
            )
            cells.append(WordCell(paragraphs, cell.rows, cell.columns, cell.is_in_heading_row or is_bold))
        yield WordTable(cells)

    def _paragraph(self, element: Any, outer: Surroundings) -> tuple[WordParagraph, list[Any]]:
        """Returns a paragraph, and the text boxes that are anchored in it."""
        style = value([element], "pPr/pStyle")
        styles = self._styles.chain(style or "Normal")
        names = [value([one], "name").lower() for one in styles] + [
            style.lower().replace("heading", "heading ")
        ]
        # A table's style outranks the default paragraph style, but no other.
        inherited = [*styles, *outer.styles] if style else [*outer.styles, *styles]
        around = Surroundings(inherited, [first([element, *styles], "pPr/shd"), *outer.shadings])
        spans = list(self._runs.spans(element, around))
        if re.fullmatch(r"toc ?\d", names[0]):
            return WordParagraph(), around.boxes
        is_heading = names[0] not in ("subtitle", "author", "date")
        level = next(filter(None, map(_HEADING.fullmatch, names)), None) if is_heading else None
        heading = int(level[1] or 0) + 1 if level else 0
        return WordParagraph(spans, heading, self._marker([element, *styles])), around.boxes

    def _marker(self, owners: list[Any]) -> str:
        number, level = (value(owners, f"pPr/numPr/{name}") or "0" for name in ("numId", "ilvl"))
        if number == "0":
            return ""
        lists = self._trees.get("numbering")
        if lists is None or not (number + level).isdecimal():
            return "-"
        own = f'w:num[@w:numId="{number}"]'
        shared = "".join(lists.xpath(f"{own}/w:abstractNumId/@w:val"))
        form = f'w:abstractNum[@w:abstractNumId=../{own}/w:abstractNumId/@w:val]/w:lvl[@w:ilvl="{level}"]'
        if lists.xpath(f"{form}/w:numFmt/@w:val") != ["decimal"]:
            return "-"
        # Lists of one form count on from one another, unless one is told to start again.
        restart = lists.xpath(f'{own}/w:lvlOverride[@w:ilvl="{level}"]/w:startOverride/@w:val')
        if restart and (number, level) not in self._begun:
            self._counts[shared, level] = int(restart[0]) - 1
        self._begun.add((number, level))
        self._counts[shared, level] += 1
        return f"{self._counts[shared, level]}."


def paragraphs_in(blocks: Iterable[WordParagraph | WordTable]) -> list[WordParagraph]:
    """Returns the paragraphs, with those in tables."""
    groups = ([cell.paragraphs for cell in b.cells] if isinstance(b, WordTable) else [[b]] for b in blocks)
    return [paragraph for group in groups for own in group for paragraph in own]


def joined(paragraphs: Iterable[WordParagraph]) -> WordParagraph:
    return WordParagraph([span for paragraph in paragraphs for span in (*paragraph.spans, Span(" "))])
