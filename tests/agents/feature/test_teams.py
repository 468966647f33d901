"""The research and writing teams, and the reviewer, through the real graph."""

import json
import re
import threading

import pytest

import newsroom
from newsroom.agents.feature.review import MOST_RETURNS
from newsroom.agents.runner import mermaid
from newsroom.api.chat import Conversation
from tests.acting_feature import write_section
from tests.agents.feature.conftest import ARTICLES, about, body, texts
from tests.model_server import USUAL, Calls
from tests.news_server import Reply

FERRY = """The Skerry ferry will stop running in March after the council withdrew its subsidy on Monday.
The Skerry ferry carried 41,000 passengers last year, according to its operator, Norn Lines.
Islanders said that they would have to drive for three hours to reach the nearest hospital.
Council leader Ada Voss said the money was needed to repair two school roofs before winter."""
BRIDGE = """Engineers proposed a toll bridge on Tuesday to replace the Skerry ferry across the northern sound.
The bridge would cost $210 million and take six years to build, the engineers told a public meeting.
Fishermen warned that its piers would block the channel that trawlers use at low tide."""


def plan(*angles):
    return json.dumps({"angles": [{"angle": a, "query": q, "stories": s} for a, q, s in angles]})


def edit(**changes):
    return json.dumps(changes)


@pytest.fixture
def ferry(news):
    news.publish("Skerry ferry to stop as council ends subsidy", FERRY)
    return news


def test_a_feature_is_cited_sections_under_a_checked_headline(feature):
    result = feature()
    edition = result.json
    assert (result.code, edition["kind"], edition["status"]) == (0, "feature", "complete")
    assert len(edition["stories"]) == 3
    assert edition["headline"].startswith("Dockers at Port Avalon voted")
    sentences = [sentence for story in edition["stories"] for sentence in story["sentences"]]
    assert all(sentence["verdict"] == "supported" and sentence["citations"] for sentence in sentences)
    assert len(edition["ads"]) == 1
    for agent in ("chief", "research lead", "researcher", "outliner", "writer", "chart maker", "reviewer"):
        assert agent in result.err


def test_the_drawing_nests_the_teams():
    assert re.findall(r"subgraph (\w+)", mermaid("feature")) == [
        "research_team",
        "writing_team",
        "chart_team",
    ]


def test_without_a_model_it_says_how_to_get_one(cli):
    result = cli("feature", "Port Avalon", "--source", ARTICLES)
    assert result.code == 2
    assert "needs a model" in result.err


def test_no_sources_means_no_report_and_no_model_call(cli, model, news):
    result = cli("feature", "Skerry ferry")
    assert (result.code, result.out, model.requests) == (3, "", [])


def test_the_first_search_does_not_wait_for_the_model(cli, model, ferry):
    searched, waited = threading.Event(), []
    ferry.route("/search", lambda request: searched.set() or ferry._search(request))
    model.script("*", lambda _: waited.append(searched.wait(10)) or USUAL)
    cli("feature", "Write a long piece about the Skerry ferry, and explain what it means for the islanders")
    assert model.requests[0].task == "supervisor_request"
    assert waited == [True]


def test_angles_are_searched_side_by_side(cli, model, ferry):
    together = threading.Barrier(2, timeout=10)

    def search(request):
        if request.params["q"] != "Skerry ferry" and request.params.get("pageno", "1") == "1":
            together.wait()
        return ferry._search(request)

    def planning(_):
        ferry.publish("Toll bridge proposed to replace Skerry ferry", BRIDGE, outlet="Sound Gazette")
        return plan(("The closure", "subsidy", [1]), ("A bridge", "toll bridge", []))

    ferry.route("/search", search)
    model.script("feature_angles", planning)
    edition = cli("feature", "Skerry ferry", "--format", "json").json
    assert not together.broken
    assert "$210 million" in body(edition)


def test_sections_are_written_side_by_side_from_passages_of_their_own(feature, model):
    together = threading.Barrier(3, timeout=10)
    model.always("feature_section", lambda _: [together.wait(), USUAL][1])
    assert feature().code == 0
    shown = [
        line
        for asked in model.asked("feature_section")
        for line in re.findall(r"\n\[\d+\] (.*)", asked.prompt)
    ]
    assert len(shown) == len(set(shown)) > 20


