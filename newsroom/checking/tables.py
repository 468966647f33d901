"""Holds a figure to the row and column that a sentence names.

A table's row is one line that names its columns: "Club: Amberley Town; Wins: 9; Points: 31".
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from newsroom.language.cache import TextCache
from newsroom.language.clauses import split_clauses
from newsroom.language.dates import without_dates
from newsroom.language.figures import Figure, agrees, figures, same_unit, without_figures
from newsroom.language.wordlists import spellings, word_list
from newsroom.language.words import stem, terms, tokens, words
from newsroom.records import Finding

MOST_HEADING_WORDS = 12
_HEADINGS = spellings("tables_headings")
_COMPARISONS = word_list("tables_comparisons")
_LINKING_WORDS = word_list("tables_linking_words")
_PRONOUN = re.compile(r"\b(?:he|she|it|they|we|his|her|its|their|our)\b", re.IGNORECASE)
_UNIT = re.compile(r" ?(?:\(|, )(?:in )?(?P<currency>[$€£¥]?) ?(?P<unit>[^()]{0,20})\)?$| ?(?P<percent>%)")


class RowCell(NamedTuple):
    heading: str
    value: str

    def __str__(self) -> str:
        return f"{self.heading}: {self.value}" if self.heading else self.value


@dataclass(frozen=True, slots=True)
class _Placed:
    """A figure of the evidence, with the terms that name its row and its column."""

    figure: Figure
    row: frozenset[str]
    column: frozenset[str]
    written: str
    line: str


@TextCache
def cells_in(line: str) -> tuple[RowCell, ...]:
    """Returns the cells of a table's row, or () for any other text."""
    parts = (part.partition(": ") for part in line.split("; "))
    cells = tuple(RowCell(heading, value) if value else RowCell("", heading) for heading, _, value in parts)
    has_headings = all(len(cell.heading.split()) <= MOST_HEADING_WORDS for cell in cells)
    return cells if len(cells) > 1 and cells[-1].heading and has_headings else ()


def rows_in(line: str) -> list[str]:
    """Returns the rows that the line holds: several if a text file's lines were joined, and none in prose."""
    if not (cells := cells_in(line)):
        return []
    return re.split(rf"(?<!;) (?={re.escape(cells[0].heading)}: )", line) if cells[0].heading else [line]


@TextCache
def row_name(line: str) -> frozenset[str]:
    """Returns the terms that tell a row from the others: those of its cells that are not amounts."""
    values = [cell.value for cell in cells_in(line)]
    return _keys(" ".join([value for value in values if not is_an_amount(value)] or values[:1]))


def is_an_amount(value: str) -> bool:
    """Says whether a cell holds a figure and no words. A year or date is no amount: it can name a row."""
    found = figures(without_dates(value))
    return any(not figure.is_year for figure in found) and not terms(without_figures(value))


def with_units(text: str) -> str:
    """Returns a row with "Sales: $12m" for "Sales ($m): 12", and any other text as it is."""
    return "; ".join(str(_with_unit(cell)) for cell in cells_in(text)) or text


def as_a_phrase(text: str) -> str:
    """Returns a row as "Amberley, Wins: 9; Points: 31" for a small model, and other text as it is."""
    if not (cells := cells_in(with_units(text))):
        return text
    return f"{cells[0].value}, {'; '.join(map(str, cells[1:]))}"


def _with_unit(cell: RowCell) -> RowCell:
    if not (unit := _UNIT.search(cell.heading)) or not re.fullmatch(r"[-−]?[\d.,]+", cell.value):
        return cell
    measure = re.sub(r"^['’]?000s?$", "thousand", unit["percent"] or unit["unit"])
    value = f"{unit['currency'] or ''}{cell.value}{' ' if len(measure) > 1 else ''}{measure}"
    is_understood = any(figure.unit or figure.scale > 1 for figure in figures(value))
    return RowCell(cell.heading.replace(unit[0], ""), value) if is_understood else cell


