"""A story's headline and lead agree, even where the page has been damaged or rewritten."""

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


def test_a_page_rewritten_under_its_old_headline_is_headed_by_its_lead():
    [story] = paper([clip(REWRITTEN)], "Averly")
    assert story.headline == "The Averly port authority closed the north quay on Friday"


def test_a_later_sentence_that_has_the_headlines_news_leads():
    [story] = paper([clip(BURIED)], "Averly")
    assert story.headline == "Reyes wins Averly primary by wide margin"
    assert story.sentences[0].text.startswith("On Tuesday, Ida Reyes won")


def test_a_page_that_has_lost_its_opening_runs_only_alone():
    assert len(paper([clip(MIDWAY)], "Averly")) == 1
    stories = paper([clip(MIDWAY), clip(WHOLE, "post")], "Averly")
    assert [story.headline for story in stories] == ["Averly opens a new library"]
