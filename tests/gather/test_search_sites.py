"""The default search: DuckDuckGo and Yahoo, with Tavily behind them."""

import sys
from datetime import UTC, datetime, timedelta

import pytest
from ddgs.engines import ENGINES
from ddgs.results import NewsResult

from newsroom.errors import SearchError
from newsroom.extras import update_command
from newsroom.gather.duckduckgo import region_code
from newsroom.records import Query, Window
from tests.gather.conftest import STORY
from tests.news_server import Reply
from tests.search_sites import Hit

NOW = datetime.now(UTC)
WEEK = Window(NOW - timedelta(days=7), NOW)
ODD = "https://post.example/a%20b+c?q=x%26y"
SHELL = '<html><head><title>MSN</title></head><body><div id="root"></div><script src="a.js"></script></body>'


def hits(name, count, **fields):
    return [Hit(f"https://{name}.example/{number}", **fields) for number in range(count)]


@pytest.fixture
def search(gather, sites):
    def ask(services="duckduckgo", **fields):
        return gather(NEWSROOM_SEARCH=services).search(Query("port", WEEK, **fields))

    return ask


def said(events, kind):
    return [event.text for event in events if event.kind == kind]


@pytest.mark.parametrize("site", ["duckduckgo", "yahoo"])
@pytest.mark.parametrize("news_only", [True, False])
def test_addresses_come_unwrapped_and_intact_and_adverts_do_not_come(sites, search, site, news_only):
    getattr(sites, site).hits["port"] = [Hit("https://www.bing.com/aclick?ld=1"), Hit(ODD)]
    assert [(lead.url, lead.title) for lead in search(news=news_only)] == [(ODD, "Port shut")]


def test_ddgs_is_left_as_it_was_for_the_rest_of_the_process(sites, search):
    sites.duckduckgo.hits["port"] = [Hit(ODD)]
    search()
    assert NewsResult(url="https://post.example/a%20b").url == "https://post.example/a+b"


def test_both_sites_are_paged_with_pauses_and_take_turns_in_the_results(sites, search):
    sites.duckduckgo.hits["port"], sites.yahoo.hits["port"] = hits("duck", 100), hits("yahoo", 100)
    leads = search(limit=90, region="jp")
    assert len(leads) == 90
    assert [lead.url for lead in leads[:2]] == ["https://duck.example/0", "https://yahoo.example/0"]
    assert [(one.get("s"), one["df"], one["l"]) for one in sites.duckduckgo.asked] == [
        (None, "w", "jp-jp"),
        ("30", "w", "jp-jp"),
    ]
    assert ([one.get("b") for one in sites.yahoo.asked], sites.tokens) == ([None, "11", "21"], 1)
    assert all(abs(lead.published.at - (NOW - timedelta(hours=3))) < timedelta(hours=1) for lead in leads)


@pytest.mark.parametrize(
    ("region", "code"),
    {
        "": "us-en",
        "GB": "uk-en",
        "ko-KR": "kr-kr",
        "tw": "tw-tzh",
        "hk-tzh": "hk-tzh",
        "il": "il-en",
        "vn": "vn-en",
        "id": "id-en",
        "th": "th-en",
        "sa": "xa-ar",
        "xa-ar": "xa-ar",
        "si": "sl-sl",
        "sl-sl": "sl-sl",
        "jp-jp": "jp-jp",
        "fr-CA": "ca-fr",
        "ch": "ch-de",
        "ng": "wt-wt",
    }.items(),
)
def test_regions_are_sent_in_duckduckgos_own_codes(region, code):
    assert region_code(region) == code


def test_a_portals_copy_is_its_outlets(sites, search):
    sites.duckduckgo.hits["port"] = [Hit("https://www.msn.com/en-us/ar-1", source="The Hill on MSN")]
    sites.yahoo.hits["port"] = [Hit("https://finance.yahoo.com/a.html", source="Zacks ·  via Yahoo Finance")]
    msn, yahoo = search()
    assert (msn.outlet, msn.portal, bool(msn.headline_only)) == ("The Hill", "MSN", True)
    assert (yahoo.url, yahoo.outlet, yahoo.headline_only) == ("https://finance.yahoo.com/a.html", "Zacks", "")