def misplaced_figures(text: str, evidence: Sequence[str]) -> Iterator[tuple[Finding, str]]:
    """Yields a finding on each figure that the evidence has, but not in the row and column named.

    With each comes the line of evidence that says otherwise. All must have been through `with_units`.
    """
    prose = [line for line in evidence if not cells_in(line)]
    entries = [entry for line in evidence for entry in _entries_of_row(line)]
    if entries:
        yield from _against_rows(text, entries, prose)
    if cells_in(text):
        yield from _against_prose(cells_in(text), prose, entries)
        yield from _against_cells(cells_in(text), evidence)


def restates_a_row(text: str, evidence: Sequence[str]) -> bool:
    """Says whether the text only gives some cells of one row, as "Amberley has 31 points" does."""
    text = with_units(text)
    said, small_words = _keys(text), {word for word in words(text) if not stem(word)}
    for row in filter(cells_in, map(with_units, evidence)):
        entries, (label, *_) = _entries_of_row(row), cells_in(row)
        if cells_in(text) and set(cells_in(text)) <= set(cells_in(row)):
            return True
        if said <= _keys(row) and small_words <= _LINKING_WORDS and _keys(label.value) <= said:
            named = [
                (figure, cells) for figure, cells, _ in _named_entries(text, entries) if figure.is_amount
            ]
            if named and all(_is_spelled_out(figure, cells, said) for figure, cells in named):
                return True
    return False


def _is_spelled_out(figure: Figure, entries: Sequence[_Placed], said: frozenset[str]) -> bool:
    if len(entries) != 1:
        return False
    column, given = entries[0].column, entries[0].figure
    return bool(column) and column <= said and agrees(figure, given) and figure.hedge == given.hedge


def _against_rows(
    text: str, entries: Sequence[_Placed], prose: Sequence[str]
) -> Iterator[tuple[Finding, str]]:
    named = list(_named_entries(text, entries))
    # In "468 ships in 2026, up from 410", the words for 2026 are already spoken for.
    taken = {entry for figure, meant, _ in named for entry in meant if agrees(figure, entry.figure)}
    for figure, meant, names_a_row in named:
        if taken.issuperset(meant) or any(agrees(figure, entry.figure) for entry in meant):
            continue
        giving = [line for line in prose if any(agrees(figure, other) for other in figures(line))]
        if not giving and not any(agrees(figure, entry.figure) for entry in entries):
            continue
        if not any(_may_speak_of(line, meant, entries) for line in giving):
            written = text[figure.start : figure.end]
            instead = f"“{meant[0].written}”" if len(meant) == 1 else "other figures"
            reason = f"The table gives {instead}, not {written}."
            yield Finding("wrong" if names_a_row else "conflict", reason), meant[0].line


def _may_speak_of(prose: str, meant: Sequence[_Placed], entries: Sequence[_Placed]) -> bool:
    """Says whether prose that has the figure could be giving it for these cells, or for no cell at all."""
    said = _keys(prose)
    rows = _narrowed(entries, said, lambda entry: entry.row)
    is_one_column = len({entry.column for entry in meant}) == 1
    names_the_column = not is_one_column or not said.isdisjoint(meant[0].column)
    return names_the_column and (not rows or not set(rows).isdisjoint(meant))


def _named_entries(text: str, entries: Sequence[_Placed]) -> Iterator[tuple[Figure, Sequence[_Placed], bool]]:
    """Yields each figure, the cells that the words nearest to it name, and whether those words name a row."""
    names = frozenset[str]().union(*(entry.row | entry.column for entry in entries))
    for figure in figures(without_dates(text)):
        before = split_clauses(text[: figure.start].replace(": ", " "), parting_moves=True)
        after = split_clauses(text[figure.end :].replace(": ", " "), parting_moves=True)
        is_a_name = not figure.is_year and not names.isdisjoint(terms(text[figure.start : figure.end]))
        if figure.ordinal or is_a_name or not _COMPARISONS.isdisjoint(words(after[0])[:2]):
            continue
        own, earlier, later = f"{before[-1]} {after[0]}", " ".join(before[:-1]), " ".join(after[1:])
        alike = [
            one for one in entries if one.figure.is_year == figure.is_year and same_unit(figure, one.figure)
        ]
        columns = _nearest(alike, [figure.noun, own, *before[-2::-1]], later, lambda entry: entry.column)
        # "They have 31 points, ahead of Brook" gives no points to Brook.
        rows = _nearest(
            columns or alike,
            [own, earlier],
            "" if _PRONOUN.search(text, 0, figure.start) else later,
            lambda one: one.row,
        )
        if (rows and columns) if figure.is_year else (rows or columns):
            yield figure, rows or columns, bool(rows)


