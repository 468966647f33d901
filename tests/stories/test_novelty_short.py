"""What counts as new among articles of two to four sentences."""

from datetime import timedelta

import pytest

from newsroom.records import Dossier, Earlier, Story
from newsroom.stories.novelty import remember, unseen
from tests.samples.clippings import NOW, clip

BRIDGE = """Tessel Bridge closed after cracks are found
    Marrow city council closed the Tessel Bridge on Monday after inspectors found cracks in two girders.
    About 18,000 vehicles cross the bridge each day.
    Transport chief Odile Prane said repairs would cost $4 million."""
BREACH = """Quillon Bank says hackers stole data of 90,000 customers
    Hackers stole the names and account numbers of 90,000 Quillon Bank customers, the bank said on Monday.
    Chief executive Ravi Stroud said no money had been taken."""
LAYOFFS = """Norvane Motors to cut 1,200 jobs at Dellby plant
    Norvane Motors will cut 1,200 jobs at its Dellby plant as demand for vans falls, the company said.
    The cuts will begin in September.
    The metalworkers' union called the plan a betrayal.
    The plant employs 5,000 people."""
FLOOD = """Floods force 600 from their homes in Ashwater
    The River Lull burst its banks on Monday, forcing 600 people from their homes in Ashwater.
    Mayor Tomas Ekwall said two schools were being used as shelters."""

RETOLD = [
    (
        BRIDGE,
        """Cracked girders shut Marrow's Tessel Bridge
        Drivers in Marrow face detours after the Tessel Bridge was shut on Monday because of cracked girders.
        The crossing carries some 18,000 vehicles daily, and a fix will take $4 million, Prane said.""",
    ),
    (
        BRIDGE,
        """Marrow halts traffic on damaged river crossing
        Traffic has been barred from the Tessel Bridge since an inspection revealed cracks in its girders.
        Odile Prane, who runs transport for Marrow council, put the repair bill at $4 million.""",
    ),
    (
        BREACH,
        """Cyberattack exposes Quillon Bank clients
        Details of 90,000 clients were exposed in a cyberattack on Quillon Bank, the lender disclosed.
        Names and account numbers were taken but funds are safe, according to its boss, Ravi Stroud.""",
    ),
    (
        BREACH,
        """Quillon Bank admits data breach
        Quillon Bank has admitted that hackers obtained names and account numbers for 90,000 customers.
        No money was stolen, chief executive Ravi Stroud said.""",
    ),
    (
        LAYOFFS,
        """Van maker Norvane sheds Dellby workers
        Weak van sales have led Norvane Motors to eliminate 1,200 positions at its factory in Dellby.
        Layoffs start in September at the site, which has 5,000 staff.""",
    ),
    (
        FLOOD,
        """Hundreds evacuated as River Lull overflows
        Hundreds of Ashwater residents were evacuated when the River Lull overflowed and flooded their homes.
        They are sheltering in two schools, according to the mayor, Tomas Ekwall.""",
    ),
]
CONSEQUENCES = [
    (
        BRIDGE,
        """Tessel Bridge reopens after repairs
        The Tessel Bridge reopened to traffic after engineers bolted steel plates over its cracked girders.
        Marrow city council closed the bridge on Monday.""",
    ),
    (
        BRIDGE,
        """Marrow transport chief resigns over Tessel Bridge
        Odile Prane resigned as Marrow's transport chief after a memo showed she had ignored warnings.
        Inspectors found cracks in two girders of the bridge, which 18,000 vehicles cross each day.""",
    ),
    (
        BREACH,
        """Quillon Bank boss steps down after hack
        Ravi Stroud stepped down as head of Quillon Bank, after hackers stole data of 90,000 customers.
        The board named Petra Lind as his interim successor.""",
    ),
    (
        BREACH,
        """Judge orders Quillon Bank to compensate hacked customers
        A judge ruled that Quillon Bank must compensate the 90,000 customers whose data hackers stole.
        The bank said it would appeal.""",
    ),
    (
        LAYOFFS,
        """Court rules Norvane job cuts at Dellby unlawful
        A labour court ruled that Norvane Motors broke the law by failing to consult staff on the Dellby cuts.
        The company had planned to cut 1,200 jobs.""",
    ),
    (
        LAYOFFS,
        """Norvane workers walk out over Dellby job cuts
        Workers walked out and picketed Norvane Motors' Dellby plant on Thursday, stopping production.
        The metalworkers' union wants the 1,200 job cuts withdrawn.""",
    ),
    (
        FLOOD,
        """Ashwater evacuation order lifted as floods recede
        Families began going back to their homes in Ashwater as the River Lull fell, Mayor Tomas Ekwall said.
        The shelters will close at the weekend.""",
    ),
]
OTHER_EVENTS = [
    (
        BRIDGE,
        """Marrow council buys 40 electric buses
        Marrow city council has ordered 40 electric buses for its northern routes.
        Transport chief Odile Prane said the first would arrive in spring.""",
    ),
    (
        BREACH,
        """Quillon Bank opens branches in the islands
        Quillon Bank opened three branches in the Outer Isles on Monday, the bank said.
        Chief executive Ravi Stroud said customers there had waited long enough.""",
    ),
    (
        LAYOFFS,
        """Norvane Motors recalls pickups over faulty brakes
        Norvane Motors recalled 30,000 pickups because a brake hose can split, the company said.
        Dealers will replace the part free of charge.""",
    ),
    (
        LAYOFFS,
        """Norvane Motors unveils electric van
        Norvane Motors unveiled its first electric van, the Volta, at a trade show, the company said.
        It has a range of 250 miles and goes on sale next year.""",
    ),
    (
        FLOOD,
        """Ashwater library gets a new wing
        Mayor Tomas Ekwall opened a children's wing at the Ashwater library on Monday.
        It overlooks the River Lull and was paid for by a bequest.""",
    ),
]
FIGURES = [
    (BRIDGE, "$4 million", "$7 million"),
    (BREACH, "90,000", "140,000"),
    (LAYOFFS, "1,200", "1,500"),
    (FLOOD, "600", "950"),
]


