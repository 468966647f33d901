"""`newsroom brief` through the real graph, against loopback servers."""

import json
import threading
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from newsroom.briefings.calls import brief
from newsroom.errors import OutputError
from tests.briefings.scene import MUSEUM, SILENCE, STRIKE, archive
from tests.news_server import Reply


def days_on(days):
    return datetime.now(UTC) - timedelta(days=40 - days)


def headlines(edition):
    return [story.headline for story in edition.stories]


def test_it_tells_each_story_once(cli, news, configure):
    configure()
    news.publish(*STRIKE)
    first = cli("brief", "morning")
    assert (first.code, first.err) == (0, "")
    assert "300 dockers" in first.out
    assert cli("brief", "morning") == SILENCE
    news.publish("Walkout halts Port Selwyn", STRIKE[1], outlet="Coast Courier")
    assert cli("brief", "morning") == SILENCE
    news.publish(*MUSEUM)
    second = cli("brief", "morning").out
    assert "whaling journal" in second
    assert "dockers" not in second


def test_one_changed_figure_is_an_update_that_points_back(news, configure):
    configure()
    news.publish(*STRIKE)
    first = brief("morning")
    news.publish(STRIKE[0], STRIKE[1].replace("About 300", "About 900"), outlet="Coast Courier")
    (update,) = brief("morning").stories
    assert update.follows.edition == first.id
    assert ["900 dockers" in sentence.text for sentence in update.sentences] == [True]


def test_a_story_passed_over_for_space_does_not_trickle_out(news, configure):
    configure(stories=1)
    news.publish(*STRIKE)
    news.publish(*MUSEUM)
    assert len(brief("morning").stories) == 1
    assert brief("morning") is None


def test_a_dry_run_sends_and_remembers_nothing(cli, news, configure, webhook):
    config = configure(deliver=webhook.url, output="out.md")
    news.publish(*STRIKE)
    assert "300 dockers" in cli("brief", "morning", "--dry-run").out
    assert (webhook.posts, archive().history(), archive().unfinished()) == ([], [], [])
    assert not config.with_name("out.md").exists()
    assert cli("brief", "morning") == SILENCE
    assert len(webhook.posts) == 1


def test_a_retry_goes_only_where_it_is_owed(cli, news, configure, webhook, mailbox):
    configure(deliver=[mailbox.url, webhook.url])
    news.publish(*STRIKE)
    mailbox.refusing = True
    failed = cli("brief", "morning")
    assert failed.code == 1
    assert "E-Mail (address 1)" in failed.err
    news.publish(*MUSEUM)
    assert cli("brief", "morning").code == 1
    assert (len(webhook.posts), mailbox.messages) == (2, [])
    mailbox.refusing = False
    assert cli("brief", "morning") == cli("brief", "morning") == SILENCE
    assert len(webhook.posts) == 2
    assert [message["Subject"] for message in mailbox.messages] == [
        f"morning: {s[0]}" for s in (STRIKE, MUSEUM)
    ]


def test_a_retry_starts_after_the_last_part_that_arrived(cli, news, configure, webhook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 400)
    configure(deliver=webhook.url)
    news.publish(*STRIKE)
    webhook.accepting = 1
    assert cli("brief", "morning").code == 1
    webhook.accepting = 99
    assert cli("brief", "morning") == SILENCE
    count = len(webhook.posts)
    assert count > 1
    assert [post["title"].split()[0] for post in webhook.posts] == [
        f"({n + 1}/{count})" for n in range(count)
    ]


def test_a_mended_address_gets_what_the_old_one_was_owed(cli, news, configure, webhook):
    configure(deliver=webhook.url + "-mistyped")
    news.publish(*STRIKE)
    assert cli("brief", "morning").code == 1
    configure(deliver=webhook.url)
    assert cli("brief", "morning") == SILENCE
    assert len(webhook.posts) == len(archive().history()) == 1


def test_an_edition_that_never_reached_anyone_is_given_up_and_told_again(news, configure, webhook):
    configure(deliver=webhook.url)
    news.publish(*STRIKE, published=days_on(0))
    webhook.accepting = 0
    events = []
    for day in (1, 16):
        with pytest.raises(OutputError):
            brief("morning", now=days_on(day), on_event=events.append)
    assert any("Gave up sending 1 old edition" in event.text for event in events)
    webhook.accepting = 99
    brief("morning", now=days_on(17))
    assert [STRIKE[0] in post["title"] for post in webhook.posts] == [True]


