"""Short files, as people write them, through the whole command."""

import io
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