@pytest.fixture(params=[2, 30], ids=["2 hours on", "30 hours on"])
def meet(request):
    """What runs when `copy` arrives after an edition that told `first`."""

    def meet(first, copy, **fields):
        hours = request.param
        earlier = Earlier("first", NOW - timedelta(hours=hours), "As it was told")
        old = clip(first, hours=hours + 1, url="https://herald.example/first")
        memory = [remember(Dossier((old,)), Story("Told", ()), earlier)]
        assert unseen([Dossier((old,))], memory) == []
        news = unseen([Dossier((clip(copy, "post", hours=0, **fields),))], memory)
        memory += [remember(story, Story("Told", ()), Earlier("second", NOW, "Again")) for story in news]
        assert unseen(news, memory) == []
        return news

    return meet


def headline(value):
    return value.splitlines()[0][:30]


@pytest.mark.parametrize(("first", "copy"), [*RETOLD, (BREACH, BREACH), (LAYOFFS, LAYOFFS)], ids=headline)
def test_the_same_facts_from_another_outlet_are_silent(meet, first, copy):
    assert meet(first, copy) == []


@pytest.mark.parametrize("url", ["https://herald.example/first", "https://post.example/other"])
@pytest.mark.parametrize(("first", "old", "new"), FIGURES, ids=headline)
def test_a_changed_figure_is_all_that_its_update_holds(meet, url, first, old, new):
    [update] = meet(first, first.replace(old, new), url=url)
    [line] = [line for line in update.articles[0].text.splitlines() if line not in update.known]
    assert new in line
    assert update.follows.edition == "first"


@pytest.mark.parametrize(("first", "copy"), CONSEQUENCES, ids=headline)
def test_a_consequence_is_an_update(meet, first, copy):
    [update] = meet(first, copy)
    assert update.follows.edition == "first"
    assert update.articles[0].text.splitlines()[0] not in update.known


@pytest.mark.parametrize(("first", "copy"), OTHER_EVENTS, ids=headline)
def test_another_event_on_the_topic_is_new(meet, first, copy):
    [story] = meet(first, copy)
    assert story.follows is None
