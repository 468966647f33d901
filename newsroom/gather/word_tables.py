"""Finds the place of each cell in a Word table, and the formatting that the table gives it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from newsroom.gather.word_runs import Styles, Surroundings
from newsroom.gather.word_xml import OFF, W, first, nearest, number, value

WORD_COLUMNS = 63
"""The most that Word allows."""
_LOOKS = {"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100, "noHBand": 0x200}


class PlacedCell(NamedTuple):
    element: Any
    rows: range
    columns: range
    around: Surroundings
    is_in_heading_row: bool


def placed_cells(table: Any, styles: Styles, outer: Surroundings) -> list[PlacedCell]:
    """Returns the cells in reading order. One that is merged into another only makes that one larger."""
    rows = [row for row in nearest(table, "tr") if first([row], "trPr/del") is None]
    chain = styles.chain(value([table], "tblPr/tblStyle"))
    cells: list[PlacedCell] = []
    above: dict[int, int] = {}
    for place, row in enumerate(rows):
        column, elements = (
            min(max(0, number([row], "trPr/gridBefore")), WORD_COLUMNS),
            list(nearest(row, "tc")),
        )
        repeats = value([row], "trPr/tblHeader") not in ("", *OFF)
        for element in elements:
            start, column = column, column + min(max(1, number([element], "tcPr/gridSpan")), WORD_COLUMNS)
            if _continues(element, "vMerge") and start in above and cells[above[start]].rows.stop == place:
                upper = cells[above[start]]
                cells[above[start]] = upper._replace(rows=range(upper.rows.start, place + 1))
            elif _continues(element, "hMerge") and element is not elements[0]:
                cells[-1] = cells[-1]._replace(columns=range(cells[-1].columns.start, column))
            else:
                applies = {
                    "firstRow": place == 0 or repeats,
                    "lastRow": place == len(rows) - 1,
                    "firstColumn": start == 0,
                    "lastColumn": element is elements[-1],
                }
                own = [*_conditional_styles(table, chain, applies, place), *chain]
                shadings = [
                    first([element], "tcPr/shd"),
                    first([row], "tblPrEx/shd"),
                    first([table], "tblPr/shd"),
                ]
                shadings += (first([style], path) for style in own for path in ("tcPr/shd", "tblPr/shd"))
                above[start] = len(cells)
                around = Surroundings(own, [*shadings, *outer.shadings])
                is_styled = place == 0 and any(one.get(f"{W}type") == "firstRow" for one in own)
                cells.append(
                    PlacedCell(
                        element, range(place, place + 1), range(start, column), around, repeats or is_styled
                    )
                )
    return cells


def _continues(cell: Any, merge: str) -> bool:
    return value([cell], f"tcPr/{merge}") not in ("", "restart")


def _conditional_styles(table: Any, chain: list[Any], applies: dict[str, bool], row: int) -> Iterator[Any]:
    """Yields the parts of the table's style that format this cell, such as that for the first row."""
    look = first([table], "tblPr/tblLook")

    def is_asked_for(name: str) -> bool:
        if look is None:
            return name.startswith("first")
        if (setting := look.get(W + name)) is not None:
            return setting not in OFF
        flags = look.get(f"{W}val", "")
        return (
            flags.isalnum()
            and not flags.strip("0123456789abcdefABCDEF")
            and bool(int(flags, 16) & _LOOKS[name])
        )

    if not (parts := [part for style in chain for part in style.iterfind(f"{W}tblStylePr")]):
        return
    kinds = [name.replace("Column", "Col") for name in applies if applies[name] and is_asked_for(name)]
    if not is_asked_for("noHBand"):
        kinds.append(f"band{(row - is_asked_for('firstRow')) % 2 + 1}Horz")
    yield from (part for kind in kinds for part in parts if part.get(f"{W}type") == kind)
