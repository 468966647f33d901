import json
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import feedparser
import pytest

from newsroom.errors import UsageError
from newsroom.publish.atom import atom_feed
from newsroom.publish.formats import process_notes, render, render_article, render_check
from newsroom.records import (
    Ad,
    Article,
    CheckedDraft,
    CheckReport,
    DraftSentence,
    Earlier,
    Passage,
    Published,
    Sentence,
    Story,
    Window,
)
from tests.publish.samples import (
    BRIEFS,
    BUGLE,
    COURIER,
    FERRY,
    GAZETTE,
    LEDGER,
    NOW,
    OPENING,
    SHIPS,
    SIGNAL,
    SPONSOR,
    STRIKE,
    WALKOUT,
    edition,
)

READABLE = ["md", "text", "html"]


def in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)


@pytest.mark.parametrize("format", READABLE)
def test_every_format_tells_the_same_things_in_the_same_order(format):
    assert in_order(
        render(edition(), format),
        "10 March 2031, 07:30 UTC · Covering 3 March to 10 March 2031",
        "At a glance",
        "9 March 2031 · 2 independent outlets",
        "led about 300 dockers",
        "Told in excerpts",
        "Earlier in this story",
        "Advertisement",
        "Sources",
        "2 of 9 pages could not be read.",
        "Written by the model compatible:quill.",
        "Sentences mended: 1. Sentences cut: 2.",
    )


@pytest.mark.parametrize("style", ["wire", "bulletin", "newsletter", "links"])
@pytest.mark.parametrize("format", READABLE)
def test_the_opening_comes_first_and_the_briefs_follow_the_stories(format, style):
    page = render(edition(opening=OPENING, briefs=BRIEFS, style=style), format)
    assert in_order(
        page, "A strike left 14", "led about 300", "In brief", "Two electric tugs", "Lighthouse reopens"
    )
    assert BUGLE.url in page and SIGNAL.url in page and "At a glance" not in page


def test_sources_are_numbered_in_the_order_printed():
    paper = edition(opening=OPENING, briefs=BRIEFS)
    assert paper.sources == (LEDGER, COURIER, GAZETTE, BUGLE, SIGNAL)
    assert "\nA strike left 14 ships waiting this week. [1]\n" in render(paper, "md")
    assert (
        "- Two electric tugs are on order. [4]\n"
        f"- [Lighthouse reopens]({SIGNAL.url}) — Signal, 10 March 2031\n"
    ) in render(paper, "md")
    assert "- Lighthouse reopens [5] — Signal, 10 March 2031\n" in render(paper, "text")
    data = json.loads(render(paper, "json"))
    assert data["opening"][0]["citations"] == [{"source": 1, "passage": SHIPS.text}]
    assert [(brief["sources"], len(brief["sentences"])) for brief in data["briefs"]] == [([4], 1), ([5], 0)]


@pytest.mark.parametrize("style", ["wire", "newsletter"])
def test_an_edition_of_briefs_alone_stands_under_its_topic(style):
    paper = edition(stories=(), briefs=BRIEFS, headline=BRIEFS[0].headline, style=style)
    page = render(paper, "md")
    assert in_order(page, "# Port Averil", "## In brief", "Advertisement", "## Sources")
    assert "Nothing was found" not in page
    (entry,) = feedparser.parse(atom_feed([paper], title="Port", feed_id="port")).entries
    assert entry.summary == "Port orders tugs · Lighthouse reopens"


def test_a_story_ends_on_other_headlines_and_one_timeline_of_reports_and_editions():
    told = Earlier("e1", NOW - timedelta(days=5), "Union sets a deadline")
    retold = Earlier("e2", NOW - timedelta(days=1), "Talks fail")
    talks = replace(BUGLE, title="Talks fail", published=Published(NOW - timedelta(days=2)))
    ballot = replace(SIGNAL, title="Dockers vote", published=Published(NOW - timedelta(days=6)))
    story = replace(
        STRIKE, before=(told,), follows=retold, background=(ballot, talks), other_headlines=(LEDGER,)
    )
    paper = edition(stories=(story,))
    assert (
        "Other headlines\n\n- Coastal Wire via Harbour Ledger: Strike strands 14 ships [2]\n\n"
        f"Earlier in this story\n\n- 4 March: Dockers vote — Signal\n  {SIGNAL.url}\n"
        f"- 5 March: Union sets a deadline\n- 8 March: Talks fail — Bay Bugle\n  {BUGLE.url}\n\n"
    ) in render(paper, "text")
    assert f"- 8 March: [Talks fail]({BUGLE.url}) — Bay Bugle\n" in render(paper, "md")
    assert in_order(render(paper, "html"), 'class="intro"', "Other headlines", "4 March", SIGNAL.url)
    (data,) = json.loads(render(paper, "json"))["stories"]
    assert [step["url"] for step in data["background"]] == [SIGNAL.url, BUGLE.url]
    assert [other["title"] for other in data["other_headlines"]] == [LEDGER.title]
    assert "Talks fail" not in render(replace(paper, style="links"), "md")


