"""Checkpoints: a run goes on after an outage or a review without paying twice."""

import io
import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

import newsroom
from tests import harbour
from tests.harbour import TOPIC
from tests.model_server import USUAL, failure


@pytest.fixture(autouse=True)
def stories(news):
    harbour.publish_all(news)


def test_resume_after_an_outage_pays_only_for_what_is_left(cli, news, capable, home):
    model = capable
    model.always("fact_check", failure(401, "no"))
    failed = cli("write", TOPIC, "--no-ads", "-o", "out.json")
    assert (failed.code, "newsroom resume" in failed.err) == (1, True)
    paid, hits = len(model.asked("editor")), len(news.hits)
    model.always("fact_check", USUAL)
    assert cli("resume").code == 0
    assert (len(model.asked("editor")), len(model.asked("correspondent")), len(news.hits)) == (paid, 1, hits)
    assert "duly" in Path("out.json").read_text()
    assert list((home / "data/newsroom/checkpoints").iterdir()) == []
    assert "no unfinished run" in cli("resume").err


def test_review_with_no_terminal_saves_a_draft_that_resume_finishes(cli, model):
    paused = cli("write", TOPIC, "--review", "--format", "json")
    assert (paused.code, paused.out) == (0, "")
    assert cli("show", "last", "--format", "json").json["status"] == "draft"
    calls = len(model.requests)
    edition = cli("resume").json
    assert (edition["status"], len(edition["stories"]), len(model.requests)) == ("complete", 2, calls)
    assert edition["usage"]["model_calls"] == calls


def test_a_story_is_dropped_from_a_draft(cli):
    cli("write", TOPIC, "--review", "--format", "json")
    assert "numbered from 1 to 2" in cli("resume", "--drop", 3).err
    assert "needs a model" in cli("resume", "--note", "Shorter").err
    (story,) = cli("resume", "--drop", 1, "--approve").json["stories"]
    assert "museum" in story["headline"]


def test_a_person_sends_a_note_drops_and_approves(cli, model, monkeypatch):
    monkeypatch.setattr("newsroom.cli.publishing.person_present", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("what?\nnote 2 Name the curator first\ndrop 1 2\nd 1\na\n"))
    result = cli("write", TOPIC, "--review", "--format", "json")
    assert (result.code, len(result.json["stories"])) == (0, 1)
    assert "Name the curator first" in model.asked("editor")[2].prompt
    assert "museum" in model.asked("editor")[2].prompt
    assert "leave at least one" in result.err


def as_an_older_version_left_it(home):
    for path in home.glob("data/newsroom/checkpoints/*.db"):
        with closing(sqlite3.connect(path)) as db:
            db.executescript("PRAGMA user_version = 0; UPDATE checkpoints SET checkpoint = x'c1';")


def test_a_draft_outlives_the_format_of_its_checkpoint(cli, news, model, home):
    harbour.publish_all(news)
    draft = newsroom.write(harbour.TOPIC, review=True)
    as_an_older_version_left_it(home)
    model.requests.clear()
    assert "too old to go back" in cli("resume", "--note", "Shorter").err
    assert newsroom.resume(drop=1).status == "draft"
    published = newsroom.resume(draft.id)
    assert (published.status, published.stories, model.requests) == ("complete", draft.stories[1:], [])
    assert published.headline == draft.stories[1].headline


def test_a_run_whose_checkpoint_has_another_format_starts_again(cli, news, model, home):
    harbour.publish_all(news)
    model.script("editor", failure(401, "No."))
    assert cli("write", harbour.TOPIC).code == 1
    as_an_older_version_left_it(home)
    assert newsroom.resume().status == "complete"


def test_a_checkpoint_names_no_module(news, model, home):
    harbour.publish_all(news)
    newsroom.write(harbour.TOPIC, review=True)
    stored = b"".join(path.read_bytes() for path in home.glob("data/newsroom/checkpoints/*"))
    assert b"Dossier" in stored and b"newsroom.records" not in stored


@pytest.mark.parametrize("task", ["editor", "fact_check"])
def test_a_run_that_lost_its_model_is_finished_by_builtin(cli, model, task):
    model.always(task, failure(401, "no"))
    assert cli("write", TOPIC, "--format", "json").code == 1
    resumed = cli("resume", "--model", "builtin")
    assert (resumed.code, [story["excerpts"] for story in resumed.json["stories"]]) == (4, [True, True])


def test_a_story_finished_before_a_failure_counts_toward_the_usage(cli, model):
    judging = threading.Event()
    model.script("editor", lambda _: judging.wait(10) and failure(401, "no"))
    model.script("fact_check", lambda _: judging.set() or USUAL)
    assert cli("write", TOPIC, "--no-ads", "--format", "json").code == 1
    before = len(model.requests)
    calls = cli("resume").json["usage"]["model_calls"]
    assert len(model.asked("editor")) == 3
    # The line-up and one story were paid for before.
    assert calls >= len(model.requests) - before + 2


def test_the_supervisor_does_not_overrule_what_the_user_sent_back(cli, model):
    cli("write", TOPIC, "--review")
    model.always("supervisor_review", json.dumps({"move": "drop", "stories": [2], "reason": "Weak."}))
    cli("resume", "--note", "Be plainer")
    assert len(cli("resume", "--format", "json").json["stories"]) == 2
