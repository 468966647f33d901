import json
import threading
import time

import pytest
from playwright.sync_api import expect

from newsroom.archive.store import Archive
from tests.model_server import USUAL, ModelServer, failure
from tests.news_server import NewsServer
from tests.publish.samples import edition
from tests.web.serving import EXAMPLES, serving

KEY = "sk-harbour-0123456789"
MARKUP = '<img src=x onerror="document.title=1"> {{7}} ${7*7}'
FERRY = """The island ferry will stop running for six weeks from Monday, the harbour board said.
Engineers found cracks in both propeller shafts of the ferry during a routine inspection last week.
A smaller boat will carry up to 40 foot passengers on each crossing while the ferry is repaired.
The repairs to the ferry are expected to cost $900,000, according to the board's chief engineer."""
LIBRARY = """The town library will open on Sundays from next month, the council announced on Friday.
Councillors agreed to hire three more librarians so that the library can keep the longer hours.
More than 2,000 residents had signed a petition asking for the library to open all weekend.
The reading room of the library will also get new windows and a lift before the summer."""


def submit(page, box, text, button):
    page.locator(f"#{box} input").fill(text)
    # Gradio drops a click in the moment between an event's last update and its end.
    page.wait_for_timeout(700)
    page.get_by_role("button", name=button, exact=True).click()


def write(page, request):
    submit(page, "request", request, "Write")


def choose(page, label, choice):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=choice, exact=True).click()


def test_an_edition_is_written_cited_downloaded_questioned_and_found_again(site, visit):
    page = visit(site)
    write(page, "Port Avalon")
    expect(page.locator("#edition .headline")).to_have_count(3)

    page.locator("button.cite").first.click()
    passage = page.locator(".passage:visible .words").inner_text()
    assert len(passage) > 40 and passage in page.locator("#edition .lead").inner_text()
    page.keyboard.press("Escape")
    page.get_by_text("The agents’ log").click()
    expect(page.locator(".log")).to_contain_text("supervisor")

    for label, mark in {
        "HTML": "<!doctype html>",
        "Markdown": "# Port Avalon",
        "Text": "Avalon",
        "JSON": "{",
    }.items():
        with page.expect_download() as saving:
            page.get_by_role("link", name=label, exact=True).click()
        assert mark in (saved := saving.value.path().read_text())
    assert saving.value.suggested_filename == f"newsroom-{json.loads(saved)['id']}.json"

    for question, answer in {
        "How much will the sea wall cost?": "$86 million",
        "How many pairs nested?": "2,140",
    }.items():
        submit(page, "question", question, "Ask")
        expect(page.locator("#answers .printed").last).to_contain_text(answer)
    expect(page.locator("#answers .printed")).to_have_count(2)

    page = visit(site)
    page.locator("#words input").fill("zeppelin")
    expect(page.locator("#issues")).to_contain_text("No edition has")
    page.locator("#words input").fill("dockers puffins")
    page.locator(".issues button").first.click()
    expect(page.locator("#edition .headline")).to_have_count(3)
    assert site.connections == []


