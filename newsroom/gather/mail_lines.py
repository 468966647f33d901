"""Turns a mail's plain or HTML body into lines that say how deeply each is quoted and how it is set."""

import re
from dataclasses import dataclass, replace

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from newsroom.gather.markup import fragment
from newsroom.text import one_line, printable

RULE = "---"
# The ranks of the ways to start a section, after HTML's six headings and from the most prominent down.
BOLD_LINE, SHORT_LINE, RULED, NUMBERED, BOLD_LEAD, BULLET = range(7, 13)
DATA_CELL_WORDS = 8
WRAPPED_QUOTE_CHARACTERS = 60
_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_PARAGRAPHS = {"p", "blockquote", "pre", "table", "ul", "ol", "section", "article", *_HEADINGS}
_BLOCKS = {"div", "li", "dt", "dd", "tr", "center", "header", "footer", *_PARAGRAPHS}
_WEIGHT = re.compile(r"font-weight\s*:\s*(?:(bold|[6-9]00)|\w)", re.I)
_NO_BORDER = re.compile(r"border\s*:\s*none", re.I)
_SIGNATURE = re.compile(r"gmail_signature|moz-signature|\bSignature\b")
# Some programs put the writer's name or initials before the mark, and some use a bar or a bracket.
_QUOTE_MARKS = re.compile(
    r"(?: {0,4}[A-Z][A-Za-z]{0,11}>(?= |$)|[ \t]{0,24}>| {0,4}[|)](?=$| (?!.*\|\s*$)))+ ?"
)
# A comparison, as in ">50%", or a line that a mailbox has escaped.
_MAY_BE_TEXT = re.compile(r"\s*>(?:[\d$€£=]|From )")
_RULE = re.compile(r"(?:[-=*_~#+•·—–─━═] ?){2,}|[—⁂]")
# Newsletters pad their preview line with these.
_PADDING = re.compile("(?:[\u034f\u200c\u2007\xad]\\s*){2,}")


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a body. An empty one parts paragraphs."""

    text: str = ""
    depth: int = 0
    """How many times it is quoted."""
    indent: int = 0
    rank: int = 0
    """If it may start a section, how prominently it is set. Up to `SHORT_LINE` it is a heading."""
    lead: str = ""
    """The words in bold or in a link that open it."""
    linked: bool = False
    """It opens with a link."""
    whole: bool = False
    """It is a whole paragraph, so no line after it continues it."""
    after_gap: bool = False
    """It is a paragraph with an empty line above it."""

    @property
    def is_rule(self) -> bool:
        return _RULE.fullmatch(self.text) is not None


def plain_lines(text: str, *, flowed: bool = False, joint: str = " ") -> list[Line]:
    """Returns a plain body's lines. In `flowed` text, one that ends in a space goes on after `joint`."""
    written = printable(text).split("\n")
    groups: list[list[Line]] = []
    goes_on = False
    for raw, line in zip(written, _unquoted([Line(raw) for raw in written]), strict=True):
        if goes_on and line.text and line.depth == groups[-1][0].depth and raw != "-- ":
            groups[-1].append(line)
        else:
            groups.append([line])
        goes_on = flowed and raw.endswith(" ") and bool(line.text) and not line.is_rule
        if goes_on:
            groups[-1][-1] = replace(line, text=line.text + (" " if raw.endswith("  ") else joint))
    return [
        replace(group[0], text="".join(line.text for line in group).strip(), whole=True)
        if group[1:]
        else group[0]
        for group in groups
    ]


def _unquoted(lines: list[Line]) -> list[Line]:
    """Returns the lines tidied, with their ">" marks counted as depth."""
    marks = [_QUOTE_MARKS.match(line.text) for line in lines]
    tidied = []
    for place, (line, mark) in enumerate(zip(lines, marks, strict=True)):
        before, after = place > 0 and marks[place - 1], place + 1 < len(lines) and marks[place + 1]
        if mark and _MAY_BE_TEXT.match(line.text):
            nearby = (other.text for other in lines[max(0, place - 1) : place + 2])
            if not any(_QUOTE_MARKS.match(text) and not _MAY_BE_TEXT.match(text) for text in nearby):
                mark = None
        text = line.text[mark.end() :] if mark else line.text.replace(">From ", "From ", 1)
        depth = line.depth + (_depth_of(mark) if mark else 0)
        if before and after and not mark and _was_wrapped_off(lines[place - 1].text, text):
            depth += _depth_of(before)
        indent = len(text.expandtabs()) - len(text.expandtabs().lstrip())
        # Its trailing space is what tells a signature's mark from two dashes.
        text = text if text == "-- " else one_line(_PADDING.sub(" ", text))
        tidied.append(replace(line, text=text, depth=depth, indent=indent))
    return tidied


def _depth_of(marks: re.Match[str]) -> int:
    return sum(map(marks[0].count, ">|)"))


