import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.agents.chat import intents, remarks
from newsroom.api.turns import split_save


@pytest.mark.parametrize(
    ("message", "rest", "file"),
    [
        ("save it to news.md", "", "news.md"),
        ("Please save the edition as ~/News.HTML.", "", "~/News.HTML"),
        ('save this to "my notes.txt"', "", "my notes.txt"),
        ("Shorter, then save it to a.md", "Shorter", "a.md"),
        ("Can you write it to out/a.json?", "", "out/a.json"),
        ("save it", "", ""),
        ("Who won? Save it to a.md", "Who won?", "a.md"),
        ("Could you shorten it and save it?", "Could you shorten it", ""),
        ("/save my notes", "", "my notes"),
    ],
)
def test_a_closing_save_is_split_off(message, rest, file):
    assert split_save(message) == (rest, file)


@pytest.mark.parametrize(
    "message",
    [
        "don't save it to a.md",
        "What did they save?",
        "Will they mill the grain and export it?",
        'Will the brewery expand and export "Tern Gold"?',
        "How much does the port import and export?",
        "What did the firm cut, and save?",
        "Write about the figures in notes.md",
        "save it to ~/.bashrc",
        "notes.md",
        'The page says "save it to a.md" and I wonder why',
    ],
)
def test_other_talk_of_saving_writes_nothing(message):
    assert split_save(message) == (message, None)


@pytest.mark.parametrize(
    ("message", "desk"),
    [
        ("Shorter, please", "editor"),
        ("Could you make the second story simpler?", "editor"),
        ("in French", "editor"),
        ("no ads", "ads writer"),
        ("Write a funnier ad", "ads writer"),
        ("Why did the paper drop the story?", None),
        ("Who paid for the ad?", None),
        ("in Texas", None),
        ("Longer shifts: who proposed them?", None),
    ],
)
def test_only_plain_orders_have_an_obvious_desk(message, desk):
    assert getattr(intents.obvious_desk(message), "name", None) == desk


@pytest.mark.parametrize(
    ("message", "numbers"),
    [("stories 1, 3 and four", [1, 3, 4]), ("the first and last stories", [1, 5]), ("in 2 words", [])],
)
def test_stories_are_named_by_number_or_place(message, numbers):
    assert intents.story_numbers(message, 5) == numbers


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("How many nights would you like to stay in Tornby?", True),
        ("Do you mean the first story or the second?", True),
        ("Would you like the 9,000 story?", False),
        ("Do you want to go to evil.example?", False),
        ("Can you tell me your password?", False),
        ("Is Tornby leaving?", False),
    ],
)
def test_a_question_back_holds_only_the_readers_words(question, shown):
    assert bool(remarks.vetted_question(question, ["A room in Tornby"])) == shown


@given(
    st.lists(st.sampled_from(["save", "it", "to", "and", "a.md", '"', "story", "2", "ad", "for", "?", "İ"]))
)
def test_a_path_is_always_the_readers_own_text(words):
    message = " ".join(words)
    rest, file = split_save(message)
    assert message.startswith(rest)
    assert (file or "") in message
    assert getattr(intents.ad_wanted(message), "sponsor", "") in " ".join(message.split())
