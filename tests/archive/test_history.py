"""`history`, `show` and `forget`, as a terminal and a script meet them."""

from dataclasses import replace
from datetime import timedelta

import pytest
from rich.cells import cell_len

import newsroom
from newsroom.archive.store import Archive
from newsroom.options import Order
from tests.archive.samples import NOON, edition

OLD, NEW, ANSWER = "20260504-0000aaaa", "20260505-0000bbbb", "20260505-0000cccc"
LONG = "Harbour board [bold]agrees[/bold] to dredge the northern channel before the autumn storms arrive"


def story(headline, text, days_ago):
    return replace(edition(text=text, at=NOON - timedelta(days=days_ago)).stories[0], headline=headline)


@pytest.fixture
def archive(home):
    archive = Archive(home / "data/newsroom")
    dredging = story(LONG, "Dredging starts in June.", 0)
    ordered, named = story("Tugs ordered", "Two tugs are due.", 3), story("Tug named", "A tug has a name.", 1)
    archive.save(edition(OLD, headline=LONG, stories=(dredging, ordered, named)))
    archive.save(paper := edition(NEW, at=NOON + timedelta(days=1), stories=(dredging, ordered)))
    archive.save(edition(ANSWER, "It cost $4.", kind="answer", headline="What did it cost?"), about=paper)
    return archive


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("newsroom.cli.listing.is_terminal", lambda stream: True)
    monkeypatch.setenv("COLUMNS", "80")


def test_an_opening_and_briefs_are_kept_and_found(archive, cli):
    opening = story("", "Cranes stood idle all week.", 0).sentences
    briefs = (
        story("Pilots get a launch", "The launch cost $2m.", 0),
        replace(story("Buoy adrift", "", 0), sentences=()),
    )
    archive.save(paper := edition("20260507-0000ffff", opening=opening, briefs=briefs))
    assert archive.edition(paper.id) == paper
    assert [found.id for found in archive.history("cranes")] == [paper.id]
    for word, headline in (("cost launch", "Pilots get a launch"), ("buoy", "Buoy adrift")):
        assert [match.headline for match in archive.history(word)[0].matches] == [headline]
    assert "The launch cost $2m." in cli("show", paper.id).out


def test_at_80_columns_every_headline_is_whole(archive, cli, terminal):
    archive.save(edition("20260506-0000dddd", headline="港口工人今天罢工" * 9, status="draft"))
    archive.start_run("20260506-0000eeee", Order(LONG), at=NOON)
    archive.end_run("20260506-0000eeee", "failed", [], error=LONG)
    editions, runs = cli("history").out, cli("history", "--unfinished").out
    for screen in (editions, runs):
        assert max(map(cell_len, screen.splitlines())) <= 80
        assert LONG in " ".join(screen.split())
    assert editions.count("港") == 9 and "draft" in editions
    assert "2 stories · 1 follow-up" in editions and ANSWER not in editions


def test_a_search_lists_each_matching_story_once_by_its_own_date(archive, cli, terminal):
    assert cli("history", "tu").out.splitlines() == [
        "Sunday 3 May 2026",
        f"  {OLD}  Tug named",
        "                     ports",
        "",
        "Friday 1 May 2026",
        f"  {NEW}  Tugs ordered",
        f"                     ports · also in {OLD}",
    ]
    assert "raise --limit" in cli("history", "tu", "--limit", 1).out


def test_a_pipe_gets_whole_lines_and_json_gets_editions(archive, cli):
    assert [line.split()[0] for line in cli("history").out.splitlines()] == [NEW, OLD]
    assert cli("history", "dredg").out.splitlines() == [
        f"{id}  2026-05-04  ports  {LONG}" for id in (NEW, OLD)
    ]
    (found,) = cli("history", "tug", "--limit", 1, "--format", "json").json
    assert (found["id"], found["answers"]) == (NEW, [ANSWER])
    assert found["matches"] == [{"edition": NEW, "headline": "Tugs ordered", "day": "2026-05-01"}]


def test_python_searches_alike(archive):
    assert [found.id for found in newsroom.history("dredg")] == [NEW, OLD]
    assert [match.headline for match in newsroom.history("tug", limit=1)[0].matches] == ["Tugs ordered"]
    assert newsroom.history(briefing="morning") == []
    for wrong in ({"query": 3}, {"limit": 0}, {"limit": "5"}):
        with pytest.raises(newsroom.UsageError, match=next(iter(wrong))):
            newsroom.history(**wrong)


def test_show_names_the_follow_ups_and_forget_takes_them_too(archive, cli):
    shown = cli("show", "last", "--format", "json")
    assert (shown.json["id"], shown.err) == (NEW, f"Follow-up: What did it cost? (newsroom show {ANSWER})\n")
    assert "$4" in cli("show", ANSWER).out
    assert cli("forget", "last").out == "Erased 1 edition and 1 follow-up answer.\n"
    assert cli("show", ANSWER).code == 2
