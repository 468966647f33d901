"""Turns a table from any kind of file into lines of text in which each value stays with its column."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

MAX_COLUMNS = 100
MAX_HEADING_ROWS = 4
LONGEST_CELL_WORDS = 8
_AMOUNT = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"(?<![\d.,$€£])(?:19|20)\d\d(?![.,]?\d)")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"\w")


class Cell(NamedTuple):
    text: str
    rows: range
    columns: range
    marked: bool = False
    """Whether the file sets it as a heading."""


def is_amount(text: str) -> bool:
    """Tells whether a cell holds a figure that could not be a column's name, as a year could."""
    return bool(_AMOUNT.match(text)) and not _YEAR.search(text)


def is_prose(text: str) -> bool:
    """Tells whether a cell holds whole sentences, as those of a table that only lays out a page do."""
    words = len(text.split())
    return words > 4 * LONGEST_CELL_WORDS or (words > LONGEST_CELL_WORDS and text.endswith((".", "”")))


class CellGrid:
    """A grid of cells. A merged cell stands in every place that it covers."""

    def __init__(self, cells: Iterable[Cell], height: int) -> None:
        places = {
            (row, column): cell
            for cell in cells
            if cell.text
            for row in range(cell.rows.start, min(cell.rows.stop, height))
            for column in cell.columns
        }
        # Designers add columns that hold nothing, for the space.
        columns = sorted({cell.columns.start for cell in places.values()})
        self.rows = [[places.get((row, column)) for column in columns] for row in range(height)]
        self.width = len(columns)
        self.headings = self._heading_rows()
        """The numbers of the rows that name the columns, in groups: a long table may name them anew."""

    @property
    def has_figures(self) -> bool:
        return any(is_amount(cell.text) for row in self.rows for cell in row if cell)

    def names_by_row(self) -> list[list[str] | None]:
        """Returns the names of the columns, if any, at each row. A row that tells nothing itself has None."""
        found: list[list[str] | None] = []
        names: list[str] = []
        groups = {number: group for group in self.headings for number in group}
        for number, row in enumerate(self.rows):
            names = self._names(groups[number]) if number in groups else names
            is_new = number not in groups and any(cell.rows.start == number for cell in row if cell)
            found.append(names if is_new else None)
        return found

    def texts(self, number: int) -> list[str]:
        """Returns a row's text for each column. A cell that spans several is given in the first."""
        row = self.rows[number]
        return [cell.text if cell and cell not in row[:place] else "" for place, cell in enumerate(row)]

    def lines(self) -> list[str]:
        """Returns a line for each row, such as "Club: Amberley; Wins: 9". That of a heading row is empty."""
        lines: list[str] = []
        for number, (row, names) in enumerate(zip(self.rows, self.names_by_row(), strict=True)):
            if names is None:
                lines.append("")
            elif self._is_a_title(number) and (not names or row[1:2] == row[:1]):
                lines.append(self.texts(number)[0])
            else:
                lines.append(_named(row, names) if names else _in_order(self.texts(number)))
        return lines

    def _names(self, heading_rows: Sequence[int]) -> list[str]:
        """Returns each column's name, which joins the headings that are stacked above it."""
        stacks = zip(*(self.rows[number] for number in heading_rows), strict=True)
        return [" ".join(cell.text for cell in _distinct(stack)).rstrip(": ") for stack in stacks]

    def _heading_rows(self) -> list[list[int]]:
        filled = [number for number, row in enumerate(self.rows) if any(row)]
        # A title, or a note on the units, may stand above the headings.
        while filled and self._is_a_title(filled[0]):
            del filled[0]
        if len(filled) < 2:
            return []
        first = list(takewhile(self._is_marked, filled))
        if not first or len(first) > min(MAX_HEADING_ROWS, len(filled) - 1):
            unmarked = self._unmarked_headings(filled)
            return [unmarked] if unmarked else []
        first = list(takewhile(lambda number: not self._is_a_title(number), first))
        if self._opens_a_stack(first[-1]):
            first += self._unmarked_headings(filled[len(first) :])
        runs = (list(run) for marked, run in groupby(filled[len(first) :], self._is_marked) if marked)
        later = ([number for number in run if not self._is_a_title(number)] for run in runs)
        return [
            first,
            *(run for run in later if run and run[-1] != filled[-1] and self._renames_columns(run)),
        ]

    def _is_a_title(self, number: int) -> bool:
        return _distinct(self.rows[number]) == self.rows[number][:1]

    def _is_marked(self, number: int) -> bool:
        cells = _distinct(self.rows[number])
        return all(cell.marked for cell in cells) and not cells[0].text.endswith(":")

    def _renames_columns(self, numbers: list[int]) -> bool:
        """Tells headings in mid-table from a total or the name of a section, which are marked alike."""
        rows = [_distinct(self.rows[number]) for number in numbers]
        has_amounts = any(is_amount(cell.text) for row in rows for cell in row)
        return len(rows[-1]) >= max(2, self.width - 1) and not has_amounts

    def _opens_a_stack(self, number: int) -> bool:
        """Tells whether a heading in this row stands over several columns, which the next row may name."""
        row = self.rows[number]
        return len(_distinct(row[1:])) < len(row[1:])

    def _unmarked_headings(self, filled: list[int]) -> list[int]:
        """Returns the opening rows that hold no amounts, if they have words or years above figures."""
        found: list[int] = []
        for number in filled[: min(MAX_HEADING_ROWS, len(filled) - 1)]:
            row = self.rows[number]
            texts = [cell.text for cell in _distinct(row)]
            if self._is_a_title(number) or any(is_amount(t) or is_prose(t) or t.endswith(":") for t in texts):
                break
            if found and row[0] and row[0].rows.start == number and not self._opens_a_stack(found[-1]):
                break
            found.append(number)
        body = [self.rows[number] for number in filled[len(found) :] if not self._is_a_title(number)]
        for column, name in enumerate(self._names(found)):
            below = [cell.text for row in body if (cell := row[column])]
            is_figure = is_amount if _DIGIT.search(name) else _DIGIT.search
            figures = sum(1 for text in below if is_figure(text))
            # Two columns are often labels and their values, of which some are figures.
            if self.width == 2 and (figures < len(below) or _DIGIT.search(name)):
                continue
            if _WORD.search(name) and figures > len(below) / 2:
                return found
        return []


def _distinct(cells: Iterable[Cell | None]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(cells) if cell]


def _named(row: Sequence[Cell | None], names: Sequence[str]) -> str:
    over: dict[Cell, dict[str, None]] = {}
    for cell, name in zip(row, names, strict=True):
        if cell:
            over.setdefault(cell, {})[name] = None
    parts = []
    for name, cells in groupby(over, lambda cell: " / ".join(filter(None, over[cell]))):
        texts = [cell.text for cell in cells]
        # Under one heading, a currency's sign may have a cell of its own.
        value = (" | " if all(map(_WORD.search, texts)) else " ").join(texts)
        parts.append(f"{name}: {value}" if name else value)
    return "; ".join(parts)


def _in_order(texts: Sequence[str]) -> str:
    if len(texts) == 2 and (texts[0].endswith(":") or not _WORD.search(texts[0] or "x")):
        # A label or a bullet, and its text.
        return " ".join(texts).strip()
    return " ".join(" | ".join(texts).split())
