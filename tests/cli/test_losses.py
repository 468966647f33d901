"""No source, edition or feed entry is lost."""

from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

import pytest

import newsroom
from tests import harbour
from tests.harbour import TOPIC
from tests.news_server import article_page

NOTE = f"# {harbour.HEADLINE}\n\n{harbour.STRIKE}"
ENTRIES = {
    "Dockers strike": harbour.STRIKE,
    "Museum reopens": harbour.MUSEUM,
    "Crane inquiry opens": harbour.REGULATOR,
}


@pytest.mark.parametrize(
    "command",
    [
        ("write", TOPIC, "--source", "notes/m.md"),
        ("write", TOPIC, "--source", "notes"),
        ("write", TOPIC, "--source", "link.md"),
        ("ask", "Who struck?", "--source", "notes"),
        ("read", "notes/m.md"),
        ("check", "notes/m.md", "--source", "other.md"),
    ],
)
def test_output_never_replaces_what_is_read(cli, command):
    Path("notes").mkdir()
    for name in ("notes/m.md", "other.md"):
        Path(name).write_text(NOTE)
    Path("link.md").symlink_to("notes/m.md")
    result = cli(*command, "-o", "notes/m.md")
    assert (result.code, Path("notes/m.md").read_text()) == (2, NOTE)
    assert "would replace a file that this run reads" in result.err


def test_nor_does_saving_an_edition_later(cli):
    Path("m.md").write_text(NOTE)
    with pytest.raises(newsroom.UsageError):
        newsroom.write(TOPIC, sources="m.md").save("m.md")
    assert (cli("show", "-o", "m.md").code, Path("m.md").read_text()) == (2, NOTE)


def test_a_dated_path_keeps_every_edition_once(cli, news):
    harbour.publish_all(news)
    for topic in ("dockers", "museum"):
        cli("write", topic, "-o", "out/{date}.md")
    cli("show", "last", "-o", "out/{date}.md")
    assert sorted(path.read_text().splitlines()[0] for path in Path("out").iterdir()) == [
        "# Dockers",
        "# Museum",
    ]


@pytest.mark.parametrize(
    ("link", "text_in_feed"),
    [
        *((link, True) for link in ("", "/", "/show", "/show#{number}", "/show#same")),
        ("/show#{number}", False),
    ],
)
def test_entries_without_a_page_of_their_own_are_each_a_story(cli, news, link, text_in_feed):
    news.route(
        "/show",
        article_page("All episodes", "\n".join(f"{title}\n{text}" for title, text in ENTRIES.items())),
    )
    items = "".join(
        f"<item><title>{title}</title><pubDate>{format_datetime(datetime.now(UTC))}</pubDate>"
        f"<description>{text * text_in_feed}</description>"
        + f"<link>{news.url}{link.format(number=number)}</link>" * bool(link)
        + "</item>"
        for number, (title, text) in enumerate(ENTRIES.items())
    )
    feed = news.route("/shows.xml", f"<rss><channel><title>Talk</title>{items}</channel></rss>")
    stories = cli("write", "these", "--source", feed, "--format", "json").json["stories"]
    assert {story["headline"] for story in stories} == set(ENTRIES)
    assert all(s["text"] in ENTRIES[story["headline"]] for story in stories for s in story["sentences"])


def test_a_folder_too_deep_is_refused(cli):
    Path(*["d"] * 120).mkdir(parents=True)
    result = cli("write", TOPIC, "--source", "d")
    assert result.code == 1 and "more than 100 levels deep" in result.err
