"""A figure holds only for its own row and column, in a source's table and in a draft's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.checking import entailment
from newsroom.checking.checker import Checker
from newsroom.checking.drafts import check_draft
from newsroom.records import Article
from newsroom.settings import Settings
from tests.samples.cited import HERALD

SOURCE = """Amberley Town lead the league after 15 matches.
Club: Amberley Town; Ground: Quay Park; Wins: 9; Losses: 2; Points: 31
Club: Brook Town; Ground: Mill Lane; Wins: 8; Losses: 3; Points: 28
Terminal: North Quay; Ships in 2025: 410; Ships in 2026: 468; Revenue ($m): 12.4
Terminal: South Quay; Ships in 2025: 295; Ships in 2026: 251; Revenue ($m): 7.9
The trust counted 640 pairs in 2021, 820 in 2022 and 1,150 in 2023."""


def check(draft, source=SOURCE, layer="rules"):
    return check_draft(draft, [Article(HERALD, source)], Checker(layer, settings=Settings()))


@pytest.mark.parametrize(
    "claim",
    [
        "Amberley Town has 31 points.",
        "Amberley have 31 points from nine wins.",
        "Brook Town have lost 3 matches.",
        "With 31 points, Amberley Town lead.",
        "Amberley have 31 points, ahead of Brook on 28.",
        "Amberley, who beat Brook, have 31 points.",
        "Amberley Town have more than 30 points.",
        "Amberley Town lead after 15 matches.",
        "North Quay had 468 ships in 2026, up from 410.",
        "North Quay had revenue of $12.4 million.",
    ],
)
def test_a_figure_passes_in_its_own_row_and_column(claim):
    assert check(claim).passed


@pytest.mark.parametrize(
    ("claim", "cell"),
    [
        ("Amberley Town has 9 points.", "Points: 31"),
        ("Amberley Town has 28 points.", "Points: 31"),
        ("Amberley Town has 15 points.", "Points: 31"),
        ("Amberley have nine points and 31 wins.", "Points: 31"),
        ("With 31 points, Brook Town lead.", "Points: 28"),
        ("Brook Town have won 3 matches.", "Wins: 8"),
        ("North Quay had 410 ships in 2026.", "Ships in 2026: 468"),
        ("South Quay had revenue of $12.4 million.", "7.9"),
    ],
)
def test_it_fails_in_another_whatever_a_judge_would_say(claim, cell, monkeypatch):
    monkeypatch.setattr(entailment, "_is_installed", lambda: True)
    monkeypatch.setattr(entailment.LocalModel, "score", lambda *_: 9.0)
    (sentence,) = check(claim, layer="local").sentences
    assert sentence.verdict == "unsupported"
    assert cell in sentence.reason and cell in sentence.closest.text and sentence.contradicted


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Amberley Town has 31 points.", "supported"),
        ("Amberley Town was given 31 points.", "no_mismatch"),
        ("Amberley Town does not have 31 points.", "no_mismatch"),
    ],
)
def test_only_a_bare_restatement_of_a_row_needs_no_judge(claim, verdict):
    assert check(claim).sentences[0].verdict == verdict


def test_a_drafts_table_is_checked_cell_by_cell():
    checked = check("| # | Club | Pts | Wins |\n|-|-|-|-|\n| | Amberley Town | 31 | 8 |\n")
    assert [(one.text, one.line, one.verdict) for one in checked.sentences] == [
        ("Club: Amberley Town; Pts: 31", 3, "supported"),
        ("Club: Amberley Town; Wins: 8", 3, "unsupported"),
    ]


def test_words_in_a_cell_are_held_to_their_row_too():
    table = "| Club | Ground |\n|-|-|\n| Amberley Town | {} |"
    assert check(table.format("Quay Park")).passed
    assert not check(table.format("Mill Lane")).passed


def test_a_drafts_cell_is_held_to_its_clause_in_prose():
    table = "| Year | Pairs |\n|-|-|\n| 2022 | {} |"
    assert check(table.format("820")).passed
    assert not check(table.format("640")).passed


def test_merged_cells_keep_their_columns():
    checked = check(
        "<table><tr><th rowspan=2>Terminal<th colspan=2>Ships in<tr><th>2025<th>2026"
        "<tr><td>North Quay<td><td>468<tr><td>South Quay<td>251<td>251</table>"
    )
    assert [(one.text, one.verdict) for one in checked.sentences] == [
        ("Terminal: North Quay; Ships in 2026: 468", "supported"),
        ("Terminal: South Quay; Ships in 2025: 251", "unsupported"),
        ("Terminal: South Quay; Ships in 2026: 251", "supported"),
    ]


CLUBS = ["Amberley Town", "Brook Town", "Brook Rovers", "St. Ives", "Dunmore", "Elm Vale"]
COLUMNS = ["Goals", "Points", "Corners"]


@given(
    st.permutations(range(11, 29)),
    st.integers(0, 17),
    st.integers(0, 17),
    st.sampled_from(["{0} has {2} {1}.", "| Club | {1} |\n|-|-|\n| {0} | {2} |"]),
    st.sampled_from("\n "),
)
def test_of_all_a_tables_figures_only_the_named_cells_passes(values, named, given, wording, between):
    rows = (
        f"Club: {club}; " + "; ".join(f"{name}: {values[3 * n + m]}" for m, name in enumerate(COLUMNS))
        for n, club in enumerate(CLUBS)
    )
    draft = wording.format(CLUBS[named // 3], COLUMNS[named % 3].lower(), values[given])
    assert check(draft, between.join(rows)).passed == (named == given)
