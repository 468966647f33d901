"""Each sentence's line is the one that its writer's editor shows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.checking.claims import read_draft
from newsroom.checking.positions import locate, tidied


def placed(saved, plain=False):
    draft = tidied(saved)
    claims = read_draft(draft, plain=plain).claims
    return draft, claims, list(locate(draft, claims, plain=plain))


def test_a_sentence_is_found_through_its_markup():
    first = "**Ships** queued at [the\nquay](https://a.example/The_quay_(north)).[^1]"
    second = "“The quay &amp; the <b>dock</b>s shut,” he said."
    draft, _, positions = placed(f"{first} <!-- The quay -->{second}\n")
    assert [draft[one.start : one.end] for one in positions] == [first, second]
    assert [one[:2] for one in positions] == [(1, 1), (2, draft.split("\n")[1].index("“") + 1)]


def test_excerpts_that_run_together_have_their_own_lines():
    text = "**Quay Post**: “Ships queued at the quay.\nThe Post Office shut. …\nThe quay reopened.” [1]"
    _, _, positions = placed(f"{text}\n\nSources\n\n1. https://a.example/x\n")
    assert [one.line for one in positions] == [1, 2, 3]


@pytest.mark.parametrize("stray", ["\f", "\u2028", "\x85", "\x0b"])
def test_only_an_editors_line_ends_count(stray):
    assert [one.line for one in placed(f"Ships{stray}queued.\n{stray}\nCranes stood.")[2]] == [1, 3]


BLOCKS = [
    "{0} {1}",
    "{0}\n{1}",
    "- {0}\n- {1}",
    "1. {0}\n   {1}",
    "> {0}\n>\n> {1}",
    "> - *{0}*\n>   {1}",
    "## {0}\n{1}",
    "```python\nx = 1\n```\n{0} <!-- Crane 9\nstood. -->\n{1}",
    "<div>\n<p>{0}</p>\n\n<p>{1}</p>\n</div>",
    "<div>\n<p>{0}</p>\n<p>{1}</p>\n</div>",
    "| Note |\n|---|\n| {0} |\n| {1} |",
    "[{0}](https://a.example/Crane)\n![Crane](c.png) {1}",
]


@given(
    st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=5),
    st.sampled_from(["", "\ufeff", "\n\n", "---\ntitle: Crane\n---\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_every_sentence_is_on_its_own_line(blocks, top, line_end):
    sentences = [[f"Crane {700 + 2 * n + m} stood still." for m in (0, 1)] for n in range(len(blocks))]
    text = top + "\n\n".join(block.format(*pair) for block, pair in zip(blocks, sentences, strict=True))
    _, claims, positions = placed(text.replace("\n", line_end))
    assert len(claims) == 2 * len(blocks)
    for claim, position in zip(claims, positions, strict=True):
        assert claim.text.removeprefix("Note: ") in text.split("\n")[position.line - 1]


PIECES = [*"[]()^*_`#>|!<:1 \n港", "Port", ". ", "https://a.example", "[^1]", "```", "&#65;", "~~", "<!--"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(), st.booleans())
def test_positions_are_in_order_and_inside_any_draft(text, plain):
    draft, _, positions = placed(text, plain)
    edges = [0, *(edge for one in positions for edge in (one.start, one.end)), len(draft)]
    assert edges == sorted(edges)
    assert all(one.line == draft.count("\n", 0, one.start) + 1 for one in positions)
