"""What is sent to a model, and how its replies are read."""

import socket
import threading
from contextlib import suppress

import pytest

import newsroom
from newsroom.agents.review import ReviewReply
from newsroom.budget import Budget
from newsroom.models.schemas import read_reply
from tests import harbour
from tests.harbour import TOPIC


@pytest.mark.parametrize(
    "reply",
    [
        '{"order": [2, 1], "drop": [3],}',
        'Here you are: {"Order": "2, 1", "drop": 3, "why": {"order": [9]}} I hope that helps.',
        "{'order': [2, 1,], drop: [3], same_event: 'none'",
        '{"thought": 1} {"order": [2, 1], "drop": ["3"]}',
    ],
)
def test_json_is_read_as_it_was_meant(reply):
    assert read_reply(reply, ReviewReply) == ReviewReply(order=[2, 1], drop=[3])


@pytest.mark.parametrize("reply", ["", "Run them all.", '{"stories": [1]}', "[1, 2]"])
def test_a_reply_that_fits_no_schema_is_no_reply(reply):
    assert read_reply(reply, ReviewReply) is None


def test_the_trace_says_when_a_reply_was_unusable(cli, news, capable):
    harbour.publish_all(news)
    capable.script("correspondent", "Run them all.")
    assert "not the JSON asked for: Run them all." in cli("write", TOPIC).err


def test_page_text_is_never_in_the_system_message(news, model):
    harbour.publish_all(news)
    newsroom.write(TOPIC)
    newsroom.ask("Why did they strike at Kestrel Harbour?")
    newsroom.feature(TOPIC, words=300)
    assert len({request.task for request in model.requests}) > 8
    for request in model.requests:
        system, user, *_ = request.messages
        assert (system["role"], user["role"]) == ("system", "user")
        assert "dockers" not in system["content"].lower()


def test_an_override_with_no_divider_is_one_message(news, model, home):
    harbour.publish_strike(news)
    (folder := home / "config/newsroom/prompts").mkdir(parents=True)
    (folder / "editor.md").write_text("$passages\nWrite one story of about $words words. $style $notes")
    assert newsroom.write(TOPIC).status == "complete"
    assert [message["role"] for message in model.asked("editor")[0].messages] == ["user"]


def test_tools_have_typed_arguments(news, model):
    harbour.publish_strike(news)
    newsroom.write(TOPIC)
    search, _ = model.asked("editor")[0].body["tools"]
    assert search["function"]["parameters"]["properties"] == {
        "query": {"type": "string", "minLength": 1, "maxLength": 200}
    }


@pytest.mark.parametrize("how", ["cancel", "deadline"])
def test_giving_up_closes_the_models_connection(news, monkeypatch, how):
    harbour.publish_strike(news)
    cancel, closed = threading.Event(), threading.Event()

    def serve(listener):
        with listener.accept()[0] as connection:
            connection.recv(1)
            if how == "cancel":
                cancel.set()
            else:
                monkeypatch.setattr(Budget, "elapsed", 100)
            while connection.recv(65_536):
                pass
        closed.set()

    with socket.create_server(("127.0.0.1", 0)) as listener, suppress(newsroom.StoppedError):
        monkeypatch.setenv("NEWSROOM_BASE_URL", f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        threading.Thread(target=serve, args=[listener], daemon=True).start()
        newsroom.write(
            TOPIC, model="compatible:silent", cancel=cancel, deadline=100 if how == "deadline" else None
        )
    assert closed.wait(20)
