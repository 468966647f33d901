import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from newsroom.gather import pdf as reader
from newsroom.gather.parse import parse
from newsroom.language.sentences import split_sentences
from newsroom.records import Lead
from tests.gather.conftest import STORY
from tests.gather.papers import line, lines, pdf, wrapped
from tests.news_server import Reply

PARAGRAPHS = STORY.splitlines()
HEADLINE = line("Dockers walk out over pay", 730, size=18)


def read(*pages, **about):
    return parse(pdf(*pages, **about), "file:///a.pdf").article


@pytest.mark.parametrize("seed", range(8))
def test_sentences_survive_lines_columns_and_pages(seed):
    dice = Random(seed)
    paragraphs = [
        " ".join(
            one.replace("The ", f"At berth {n} the ") for one in dice.sample(PARAGRAPHS, dice.randint(1, 3))
        )
        for n in range(25)
    ]
    columns = dice.choice([[72], [50, 320]])
    rows, depth = wrapped(paragraphs, dice.randint(60, 78) // len(columns)), dice.randint(20, 50)
    chunks = [
        lines(rows[at : at + depth], x=columns[at // depth % len(columns)])
        for at in range(0, len(rows), depth)
    ]
    pages = [
        line("Harbour Post weekly", 765)
        + line(f"Page {number} of 9", 30)
        + "".join(chunks[at : at + len(columns)])
        for number, at in enumerate(range(0, len(chunks), len(columns)), 1)
    ]
    article = read(HEADLINE + pages[0], *pages[1:])
    assert article.source.title == "Dockers walk out over pay"
    assert split_sentences(article.text) == split_sentences("\n".join(paragraphs))


def test_columns_that_are_drawn_across_are_read_down():
    left, right = (wrapped([one], 36)[:3] for one in PARAGRAPHS[:2])
    page = "".join(
        line(a, 700 - 12 * n) + line(b, 700 - 12 * n, x=330)
        for n, (a, b) in enumerate(zip(left, right, strict=True))
    )
    assert split_sentences(read(HEADLINE + page).text) == PARAGRAPHS[:2]


@pytest.mark.parametrize(
    ("start", "end", "whole"),
    [
        ("ware-", "houses", "warehouses"),
        ("negoti-", "ations", "negotiations"),
        ("well-", "paid", "well-paid"),
        ("night-", "shift", "night-shift"),
        ("re-", "sign", "re-sign"),
        ("re-", "covered", "re-covered"),
        ("re-", "creation", "re-creation"),
        ("co-", "op", "co-op"),
        ("re-", "covery", "recovery"),
        ("re-", "ported", "reported"),
        ("10-", "12", "10-12"),
        ("anti-", "Avalon", "anti-Avalon"),
        ("ship-", "and dock-owners", "ship- and dock-owners"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(start, end, whole):
    article = read(HEADLINE + lines([f"The union said that it would not accept the {start}", f"{end} plan."]))
    assert article.text == f"The union said that it would not accept the {whole} plan."


def test_a_footnote_neither_joins_a_figure_nor_parts_a_sentence():
    opening = "The port lost 12 million euros in 2025"
    first = line(opening, 100) + line("1", 104, x=72 + 6 * len(opening), size=6)
    first += line("and the harbour master blamed the", 88) + line("1 By its own accounts.", 66, size=7)
    stamp = line("DRAFT", 400, x=200, size=60, turn="0.7 0.7 -0.7 0.7")
    article = read(HEADLINE + stamp + first, lines(["Avalon dockers for it."]))
    assert f"{opening} and the harbour master blamed the Avalon dockers for it." in article.text.splitlines()
    assert "DRAFT" not in article.text


def test_smaller_type_within_a_paragraph_keeps_its_place():
    texts = wrapped([PARAGRAPHS[0]], 36)
    page = "".join(line(text, 700 - 12 * n, size=9 if n == 1 else 10) for n, text in enumerate(texts))
    assert read(HEADLINE + page).text == PARAGRAPHS[0]


def test_lists_and_tables_keep_their_lines():
    rows = [("Berth", "Ships", "Tonnes"), ("North", "12", "300"), ("South", "9", "120")]
    table = "".join(
        line(cell, 600 - 12 * n, x=x)
        for n, row in enumerate(rows)
        for cell, x in zip(row, (72, 200, 400), strict=True)
    )
    article = read(HEADLINE + lines([PARAGRAPHS[1][:70] + ":", "• night pay", "• new cranes"]) + table)
    assert article.text.splitlines()[1:] == [
        "night pay",
        "new cranes",
        "Berth: North; Ships: 12; Tonnes: 300",
        "Berth: South; Ships: 9; Tonnes: 120",
    ]


@pytest.mark.parametrize(
    ("opening", "about", "day"),
    [
        ("2 March 2026", {}, "2026-03-02"),
        ("Hamburg, 2. März 2026", {}, "2026-03-02"),
        ("Date: 2026-03-02", {}, "2026-03-02"),
        ("AVALON, March 2, 2026 — Dockers left.", {}, "2026-03-02"),
        ("On 9 May 2019, dockers last left.", {}, "2026-04-01"),
        ("Results to 31 March 2025", {}, "2026-04-01"),
        ("02/03/2026", {}, "2026-04-01"),
        ("Dockers left.", {"Creator": "Mozilla/5.0 Chrome/156"}, None),
    ],
)
def test_the_printed_date_comes_before_the_files(opening, about, day):
    page = HEADLINE + lines([opening, "", *wrapped(PARAGRAPHS)])
    published = read(page, CreationDate="D:20260401090000Z", **about).source.published
    assert (published and published.isoformat()) == day


@pytest.mark.parametrize(
    ("top", "title", "headline"),
    [
        (
            line("PRESS RELEASE", 760, size=24) + HEADLINE,
            "Microsoft Word - pr2.docx",
            "Dockers walk out over pay",
        ),
        (HEADLINE, "Template for letters", "Dockers walk out over pay"),
        ("", "A strike at the port", "A strike at the port"),
        ("", "pr.html", PARAGRAPHS[0]),
    ],
)
def test_the_headline(top, title, headline):
    assert read(top + lines(wrapped(PARAGRAPHS)), Title=title).source.title == headline


def test_a_press_release_is_quoted_without_its_dateline(cli):
    opening = f"FOR IMMEDIATE RELEASE. AVALON, March 2, 2026 — {' '.join(PARAGRAPHS)}"
    Path("a.pdf").write_bytes(pdf(HEADLINE + lines(wrapped([opening]))))
    printed = cli("write", "dockers", "--source", "a.pdf").out
    assert f"“{PARAGRAPHS[0]}" in printed
    assert "AVALON" not in printed


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"
REFUSED = {
    "such as a scan": pdf("0 0 500 700 re f", line("Scanned with ScanApp", 20)),
    "needs a password": pdf(HEADLINE, trailer=LOCK),
    "a damaged PDF": pdf(HEADLINE)[:200],
    "more than 300 pages": pdf(*[""] * 301),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_read_says_why(reason):
    assert reason in parse(REFUSED[reason], "file:///a.pdf").reason


def test_a_pdf_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", 0)
    assert "too much time" in parse(pdf(HEADLINE), "file:///a.pdf").reason


def test_a_pdf_on_the_web_is_read_typed_or_found(news, gather):
    body = pdf(HEADLINE + lines(wrapped(PARAGRAPHS)))
    url = news.route("/download", lambda _: Reply(body, headers={"Content-Type": "application/pdf"}))
    assert gather().sources([url]).articles[0].text == STORY
    assert gather().read([Lead(url)], want=1).articles[0].text == STORY


def test_a_feeds_date_comes_before_the_day_that_its_pdf_was_made(news, gather):
    body = pdf(HEADLINE + lines(wrapped(PARAGRAPHS)), CreationDate="D:20260227")
    url = news.route("/a.pdf", lambda _: Reply(body, content_type="application/pdf"))
    item = f"<title>Dockers walk out</title><link>{url}</link><pubDate>2026-03-02</pubDate>"
    Path("feed.rss").write_text(f"<rss><channel><title>Port</title><item>{item}</item></channel></rss>")
    gatherer = gather()
    (article,) = gatherer.read(gatherer.sources(["feed.rss"]).leads, want=1).articles
    assert (article.source.outlet, article.source.published.isoformat()) == ("Port", "2026-03-02")


def test_a_documents_limit_is_higher_than_a_pages(gather):
    body = pdf(HEADLINE + lines(wrapped(PARAGRAPHS)), "%" + "x" * 11 * 1024**2)
    Path("large.pdf").write_bytes(body)
    Path("huge.pdf").write_bytes(body * 5)
    gathered = gather().sources(["large.pdf", "huge.pdf"])
    assert (gathered.articles[0].text, gathered.skipped[0].reason) == (STORY, "larger than 50 MB")


def test_no_reader_of_documents_loads_for_a_page():
    code = "import sys, newsroom.gather.parse as p; p.parse(b'<p>Hi', 'a.html'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"docx", "pypdfium2", "newsroom.gather.pdf", "newsroom.gather.mail"} & set(loaded)
