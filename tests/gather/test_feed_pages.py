"""A feed is followed back over the period, or the reader is told where it ended."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

import newsroom
from newsroom.gather import feeds
from newsroom.gather.feed_pages import MAX_FEED_PAGES
from newsroom.gather.parse import parse
from newsroom.records import Window
from tests.gather.conftest import STORY
from tests.news_server import Reply, article_page

NOW = datetime.now(UTC)
DAY = Window(NOW - timedelta(hours=24), NOW)


def ago(hours):
    return NOW - timedelta(hours=hours)


def rss(hours, older="", rel="next"):
    link = older and f'<atom:link rel="{rel}" href="{older}"/>'
    items = "".join(
        f"<item><title>Story {n}</title><link>/{n}</link><pubDate>{format_datetime(ago(n))}</pubDate></item>"
        for n in hours
    )
    return f'<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Post</title>{link}{items}</channel></rss>'


def archive(hours, older=""):
    return rss(hours, older, "prev-archive")


def json_feed(hours, older=""):
    items = [{"url": f"/{n}", "title": f"Story {n}", "date_published": ago(n).isoformat()} for n in hours]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items, "next_url": older})


def follow(gatherer, url, window=DAY):
    gatherer.sources([url])
    older = gatherer.older_entries(window)
    return [lead.title for lead in older.leads], " ".join(name for gap in older.gaps for name in gap.names)


@pytest.mark.parametrize("feed", [rss, archive, json_feed])
def test_next_pages_are_read_until_the_period_is_covered(news, gather, feed):
    first = news.route("/p1", feed([900, 1, 2], "p2"))
    news.route("/p2", feed([9], "/p3"))
    news.route("/p3", feed([20, 30], "/p4"))
    assert follow(gather(), first) == (["Story 9", "Story 20", "Story 30"], "")
    assert [request.path for request in news.requests] == ["/p1", "/p2", "/p3"]


def test_an_endless_feed_ends_at_the_limit_and_says_so(news, gather, events):
    def page(request):
        number = int(request.params.get("page", 1))
        return rss([number], f"/feed?token=s3cret-token&amp;page={number + 1}")

    gatherer = gather()
    gatherer.sources([news.route("/feed", page) + "?token=s3cret-token"])
    older = gatherer.older_entries(DAY)
    (gap,) = older.gaps
    assert len(older.leads) == MAX_FEED_PAGES - 1
    assert f"{ago(MAX_FEED_PAGES):%Y-%m-%d %H:%M} UTC, and only its first 10 pages" in gap.names[0]
    assert (gap.kind, gap.detail, events[-1].text) == ("short_feeds", "", str(gap))
    assert "s3cret" not in str(gap)


def test_a_dead_next_page_is_told_and_a_loop_is_left(news, gather):
    assert "404" in follow(gather(), news.route("/a", rss([1], "/gone")))[1]
    news.route("/c", rss([2], "/b"))
    assert follow(gather(), news.route("/b", rss([1], "/c"))) == (["Story 2"], "")


def test_a_next_page_elsewhere_is_guarded_like_any_link(news, gather):
    elsewhere = news.route(f"{news.site('Other')}/p2", rss([2]))
    first = news.route("/p1", rss([1], elsewhere))
    assert "private" in follow(gather(NEWSROOM_ALLOW_PRIVATE="false"), first)[1]
    news.route("/robots.txt", Reply("User-agent: *\nDisallow: /", content_type="text/plain"))
    assert "robots.txt" in follow(gather(), first)[1]
    assert elsewhere not in news.hits


def test_a_feeds_login_opens_its_next_page(news, gather):
    news.route("/p2", lambda request: rss([2, 30]) if request.headers["Authorization"] else Reply("", 401))
    first = news.route("/p1", rss([1], f"{news.url}/p2")).replace("://", "://ada:long-password@")
    assert follow(gather(), first) == (["Story 2", "Story 30"], "")


@pytest.mark.parametrize(
    ("hours", "falls_short"),
    [(range(1, 11), True), (range(1, 5), False), (range(3, 23, 2), False), (range(1, 40), False)],
)
def test_only_a_busy_feed_is_said_to_fall_short(news, gather, hours, falls_short):
    url = news.route("/feed", rss(hours))
    assert ("no next page" in follow(gather(), url)[1]) == falls_short
    assert follow(gather(), url, Window(None, NOW)) == ([], "")


@pytest.mark.parametrize(("last_run", "falls_short"), [(6, False), (22, True)])
def test_a_briefing_has_missed_nothing_if_the_feed_reaches_its_last_run(news, gather, last_run, falls_short):
    assert (
        bool(follow(gather(last_run=ago(last_run)), news.route("/feed", rss(range(1, 11))))[1]) == falls_short
    )


def test_entries_past_the_limit_or_a_cut_are_told(news, gather, monkeypatch):
    assert "cut off" in follow(gather(), news.route("/cut", rss([1, 2, 3])[:-60]))[1]
    monkeypatch.setattr(feeds, "MAX_ENTRIES", 2)
    assert "entries are read" in follow(gather(), news.route("/long", rss([1, 2, 3])))[1]


def test_an_edition_lists_a_short_feed_and_an_article_that_was_not_read_to_its_end(news):
    first = news.route("/1", article_page("Port strike", STORY, head='<link rel="next" href="/2">'))
    feed = news.route("/feed", rss([1], "/gone"))
    missing = newsroom.wire(sources=[feed], search="none").missing
    assert [(gap.kind, gap.names[0].split()[0]) for gap in missing] == [
        ("part_read", first),
        ("short_feeds", feed),
    ]


def test_an_entrys_text_does_not_repeat_its_headline():
    html = f"<![CDATA[<h1>Port strike</h1><p>{STORY}</p>]]>"
    item = f"<title>Port strike</title><content:encoded>{html}</content:encoded>"
    (entry,) = parse(
        f"<rss><channel><item>{item}</item></channel></rss>".encode(), "https://a.example/"
    ).entries
    assert entry.content.startswith("About 300")