def _was_wrapped_off(quoted: str, line: str) -> bool:
    """Tells whether a mail program broke the line off the long quoted line above, and left it unmarked."""
    is_long = len(quoted) >= WRAPPED_QUOTE_CHARACTERS and not quoted.rstrip().endswith(tuple(".?!:"))
    return is_long and (line[:1].islower() or 0 < len(line.split()) <= 2)


@dataclass(frozen=True, slots=True)
class _Style:
    depth: int = 0
    rank: int = 0
    bold: bool = False
    linked: bool = False
    preformatted: bool = False


def html_lines(html: str) -> list[Line]:
    """Returns the lines that a reader sees of an HTML body."""
    tree = fragment(re.sub(r"^<[?]xml[^>]*>", "", html.lstrip()))
    for preview in tree.find_class("preheader"):
        if preview.find(".//table") is None and preview.getparent() is not None:
            preview.drop_tree()
    writer, styles = _LineWriter(), [_Style()]
    for event, element in iterwalk(tree, ("start", "end", "comment", "pi")):
        if event == "start":
            styles.append(_style_of(element, styles[-1]))
            writer.open(element)
            writer.write(element.text, styles[-1])
            continue
        if event == "end":
            styles.pop()
            writer.part(element)
        writer.write(element.tail, styles[-1])
    writer.end_line()
    return _unquoted(writer.lines)


def _style_of(element: HtmlElement, outer: _Style) -> _Style:
    weight = _WEIGHT.search(element.get("style", ""))
    return _Style(
        depth=outer.depth + _is_quote(element),
        rank=_HEADINGS.get(element.tag, outer.rank),
        bold=bool(weight[1]) if weight else outer.bold or element.tag in ("b", "strong"),
        linked=outer.linked or (element.tag == "a" and "href" in element.attrib),
        preformatted=outer.preformatted or element.tag == "pre",
    )


def _is_quote(element: HtmlElement) -> bool:
    classes, style = element.get("class", ""), element.get("style", "")
    if element.tag == "blockquote":
        # Gmail indents a writer's own words with one that has no border.
        return "border-left" in style or not _NO_BORDER.search(style)
    if "gmail_quote" in classes:
        # In a reply this also holds the answers that were typed between the quotations.
        opening = next(filter(None, map(str.strip, element.itertext())), "")
        return opening.startswith("---") and element.find("blockquote") is None
    return "yahoo_quoted" in classes or ("protonmail_quote" in classes and element.find("blockquote") is None)


class _LineWriter:
    """Collects styled runs of text into lines."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._runs: list[tuple[str, _Style]] = []
        self._bullet = ""

    def open(self, element: HtmlElement) -> None:
        if element.tag == "br" and not self.end_line():
            self.lines.append(Line())
        self.part(element)
        if element.tag == "hr" or _SIGNATURE.search(f"{element.get('class')} {element.get('id')}"):
            self.end_line()
            self.lines.append(Line(RULE if element.tag == "hr" else "--", _depth_at(element)))
        elif element.tag == "li":
            self._bullet = "- "

    def part(self, element: HtmlElement) -> None:
        """Ends the line at either edge of a block."""
        is_cell = element.tag in ("td", "th")
        if element.tag in _BLOCKS or (is_cell and _is_for_layout(element)):
            self.end_line()
            if element.tag in _PARAGRAPHS and self.lines and self.lines[-1].text:
                self.lines.append(Line())
        elif is_cell:
            self._runs.append((" ", _Style()))

    def write(self, text: str | None, style: _Style) -> None:
        for place, piece in enumerate((text or "").split("\n") if style.preformatted else [text or ""]):
            if place and not self.end_line():
                self.lines.append(Line())
            self._runs.append((piece, style))

    def end_line(self) -> bool:
        """Finishes the line, and tells whether it had any text."""
        runs, self._runs = self._runs, []
        if not (text := one_line("".join(text for text, _ in runs))):
            return False
        worded = [place for place, (run, _) in enumerate(runs) if any(map(str.isalpha, run))]
        first = runs[worded[0]][1] if worded else next(style for run, style in runs if run.strip())
        plain = next((place for place in worded if not (runs[place][1].bold or runs[place][1].linked)), None)
        lead = one_line("".join(run for run, _ in runs[:plain])) if first.bold or first.linked else ""
        rank = first.rank or (BOLD_LINE if first.bold and plain is None else 0)
        self.lines.append(
            Line(self._bullet + text, first.depth, 0, rank, lead, first.linked, not first.preformatted)
        )
        self._bullet = ""
        return True


def _depth_at(element: HtmlElement) -> int:
    return sum(map(_is_quote, element.iterancestors()))


def _is_for_layout(cell: HtmlElement) -> bool:
    """Tells whether a cell is a block of the page, and not one value in a row of data or of headers."""
    label = cell.getprevious()
    if label is not None and label.tag in ("td", "th") and label.text_content().strip().endswith(":"):
        return False
    return cell.find(".//table") is not None or len(cell.text_content().split()) > DATA_CELL_WORDS
