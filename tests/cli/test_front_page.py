"""The page as a reader gets it from the command line."""

import json
from datetime import UTC, datetime
from email.utils import format_datetime

import pytest

from tests import harbour
from tests.news_server import Reply
from tests.samples.weeks import COMPANY

TOPIC = "Kestrel Harbour"


@pytest.fixture
def company(news):
    for article in COMPANY.articles:
        news.publish(article.source.title, article.text, outlet=article.source.outlet)


def test_what_was_left_out_is_listed_apart_from_the_sources(cli, company):
    edition = cli("write", COMPANY.subject, "--stories", 1, "--format", "json").json
    assert {seen["kind"] for seen in edition["also"]} >= {"news", "preview"}
    assert {seen["url"] for seen in edition["also"]}.isdisjoint(one["url"] for one in edition["sources"])
    for format in ("md", "text", "html"):
        also = cli("show", "last", "--format", format).out.partition("Also seen")[2]
        assert all(seen["url"] in also for seen in edition["also"])
        assert "Preview" in also


def test_at_a_glance_links_each_story_to_its_lead_report(cli, company):
    edition = cli("write", COMPANY.subject, "--format", "json").json
    glance = cli("show", "last").out.split("\n## ")[1]
    for story in edition["stories"]:
        source = edition["sources"][story["sentences"][0]["citations"][0]["source"] - 1]
        assert f"- [{story['headline']}]({source['url']})" in glance


@pytest.mark.parametrize("style", ["wire", "bulletin", "newsletter", "links"])
@pytest.mark.parametrize("name", ["edition.md", "edition.txt"])
def test_every_style_passes_its_own_check(cli, company, style, name):
    assert cli("write", COMPANY.subject, "--stories", 2, "--style", style, "--no-ads", "-o", name).code == 0
    checked = cli("check", name, "--checker", "rules", "--format", "json")
    assert checked.code == 0
    assert sum(one["verdict"] == "supported" for one in checked.json["sentences"]) >= 2


def test_links_are_a_headline_a_sentence_and_an_address(cli, company):
    edition = cli("write", COMPANY.subject, "--style", "links", "--format", "json").json
    assert [len(story["sentences"]) for story in edition["stories"]] == [1, 1, 1]
    page = cli("show", "last", "--format", "text").out
    assert edition["sources"][0]["url"] in page.partition(edition["stories"][1]["headline"])[0]
    assert not any(label in page for label in ("At a glance", "Sources", "How this was made"))


def test_only_comment_is_no_edition_and_says_why(cli, news):
    column = COMPANY.articles[3]
    news.publish(column.source.title, column.text * 2, outlet="Bugle")
    result = cli("write", COMPANY.subject)
    assert (result.code, result.out) == (3, "")
    assert "only comment" in result.err


def test_the_editions_own_ad_follows_its_stories_through_a_cut(cli, company):
    cli("write", COMPANY.subject, "--review")
    cli("resume", "--drop", 1)
    edition = cli("show", "last", "--format", "json").json
    (ad,) = edition["ads"]
    assert ad["subject"] == edition["stories"][0]["headline"]
    assert ad["text"].startswith(edition["stories"][0]["sentences"][0]["text"])
    assert len(ad["text"]) <= 280
    assert "recall" not in ad["text"]


@pytest.mark.parametrize(("count", "runs"), [(300, True), (900, False)])
def test_a_models_post_is_checked_like_any_sentence(cli, news, model, count, runs):
    harbour.publish_all(news)
    lead = cli("write", TOPIC, "--format", "json").json["stories"][0]["sentences"][0]["citations"][0]
    post = lead["passage"].replace("300", str(count))
    model.script("edition_ad", json.dumps({"subject": "Kestrel Harbour stood still", "post": post}))
    (ad,) = cli("write", TOPIC, "--format", "json").json["ads"]
    assert (ad["text"] == post, ad["subject"] == "Kestrel Harbour stood still") == (runs, runs)


def test_a_list_of_feeds_with_no_topic_gives_a_front_page(cli, news, tmp_path):
    items = "".join(
        f"<item><title>{article.source.title}</title><guid isPermaLink='false'>{number}</guid>"
        f"<pubDate>{format_datetime(datetime.now(UTC))}</pubDate>"
        f"<content:encoded>{article.text}</content:encoded></item>"
        for number, article in enumerate(COMPANY.articles[4:6])
    )
    namespace = "xmlns:content='http://purl.org/rss/1.0/modules/content/'"
    news.route("/feed.xml", Reply(f"<rss {namespace}><channel><title>Herald</title>{items}</channel></rss>"))
    feeds = tmp_path / "feeds.opml"
    feeds.write_text(f"<opml><body><outline xmlUrl='{news.url}/feed.xml'/></body></opml>")
    page = cli("write", "--source", feeds).out
    assert page.startswith("# Front page\n")
    assert all(f"## {article.source.title}" in page for article in COMPANY.articles[4:6])