def test_nothing_is_lost_to_missed_runs_or_late_indexing(news, configure):
    configure(since="24h")
    news.publish(*STRIKE, published=days_on(0.5))
    assert headlines(brief("morning", now=days_on(1))) == [STRIKE[0]]
    news.publish(*MUSEUM, published=days_on(0.7))
    assert headlines(brief("morning", now=days_on(20))) == [MUSEUM[0]]


def test_nothing_is_lost_to_a_failed_fetch(news, configure):
    configure()
    news.publish(*STRIKE)
    url = news.publish(*MUSEUM, outlet="Coast Courier")
    page = news._routes["/news/2"]
    news.route(url, Reply("Sorry", 500))
    assert headlines(brief("morning")) == [STRIKE[0]]
    news.route(url, page)
    assert headlines(brief("morning")) == [MUSEUM[0]]


def test_a_failure_is_told_once_and_keeps_its_secrets(cli, news, configure, webhook, home):
    feed = f"{news.url}/gone.xml?token=hunter2".replace("://", "://ann:hunter2@")
    configure(sources=feed, search=False, deliver=webhook.url, output="latest.md")
    results = [cli("brief", "morning", "--verbose") for _ in range(2)]
    assert [(result.code, result.out) for result in results] == [(1, "")] * 2
    (notice,) = webhook.posts
    assert (notice["type"], "gone.xml" in notice["message"]) == ("failure", False)
    assert "gone.xml" in results[0].err
    stored = repr(archive().run("last")).encode() + b"".join(
        f.read_bytes() for f in home.glob("data/**/*.db")
    )
    for secret in ("hunter2", "s3cret"):
        assert secret not in repr((results, notice))
        assert secret.encode() not in stored


def test_one_dead_feed_is_only_a_warning(cli, news, configure):
    configure(sources=[f"{news.url}/gone.xml", news.feed_url], search=False)
    news.publish(*STRIKE)
    result = cli("brief", "morning")
    assert (result.code, "300 dockers" in result.out, "gone.xml" in result.err) == (0, True, True)
    assert news.searches == []


def test_the_all_clear_is_sent_only_if_asked_for(cli, configure, webhook):
    configure(deliver=webhook.url)
    assert cli("brief", "morning") == SILENCE
    assert webhook.posts == []
    configure(deliver=webhook.url, all_clear=True)
    assert cli("brief", "morning") == SILENCE
    assert ["nothing new" in post["message"] for post in webhook.posts] == [True]


def test_dated_files_are_never_replaced_and_the_feed_has_every_edition(news, configure):
    folder = configure(output=["out/{name}-{year}.html", "latest.json"], atom="out/feed.xml").parent
    for story in (STRIKE, MUSEUM):
        news.publish(*story)
        last = brief("morning")
    second, first = sorted(folder.glob("out/morning-*.html"))
    assert second.stem == f"{first.stem}-2"
    assert ("dockers" in first.read_text(), "whaling" in second.read_text()) == (True, True)
    assert json.loads((folder / "latest.json").read_text())["id"] == last.id
    assert len(ElementTree.parse(folder / "out/feed.xml").findall("{*}entry")) == 2


def test_a_briefing_with_nowhere_to_go_fails_before_it_searches(cli, news, configure):
    configure(output="config.toml/out.md")
    result = cli("brief", "morning")
    assert (result.code, "Cannot write" in result.err, news.hits) == (1, True, [])


def test_all_share_pages_and_survive_one_another(cli, news, configure):
    configure(
        '[briefing.evening]\ntopic = "Selwyn dockers"\n'
        '[briefing.typo]\ntopik = "Selwyn"\n'
        '[briefing.broken]\nsources = "missing.opml"\n'
    )
    url = news.publish(*STRIKE)
    result = cli("brief", "--all", "--format", "json")
    assert result.code == 1
    assert {json.loads(line)["briefing"] for line in result.out.splitlines()} == {"morning", "evening"}
    assert ("Did you mean topic" in result.err, "missing.opml" in result.err) == (True, True)
    assert news.hits.count(url) == 1
    assert cli("brief", "typo").code == 2


def test_memory_follows_a_moved_file_but_not_a_copy(news, configure):
    config = configure()
    news.publish(*STRIKE)
    assert brief("morning")
    moved = config.rename(config.with_name("moved.toml"))
    assert brief("morning", config=moved) is None
    assert brief("morning", config=configure())


