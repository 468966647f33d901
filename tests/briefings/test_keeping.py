"""A briefing's editions reach its own destinations, all of them, and no others."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

import newsroom
from tests.briefings.scene import MUSEUM, STRIKE
from tests.briefings.servers import Webhook


def table(folder, story=None, name="morning", **keys):
    """A config file over the folder's own notes."""
    (folder / "notes").mkdir(parents=True, exist_ok=True)
    if story:
        (folder / "notes/memo.md").write_text("# {}\n\n{}".format(*story))
    lines = [f"{key} = {json.dumps(value)}" for key, value in ({"sources": "notes"} | keys).items()]
    (folder / "config.toml").write_text("\n".join([f"[briefing.{name}]", *lines]))
    return folder / "config.toml"


@pytest.mark.parametrize("fate", ["renamed", "deleted", "swapped"])
def test_a_namesake_never_gets_what_another_briefing_is_owed(cli, news, webhook, tmp_path, fate):
    webhook.accepting, others = 0, Webhook(news, "/others")
    assert (
        cli(
            "brief",
            "morning",
            "--config",
            table(tmp_path / "a", STRIKE, topic="dockers", deliver=webhook.url),
        ).code
        == 1
    )
    shutil.rmtree(tmp_path / "a") if fate == "deleted" else (tmp_path / "a").rename(tmp_path / "moved")
    folder = tmp_path / ("a" if fate == "swapped" else "b")
    cli(
        "brief",
        "morning",
        "--config",
        table(folder, MUSEUM, topic="museum", deliver=others.url, atom="feed.xml"),
    )
    assert [MUSEUM[0] in post["title"] for post in others.posts] == [True]
    assert "dockers" not in (folder / "feed.xml").read_text()
    if fate != "deleted":
        webhook.accepting = 9
        cli("brief", "morning", "--config", tmp_path / "moved/config.toml")
        assert [STRIKE[0] in post["title"] for post in webhook.posts] == [True]


def test_two_folders_from_one_template_stay_apart(cli, tmp_path):
    keys = {"output": "out/{date}.md", "atom": "feed.xml"}
    cli("brief", "morning", "--config", table(tmp_path / "a", STRIKE, **keys))
    (tmp_path / "a").rename(tmp_path / "moved")
    cli("brief", "morning", "--config", table(tmp_path / "b", MUSEUM, **keys))
    assert "dockers" not in (tmp_path / "b/feed.xml").read_text()


def test_recipients_get_a_files_name_only(cli, webhook, mailbox, tmp_path):
    folder = tmp_path / "Private Client"
    keys = {"deliver": [webhook.url, mailbox.url], "atom": "feed.xml"}
    assert (
        cli(
            "brief", "morning", "--config", table(folder, STRIKE, sources=["notes", "gone/x.md"], **keys)
        ).code
        == 0
    )
    assert cli("brief", "morning", "--config", table(folder, sources="gone/x.md", **keys)).code == 1
    mail = [
        part.get_content()
        for message in mailbox.messages
        for part in message.walk()
        if not part.is_multipart()
    ]
    sent = [*(post["message"] for post in webhook.posts), *mail, (folder / "feed.xml").read_text()]
    assert not any("x.md" in text for text in sent) and "memo.md" in sent[0]
    assert not any("Client" in text or tmp_path.name in text for text in sent)


def test_own_documents_send_no_topic_to_search(cli, news, tmp_path):
    config = table(tmp_path, STRIKE, topic="Selwyn")
    config.with_name(".env").write_text("".join(f"{name}={value}\n" for name, value in news.env.items()))
    assert (STRIKE[0] in cli("brief", "morning", "--config", config).out, news.searches) == (True, [])


def test_a_dated_path_that_others_use_replaces_nothing(cli, tmp_path):
    for name, story in (("morning", STRIKE), ("renamed", MUSEUM)):
        cli("brief", name, "--config", table(tmp_path, story, name, output="out/{date}.md"))
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_output_may_not_be_a_source(cli, tmp_path):
    result = cli("brief", "morning", "--config", table(tmp_path, STRIKE, output="notes/memo.md"))
    assert result.code == 2 and (tmp_path / "notes/memo.md").read_text().startswith(f"# {STRIKE[0]}\n")


def test_a_destination_that_comes_back_gets_what_it_was_owed(cli, webhook, tmp_path):
    webhook.accepting = 0
    cli("brief", "morning", "--config", table(tmp_path, STRIKE, output="a.md", deliver=webhook.url))
    config = table(tmp_path, output="a.md")
    assert "is still owed 1 edition" in cli("brief", "morning", "--config", config).err
    assert cli("brief", "morning", "--config", config).err == ""
    webhook.accepting = 9
    cli("brief", "morning", "--config", table(tmp_path, output="a.md", deliver=webhook.url))
    assert [STRIKE[0] in post["title"] for post in webhook.posts] == [True]


@pytest.mark.parametrize("years", [1, -1])
def test_one_run_with_a_wrong_clock_erases_no_memory_and_no_debt(news, configure, webhook, years):
    configure(deliver=webhook.url, output="a.md")
    news.publish(*STRIKE)
    webhook.accepting = 0
    for now in (None, datetime.now(UTC) + timedelta(days=365 * years), None):
        with pytest.raises(newsroom.OutputError):
            newsroom.brief("morning", now=now)
    webhook.accepting = 9
    assert newsroom.brief("morning")
    assert (newsroom.brief("morning"), len(webhook.posts)) == (None, 1)
