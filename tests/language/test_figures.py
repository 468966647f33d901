import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.figures import figures


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3,000 dockers", [(3000, "")]),
        ("12 000 km", [(12000, "km")]),
        ("1.234.567,5 Euro", [(1234567.5, "€")]),
        ("1,5 Mio. Euro", [(1.5e6, "€")]),
        ("₹12,50,000", [(1250000, "₹")]),
        ("$1.2bn", [(1.2e9, "$")]),
        ("$5 to 10 million", [(5e6, "$"), (1e7, "$")]),
        ("twenty-five per cent", [(25, "%")]),
        ("two hundred and five thousand", [(205000, "")]),
        ("half a million", [(500000, "")]),
        ("two dozen", [(24, "")]),
        ("five-and-a-half years", [(5.5, "years")]),
        ("two three-day strikes", [(2, ""), (3, "days")]),
        ("down -3.5%", [(-3.5, "%")]),
        ("a 3-2 vote", [(3, ""), (2, "")]),
        ("2:30 p.m.", [(14.5, "clock")]),
        ("1万2000人", [(12000, "")]),
        ("三百五十名", [(350, "")]),
        ("٣٠٠", [(300, "")]),
        ("someone often tends", []),
    ],
)
def test_figures_are_read_however_they_are_written(text, expected):
    assert [(figure.value, figure.unit) for figure in figures(text)] == expected


@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", "\u202f", "'", ""]))
def test_any_thousands_separator_gives_the_number(number, separator):
    (figure,) = figures(f"They counted {f'{number:,}'.replace(',', separator)} in all.")
    assert number in figure.readings


PIECES = [
    *"0139.,:-$%万十三ſİ ",
    "one",
    "half",
    " a ",
    " and ",
    "hundred",
    "million",
    "third",
    " of",
    "pm",
    "m",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text())
def test_figures_come_in_order_from_any_text(text):
    found = figures(text)
    assert all(0 <= figure.start < figure.end <= len(text) for figure in found)
    assert [figure.end for figure in found] == sorted({figure.end for figure in found})