def test_an_angle_that_finds_nothing_is_dropped_and_noted(cli, model):
    model.script(
        "feature_angles",
        plan(
            ("The strike", "dockers", [1]),
            ("space tourism", "orbital rockets", []),
            ("Bribes paid to Senator Quill", "bribery indictment", []),
            ("the mayor took kickbacks", "kickbacks", []),
        ),
    )
    request = "Port Avalon. Mention space tourism."
    result = cli("feature", request, "--source", ARTICLES, "--format", "json")
    assert result.code == 0
    assert "3 angles were dropped for lack of evidence, including “space tourism”." in result.json["gaps"]
    assert "Quill" not in result.out
    assert "kickbacks" not in result.out
    assert not model.asked("feature_researcher")


def test_a_researcher_tries_other_words_when_the_first_find_nothing(cli, model, ferry):
    def try_again(_):
        ferry.publish("Toll bridge proposed to replace Skerry ferry", BRIDGE, outlet="Sound Gazette")
        return Calls(("search", {"query": "toll bridge"}))

    model.script("feature_angles", plan(("The closure", "subsidy", [1]), ("Alternatives", "viaduct", [])))
    model.script("feature_researcher", try_again)
    edition = cli("feature", "Skerry ferry", "--format", "json").json
    assert "bridge" in " ".join(texts(edition["stories"][1]))


def test_a_failed_follow_up_search_is_told_apart_from_silence(cli, model, ferry):
    def planning(_):
        ferry.route("/search", Reply("No", 403))
        return plan(("The closure", "subsidy", [1]))

    model.script("feature_angles", planning)
    edition = cli("feature", "Skerry ferry", "--format", "json").json
    assert "41,000" in body(edition)
    assert any(gap.startswith("A follow-up search failed.") for gap in edition["gaps"])


def test_thin_evidence_gives_a_short_piece(cli, model, ferry):
    result = cli("feature", "Skerry ferry", "--format", "json")
    asked = int(re.search(r"about (\d+) words", model.asked("feature_section")[0].prompt)[1])
    assert asked < len(FERRY.split())
    assert result.code == 0
    assert "The sources hold too little for 1,600 words, so the piece is shorter." in result.json["gaps"]


def test_the_outline_orders_and_joins_angles_and_forgets_none(feature, model):
    model.script("feature_outline", json.dumps({"sections": [{"angles": [3, 2, 9], "brief": "The coast"}]}))
    first, second = feature().json["stories"]
    assert "puffin" in " ".join(texts(first))
    assert "strike" in " ".join(texts(second))
    coast = next(asked for asked in model.asked("feature_section") if "about: The coast" in asked.prompt)
    assert "Saltings" in coast.prompt


def test_an_invented_sentence_and_heading_are_not_printed(feature, model):
    def with_inventions(request):
        prose = write_section(request.prompt).partition("\n")[2]
        return (
            f"Mayor Quill resigns over 77 bribes\n{prose} The whole affair cost Port Avalon $999 million [1]."
        )

    model.always("feature_section", with_inventions)
    result = feature()
    assert "Quill" not in result.out
    assert "999" not in result.out
    assert all(story["headline"] for story in result.json["stories"])


def test_a_section_that_cannot_be_saved_runs_as_excerpts(feature, model):
    model.always(
        "feature_section", about("Saltings", "Wall\nThe wall will cost $5 billion, Ivo Pym said [1].")
    )
    model.always("mend", "1. The wall will cost $6 billion, Ivo Pym said [1].")
    result = feature()
    assert (result.code, result.json["status"]) == (4, "partial")
    wall = result.json["stories"][2]["sentences"]
    assert all(sentence["text"] in sentence["citations"][0]["passage"] for sentence in wall)
    assert "Pym" not in result.out
    assert any("as excerpts, because the lead failed" in gap for gap in result.json["gaps"])


def test_the_editor_reorders_cuts_and_rewrites(feature, model):
    before = feature().json
    strike = texts(before["stories"][0])
    last = len(texts(before["stories"][2]))
    reworded = texts(before["stories"][2])[0].replace("duly ", "", 1).replace("A sea", "A duly sea")
    model.script(
        "feature_edit",
        edit(
            order=[3, 1, 2],
            cut=["1.1", f"3.{last}", "9.9"],
            rewrite=[{"sentence": "3.1", "text": reworded}],
            headings=[{"section": 2, "text": "The puffin colony has more than tripled"}],
        ),
    )
    wall, second, puffins = feature().json["stories"]
    assert texts(second)[0] == strike[0]
    assert texts(wall)[0] == reworded != texts(before["stories"][2])[0]
    assert len(texts(wall)) == last - 1
    assert puffins["headline"] == "The puffin colony has more than tripled"