def _nearest(
    entries: Sequence[_Placed],
    scopes: Iterable[str],
    last_resort: str,
    names: Callable[[_Placed], frozenset[str]],
) -> Sequence[_Placed]:
    """Returns the entries that the scopes name, of which each may only narrow what those before it chose."""
    chosen: Sequence[_Placed] = []
    for scope in scopes:
        chosen = _narrowed(chosen or entries, _keys(scope), names) or chosen
    return chosen or _narrowed(entries, _keys(last_resort), names)


def _narrowed(
    entries: Sequence[_Placed], said: frozenset[str], names: Callable[[_Placed], frozenset[str]]
) -> list[_Placed]:
    """Returns the entries that are named best: "North Quay" names that row, and not the South Quay too."""
    shared = {names(entry) & said for entry in entries}
    best = {one for one in shared if one and not any(one < other for other in shared)}
    return [entry for entry in entries if names(entry) & said in best]


def _against_prose(
    cells: Sequence[RowCell], prose: Sequence[str], rows: Sequence[_Placed]
) -> Iterator[tuple[Finding, str]]:
    """Doubts a draft's cell if the prose gives its figure to something else, and another figure to it."""
    *labels, cell = cells
    label = " ".join(one.value for one in labels)
    lines = list(map(_entries_of_prose, prose))
    for figure in filter(lambda one: one.is_amount, figures(without_dates(cell.value))):
        alike = [[entry for entry in line if same_unit(figure, entry.figure)] for line in lines]
        giving = [line for line in alike if any(agrees(figure, entry.figure) for entry in line)]
        named = [_nearest(line, [label, cell.heading], "", lambda entry: entry.row) for line in giving]
        # Where the sentence with the figure names neither, another may count the very thing: "70 shops".
        counted = _narrowed(
            [one for line in alike for one in line], _keys(f"{label} {cell.heading}"), lambda one: one.column
        )
        meant = [entry for some in named for entry in some] or counted
        if giving and meant and not any(agrees(figure, entry.figure) for entry in (*meant, *rows)):
            yield (
                Finding("conflict", f"The passages give {meant[0].written} for that, not {cell.value}."),
                meant[0].line,
            )


def _against_cells(cells: Sequence[RowCell], evidence: Sequence[str]) -> Iterator[tuple[Finding, str]]:
    """Doubts words in a draft's cell if the same row and column of a source have none of them."""
    rows = [line for line in evidence if cells[0] in cells_in(line)]
    for cell in (one for one in cells[1:] if one.heading and not is_an_amount(one.value)):
        given = {one: line for line in rows for one in cells_in(line) if one.heading == cell.heading}
        if given and not any(set(words(cell.value)) & set(words(other.value)) for other in given):
            other, line = next(iter(given.items()))
            yield Finding("conflict", f"The table gives “{other}”, not {cell.value}."), line


@TextCache
def _entries_of_row(line: str) -> list[_Placed]:
    name = row_name(line)
    return [
        _Placed(figure, name, _keys(cell.heading), str(cell), line)
        for cell in cells_in(line)
        for figure in figures(without_dates(cell.value))
    ]


def _entries_of_prose(line: str) -> list[_Placed]:
    """Returns its amounts, each with its clause as its row and the noun that it counts as its column."""
    return [
        _Placed(figure, _keys(clause), _keys(figure.noun), clause[figure.start : figure.end], line)
        for clause in split_clauses(line)
        for figure in figures(without_dates(clause))
        if figure.is_amount
    ]


@TextCache
def _keys(text: str) -> frozenset[str]:
    """Returns its terms, with "Pts" read as "points" and "won" as "wins"."""
    return frozenset(terms(" ".join(_HEADINGS.get(token.lower(), token) for token in tokens(text))))
