"""A page, feed entry or note is read as its reader sees it."""

from html import escape

import pytest

from newsroom.gather.parse import parse
from newsroom.language.figures import figures
from tests.news_server import article_page

FILLER = "The port authority said that talks with the dockers would resume on Friday at the town hall."
SEEN = [
    ("300<sup>2</sup>", "300²"),
    ('300<sup><a href="#note">2</a></sup>', "300"),
    ("300<sup>[2]</sup>", "300"),
    ("10<sup>6</sup>", "10⁶"),
    ("21<sup>st</sup>", "21st"),
    ("1<sup>1</sup>/<sub>2</sub>", "1¹/2"),
    ("<del>120</del> <ins>12</ins>", "12"),
    ("<s>120</s>12", "12"),
    ('<span style="text-decoration: line-through">120</span> 12', "12"),
    ('1<span style="DISPLAY:none">99</span>2', "12"),
    ('1<span style="font-size:0">99</span>2', "12"),
    ('1<span style="font-size:0.9em">2</span>', "12"),
    ("1<span hidden>99</span>2", "12"),
    ('1<span class="hidden">99</span>2', "12"),
    ("1<!-- 99 -->2", "12"),
]


def as_page(sentence, head=""):
    page = article_page("Dockers walk out", f"@@\n{FILLER}", head=head).replace("@@", sentence)
    return parse(page.encode(), "https://post.example/1").article.text


def as_entry(sentence):
    item = f"<item><title>T</title><description>{escape(sentence)}</description></item>"
    feed = f"<rss><channel>{item}</channel></rss>"
    return parse(feed.encode(), "https://post.example/feed").entries[0].content


def as_note(text, name="note.md", encoding="utf-8"):
    return parse(f"# Dockers walk out\n\n{text}\n".encode(encoding), f"file:///{name}").article.text


@pytest.mark.parametrize("read", [as_page, as_entry, as_note])
@pytest.mark.parametrize(("markup", "seen"), SEEN)
def test_raised_struck_and_hidden_text(read, markup, seen):
    sentence = "The union said that {} dockers walked out of the northern terminal on Monday."
    assert read(sentence.format(markup)).splitlines()[0] == sentence.format(seen)


def test_a_style_sheet_hides_text_but_not_the_whole_article():
    sheet = "<style>.old, #x {display: none} @media print {.new {display: none}}</style>"
    assert "99" not in as_page(
        'About <i class="old">99</i> <i class="new">12</i> dockers left the quay.', sheet
    )
    assert "12" in as_page('About <i class="new">12</i> dockers left the quay on Monday morning.', sheet)
    waiting = article_page("Dockers walk out", "\n".join(f"{FILLER} Part {n}." for n in range(4)))
    assert (
        FILLER
        in parse(
            waiting.replace("<article>", "<article hidden>").encode(), "https://p.example/1"
        ).article.text
    )


def test_a_raised_digit_is_a_power_of_ten_or_no_part_of_the_figure():
    assert [figure.value for figure in figures("10⁶ cells, 300² dockers")] == [1_000_000, 300]


def test_cells_do_not_run_together():
    assert as_entry("<table><tr><td>12</td><td>34</td></tr></table>") == "12 34"


@pytest.mark.parametrize(
    "aside",
    [
        "<!-- off the record\nThe mayor will resign.\n\nSo will his deputy.\n-->",
        "Talks go on. <!-- off the record\n\nThe mayor will resign. -->",
        "<!-- off the record\n\nThe mayor will resign.",
        "~~The mayor will\nresign.~~",
        "<div hidden>\n\nThe mayor will resign.\n\n</div>",
        "[//]: # (The mayor will resign.)",
        "%% The mayor will resign. %%",
    ],
)
def test_an_aside_in_a_note_is_not_read(aside):
    text = as_note(f"{FILLER}\n\n{aside}")
    assert text.startswith(FILLER)
    assert "resign" not in text and "deputy" not in text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("La grève à Sète a duré trois jours, a déclaré le préfet après la réunion.", "cp1252"),
        ("Stávka v přístavu skončila ve čtvrtek, řekl mluvčí odborů novinářům.", "cp1250"),
        ("Забастовка в порту закончилась в четверг, сообщил представитель профсоюза.", "cp1251"),
    ],
)
def test_legacy_encodings(text, encoding):
    assert as_note(text, "note.txt", encoding) == text
