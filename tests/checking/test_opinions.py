"""What is not a claim, and what stays one however it is wrapped."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.checking.checker import Checker
from newsroom.checking.drafts import check_draft
from newsroom.checking.opinions import statement_in
from newsroom.records import Article
from newsroom.settings import Settings
from tests.samples.cited import HERALD

SOURCE = """About 300 dockers walked out on Monday.
Union leader Ana Quill said the dockers accepted the offer.
The council should be ashamed.
The treasurer resigned.
The mayor denied taking bribes.
The dockers kept the ships waiting."""


def check(draft):
    return check_draft(draft, [Article(HERALD, SOURCE)], Checker("rules", settings=Settings()))


@pytest.mark.parametrize(
    "remark",
    [
        "I think that is generous.",
        "That’s a good deal.",
        "What a week!",
        "I suspect they will come back.",
        "Was it worth it?",
        "So who pays, and when?",
        "(More on that below.)",
        "Three things to watch:",
        "Good morning, Elmsworth!",
        "Hello and welcome to this week's edition.",
        "Thanks for reading, and see you next Friday!",
        "If a friend forwarded this to you, you can subscribe here.",
        "Send your tips to tips@quay.example.",
        "Follow us on Mastodon.",
        "Best,\nSam",
    ],
)
def test_a_remark_neither_fails_nor_counts_as_supported(remark):
    checked = check(remark)
    assert [sentence.verdict for sentence in checked.sentences] == ["not_a_claim"]
    assert checked.passed


@pytest.mark.parametrize(
    ("remark", "statement"),
    [
        ("The treasurer's resignation is a shame.", "The treasurer's resignation."),
        ("It's a pity that the treasurer resigned.", "The treasurer resigned."),
        ("The treasurer was quite right to resign.", "The treasurer resign."),
        ("Why did the dockers accept?", "The dockers accept."),
        ("I think the 300 dockers were right.", "The 300 dockers."),
        ("The dockers accepted the generous offer.", "The dockers accepted the offer."),
        ("Ana Quill deserves credit, if you ask me.", "Ana Quill."),
        ("The mayor should resign.", "The mayor."),
        ("Will the dockers come back?", "The dockers."),
        ("Tell us what you make of the offer in the comments.", "The offer."),
    ],
)
def test_a_remark_passes_if_the_sources_have_what_it_takes_for_granted(remark, statement):
    checked = check(remark)
    assert statement_in(remark) == statement
    assert checked.passed
    assert checked.sentences[0].verdict != "not_a_claim"


@pytest.mark.parametrize(
    "remark",
    [
        "The mayor's resignation is a shame.",
        "I have proof of the mayor's bribes.",
        "The mayor's bribes are a disgrace.",
        "The treasurer's failure is a shame.",
        "The disaster was terrible.",
        "Why did the mayor resign?",
        "Why didn't the treasurer resign?",
        "Has the mayor stopped stealing?",
        "The mayor should apologise for her lies.",
        "Please pray for the victims.",
        "Subscribe to read how the mayor stole the money.",
        "See you at the mayor's trial!",
        "Stop the mayor's bribes!",
        "## What the mayor stole",
        "## The mayor's arrest",
    ],
)
def test_a_remark_fails_if_they_do_not(remark):
    assert [sentence.verdict for sentence in check(remark).sentences] == ["unsupported"]


@pytest.mark.parametrize(
    "claim",
    [
        "Members support the deal.",
        "Officials welcome the news.",
        "The police raided the wrong house.",
        "The union believes the deal is fair.",
        "The council will email you.",
        "The mayor should be jailed.",
        "It will begin in June.",
        "They will be back next week.",
    ],
)
def test_a_remarks_words_stay_in_a_claim(claim):
    assert statement_in(claim) == claim


def test_the_judge_is_asked_what_a_remark_takes_for_granted(cli, model, tmp_path):
    (tmp_path / "source.txt").write_text(SOURCE)
    (tmp_path / "draft.md").write_text("I am glad the dockers accepted the offer. Why did the mayor resign?")
    result = cli("check", tmp_path / "draft.md", "--source", tmp_path / "source.txt", "--format", "json")
    assert result.json["layers"] == ["rules", "model"]
    assert [one["verdict"] for one in result.json["sentences"]] == ["supported", "unsupported"]


@pytest.mark.parametrize(
    "claim",
    [
        "I think the 4,000 dockers were right.",
        "Were the 4,000 dockers right?",
        "I think the 300 ships were a mistake.",
        "The walkout on Friday was a mistake.",
        "I think Ivo Pym was wrong.",
        "I think the mayor resigned.",
        "I think the port is closed.",
        "I think the mayor is dead.",
        "I think the deal bans robots.",
        "Sadly, the mayor resigned.",
        "Sadly, the port will close.",
        "I think the wall will run for 300 kilometres.",
        "Did you know that the mayor resigned?",
        "Why did the mayor resign?",
        "The mayor resigned, so who is next?",
        "The awful deal bans robots.",
        "The deal that bans robots is awful.",
        "It is a shame that the mayor resigned.",
        "It is a shame the mayor resigned.",
        "The mayor resigned, which is sad.",
        "I saw the mayor take the money.",
        "I love that the deal bans robots.",
        "My sources say the mayor took bribes.",
        "Who knew the mayor owns the quarry?",
        "The mayor is wrong to claim the wall is free.",
        "The corrupt mayor should resign.",
        "I hope the mayor recovers from her stroke.",
        "Hello from a town with no hospital.",
        "Is it any wonder the mayor quit?",
        "The union was right to sue.",
        "We raised wages.",
        "The mayor said the deal was good.",
        "I counted forty ships.",
        "Subscribe to our 900 channels.",
        "> I think the dockers were right.",
        "## The strike is over",
    ],
)
def test_a_fact_is_checked_however_it_is_wrapped(claim):
    assert check(claim).sentences[0].verdict in ("unsupported", "no_mismatch")


def test_the_judge_gets_the_statement_and_the_writer_their_own_words():
    (sentence,) = check("Sadly, about 300 dockers walked out on Monday.").sentences
    assert (sentence.verdict, sentence.text) == (
        "supported",
        "Sadly, about 300 dockers walked out on Monday.",
    )


def test_a_sources_own_opinion_is_supported():
    assert check("The council should be ashamed.").sentences[0].verdict == "supported"


WRAPS = ["I think the {} were right.", "Were the {} right?", "Thanks to the {}!", "(The {} should go.)"]


@given(st.sampled_from(WRAPS), st.integers(500, 1_500))
def test_no_remark_hides_a_figure_that_the_sources_lack(wrap, count):
    assert not check(wrap.format(f"{count} dockers")).passed


@given(
    st.lists(st.sampled_from(["I think", "that", ",", "?", "(", "good", "is", "Sadly", "“", "ß"])) | st.text()
)
def test_a_statement_has_no_word_that_its_sentence_lacks(pieces):
    text = " ".join(pieces)
    assert set(statement_in(text).upper().casefold()) <= set(f"{text}. ".upper().casefold())


REMARK_WORDS = "I you think thanks for the a is was shame good should why please read not that , ?"


@given(st.lists(st.sampled_from(REMARK_WORDS.split()), max_size=9), st.integers(0, 9), st.booleans())
def test_no_remark_hides_a_word_that_is_not_known_to_be_idle(said, place, heading):
    said.insert(place, "embezzlement")
    assert "embezzlement" in statement_in(" ".join(said), heading=heading)


@pytest.mark.parametrize(("title", "is_checked"), [("Sea wall", False), ("Strike ends", True)])
def test_a_title_that_only_names_a_thing_is_no_claim(title, is_checked):
    text = "The port opens if the strike ends. Work on the sea wall has begun."
    draft = f"# {title}\n\nWork on the sea wall has begun."
    checked = check_draft(draft, [Article(HERALD, text)], Checker("rules", settings=Settings()))
    assert (title in [sentence.text for sentence in checked.sentences]) is is_checked