def test_the_closing_note_counts_the_opening_and_the_briefs():
    unjudged = (replace(OPENING[0], verdict="no_mismatch"),)
    page = render(edition(stories=(FERRY,), opening=unjudged, briefs=(Story("Ships", unjudged),)), "md")
    assert "Written by the model" in page and "was not checked: 2." in page


def test_the_topic_stands_above_the_top_headline_which_is_printed_once():
    text = render(edition(), "md")
    assert text.startswith("# Port Averil\n")
    assert text.count(f"# {STRIKE.headline}") == 1
    assert render(edition(topic=STRIKE.headline), "md").startswith("# News report\n")
    assert render(edition(topic=""), "md").startswith("# Front page\n")


def test_sentences_cite_numbered_sources_and_reprints_are_credited():
    text = render(edition(), "text")
    assert "on Sunday. [1] The stoppage follows days of delays. [1][2]\n\nThe queue" in text
    assert (
        f"[2] Strike strands 14 ships — Coastal Wire via Harbour Ledger, 8 March 2031\n    {LEDGER.url}"
        in text
    )


def test_excerpts_of_one_source_share_an_attribution_that_comes_first():
    story = replace(FERRY, sentences=(*FERRY.sentences, Sentence(WALKOUT.text, (WALKOUT,), excerpt=True)))
    text = render(edition(stories=(story,), writer="builtin"), "text")
    assert (
        "Island Gazette, undated: “Fares will rise by 6% today, which the operator called ‘unavoidable’. "
        "… Season passes keep their price until June.” [1]\n\nAveril Courier, 9 March 2031: “About 300"
    ) in text
    assert "Excerpts from the sources" in text
    assert "Compiled without a model" in text


def test_the_period_is_that_of_the_sources_when_they_fall_outside_the_window():
    old = replace(COURIER, published=Published(datetime(2029, 5, 1, tzinfo=UTC), exact=False))
    story = Story("Old news", (Sentence("It happened.", (Passage(old, "It happened."),)),), (LEDGER,))
    assert "Covering 1 May 2029 to 8 March 2031" in render(edition(stories=(story,)), "text")
    assert "Covering 8 March to 9 March 2031" in render(edition(window=Window(None, NOW)), "text")
    assert "Covering" not in render(edition(stories=(FERRY,)), "text")


def test_it_says_when_only_the_rules_saw_a_sentence():
    story = replace(STRIKE, sentences=tuple(replace(s, verdict="no_mismatch") for s in STRIKE.sentences))
    text = render(edition(stories=(story,), checks=CheckReport()), "text")
    assert "only the rules saw, whose meaning was not checked: 3." in text
    assert "judge" not in text
    assert "only the rules" not in render(edition(), "text")


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize("style", ["wire", "newsletter"])
def test_an_unfinished_edition_says_so(format, style):
    assert "Partial edition" in render(edition(status="partial", style=style), format)
    assert "Draft" in render(edition(status="draft", style=style), format)


def test_a_briefing_names_each_section_once():
    stories = tuple(replace(STRIKE, section=name) for name in ("ports", "ports", "iPhone"))
    lines = render(edition(kind="briefing", headline="Morning", stories=stories), "md").splitlines()
    story = f"### {STRIKE.headline}"
    assert [line for line in lines if line.startswith("#")][:7] == [
        "# Morning", "## At a glance", "## Ports", story, story, "## iPhone", story,
    ]  # fmt: skip


@pytest.mark.parametrize("headline", ["", "Why the strike?"])
def test_an_answer_is_the_question_and_the_cited_reply(headline):
    stories = (replace(STRIKE, headline=headline),)
    text = render(edition(kind="answer", headline="Why the strike?", stories=stories), "md")
    assert text.startswith("# Why the strike?\n\n*10 March 2031, 07:30 UTC*\n\nA dispute")


def test_a_feature_has_sections_without_outlet_counts():
    text = render(edition(kind="feature", headline="The long night"), "md")
    assert text.startswith("# The long night\n")
    assert "outlet" not in text


def test_the_wire_lists_each_story_s_articles_and_writes_nothing():
    wire = edition(kind="wire", stories=(replace(STRIKE, sentences=()),), ads=())
    text = render(wire, "text")
    assert in_order(text, STRIKE.headline, "2 independent outlets", COURIER.url, LEDGER.url)
    assert "Written" not in text
    (story,) = json.loads(render(wire, "json"))["stories"]
    assert story["sources"] == [1, 2]
    assert "sentences" not in story


def test_styles():
    assert "on Sunday. [1]\n- The stoppage" in render(edition(style="bulletin"), "md")
    assert render(edition(style="house/voice.md"), "md") == render(edition(), "md")


