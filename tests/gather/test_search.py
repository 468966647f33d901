import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from newsroom.errors import SearchError, UsageError
from newsroom.gather.queries import Region, period, read_region
from newsroom.gather.search import search_service
from newsroom.records import Query, Window
from newsroom.settings import Settings
from tests.gather.conftest import STORY
from tests.news_server import Reply

NOW = datetime.now(UTC)
WEEK = Window(NOW - timedelta(days=7), NOW)
APIS = ["searxng", "tavily"]


@pytest.mark.parametrize("service", APIS)
def test_results_become_leads(news, gather, events, service):
    url = news.publish("Port strike", STORY)
    (lead,) = gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK))
    assert (lead.url, lead.title, lead.content) == (url, "Port strike", "")
    assert lead.published.at == news.items[0].published
    assert "week" in [request.params.get("time_range") for request in news.requests]
    assert [(event.kind, event.text) for event in events] == [("search", "port: 1 result")]


def test_tavily_is_keyless_until_it_has_a_key(news, gather):
    gather(NEWSROOM_SEARCH="tavily").search(Query("port", WEEK, limit=40))
    gather(NEWSROOM_SEARCH="tavily", TAVILY_API_KEY="tvly-secret").search(Query("port", WEEK, news=False))
    keyless, keyed = news.requests
    assert (keyless.headers["X-Tavily-Access-Mode"], keyless.headers["Authorization"]) == ("keyless", None)
    assert (keyed.headers["X-Tavily-Access-Mode"], keyed.headers["Authorization"]) == (
        None,
        "Bearer tvly-secret",
    )
    assert (keyless.params["topic"], keyless.params["max_results"]) == ("news", 20)
    assert keyed.params["topic"] == "general"


def test_a_rejected_key_is_not_repeated(news, gather):
    news.route("/search", Reply({"detail": {"error": "Bad key tvly-secret."}}, 401))
    with pytest.raises(SearchError, match=r"Bad key \*\*\*.*Check TAVILY_API_KEY"):
        gather(NEWSROOM_SEARCH="tavily", TAVILY_API_KEY="tvly-secret").search(Query("port", WEEK))


@pytest.mark.parametrize("service", APIS)
@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (Reply("", 429), "429", 3),
        (Reply("", 429, headers={"Retry-After": "3600"}), "429", 1),
        (Reply({"error": {"code": "hourly_cap_reached", "retry_after_seconds": 900}}, 429), "hourly_cap", 1),
        (Reply("", 500), "500", 3),
        (Reply({"detail": {"error": "Plan limit"}}, 432), "Plan limit", 1),
        (Reply("<html>Welcome</html>"), "other than JSON", 1),
        (Reply(""), "empty reply", 1),
        (Reply([1, 2]), "other than JSON", 1),
        (Reply({"results": None}), "no results list", 1),
        (Reply({"results": [{"title": "No address"}]}), "no web addresses", 1),
    ],
)
def test_a_fault_is_never_taken_for_no_news(news, gather, service, reply, message, requests):
    news.route("/search", reply)
    with pytest.raises(SearchError, match=message):
        gather(NEWSROOM_SEARCH=service).search(Query("port", Window(None, NOW)))
    assert len(news.requests) == requests


@pytest.mark.parametrize("service", APIS)
def test_a_passing_fault_is_retried_and_odd_results_are_dropped(news, gather, service):
    odd = [None, {"url": 7}, {"url": "file:///notes.txt"}, {"url": "https://post.example/", "title": 3}]
    replies = [Reply("", 500), Reply({"results": odd})]
    news.route("/search", lambda _: replies.pop(0))
    leads = gather(NEWSROOM_SEARCH=service).search(Query("port", Window(None, NOW)))
    assert [(lead.url, lead.title) for lead in leads] == [("https://post.example/", "")]


@pytest.mark.parametrize("service", APIS)
def test_no_results_is_no_news(gather, service):
    assert gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK)) == ()


