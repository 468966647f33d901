import pytest

from newsroom.checking.premises import premise
from newsroom.records import Passage, Sentence
from tests.samples.cited import HERALD, citing

STRIKE = "About 300 dockers walked out over pay, and the port was closed."


def test_a_long_premise_keeps_what_bears_on_the_sentence():
    filler = [f"Gulls circled mast {n}. " * 20 for n in range(3)]
    text = premise(citing("Dockers left, the Elmsworth Herald said.", *filler, STRIKE))
    assert f"Elmsworth Herald reported: {STRIKE}" in text
    assert text.count("Gulls") < 60


@pytest.mark.parametrize(
    ("text", "passage", "expected"),
    [
        ("Sales were up a fifth.", "Sales rose 20%.", "Sales rose 20% (a fifth)."),
        ("Sales were up a third.", "Sales rose 20%.", "Sales rose 20%."),
        ("It lasted 48 hours.", "It lasted two days.", "It lasted two days (48 hours)."),
        ("It ended on Tuesday.", "It ended yesterday.", "It ended yesterday (Tuesday, March 11)."),
    ],
)
def test_what_takes_knowledge_is_spelled_out(text, passage, expected):
    assert premise(citing(text, passage)) == expected


def test_a_name_from_the_context_comes_with_whoever_he_is():
    context = ("Tom Varga runs the quay.", "Gulls circled.", "Ivo Quill leads the union.")
    passages = (Passage(HERALD, "He blamed the cranes.", context),)
    assert (
        premise(Sentence("Varga blamed them.", passages))
        == f"{context[0]} {context[2]} He blamed the cranes."
    )
    assert premise(Sentence("The gulls circled.", passages)) == "He blamed the cranes."
    assert "Gulls" in premise(Sentence("The gulls circled.", passages), cited=False)
