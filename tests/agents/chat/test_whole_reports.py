"""What a model is shown when it compares outlets or rewrites a story."""

import pytest

from newsroom.agents.ask.comparisons import reports_to_compare
from newsroom.models.prompts import SHIPPED
from newsroom.records import Article, Source
from newsroom.research.questions import Question
from tests.acting import passages_in
from tests.agents.chat.conftest import CRANE, STRIKE, text_of

OTHER_SIDE = """\
Work stopped at the port of Eastmere on Monday when dockers refused to unload any vessel.
Managers blamed a handful of agitators and called the walkout unlawful.
A spokeswoman insisted that most quays would be running again within days."""


def shown_in(request):
    return " ".join(text for _, _, text in passages_in(request.prompt))


@pytest.mark.parametrize(("context", "lines"), [("100000", None), ("4096", 1)])
def test_a_comparison_sees_both_outlets_on_the_last_question(news, model, chat, monkeypatch, context, lines):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", context)
    news.publish("Eastmere port unveils electric crane", CRANE, outlet="Tornby Echo")
    news.publish("Dockers strike at Eastmere port", STRIKE, outlet="Coast Courier")
    news.publish("Eastmere dockers halt work", OTHER_SIDE, outlet="Tornby Echo")
    _, (_, turn) = chat(
        "How many dockers walked out at Eastmere?", "How do the Coast Courier and Tornby Echo differ on this?"
    )
    shown = shown_in(model.asked("chat_answer")[-1])
    assert all(line in shown for report in (STRIKE, OTHER_SIDE) for line in report.splitlines()[:lines])
    assert turn["status"] == "complete"


@pytest.mark.parametrize(
    ("asked", "outlets"),
    [
        ("How do Fox and the Washington Post differ?", ["Washington Post", "foxnews.com"]),
        ("What do NPR and the WSJ say of the strike?", ["NPR Online News", "The Wall Street Journal"]),
        ("Que disent Fox News et NPR ?", ["foxnews.com", "NPR Online News"]),
        (
            "Where does NPR disagree?",
            ["NPR Online News", "Washington Times", "Washington Post", "foxnews.com"],
        ),
        ("What did Washington say of the strike?", []),
    ],
)
def test_outlets_are_known_by_name_site_or_initials(asked, outlets):
    names = [
        "Washington Times",
        "Washington Post",
        "foxnews.com",
        "NPR Online News",
        "The Wall Street Journal",
    ]
    pages = [Article(Source(f"https://example.org/{name}", "Strike", name), STRIKE) for name in names]
    assert [one.source.outlet for one in reports_to_compare(Question(asked, "strike"), pages)] == outlets


def test_a_capable_editor_rewrites_from_the_whole_report_by_the_editors_rules(
    edition, model, chat, monkeypatch
):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")
    _, (_, turn) = chat("in 40 words", "make it 100 words", options=["last"])
    (asked,) = (one for one in model.asked("chat_revise")[2:] if "300 dockers" in shown_in(one))
    assert all(line in shown_in(asked) for line in STRIKE.splitlines())
    assert "\nHeadline: Dockers strike at Eastmere port\n" in asked.prompt
    assert (SHIPPED / "editor_rules.md").read_text().strip() in asked.prompt
    assert "dockers" in text_of(turn["revision"])


def test_an_edition_with_an_answer_is_translated_and_then_rewritten(port, model, cli, chat):
    model.always("supervisor_request", '{"subject": "Eastmere port"}')
    assert cli("write", "How many dockers walked out at Eastmere port?", "--format", "json").json["answer"]
    _, turns = chat("Translate it into French", "shorter", options=["last"])
    for revision in (turn["revision"] for turn in turns):
        texts = [revision["answer"]["sentences"][0]["text"], *(ad["text"] for ad in revision["ads"])]
        assert {text.count("Voici") for text in texts} == {1}
