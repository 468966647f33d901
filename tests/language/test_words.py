import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.words import terms, word_count, words


def test_initials_figures_and_contractions_stay_whole():
    assert words("The U.S. didn’t pay $3,000.50.") == ["the", "us", "didn't", "pay", "3,000.50"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Astrolift's launches", "the astrolift launch"),
        ("Zürich", "ZURICH"),
        ("Zu\u0308rich", "Zürich"),
        ("l'Europe", "Europe"),
        ("3,000", "3000"),
        ("ＡＩ", "AI"),
    ],
)
def test_spellings_of_one_term_compare_equal(one, other):
    assert terms(one) == terms(other) != []


def test_capitals_make_a_name_of_a_small_word():
    assert terms("who told us") == ["told"]
    assert terms("WHO told US") == ["who", "told", "us"]


def test_scripts_without_spaces_give_pairs_and_vowel_signs_split_nothing():
    assert words("AI規制法") == ["ai", "規制", "制法"]
    assert words("भारत सरकार") == ["भारत", "सरकार"]


def test_words_are_counted_as_a_reader_would():
    assert word_count("A well-known port — shut.") == 4
    assert word_count("港口罢工结束。") == 3


@given(st.text())
def test_any_text_gives_clean_terms(text):
    assert all(term and " " not in term for term in terms(text))