def test_overlapping_runs_publish_once(cli, news, configure):
    configure()
    url = news.publish(*STRIKE)
    page, asked, go_on = news._routes["/news/1"], threading.Event(), threading.Event()
    news.route(url, lambda _: (asked.set(), go_on.wait(30), page)[-1])
    first = threading.Thread(target=brief, args=["morning"])
    first.start()
    assert asked.wait(30)
    assert cli("brief", "morning") == SILENCE
    go_on.set()
    first.join()
    assert len(archive().history()) == 1


def test_history_show_and_forget(cli, news, configure):
    configure()
    news.publish(*STRIKE)
    printed = cli("brief", "morning").out
    (listed,) = json.loads(cli("history", "docker", "--briefing", "morning", "--format", "json").out)
    assert listed["id"] in cli("history").out
    assert cli("history", "whaling").out == ""
    assert cli("show", listed["id"][:-2]).out == printed
    trace = cli("show", "last", "--trace").out
    assert all(word in trace for word in ("search", "supported", "Delivered", "tokens in"))
    assert json.loads(cli("show", "--trace", "--format", "json").out)["status"] == "finished"
    assert "--yes" in cli("forget", "--briefing", "morning").err
    assert cli("forget", "--before", "1d", "--yes").out == "Erased 0 editions.\n"
    assert cli("forget", listed["id"]).out == "Erased 1 edition.\n"
    assert cli("show", listed["id"]).code == 2
    assert cli("brief", "morning") == SILENCE


def test_init_and_cron(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-only-in-this-shell")
    assert "--init" in cli("brief", "morning").err
    config = cli("brief", "--init").out.strip()
    result = cli("brief", "morning", "--cron")
    assert result.out.endswith(f"brief --config {config} morning\n")
    assert "OPENAI_API_KEY exists only in this shell" in result.err
    assert "sk-only" not in result.out + result.err


def test_updates_build_a_dated_timeline(cli, news, configure):
    configure()
    editions = []
    for count in (300, 900, 1500):
        news.publish(
            f"{count} Selwyn dockers strike", STRIKE[1].replace("300", str(count)), outlet=f"No{count}"
        )
        editions.append(brief("morning"))
    (update,) = editions[-1].stories
    assert [step.edition for step in update.timeline] == [edition.id for edition in editions[:2]]
    page, day = editions[-1].markdown(), update.follows.at.astimezone(editions[-1].window.end.tzinfo)
    assert f"- {day.day} {day:%B}: 900 Selwyn dockers strike" in page.partition("Earlier in this story")[2]
    assert "newsroom show" not in page


def test_a_result_is_not_held_back_by_its_preview(news, configure, tmp_path):
    configure(topic="Avalon primary", sources=[str(tmp_path / "desk")])
    (tmp_path / "desk").mkdir()
    for name, title, text in (
        ("a", "Reyes poised for big win in Avalon primary", "is poised to beat Tom Kerr"),
        ("b", "Reyes calls for unity after big win in Avalon primary", "beat Tom Kerr"),
    ):
        lead = f"Ida Reyes {text} in the Avalon primary on Tuesday, a step toward the nomination."
        (tmp_path / "desk" / f"{name}.md").write_text(f"# {title}\n\n{lead} Kerr needs Avalon's delegates.")
        (story,) = brief("morning").stories
        assert (story.headline, story.sentences[0].text) == (title, lead)


def test_a_title_and_named_sections_head_the_page_and_the_mail(cli, news, configure, mailbox):
    sections = 'sections = { "On the Quay" = ["dockers", "container ships"], Culture = "museum" }'
    configure(sections, topic=[], title="The Selwyn Morning", deliver=mailbox.url, output="-")
    news.publish(*STRIKE)
    news.publish(*MUSEUM)
    headings = [line for line in cli("brief", "morning").out.splitlines() if line.startswith("#")]
    assert headings[:6] == [
        "# The Selwyn Morning", "## At a glance", "## On the Quay", f"### {STRIKE[0]}", "## Culture",
        f"### {MUSEUM[0]}",
    ]  # fmt: skip
    (message,) = mailbox.messages
    assert message["Subject"] == f"The Selwyn Morning: {STRIKE[0]}"
    assert not any(words in message.get_body(["plain"]).get_content() for words in ("newsroom ", ": 0"))


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ('["Ports"]', "must give each section's name"),
        ("{ Ports = [] }", "has no topics"),
        ("{ Ports = 3 }", "must be text"),
        ('{ Ports = "docks", Sea = "docks" }', "in two sections"),
    ],
)
def test_a_mistake_in_the_sections_is_named(cli, configure, sections, cause):
    configure(f"sections = {sections}")
    result = cli("brief", "morning")
    assert (result.code, cause in result.err) == (2, True)
