"""In every format, a table's row names its columns, and no figure moves to another."""

from random import Random

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from newsroom.gather.markup import plain_text
from newsroom.gather.parse import parse
from newsroom.gather.word import word_as_markdown
from tests.gather.conftest import STORY
from tests.gather.papers import line, pdf, word

OPENING = "The league published its standings on Tuesday."
LEFT, UP = "<", "^"
"""In a grid, a cell that is merged into the one on its left, or above."""


def cells_of(grid):
    """Yields each cell's text, row and column, and how many rows and columns it covers."""
    for r, row in enumerate(grid):
        for c, text in enumerate(row):
            if text not in (LEFT, UP):
                down = next(
                    n for n, below in enumerate([*grid[r + 1 :], None], 1) if not below or below[c] != UP
                )
                across = next(n for n, beside in enumerate([*row[c + 1 :], ""], 1) if beside != LEFT)
                yield text, r, c, down, across


def html_table(grid):
    rows = [""] * len(grid)
    for text, r, _, down, across in cells_of(grid):
        rows[r] += f'<td rowspan="{down}" colspan="{across}">{text}</td>'
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def as_page(grid):
    story = "".join(f"<p>{one}</p>" for one in (*STORY.splitlines(), OPENING))
    return f"<html><body><article><h1>Standings</h1>{story}{html_table(grid)}</article>".encode(), "a.html"


def word_table(grid):
    document = docx.Document()
    document.add_paragraph(OPENING)
    table = document.add_table(len(grid), len(grid[0]))
    for text, r, c, down, across in cells_of(grid):
        table.cell(r, c).merge(table.cell(r + down - 1, c + across - 1)).text = text
    return document


def as_word(grid):
    return word(document=word_table(grid)), "a.docx"


def drawn(grid, *, ruled, top=660):
    page = ""
    for text, r, c, down, across in cells_of(grid):
        x, y, wide, high = 50 + 100 * c, top - 20 * (r + down), 100 * across, 20 * down
        page += f"{x} {y} {wide} {high} re S\n" * ruled
        inset = (wide - 6 * len(text)) / 2 if across > 1 else 96 - 6 * len(text) if text.isdigit() else 4
        page += line(text, y + high / 2 - 3, x=x + inset) if text else ""
    return page


def as_ruled_pdf(grid):
    return pdf(line(OPENING, 700, x=50) + drawn(grid, ruled=True)), "a.pdf"


def as_plain_pdf(grid):
    return pdf(line(OPENING, 700, x=50) + drawn(grid, ruled=False)), "a.pdf"


def as_note(grid):
    rows = [f"| {' | '.join(row)} |" for row in (grid[0], ["---"] * len(grid[0]), *grid[1:])]
    return "\n".join(["# Standings", OPENING, "", *rows]).encode(), "a.md"


def rows_in(body, name):
    return parse(body, f"file:///{name}").article.text.partition(f"{OPENING}\n")[2].splitlines()


FORMATS = [as_page, as_word, as_ruled_pdf, as_plain_pdf]


@pytest.mark.parametrize("made", [*FORMATS, as_note])
@pytest.mark.parametrize("seed", range(3))
def test_empty_cells_move_no_figure(made, seed):
    dice, names = Random(seed), ["Club", "Wins", "Points lost", "Goals", "Points"]
    body = [
        [
            f"{club} Town",
            *(str(dice.randint(1, 999)) if n == full or dice.random() < 0.5 else "" for n in range(4)),
        ]
        for full, club in enumerate(["Amber", "Colden", "Lowick", "Redmoor"])
    ]
    named = [
        "; ".join(f"{name}: {text}" for name, text in zip(names, row, strict=True) if text) for row in body
    ]
    assert rows_in(*made([names, *body])) == named


@pytest.mark.parametrize("made", FORMATS)
def test_stacked_headings_and_merged_cells(made):
    grid = [
        ["Site", "2025", LEFT, "2026", LEFT],
        [UP, "Staff", "Ships", "Staff", "Ships"],
        ["North", "120", "", "140", "7"],
        [UP, "", "3", "80", ""],
        ["South", "9", "4", "", "2"],
    ]
    assert rows_in(*made(grid)) == [
        "Site: North; 2025 Staff: 120; 2026 Staff: 140; 2026 Ships: 7",
        "Site: North; 2025 Ships: 3; 2026 Staff: 80",
        "Site: South; 2025 Staff: 9; 2025 Ships: 4; 2026 Ships: 2",
    ]


