import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from ddgs.http_client import HttpClient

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


@pytest.fixture
def duck(monkeypatch):
    """Stands in for the HTTP client of ddgs. A query that is not in `results` is answered as when blocked."""
    stand_in = SimpleNamespace(results={}, asked=[])

    def request(self, method, url, params=None, data=None, **_):
        asked = params or data
        status, text = 403, ""
        if url == "https://duckduckgo.com":
            status, text = 200, 'vqd="1"'
        elif "duckduckgo" in url and asked["q"] in stand_in.results:
            stand_in.asked.append(asked)
            found = stand_in.results[asked["q"]]
            status, text = 200, found if isinstance(found, str) else json.dumps({"results": found})
        return SimpleNamespace(status_code=status, text=text, content=text.encode())

    monkeypatch.setattr(HttpClient, "request", request)
    return stand_in


def duck_result(url="https://post.example/a"):
    return {"date": 1_790_000_000, "title": "Port <b>shut</b>", "excerpt": None, "url": url, "source": "Post"}


def duckduckgo():
    return search_service(["duckduckgo"], Settings())


def test_duckduckgo_news_keeps_addresses_intact_and_passes_on_window_and_region(duck):
    duck.results["port"] = [duck_result("https://post.example/a%20b?q=x%26y")]
    (lead,) = duckduckgo().find(Query("port", WEEK, region="GB"))
    assert (lead.url, lead.title, lead.outlet) == ("https://post.example/a%20b?q=x%26y", "Port shut", "Post")
    assert lead.published.at.timestamp() == 1_790_000_000
    assert [(asked["df"], asked["l"]) for asked in duck.asked] == [("w", "uk-en")]


def test_duckduckgo_searches_the_general_web(duck):
    duck.results["port"] = (
        '<div class="result__body"><h2>Ports</h2>'
        '<a href="https://atlas.example/ports">Where ships call</a></div>'
    )
    (lead,) = duckduckgo().find(Query("port", Window(None, NOW), news=False))
    assert (lead.url, lead.published) == ("https://atlas.example/ports", None)


def test_duckduckgo_has_no_news_only_if_the_control_query_succeeds(duck):
    with pytest.raises(SearchError, match=r"blocking.*--search tavily"):
        duckduckgo().find(Query("port", WEEK))
    duck.results["news"] = [duck_result()]
    assert duckduckgo().find(Query("port", WEEK)) == []


def test_duckduckgo_without_a_network_is_a_failure():
    with pytest.raises(SearchError, match="cannot be reached"):
        duckduckgo().find(Query("port", WEEK))


@pytest.mark.parametrize("service", APIS)
def test_results_become_leads(news, gather, events, service):
    url = news.publish("Port strike", STORY)
    (lead,) = gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK))
    assert (lead.url, lead.title, lead.content) == (url, "Port strike", "")
    assert lead.published.at == news.items[0].published
    assert news.requests[0].params["time_range"] == "week"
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
        gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK))
    assert len(news.requests) == requests


@pytest.mark.parametrize("service", APIS)
def test_a_passing_fault_is_retried_and_odd_results_are_dropped(news, gather, service):
    odd = [None, {"url": 7}, {"url": "file:///notes.txt"}, {"url": "https://post.example/", "title": 3}]
    replies = [Reply("", 500), Reply({"results": odd})]
    news.route("/search", lambda _: replies.pop(0))
    leads = gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK))
    assert [(lead.url, lead.title) for lead in leads] == [("https://post.example/", "")]


@pytest.mark.parametrize("service", APIS)
def test_no_results_is_no_news(gather, service):
    assert gather(NEWSROOM_SEARCH=service).search(Query("port", WEEK)) == ()


def test_searxng_with_every_engine_down_is_a_failure(news, gather):
    news.route("/search", {"results": [], "unresponsive_engines": [["bing", "timeout"]]})
    with pytest.raises(SearchError, match="its engines"):
        gather().search(Query("port", WEEK))


@pytest.mark.parametrize(("filter_works", "found"), [(True, 0), (False, 1)])
def test_searxng_drops_the_time_range_only_if_no_engine_has_one(news, gather, filter_works, found):
    def search(request):
        answers = "time_range" not in request.params or (filter_works and request.params["q"] == "news")
        return {"results": [{"url": "https://post.example/"}] * answers}

    news.route("/search", search)
    assert len(gather().search(Query("port", WEEK))) == found


def test_searxng_pages_are_asked_for_at_once(news, gather):
    together = threading.Barrier(2)

    def page(request):
        together.wait(5)
        return {
            "results": [{"url": f"https://post.example/{request.params['pageno']}/{n}"} for n in range(20)]
        }

    news.route("/search", page)
    leads = gather().search(Query("port", WEEK, limit=30))
    assert (len(leads), leads[20].url) == (30, "https://post.example/2/0")


def test_services_are_tried_in_order(duck, news, gather, events):
    url = news.publish("Port strike", STORY)
    (lead,) = gather(NEWSROOM_SEARCH="duckduckgo,searxng,tavily").search(Query("port", WEEK))
    assert lead.url == url
    assert [request.method for request in news.requests] == ["GET"]
    assert [event.kind for event in events] == ["warning", "search"]


def test_the_same_query_from_runs_side_by_side_goes_out_once(news, gather):
    news.route("/search", lambda _: news.closing.wait(0.5) or {"results": [{"url": "https://post.example/"}]})
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda run: run.search(Query("port", WEEK)), [gather() for _ in range(8)]))
    assert (sum(map(len, found)), len(news.requests)) == (8, 1)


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
