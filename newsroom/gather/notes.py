"""Text and Markdown, with a title, date and outlet in front matter if the author gave them."""

import re
from datetime import UTC, datetime
from html import unescape

from dateutil.parser import parse as parse_date

from newsroom.gather.addresses import web_address
from newsroom.gather.dates import day_of, read_date
from newsroom.gather.documents import Page, Unreadable
from newsroom.gather.markup import plain_line, plain_text
from newsroom.records import Article, Published, Source
from newsroom.text import one_line, printable, shorten

LONGEST_HEADLINE = 160
LONGEST_HEADER_LINE = 80
DATE_WORDS = 6
WRAPPED_LINES = range(45, 121)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{0,5000}?)\n\1[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^[ \t]{0,2}(\w+)[ \t]*[:=](.*)$", re.M)
_HEADER_LINE = re.compile(
    r"((?i:date|(?:published|posted)(?: on)?)(?=[: ])|(?i:source|outlet|author)(?=:)"
    r"|By(?= [A-Z][^.]*$)):? +(.+)"
)
_HEADER_NAMES = {"published": "date", "posted": "date", "by": "author"}
_HEADING = re.compile(r"#{1,6} ")
_LINE_MARK = re.compile(r"#{1,6} |[-*+•] |\d{1,2}[.)] ")
# ">50%" is a comparison.
_QUOTED = re.compile(r"^(?:>(?![\d$€£]) *)+")
_RULE = re.compile(r"[-=*_ ]{3,}|```.*")
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\(((?:[^()\s]|\([^()\s]*\))*)(?: \"[^\"\n]*\")?\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`\n]+)(?<=\S)\1(?![\w*])")
_FIRST_STOP = re.compile(r"\n|(?<=[a-z]{3})\.(?: |$)|。")
_SENTENCE_END = tuple('.!?。！？"”’')


def read_note(text: str, url: str) -> Page | Unreadable:
    text, fields = printable(text), {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    lines = [_QUOTED.sub("", line.strip()) for line in text.strip().splitlines()]
    title = fields.get("title", "")
    if lines[1:] and _is_headline(lines, title):
        title = title or _unmarked(lines[0])
        del lines[0]
    fields = _take_header(lines) | fields
    written = fields.get("date") or fields.get("published", "")
    published = _written_date(written)
    if written and not published:
        return Unreadable(f"its date, {shorten(written, 40)}, is not clear (write it like 2026-12-31)")
    paragraphs = [_unmarked(paragraph) for paragraph in _paragraphs(lines)]
    if not url.lower().endswith((".txt", ".text")):
        paragraphs = [plain_text(paragraph) for paragraph in paragraphs]
    if not (body := "\n".join(filter(None, paragraphs))):
        return Unreadable("empty")
    outlet = plain_line(fields.get("outlet") or fields.get("source"))
    source = Source(
        url, plain_line(title) or shorten(_FIRST_STOP.split(body, 1)[0], LONGEST_HEADLINE), outlet, published
    )
    links = (web_address(unescape(link)) for image, _, link in _LINK.findall(text) if not image)
    return Page(
        Article(
            source,
            body,
            language=(fields.get("language") or fields.get("lang", "")).lower().partition("-")[0],
            byline=plain_line(fields.get("author") or fields.get("byline")),
            canonical=web_address(fields.get("url", "")),
            links=tuple(dict.fromkeys(filter(None, links))),
        )
    )


def _take_header(lines: list[str]) -> dict[str, str]:
    """Removes the lines such as "Published: 2 March 2026" or "By Ann Lee" that open the text."""
    fields: dict[str, str] = {}
    while len(lines) > 1 and len(line := _unmarked(lines[0])) <= LONGEST_HEADER_LINE:
        if labelled := _HEADER_LINE.fullmatch(line):
            name, value = labelled[1].lower().removesuffix(" on"), labelled[2]
            if name in ("date", "published", "posted") and not _written_date(value) and ":" not in line:
                break
            fields.setdefault(_HEADER_NAMES.get(name, name), value)
        elif len(line.split()) <= DATE_WORDS and _written_date(line):
            fields.setdefault("date", line)
        elif line:
            break
        del lines[0]
    return fields


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1].strip() if value[:1] + value[-1:] in ('""', "''", "“”") else value


def _written_date(text: str) -> Published | None:
    """Any spelling that can mean only one day: "2 March 2026", but neither "02/03/2026" nor "March 2026"."""
    if published := read_date(text):
        return published
    day_first = not text[:4].isdigit()
    try:
        # If the two readings agree, nothing was left to a default or to the order of day and month.
        one = parse_date(text, default=datetime(2000, 1, 1, tzinfo=UTC), ignoretz=True)
        other = parse_date(text, default=datetime(2001, 2, 2, tzinfo=UTC), ignoretz=True, dayfirst=day_first)
    except (ValueError, OverflowError):
        return None
    return day_of(one) if one.date() == other.date() else None


def _is_headline(lines: list[str], title: str) -> bool:
    first, second = lines[:2]
    if title:
        return first.startswith("# ") or _unmarked(first) == title
    if _HEADING.match(first):
        return True
    stands_apart = not second or _RULE.fullmatch(second) or not _is_wrapped(first, second)
    return bool(stands_apart) and len(first) <= LONGEST_HEADLINE and not first.endswith(_SENTENCE_END)


def _is_wrapped(line: str, following: str) -> bool:
    """Whether an editor broke the line because the next word would not fit."""
    if line.endswith(_SENTENCE_END) or _HEADING.match(line) or _LINE_MARK.match(following):
        return False
    return following[:1].islower() or (len(line) in WRAPPED_LINES and len(following) <= len(line) + 20)


def _paragraphs(lines: list[str]) -> list[str]:
    paragraphs: list[list[str]] = []
    previous = ""
    for line in ("" if _RULE.fullmatch(line) else line for line in lines):
        if line and previous and _is_wrapped(previous, line):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        previous = line
    return [" ".join(paragraph) for paragraph in paragraphs]


def _unmarked(paragraph: str) -> str:
    if mark := _LINE_MARK.match(paragraph):
        paragraph = paragraph[mark.end() :]
    return one_line(_EMPHASIS.sub(r"\2", _LINK.sub(lambda link: "" if link[1] else link[2], paragraph)))
