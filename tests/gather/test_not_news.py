"""Paid content, satire and our own editions never run, and reports about them do."""

import io
import json
from dataclasses import replace
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

import newsroom
from newsroom.errors import NoNewsError, SourceError
from newsroom.gather.documents import OWN_EDITION
from newsroom.gather.publisher_labels import PAID, SATIRE, label_in_title
from newsroom.gather.screening import Screen
from newsroom.publish.atom import atom_feed
from newsroom.publish.formats import render
from newsroom.publish.own_wording import is_own_edition
from newsroom.records import Lead, Window
from tests.gather.conftest import STORY
from tests.gather.test_own_article import OWN, TITLE, paragraphs, read
from tests.gather.test_sources import rss, save
from tests.publish.samples import FERRY, NOW, edition

BODY = paragraphs(STORY)


def why_barred(*page, **more):
    found = read(*page, **more)
    return Screen(is_own_edition).article(found.article, found)


def structured(*records):
    return f'<script type="application/ld+json">{json.dumps({"@graph": records})}</script>'


@pytest.mark.parametrize(
    ("head", "reason"),
    [
        (structured({"@type": "AdvertiserContentArticle"}), PAID),
        (structured({"@type": ["NewsArticle", "SatiricalArticle"], "headline": TITLE}), SATIRE),
        (structured({"@type": "NewsArticle", "genre": "satire"}), SATIRE),
        (structured({"@type": "NewsArticle", "articleSection": ["Ports", "Partner Content"]}), PAID),
        (structured({"@type": "NewsArticle", "author": [{"name": "Post Brand Studio"}]}), PAID),
        ('<script type="application/ld+json">{"@type": "SatiricalArticle", "a": "b"c"}</script>', SATIRE),
        ('<meta property="article:section" content="Contenu sponsorisé">', PAID),
        ('<meta name="author" content="Sponsored by Acme">', PAID),
        ('<link rel="canonical" href="https://post.example/paid-post/strike">', PAID),
        ('<meta property="article:section" content="Advertising">', ""),
        ('<meta property="article:tag" content="Satire">', ""),
        (
            structured(
                {"@type": "AdvertiserContentArticle", "headline": "Sleep better"},
                {"@type": "NewsArticle", "headline": TITLE},
            ),
            "",
        ),
    ],
    ids=range(12),
)
def test_a_label_in_the_markup(head, reason):
    assert why_barred(f"<article>{OWN}</article>", head) == reason


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        *((label, PAID) for label in ["Sponsored", "PAID POST", "Advertisement", "Anzeige", "Publicité"]),
        *((label, PAID) for label in ["Contenido patrocinado", "На правах рекламы", "PR", "广告"]),
        ("Advertisement: paid for by Acme", PAID),
        ('Sponsored by <a href="https://acme.example">Acme Cranes</a>', PAID),
        ('<span>Paid for by</span><img src="acme.png">', PAID),
        ("<span>Ports</span><span>Partner content</span>", PAID),
        ('<a href="/satire">Satire</a>', SATIRE),
        ("Opinion | Sátira", SATIRE),
        ("Sponsorship", ""),
        ("Sponsored by three senators, the bill would end night work", ""),
        ("Paid for by taxpayers", ""),
    ],
)
@pytest.mark.parametrize("name", ["kicker", "sponsored-label"])
@pytest.mark.parametrize("layout", ["{label}{headline}", "<header>{headline}{label}</header>"])
def test_a_label_by_the_headline(label, reason, name, layout):
    top = layout.format(label=f'<div class="{name}">{label}</div>', headline=f"<h1>{TITLE}</h1>")
    assert why_barred(f"<article>{top}{BODY}</article>") == reason


@pytest.mark.parametrize(
    ("note", "reason"),
    [
        ("This article was paid for by Acme. Our newsroom had no part in it.", PAID),
        ("Disclosure: This post is sponsored by Acme.", PAID),
        ("This content was produced and paid for by Acme.", PAID),
        ("This is a sponsored post.", PAID),
        ("Dieser Beitrag ist eine Anzeige.", PAID),
        ("Dieser Artikel wurde von Acme gesponsert.", PAID),
        ("Cet article est sponsorisé par Acme.", PAID),
        ("This article is satire.", SATIRE),
        ("Editor’s note: This story is a work of satire and none of it happened.", SATIRE),
        ("This site is a satirical publication.", SATIRE),
        ("Post is a satirical news site.", SATIRE),
        ("The regatta was sponsored by Acme.", ""),
        ("This is sponsored by the port, a spokesman said of the regatta.", ""),
        ("“This article is satire,” the editor told the court.", ""),
        ("This story is about satire.", ""),
        ("The Daily Squib is a satirical news site.", ""),
    ],
)
@pytest.mark.parametrize("markup", ["<p>{}</p>", '<aside class="disclaimer">{}</aside>'])
def test_a_disclaimer(note, reason, markup):
    head = '<meta property="og:site_name" content="Post">'
    assert why_barred(f"<article>{OWN}{markup.format(note)}</article>", head) == reason


