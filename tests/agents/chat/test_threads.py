"""Threads as stored data: they outlast a version, hold no secret, and are named by `forget`."""

import json
from pathlib import Path

import pytest

from newsroom.api.chat import Conversation
from newsroom.errors import ArchiveError
from tests.agents.chat.conftest import STRIKE

FORMAT_1 = Path(__file__).with_name("thread-format-1.json")
REGULATOR = "What did the regulator say?"


@pytest.fixture
def folder(home):
    (folder := home / "data/newsroom/threads").mkdir(parents=True)
    return folder


def test_a_thread_of_format_1_opens_and_goes_on(port, model, folder):
    (folder / "old.json").write_bytes(FORMAT_1.read_bytes())
    with Conversation(thread="old") as conversation:
        assert conversation.history == [(REGULATOR, "correspondent"), ("drop story 2", "editor")]
        assert (conversation.desk, len(conversation.edition.stories)) == ("editor", 1)
        restored = conversation.say("undo").revision
        assert conversation.say("Who discovered Neptune?").status == "not_found"
    assert "crane" in restored.stories[1].sentences[0].citations[0].text
    assert port.searches == []


def test_a_newer_thread_is_refused_and_left_as_it_is(port, model, folder):
    (folder / "new.json").write_text(newer := json.dumps({"format": 99, "turns": []}))
    with pytest.raises(ArchiveError, match="newer newsroom"):
        Conversation(thread="new")
    assert (folder / "new.json").read_text() == newer


def test_a_thread_stores_no_token_of_an_address(port, model, chat, folder):
    url = port.publish("Dockers strike at Eastmere port", STRIKE) + "?token=hunter2hunter2"
    _, (turn,) = chat(REGULATOR, options=["--thread", "t", "--source", url])
    assert turn["status"] == "complete"
    assert "hunter2" not in (folder / "t.json").read_text()


def test_a_private_subject_is_not_searched_for_once_another_edition_is_open(edition, port, model, chat, cli):
    Path("memo.md").write_text(f"# Project Nightjar dockers strike\n\n{STRIKE}")
    cli("write", "dockers", "--source", "memo.md", "--words", 50)
    chat("What did the regulator say about Nightjar?", options=["last", "--thread", "t"])
    model.always("chat_answer", "No answer.")
    chat("And Neptune?", options=[edition["id"], "--thread", "t"])
    assert port.searches
    assert "nightjar" not in " ".join(port.searches).lower()


def test_forget_names_the_threads_that_still_hold_a_copy(edition, chat, cli):
    chat("hello", options=["--thread", "other"])
    chat("drop story 2", options=["last", "--thread", "Port news"])
    result = cli("forget", edition["id"], "--format", "json")
    assert result.json == {"erased": [edition["id"]], "still_in_threads": ["port news"]}
    assert "newsroom chat --forget 'port news'" in result.err
