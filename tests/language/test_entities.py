from itertools import product

import pytest

from newsroom.passages.conflicts import conflicts
from newsroom.records import Dossier, Focus
from newsroom.stories.dossiers import assemble
from tests.samples.clippings import WEEK, clip

RESULTS = """{0} sales climb {1}% in first half
    {0} said on Monday that first-half sales climbed {1}% on strong demand from overseas buyers.
    The board kept its dividend unchanged and repeated its forecast for the full year.
    Analysts had expected a smaller gain, and the shares closed higher in heavy trading."""
FLOOD = """Floods force hundreds from homes
    Floods forced {1} families from their homes in {0} on Monday, the emergency service said.
    Rescue boats worked through the night, and schools were opened as shelters.
    More rain is forecast for the rest of the week."""
SENTENCED = """Former treasurer jailed for fraud
    A court jailed {0} for {1} months on Monday for stealing from a charity.
    The judge called the theft a grave breach of trust. An appeal is expected."""
HOCHWASSER = """Hochwasser in {0}
    Das Hochwasser hat am Montag in {0} {1} Keller überflutet, und die Feuerwehr ist im Einsatz.
    Die Schulen bleiben geschlossen."""
MILL = """Explosion at Corvane mill injures nine
    An explosion at the Corvane Foods mill in Ludmoor injured nine workers on Monday, police said.
    Flour dust ignited in a silo during the night shift. Some 45 firefighters attended.
    Milling has been suspended and inspectors are on the site."""
MILL_RETOLD = """Six hurt in Ludmoor blast
    Six employees were hurt on Monday when a blast tore through Corvane's Ludmoor plant, Ada Finch said.
    Dust in a flour silo caught light overnight, and 45 firefighters were sent. Inspectors have shut it."""
MILL_PRIZE = """Corvane mill wins export award
    The Corvane Foods mill in Ludmoor won an export award on Monday for its flour.
    Judges praised its apprenticeships and its sales to bakeries abroad."""


def clips(*copies):
    return [clip(copy, f"site{n}") for n, copy in enumerate(copies)]


def stories(*copies):
    return assemble(clips(*copies), Focus(), WEEK)


@pytest.mark.parametrize("figure", [14, 19], ids=["same figure", "another figure"])
@pytest.mark.parametrize(
    ("formula", "one", "other"),
    [
        (RESULTS, "Corvane Foods", "Tessaly Foods"),
        (RESULTS, "Shell", "Target"),
        (RESULTS, "Northern Rail", "Southern Rail"),
        (FLOOD, "Ludmoor", "Ludgate"),
        (FLOOD, "North Averly", "South Averly"),
        (FLOOD, "Austria", "Australia"),
        (SENTENCED, "Ana Silva", "Tom Silva"),
        (HOCHWASSER, "Altenau", "Überbach"),
    ],
    ids=lambda value: value[:14],
)
def test_one_formula_about_different_names_is_two_stories(formula, one, other, figure):
    assert len(stories(formula.format(one, 14), formula.format(other, figure))) == 2


@pytest.mark.parametrize(
    ("formula", "one", "other"),
    [
        (RESULTS, "Corvane Foods", "Corvane"),
        (RESULTS, "Averly Steel Works", "ASW"),
        (FLOOD, "Peru", "a Peruvian valley"),
        (FLOOD, "the U.S.", "the United States"),
        (FLOOD, "Ludmoor", "Ludmoor, near Averly,"),
        (SENTENCED, "Ana Silva", "Ms Silva"),
    ],
    ids=lambda value: value[:14],
)
def test_another_form_of_a_name_is_the_same_story(formula, one, other):
    assert len(stories(formula.format(one, 14), formula.format(other, 19))) == 1


def test_datelines_and_speakers_do_not_part_two_reports():
    one, other = (
        FLOOD.format("Ludmoor", 14)
        .replace("Floods forced", f"{dateline} - Floods forced")
        .replace("the emergency service", speaker)
        for dateline, speaker in (("AVERLY (Northwire)", "Ada Finch"), ("SKERROW", "Bram Tolle"))
    )
    assert len(stories(one, other)) == 1


@pytest.mark.parametrize("count", [10, 40])
@pytest.mark.parametrize("formula", [RESULTS, FLOOD], ids=["results", "floods"])
def test_many_articles_to_one_formula_stay_apart_and_a_reprint_still_folds(formula, count):
    names = map("".join, product(("Kel", "Dor", "Bran", "Tol", "Ves", "Mur", "Lud"), "aeiouy", ["vik"]))
    copies = [formula.format(name, 11 + n % 7) for n, name in zip(range(count), names, strict=False)]
    found = stories(*copies, copies[-1])
    assert [(len(story.articles), story.outlets) for story in found] == [(1, 1)] * count


def test_a_round_up_does_not_join_two_events():
    both = FLOOD.format("Ludmoor and Skerrow", 33)
    assert len(stories(FLOOD.format("Ludmoor", 14), FLOOD.format("Skerrow", 19), both)) == 2


def test_figures_of_different_events_are_no_conflict():
    other = MILL.replace("45", "70")
    assert conflicts(Dossier(tuple(clips(MILL, other))))
    assert not conflicts(Dossier(tuple(clips(MILL, other.replace("Ludmoor", "Skerrow")))))


def test_a_short_paraphrase_joins_its_event_but_other_news_of_the_same_names_does_not():
    found = stories(
        MILL,
        MILL.replace("nine", "11").replace("45", "46"),
        MILL.replace("nine", "12"),
        MILL_RETOLD,
        MILL_PRIZE,
    )
    assert [len(story.articles + story.reprints) for story in found] == [4, 1]
