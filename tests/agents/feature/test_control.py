"""Limits, resuming and the user's review."""

import json
from collections import Counter

import pytest

from newsroom.budget import Budget
from tests.agents.feature.conftest import about, body, charts
from tests.model_server import STALL, failure


def all_checked(edition):
    return all(s["verdict"] == "supported" for story in edition["stories"] for s in story["sentences"])


@pytest.mark.parametrize("limit", [1, 4, 5, 6, 7])
def test_every_recursion_limit_ends_in_a_checked_piece_or_a_clear_error(feature, limit):
    result = feature("--recursion-limit", limit)
    if limit < 5:
        assert (result.code, result.out) == (1, "")
        assert "--recursion-limit" in result.err
        return
    assert result.code == (4 if limit < 7 else 0)
    assert all_checked(result.json)
    assert "duly" in body(result.json)
    assert any("recursion limit" in gap for gap in result.json["gaps"]) == (limit < 7)


def test_the_recursion_limit_binds_inside_the_chart_team(feature, model):
    model.always("feature_chart", json.dumps({"ask": "visitors"}))
    result = feature("--recursion-limit", 5)
    assert (result.code, len(model.asked("feature_chart"))) == (4, 2)
    assert "duly" in body(result.json)


@pytest.mark.parametrize(("budget", "written"), [(50, False), (6_000, True)])
def test_a_small_budget_gives_a_checked_partial_piece(feature, budget, written):
    result = feature("--max-tokens", budget)
    usage = result.json["usage"]
    assert result.code == 4
    assert usage["tokens_in"] + usage["tokens_out"] <= budget
    assert all_checked(result.json)
    assert ("duly" in body(result.json)) == written
    assert len(result.json["stories"]) == 3


def test_the_deadline_ends_a_stalled_writer(feature, model, monkeypatch):
    def stall_until_the_deadline(_):
        monkeypatch.setattr(Budget, "elapsed", 100)
        return STALL

    model.script("feature_section", stall_until_the_deadline)
    result = feature("--deadline", 100)
    assert result.code == 4
    assert all_checked(result.json)
    assert "sea wall" in body(result.json)
    assert any("deadline" in gap for gap in result.json["gaps"])


@pytest.mark.parametrize("task", ["feature_angles", "feature_outline", "feature_edit", "feature_review"])
def test_resuming_pays_only_for_the_call_that_failed(feature, model, cli, task):
    whole = feature().json
    usual = Counter(request.task for request in model.requests)
    model.requests.clear()
    model.script(task, failure(401, "Bad key."))
    assert feature().code == 1
    resumed = cli("resume")
    assert resumed.code == 0
    assert (body(resumed.json), charts(resumed.json)) == (body(whole), charts(whole))
    assert Counter(request.task for request in model.requests) == usual + Counter([task])


def test_resuming_rewrites_only_the_section_that_failed(feature, model, cli):
    model.always("feature_section", about("Saltings", failure(401, "Bad key.")))
    assert feature().code == 1
    model.always("feature_section", about("no such word", ""))
    model.requests.clear()
    assert cli("resume").code == 0
    assert ["Saltings" in asked.prompt for asked in model.asked("feature_section")] == [True]


def test_review_holds_the_piece_until_it_is_approved(feature, model, cli):
    held = feature("--review")
    assert (held.code, held.out) == (0, "")
    model.requests.clear()
    result = cli("resume", "--approve")
    assert (result.json["status"], len(result.json["stories"]), model.requests) == ("complete", 3, [])


def test_a_dropped_section_takes_its_headline_and_chart_with_it(feature, cli):
    feature("--review")
    cli("resume", "--drop", 1, "--drop", 2)
    edition = cli("show", "last", "--format", "json").json
    assert len(edition["stories"]) == 1
    assert "council approved" in edition["headline"]
    assert not charts(edition)
    assert all("wall" in source["title"] for source in edition["sources"])


def test_a_note_reaches_the_writers_and_the_editor(feature, model, cli):
    feature("--review")
    model.requests.clear()
    cli("resume", "--note", "Use plainer words.")
    asked = model.asked("feature_section") + model.asked("feature_edit")
    assert len(asked) == 4
    assert all("Use plainer words." in request.prompt for request in asked)
    assert not model.asked("feature_review")
