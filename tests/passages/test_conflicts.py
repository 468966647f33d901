import pytest

from newsroom.passages.conflicts import conflicts
from tests.samples.reports import dossier_of, report


def found(one, other, **fields):
    pairs = conflicts(dossier_of(report("Herald", one), report("Gazette", other, **fields)))
    return [(first.text, second.text) for first, second in pairs]


@pytest.mark.parametrize(
    "pair",
    [
        (
            "The strike left 23 ships waiting at anchor.",
            "Pilots said 31 ships were waiting at anchor on Monday.",
        ),
        (
            "A landslide killed 12 people in Orvik on Monday.",
            "At least 17 people died when a hillside fell on Orvik.",
        ),
        ("The death toll from the flood rose to 40.", "Floods have left 52 dead, officials said."),
        ("The blast injured seven people at the mill.", "Nine people were wounded in the mill blast."),
        ("The new bridge will cost $86 million to build.", "Building the bridge will cost $120 million."),
        ("Wages will rise by 11 percent under the deal.", "Under the deal, wages rise 14%."),
        ("About 2,000 protesters marched on parliament.", "Some 5,000 protesters marched to parliament."),
        ("山体滑坡造成12人死亡。", "山体滑坡已造成17人死亡。"),
    ],
)
def test_finds_two_figures_for_one_thing(pair):
    assert found(*pair) == [pair]


@pytest.mark.parametrize(
    "pair",
    [
        ("Officials released 2,891 files on Monday.", "Officials released nearly 3,000 files on Monday."),
        ("The index lost 2,352 points on Monday.", "The index lost 2,352.60 points on Monday."),
        ("The index lost 1,800 points after the opening bell.", "The index lost 1,255 points on the day."),
        ("The bridge will cost $1.2 billion to build.", "The bridge will cost $1,214 million to build."),
        (
            "The strike left 23 ships waiting at anchor.",
            "The strike left more than 20 ships waiting at anchor.",
        ),
        ("The blast killed twelve people at the mill.", "The blast killed 12 people at the mill."),
        ("The blast killed 12 people at the mill.", "The blast injured 17 people at the mill."),
        ("The blast killed 12 people at the mill.", "The blast killed five children at the mill."),
        ("Officials in Orvik reported 40 new cases.", "Officials in Halden reported 55 new cases."),
        ("Exports rose 3 percent in January.", "Exports rose 5 percent in February."),
        ("Exports rose 3 percent on the year.", "Imports rose 5 percent on the year."),
        ("Exports rose 3 percent on the year.", "Exports fell 5 percent on the year."),
        ("The harbour opened in 1994 to ferries.", "The harbour opened in 1998 to ferries."),
        ("The firm launched its Heron 9 rocket.", "The firm launched its Heron 7 rocket."),
    ],
)
def test_rounding_and_different_things_are_no_conflict(pair):
    assert found(*pair) == []


def test_a_count_days_later_is_no_conflict():
    assert found("The flood killed 12 people.", "The flood killed 17 people.", day=16) == []


def test_an_article_with_both_figures_settles_it():
    assert (
        found("The flood killed 12 people.", "The flood killed 17 people. It first killed 12 people.") == []
    )
