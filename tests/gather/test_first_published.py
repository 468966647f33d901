"""An article is as old as its first publication, unless it is a log that has gained an update."""

import json
from datetime import UTC, datetime, timedelta
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.gather.editors_notes import first_published
from newsroom.gather.parse import parse
from newsroom.gather.web import Web
from newsroom.settings import Settings
from tests.gather.conftest import STORY, MemoryCache
from tests.gather.test_own_article import OWN, read
from tests.news_server import Reply, article_page

REDATED = '<meta property="article:published_time" content="2025-03-09T08:00Z">'


def day(body, head=REDATED):
    return read(body, head).article.source.published.day.isoformat()


@pytest.mark.parametrize(
    ("note", "first"),
    [
        ("This article was originally published on 11 August 2022.", "2022-08-11"),
        ("Editor’s note: This story first ran on Aug. 11, 2022, and has been updated.", "2022-08-11"),
        ("A version of this story appeared in the March 2020 issue of Harbour Life.", "2020-03-31"),
        ("We are running it again. This piece was first published in 2019.", "2019-12-31"),
        ("(This post first appeared on Quay Notes on Thursday, 11 August 2022.)", "2022-08-11"),
        ("First published in May 2021, updated March 2025", "2021-05-31"),
        ("Originally published at quay.example on August 11, 2022.", "2022-08-11"),
        ("By Ada Marsh · First published: 2022-08-11 10:15 BST", "2022-08-11"),
        ("From the archive: originally published 11 August 2022", "2022-08-11"),
        ("Dieser Artikel wurde am 11. August 2022 erstmals veröffentlicht.", "2022-08-11"),
        ("Dieser Text erschien zuerst im März 2020.", "2020-03-31"),
        ("Erstveröffentlichung: 11.08.2022", "2022-08-11"),
        ("Cet article a été initialement publié le 11 août 2022.", "2022-08-11"),
        ("Este artículo se publicó originalmente el 11 de agosto de 2022.", "2022-08-11"),
        ("Questo articolo è stato pubblicato per la prima volta nel 2019.", "2019-12-31"),
        ("Publicado originalmente em 11 de agosto de 2022", "2022-08-11"),
        ("Dit artikel verscheen eerder op 11 augustus 2022.", "2022-08-11"),
        ("Эта статья была впервые опубликована 11 августа 2022 года.", "2022-08-11"),
        ("※この記事は2022年8月11日に公開された記事の再掲です。", "2022-08-11"),
        ("本文首发于2022年8月。", "2022-08-31"),
    ],
)
@pytest.mark.parametrize("layout", ["<p><em>{}</em></p>", "<footer>{}</footer>"])
def test_a_note_of_first_publication_beats_a_new_date(note, first, layout):
    assert day(f"<article>{OWN}{layout.format(note)}</article>") == first


@pytest.mark.parametrize(
    "line",
    [
        "The report was first published in 2019.",
        "First published in 1998, the novel has sold a million copies.",
        "Originally published in March 2019 by Quay Books, it tells of an earlier strike.",
        "This story is about a book first published in 1998.",
        "This article was published as part of a series begun in 2019.",
        "“This article was first published in 2019,” the author of the study told the court.",
        "Der Roman wurde 1998 erstmals veröffentlicht.",
        "This article was first published in 2025.",
        "This article was first published by Harbour Life.",
        '</p><div class="related"><p>This article was first published in 2019.</p></div><p>',
    ],
)
def test_what_was_first_published_may_be_something_else(line):
    assert day(f"<article>{OWN}<p>{line}</p></article>") == "2025-03-09"


def structured(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


@pytest.mark.parametrize(
    "head",
    [
        structured(**{"@type": "NewsArticle"}, datePublished="2022-08-11", dateModified="2025-03-09"),
        '<meta property="article:first_published_time" content="2022-08-11T08:00Z">',
    ],
    ids=range(2),
)
def test_the_earlier_of_the_dates_in_the_markup_is_the_first(head):
    assert day(f"<article>{OWN}</article>", REDATED + head) == "2022-08-11"


def test_a_bylines_older_date_beats_the_markups():
    assert day(f"<article><p>Published 11 August 2022</p>{OWN}</article>") == "2022-08-11"


def test_a_status_page_is_dated_by_its_times_which_are_not_its_text():
    rows = zip(STORY.splitlines(), ("Mar 9", "Mar 4", "Mar 1"), strict=True)
    log = "".join(f"<div><p>{text}</p><p>Posted {day}, 2025 - 02:40 UTC</p></div>" for text, day in rows)
    article = read(f"<main><h1>Bookings are failing</h1>{log}</main>").article
    assert (article.text, article.source.published.isoformat()) == (STORY, "2025-03-09T02:40:00+00:00")


def test_a_live_blog_is_dated_by_the_posts_in_its_markup():
    updates = [{"datePublished": "2025-03-09T08:00Z"}, {"datePublished": "2025-03-02T08:00Z"}]
    head = structured(**{"@type": "LiveBlogPosting"}, datePublished="2025-03-01", liveBlogUpdate=updates)
    assert day(f"<article>{OWN}</article>", head) == "2025-03-09"


@pytest.mark.parametrize(
    "more",
    [
        "<p>Updated 9 March 2025, 08:00</p>",
        "".join(
            f'<div class="comment"><time datetime="2025-03-0{n}T08:00Z">then</time><p>{line}</p></div>'
            for n, line in enumerate(STORY.upper().splitlines(), 1)
        ),
        "".join(
            f'<div><a href="/{n}">Fares to rise</a><time datetime="2025-03-0{n}T08:00Z">then</time></div>'
            f"<p>{line} So they say.</p>"
            for n, line in enumerate(STORY.splitlines(), 1)
        ),
    ],
    ids=range(3),
)
def test_a_touch_comments_and_teasers_are_no_updates(more):
    head = '<meta property="article:published_time" content="2022-08-11T08:00Z">'
    assert day(f"<article>{OWN}{more}</article>", head) == "2022-08-11"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Update, 9 March 2025: The dockers have gone back to work.", "2025-03-09"),
        ("UPDATE (March 9, 08:00): The dockers have gone back to work.", "2025-03-09"),
        ("Update, 9 March 2025: This article has been edited for length.", "2025-02-01"),
        ("Updated 9 March 2025", "2025-02-01"),
        ("Update, 9 March 2099: The dockers will go back to work then.", "2025-02-01"),
    ],
)
def test_an_update_on_top_is_new_if_it_brings_news(note, expected):
    head = '<meta property="article:published_time" content="2025-02-01T08:00Z">'
    assert day(f"<article>{OWN.replace('<p>', f'<p>{note}</p><p>', 1)}</article>", head) == expected


