from datetime import timedelta

import pytest

from newsroom.records import Article, Dossier, Earlier, Published, Source, Story
from newsroom.stories.novelty import remember, unseen
from tests.archive.samples import NOON

FIRST = (
    "Ada Brandt has come top of the count for mayor of Selwyn, in the closest race that the town has seen.\n"
    "Officials said that postal ballots from the islands had slowed the count, which Omar Vance disputes."
)
LATER = (
    "The closest race for mayor of Selwyn, officials said, had Omar Vance and Ada Brandt at the count.\n"
    "The postal ballots of the islands, which slowed it, were the last that the town had to count."
)


def dossier(headline, text, outlet, days):
    source = Source(f"https://{outlet}.example/mayor", headline, outlet, Published(NOON + timedelta(days)))
    return Dossier((Article(source, text),))


@pytest.mark.parametrize(("winner", "is_news"), [("Omar Vance", True), ("Ada Brandt", False)])
def test_the_same_turn_is_news_again_only_for_someone_else(winner, is_news):
    first = dossier("Ada Brandt wins the count for mayor of Selwyn", FIRST, "post", 0)
    told = remember(first, Story("Told", ()), Earlier("a1", NOON, "Told"))
    later = dossier(f"In the count for mayor of Selwyn, {winner} won", LATER, "courier", 3)
    assert bool(unseen([later], [told])) == is_news


@pytest.mark.parametrize(("day", "is_news"), [("Friday", True), ("Monday", False)])
def test_days_later_a_lead_about_its_own_day_is_news(day, is_news):
    first = dossier("Ada Brandt wins the count for mayor of Selwyn", FIRST, "post", 0)
    told = remember(first, Story("Told", ()), Earlier("a1", NOON, "Told"))
    text = LATER.replace("officials said", f"officials said on {day}")
    friday = dossier("Ada Brandt wins the Selwyn count", text, "courier", 4)
    assert bool(unseen([friday], [told])) == is_news
