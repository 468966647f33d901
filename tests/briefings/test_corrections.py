"""A correction beats its original, in one edition and from one briefing to the next."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.briefings.scene import MUSEUM, SILENCE
from tests.news_server import Reply, article_page

TITLE = "Selwyn Robotics to open a crane factory in Marlow"
LEAD = "Selwyn Robotics said on Monday that it will open a crane factory in Marlow and hire 400 workers."
REST = (
    "\nThe factory will cost $30 million and build cranes for the harbour authority."
    "\nSelwyn Robotics will close its Leeds plant, chief executive Ann Lee said."
    "\nThe harbour authority approved the purchase of the site in a large vote last week."
)
TEXT = LEAD + REST
FACTS = [
    ("400 workers", "40 workers"),
    ("will close", "will not close"),
    ("will close", "will expand"),
    ("in Marlow", "in Exeter"),
    ("on Monday", "on Tuesday"),
    ("$30 million", "$30 billion"),
    ("Ann Lee", "Ann Moss"),
    ("approved", "rejected"),
]
TOUCHES = [
    ("Lee said", "Lee added"),
    ("harbour authority.", "harbor authority."),
    ("a large vote", "a big vote"),
    ("$30 million", "$30m"),
    ("its Leeds plant", "its plant in Leeds"),
    (" last week.", " last week.\nThe company was founded by two engineers."),
]


@pytest.fixture
def inbox(home):
    folder = home / "inbox"
    folder.mkdir()

    def receive(subject, text, *, hours_ago=0, sender="Selwyn Press <press@selwyn.example>"):
        sent = format_datetime(datetime.now(UTC) - timedelta(hours=hours_ago, seconds=5))
        body = text.replace("\n", "\n\n")
        name = f"{len(list(folder.iterdir()))}.eml"
        (folder / name).write_text(f"From: {sender}\nSubject: {subject}\nDate: {sent}\n\n{body}\n")

    receive.folder = str(folder)
    receive(TITLE, TEXT, hours_ago=3)
    return receive


def brief(cli):
    result = cli("brief", "morning", "--format", "json")
    assert result.code == 0, result.err
    return json.loads(result.out)["stories"] if result.out else []


def said(story):
    return " ".join([story["headline"], *(sentence["text"] for sentence in story["sentences"])])


def republish(news, url, page):
    news.route(
        url, page if isinstance(page, Reply) else article_page(TITLE, page, published=datetime.now(UTC))
    )


@pytest.mark.parametrize(("old", "new"), FACTS)
def test_a_corrected_mail_is_told_first_and_once(cli, configure, inbox, old, new):
    configure(sources=[inbox.folder])
    assert old in said(brief(cli)[0])
    inbox(*MUSEUM, sender="Museum <desk@museum.example>")
    inbox(f"CORRECTION: {TITLE}", TEXT.replace(old, new))
    correction, museum = brief(cli)
    assert correction["headline"].startswith("Correction: ") and new in said(correction)
    assert old not in said(correction) and old in correction["correction"]["was"][0]
    assert museum["correction"] is None
    assert brief(cli) == []


@pytest.mark.parametrize(("old", "new"), FACTS)
def test_write_gives_only_the_corrected_version(cli, inbox, old, new):
    inbox(f"{TITLE} (corrected)", TEXT.replace(old, new))
    edition = cli("write", "Selwyn", "--source", inbox.folder, "--no-ads").out
    assert new in edition and old not in edition


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        (f"CORRECTION: {TITLE}", "Selwyn Robotics will hire 40 workers at its crane factory in Marlow."),
        ("Correction", "Hello,\nThe Marlow crane factory will hire 40 workers, we should have said."),
        (f"Re: {TITLE}", "Correction: the factory will hire 40 workers."),
    ],
)
def test_a_short_notice_replaces_only_what_it_corrects(cli, configure, inbox, subject, text):
    configure(sources=[inbox.folder])
    brief(cli)
    inbox(subject, text)
    (correction,) = brief(cli)
    assert correction["correction"] and "40 workers" in said(correction)
    edition = cli("write", "Selwyn", "--source", inbox.folder, "--no-ads").out
    assert "40 workers" in edition and "$30 million" in edition and "400" not in edition


def test_a_correction_of_another_release_leaves_this_one_alone(cli, inbox):
    inbox(MUSEUM[0], MUSEUM[1], hours_ago=2)
    inbox(f"CORRECTION: {MUSEUM[0]}", MUSEUM[1].replace("1843", "1834"))
    edition = cli("write", "Selwyn", "--source", inbox.folder, "--no-ads").out
    assert "400 workers" in edition and "1834" in edition and "1843" not in edition


def test_a_stranger_cannot_withdraw_a_release(cli, inbox):
    inbox(f"RETRACTION: {TITLE}", "This release has been withdrawn.", sender="Rival <x@rival.example>")
    assert "400 workers" in cli("write", "Selwyn", "--source", inbox.folder).out


def test_a_withdrawn_release_is_taken_back_and_never_runs(cli, configure, inbox):
    configure(sources=[inbox.folder])
    brief(cli)
    inbox(f"RETRACTION: {TITLE}", "This release was sent in error, and no factory is planned.")
    (story,) = brief(cli)
    assert story["correction"]["withdrawn"] and "no factory is planned" in said(story)
    assert brief(cli) == []
    assert cli("write", "Selwyn", "--source", inbox.folder).code == 3


@pytest.mark.parametrize(("old", "new"), FACTS)
def test_a_page_that_changes_what_was_told_is_corrected_after_it_has_left_the_search(
    cli, configure, news, old, new
):
    configure()
    url = news.publish(TITLE, TEXT)
    brief(cli)
    news.items.clear()
    republish(news, url, TEXT.replace(old, new))
    (story,) = brief(cli)
    assert story["correction"] and new in said(story)
    assert brief(cli) == []
    republish(news, url, TEXT)
    assert old in said(brief(cli)[0])
    assert brief(cli) == []


@pytest.mark.parametrize(("old", "new"), TOUCHES)
def test_a_copy_edit_is_no_correction(cli, configure, news, old, new):
    configure()
    url = news.publish(TITLE, TEXT)
    brief(cli)
    republish(news, url, TEXT.replace(old, new))
    assert cli("brief", "morning") == SILENCE


@pytest.mark.parametrize(
    ("note", "told"),
    [
        ("Correction: An earlier version of this story overstated the crane factory's workers.", True),
        ("Correction: An earlier version of this story misspelt the photographer's name.", False),
    ],
)
def test_a_note_is_told_if_it_bears_on_what_was_told(cli, configure, news, note, told):
    configure()
    url = news.publish(TITLE, TEXT)
    brief(cli)
    republish(news, url, f"{TEXT}\n{note}")
    assert [note in said(story) for story in brief(cli)] == [True] * told
    assert brief(cli) == []


@pytest.mark.parametrize(
    "page", [Reply("Gone", 410), "This article has been withdrawn because it did not meet our standards."]
)
def test_a_page_that_is_taken_down_is_reported(cli, configure, news, page):
    configure()
    url = news.publish(TITLE, TEXT)
    brief(cli)
    republish(news, url, page)
    edition = cli("brief", "morning").out
    news.items.clear()
    assert f"Withdrawn: {TITLE}" in edition and "has withdrawn the report" in edition
    assert brief(cli) == []


@pytest.mark.parametrize("status", [404, 500])
def test_a_page_that_only_fails_is_not_withdrawn(cli, configure, news, status):
    configure()
    url = news.publish(TITLE, TEXT)
    brief(cli)
    news.items.clear()
    republish(news, url, Reply("", status))
    assert cli("brief", "morning") == SILENCE


def test_a_toll_that_rises_is_an_update(cli, configure, news):
    configure()
    text = "A ferry sank off Selwyn on Monday and killed 12 people, the coastguard said." + REST
    url = news.publish("Ferry sinks off Selwyn", text)
    brief(cli)
    page = article_page("Ferry sinks off Selwyn", text.replace("12", "19"), published=datetime.now(UTC))
    news.route(url, page)
    (story,) = brief(cli)
    assert "19 people" in said(story) and story["follows"] and not story["correction"]
