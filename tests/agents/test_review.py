"""The supervisor reads the whole checked edition once."""

import json
import re

import pytest

from tests import acting, harbour
from tests.agents.test_plan import planning, publish_inquiry
from tests.agents.test_write import write
from tests.harbour import TOPIC, sentences
from tests.model_server import USUAL, Calls


@pytest.fixture
def model(model, news, monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")
    harbour.publish_all(news)
    model.script("correspondent", planning("Dockers strike", "museum"))
    return model


def cutting(words, *, under="Story"):
    def reply(request):
        part = request.prompt[request.prompt.index(f"\n{under}") :]
        return json.dumps({"cut": [int(re.search(rf"^\[(\d+)\] .*{words}", part, re.MULTILINE)[1])]})

    return reply


def test_it_reads_every_sentence_that_passed_and_none_that_failed(cli, model):
    model.always("editor", lambda asked: acting.write_story(asked.prompt).replace("14", "41"))
    edition = write(cli).json
    (request,) = model.asked("supervisor_review")
    assert all(text in request.prompt for text in sentences(edition))
    assert ("41" in request.prompt, "\nOpening\n" in request.prompt) == (False, True)


def test_it_sees_how_each_storys_reports_were_headlined(cli, model):
    write(cli)
    (request,) = model.asked("supervisor_review")
    first_story = request.prompt.partition("\nStory 1")[2].partition("\nStory 2")[0]
    assert f"A report's headline: {harbour.HEADLINE} (reported " in first_story


def test_it_cuts_a_sentence_and_the_ad_written_from_that_story_gives_way(cli, model):
    model.script("supervisor_review", cutting("14"))
    result = write(cli)
    assert not any("14" in text for text in sentences(result.json))
    assert (result.code, len(model.asked("editor"))) == (0, 2)
    assert result.json["ads"][0]["subject"] == result.json["headline"]


def test_it_cuts_a_sentence_of_the_opening(cli, model):
    model.script("supervisor_review", cutting("museum", under="Opening"))
    (opening,) = write(cli).json["opening"]
    assert "dockers" in opening["text"]


def test_a_story_whose_lead_is_cut_goes_back_and_never_runs_with_that_lead(cli, model):
    model.script("supervisor_review", cutting("reopened"))
    edition = write(cli).json
    assert "Leave out: The Kestrel Harbour maritime" in model.asked("editor")[2].prompt
    assert not any("reopened" in text for text in sentences(edition))


def test_it_reorders(cli, model):
    model.script("supervisor_review", '{"order": [2, 1]}')
    assert "museum" in sentences(write(cli).json)[0]


def test_a_dropped_story_leaves_the_opening_and_the_ad_too(cli, model):
    model.script("supervisor_review", '{"drop": [1]}')
    result = write(cli)
    assert (result.code, "dockers" in result.out) == (0, False)


@pytest.mark.parametrize("reply", ['{"drop": [1, 2]}', "Looks fine.", '{"cut": [999], "rewrite": 3}'])
def test_a_senseless_reply_changes_nothing(cli, model, reply):
    model.script("supervisor_review", reply)
    assert len(write(cli).json["stories"]) == 2


def test_it_sends_a_story_back_once(cli, model):
    def ships_first(asked):
        return f"Ships wait\n{acting.cited(harbour.STRIKE.splitlines()[1], harbour.number_of(asked, '14'))}"

    model.always("supervisor_review", '{"rewrite": {"1": "Lead with the ships."}}')
    model.script("editor", USUAL, USUAL, ships_first)
    result = write(cli)
    assert "Lead with the ships." in model.asked("editor")[2].prompt
    assert ("14" in sentences(result.json)[0], len(model.asked("supervisor_review"))) == (True, 1)


def test_a_rewrite_that_fails_leaves_the_checked_story(cli, model):
    model.script("supervisor_review", '{"rewrite": {"1": "Again."}}')
    model.script("editor", USUAL, USUAL, "", "")
    result = write(cli)
    assert (result.code, "duly" in sentences(result.json)[0]) == (0, True)


def test_more_research_adds_a_story_to_a_full_edition(cli, news, model):
    model.script("supervisor_review", lambda _: publish_inquiry(news) and '{"research": "The regulator."}')
    model.script("correspondent", Calls(("search_news", {"query": "regulator"})), planning("Regulator"))
    told = " ".join(sentences(write(cli, "--stories", "2").json))
    assert ("dockers" in told, "inquiry" in told, "museum" in told) == (True, True, False)
    assert (news.searches, len(model.asked("editor"))) == ([TOPIC, "regulator"], 3)


def test_research_that_finds_nothing_leaves_the_edition(cli, model):
    model.script("supervisor_review", '{"research": "The regulator."}')
    model.script("correspondent", '{"stories": []}')
    result = write(cli)
    assert (result.code, len(result.json["stories"])) == (0, 2)
