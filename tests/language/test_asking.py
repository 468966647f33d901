import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.asking import take_apart


@pytest.mark.parametrize(
    ("question", "kind", "verb", "subject", "past"),
    [
        ("Who won the Skerry election?", "name", "won", None, True),
        ("Whom did Edda Varnum appoint?", "name", "appoint", "Varnum", True),
        ("how long did the dock strike last", "duration", "last", "strike", True),
        ("How much did the Varnum campaign raise last quarter?", "amount", "raise", "campaign", True),
        ("After the vote, which minister resigned?", "name", "resigned", None, True),
        ("Which country closed its border?", "place", "closed", None, True),
        ("What's the death toll in Wickholm?", "count", None, None, False),
        ("What was the council's vote on closing the port?", "vote", None, None, True),
        ("When will the ferry be refloated?", "time", "refloated", "ferry", False),
        ("Has the WHO declared an emergency?", "yes_or_no", "declared", "WHO", True),
        ("Why are the dockers protesting?", "reason", "protesting", "dockers", False),
        ("Who is the harbour master?", "name", None, "master", False),
        ("Who is Edda Varnum?", "description", None, "Varnum", False),
        ("What happened at Skerry Point?", "anything", None, None, False),
        ("How many people did the Wickholm fire kill?", "count", "kill", "fire", True),
        ("How tall is the sea wall?", "size", None, "tall", False),
        ("Who will prosecute Varnum in the trial?", "name", "prosecute", None, False),
        ("How did the council vote?", "vote", "vote", "council", True),
        ("ferry inquiry", "anything", None, None, False),
        ("Wie viele Passagiere wurden gerettet?", "count", None, None, False),
    ],
)
def test_a_question_is_taken_apart(question, kind, verb, subject, past):
    asked = take_apart(question)
    parts = [part and part.text for part in (asked.verb, asked.subject)]
    assert (asked.kind, *parts, asked.is_past) == (kind, verb, subject, past)


def test_a_follow_up_borrows_words_that_an_answer_may_lack():
    keywords = take_apart("When did it sink?", context="Skerry ferry sink").keywords
    assert {one.text: one.is_light for one in keywords} == {"sink": False, "Skerry": True, "ferry": True}


WORDS = st.sampled_from(
    ["who", "What's", "how many", "did", "is", "the", "Lee's", "won", "say", "against", "?"]
)


@given(st.lists(WORDS | st.text(max_size=6), max_size=8).map(" ".join))
def test_the_parts_of_any_text_are_among_its_keywords(text):
    asked = take_apart(text)
    assert {asked.verb, asked.noun, asked.subject} <= {None, *asked.keywords}
