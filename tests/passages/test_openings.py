"""A story's headline and lead agree, even where the page has been damaged or rewritten."""

import pytest

from newsroom.passages.excerpts import excerpt_story
from newsroom.passages.openings import lead_of
from newsroom.records import Dossier, Focus
from tests.samples.clippings import clip
from tests.test_judgement import paper

REWRITTEN = """Ferry crews demand safer lifeboats, says whistleblower
    The Averly port authority closed the north quay on Friday as a storm surge flooded its warehouses.
    Engineers said the quay would stay shut until divers had inspected its piles."""
BURIED = """Reyes wins Averly primary by wide margin
    A defiant Tom Kerr said on Wednesday that he would stay in the race for the nomination.
    Kerr told reporters in Dunmoor that his campaign had money for another month.
    On Tuesday, Ida Reyes won the Averly primary by a wide margin, taking 61 of its 80 delegates."""
MIDWAY = """Averly council votes to sell the ferry
    Critics of the plan gathered outside on Monday, and Mr. Okoro said that he understood their anger.
    The Averly ferry carried 90,000 people last year, officials said, and the council owns two boats."""
WHOLE = """Averly opens a new library
    The town of Averly opened a library on Monday with 40,000 books, the mayor said.
    The library cost $3 million and took two years to build, according to the council."""
SALE = "Averly council voted on Monday to sell the town's ferry to a private operator."


def lead(*articles):
    found = lead_of(Dossier(articles), Focus())
    return found and found.text


def test_a_page_rewritten_under_its_old_headline_is_headed_by_its_lead():
    [story] = paper([clip(REWRITTEN)], "Averly")
    assert story.headline == "The Averly port authority closed the north quay on Friday"


def test_a_later_sentence_that_has_the_headlines_news_leads():
    [story] = paper([clip(BURIED)], "Averly")
    assert story.headline == "Reyes wins Averly primary by wide margin"
    assert story.sentences[0].text.startswith("On Tuesday, Ida Reyes won")


def test_a_page_that_has_lost_its_opening_has_no_lead_unless_the_user_named_it():
    assert lead(clip(MIDWAY)) is None
    assert lead(clip(MIDWAY, named=True)) is not None
    stories = paper([clip(MIDWAY), clip(WHOLE, "post")], "Averly")
    assert [story.headline for story in stories] == ["Averly opens a new library"]


def test_another_report_leads_where_the_best_one_has_lost_its_opening():
    assert lead(clip(MIDWAY), clip(f"Averly council sells its ferry\n{SALE}", "post")) == SALE


@pytest.mark.parametrize(
    "furniture",
    [
        "Averly council votes on a ferry damaged by storms, on Monday, May 12, 2031.",
        "The Averly council ferry, for sale after a reported vote, on 12 May 2031.",
        "Averly council votes to sell the ferry at last.\nAverly council votes to sell the ferry at last.",
    ],
)
def test_a_caption_or_a_standfirst_neither_leads_nor_runs(furniture):
    [story] = paper([clip(f"Averly council votes to sell the ferry\n{furniture}\n{SALE}")], "Averly")
    assert (story.headline, [one.text for one in story.sentences]) == (
        "Averly council votes to sell the ferry",
        [SALE],
    )


@pytest.mark.parametrize("credit", ["(OLA BRINK / AFP)", "Image Credits:Ola Brink / Getty Images"])
def test_a_credit_that_has_run_into_the_lead_is_cut_off(credit):
    assert lead(clip(f"Averly council votes to sell the ferry\n{credit} {SALE}")) == SALE


def test_a_headline_made_from_a_lead_keeps_its_list_whole():
    fact = "Averly council said on Monday that it will sell the ferry, the pier, and the slipway."
    analysis = clip(f"Why Averly council will sell the ferry\n{fact}", kind="comment")
    assert excerpt_story(Dossier((analysis,)), Focus(), words=80).headline == fact.removesuffix(".")


def test_a_lead_may_end_on_a_full_date():
    dated = "Averly council voted to sell the ferry on May 12, 2031."
    assert lead(clip(f"Averly council votes to sell the ferry\n{dated}")) == dated


def test_an_analysis_runs_from_the_sentence_that_states_the_fact_and_not_under_its_tease():
    fact = "Averly council said on Monday that it will sell the ferry after losses doubled."
    copy = f"Why Averly council will sell the ferry\nSmall towns are hard on their boats.\n{fact}"
    story = excerpt_story(Dossier((clip(copy, kind="comment"),)), Focus(), words=80)
    assert story.headline == "Averly council said on Monday that it will sell the ferry"
    assert [one.text for one in story.sentences] == [fact]


def test_a_german_ordinal_and_a_time_stamp_do_not_break_the_lead():
    news = "Der FC Falkenau hat in der 2. Bundesliga das Derby gegen Selm gewonnen."
    assert (
        lead(clip(f"Falkenau gewinnt das Derby\nStand: 12.05.2031 20:24 Uhr {news}", language="de")) == news
    )
