import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.sentences import has_half_quotation, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met Sen. Ode at the U.S. Embassy.", "They talked."],
        ["J. R. Holt and Anna K. Berg paid $3.5 million.", "It is No. 1 in sales."],
        ["Sales rose in the U.S.", "The rest fell."],
        ["It shut at 5 p.m. on Jan. 4.", "Nobody came."],
        ["Acme Inc. Chairman Bo Ek quit.", "Was he pushed?", "No.", "He left."],
        ['"We won. It is over," Lee said. "Go home."', "Crowds left."],
        ["“Why now?” she asked.", "Nobody knew."],
        ["Lee said: “It is over.”", "Crowds left."],
        ["The port shut , officials said .", "Ships waited ."],
        ["The port shut.[1]", "Ships waited. [2, 3]", "Crews left."],
        ["Am 3. Oktober kam Dr. Roth.", "Er blieb."],
        ['A 12" pipe burst.', 'A 6" pipe held.'],
        ["बंदरगाह बंद है।", "जहाज़ रुके हैं।"],
    ],
)
def test_splits_only_where_sentences_end(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_splits_without_spaces_and_keeps_the_speaker():
    sentences = ["港は閉鎖された。", "「船は待つ。急がない。」と市長は述べた。", "何隻か？"]
    assert split_sentences("".join(sentences)) == sentences


def test_a_line_ends_a_sentence():
    assert split_sentences("A heading\r\n\r\n  The text.  ") == ["A heading", "The text."]


def test_a_quotation_that_never_closes_does_not_swallow_the_paragraph():
    first, second = split_sentences("“We won. It is over.")
    assert has_half_quotation(first)
    assert second == "It is over."


@given(
    st.lists(st.sampled_from([*' .!?"“”。「」\n[]1aA', "Dr.", "U.S.", "The ", "said"])).map("".join)
    | st.text()
)
def test_sentences_are_the_text_and_lose_nothing(text):
    sentences = split_sentences(text)
    assert all(sentence and sentence == sentence.strip() and sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