@pytest.mark.parametrize(
    "invention", ["Dockers at Port Avalon won 45 percent", "Dockers at Port Avalon regret the strike"]
)
def test_what_the_editor_changes_is_checked_again(feature, model, invention):
    before = body(feature().json)
    model.script(
        "feature_edit",
        edit(
            headline=invention,
            rewrite=[{"sentence": "1.1", "text": f"{invention}."}],
            headings=[{"section": 1, "text": invention}],
        ),
    )
    result = feature()
    assert invention not in result.out
    assert body(result.json) == before
    assert result.json["headline"] == result.json["stories"][0]["headline"]


def test_only_a_weak_section_goes_back_with_its_note(feature, model):
    model.script("feature_review", json.dumps({"weak": [{"section": 3, "note": "Explain who pays."}]}))
    assert feature().code == 0
    *firsts, again = model.asked("feature_section")
    assert len(firsts) == 3
    assert "Explain who pays." in again.prompt
    assert "Saltings" in again.prompt


def test_a_reviewer_who_is_never_satisfied_still_lets_it_go(feature, model):
    model.always("feature_review", json.dumps({"weak": [{"section": [1, 2, 3], "note": "Not good enough."}]}))
    result = feature()
    assert (result.code, len(result.json["stories"])) == (0, 3)
    assert len(model.asked("feature_review")) == MOST_RETURNS
    assert len(model.asked("feature_section")) == 3 * (1 + MOST_RETURNS)


def test_a_rewrite_that_fails_leaves_the_version_that_passed(feature, model):
    before = body(feature().json)
    model.script("feature_review", json.dumps({"weak": [{"section": 2, "note": "Again."}]}))
    model.always("feature_section", lambda request: "???" if "Again." in request.prompt else USUAL)
    result = feature()
    assert (result.code, body(result.json)) == (0, before)


JUNK = [
    "",
    "I am sorry, I cannot help with that.",
    '{"angles": 7, "sections": {"a": 1}, "order": "x", "cut": 3, "rewrite": "no", "weak": true, "points": 1}',
    '{"angles": [null, [], {"angle": 3}], "sections": [{"angles": [0, 99]}], '
    '"headline": ["x"], "order": [2, 2],'
    ' "cut": [{}], "rewrite": [{"sentence": [], "text": 1}], "headings": [{"section": 1}],'
    ' "weak": [{"section": 44, "note": "x"}], "points": [{"label": {}, "value": NaN, "passage": 1}]}',
]


@pytest.mark.parametrize("junk", JUNK)
def test_junk_at_every_optional_step_falls_back_to_a_default(feature, model, junk):
    for task in ("angles", "outline", "edit", "review", "chart"):
        model.always(f"feature_{task}", junk)
    result = feature()
    assert (result.code, len(result.json["stories"])) == (0, 3)
    assert result.json["headline"]


def test_a_model_that_only_gives_junk_yields_excerpts(feature, model):
    model.always("*", "lorem ipsum")
    result = feature()
    assert (result.code, len(result.json["stories"])) == (4, 3)
    assert "lorem" not in result.out
    assert not model.asked("feature_edit") + model.asked("feature_review")


def test_style_language_and_sponsor(feature, model, home):
    (home / "style.md").write_text("Short words only.")
    result = feature(
        "--style", home / "style.md", "--lang", "fr", "--sponsor", "Try Gull coffee, roasted daily."
    )
    edition = result.json
    assert all("Short words only." in asked.prompt for asked in model.asked("feature_section"))
    assert edition["language"] == "fr"
    assert all(line.startswith("Voici") for line in [edition["headline"], texts(edition["stories"][0])[0]])
    assert "Gull coffee" in json.dumps(edition["ads"])
    assert feature("--no-ads").json["ads"] == []


def test_from_python(model):
    piece = newsroom.feature("Port Avalon", sources=ARTICLES, words=300)
    assert piece.kind == "feature"
    assert 150 < sum(len(s.text.split()) for story in piece.stories for s in story.sentences) <= 400


def test_a_section_dropped_in_chat_takes_the_headline_that_rested_on_it(feature):
    written = feature().json
    with Conversation(written["id"]) as conversation:
        without_last = conversation.say("drop the last section").revision
    with Conversation(written["id"]) as conversation:
        without_first = conversation.say("drop story 1").revision
    assert without_last.headline == written["headline"]
    assert without_first.headline == written["stories"][1]["headline"] != written["headline"]