@pytest.mark.parametrize("made", FORMATS)
def test_a_table_without_headings_keeps_each_cell_in_its_place(made):
    grid = [["North", "12", "300"], ["South", "", "120"], ["East", "4", "50"]]
    assert rows_in(*made(grid)) == ["North | 12 | 300", "South | | 120", "East | 4 | 50"]


@pytest.mark.parametrize("made", FORMATS[:3])
def test_a_title_a_section_and_a_cell_across_columns(made):
    grid = [
        ["Staff", LEFT, LEFT],
        ["", "2025", "2026"],
        ["Docks", LEFT, LEFT],
        ["Hull", "shut", LEFT],
        ["Leeds", "4", "5"],
        ["York", "6", "7"],
    ]
    assert rows_in(*made(grid)) == [
        "Staff",
        "Docks",
        "Hull; 2025 / 2026: shut",
        "Leeds; 2025: 4; 2026: 5",
        "York; 2025: 6; 2026: 7",
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_pdfs_table_keeps_its_headings_on_the_next_page(ruled):
    grid = [["Berth", "Ships", "Tonnes"], ["North", "12", "300"], ["South", "", "120"], ["East", "4", ""]]
    first = line(OPENING, 200, x=50) + drawn(grid[:2], ruled=ruled, top=170)
    rows = rows_in(pdf(first, drawn(grid[2:], ruled=ruled)), "a.pdf")
    assert rows[1:] == ["Berth: South; Tonnes: 120", "Berth: East; Ships: 4"]


def test_a_word_row_may_start_late_in_a_source_and_in_a_draft():
    document = word_table([["Berth", "Ships", "Tonnes"], ["North", "12", "300"], ["", "", "420"]])
    row = document.tables[0].rows[2]._tr
    row[:2] = [parse_xml(f'<w:trPr {nsdecls("w")}><w:gridBefore w:val="2"/></w:trPr>')]
    body = word(document=document)
    assert rows_in(body, "a.docx")[1] == "Tonnes: 420"
    assert word_as_markdown(body).endswith("| North | 12 | 300 |\n|  |  | 420 |\n")


@pytest.mark.parametrize("made", [as_word, as_note])
def test_a_column_called_date_does_not_date_the_file(made):
    body, name = made(
        [["Date", "Ships", "Tonnes"], ["2 March 2019", "12", "300"], ["3 March 2019", "9", "120"]]
    )
    if made is as_note:
        body = body.replace(OPENING.encode(), b"")
    article = parse(body, f"file:///{name}").article
    assert article.source.published is None
    assert "Date: 2 March 2019; Ships: 12; Tonnes: 300" in article.text


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><th>Name<th>Role<tr><td>Ann<br>Lee<td>Chair", "Name: Ann Lee; Role: Chair"),
        ("<tr><th>A<th>B<th>C<tr><td style='visibility:hidden'>1<td><s>2</s><td>3", "C: 3"),
        ("<tr><th>A<th hidden>B<th>C<tr><td>1<td hidden>2<td>3", "A: 1; C: 3"),
        ("<tr><th>A<th>B<tr><td rowspan=0>x<td>1<tr><td colspan=junk>2", "A: x; B: 1\nA: x; B: 2"),
        ("<tr><th>Year<th colspan=2>Sales<tr><td>2025<td>$<td>12", "Year: 2025; Sales: $ 12"),
        ("<tr><th>A<th>B<tr><td>1<td>2<tr><th>C<th>D<tr><td>3<td>4", "A: 1; B: 2\nC: 3; D: 4"),
        ("<tr><th>Founded<td>1998<tr><th>Staff<td>400", "Founded | 1998\nStaff | 400"),
        ("<tr><th>From:<td>Ann<tr><th>Date:<td>2 March", "From: Ann\nDate: 2 March"),
        (f"<tr><td>Menu<td><p>{OPENING * 2}<p>More.<tr><td>1<td>Foot", f"Menu\n{OPENING * 2}\nMore.\n1 Foot"),
    ],
)
def test_html_tables_as_they_are_written(rows, text):
    assert plain_text(f"<table>{rows}</table>") == text
