"""Work that is done while other work is under way: the line-up as pages load, and leads as stories stream."""

import json
import shutil
import threading
import time
from concurrent.futures import Future
from functools import partial

import pytest
from langgraph.pregel._executor import BackgroundExecutor

from newsroom.agents import runner, weighing
from newsroom.errors import LimitError
from newsroom.gather import reading
from newsroom.research.service import Research
from newsroom.writing import early_check
from tests import acting, harbour
from tests.model_server import USUAL, Calls, Raw, Service, failure
from tests.news_server import article_page
from tests.samples.feeds import RECENTLY

WRONG = "Some 300 dockers walked out at Kestrel Harbour on Monday over night shifts, and the port gave in."
MENDED = acting.reword(harbour.STRIKE.splitlines()[0])
PLACES = [
    "Alder",
    "Birch",
    "Cedar",
    "Damson",
    "Elder",
    "Fir",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Kelp",
    "Larch",
    "Maple",
    "Nettle",
]
THINGS = "bakery school bridge clinic library theatre market stadium hostel brewery foundry airfield zoo mill"


@pytest.fixture(autouse=True)
def capable(monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")
    monkeypatch.setattr(early_check, "GATHER_SECONDS", 0)


def write(cli, *options):
    return cli("write", harbour.TOPIC, "--no-ads", "--format", "json", *options)


def with_lead(lead):
    def story(request):
        headline, _, body = acting.write_story(request.prompt).partition("\n\n")
        return f"{headline}\n\n{lead} [1]\n\n{body.partition('[1] ')[2]}"

    return story


def hold_story_until_judged(model, verdicts=USUAL):
    judged = threading.Event()
    model.script("fact_check", lambda _: judged.set() or verdicts)
    model.before_the_end = lambda: judged.wait(10)


def test_a_wrong_lead_is_checked_and_mended_before_its_story_is_finished(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    mended, in_time = threading.Event(), []
    model.script("editor", with_lead(WRONG))
    model.script("mend", lambda _: mended.set() or f"1. {MENDED} [1]")
    model.before_the_end = lambda: in_time.append(mended.wait(10))
    edition = write(cli).json
    assert in_time == [True]
    assert (harbour.sentences(edition)[0], edition["checks"]["mended"]) == (MENDED, 1)
    first, last = model.asked("fact_check")
    assert (WRONG in first.prompt, MENDED in last.prompt) == (True, True)
    assert {sentence["verdict"] for sentence in edition["stories"][0]["sentences"]} == {"supported"}


def test_a_lead_that_passed_early_is_not_judged_again(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    model.script("editor", with_lead(MENDED))
    hold_story_until_judged(model)
    assert harbour.sentences(write(cli).json)[0] == MENDED
    assert [MENDED in request.prompt for request in model.asked("fact_check")] == [True, False]


def test_an_early_verdict_from_a_judge_that_passes_its_controls_counts_for_nothing(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    model.script("editor", with_lead(WRONG))
    hold_story_until_judged(model, "1 yes\n2 yes\n3 yes")
    assert WRONG not in harbour.sentences(write(cli).json)


class WholeReplies(Service):
    streams = False


class NoStreaming(Service):
    def refusal(self, request):
        unverified = "Your organization must be verified to stream this model."
        return failure(400, unverified, "unsupported_value") if request.body.get("stream") else None


@pytest.mark.parametrize(("service", "calls"), [(WholeReplies(), 1), (NoStreaming(), 1)])
def test_a_server_that_cannot_stream_still_writes(cli, news, model, service, calls):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    model.service = service
    assert not write(cli).json["stories"][0]["excerpts"]
    assert len(model.asked("editor")) == calls


def test_a_stream_that_breaks_off_is_never_taken_for_the_whole_story(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    piece = {"id": "1", "choices": [{"index": 0, "delta": {"content": f"Strike\n\n{MENDED} [1]"}}]}
    model.script(
        "editor", Raw(f"data: {json.dumps(piece)}\n\n", headers={"Content-Type": "text/event-stream"})
    )
    assert len(harbour.sentences(write(cli).json)) > 1


@pytest.fixture
def many_events(news):
    """Headlines, each of an event of its own."""
    headlines = []
    for place, thing in zip(PLACES, THINGS.split(), strict=True):
        headlines.append(f"Kestrel Harbour opens {place} {thing}")
        text = (
            f"Kestrel Harbour opened the {place} {thing} on Monday, its manager Ann {place}son said.\n"
            f"The {place} {thing} at Kestrel Harbour had stood empty since {place}dale Trust sold it."
        )
        news.publish(headlines[-1], text, outlet=f"{place} Post")
    return headlines


def choosing(*wanted, asked=None):
    def reply(request):
        listed = {
            line.partition(". ")[2].rpartition(" (")[0]: line.partition(".")[0]
            for line in request.prompt.splitlines()
        }
        if asked:
            asked.set()
        return json.dumps({"order": [listed[headline] for headline in wanted]})

    return reply


def told(edition):
    titles = {source["id"]: source["title"] for source in edition["sources"]}
    return [titles[story["sources"][0]] for story in edition["stories"]]


def hold_pages(news, until):
    """Returns whether each page was still held when the event came."""
    in_time = []
    for item in news.items:
        page = article_page(item.title, item.text, outlet=item.outlet, published=RECENTLY)
        news.route(item.url, lambda _, page=page: in_time.append(until.wait(10)) or page)
    return in_time


def test_the_line_up_is_weighed_on_leads_and_a_spare_replaces_a_page_that_fails(
    cli, news, model, many_events
):
    asked = threading.Event()
    in_time = hold_pages(news, asked)
    news.route(news.items[7].url, "")
    model.script("correspondent", choosing(*(many_events[n] for n in (9, 7, 3, 12)), asked=asked))
    edition = write(cli, "--stories", "2").json
    assert told(edition) == [many_events[9], many_events[3]]
    assert all(in_time) and len(model.asked("correspondent")) == 1


def test_a_model_that_wants_fewer_stories_on_seeing_the_leads_gets_fewer(cli, news, model, many_events):
    asked = threading.Event()
    hold_pages(news, asked)
    model.script("correspondent", choosing(many_events[5], asked=asked))
    assert told(write(cli, "--stories", "3").json) == [many_events[5]]


def test_a_slow_page_that_the_line_up_does_not_need_is_not_waited_for(
    cli, news, model, many_events, monkeypatch
):
    monkeypatch.setattr(reading.Patience, "given", lambda *_, **__: reading.Patience(late=60, lost=60))
    asked, writing = threading.Event(), threading.Event()
    hold_pages(news, asked)
    outwaited = []
    news.route(news.items[0].url, lambda _: outwaited.append(writing.wait(10)) or "")
    model.script("correspondent", choosing(*many_events[4:6], asked=asked))
    model.script("editor", lambda _: writing.set() or USUAL)
    edition = write(cli, "--stories", "2").json
    assert (told(edition), outwaited) == (many_events[4:6], [True])
    assert (edition["usage"]["pages_read"], edition["gaps"]) == (len(many_events) - 1, [])


def test_a_slow_page_that_the_line_up_needs_is_waited_for(cli, news, model, many_events):
    asked, others_in = threading.Event(), threading.Event()
    arrived = hold_pages(news, asked)
    item = news.items[4]

    def last(_):
        while len(arrived) < len(many_events) - 1 and not others_in.wait(0.01):
            pass
        others_in.wait(0.3)
        return article_page(item.title, item.text, outlet=item.outlet, published=RECENTLY)

    news.route(item.url, last)
    model.script("correspondent", choosing(*many_events[4:6], asked=asked))
    try:
        assert told(write(cli, "--stories", "2").json) == many_events[4:6]
    finally:
        others_in.set()


def test_the_supervisor_reviews_headline_and_lead_before_the_story_is_finished(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    reviewed, in_time = threading.Event(), []
    model.script("editor", with_lead(MENDED))
    model.script("supervisor_review", lambda _: reviewed.set() or USUAL)
    model.before_the_end = lambda: in_time.append(reviewed.wait(10))
    write(cli)
    (review,) = model.asked("supervisor_review")
    assert (in_time, MENDED in review.prompt) == ([True], True)


def test_a_finished_story_is_checked_while_a_slower_one_is_written(cli, news, model):
    harbour.publish_all(news)
    model.service = NoStreaming()
    judged, in_time = threading.Event(), []
    model.script("editor", lambda _: in_time.append(judged.wait(10)) or USUAL)
    model.script("fact_check", lambda _: judged.set() or USUAL)
    stories = write(cli).json["stories"]
    assert (in_time, len(model.asked("fact_check"))) == ([True], len(stories))


def test_a_headline_that_passed_with_its_lead_is_not_judged_again(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    model.script("editor", with_lead(MENDED))
    hold_story_until_judged(model)
    headline = write(cli).json["stories"][0]["headline"]
    assert [f". {headline} [P" in request.prompt for request in model.asked("fact_check")] == [True, False]


def test_a_false_headline_is_not_printed_though_its_lead_passed_early(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    false = "Dockers at Kestrel Harbour win"
    model.script("editor", lambda request: f"{false}\n{with_lead(MENDED)(request).partition(chr(10))[2]}")
    hold_story_until_judged(model)
    assert write(cli).json["stories"][0]["headline"] == harbour.HEADLINE
    assert [false in request.prompt for request in model.asked("fact_check")] == [True, True]


def test_a_step_that_ends_after_its_graph_was_stopped_prints_no_traceback(caplog):
    assert runner.workflow("write")
    with BackgroundExecutor({}) as submit:
        pass
    late = Future()
    late.add_done_callback(partial(submit, print))
    late.add_done_callback(lambda _: 1 / 0)
    late.set_result(None)
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


def test_a_reply_that_chooses_nothing_leaves_the_line_up_whole(
    cli, news, model, many_events, monkeypatch, home
):
    top = write(cli, "--stories", "1", "--model", "builtin").json["headline"]
    shutil.rmtree(home / "cache")
    # The model is not shown the lead of the story that the pages put first.
    foresee = Research.foresee
    monkeypatch.setattr(Research, "foresee", lambda *given: [e for e in foresee(*given) if e[0].title != top])
    asked = threading.Event()
    hold_pages(news, asked)
    model.script("correspondent", lambda _: asked.set() or "All of these seem worth running.")
    assert len(write(cli, "--stories", "3").json["stories"]) == 3


def test_a_limit_met_on_going_back_for_more_keeps_the_stories_that_were_checked(
    cli, news, model, many_events, monkeypatch
):
    def out_of_time(*_, **__):
        raise LimitError("The deadline passed.")

    asked = threading.Event()
    hold_pages(news, asked)
    monkeypatch.setattr(weighing, "_consult_on_pages", out_of_time)
    model.script("correspondent", choosing(*many_events[-2:], asked=asked))
    model.script("supervisor_review", json.dumps({"move": "correspondent", "reason": "Find more."}))
    edition = write(cli, "--stories", "2").json
    assert (told(edition), edition["status"]) == (many_events[-2:], "partial")


def test_a_lead_that_cites_what_a_tool_found_is_not_rejected_early(cli, news, model):
    news.publish(harbour.HEADLINE, harbour.STRIKE)
    reviewed = threading.Event()

    def search(_):
        news.publish("Regulator opens Kestrel Harbour crane inquiry", harbour.REGULATOR, outlet="Safety Post")
        return Calls(("search", {"query": "regulator inquiry"}))

    def story(request):
        model.before_the_end = lambda: reviewed.wait(10) and time.sleep(0.1)
        number, _, text = acting.passages_in(request.body["messages"][-1]["content"])[0]
        return f"Inquiry opens\n\n{acting.cited(text, number)}\n\n{MENDED} [1]"

    model.script("editor", search, story)
    model.script("supervisor_review", lambda _: reviewed.set() or USUAL)
    result = write(cli)
    assert ("Rejected" in result.err, model.asked("mend"), result.code) == (False, [], 0)
