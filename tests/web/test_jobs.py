import socket
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fromstring

import newsroom
from newsroom.archive.store import Summary
from newsroom.errors import NewsroomError, StoppedError, UsageError
from newsroom.events import Event
from newsroom.extras import install_command
from newsroom.options import Order
from newsroom.web import markup
from newsroom.web.jobs import MOST_RUNS, JobManager
from tests.model_server import STALL
from tests.publish.samples import edition as sample
from tests.web.serving import EXAMPLES
from tests.web.steps import FERRY, hold

QUESTION = "How much will the repairs cost?"


def desk_of_examples():
    return JobManager(Order(sources=(str(EXAMPLES),)))


def test_serve_names_what_keeps_it_from_starting(cli, monkeypatch):
    monkeypatch.setattr("newsroom.cli.serve.find_spec", lambda name: None)
    assert install_command("web") in cli("serve").err
    monkeypatch.setattr("newsroom.cli.serve.find_spec", lambda name: name)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli("serve", "--port", port)[::2] == (
            1,
            f"newsroom: Port {port} is in use.\nChoose another with --port.\n",
        )
        for option, value, cause in [
            ("--source", "absent", "no such file"),
            ("--source", "ftp://ann:hunter2@127.0.0.1/feed", "ftp://***@127.0.0.1/feed"),
            ("--model", "openai:any", "OPENAI_API_KEY"),
            ("--search", "searxng", "NEWSROOM_SEARXNG_URL"),
            ("--port", 70_000, "65,535"),
        ]:
            assert cause in cli("serve", "--port", port, option, value).err


def test_typed_addresses_are_not_opened_even_where_private_ones_are_allowed(news, model, tmp_path):
    jobs = JobManager(Order())
    for request in (f"Summarise {news.url}/admin", f"[this]({news.url})", f"FILE:{tmp_path}"):
        with pytest.raises(UsageError, match="does not open addresses"):
            jobs.write("visitor", request, "ask")
    assert news.hits == model.requests == []


def test_a_follow_up_reads_the_editions_pages_and_then_searches_within_the_topic(news):
    news.publish("Island ferry halted", FERRY)
    jobs = JobManager(Order())
    edition = jobs.write("visitor", "ferry").edition.result()
    news.items.clear()
    answer = jobs.follow_up("visitor", QUESTION, edition.id).edition.result()
    assert "$900,000" in answer.stories[0].sentences[0].text
    assert news.searches == ["ferry"]
    jobs.follow_up("visitor", "Who insures the vessel?", edition.id).edition.exception()
    assert news.searches[-1].startswith("ferry ") and "insures" in news.searches[-1]


def test_a_past_edition_opens_no_file_or_private_page_of_its_own(news, tmp_path, monkeypatch):
    monkeypatch.delenv("NEWSROOM_ALLOW_PRIVATE")
    (tmp_path / "ferry.txt").write_text(f"Ferry halted\n\n{FERRY}")
    for source in (tmp_path / "ferry.txt", news.publish("Island ferry halted", FERRY)):
        edition = newsroom.write("ferry", sources=source)
        news.requests.clear()
        (tmp_path / "ferry.txt").write_text(f"Ferry halted\n\n{FERRY}\nEngineers found a bomb in the shafts.")
        job = desk_of_examples().follow_up("visitor", "What did engineers find in the shafts?", edition.id)
        assert "bomb" not in repr(job.edition.result().stories)
        assert news.hits == []


@pytest.mark.parametrize("on_the_web", [False, True])
def test_a_follow_up_on_private_sources_searches_nothing(news, tmp_path, on_the_web):
    (tmp_path / "memo.txt").write_text(f"Nightjar ferry halted\n\n{FERRY}")
    source = news.publish("Nightjar ferry halted", FERRY) if on_the_web else tmp_path / "memo.txt"
    edition = newsroom.write("Nightjar", sources=source)
    JobManager(Order()).follow_up("visitor", QUESTION, edition.id).edition.exception()
    assert news.searches == []


def test_runs_are_bounded_for_each_visitor_and_in_all(model):
    model.always("*", STALL)
    jobs = desk_of_examples()
    running = [jobs.write(f"visitor {number}", "Port Avalon") for number in range(MOST_RUNS)]
    with pytest.raises(UsageError, match="still being worked on"):
        jobs.write("visitor 0", "puffins")
    with pytest.raises(UsageError, match="under way"):
        jobs.write("latecomer", "puffins")
    jobs.stop("visitor 1")
    assert [job.run.budget.stopped for job in running] == [False, True, False, False]
    jobs.close()
    assert all(isinstance(job.edition.exception(), StoppedError) for job in running)


def test_an_edition_can_be_downloaded_and_questioned_without_an_archive(home):
    (home / "data").write_text("A file, where the folder should be.")
    jobs = desk_of_examples()
    job = jobs.write("visitor", "puffins")
    edition = job.edition.result()
    assert jobs.editions.edition(edition.id) == edition
    assert "will not be kept" in markup.work_done(job.events, {})
    answer = jobs.follow_up("visitor", "How many pairs of puffins nested?", edition.id).edition.result()
    assert (
        jobs.editions.with_answers(edition.id) == jobs.editions.with_answers(answer.id) == (edition, [answer])
    )


def test_an_answer_to_an_edition_that_is_forgotten_meanwhile_is_not_kept(model, cli):
    jobs = desk_of_examples()
    edition = jobs.write("visitor", "puffins").edition.result()
    arrived, release = hold(model, "*")
    job = jobs.follow_up("visitor", "How many pairs of puffins nested?", edition.id)
    assert job.about == edition and arrived.wait(30)
    cli("forget", edition.id)
    release.set()
    with pytest.raises(UsageError, match="no edition"):
        jobs.editions.edition(job.edition.result().id)


def test_a_stopped_follow_up_is_resumed_under_its_edition_or_forgotten_with_it(model, cli, home):
    jobs = desk_of_examples()
    edition = jobs.write("visitor", "puffins").edition.result()
    for _ in range(2):
        arrived, release = hold(model, "*")
        job = jobs.follow_up("visitor", "How many pairs of puffins nested?", edition.id)
        assert arrived.wait(30)
        jobs.stop("visitor")
        assert isinstance(job.edition.exception(), StoppedError)
        release.set()
    assert cli("resume", job.run.id).code == 0
    assert [each["answers"] for each in cli("history", "--format", "json").json] == [[job.run.id]]
    checkpoints = home / "data/newsroom/checkpoints"
    assert list(checkpoints.glob("*.db"))
    cli("forget", "last")
    assert (jobs.editions.archive.unfinished(), list(checkpoints.glob("*.db"))) == ([], [])


@given(
    st.lists(st.sampled_from(["<i>", '"', "'", "`", " onclick=", "&lt;", "file://", "%3Ci%3E", "x"])).map(
        "".join
    )
)
def test_no_text_adds_an_element_or_an_attribute(text):
    event = Event("work", text, text)
    summary = Summary(text, datetime.now(UTC), text, "edition", text, text, text, 1)
    parts = [
        markup.nameplate(text, [], [f"/{text}"]),
        markup.at_work([event], 1, {}),
        markup.work_done([replace(event, kind="warning")], {}),
        markup.failure(NewsroomError(text, hint=text), {}),
        markup.ready(sample(id=text, headline=text)),
        markup.printed(sample(id=text), text),
        markup.back_issues([summary], searched=False, more=True),
    ]
    assert fromstring("".join(parts)).xpath("//i | //*[@onclick]") == []
