"""Rewrites the tables of data in an HTML tree as paragraphs, one to a row."""

import re

from lxml.etree import XPath
from lxml.html import HtmlElement

from newsroom.gather.tables import MAX_COLUMNS, Cell, CellGrid, is_amount, is_prose

_GROUPS = ("thead", "tbody", "tfoot")
_ROWS = XPath("tr|thead/tr|tbody/tr|tfoot/tr")
_MAY_HOLD_DATA = XPath('.//table[not(@role="presentation" or @role="none" or .//table or .//h1)]')
_CELLS = XPath("*[self::td or self::th or self::div]")
_TEXT = XPath(".//text()[not(ancestor::script or ancestor::style)]|.//br|.//p|.//div|.//li")
_BOLD = XPath(".//b//text()|.//strong//text()")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)
_NUMBER = re.compile(r"\d{1,4}")


def write_out_tables(tree: HtmlElement) -> None:
    """Replaces each row of data with a paragraph that names its columns. Tables of layout are left."""
    for element in _MAY_HOLD_DATA(tree):
        rows = _ROWS(element)
        cells = _placed(rows)
        table = CellGrid(cells, len(rows))
        if not _holds_data(table, cells):
            continue
        for row, line in zip(rows, table.lines(), strict=True):
            row.clear(keep_tail=True)
            row.tag, row.text = "p", line
        for caption in element.findall("caption"):
            caption.tag = "p"
        for part in [*element.iter(*_GROUPS), element]:
            part.drop_tag()


def drop_unseen(element: HtmlElement) -> None:
    """Removes a hidden or struck element. A table's cell is only emptied, so that the next do not move up."""
    takes_no_room = element.get("hidden") is not None or _NOT_DISPLAYED.search(element.get("style", ""))
    if element.tag not in ("td", "th") or takes_no_room:
        element.drop_tree()
    else:
        element.text, element[:] = None, []


def _holds_data(table: CellGrid, cells: list[Cell]) -> bool:
    if table.width < 2 or len(table.rows) < 2:
        return False
    if any(is_prose(cell.text) for cell in cells):
        return bool(table.headings) and (table.has_figures or table.width > 2)
    return bool(table.headings) or table.has_figures


def _placed(rows: list[HtmlElement]) -> list[Cell]:
    """Returns the cells, each in the first place that no cell from a row above reaches down into."""
    cells: list[Cell] = []
    taken_until = [0] * MAX_COLUMNS
    group_ends = {row.getparent(): number + 1 for number, row in enumerate(rows)}
    for number, row in enumerate(rows):
        column, end = 0, group_ends[row.getparent()]
        for element in _CELLS(row):
            while column < MAX_COLUMNS and taken_until[column] > number:
                column += 1
            if column == MAX_COLUMNS:
                # Rewriting it would lose the rest of the row.
                return []
            across = range(column, min(column + (_span(element, "colspan") or 1), MAX_COLUMNS))
            down = range(number, min(number + (_span(element, "rowspan") or end), end))
            taken_until[across.start : across.stop] = [down.stop] * len(across)
            text = " ".join("".join(one if isinstance(one, str) else " " for one in _TEXT(element)).split())
            cells.append(Cell(text, down, across, _is_heading(element, text)))
    return cells


def _span(cell: HtmlElement, name: str) -> int:
    return int(found[0]) if (found := _NUMBER.search(cell.get(name, ""))) else 1


def _is_heading(cell: HtmlElement, text: str) -> bool:
    if cell.tag == "th" or cell.getparent().getparent().tag == "thead":
        return True
    return not is_amount(text) and "".join("".join(_BOLD(cell)).split()) == text.replace(" ", "")