@pytest.mark.parametrize(
    "box",
    [
        '<aside><h4>Sponsored</h4><a href="/bed">Sleep better on a new mattress</a></aside>',
        '<div><span>Sponsored by Acme</span><p>Sleep better on a new mattress.</p><a href="/b">Buy</a></div>',
        '<div class="promo"><b>Partner content</b><p>Sleep better on a new mattress.</p></div>',
        '<div class="sidebar"><p>This content is paid for by Acme.</p></div>',
        '<div class="ad-slot"><span>Advertisement</span></div>',
        '<div><div>Anzeige</div><div id="x1"></div></div>',
        '<p>Advertisement</p><iframe src="/ad"></iframe>',
        '<ul><li><a href="/n">News</a><li><a href="/s">Satire</a><li><a href="/p">Ports</a></ul>',
        '<article><div>Satire</div><h3><a href="/m">Council abolishes Mondays at last</a></h3></article>',
    ],
    ids=range(9),
)
@pytest.mark.parametrize(
    "layout",
    [
        "{box}<article>{top}{text}</article>",
        "<article>{top}{box}{text}</article>",
        "<main>{top}{text}{box}</main>",
    ],
)
def test_a_label_on_another_box_is_not_the_articles(box, layout):
    assert why_barred(layout.format(box=box, top=f"<h1>{TITLE}</h1>", text=BODY)) == ""


def test_a_report_filed_under_its_subject_is_news():
    title = "Court rules that satire is protected speech"
    head = '<meta property="article:section" content="Satire">'
    assert why_barred(f"<article><p>Satire</p><h1>{title}</h1>{BODY}</article>", head, title=title) == ""


@pytest.mark.parametrize(
    ("title", "path", "reason"),
    [
        *((title, "/1", PAID) for title in ["Sponsored: Beds", "[Sponsor] Beds", "Beds | Paid Post"]),
        *(
            (title, "/1", PAID)
            for title in ["Beds (Advertorial)", "【PR】ベッド", "Anzeige: Betten", "Beds #ad"]
        ),
        ("SATIRE — Mondays abolished", "/1", SATIRE),
        ("Beds", "/partner-content/beds", PAID),
        ("Mondays abolished", "/2031/satire/mondays.html", SATIRE),
        ("Club loses its sponsor", "/sport/club-loses-sponsor", ""),
        ("Sponsored posts must be labelled, regulator says", "/news/sponsored-posts", ""),
        ("Sponsored by Moscow: how a party was bought", "/1", ""),
        ("Storm nears San Juan (PR)", "/pr/1", ""),
        ("Werbung: Firmen sparen", "/advertising/1", ""),
    ],
)
def test_a_label_in_a_title_or_an_address(title, path, reason):
    assert Screen(is_own_edition).lead(Lead(f"https://post.example{path}", title)) == reason


@given(
    st.lists(st.sampled_from(["sponsored", "satire", "paid post", "Ad", "ban", "by"]), min_size=3).map(
        " ".join
    )
)
def test_the_words_of_a_plain_headline_are_no_label(title):
    assert label_in_title(title) == ""


@pytest.fixture
def run(news, monkeypatch, events):
    """Calls a command on the loopback web, with no model."""
    for name, value in (news.env | {"NEWSROOM_MODEL": "builtin"}).items():
        monkeypatch.setenv(name, value)
    return lambda command, *words, **more: getattr(newsroom, command)(*words, on_event=events.append, **more)


@pytest.mark.parametrize(
    "label",
    [
        "<category>Ports</category><category>Sponsored</category>",
        "<category>Opinion/Satire</category>",
        "<dc:creator>Post Brand Studio</dc:creator>",
        "<description>This post is sponsored by Acme.</description>",
    ],
)
def test_a_feeds_label_bars_its_page_from_a_search_too(news, run, events, label):
    link = news.publish("Dockers walk out", STORY)

    def slow_feed(_):
        news.closing.wait(0.3)
        return rss(f"<title>Dockers walk out</title><link>{link}</link>{label}")

    feed = news.route("/rss", slow_feed)
    with pytest.raises(NoNewsError):
        run("wire", "dockers", sources=[feed], search="searxng")
    assert any(event.text.startswith(f"{link}: its publisher labels it") for event in events)


