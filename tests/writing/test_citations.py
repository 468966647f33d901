"""A model's reply is read into a headline and cited sentences."""

import pytest

from newsroom.records import Passage, Source
from newsroom.writing.citations import read_copy

PASSAGES = [Passage(Source("https://example.com/a", "", "Courier"), "The mayor spoke.")]


@pytest.mark.parametrize(
    ("written", "headline"),
    [
        ('Mayor calls report "nasty and untrue"', 'Mayor calls report "nasty and untrue"'),
        ("“Untrue”, says the mayor of “secret deal”", "“Untrue”, says the mayor of “secret deal”"),
        ('"Mayor denies the report."', "Mayor denies the report"),
    ],
)
def test_a_headline_loses_only_quotation_marks_around_all_of_it(written, headline):
    assert read_copy(f"{written}\nThe mayor spoke on Monday. [1]", PASSAGES)[0] == headline


@pytest.mark.parametrize(
    "quotation", ["„Das ist nicht wahr.“", "»Das ist nicht wahr.«", "“That is not true.”"]
)
def test_a_sentence_that_ends_in_a_quotation_gets_no_second_full_stop(quotation):
    _, (sentence,) = read_copy(f"Ein Titel\nSie sagte: {quotation} [1]", PASSAGES)
    assert sentence.text == f"Sie sagte: {quotation}"


def test_a_byline_that_is_echoed_from_the_prompt_is_no_headline():
    reply = "From Meridian Wire, Tuesday 29 December 2026:\nThe mayor spoke on Monday. [1]"
    assert read_copy(reply, PASSAGES)[0] == ""
