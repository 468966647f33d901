"""Lets an edition that newsroom printed be checked as a draft, in plain text and in any language."""

import re
from collections.abc import Sequence

from newsroom.publish.own_wording import is_label, is_own_line, with_iso_dates
from newsroom.records import LeftOut
from newsroom.text import one_line

MASTHEAD_LINES = 4
_INDENT = "    "
_SECTION = re.compile(r"== (.+) ==")
_MARK = re.compile(r"(?<=[”“»」] )\[(\d+)\](?= \S+:/\S+$|$)", re.MULTILINE)
_CREDIT = re.compile(r"[^“„«「]{1,160}(?=[“„«「])")


def is_an_edition(draft: str) -> bool:
    """Its masthead has a date line with the time of day."""
    top = draft.lstrip().split("\n", MASTHEAD_LINES)[:MASTHEAD_LINES]
    return any(":" in line and is_own_line(line.replace("\\", "").strip()) for line in top)


def as_markdown(draft: str) -> tuple[str, list[LeftOut]]:
    """The edition line for line, with the text format's layout made plain to a parser; and its ads."""
    lines, ads, in_ad = [], [], False
    for number, line in enumerate(draft.split("\n"), 1):
        in_ad = line.startswith(_INDENT) and (in_ad or is_label(line.strip(" []"), "advertisement"))
        if in_ad:
            ads.append(LeftOut(number, "an advertisement", one_line(line)))
            lines.append("")
        elif line[:1] not in ("", "*", " ") and (is_own_line(line) or is_label(line, "earlier", "elsewhere")):
            # As a heading, it joins no paragraph, and "2. Januar" opens no list.
            lines.append(f"### {line}")
        elif is_label(line.removeprefix("## "), "sources"):
            lines.append("## Sources" if line.startswith("#") else "Sources")
        else:
            lines.append(f"## {section[1]}" if (section := _SECTION.fullmatch(line)) else line)
    text = "\n".join(lines)
    # The links style lists no sources, and a number that leads nowhere may be read as a figure.
    return text if {"Sources", "## Sources"} & set(lines) else _MARK.sub(r"[^\1]", text), ads


def has_stories(left_out: Sequence[LeftOut]) -> bool:
    """Dated stories and briefs stand under a topic or a briefing's name. A feature's title is a claim."""
    tags = (tag for part in left_out for tag in part.text.split(" · "))
    return any(":" not in tag and is_label(tag, "date", "outlets", "one_outlet", "briefs") for tag in tags)


def with_plain_credit(excerpt: str) -> str:
    """The rules do not know the months of every language that editions are printed in."""
    credit = _CREDIT.match(excerpt)
    return with_iso_dates(credit[0]) + excerpt[credit.end() :] if credit else excerpt
