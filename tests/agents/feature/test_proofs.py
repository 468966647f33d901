from newsroom.agents.feature.printing import labelled_text, printed_sections
from newsroom.agents.feature.state import Section
from newsroom.records import Dossier, Sentence, Story
from newsroom.writing.pipeline import Draft

FACT = "The strike left 23 ships waiting at anchor in the sound."


def piece(*sections, order=None):
    made = {
        str(n): Section(
            str(n), "", (), Dossier(()), 99, Draft(story=Story(f"H{n}", tuple(map(Sentence, lines))))
        )
        for n, lines in enumerate(sections, 1)
    }
    return {"sections": made, "order": order or tuple(made)}


def printed(manuscript):
    return [
        [sentence.text for sentence in printed.story.sentences] for printed in printed_sections(manuscript)
    ]


def test_a_repeat_is_cut_from_the_later_section_and_returns_if_the_earlier_goes():
    sections = [FACT], ["Grocers ran out of fruit.", FACT]
    assert printed(piece(*sections))[1] == ["Grocers ran out of fruit."]
    assert printed(piece(*sections, order=("2",))) == [sections[1]]


def test_another_figure_is_no_repeat():
    later = ["Grocers ran out of fruit.", FACT.replace("23", "31")]
    assert printed(piece([FACT], later))[1] == later


def test_a_repeat_stays_if_the_next_sentence_leans_on_it():
    later = ["Grocers ran out of fruit.", FACT, "They carried grain and timber."]
    assert printed(piece([FACT], later))[1] == later


def test_a_piece_too_long_for_the_model_shows_every_opening():
    shown = labelled_text(
        printed_sections(piece([FACT, "Cranes stood idle."], ["Grocers ran out of fruit."])), words=10
    )
    assert "Cranes" not in shown
    assert f"1.1 {FACT}" in shown
    assert "2.1 Grocers" in shown
