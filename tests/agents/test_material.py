"""What each agent is given to work with, and what its tools bring back."""

from datetime import UTC, datetime

import pytest

from newsroom.errors import LimitError
from tests import acting, harbour
from tests.acting import passages_in
from tests.agents.test_write import write
from tests.harbour import TOPIC, sentences
from tests.model_server import Calls

QUESTION = "What does the Kestrel Harbour strike mean for exporters?"
TOWNS = ["Aldwick", "Brindle", "Corsham", "Dunmere", "Eskby", "Farrow", "Garth", "Holme", "Ives", "Jarrow"]
TRADES = [
    "bakers",
    "florists",
    "brewers",
    "joiners",
    "grocers",
    "printers",
    "tanners",
    "millers",
    "weavers",
    "potters",
]
WORRIES = ["flour sacks", "tulip bulbs", "hop bales", "oak planks", "lemon crates"]
WORRIES += ["paper reels", "raw hides", "barley loads", "wool fleeces", "china clay"]
LONG_REPORT = "\n".join(
    [
        harbour.STRIKE.splitlines()[0],
        "Yesterday.",
        "Dockers stand at the gate of Kestrel Harbour, Monday, Jan. 6, 2020, in Kestrel. (AP Photo)",
        *(
            f"{town} {trade} lack {worry} for a third week."
            for town, trade, worry in zip(TOWNS, TRADES, WORRIES, strict=True)
        ),
        "Mediators are due to meet both sides on Friday and will publish a plan.",
    ]
)


def shown(request):
    return [text for _, _, text in passages_in(request.prompt)]


def results(request):
    return [message["content"] for message in request.messages if message["role"] == "tool"]


def test_the_editor_gets_the_best_reports_opening_in_order_then_what_others_add(cli, news, model):
    harbour.publish_strike(news)
    write(cli)
    passages = passages_in(model.asked("editor")[0].prompt)
    first = passages[0][1]
    own = [text for _, outlet, text in passages if outlet == first]
    assert own == next(item.text for item in news.items if item.outlet == first).splitlines()
    assert [outlet == first for _, outlet, _ in passages] == sorted(
        (o == first for _, o, _ in passages), reverse=True
    )
    assert len(own) < len(passages)


def test_the_editor_gets_what_comes_next_and_no_caption_or_scrap(cli, news, model):
    news.publish(harbour.HEADLINE, LONG_REPORT)
    write(cli)
    passages = " ".join(shown(model.asked("editor")[0]))
    assert "Mediators are due to meet" in passages
    assert not any(scrap in passages for scrap in ("Yesterday", "stand at the gate"))


