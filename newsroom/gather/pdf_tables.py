"""Finds a PDF's tables, and works out each cell's row and column from its rules, or else from its place."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from newsroom.gather.line_ends import LineJoiner
from newsroom.gather.omissions import without_blanks
from newsroom.gather.pdf_records import Box, PrintedCell, PrintedLine, PrintedWord, is_right_to_left
from newsroom.gather.tables import LONGEST_CELL_WORDS, MAX_COLUMNS, Cell, CellGrid, is_amount, is_prose

# These are in font sizes.
WIDEST_ROW_STEP = 4
WIDEST_LINE_STEP = 1.5
NEARLY_ALIGNED = 0.4

MOST_LINES_IN_A_ROW = 12
LOOK_AHEAD = 4
ROWS_COMPARED = 60
PAGE_STEP = 100_000
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*")
# Three digits after a space may be the thousands of one figure.
_TWO_FIGURES = re.compile(
    r"[-−+$€£]?\d(?:[\d.,]*\d)?(?:%|m|bn|k)? (?!\d{3}(?!\d))[-−+$€£]?\d[\d.,]*(?:%|m|bn|k)?"
)
_Gap: TypeAlias = tuple[float, float]


class PageLine(NamedTuple):
    page: int
    line: PrintedLine


@dataclass
class _CellText:
    """Text that is within one cell, with the box that places it. Later pages are lower down."""

    lines: list[str]
    box: Box
    source: PageLine


def side_by_side(lines: Sequence[PageLine]) -> Iterator[Sequence[PageLine]]:
    """Yields the lines in runs: those of a table, or of columns that were drawn across, or one alone."""
    done = start = 0
    while start < len(lines):
        end = _end_of_frames(lines, start)
        if _ruled_pieces(lines[start:end]):
            yield from _unruled_runs(lines[done:start])
            yield lines[start:end]
            done = end
        start = max(end, start + 1)
    yield from _unruled_runs(lines[done:])


def _unruled_runs(lines: Sequence[PageLine]) -> Iterator[Sequence[PageLine]]:
    start = 0
    while start < len(lines):
        end = _end_of_columns(lines, start)
        yield lines[start:end]
        start = end


def table_rows(run: Sequence[PageLine]) -> list[tuple[str, PageLine]]:
    """Returns the text of each row with a line that it is printed on, or nothing if the run is no table."""
    if len(run) < 2:
        return []
    ruled = _ruled_pieces(run)
    pieces = ruled or _unruled_pieces(run)
    if is_right_to_left("".join(piece.lines[0] for piece in pieces)):
        pieces = [replace(p, box=p.box._replace(left=-p.box.right, right=-p.box.left)) for p in pieces]
    rows = _tracks([(-piece.box.top, -piece.box.bottom) for piece in pieces])
    columns = _aligned(_tracks([(piece.box.left, piece.box.right) for piece in pieces]), rows)
    joiner = LineJoiner([text for piece in pieces for text in piece.lines])
    cells = _one_to_a_place(
        [
            Cell(
                text := without_blanks(joiner.joined(piece.lines)),
                down,
                across,
                piece.source.line.bold and not is_amount(text),
            )
            for piece, down, across in zip(pieces, rows, columns, strict=True)
        ]
    )
    height = max(down.stop for down in rows)
    table = CellGrid(cells if ruled else _with_headings_widened(cells, pieces), height)
    if table.width > MAX_COLUMNS or (not table.headings and _is_layout(run, cells, ruled=bool(ruled))):
        return []
    sources = {row: piece.source for piece, down in zip(pieces, rows, strict=True) for row in down}
    return [(text, sources[row]) for row, text in enumerate(table.lines()) if text]


def _is_layout(run: Sequence[PageLine], cells: Sequence[Cell], *, ruled: bool) -> bool:
    """Tells whether a run without headings is prose in boxes, or two lines that have wide gaps by chance."""
    split = [line for _, line in run if len(line.cells) > 1]
    if not ruled and len(split) == 2:
        seconds = [_sides(line.cells[1].words) for line in split]
        if all(abs(one - other) > 2 * split[0].size for one, other in zip(*seconds, strict=True)):
            return True
    if any(is_amount(cell.text) for cell in cells):
        return False
    wordy = {cell.rows.start for cell in cells if is_prose(cell.text)}
    return 3 * len(wordy) >= len({cell.rows.start for cell in cells})


def _sides(words: Sequence[PrintedWord]) -> tuple[float, float]:
    return min(word.left for word in words), max(word.right for word in words)


def _text(words: Sequence[PrintedWord]) -> str:
    return " ".join(word.text for word in words)


def _has_amounts(line: PrintedLine) -> bool:
    return any(is_amount(_text(cell.words)) for cell in line.cells)


def _lowered(box: Box, page: int) -> Box:
    return box._replace(bottom=box.bottom - page * PAGE_STEP, top=box.top - page * PAGE_STEP)


def _end_of_frames(lines: Sequence[PageLine], start: int) -> int:
    """Returns the end of the run of lines whose frames adjoin, which may go on over the page."""
    bottom, last_page = None, lines[start].page
    for at in range(start, len(lines)):
        page, line = lines[at]
        frames = [cell.frame for cell in line.cells if cell.frame]
        if len(frames) < len(line.cells):
            return at
        if page != last_page:
            first_row = [one.line for one in lines[at : at + 4] if one.line.height > frames[0].bottom]
            if not any(map(_has_amounts, first_row)):
                return at
            bottom, last_page = None, page
        if bottom is not None and max(frame.top for frame in frames) < bottom - line.size / 2:
            return at
        bottom = (
            min(frame.bottom for frame in frames)
            if bottom is None
            else min(bottom, *(f.bottom for f in frames))
        )
    return len(lines)


def _ruled_pieces(run: Sequence[PageLine]) -> list[_CellText]:
    """Returns the text in each frame, or nothing unless the frames are the cells of a grid."""
    pieces: dict[Box, _CellText] = {}
    for source in run:
        frames = [_lowered(cell.frame, source.page) for cell in source.line.cells if cell.frame]
        if len(frames) < len(source.line.cells) or len(set(frames)) == 1 < len(frames):
            return []
        for frame, cell in zip(frames, source.line.cells, strict=True):
            piece = pieces.setdefault(frame, _CellText([], frame, source))
            piece.lines.append(_text(cell.words))
            if sum(1 for text in piece.lines if _FIGURE.fullmatch(text) and is_amount(text)) > 1:
                # The rules are around a whole row or column.
                return []
    is_grid = (
        pieces
        and max(b.left for b in pieces) >= min(b.right for b in pieces)
        and max(b.bottom for b in pieces) >= min(b.top for b in pieces)
    )
    return list(pieces.values()) if is_grid else []


def _end_of_columns(lines: Sequence[PageLine], start: int) -> int:
    """Returns the end of the run of lines that stand in columns, which is one line long if there is none."""
    ahead = [line for _, line in lines[start : start + LOOK_AHEAD]]
    model, first = max(ahead, key=lambda line: len(line.cells)), ahead[0]
    end, lowest = start + 1, first.height
    if len(model.cells) < 2 or not _may_open_a_table(ahead, model):
        return end
    rows: list[PrintedLine] = []
    for at in range(start, len(lines)):
        page, line = lines[at]
        if page != lines[max(at - 1, start)].page:
            if not (rows and at == end and len(line.cells) > 1 and _has_amounts(line)):
                break
            lowest = line.height
        step = (lowest - line.height) / line.size
        if not -MOST_LINES_IN_A_ROW < step < WIDEST_ROW_STEP or at - end > MOST_LINES_IN_A_ROW:
            break
        if len(line.cells) > 1 or _is_a_close_row(line, model):
            if rows and _opens_a_table(line, rows[-1], follows_at_once=at == end and step < 3):
                break
            rows.append(line)
            model, end = max(line, model, key=lambda one: len(one.cells)), at + 1
        elif not _fits_a_column(line, model, is_above=not rows):
            break
        elif at == end and step < (0.9 if _is_in_first_column(line, model) else 2.5):
            # It is part of a row. A short line further down the first column may be what follows the table.
            end = at + 1
        lowest = min(lowest, line.height)
    return end if len(rows) > 1 else start + 1


def _may_open_a_table(ahead: Sequence[PrintedLine], model: PrintedLine) -> bool:
    """Tells whether the first of these lines is a row or part of one, and not the text above a table."""
    first = ahead[0]
    if len(first.cells) > 1 or _is_a_close_row(first, model):
        return True
    if _is_in_first_column(first, model):
        return any(line.height > first.height - 0.8 * first.size for line in ahead[1:])
    words = first.cells[0].words
    return len(words) <= LONGEST_CELL_WORDS / 2 and not words[-1].text.endswith(".")


def _opens_a_table(line: PrintedLine, last_row: PrintedLine, *, follows_at_once: bool) -> bool:
    """Tells whether a line is the heading of a further table, and not a row of the one above."""
    is_apart = not follows_at_once and last_row.height - line.height > 2.2 * line.size
    return (is_apart or line.bold > last_row.bold) and _has_amounts(last_row) and not _has_amounts(line)


def _is_in_first_column(line: PrintedLine, model: PrintedLine) -> bool:
    left, right = _sides(line.cells[0].words)
    first, second = (_sides(cell.words) for cell in model.cells[:2])
    return left < first[1] if first < second else right > first[0]


def _crossed_gaps(cell: PrintedCell, gaps: Iterable[_Gap]) -> list[_Gap]:
    left, right = _sides(cell.words)
    return [(start, end) for start, end in gaps if left < start and end < right]


def _fits_a_column(line: PrintedLine, model: PrintedLine, *, is_above: bool) -> bool:
    """Tells whether a line could be in a cell. Above the rows, it may be a heading over several columns."""
    may_span = is_above and not _is_in_first_column(line, model)
    return line.size < 1.1 * model.size and (may_span or not _crossed_gaps(line.cells[0], _gaps(model.cells)))


def _is_a_close_row(line: PrintedLine, model: PrintedLine) -> bool:
    """Tells whether a line with no wide gap is a row all the same, whose cells nearly touch."""
    cell, gaps = line.cells[0], _gaps(model.cells)
    parts = len(_parted(cell, gaps, line.size))
    is_short = len(cell.words) <= 3 * parts and cell.words[-1].text[-1] not in ".:"
    return is_short and parts > len(_crossed_gaps(cell, gaps)) > 1


def _gaps(cells: Sequence[PrintedCell]) -> list[_Gap]:
    return [(min(a[1], b[1]), max(a[0], b[0])) for a, b in pairwise(_sides(cell.words) for cell in cells)]


def _parted(cell: PrintedCell, gaps: Iterable[_Gap], size: float) -> list[PrintedCell]:
    """Returns a cell cut between two figures, and at each space that lines up with a gap in another row."""
    words = cell.words
    if len(words) == 1:
        return [cell]
    spaces = [(min(a.right, b.right), max(a.left, b.left)) for a, b in pairwise(words)]
    cuts = {
        place
        for place, (one, other) in enumerate(pairwise(words), 1)
        if _TWO_FIGURES.fullmatch(f"{one.text} {other.text}")
    }
    for start, end in _crossed_gaps(cell, gaps):
        misses = [
            (min(abs(left - start), abs(right - end)), place)
            for place, (left, right) in enumerate(spaces, 1)
            if left < end and start < right
        ]
        if misses and min(misses)[0] < NEARLY_ALIGNED * size:
            cuts.add(min(misses)[1])
    return [cell._replace(words=words[a:b]) for a, b in pairwise([0, *sorted(cuts), len(words)])]


def _unruled_pieces(run: Sequence[PageLine]) -> list[_CellText]:
    """Returns the text of each cell, with the lines of a wrapped one together."""
    rows = [line.cells for _, line in run]
    gaps: set[_Gap] = set()
    # The cuts between figures show where to cut the headings above them.
    for _ in range(2):
        rows = [[part for cell in row for part in _parted(cell, gaps, run[0].line.size)] for row in rows]
        gaps = {gap for row in rows[:ROWS_COMPARED] for gap in _gaps(row)} | set(_gutters(rows))
    pieces: list[_CellText] = []
    for source, cells in zip(run, rows, strict=True):
        size = source.line.size
        is_a_row = len(cells) > 1 and abs(cells[1].height - cells[0].height) < size / 4
        for place, cell in enumerate(cells):
            box = Box(*_sides(cell.words), cell.height - 0.1 * size, cell.height + 0.75 * size)
            piece = _CellText([_text(cell.words)], _lowered(box, source.page), source)
            may_go_on = pieces and not place and (not is_a_row or piece.lines[0][0].islower())
            if may_go_on and _is_wrapped(pieces[-1], piece):
                above = pieces.pop()
                sides = min(box.left, above.box.left), max(box.right, above.box.right)
                piece = _CellText(
                    above.lines + piece.lines, Box(*sides, piece.box.bottom, above.box.top), above.source
                )
            pieces.append(piece)
    for piece, following in pairwise(pieces):
        # A cell that is drawn before a higher one is centred on several rows.
        if following.box.bottom > piece.box.top:
            rise = following.box.top - piece.box.top
            piece.box = piece.box._replace(bottom=piece.box.bottom - rise, top=following.box.top)
    return pieces


def _gutters(rows: Sequence[Sequence[PrintedCell]]) -> Iterator[_Gap]:
    """Yields the gaps between the columns of figures, which no one row shows if many cells are empty."""
    figures = sorted(_sides(cell.words) for row in rows for cell in row if is_amount(_text(cell.words)))
    reached = accumulate((right for _, right in figures), max)
    yield from ((end, left) for end, (left, _) in zip(reached, figures[1:], strict=False) if end < left)


def _is_wrapped(above: _CellText, below: _CellText) -> bool:
    step = (above.box.bottom - below.box.bottom) / below.source.line.size
    overlaps = below.box.left < above.box.right and above.box.left < below.box.right
    return overlaps and 0 < step < WIDEST_LINE_STEP and not _FIGURE.fullmatch(above.lines[-1])


def _tracks(extents: Sequence[tuple[float, float]]) -> list[range]:
    """Returns the rows, or the columns, that each extent covers. Extents that overlap share one."""
    points: list[float] = []
    for start, end in sorted(extents, key=lambda extent: extent[1]):
        if not points or start >= points[-1]:
            points.append(max(end - 0.01, start))
    return [
        range(bisect_left(points, start), bisect_right(points, max(start, end))) for start, end in extents
    ]


def _aligned(columns: Sequence[range], rows: Sequence[range]) -> list[range]:
    """Joins adjacent columns that no row fills both of, as when figures are not under their heading."""
    ending, starting = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    for across, down in zip(columns, rows, strict=True):
        ending[across.stop - 1].update(down)
        starting[across.start].update(down)
    numbers, filled = [0], set(ending[0])
    for column in range(1, max(across.stop for across in columns)):
        is_new = not filled.isdisjoint(starting[column])
        numbers.append(numbers[-1] + is_new)
        filled = ending[column] | (set() if is_new else filled)
    return [range(numbers[across.start], numbers[across.stop - 1] + 1) for across in columns]


def _one_to_a_place(cells: list[Cell]) -> list[Cell]:
    """Returns the cells with the text of any that fall in one place joined, so that none is lost."""
    first: dict[tuple[int, int], int] = {}
    for number, cell in enumerate(cells):
        places = [(row, column) for row in cell.rows for column in cell.columns]
        if (held := next((first[place] for place in places if place in first), None)) is None:
            first |= dict.fromkeys(places, number)
        else:
            cells[held] = cells[held]._replace(text=f"{cells[held].text} {cell.text}".strip())
            cells[number] = cell._replace(text="")
    return cells


def _with_headings_widened(cells: list[Cell], pieces: Sequence[_CellText]) -> list[Cell]:
    """Returns the cells with each heading of an upper row stretched over the columns that it names."""
    top, second = ([n for n, cell in enumerate(cells) if cell.rows.start == row] for row in (0, 1))
    named = {column for number in second for column in cells[number].columns} - {0}
    groups = sorted(
        (n for n in top if not named.isdisjoint(cells[n].columns)), key=lambda n: pieces[n].box.left
    )
    if not 0 < len(groups) <= len(named) / 2 or any(is_amount(cells[n].text) for n in top + second):
        return cells
    boxes = defaultdict[int, list[Box]](list)
    for cell, piece in zip(cells, pieces, strict=True):
        if cell.rows.start and len(cell.columns) == 1:
            boxes[cell.columns.start].append(piece.box)
    sides = {column: (min(b.left for b in own), max(b.right for b in own)) for column, own in boxes.items()}
    free = sorted(named.intersection(sides))
    for number, following in zip(groups, [*groups[1:], None], strict=True):
        box, own = pieces[number].box, cells[number].columns
        limit = cells[following].columns.start if following is not None else MAX_COLUMNS
        options = [(a, b) for a in free for b in free if a <= own.start and max(a + 1, own[-1]) <= b < limit]
        if not options:
            continue
        if (
            own.start in sides
            and abs(box.left - sides[own.start][0]) < NEARLY_ALIGNED * pieces[number].source.line.size
        ):
            first, last = max(options)
        else:
            first, last = min(
                options, key=lambda o: abs(sides[o[0]][0] + sides[o[1]][1] - box.left - box.right)
            )
        cells[number] = cells[number]._replace(columns=range(first, last + 1))
        free = [column for column in free if column > last]
    return cells