def test_on_a_dark_phone_options_apply_and_errors_read_as_on_the_command_line(site, visit, cli):
    page = visit(site, viewport={"width": 320, "height": 640}, color_scheme="dark")
    choose(page, "Stories", "1")
    write(page, "Port Avalon")
    expect(page.locator("#edition .headline")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator(".headline").evaluate("one => getComputedStyle(one).color") == "rgb(233, 229, 220)"

    write(page, "Summarise file:///diary.txt")
    expect(page.get_by_role("alert")).to_contain_text("does not open addresses")
    choose(page, "Piece", "Answer")
    write(page, " ")
    expect(page.get_by_role("alert")).to_have_text(cli("ask", " ", "-q").err.removeprefix("newsroom: "))
    expect(page.locator("#edition .headline")).to_have_count(1)


def test_older_editions_come_when_asked_for(site, visit):
    archive = Archive(site.home / ".local/share/newsroom")
    for number in range(12):
        archive.save(edition(id=f"old-{number}", topic="almanac"))
    page = visit(site)
    page.locator("#words input").fill("almanac")
    expect(page.locator(".issues li", has_text="almanac")).to_have_count(8)
    page.get_by_role("button", name="Older editions").click()
    expect(page.locator(".issues li", has_text="almanac")).to_have_count(12)
    expect(page.locator(".older")).to_have_count(0)


def test_another_port_can_neither_call_nor_read_nor_frame_the_page(site, browser, news):
    page = browser.new_page()
    statuses = []
    page.goto(news.route("/other", "<title>Another site</title>"))
    page.on("response", lambda reply: statuses.append(reply.status))
    outcomes = page.evaluate(
        """site => Promise.allSettled([
            fetch(`${site}/editions/last.json`),
            fetch(`${site}/editions/last.json`, { mode: "no-cors" }),
            fetch(`${site}/gradio_api/queue/join`, {
                method: "POST", headers: { "Content-Type": "application/json" }, body: '{"data": []}',
            }),
        ]).then(all => all.map(one => one.status))""",
        site.url,
    )
    assert outcomes == ["rejected"] * 3
    page.set_content(f'<iframe src="{site.url}"></iframe><a href="{site.url}">Go</a>')
    assert page.frames[1].url.startswith("chrome-error:") and set(statuses) <= {403}
    page.get_by_role("link").click()
    expect(page.locator(".nameplate")).to_be_visible()
    page.close()


@pytest.fixture(scope="module")
def staffed(tmp_path_factory):
    """A site with a search engine and a model."""
    with NewsServer() as news, ModelServer() as model:
        news.publish(f"Island ferry halted for repairs {MARKUP}", FERRY)
        news.publish("Town library to open on Sundays", LIBRARY, outlet="Town Crier")
        settings = news.env | model.env | {"NEWSROOM_API_KEY": KEY}
        with serving(tmp_path_factory.mktemp("staffed"), **settings) as running:
            running.news, running.model = news, model
            yield running


def hold_the_editor(model):
    arrived, release = threading.Event(), threading.Event()

    def held(_):
        arrived.set()
        release.wait(60)
        return USUAL

    model.script("editor", held)
    return arrived, release


def stopped_runs(site):
    runs = Archive(site.home / ".local/share/newsroom").unfinished()
    return sum(run.error.startswith("Stopped") for run in runs)


def test_two_visitors_do_not_mix_and_one_stops_only_their_own_run(staffed, visit):
    arrived, release = hold_the_editor(staffed.model)
    first, second = visit(staffed), visit(staffed)
    write(first, "ferry")
    expect(first.locator(".live .log")).to_contain_text("Island ferry halted")
    assert arrived.wait(30)
    write(second, "library")
    expect(second.locator("#edition .headline")).to_contain_text("library")
    assert "ferry" not in second.locator("#front").text_content()
    assert "library" not in first.locator("#front").text_content()

    before = stopped_runs(staffed)
    first.get_by_role("button", name="Stop").click()
    expect(first.get_by_role("alert")).to_contain_text("Stopped.")
    expect(first.get_by_role("button", name="Write")).to_be_visible()
    assert stopped_runs(staffed) == before + 1
    release.set()


def test_closing_the_tab_stops_its_run(staffed, visit):
    arrived, release = hold_the_editor(staffed.model)
    before = stopped_runs(staffed)
    page = visit(staffed)
    write(page, "ferry")
    assert arrived.wait(30)
    page.close()
    patience = time.monotonic() + 20
    while stopped_runs(staffed) == before and time.monotonic() < patience:
        time.sleep(0.1)
    release.set()
    assert stopped_runs(staffed) == before + 1


def test_text_stays_text_and_keys_stay_hidden(staffed, visit):
    page = visit(staffed)
    write(page, "ferry")
    expect(page.locator("#edition .references")).to_contain_text("{{7}} ${7*7}")
    staffed.model.script("*", failure(401, f"Bad key {KEY} {MARKUP}"))
    write(page, f"library, and mention {MARKUP}")
    expect(page.get_by_role("alert")).to_contain_text("NEWSROOM_API_KEY")
    assert page.locator("#sheet img").count() == 0 and page.title() == "The Newsroom"
    assert KEY not in page.content() + staffed.request("/config").text
    assert all(host.startswith("127.") for host in staffed.connections)
    choose(page, "Piece", "Feature")


def test_closing_the_server_stops_its_runs_without_complaint(tmp_path, model, browser):
    arrived, release = hold_the_editor(model)
    page = browser.new_page()
    with serving(tmp_path, "--source", EXAMPLES, **model.env) as closing:
        page.goto(closing.url)
        write(page, "puffins")
        expect(page.locator(".live")).to_be_visible()
        assert arrived.wait(30)
    assert stopped_runs(closing) == 1
    release.set()
    page.close()
