"""Text and Markdown, with a title, date and outlet in front matter if the author gave them."""

import re
from html import escape

from markdown_it.token import Token

from newsroom.gather.addresses import web_address
from newsroom.gather.dates import read_date
from newsroom.gather.documents import Page, Unreadable, datelines
from newsroom.gather.editors_notes import earlier, first_published
from newsroom.gather.markdown import COMMENT, FRONT_MATTER, parser
from newsroom.gather.markup import plain_line, plain_text
from newsroom.gather.publisher_labels import label_in_names, label_in_text
from newsroom.records import Article, Source
from newsroom.text import one_line, printable, shorten

LONGEST_HEADLINE = 160
LONGEST_HEADER_LINE = 80
DATE_WORDS = 6
WRAPPED_LINES = range(45, 121)
_FIELD = re.compile(r"^[ \t]{0,2}(\w+)[ \t]*[:=](.*)$", re.M)
_HEADER_LINE = re.compile(
    r"((?i:date|(?:published|posted)(?: on)?)(?=[: ])|(?i:source|outlet|author)(?=:)"
    # A table's row may open with such a name too, and then goes on to its next column.
    r"|By(?= [A-Z][^.]*$)):? +(?!.*; [^;:]+: )(.+)"
)
_HEADER_NAMES = {"published": "date", "posted": "date", "by": "author"}
_SECTION_FIELDS = ("category", "categories", "section", "genre")
_HEADING = re.compile(r"#{1,6} ")
_LINE_MARK = re.compile(r"#{1,6} |[-*+•] |\d{1,2}[.)] ")
# ">50%" is a comparison, not a block quotation.
_COMPARISON = re.compile(r"^([ >]*)>(?=[\d$€£])", re.M)
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,40}\](?::[ \t]*)?")
_RULE = re.compile(r"[-=*_~ ]{3,}")
_LINE_MARKS = {"heading_open": "# ", "list_item_open": "- "}
_BLOCK_END = re.compile(r"</(?:p|h\d|tr|div|li)>")
_BLANK = "\ue001"
_FIRST_STOP = re.compile(r"\n|(?<=[a-z]{3})\.(?: |$)|。")
_SENTENCE_END = tuple('.!?。！？"”’')


def read_note(text: str, url: str) -> Page | Unreadable:
    text, fields = printable(text), {}
    if front := FRONT_MATTER.match(text):
        fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    lines, links = _as_seen(text, plain=url.lower().endswith((".txt", ".text")))
    # As written too, since Markdown takes "2. Januar" for the start of a list.
    title, timed = fields.get("title", ""), datelines([*text.splitlines(), *lines])
    if lines[1:] and _is_headline(lines, title):
        title = title or _unmarked(lines[0])
        del lines[0]
    fields = _take_header(lines) | fields
    written = fields.get("date") or fields.get("published", "")
    published = read_date(written)
    if written and not published:
        return Unreadable(f"its date, {shorten(written, 40)}, is not clear (write it like 2026-12-31)")
    if not (body := "\n".join(as_paragraphs(lines))):
        return Unreadable("empty")
    first = first_published(body.splitlines())
    sections = [name for key in _SECTION_FIELDS for name in fields.get(key, "").strip("[]").split(",")]
    outlet = plain_line(fields.get("outlet") or fields.get("source"))
    source = Source(url, plain_line(title) or opening_words(body), outlet, earlier(published, first))
    return Page(
        Article(
            source,
            body,
            language=(fields.get("language") or fields.get("lang", "")).lower().partition("-")[0],
            byline=plain_line(fields.get("author") or fields.get("byline")),
            canonical=web_address(fields.get("url", "")),
            links=links,
        ),
        not_news=label_in_names(sections, source.title) or label_in_text(body, source.title),
        datelines=timed,
    )


def opening_words(body: str) -> str:
    """A title for a text that has none."""
    return shorten(_FIRST_STOP.split(body, 1)[0], LONGEST_HEADLINE)


def _as_seen(text: str, *, plain: bool) -> tuple[list[str], tuple[str, ...]]:
    """The lines that a reader sees, blank between blocks and marked "# " or "- " where due; and the links."""
    markdown = parser(plain=plain)
    tokens = markdown.parse(_COMPARISON.sub(r"\1&gt;", _FOOTNOTE.sub("", COMMENT.sub("", text))))
    links, mark = [], ""
    for token in tokens:
        mark = _LINE_MARKS.get(token.type, mark)
        if token.type == "fence":
            token.type, token.content = "html_block", "<br>".join(map(escape, token.content.splitlines()))
        for child in token.children or ():
            child.type = "hardbreak" if child.type == "softbreak" else child.type
            links += [web_address(str(child.attrs["href"]))] if child.type == "link_open" else []
        if token.children:
            token.children = [Token("text", "", 0, content=mark), *token.children]
            mark = ""
        token.hidden = False
    html = markdown.renderer.render(tokens, markdown.options, {})
    seen = plain_text(_BLOCK_END.sub(rf"\g<0><p>{_BLANK}</p>", html)).splitlines()
    lines = "\n".join("" if line == _BLANK else line for line in seen).strip().splitlines()
    return lines, tuple(dict.fromkeys(filter(None, links)))


def _take_header(lines: list[str]) -> dict[str, str]:
    """Removes the lines such as "Published: 2 March 2026" or "By Ann Lee" that open the text."""
    fields: dict[str, str] = {}
    while len(lines) > 1 and len(line := _unmarked(lines[0])) <= LONGEST_HEADER_LINE:
        if labelled := _HEADER_LINE.fullmatch(line):
            name, value = labelled[1].lower().removesuffix(" on"), labelled[2]
            if name in ("date", "published", "posted") and not read_date(value) and ":" not in line:
                break
            fields.setdefault(_HEADER_NAMES.get(name, name), value)
        elif len(line.split()) <= DATE_WORDS and read_date(line):
            fields.setdefault("date", line)
        elif line:
            break
        del lines[0]
    return fields


def _unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1].strip() if value[:1] + value[-1:] in ('""', "''", "“”") else value


def _is_headline(lines: list[str], title: str) -> bool:
    first, second = lines[:2]
    if title:
        return first.startswith("# ") or _unmarked(first) == title
    if _HEADING.match(first):
        return True
    stands_apart = not second or _RULE.fullmatch(second) or not is_wrapped(first, second)
    return bool(stands_apart) and len(first) <= LONGEST_HEADLINE and not first.endswith(_SENTENCE_END)


def is_wrapped(line: str, following: str) -> bool:
    """Whether an editor broke the line because the next word would not fit."""
    if line.endswith(_SENTENCE_END) or _HEADING.match(line) or _LINE_MARK.match(following):
        return False
    return following[:1].islower() or (len(line) in WRAPPED_LINES and len(following) <= len(line) + 20)


def as_paragraphs(lines: list[str]) -> list[str]:
    """The paragraphs, without the marks of headings and lists."""
    paragraphs: list[list[str]] = []
    previous = ""
    for line in ("" if _RULE.fullmatch(line) else line for line in lines):
        if line and previous and is_wrapped(previous, line):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
        previous = line
    return list(filter(None, (_unmarked(" ".join(paragraph)) for paragraph in paragraphs)))


def _unmarked(paragraph: str) -> str:
    mark = _LINE_MARK.match(paragraph)
    return one_line(paragraph[mark.end() if mark else 0 :])