def test_searxng_with_every_engine_down_is_a_failure(news, gather):
    news.route("/search", {"results": [], "unresponsive_engines": [["bing", "timeout"]]})
    with pytest.raises(SearchError, match="its engines"):
        gather().search(Query("port", WEEK))


def test_searxng_adds_what_its_engines_with_no_time_range_find(news, gather):
    def result(name, engine, days=None):
        dated = None if days is None else (NOW - timedelta(days)).isoformat()
        return {"url": f"https://post.example/{name}", "engine": engine, "publishedDate": dated}

    filtered = [result(number, "reuters", 1) for number in range(20)]
    unfiltered = [result("recent", "yahoo", 2), result("old", "yahoo", 30), result("undated", "google")]
    unfiltered += [result("outside-its-own-range", "reuters"), *filtered[:2]]
    pages = {("week", "1"): filtered, (None, "1"): unfiltered}
    news.route(
        "/search",
        lambda ask: {"results": pages.get((ask.params.get("time_range"), ask.params["pageno"]), [])},
    )
    leads = gather().search(Query("port", WEEK, limit=40))
    assert [lead.url.rpartition("/")[2] for lead in leads[20:]] == ["recent", "undated"]


@pytest.fixture
def hacker_news(news, gather):
    """Answers as the real index does, and returns a search of it."""
    sent = NOW.strftime("%Y-%m-%dT%H:%M:%SZ")
    stories = [
        {"title": "Port cranes run on Rust", "url": "https://post.example/new", "points": 90},
        {"title": "Ask HN: Who works at a port?", "story_text": "Just curious.", "points": 40},
        {"title": "My port blog", "url": "https://post.example/mine", "points": 1},
        {"title": "A history of the port (2011)", "url": "https://post.example/old", "points": 3},
    ]

    def index(request):
        if "points" in request.params.get("numericFilters", ""):
            return Reply({"code": 400, "message": "invalid numeric attribute(points)"}, 400)
        words = set(request.params["query"].lower().split())
        required = words - set(request.params.get("optionalWords", "").lower().split())
        titles = ((story, set(re.findall(r"\w+", story["title"].lower()))) for story in stories)
        return {
            "hits": [one | {"created_at": sent} for one, has in titles if required <= has and words & has]
        }

    news.route("/api/v1/search", index)
    gatherer = gather(NEWSROOM_SEARCH="hackernews", NEWSROOM_HACKERNEWS_URL=f"{news.url}/api/v1")
    return lambda text: gatherer.search(Query(text, WEEK))


def test_hacker_news_gives_the_articles_behind_stories_with_votes(news, hacker_news):
    new, old = hacker_news("port")
    assert (new.url, new.published.day, old.published) == ("https://post.example/new", NOW.date(), None)
    since = f"created_at_i>{WEEK.start.timestamp():.0f}"
    assert news.requests[0].params.items() >= {"tags": "story", "numericFilters": since}.items()


def test_hacker_news_needs_two_words_of_a_long_query(hacker_news):
    assert [lead.title for lead in hacker_news("port cranes automation")] == ["Port cranes run on Rust"]
    assert hacker_news("port strike") == ()


def test_hacker_news_refusal_gives_its_reason(news, hacker_news):
    news.route("/api/v1/search", Reply({"code": 400, "message": "invalid numeric attribute(x)"}, 400))
    with pytest.raises(SearchError, match="invalid numeric attribute"):
        hacker_news("port")


def searxng_of(total, size):
    def page(request):
        numbers = range(total)[(int(request.params["pageno"]) - 1) * size :][:size]
        return {"results": [{"url": f"https://post.example/{number}"} for number in numbers]}

    return page


