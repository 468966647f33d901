from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.checking.controls import changed, controls, terms_in
from newsroom.checking.translations import judge_translations
from newsroom.language.words import stem, words
from newsroom.records import Passage
from tests.samples.cited import HERALD

STRIKE = "About 300 dockers walked out, and the port was closed."
TEXTS = [STRIKE, "Prices rose in spring.", "“We stay,” said Ana Quill.", "Nobody came.", "约300名工人罢工。"]


@given(st.lists(st.sampled_from(TEXTS), min_size=1, unique=True), st.integers())
def test_a_control_says_something_that_no_passage_does(texts, seed):
    passages = [Passage(HERALD, text) for text in texts]
    for control in controls(passages, Random(seed)):
        assert control.citations[0] in passages
        assert set(words(control.text)) - set(words(" ".join(texts)))


def test_no_phrase_gives_the_controls_away():
    added = [controls([Passage(HERALD, STRIKE)], Random(seed))[1].text for seed in range(300)]
    own = set(words(STRIKE))
    said = Counter(word for text in added for word in set(words(text)) - own if stem(word))
    assert len(set(added)) > 290
    assert max(said.values()) < 0.15 * len(added)


@pytest.mark.parametrize(
    "text",
    [
        "The toll topped 500.",
        "More than 200 left.",
        "They must leave within 30 days.",
        "Some ferries were late.",
        "Prices rose but wages fell.",
        "The port may have closed.",
    ],
)
def test_no_change_is_made_that_could_leave_a_sentence_true(text):
    assert not any(changed(text, terms_in([text]), Random(seed)) for seed in range(10))


def test_a_change_is_nothing_that_the_context_says():
    passage = Passage(HERALD, "Prices rose in the spring.", ("Prices fell at first.",))
    assert not any("fell" in one.text for seed in range(20) for one in controls([passage], Random(seed)))


def test_a_judge_is_not_blamed_when_a_wrong_translation_fits_the_control():
    class Reader:
        def ask(self, prompt, *, pairs, **_):
            originals = [line.split(". Original: ") for line in pairs.splitlines()[::2]]
            return "\n".join(f"{n} {'yes' if one == 'They rejected it.' else 'no'}" for n, one in originals)

    answers = judge_translations(Reader(), [("They approved it.", "Ils l'ont refusé.")], "French")
    assert (answers.verdicts, answers.believed) == ([False], True)
