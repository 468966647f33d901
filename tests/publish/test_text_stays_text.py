"""Whatever a page or a model says, a parser finds the same structure and the same words."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from newsroom.gaps import Gap
from newsroom.publish.atom import atom_feed
from newsroom.publish.citing import prose
from newsroom.publish.formats import render, render_article, render_check
from newsroom.records import (
    Ad,
    Article,
    Chart,
    CheckedDraft,
    DraftSentence,
    Earlier,
    Passage,
    Point,
    Sentence,
    Source,
    Story,
)
from newsroom.text import printable
from tests.publish.samples import COURIER, NOW, edition

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
MARKDOWN.validateLink = lambda url: True
PIECES = [
    *"\\`*_[]()<>!#&|~-+=:.\"' \n\t\r1a$é語", "**", "__", "~~", "```", "1. ", "2) ", "- ", "---",
    "# ", "> ", "    ",
    "[7]", "[a](b)", "![a](b)", "[a]: b", "<b>", "</p>", "<!--", "]]>", "&amp;", "&#35;", " ~5", "<5 ",
    "https://a.example/x", "www.a.example", "a@b.example", "\x1b[31m", "\x00", "\u202e", "\ud800", "\u2028",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(prose)
styles = st.sampled_from(["wire", "bulletin", "newsletter", "links"])


def saying(text, style="wire", chart=False):
    source = Source(COURIER.url, text, text)
    passage = Passage(source, text)
    story = Story(
        text,
        (Sentence(text, (passage,)), Sentence(text, (passage,)), Sentence(text, (passage,), excerpt=True)),
        section=text,
        follows=Earlier("a1", NOW, f"{text} x"),
        background=(
            replace(source, published=COURIER.published),
            Source("withheld:#1", text, text, COURIER.published),
        ),
        other_headlines=(source, replace(source, url="withheld:#1", outlet="")),
        chart=Chart(text, text, (Point(text, 1, passage),)) if chart else None,
    )
    return edition(
        kind="feature",
        headline=f"{text} x",
        opening=story.sentences[:1],
        stories=(story,),
        briefs=(
            Story(text, story.sentences[:1]),
            Story(text, story.sentences[2:]),
            Story(text, (), (source,)),
        ),
        ads=(Ad(text),),
        missing=(Gap("worded", text),),
        style=style,
    )


def from_markdown(markdown):
    return BeautifulSoup(MARKDOWN.render(markdown), "html.parser")


def structure(page):
    return [(tag.name, tag.get("href")) for tag in page.find_all() if tag.name != "code"]


@given(texts, styles)
def test_markdown(text, style):
    page = from_markdown(render(saying(text, style, chart=True), "md"))
    assert structure(page) == structure(from_markdown(render(saying("word", style, chart=True), "md")))
    words = prose(text)
    assert page.h3.get_text() == page.td.get_text() == words
    assert style == "links" or page.ol.a.get_text() == words
    assert style == "newsletter" or page.blockquote.find_all("p")[-1].get_text() == words
    assert f"{words} [1]" in page.get_text()
    assert "[7]" not in page.get_text()
    for code in page.find_all("code"):
        code.replace_with(" ")
    assert not re.search(r"https://a|\bwww\.a|a@b\.", page.get_text())


def failed_draft(text):
    passage = Passage(Source(COURIER.url, text, text), text)
    sentence = DraftSentence(text, (passage,), "unsupported", text, end=len(text), closest=passage)
    return CheckedDraft((sentence,), gaps=(text,), draft=text, name=text)


@given(texts)
def test_a_checked_draft_as_html_and_as_lines(text):
    def page(text):
        return BeautifulSoup(render_check(failed_draft(f"a{text}"), "html"), "html.parser")

    assert structure(page(text)) == structure(page("word"))
    lines = render_check(failed_draft(text), "text").splitlines()
    assert len(lines) == 5 and "\x1b" not in "".join(lines)


@given(texts)
def test_markdown_of_checks_and_articles(text):
    def pages(text):
        source = Source(COURIER.url, text, text)
        checked = failed_draft(text)
        article = Article(source, " ".join(text.split()), byline=text)
        return [
            structure(from_markdown(md))
            for md in (render_check(checked, "md"), render_article(article, "md"))
        ]

    assert pages(text) == pages("word")


@given(texts, styles)
def test_html(text, style):
    page = BeautifulSoup(render(saying(text, style), "html"), "html.parser")
    assert structure(page) == structure(BeautifulSoup(render(saying("word", style), "html"), "html.parser"))
    assert page.h3.get_text() == prose(text)
    assert page.select_one(".cite-link").attrs.keys() == {"href", "target", "rel", "class", "title"}


@given(texts)
def test_atom_text_and_json(text):
    feed = ElementTree.fromstring(atom_feed([saying(text)], title=text, feed_id=text).encode())
    assert feed.findtext("{*}entry/{*}summary") == " · ".join([prose(text)] * 4)
    for format in ("text", "md", "json"):
        output = render(saying(text), format)
        assert printable(output) + "\n" == output
    assert json.loads(output)["stories"][0]["headline"] == text


@pytest.mark.parametrize(
    "text",
    [
        "AT&T's profit (up 3.5%) beat S&P forecasts - by $2bn!",
        "“We [the board] said no,” she wrote under #strike to @averil_port.",
        "2.5 million people, ~40% of them, got <5% more + a bonus.",
        "-3 degrees was the low at Amazon.com's depot: a record?",
    ],
)
def test_ordinary_prose_gets_no_backslashes(text):
    assert f"\n{text} [1]" in render(saying(text), "md")


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "data:text/html,x", "//a.example", " http://a.example"]
)
def test_only_web_and_file_addresses_become_links(url):
    story = Story("Title", (Sentence("Words.", (Passage(replace(COURIER, url=url), "Words."),)),))
    piece = edition(stories=(story,), ads=(), style="newsletter")
    assert not from_markdown(render(piece, "md")).a
    assert not BeautifulSoup(render(piece, "html"), "html.parser").a


@given(texts)
def test_an_address_cannot_break_out_of_its_link(text):
    def links(url):
        story = Story("Title", (), (replace(COURIER, url=url),))
        piece = edition(stories=(story,), ads=())
        pages = from_markdown(render(piece, "md")), BeautifulSoup(render(piece, "html"), "html.parser")
        return [[(a.get_text(), a["href"][:18]) for a in page.find_all("a")] for page in pages]

    assert links("https://a.example/" + text) == links("https://a.example/")


@given(texts)
def test_a_sponsor_s_words_are_shown_exactly(text):
    ad = Ad(f"See https://tides.example/a_b?c=1&copy=2 {printable(text).strip()}".strip(), sponsored=True)
    shown = from_markdown(render(edition(ads=(ad,)), "md")).blockquote.find_all("p")[-1]
    assert shown.get_text() == " ".join(ad.text.split())
    assert shown.a["href"] == "https://tides.example/a_b?c=1&copy=2"


@pytest.mark.parametrize("style", ["wire", "newsletter"])
def test_a_renderer_that_refuses_file_links_shows_no_markup(style):
    page = MarkdownIt().render(render(edition(style=style), "md"))
    assert "](" not in page
    assert ("<code>file:///notes/ferry.md</code>" in page) == (style == "wire")