NOW = datetime.now(UTC).replace(second=0, microsecond=0)
BEGAN, ENDED = NOW - timedelta(days=20), NOW - timedelta(hours=2)
OUTAGE = "The booking system is down at every terminal, and our engineers are looking for the cause."
OVER = "Bookings work again at every terminal, now that a faulty switch has been replaced."


def atom(link, html, published, updated=None):
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Port status</title><entry><id>urn:x:1</id>'
        f'<title>Bookings are failing</title><link href="{link}"/>'
        f"<published>{published.isoformat()}</published>"
        f"<updated>{(updated or published).isoformat()}</updated>"
        f'<summary type="html">{escape(html)}</summary>'
        "</entry></feed>"
    )


@pytest.mark.parametrize(
    ("html", "updated"),
    [
        (f"<p><b>Resolved</b> - {OVER}</p><p><b>Investigating</b> - {OUTAGE}</p>", ENDED),
        (f"<p>{ENDED:%b %d, %H:%M} UTC<br>{OVER}</p><p>{BEGAN:%b %d, %H:%M} UTC<br>{OUTAGE}</p>", None),
        (f"<p>{BEGAN:%Y-%m-%d %H:%M}: {OUTAGE}</p><p>{ENDED:%Y-%m-%d %H:%M}: {OVER}</p>", None),
    ],
    ids=range(3),
)
@pytest.mark.parametrize("page", [Reply("", 404), article_page("Bookings", STORY + OUTAGE, published=BEGAN)])
def test_an_incident_is_as_new_as_its_latest_update_though_its_page_lags(news, gather, html, updated, page):
    gatherer = gather()
    feed = news.route("/status", atom(news.route("/incident", page), html, BEGAN, updated))
    (article,) = gatherer.read(gatherer.sources([feed]).leads, want=1).articles
    assert OVER in article.text and article.source.published.at == ENDED
    assert not article.lists_changes


@pytest.mark.parametrize("page_date", [BEGAN, ENDED, None])
def test_an_entry_that_was_only_touched_keeps_its_first_date(news, gather, page_date):
    gatherer = gather()
    link = news.publish("Bookings are failing", STORY, published=page_date)
    leads = gatherer.sources([news.route("/atom", atom(link, "A teaser.", BEGAN, ENDED))]).leads
    assert gatherer.read(leads, want=1).articles[0].source.published.at == BEGAN


def test_a_feeds_own_text_may_hold_the_note():
    html = f"<p>This post was first published on 11 August 2022.</p><p>{OUTAGE}</p>"
    (entry,) = parse(atom("/1", html, NOW).encode(), "https://post.example/feed").entries
    assert entry.published.isoformat() == "2022-08-11"


@pytest.mark.parametrize("same_process", [True, False])
@pytest.mark.parametrize(("teaser", "updated"), [("A teaser.", NOW), ("Corrected.", None)])
def test_a_changed_entrys_page_is_read_afresh(news, gather, same_process, teaser, updated):
    cache = MemoryCache()
    web = Web(Settings(news.env), cache) if same_process else None

    def read_as(text, *entry):
        def page(request):
            unchanged = Reply("", 304) if request.headers["If-None-Match"] else None
            return unchanged or Reply(article_page("Bookings are failing", text), headers={"ETag": '"1"'})

        leads = parse(atom(news.route("/1", page), *entry).encode(), news.url).entries
        return gather(web=web, cache=cache).read(leads, want=1).articles[0].text

    assert read_as(STORY, "A teaser.", ENDED) == STORY
    assert read_as(f"{STORY}\n{OVER}", "A teaser.", ENDED) == STORY
    assert read_as(f"{STORY}\n{OVER}", teaser, ENDED, updated) == f"{STORY}\n{OVER}"


WORDS = ["This article", "was", "first published", "in", "2019", "March", "31", "İ", "年", "13月", ":", ". "]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=10).map(" ".join))
def test_a_note_gives_only_a_year_that_it_holds(line):
    first = first_published([line])
    assert first is None or str(first.day.year) in line