@pytest.mark.parametrize("command", ["write", "wire", "ask"])
@pytest.mark.parametrize("way", ["search", "feed", "page"])
def test_no_command_runs_a_labelled_page(news, run, events, command, way):
    link = news.publish("Dockers walk out", STORY, head=structured({"@type": "SatiricalArticle"}))
    full_text = f"<content:encoded>{escape(BODY)}</content:encoded>"
    feed = news.route("/rss", rss(f"<title>Dockers walk out</title><link>{link}</link>{full_text}"))
    request = "How many dockers walked out?" if command == "ask" else "dockers"
    with pytest.raises((NoNewsError, SourceError)):
        run(command, request, sources={"search": [], "feed": [feed], "page": [link]}[way])
    assert f"{link}: {SATIRE}" in [event.text for event in events]


@pytest.mark.parametrize("command", ["chat", "feature"])
def test_no_model_is_shown_a_labelled_page(news, model, cli, monkeypatch, command):
    link = news.publish("Dockers walk out", STORY, head=structured({"@type": "AdvertiserContentArticle"}))
    monkeypatch.setattr("sys.stdin", io.StringIO(f"How many dockers walked out, going by {link}?"))
    result = cli(command, *(["dockers", "--source", link] if command == "feature" else []), "--verbose")
    assert PAID in result.err and "300" not in result.out
    assert not any("300 dockers" in request.prompt for request in model.requests)


def test_a_labelled_page_can_still_be_read_and_checked_against(news, run, gather):
    link = news.publish("Sponsored: Dockers walk out", STORY)
    assert [article.text for article in gather(screen=Screen(is_own_edition)).preview([link])] == [STORY]
    assert run("check", STORY.splitlines()[0], sources=[link], checker="rules").passed


DUTCH = (
    ("covering", "Van {start} tot {end}"),
    ("covering_day", "Over {day}"),
    ("outlets", "{count} media"),
    ("one_outlet", "1 medium"),
    ("undated", "ongedateerd"),
    ("by_model", "Geschreven door {model}."),
)
FORMS = [
    *({"style": style} for style in ("wire", "newsletter", "bulletin", "links")),
    *({"kind": kind} for kind in ("briefing", "feature", "answer", "wire")),
    {"style": "newsletter", "stories": (FERRY,), "window": Window(None, NOW)},
]


@pytest.mark.parametrize("language", ["en", "de", "ja", "ar", "nl"])
@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_our_own_edition_is_no_source_in_any_form(gather, language, form):
    own = edition(language=language, labels=DUTCH, **form)
    for suffix in ("md", "txt", "html", "json"):
        save(f"out/edition.{suffix}", render(own, suffix))
    save("out/feed.xml", atom_feed([replace(own, kind="briefing")], title="Ports", feed_id="ports"))
    gathered = gather(screen=Screen(is_own_edition)).sources(["out"])
    assert (gathered.articles, gathered.leads) == ((), ())
    assert [(skip.reason, skip.kind) for skip in gathered.skipped] == [(OWN_EDITION, "unwanted")] * 4


FIRST_LAYOUT = """# Sea wall

*10 March 2031, 07:30 UTC · Covering 3 March to 10 March 2031 · Excerpts from the sources*

## Council backs the sea wall

*9 March 2031 · 2 independent outlets*

**Harbour Post**: “The council voted on Sunday to build a sea wall along the northern quay.” [1]
"""


def test_an_edition_that_was_saved_long_ago_or_posted_on_a_blog_is_known(news, run, events):
    saved = save("edition.md", FIRST_LAYOUT)
    posted = news.publish("Sea wall", FIRST_LAYOUT.replace("*", "").replace("#", ""))
    with pytest.raises(NoNewsError):
        run("wire", "sea wall", sources=[saved, posted])
    assert sum(event.text.endswith(OWN_EDITION) for event in events) == 2


@pytest.mark.parametrize(
    "text",
    [
        f"10 March 2031, 07:30 UTC\n{STORY}",
        f"10 March 2031, 07:30 UTC\n{STORY} [1]\nSources\n1. Port authority statement",
        f"{STORY} [1]\nSources\n1. Dockers walk out — Harbour Post, 9 March 2031",
        f"Covering the strike from dawn to dusk\n{STORY} [1]",
    ],
)
def test_a_report_with_a_time_or_footnotes_is_not_ours(text):
    assert not is_own_edition(text)
