"""Briefings that meet a kill, an outage or a limit."""

import json
import signal
import threading
from datetime import UTC, datetime, timedelta

import pytest

from newsroom.briefings.calls import brief
from newsroom.errors import OutputError, StoppedError
from tests.briefings.scene import SILENCE, STRIKE, archive, start
from tests.briefings.servers import Webhook
from tests.model_server import STALL, USUAL, ModelServer, failure
from tests.news_server import Reply

LIBRARY = """Selwyn opened a public library on Tuesday in the old corn exchange, with 40,000 books.
The Selwyn library took three years to build and will stay open until nine every evening."""


@pytest.fixture
def model(configure):
    with ModelServer() as server:
        with configure().with_name(".env").open("a") as env:
            env.writelines(f"{name}={value}\n" for name, value in server.env.items())
        yield server


def test_nothing_new_calls_no_model(cli, news, model):
    news.publish(*STRIKE)
    assert json.loads(cli("brief", "morning", "--format", "json").out)["writer"] == "compatible:stand-in"
    model.requests.clear()
    assert cli("brief", "morning") == SILENCE
    assert model.requests == []


@pytest.mark.parametrize("command", [("brief", "morning"), ("resume", "--quiet")])
def test_after_an_outage_finished_work_is_not_paid_for_again(cli, news, model, command):
    news.publish(*STRIKE)
    model.always("fact_check", failure(401, "The key was revoked."))
    assert cli("brief", "morning").code == 1
    (unfinished,) = archive().unfinished()
    assert unfinished.id in cli("history", "--unfinished").out
    assert "HTTP 401" in cli("show", unfinished.id, "--trace").out
    model.always("fact_check", USUAL)
    paid = (len(model.asked("editor")), len(news.searches))
    result = cli(*command)
    assert (result.code, "dockers" in result.out) == (0, True)
    assert (len(model.asked("editor")), len(news.searches)) == paid
    assert [summary.id for summary in archive().history()] == [unfinished.id]
    assert cli("brief", "morning") == SILENCE


@pytest.mark.parametrize(("hours", "keys"), [(7, {}), (0, {"words": 200})])
def test_a_run_that_is_old_or_for_other_news_is_not_resumed(cli, news, configure, model, home, hours, keys):
    news.publish(*STRIKE)
    model.script("editor", failure(401, "The key was revoked."))
    assert cli("brief", "morning").code == 1
    (unfinished,) = archive().unfinished()
    configure(**keys)
    assert brief("morning", now=datetime.now(UTC) + timedelta(hours=hours)).id != unfinished.id
    assert archive().unfinished() == list(home.glob("data/newsroom/checkpoints/*")) == []


def test_a_run_killed_while_writing_goes_on_from_its_checkpoint(cli, news, configure, model, home):
    news.publish(*STRIKE)
    checking = threading.Event()
    model.script("fact_check", lambda _: (checking.set(), STALL)[-1])
    with start(configure(), home) as process:
        assert checking.wait(60)
        process.kill()
    assert "dockers" in cli("brief", "morning").out
    assert len(model.asked("editor")) == len(news.searches) == 1


def test_a_limit_gives_a_partial_edition_and_says_so(cli, news, model):
    news.publish(*STRIKE)
    result = cli("brief", "morning", "--max-tokens", "50")
    assert (result.code, "dockers" in result.out, "falls short" in result.err) == (4, True, True)


def test_a_mistyped_option_troubles_no_destination(cli, configure, webhook):
    configure(deliver=webhook.url)
    assert (cli("brief", "morning", "--model", "bultin").code, webhook.posts) == (2, [])


def test_a_newer_archive_fails_the_briefing_and_its_services_hear(cli, configure, webhook):
    configure(deliver=webhook.url)
    with archive().database.writing() as db:
        db.execute("PRAGMA user_version = 99")
    assert cli("brief", "morning").code == 1
    assert ["its archive" in post["message"] for post in webhook.posts] == [True]


def test_a_secret_in_a_source_reaches_no_file_or_stream(cli, news, configure, home, monkeypatch):
    monkeypatch.setenv("FEED_TOKEN", "hunter2-in-path")
    news.publish(*STRIKE)
    configure(sources=[news.url + "/${FEED_TOKEN}/gone.xml?key=hunter2"], search=True)
    result = cli("brief", "morning", "--verbose")
    assert "***/gone.xml" in result.out
    assert "hunter2" not in repr((result, archive().run("last"), archive().edition("last")))
    assert not any(b"hunter2" in path.read_bytes() for path in home.glob("[dc]a*/**/*.db*"))


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGTERM, 130)])
def test_an_edition_cut_off_in_delivery_is_sent_by_the_next_run(
    cli, news, configure, apprise, home, how, code
):
    hook, sending = Webhook(news), threading.Event()
    news.route("/hook/s3cret-t0ken", lambda _: (sending.set(), news.closing.wait(60), Reply("", 500))[-1])
    news.publish(*STRIKE)
    with start(configure(deliver=hook.url, output="-"), home) as process:
        assert sending.wait(60)
        process.send_signal(how)
        out, _ = process.communicate()
    assert (process.returncode, "“" in out.decode()) == (code, True)
    hook = Webhook(news)
    assert cli("brief", "morning") == SILENCE
    assert len(hook.posts) == len(archive().history()) == 1


def test_a_closed_pipe_is_quiet_and_loses_nothing(cli, news, configure, home):
    news.publish(*STRIKE)
    with start(configure(), home) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
    assert "300 dockers" in cli("brief", "morning").out


def test_cancelling_stops_a_briefing_inside_a_stalled_call(news, model):
    news.publish(*STRIKE)
    cancel = threading.Event()
    model.script("editor", lambda _: cancel.set() or STALL)
    with pytest.raises(StoppedError):
        brief("morning", cancel=cancel)
    assert len(model.asked("editor")) == 1
    assert brief("morning").stories
    assert brief("morning") is None


def test_a_caller_who_cancels_between_deliveries_gets_the_edition_next_time(news, configure):
    news.publish(*STRIKE)
    folder, cancel = configure(output=["-", "one.md", "two.md"]).parent, threading.Event()
    with pytest.raises(StoppedError):
        brief("morning", cancel=cancel, on_event=lambda event: event.kind == "delivery" and cancel.set())
    assert [path.name for path in folder.glob("*.md")] == ["one.md"]
    edition = brief("morning")
    assert (folder / "two.md").read_text() == (folder / "one.md").read_text()
    deliveries = [event.text for event in archive().run(edition.id).events if event.kind == "delivery"]
    assert [text.partition(" to ")[2] for text in deliveries] == ["one.md", "two.md", "standard output"]


def test_a_caller_who_is_owed_two_editions_gets_each_in_turn(cli, news, configure, monkeypatch):
    def closed(*_):
        raise OutputError("It is closed.")

    configure()
    monkeypatch.setattr("newsroom.cli.printing.Printer.edition", closed)
    for story in (STRIKE, ("Selwyn opens a library", LIBRARY)):
        news.publish(*story)
        assert cli("brief", "morning").code == 1
    newer, older = (summary.id for summary in archive().history())
    assert [brief("morning").id, brief("morning").id, brief("morning")] == [older, newer, None]
