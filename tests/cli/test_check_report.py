"""`check` as its writer meets it."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import newsroom
from newsroom.checking import source_index
from newsroom.records import Earlier, Source, Story

ARTICLES = Path(__file__).parents[2] / "examples/articles"
TRUE = "Several grocers ran out of fresh fruit last week."
FALSE = "The wall will shield about 2,900 homes."
DRAFT = f"""---
title: Notes
---
{TRUE} I think that is a
shame. {FALSE}

- Was it <script>alert(1)</script>worth it?
- The ferry sank in a storm.
"""


@pytest.fixture
def check(cli):
    def run(*options, draft=DRAFT):
        Path("post.md").write_bytes(b"\xef\xbb\xbf" + draft.replace("\n", "\r\n").encode())
        return cli("check", "post.md", "--source", ARTICLES, "--checker", "rules", *options)

    return run


def test_failures_come_first_and_what_passed_is_a_count(check):
    result = check()
    assert result.code == 4
    assert "5 sentences: 2 unsupported, 1 supported, 2 not a claim." in result.out
    assert re.search(rf"(?s)Line 5, UNSUPPORTED.*{FALSE}.*Contradicted by: .*1,900 homes.*Line 8", result.out)
    assert "grocers" not in result.out
    everything = check("--all").out
    assert everything.index("ferry") < everything.index(TRUE)


def test_text_is_for_editors_and_python_gives_the_same(check):
    text = check("--format", "text").out
    assert re.findall(r"(?m)^(\S+):(\d+): (\w+): ", text) == [
        ("post.md", "5", "unsupported"),
        ("post.md", "8", "unsupported"),
    ]
    result = newsroom.check(DRAFT, name="post.md", sources=ARTICLES, checker="rules")
    assert result.text() == text
    assert result.text(all=True) == check("--format", "text", "--all").out
    assert [(one.line, one.column, one.contradicted) for one in result.unsupported] == [
        (5, 8, True),
        (8, 3, False),
    ]


def test_json_lists_every_sentence_in_the_drafts_order(check):
    data = check("--format", "json").json
    assert [(one["line"], one["verdict"]) for one in data["sentences"]] == [
        (4, "supported"),
        (4, "not_a_claim"),
        (5, "unsupported"),
        (7, "not_a_claim"),
        (8, "unsupported"),
    ]
    assert data["summary"] == {"supported": 1, "unsupported": 2, "no_mismatch": 0, "not_a_claim": 2}
    assert data["sentences"][2]["closest"] in data["sentences"][2]["citations"]


def test_html_is_the_draft_marked_with_signs(check):
    page = BeautifulSoup(check("--format", "html").out, "html.parser")
    assert not page.script
    marks = page.select(".lines mark")
    assert [mark.get_text() for mark in marks] == [
        f"✓{TRUE}",
        "○I think that is a\nshame.",
        f"✗{FALSE}",
        "○Was it <script>alert(1)</script>worth it?",
        "✗The ferry sank in a storm.",
    ]
    assert [link["href"] for link in page.select(".glance a")] == [f"#{marks[n]['id']}" for n in (2, 4)]
    assert "title: Notes" in page.select_one(".lines").get_text()


def test_with_no_judge_the_sentences_that_need_one_are_listed(cli, monkeypatch):
    monkeypatch.setattr("newsroom.checking.checker.Checker._local_stands_in", lambda self: False)
    text = newsroom.check(f"{TRUE}\n\nSome grocers ran short of fresh fruit.", sources=ARTICLES).text()
    assert re.findall(r"(?m)^draft:(\d+): ([\w ]+):", text) == [("3", "no mismatch")]


@pytest.mark.parametrize(
    ("draft", "contradicted"),
    [
        ("Construction is due to begin in June.", True),
        ("Councillors did not vote 19 to 4 for the plan.", True),
        ("Harbour master Tomas Lindgren said crews would work around the clock for 30 days.", True),
        ("The dockers ate 400 pies.", False),
        ("The wall will shield about 1,900 homes and 12 schools.", False),
    ],
)
def test_a_passage_is_said_to_contradict_only_if_it_does(draft, contradicted):
    (sentence,) = newsroom.check(draft, sources=ARTICLES, checker="rules").sentences
    assert sentence.contradicted == contradicted


def test_large_sources_give_the_same_verdicts(check, monkeypatch):
    draft = f"{DRAFT}\nMarta Okonedo's union won 11 percent, and the container fee will rise by $6."

    def verdicts():
        sentences = check("--format", "json", draft=draft).json["sentences"]
        return [(one["verdict"], one["reason"], one["contradicted"]) for one in sentences]

    whole = verdicts()
    monkeypatch.setattr(source_index, "INDEXED_WHOLE", 10)
    assert verdicts() == whole


@pytest.mark.parametrize("style", ["wire", "bulletin", "newsletter", "links"])
@pytest.mark.parametrize("only_briefs", [False, True])
def test_our_own_editions_are_supported_in_every_form(style, only_briefs):
    edition = newsroom.write("Port Avalon", sources=ARTICLES, style=style, model="builtin")
    first, *rest = edition.stories
    unread = Source("https://signal.example/light", "Lighthouse gets 77 lamps", "Signal", read=False)
    update = replace(
        first,
        follows=Earlier("e1", edition.window.end, "Dockers walk out"),
        background=(replace(unread, published=first.published),),
        other_headlines=(unread,),
    )
    briefs = (Story(unread.title, (), (unread,)), replace(first, sentences=first.sentences[:1]))
    edition = replace(
        edition,
        title="Our harbour briefing for week 12",
        opening=() if only_briefs else rest[0].sentences[:1],
        stories=() if only_briefs else (update, *rest),
        briefs=briefs,
    )
    for language in ("en", "de", "fr", "ru", "ar", "ja"):
        printed = replace(edition, language=language)
        for name, text in (("news.md", printed.markdown()), ("news.txt", printed.text())):
            result = newsroom.check(text, name=name, sources=ARTICLES, checker="rules")
            assert [one.text for one in result.sentences if one.verdict != "supported"] == []
    forged = edition.text().replace("nine-day", "90-day")
    assert not newsroom.check(forged, name="news.txt", sources=ARTICLES, checker="rules").passed


def test_a_stylesheets_comment_is_no_claim():
    page = "<style>/* Colours follow the text, so they suit any page.\nThey need no more care. */</style>"
    result = newsroom.check(
        f"{page}<p>Dockers voted to end a strike.</p>", name="a.html", sources=ARTICLES, checker="rules"
    )
    assert [one.text for one in result.sentences] == ["Dockers voted to end a strike."]
