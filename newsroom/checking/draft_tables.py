"""Turns a draft's table into one block for each cell, under the names of its row and its column."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from newsroom.checking.blocks import DraftBlock, TextRun, reads_as_a_sentence
from newsroom.checking.tables import is_an_amount
from newsroom.records import LeftOut

MOST_SPANNED = 50
MOST_COLUMNS = 100


@dataclass(eq=False)
class _DraftCell:
    is_heading: bool
    columns: int
    rows: int
    blocks: list[DraftBlock] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)


class DraftTable:
    """Collects the blocks of a table as it is read."""

    def __init__(self) -> None:
        self._rows: list[list[_DraftCell]] = []
        self._cell: _DraftCell | None = None
        self._outside_cells: list[DraftBlock] = []

    @property
    def width(self) -> int:
        """The number of cells in its last row."""
        return len(self._rows[-1]) if self._rows else 0

    def open(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Starts a row for "tr", and a cell for "td" or "th"."""
        if tag == "tr" or not self._rows:
            self._rows.append([])
        if tag != "tr":
            self._cell = _DraftCell(
                tag == "th", _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
            )
            self._rows[-1].append(self._cell)

    def close_cell(self) -> None:
        self._cell = None

    def add(self, blocks: Sequence[DraftBlock]) -> None:
        (self._cell.blocks if self._cell else self._outside_cells).extend(blocks)

    def read(self) -> tuple[list[DraftBlock], list[LeftOut]]:
        """Returns the blocks to check, and the rows of headings, which are checked only with their cells."""
        cells = [cell for row in self._rows for cell in row]
        blocks = [block for cell in cells for block in cell.blocks]
        # Mail is laid out in tables, whose cells hold whole sections.
        if any(len(cell.blocks) > 1 for cell in cells) or any(
            b.kind != blocks[0].kind or b.about for b in blocks
        ):
            return [*self._outside_cells, *blocks], []
        grid = [row for row in _filled(self._rows) if any(cell.blocks for cell in row)]
        top = [row for _, row in takewhile(lambda one: _holds_headings(*one), enumerate(grid[:-1]))]
        found, headings = list(self._outside_cells), []
        for row in top:
            own = [block for cell in dict.fromkeys(row) for block in cell.blocks]
            headings.append(LeftOut(own[0].line, "a table's headings", " | ".join(b.text for b in own)))
        names = [
            " ".join(dict.fromkeys(cell.text for cell in column)).strip()
            for column in zip(*top, strict=False)
        ]
        for row in grid[len(top) :]:
            found += _cells_to_check(row, names)
        return found, headings


def _span(value: str | None) -> int:
    return min(max(int(value[:3]), 1), MOST_SPANNED) if value and value.isdecimal() else 1


def _filled(rows: Sequence[Sequence[_DraftCell]]) -> Iterator[list[_DraftCell]]:
    """Yields each row with a merged cell in every place that it covers."""
    above: dict[int, tuple[_DraftCell, int]] = {}
    for number, row in enumerate(rows):
        above = {place: (cell, last) for place, (cell, last) in above.items() if last >= number}
        place = 0
        for cell in row:
            for _ in range(cell.columns if len(above) < MOST_COLUMNS else 1):
                while place in above:
                    place += 1
                above[place] = (cell, number + cell.rows - 1 if place < MOST_COLUMNS else number)
        yield [above[place][0] for place in sorted(above)]


def _holds_headings(place: int, row: Sequence[_DraftCell]) -> bool:
    says_something = any(is_an_amount(cell.text) or reads_as_a_sentence(cell.text) for cell in row)
    return not says_something and (place == 0 or all(cell.is_heading or not cell.blocks for cell in row))


def _cells_to_check(row: Sequence[_DraftCell], names: Sequence[str]) -> Iterator[DraftBlock]:
    """Yields each cell after the cells that name its row. Those are checked alone if they are sentences."""
    named = {cell: names[n] if n < len(names) else "" for n, cell in reversed(list(enumerate(row)))}
    cells = [cell for cell in dict.fromkeys(row) if cell.blocks]
    wordy = [cell for cell in cells if any(map(str.isalnum, cell.text))]
    labels = [cell for cell in _labels(wordy) if not reads_as_a_sentence(cell.text)]

    def heading(cell: _DraftCell) -> TextRun:
        return TextRun(f"{named[cell]}: " if named[cell] else "")

    about = [piece for cell in labels for piece in (heading(cell), *cell.blocks[0].pieces, TextRun("; "))]
    links = [TextRun("", address) for cell in cells for address in cell.blocks[0].addresses]
    for cell in (cell for cell in cells if cell not in labels):
        yield replace(cell.blocks[0], kind="cell", about=[*links, *about, heading(cell)])


def _labels(cells: Sequence[_DraftCell]) -> Sequence[_DraftCell]:
    """Returns the cells that name the row: those before its figures, or else its first after any rank."""
    is_ranked = len(cells) > 2 and cells[0].text.rstrip(".").isdecimal() and not is_an_amount(cells[1].text)
    rest = cells[1:] if is_ranked and is_an_amount(cells[0].text) else cells
    before_figures = list(takewhile(lambda cell: not is_an_amount(cell.text), rest))
    if 0 < len(before_figures) < len(rest):
        return before_figures
    # A row whose other cells are only links to its source has nothing else to check.
    return rest[:1] if any(not cell.blocks[0].addresses for cell in rest[1:]) else []
