"""Lays out a draft as it was written, with each sentence marked and each failure explained beside it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from newsroom.publish import check_report
from newsroom.publish.citing import Citer, prose
from newsroom.publish.document import (
    Block,
    Bullets,
    Document,
    DraftLines,
    Group,
    Heading,
    Jump,
    Marked,
    Paragraph,
    Span,
    Strong,
    line,
)
from newsroom.publish.labels import Labels
from newsroom.records import CheckedDraft, DraftSentence, Verdict
from newsroom.text import shorten

SIGNS: dict[Verdict, str] = {"unsupported": "✗", "supported": "✓", "no_mismatch": "?", "not_a_claim": "○"}
INDEX_CHARACTERS = 110
# After a blank line; and before a heading, an item, a table's row or a note.
_BLOCK_START = re.compile(r"\n[ \t>]*\n\s*|\n(?=[ \t>]*(?:#+ |[-*+•] |\d{1,3}[.)] |\||\[\^?\w+\]:? ))")
_LINK_ADDRESS = re.compile(r"\]\((?:[^\s()]|\([^\s()]{0,200}\)){20,2000}\)")
_QUOTED_LINE = re.compile(r"\n[ \t]*(?:> ?)+")
_HEADING = re.compile(r"#+ [^\n]*$|[^\n]+\n[=-]{3,}")


def lay_out_draft(checked: CheckedDraft) -> Document:
    labels, flagged = Labels(), check_report.listed(checked)
    sources = check_report.cited_sources(checked.sentences)
    citer = Citer(sources, labels)
    blocks = [
        check_report.masthead(checked),
        *_index(flagged),
        Group("draft", (_key(checked), *_marked_up(checked, {one.start for one in flagged}, citer))),
        *check_report.back_matter(checked, sources, labels),
    ]
    return Document(check_report.CHECK_TITLE, tuple(blocks), labels)


def _index(flagged: Sequence[DraftSentence]) -> Iterator[Block]:
    items = tuple(
        (
            Jump(f"Line {one.line}", one.start),
            f", {check_report.VERDICTS[one.verdict]}: {prose(shorten(one.text, INDEX_CHARACTERS))}",
        )
        for one in flagged
    )
    if items:
        yield Group("glance", (Heading(2, "To look at", "label"), Bullets(items)))


def _key(checked: CheckedDraft) -> Block:
    used = {sentence.verdict for sentence in checked.sentences}
    marks = (Marked(check_report.VERDICTS[one], one, SIGNS[one]) for one in SIGNS if one in used)
    return Paragraph(line((*(span for mark in marks for span in (mark, " ")), "Unmarked: left out")), "key")


def _marked_up(checked: CheckedDraft, flagged: set[int], citer: Citer) -> Iterator[Block]:
    draft, starts = checked.draft, [sentence.start for sentence in checked.sentences]
    number, counted_to = 1, 0
    for top, bottom in _blocks(checked):
        number, counted_to = number + draft.count("\n", counted_to, top), top
        own = checked.sentences[bisect_left(starts, top) : bisect_left(starts, bottom)]
        spans: list[Span] = []
        at = top
        for one in own:
            # A sentence that could not be placed is shown as it was read.
            written = _shown(draft[one.start : one.end]) or one.text
            spans += (
                _shown(draft[at : one.start]),
                Marked(written, one.verdict, SIGNS[one.verdict], one.start),
            )
            spans += () if one.start in flagged else citer.cites(one.citations)
            at = one.end
        spans.append(_shown(draft[at:bottom].rstrip()))
        if shown := line(spans):
            heading = _HEADING.match(draft[top:bottom].strip())
            yield DraftLines(number, shown, "heading" if heading else "copy" if own else "verbatim")
        for one in own:
            if one.start in flagged:
                title = Strong(f"{SIGNS[one.verdict]} Line {one.line}, {check_report.verdict_name(one)}")
                opening = Paragraph(line((title, f": {prose(shorten(one.text, INDEX_CHARACTERS))}")))
                yield Group(one.verdict, (opening, *check_report.finding(one, citer)))


def _blocks(checked: CheckedDraft) -> Iterator[tuple[int, int]]:
    """Where its paragraphs, headings and items begin and end. No sentence is cut in two."""
    starts = [sentence.start for sentence in checked.sentences]
    top = len(checked.draft) - len(checked.draft.lstrip())
    top = min([top, *starts[:1]])
    for cut in _BLOCK_START.finditer(checked.draft, top):
        before = bisect_left(starts, cut.end()) - 1
        if before < 0 or checked.sentences[before].end <= cut.end():
            yield top, cut.end()
            top = cut.end()
    yield top, len(checked.draft) + 1


def _shown(text: str) -> str:
    """Long addresses would bury the words on a phone, and wrapped lines flow together."""
    return _LINK_ADDRESS.sub("](…)", _QUOTED_LINE.sub("\n", text))
