"""What counts as new among full-length articles, which share much background."""

from datetime import timedelta

import pytest

from newsroom.records import Dossier, Earlier, Story
from newsroom.stories.novelty import remember, unseen
from tests.samples.clippings import NOW, clip

FIRST = """Corvale Water closes Hatherly reservoir after algae bloom
    Corvale Water closed the Hatherly reservoir on Monday after tests found toxic algae near its main intake.
    About 52,000 households have been told to boil their tap water, the utility said.
    Tankers were sent to hospitals, care homes and schools across the valley.
    Managing director Lena Voskuil said the bloom had spread faster than any that her chemists had seen.
    Biologists blame a hot, windless spring and fertiliser washing off the barley farms upstream.
    Anglers said they had complained of green scum along the eastern shore for weeks.
    The sailing club has moved its regatta to the coast.
    Supermarkets are rationing bottled water, and cafes have stopped serving coffee.
    Corvale Water, which pension funds bought a decade ago, supplies most of the county.
    It has borrowed heavily to replace its Victorian pipes, and bills have outpaced inflation."""
RETOLD = """Toxic algae leaves valley boiling its tap water
    Families across the valley were queueing for bottles after poisonous slime fouled the Hatherly reservoir.
    Corvale Water said it had shut the reservoir and issued a boil notice when algae showed up in tests.
    The notice covers 52,000 households, and tankers are serving hospitals and schools.
    Lena Voskuil, the utility's managing director, said her chemists were startled by the bloom's speed.
    Scientists point to fertiliser from farms upstream and to an unusually warm spring.
    Fishermen said the scum had been visible from the shore since April.
    Shops have limited sales of bottled water.
    The company belongs to pension funds and carries large debts."""
BACKGROUND = """
    Corvale Water, which is owned by pension funds, supplies most of the county.
    Its bills have risen faster than inflation as it borrows to replace Victorian pipes.
    Lena Voskuil became its managing director after a career in shipping.
    The utility draws on boreholes, a river and the Hatherly reservoir."""
RESIGNS = """Corvale Water boss resigns over Hatherly algae
    Lena Voskuil resigned as head of Corvale Water after emails showed that she sat on warnings of algae.
    The Hatherly reservoir has been closed since tests found a toxic bloom near its intake.
    About 52,000 households are boiling their tap water."""
RULING = """Judge orders Corvale Water to refund bills over algae
    A judge ruled that Corvale Water must refund every household that has had to boil its tap water.
    The utility closed the Hatherly reservoir when tests found a bloom of toxic algae."""
REOPENS = """Hatherly reservoir reopens as algae clears
    Corvale Water reopened the Hatherly reservoir after carbon filters removed the last traces of toxin.
    The algae bloom had left 52,000 households boiling their tap water."""
SOLAR = """Corvale Water to build solar farm at sewage works
    Corvale Water will cover a disused sludge lagoon at its Brindle sewage works with solar panels, it said.
    The array should meet a third of the site's demand for electricity.
    Construction begins in autumn, once newts have been moved to a nearby pond.
    Neighbours welcomed the scheme but asked for hedges to screen the glare."""


def meet(copy, hours, url=None):
    earlier = Earlier("first", NOW - timedelta(hours=hours), "As it was told")
    old = clip(FIRST, hours=hours + 1, url="https://herald.example/first")
    memory = [remember(Dossier((old,)), Story("Told", ()), earlier)]
    return unseen([Dossier((clip(copy, "post", hours=0, url=url),))], memory)


pytestmark = pytest.mark.parametrize("hours", [2, 30])


@pytest.mark.parametrize("copy", [FIRST, RETOLD], ids=["same text", "retelling"])
def test_the_same_facts_are_silent(copy, hours):
    assert meet(copy, hours) == []


@pytest.mark.parametrize("url", [None, "https://herald.example/first"])
def test_a_changed_figure_is_all_that_its_update_holds(url, hours):
    [update] = meet(FIRST.replace("52,000", "75,000"), hours, url)
    [line] = [line for line in update.articles[0].text.splitlines() if line not in update.known]
    assert "75,000" in line


@pytest.mark.parametrize("copy", [RESIGNS, RULING, REOPENS], ids=["resignation", "ruling", "reopening"])
def test_a_consequence_is_an_update(copy, hours):
    [update] = meet(copy + BACKGROUND, hours)
    assert update.follows.edition == "first"
    assert update.articles[0].text.splitlines()[0] not in update.known


def test_shared_background_does_not_hide_another_event(hours):
    [story] = meet(SOLAR + BACKGROUND, hours)
    assert story.follows is None