def test_the_editor_knows_the_date_the_request_and_the_other_stories(cli, news, model, monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")
    harbour.publish_all(news)
    write(cli, "--lang", "fr")
    (prompt,) = (one.prompt for one in model.asked("editor") if "Maren Oakes" in one.prompt)
    assert f"{datetime.now(UTC):%B %Y}" in prompt.splitlines()[0]
    assert all(words in prompt for words in (f"topic: {TOPIC}", "museum reopens", "words in English"))


def test_a_small_model_gets_less(cli, news, model, monkeypatch):
    news.publish(harbour.HEADLINE, LONG_REPORT)
    harbour.publish_museum(news)
    for tokens in ("100000", "4096"):
        monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", tokens)
        write(cli, "--words", "100", "--stories", "2")
    large, small = (one for one in model.asked("editor") if "Aldwick" in one.prompt)
    assert len(shown(small)) < len(shown(large))
    assert ("museum" in large.prompt, "museum" in small.prompt) == (True, False)


def test_scrape_gives_only_what_the_editor_lacks_and_then_says_that_there_is_no_more(cli, news, model):
    url = news.publish(harbour.HEADLINE, LONG_REPORT)
    model.script("editor", *[Calls(("scrape", {"url": url}))] * 2)
    write(cli, "--words", "50", "--stories", "1")
    first, _, last = model.asked("editor")
    more, nothing = results(last)
    assert "for a third week" in more
    assert not any(text in more for text in shown(first))
    assert "nothing more than you already have" in nothing


def test_search_gives_nothing_twice(cli, news, model):
    harbour.publish_strike(news)
    model.script("editor", Calls(("search", {"query": "container ships"})))
    write(cli)
    assert results(model.asked("editor")[1]) == ["Nothing new that bears on this was found."]


def test_a_question_gets_a_checked_answer_on_top(cli, news, model):
    harbour.publish_all(news)
    model.always("supervisor_request", '{"subject": "Kestrel Harbour dockers"}')
    result = write(cli, request=f"{QUESTION} Keep it short")
    answer = result.json["answer"]
    assert (result.code, answer["headline"]) == (0, QUESTION)
    assert {sentence["verdict"] for sentence in answer["sentences"]} == {"supported"}
    assert "$2 million" in model.asked("answer")[0].prompt
    assert "Kestrel Harbour dockers" in news.searches
    page = cli("show", result.json["id"]).out
    assert page.index(f"## {QUESTION}") < page.index(f"## {result.json['stories'][0]['headline']}")


def test_an_answer_that_the_sources_lack_is_a_gap_and_the_stories_run(cli, news, model):
    harbour.publish_all(news)
    model.always("supervisor_request", f'{{"subject": "{TOPIC}"}}')
    model.always("answer", "NO ANSWER")
    result = write(cli, request=QUESTION)
    assert (result.code, result.json["answer"], len(result.json["stories"])) == (0, None, 2)
    assert result.json["gaps"] == [f"The sources do not answer “{QUESTION}”"]


def test_a_wrong_answer_is_not_published(cli, news, model):
    harbour.publish_all(news)
    model.always("supervisor_request", f'{{"subject": "{TOPIC}"}}')
    model.always("answer", "Exporters could lose fruit worth $9 million at Kestrel Harbour [1].")
    model.always("mend", "")
    assert "$9 million" not in write(cli, request=QUESTION).out


def test_a_models_subject_that_has_nothing_of_the_request_is_not_used(cli, news, model):
    harbour.publish_all(news)
    model.script("supervisor_request", '{"subject": "celebrity gossip"}')
    write(cli, request=f"{TOPIC}, only the biggest thing and nothing promotional")
    assert news.searches == [TOPIC]


def test_title_answer_and_ad_are_translated_once_with_the_stories(cli, news, model):
    harbour.publish_all(news)
    model.always("supervisor_request", f'{{"subject": "{TOPIC}"}}')
    edition = write(cli, "--lang", "fr", "--sponsor", "Try Tidewater Coffee.", request=QUESTION).json
    answer, (ad,) = edition["answer"], edition["ads"]
    texts = [
        edition["title"],
        answer["headline"],
        answer["sentences"][0]["text"],
        ad["text"],
        *sentences(edition),
    ]
    assert {text.count("Voici") for text in texts} == {1}


@pytest.mark.parametrize(("checker", "runs"), [("model", True), ("rules", False)])
def test_a_sentence_in_quite_other_words_needs_a_judge(cli, news, model, checker, runs):
    harbour.publish_strike(news)
    summary = "Neither side has given way."
    model.script("editor", lambda asked: f"{acting.write_story(asked.prompt)} {summary[:-1]} [1].")
    model.always("fact_check", lambda asked: acting.judge(asked.prompt.replace(summary, acting.PITCH[0])))
    assert (summary in sentences(write(cli, "--checker", checker).json)) == runs


def test_a_sentence_that_adds_only_a_figure_is_no_repeat(cli, news, model):
    harbour.publish_strike(news)

    def story(asked):
        number = harbour.number_of(asked, "14 container")
        said = "container ships waiting outside Kestrel Harbour"
        openings = ("A strike left", "There are 14", "There are")
        return "Strike\n" + " ".join(f"{opening} {said} [{number}]." for opening in openings)

    model.script("editor", story)
    told = sentences(write(cli, "--checker", "rules").json)
    assert [text.split()[2] for text in told] == ["left", "14"]


def test_an_answer_that_a_limit_cuts_off_is_missing_and_not_called_unanswerable(
    cli, news, model, monkeypatch
):
    harbour.publish_all(news)
    model.always("supervisor_request", f'{{"subject": "{TOPIC}"}}')

    def out_of_time(*_):
        raise LimitError("The deadline passed.")

    monkeypatch.setattr("newsroom.agents.ask.answering.work_on", out_of_time)
    monkeypatch.setattr("newsroom.agents.ask.answering.excerpt_answer", lambda *_, **__: None)
    result = write(cli, request=QUESTION)
    gaps = " ".join(result.json["gaps"])
    assert (result.code, result.json["answer"]) == (4, None)
    assert ("deadline" in gaps, "do not answer" in gaps) == (True, False)