def test_one_site_refusing_is_said_and_it_is_not_asked_again(sites, gather, events, news):
    sites.duckduckgo.status, sites.yahoo.hits = 403, {"port": hits("yahoo", 3), "ship": hits("yahoo", 2)}
    gatherer = gather(NEWSROOM_SEARCH="duckduckgo")
    assert [len(gatherer.search(Query(text, WEEK))) for text in ("port", "ship")] == [3, 2]
    assert set(said(events, "warning")) == {"DuckDuckGo refused the search (HTTP 403 Forbidden)."}
    assert (len(sites.duckduckgo.asked), news.requests) == (1, [])


def test_the_other_site_is_paged_further_when_one_refuses(sites, search):
    sites.duckduckgo.status, sites.yahoo.hits["port"] = 403, hits("yahoo", 100)
    assert len(search(limit=80)) == 60


def test_there_is_no_news_only_if_the_control_query_succeeds(sites, search):
    sites.yahoo.status = 500
    with pytest.raises(SearchError, match=r"DuckDuckGo is blocking.*Yahoo refused.*--search tavily"):
        search()
    sites.duckduckgo.hits["news"] = hits("duck", 1)
    assert search() == ()


def test_an_engine_is_asked_by_its_own_method(sites, search, monkeypatch):
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_method", "POST")
    sites.duckduckgo.hits["port"], sites.duckduckgo.method = hits("duck", 2), "POST"
    assert len(search(news=False)) == 2


def test_a_percent_sign_in_duckduckgos_news_is_kept(sites, search):
    sites.duckduckgo.hits["port"] = [Hit("https://post.example/5%25", "Pay up 5%", text="By 5%25")]
    (lead,) = search()
    assert (lead.url, lead.title, lead.snippet) == ("https://post.example/5%25", "Pay up 5%", "By 5%25")


@pytest.mark.parametrize("change", ["gone", "engines dropped", "another signature"])
def test_a_broken_ddgs_is_not_taken_for_a_block(sites, search, monkeypatch, change):
    if change == "gone":
        monkeypatch.setitem(sys.modules, "ddgs.engines", None)
    elif change == "engines dropped":
        monkeypatch.setitem(ENGINES, "news", {})
    else:
        monkeypatch.setattr("ddgs.base.BaseSearchEngine.search", lambda self, text: [])
    with pytest.raises(SearchError, match="the ddgs library is broken") as caught:
        search()
    assert "blocking" not in caught.value.message and update_command("ddgs") in caught.value.hint


def test_no_network_is_a_failure(gather):
    with pytest.raises(SearchError, match="cannot be reached"):
        gather(NEWSROOM_SEARCH="duckduckgo").search(Query("port", WEEK))


@pytest.mark.parametrize(
    ("results", "status", "word"),
    [
        (hits("duck", 25), 200, ""),
        (hits("duck", 4), 200, "Only 4 results worth reading so far. Asking Tavily."),
        (
            hits("msn", 25, source="The Hill on MSN"),
            200,
            "Only 0 results worth reading so far. Asking Tavily.",
        ),
        ([], 403, "DuckDuckGo refused the search (HTTP 403 Forbidden). Asking Tavily."),
    ],
)
def test_tavily_is_asked_when_the_first_fails_or_is_thin(sites, search, news, events, results, status, word):
    url = news.publish("Port strike", STORY)
    sites.duckduckgo.hits["port"], sites.duckduckgo.status = results, status
    sites.yahoo.hits["news"] = hits("yahoo", 1)
    found = [lead.url for lead in search("", limit=80)]
    assert set(found) == {hit.url for hit in results} | ({url} if word else set())
    assert [event.text for event in events if "Asking" in event.text] == ([word] if word else [])
    assert all(request.headers["X-Tavily-Access-Mode"] == "keyless" for request in news.requests)


def test_what_was_found_stands_when_tavily_is_at_its_cap(sites, search, news, events):
    sites.duckduckgo.hits["port"] = sites.yahoo.hits["port"] = hits("duck", 2)
    news.route("/search", Reply({"error": {"code": "hourly_cap_reached", "retry_after_seconds": 900}}, 429))
    assert len(search("")) == 2
    assert "hourly_cap_reached" in said(events, "warning")[0]