def test_a_newsletter_is_ready_to_paste():
    newsletter = edition(style="newsletter", ads=(Ad("Read us daily."), SPONSOR))
    text = render(newsletter, "md")
    assert in_order(text, f"[[1]]({COURIER.url})", "The queue", "SEA_20", "## Ferry fares")
    for left_out in ("Read us daily", "newsroom show", *process_notes(newsletter)):
        assert left_out not in text
    assert {"2 of 9 pages could not be read.", "Sentences cut: 2."} < set(process_notes(newsletter))


@pytest.mark.parametrize("format", ["md", "text"])
def test_a_sponsor_s_link_code_and_price_survive(format):
    text = render(edition(), format)
    assert all(piece in text for piece in ("$4.99", "SEA_20", "https://tides.example/buy?a=1&b_c=2"))


def test_json_keeps_its_contract():
    data = json.loads(render(edition(), "json"))
    assert data.keys() >= {"id", "status", "topic", "writer", "stories", "sources", "ads", "gaps", "usage"}
    assert data["stories"][0]["sentences"][1]["citations"] == [
        {"source": 2, "passage": SHIPS.text},
        {"source": 1, "passage": WALKOUT.text},
    ]
    assert [(source["id"], source["url"], source["published"]) for source in data["sources"]] == [
        (1, COURIER.url, "2031-03-09T07:30:00+00:00"),
        (2, LEDGER.url, "2031-03-08"),
        (3, GAZETTE.url, None),
    ]
    assert data["stories"][1]["follows"]["edition"] == "a1b2c3"
    assert data["period"] == {"start": "2031-03-03", "end": "2031-03-10"}


CHECKED = CheckedDraft(
    (
        DraftSentence(
            "About 3,000 dockers left.",
            (WALKOUT,),
            "unsupported",
            "3,000 is not in the passage",
            closest=WALKOUT,
        ),
        DraftSentence("Ships queued.", (SHIPS,), start=1, end=1),
        DraftSentence("Nobody knows.", (), "unsupported", "no source bears on it", start=2, end=2),
    ),
    draft="  ",
)


@pytest.mark.parametrize("format", READABLE)
def test_a_check_shows_verdict_reason_and_evidence(format):
    report = render_check(CHECKED, format)
    assert "3 sentences: 2 unsupported, 1 no mismatch" in report
    assert "About 3,000 dockers left." in report
    assert in_order(report, "3,000 is not in the passage", WALKOUT.text, "no source bears on it")


def test_a_check_as_json():
    data = json.loads(render_check(CHECKED, "json"))
    assert data["passed"] is False
    assert data["summary"] == {"supported": 0, "unsupported": 2, "no_mismatch": 1, "not_a_claim": 0}
    assert data["sources"][data["sentences"][1]["citations"][0]["source"] - 1]["url"] == LEDGER.url


def test_an_article_is_one_line_of_json_or_its_paragraphs():
    article = Article(LEDGER, "First.\nSecond\u2028part.", byline="Ona Reyes")
    (line,) = render_article(article, "json").splitlines()
    expected = {"url": LEDGER.url, "title": LEDGER.title, "published": "2031-03-08", "text": article.text}
    assert json.loads(line).items() >= expected.items()
    assert in_order(render_article(article, "md"), LEDGER.title, "Ona Reyes", LEDGER.url, "First.\n\nSecond")


def test_an_unknown_format_is_named():
    with pytest.raises(UsageError, match="pdf"):
        render(edition(), "pdf")


def test_a_feed_has_stable_entries_newest_first():
    earlier = edition(id="older", window=Window(None, NOW.replace(day=1)))
    xml = atom_feed([earlier, edition()], title="Ports & ferries", feed_id="morning harbour")
    feed = feedparser.parse(xml)
    assert (feed.bozo, feed.version, feed.feed.title) == (False, "atom10", "Ports & ferries")
    assert [entry.updated[:10] for entry in feed.entries] == ["2031-03-10", "2031-03-01"]
    assert "led about 300 dockers" in feed.entries[0].content[0].value
    alone = feedparser.parse(atom_feed([earlier], title="Other", feed_id="other"))
    assert alone.entries[0].id == feed.entries[1].id != feed.entries[0].id
    assert not feedparser.parse(atom_feed([], title="Empty", feed_id="urn:x:y")).bozo


@pytest.mark.parametrize("title", ["", "The Morning Tide"])
def test_an_entrys_title_gives_the_headline_once(title):
    feed = feedparser.parse(
        atom_feed([edition(kind="briefing", title=title)], title="Ports", feed_id="ports")
    )
    assert feed.entries[0].title == edition().headline


def test_nothing_heavy_is_loaded_without_a_chart_to_draw():
    code = (
        "import sys; from newsroom.publish.files import render; from tests.publish.samples import edition;"
        "[render(edition(), format) for format in ('md', 'text', 'json', 'html')];"
        "print(sorted({'matplotlib', 'numpy', 'rich'} & set(sys.modules)))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "[]\n"