@pytest.mark.parametrize(
    ("total", "size", "limit", "pages"),
    [(4, 20, 80, 1), (500, 90, 80, 1), (500, 50, 80, 2), (500, 20, 60, 3), (14, 10, 80, 2), (500, 10, 80, 5)],
)
def test_searxng_is_asked_for_only_the_pages_that_are_needed(news, gather, total, size, limit, pages):
    news.route("/search", searxng_of(total, size))
    leads = gather().search(Query("port", WEEK, limit=limit))
    assert [lead.url for lead in leads] == [
        f"https://post.example/{number}" for number in range(min(total, limit, size * pages))
    ]
    asked = sorted(int(request.params["pageno"]) for request in news.requests)
    assert asked == [1, *range(1, pages + 1)]


def test_searxngs_later_pages_are_asked_for_at_once(news, gather):
    together, page = threading.Barrier(2), searxng_of(500, 20)
    news.route("/search", lambda ask: (ask.params["pageno"] == "1" or together.wait(5) >= 0) and page(ask))
    assert len(gather().search(Query("port", Window(None, NOW), limit=60))) == 60


def test_what_searxng_gave_stands_when_its_limiter_closes(news, gather):
    allowed, page = threading.Semaphore(4), searxng_of(500, 50)
    news.route("/search", lambda ask: page(ask) if allowed.acquire(blocking=False) else Reply("", 429))
    assert len(gather().search(Query("port", WEEK, limit=80))) == 80
    assert len(gather().search(Query("ship", WEEK, limit=80))) == 50


def test_a_contact_is_added_to_the_user_agent(news, gather):
    news.publish("Port strike", STORY)
    gatherer = gather(NEWSROOM_CONTACT="Ann Lee ann@example.com")
    gatherer.read(gatherer.search(Query("port", WEEK)), want=1)
    assert {request.path for request in news.requests} == {"/search", "/robots.txt", "/news/1"}
    assert {request.headers["User-Agent"] for request in news.requests} == {
        "Mozilla/5.0 (compatible; newsroom/0.1; news reader; Ann Lee ann@example.com)"
    }


@pytest.mark.parametrize("contact", ["ann@example.com\r\nCookie: a=b", "anné@example.com", "ann) (b"])
def test_a_contact_that_no_header_can_hold_is_refused(gather, contact):
    with pytest.raises(UsageError, match="NEWSROOM_CONTACT"):
        gather(NEWSROOM_CONTACT=contact)


@pytest.mark.parametrize("command", ["write", "wire", "ask", "doctor"])
def test_the_setting_none_is_the_flag_none(cli, news, monkeypatch, command):
    words = [command] if command == "doctor" else [command, "Is the port shut?", "--quiet"]
    by_flag = cli(*words, "--search", "none")
    monkeypatch.setenv("NEWSROOM_SEARCH", "None")
    assert cli(*words) == by_flag
    assert "no search service" not in by_flag.out + by_flag.err and news.requests == []


def test_the_same_query_from_runs_side_by_side_goes_out_once(news, gather):
    news.route("/search", lambda _: news.closing.wait(0.5) or {"results": [{"url": "https://post.example/"}]})
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda run: run.search(Query("port", WEEK)), [gather() for _ in range(8)]))
    assert (sum(map(len, found)), len(news.requests)) == (8, 2)


def test_searxng_needs_an_address():
    with pytest.raises(UsageError, match="NEWSROOM_SEARXNG_URL"):
        search_service(["searxng"], Settings())


@pytest.mark.parametrize(("days", "name"), [(0.1, "day"), (1, "day"), (3, "week"), (8, "month"), (400, "")])
def test_the_filter_covers_the_window(days, name):
    assert period(Window(NOW - timedelta(days), NOW)) == name


@pytest.mark.parametrize("text", ["gb", "UK", " uk-en", "en-GB", "en_gb"])
def test_spellings_of_a_region(text):
    assert read_region(text) == Region("gb", "en")


def test_a_region_that_is_no_code_is_refused():
    with pytest.raises(UsageError, match="country code"):
        read_region("Britain")
