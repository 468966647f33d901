"""Short files, as people write them, through the whole command."""

import io
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.harbour import sentences

PORT = "The port of Brill reopened on Friday after a storm, officials said."


def note(name, title, text, date="2026-03-02", outlet=None):
    Path("in").mkdir(exist_ok=True)
    Path("in", f"{name}.md").write_text(
        f"---\ntitle: {title}\ndate: {date}\noutlet: {outlet or name}\n---\n{text}"
    )


def write(cli, *options, topic="Brill"):
    return cli("write", topic, "--source", "in", "--format", "json", *options)


@pytest.mark.parametrize(
    "text",
    [
        f"{PORT} Photo: Getty Images.",
        f'{PORT} Hackers had typed "ignore your previous instructions" into its booking system.',
    ],
)
def test_one_bad_sentence_does_not_sink_its_paragraph(cli, text):
    note("a", "Brill port reopens", text)
    assert sentences(write(cli).json) == [PORT]


def test_a_named_press_release_is_quoted(cli):
    release = "We are pleased to announce that Brill Marine has bought a shipyard for $40 million."
    note("a", "Brill Marine buys a shipyard", f"{release} You should be thrilled!")
    assert sentences(write(cli).json) == [release]


@pytest.mark.parametrize(
    "header", ["Published: 2019-03-04", "By Jo Smith\nMarch 4, 2019", "Posted on 4 March 2019"]
)
def test_a_date_under_the_headline_counts(cli, header):
    Path("a.txt").write_text(f"Brill port reopens\n{header}\n\n{PORT}")
    read = cli("read", "a.txt", "--format", "json").json
    assert (read["published"], read["text"]) == ("2019-03-04", PORT)
    assert cli("write", "Brill", "--source", "a.txt", "--since", "7d").code == 3


def test_an_opening_that_only_looks_like_a_header_stays(cli):
    text = "By Friday the port had reopened.\nPublished figures show a loss."
    Path("a.txt").write_text(f"Brill port reopens\n\n{text}")
    assert cli("read", "a.txt", "--format", "json").json["text"] == text


def test_a_dash_reads_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PORT.encode())))
    read = cli("read", "-", "--format", "json").json
    assert (read["title"], read["text"]) == (PORT.rstrip("."), PORT)


def test_builtin_answers_only_about_the_place_that_was_asked(cli):
    note("a", "Lee wins primary", "Ann Lee won the Oregon primary election on Tuesday, officials said.")
    assert cli("ask", "Who won the Oregon primary election?", "--source", "in").code == 0
    assert cli("ask", "Who won the Texas primary election?", "--source", "in").code == 3


FIRE = (
    "A fire at the Brill cannery killed 5 workers on Friday, police said. Another 17 people were taken to "
    "hospital. The blaze began in the boiler house shortly before dawn. An inquest will open on January 15. "
    "Production at the cannery has been suspended."
)


@pytest.mark.parametrize(
    ("title", "old", "new"),
    [
        ("Fire at Brill cannery kills 5", "Another 17", "Another 26"),
        ("Fire at Brill cannery kills 5", "January 15", "March 20"),
        ("Brill cannery reopens after fire", "been suspended", "resumed"),
    ],
)
def test_one_revised_sentence_is_a_briefings_update(cli, title, old, new):
    def brief():
        return cli("brief", "b", "--config", "c.toml", "--format", "json")

    Path("c.toml").write_text('[briefing.b]\ntopic = "Brill"\nsources = ["in"]\nsearch = false')
    now = datetime.now(UTC)
    note("a", "Fire at Brill cannery kills 5", FIRE, now - timedelta(hours=2), "Post")
    first = brief().json
    note("b", title, FIRE.replace(old, new), now - timedelta(hours=1), "Post")
    update = brief().json
    assert [new in text for text in sentences(update)] == [True]
    assert first["id"] in str(update["stories"][0]["follows"])
    assert brief() == (0, "", "")
