"""A page gives its own article: all of it, and no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.gather.documents import Page
from newsroom.gather.parse import parse
from tests.gather.conftest import STORY

URL = "https://post.example/news/strike"
TITLE = "Dockers strike at the northern terminal"
OTHER_TITLE = "Orchestra cancels its winter tour of the islands"
OTHER = (
    "The island orchestra cancelled its winter tour after its conductor, Pia Sorrel, broke her wrist.\n"
    "Ticket holders will be refunded by the box office before the end of January, a spokesman said.\n"
    "Sorrel fell from the podium during a rehearsal of a symphony that she had commissioned herself.\n"
    "Her deputy is recording abroad, and no guest conductor could learn the score in time, he added.\n"
    "The tour would have taken sixty musicians to eleven village halls and a ruined abbey."
)
MORE = (
    "The dockers say that night pay at the terminal has not risen for six years.\n"
    "Their union will ballot crane drivers at two other ports about joining the strike."
)
BYLINE = '<div class="byline">By Jon Reed <time datetime="2025-02-01T08:00Z">1 February</time></div>'


def paragraphs(text):
    return "".join(f"<p>{line}</p>" for line in text.splitlines())


OWN = f"<h1>{TITLE}</h1>{paragraphs(STORY)}"
NEXT = paragraphs(OTHER)


def read(body, head="", title=TITLE):
    html = f'<html lang="en"><head><title>{title} | Post</title>{head}</head><body>{body}</body></html>'
    return parse(html.encode(), URL, media_type="text/html")


@pytest.mark.parametrize(
    "body",
    [
        f"<main><article>{OWN}</article><article><h1>{OTHER_TITLE}</h1>{NEXT}</article></main>",
        f"<main><article>{OWN}</article><article><h2>{OTHER_TITLE}</h2>{NEXT}</article></main>",
        f'<article>{OWN}</article><div><h2>{OTHER_TITLE}</h2><div class="article-body">{NEXT}</div></div>',
        f"<div>{OWN}</div><div><h2>{OTHER_TITLE}</h2>{BYLINE}{NEXT}</div>",
        f"<section>{OWN}</section><section><header><h1>{OTHER_TITLE}</h1></header>{NEXT}</section>",
        f"<article>{OWN}<article><h1>{OTHER_TITLE}</h1>{NEXT}</article></article>",
        f"<article>{OWN}<div><h2>{OTHER_TITLE}</h2>{BYLINE}{NEXT}</div></article>",
        f"<main>{OWN}<hr><h1>{OTHER_TITLE}</h1>{NEXT}</main>",
        f"<main>{OWN}<p>Next article</p><h2>{OTHER_TITLE}</h2>{NEXT}</main>",
        f'<main>{OWN}<div id="nextStory"><div class="article-body">{NEXT}</div></div></main>',
        f'<main>{OWN}<div data-url="/news/tour"><h2>{OTHER_TITLE}</h2>{NEXT}</div></main>',
        f'<div>{OWN}</div><div><div class="headline">{OTHER_TITLE}</div>{NEXT}</div>',
        f'<article>{OWN}</article><article><h2><a href="/tour">{OTHER_TITLE}</a></h2>{NEXT}</article>',
        f"<main><article><h1>{OTHER_TITLE}</h1>{NEXT}</article><article>{OWN}</article></main>",
        f"<article>{OWN}</article><article><h1>Tour cancelled</h1>{NEXT}</article>",
        f"<article>{OWN}</article><article><h2>Port bosses had warned of unrest</h2>{BYLINE}"
        f"{paragraphs(MORE)}</article>",
        f"<article>{OWN}</article>"
        + "".join(
            f"<article><h2>{title}</h2><p>By Jon Reed, 1 February 2025, 0{hour}:00</p>{NEXT}</article>"
            for hour, title in enumerate([OTHER_TITLE, "Abbey concerts move to the spring"])
        ),
    ],
    ids=range(17),
)
def test_the_next_article_is_not_read(body):
    source = (article := read(body).article).source
    assert (article.text, source.title, source.published) == (STORY, TITLE, None)


@pytest.mark.parametrize(
    "body",
    [
        f"<main><article>{OWN}</article><article>{paragraphs(MORE)}</article></main>",
        f"<article>{OWN}</article><article><h2>Why the pay talks broke down</h2>{paragraphs(MORE)}</article>",
        f"<section>{OWN}</section><section><h2>What the union does now</h2>{paragraphs(MORE)}</section>",
        f"<article>{OWN}<section><h1>Why the pay talks broke down</h1>{paragraphs(MORE)}</section></article>",
        f"<article>{OWN}<section><h2>Next</h2>{paragraphs(MORE)}</section></article>",
        f'<article><h1>{TITLE}</h1><section class="article-body">{paragraphs(STORY)}</section><hr>'
        f'<section class="article-body">{paragraphs(MORE)}</section></article>',
        f'<article><h1>{TITLE}</h1><div class="article-body">{paragraphs(STORY)}</div><hr>'
        f'<div class="article-body">{paragraphs(MORE)}</div></article>',
    ],
    ids=range(7),
)
def test_an_article_in_several_blocks_stays_whole(body):
    lines = read(body).article.text.splitlines()
    assert [line for line in lines if line.endswith(".")] == f"{STORY}\n{MORE}".splitlines()


def test_a_digest_keeps_its_unrelated_items():
    text = read(f"<article>{OWN}<section><h2>{OTHER_TITLE}</h2>{NEXT}</section></article>").article.text
    assert STORY in text and OTHER in text


def posts(tag, *days):
    texts = [*MORE.splitlines(), OTHER.splitlines()[0]]
    return "".join(
        f'<{tag}><time datetime="2025-03-{day:02}T09:00Z">09:00</time><h2>What we learnt on day {day}</h2>'
        f'<div class="author">By Jon Reed</div><p>{text}</p></{tag}>'
        for day, text in zip(days, texts, strict=False)
    )


@pytest.mark.parametrize("tag", ["article", "section", "div", "li"])
@pytest.mark.parametrize("layout", ["<article>{}{}</article>", "<main><article>{}</article>{}</main>"])
@pytest.mark.parametrize("days", [(9, 5, 2), (2, 5, 9)])
def test_a_live_blog_stays_whole_and_is_as_new_as_its_latest_post(tag, layout, days):
    head = '<meta property="article:published_time" content="2025-03-01T07:00Z">'
    article = read(layout.format(OWN, posts(tag, *days)), head).article
    assert all(line in article.text for line in [STORY, *MORE.splitlines(), OTHER.splitlines()[0]])
    assert article.source.published.isoformat() == "2025-03-09T09:00:00+00:00"


LEAD = "A court ordered the northern terminal to reopen on Tuesday, ending a walkout over night pay."


@pytest.mark.parametrize(
    "lead",
    [
        *(
            f'<div class="{name}"><p>{LEAD}</p></div>'
            for name in ["teaser-content", "article-meta", "top-bar", "share-text", "widget", "overlay", "x9"]
        ),
        f'<p class="Teaser">{LEAD}</p>',
        f'<p id="teaser">{LEAD}</p>',
        f'<span class="teaser">{LEAD}</span>',
        f'<aside class="standfirst">{LEAD}</aside>',
        f'<div class="promo-lead"><p>{LEAD}</p></div>',
        f'<div class="teaser"><img src="a.jpg"><p>{LEAD}</p></div>',
        f'<h2 class="dek">{LEAD[:-1]}</h2>',
    ],
    ids=range(14),
)
@pytest.mark.parametrize(
    "layout",
    ['<header>{}{}</header><div class="article-body">{}</div>', '{}<div class="article-body">{}{}</div>'],
)
def test_a_lead_is_read_whatever_its_class(lead, layout):
    body = layout.format(f"<h1>{TITLE}</h1>", lead, paragraphs(f"{STORY}\n{MORE}"))
    first, rest = read(f"<article>{body}</article>").article.text.split("\n", 1)
    assert (first.rstrip("."), rest) == (LEAD[:-1], f"{STORY}\n{MORE}")


@pytest.mark.parametrize(
    "box",
    [
        f'<div class="teaser"><h3><a href="/tour">{OTHER_TITLE}</a></h3><p>{LEAD}</p></div>',
        f'<div class="teaser"><a href="/tour">{LEAD}</a></div>',
        f'<div class="teaser"><a href="/tour">{OTHER_TITLE}</a><p>{LEAD}</p></div>',
        f"<figure><figcaption>{LEAD}</figcaption></figure>",
        f"<aside><p>{LEAD}</p></aside>",
    ],
    ids=range(5),
)
def test_a_teaser_or_a_caption_under_the_headline_is_no_lead(box):
    body = f'<article><h1>{TITLE}</h1>{box}<div class="article-body">{paragraphs(STORY)}</div></article>'
    assert read(body).article.text == STORY


NOTE = "Correction: An earlier version of this article said that 30 dockers walked out. It was 300."


@pytest.mark.parametrize(
    ("markup", "note"),
    [
        (f"<aside>{NOTE}</aside>", NOTE),
        (f"<footer><p><b>Correction:</b>{NOTE[11:]}</p></footer>", NOTE),
        (f'<div class="disclaimer"><em>{NOTE}</em></div>', NOTE),
        (f"<aside><h4>Correction</h4><p>{NOTE[12:]}</p></aside>", NOTE),
        (f"<h3>Correction</h3><p>{NOTE[12:]}</p>", NOTE),
        ('<div class="correction-bar">Six ships were at anchor on Monday, and not sixteen.</div>', None),
        ("<aside>This article was amended on 3 March 2025 to give the right number of ships.</aside>", None),
        ("<aside>This story has been retracted, as its sources could not be confirmed.</aside>", None),
        ("<aside>Update, 3 March, 10:15 a.m.: The talks have been put off until Friday.</aside>", None),
        ("<aside>Editor’s note: We have removed a quotation that we could not verify.</aside>", None),
        ("<aside>In einer früheren Version hieß es, 30 Arbeiter streikten. Es sind 300.</aside>", None),
        ("<aside>Rectificatif : les dockers étaient 300, et non 30.</aside>", None),
        ("<aside>【訂正】記事中の「30人」は「300人」の誤りでした。おわびして訂正します。</aside>", None),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("layout", ["<article>{}{}</article>", "<article>{}</article>{}"])
def test_a_correction_is_a_paragraph_of_the_article(markup, note, layout):
    body = f'<h1>{TITLE}</h1><div class="article-body">{paragraphs(STORY)}</div>'
    note = note or markup.partition(">")[2].rpartition("<")[0]
    assert read(layout.format(body, markup)).article.text == f"{STORY}\n{note}"


def test_a_retraction_over_the_text_stays_over_it():
    note = "Retraction: We have withdrawn this report, which rested on a forged letter."
    body = f'<aside>{note}</aside><h1>{TITLE}</h1><div class="article-body">{paragraphs(STORY)}</div>'
    assert read(f"<article>{body}</article>").article.text == f"{note}\n{STORY}"


@pytest.mark.parametrize(
    "markup",
    [
        f'<div class="comments"><p>{NOTE}</p></div>',
        f'<aside><a href="/other">{NOTE}</a></aside>',
        f'<div class="sidebar"><p>{NOTE}</p></div>',
        '<footer class="corrections">Please write to our editors if you have found an error.</footer>',
    ],
    ids=range(4),
)
def test_what_corrects_no_part_of_the_article_is_not_added_to_it(markup):
    assert read(f"<article>{OWN}</article>{markup}").article.text == STORY


PIECES = [OWN, NEXT, BYLINE, posts("div", 2, 3), NOTE, f"<h1>{OTHER_TITLE}</h1>", "<p>Anzeige</p>", "<br>"]
TAGS = [f"<{end}{tag}>" for tag in ("article", "section", "aside", "a", "li", "h2") for end in ("", "/")]


@given(st.lists(st.sampled_from([*PIECES, *TAGS, '<div class="next-up">']), max_size=12))
def test_any_arrangement_is_read_without_failing_or_repeating(pieces):
    found = read("".join(pieces))
    if isinstance(found, Page):
        lines = found.article.text.splitlines()
        assert len(lines) == len(set(lines))
    else:
        assert "could not be parsed" not in found.reason
