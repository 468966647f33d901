"""Reads a draft in Markdown, HTML or plain text as blocks of text to check, and lists all the rest.

Markdown goes through the same reader as HTML. That reader has two places to put text, a block or the
list of what is left out, and text goes in a block unless something says why not.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

from markdown_it.token import Token

from newsroom.checking.blocks import DraftBlock, Kind, TextRun, reads_as_a_sentence
from newsroom.checking.draft_tables import DraftTable
from newsroom.gather.markdown import COMMENT, FRONT_MATTER, parser
from newsroom.gather.markup import plain_text
from newsroom.language.wordlists import word_list
from newsroom.records import LeftOut
from newsroom.text import one_line

STRUCK = "struck out"
LONGEST_RAISED = 8
SOURCE_LIST = re.compile(
    r"\W{0,8}(?:sources?|references?|links|footnotes|further reading|see also|read more|related"
    r"|bibliography|quellen|fuentes|fonti|fontes)\W{0,4}",
    re.I,
)
_NEW_ITEM = re.compile(r"\[\^?[^\[\]]{1,60}\]:\s|\[\d{1,4}\] |• |\|")
_CODE_SIGNS = re.compile(r"[={}_\\]|;$|\w\(|^[$>#]|--\w")
_FIELD = re.compile(r"^(?:- )?([\w-]+) ?[:=](?: |$)")
_SHOWN_FIELDS = word_list("draft_blocks_shown_fields")
_INLINE_TAGS = word_list("draft_blocks_inline_tags")
_VOID_TAGS = word_list("draft_blocks_void_tags")
_ASIDES = {"script": "code", "style": "code", "nav": "navigation", "rt": "markup", "rp": "markup"}
_ASIDES |= dict.fromkeys(("s", "del", "strike"), STRUCK)
_KINDS: dict[str, Kind] = {"li": "item", "dd": "item", "blockquote": "quote", "title": "title"}
_KINDS |= {f"h{level}": "heading" for level in range(1, 7)}


class _OpenTag(NamedTuple):
    """An open tag, and what holds for the text inside it."""

    tag: str = ""
    kind: Kind = "paragraph"
    aside: str = ""
    """Why its text is left out, if it is."""
    link: str = ""


class BlockReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[DraftBlock] = []
        self.left_out: list[LeftOut] = []
        self.addresses: list[str] = []
        """Those of Markdown's link definitions."""
        self.open_fence = 0
        self._first_line = 1
        self._open, self._open_tags = [_OpenTag()], Counter[str]()
        self._pieces: list[tuple[int, TextRun]] = []
        self._tables: list[DraftTable] = []
        self._number, self._count = "", 0

    def read(self, text: str, *, plain: bool, html: bool) -> None:
        if html:
            self._feed(text, 1)
        else:
            self._markdown(self._without_asides(text, plain=plain), 0, plain=plain)
        self._close_to(1)
        self._end_block()
        self.blocks.sort(key=lambda block: block.line)

    def leave(self, line: int, why: str, text: str) -> None:
        if any(map(str.isalnum, text)):
            self.left_out.append(LeftOut(line, why, one_line(text)))

    def _without_asides(self, text: str, *, plain: bool) -> str:
        """Reads the front matter and comments, and returns the text with blank lines in their place."""
        start = len(text) - len(text.lstrip())
        if front := FRONT_MATTER.match(text, start):
            self._front_matter(front[2], text.count("\n", 0, start) + 2)
            text = "\n" * text.count("\n", 0, front.end()) + text[front.end() :]
        line_ends = [end.start() for end in re.finditer("\n", text)]

        def blank(comment: re.Match[str]) -> str:
            self.leave(bisect_left(line_ends, comment.start()) + 1, "a comment", comment[0])
            return "\n" * comment[0].count("\n")

        return text if plain else COMMENT.sub(blank, text)

    def _front_matter(self, text: str, first_line: int) -> None:
        """Checks the fields that a site shows, such as the title, and any other that is a sentence."""
        fields: list[tuple[int, str, list[str]]] = []
        for line, content in enumerate(map(str.strip, text.splitlines()), first_line):
            if (field := _FIELD.match(content)) or not fields or content.startswith("- "):
                fields.append((line, field[1].lower() if field else "", []))
            fields[-1][2].append(content[field.end() :] if field else content)
        for line, name, lines in fields:
            value = " ".join(lines).strip(" \"'>|-")
            if (name in _SHOWN_FIELDS and " " in value) or reads_as_a_sentence(value):
                self.blocks.append(
                    DraftBlock(line, "title" if name == "title" else "paragraph", [TextRun(value)])
                )
            else:
                self.leave(line, "front matter", f"{name}: {value}" if name else value)

    def _set_apart(self, text: str, first_line: int, why: str) -> None:
        """Lists text that is not the draft's prose, but checks any line of it that reads as a sentence."""
        for line, content in enumerate(text.splitlines(), first_line):
            if why != STRUCK and reads_as_a_sentence(content) and not _CODE_SIGNS.search(content.strip()):
                self.blocks.append(DraftBlock(line, "paragraph", [TextRun(content)]))
                if content == text:
                    return
        self.leave(first_line, why, text)

    def _markdown(self, text: str, offset: int, *, plain: bool) -> None:
        found: dict[str, dict[str, dict[str, str]]] = {}
        markdown, lines = parser(plain=plain), text.splitlines()
        tokens = markdown.parse(text, found)
        self.addresses += [link["href"] for link in found.get("references", {}).values()]
        for token in tokens:
            self._first_line = offset + token.map[0] + 1 if token.map else self._first_line
            if token.type == "inline":
                self._feed(markdown.renderer.render([token], markdown.options, {}), self._first_line)
            elif token.type == "html_block":
                self._feed(token.content, self._first_line)
            elif token.type == "fence":
                self._fence(token, self._first_line)
            elif token.nesting > 0:
                self.handle_starttag(token.tag, [("value", token.info)] if token.tag == "li" else [])
            elif token.nesting < 0:
                if token.tag == "tr" and self._tables:
                    self._surplus_cells(lines[self._first_line - offset - 1])
                self.handle_endtag(token.tag)

    def _surplus_cells(self, row: str) -> None:
        """Reads the cells beyond the header's, which the Markdown parser drops."""
        cells = re.split(r"(?<!\\)\|", row.lstrip(" >").removeprefix("|"))
        for cell in filter(str.strip, cells[self._tables[-1].width :]):
            self._feed(f"<td>{escape(cell)}</td>", self._first_line)

    def _fence(self, token: Token, line: int) -> None:
        first, last = token.map or (0, 0)
        is_text = token.info.strip() in ("", "text", "txt", "md", "markdown")
        if last - first < token.content.count("\n") + 2:
            self.open_fence = self.open_fence or line
            self._markdown(f"{token.info}\n{token.content}", line - 1, plain=True)
        elif is_text and any(map(_is_prose, token.content.splitlines())):
            self._markdown(token.content, line, plain=True)
        else:
            self._set_apart(f"{token.info}\n{token.content}", line, "code")

    def _feed(self, html: str, line: int) -> None:
        """Reads one scrap of HTML. What it leaves unfinished cannot hide the scraps that follow."""
        self._first_line = line
        # Python's parser gives up at a "<![" that it does not know.
        self.feed(html.replace("<![", "&lt;!["))
        if self.rawdata:
            self.handle_data(self.rawdata)
        self.reset()
        while self._open[-1].aside:
            self._close_to(len(self._open) - 1)

    @property
    def _line(self) -> int:
        return self._first_line + self.getpos()[0] - 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag == "br":
            self._pieces.append((self._line, TextRun("\n")))
        elif tag not in _INLINE_TAGS:
            self._end_block()
        self._attributes(tag, attrs)
        if tag in ("ol", "ul", "li"):
            self._count = self._count + 1 if tag == "li" else 0
            self._number = values.get("value", str(self._count) if self._open_tags["ol"] else "")
        elif tag == "table":
            self._tables.append(DraftTable())
        elif self._tables and tag in ("tr", "td", "th"):
            self._tables[-1].open(tag, values)
        if tag not in _VOID_TAGS:
            outer = self._open[-1]
            is_code = tag == "code" and outer.tag == "pre"
            aside = STRUCK if "line-through" in values.get("style", "") else "code" if is_code else ""
            link = (values.get("href") or "#") if tag == "a" else outer.link
            kind = _KINDS.get(tag, outer.kind)
            self._open.append(_OpenTag(tag, kind, _ASIDES.get(tag) or aside or outer.aside, link))
            self._open_tags[tag] += 1

    def _attributes(self, tag: str, attrs: Sequence[tuple[str, str | None]]) -> None:
        """Reads the words inside a tag, such as an image's description or a link's tooltip."""
        is_shown = tag == "meta" and any(
            (value or "").rpartition(":")[2] in _SHOWN_FIELDS for _, value in attrs
        )
        for name, value in attrs:
            if value and is_shown and name == "content":
                self.blocks.append(DraftBlock(self._line, "title", [TextRun(value)]))
            elif value and (
                name in ("alt", "title") or (name not in ("class", "style") and _is_prose(value))
            ):
                self._set_apart(one_line(value), self._line, "an image" if tag == "img" else "markup")
        # A browser takes "<the mayor resigned>" for a tag.
        if len(bare := [name for name, value in attrs if value is None]) > 1:
            self.leave(self._line, "markup", " ".join([tag, *bare]))

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE_TAGS:
            self._end_block()
        if self._open_tags[tag]:
            self._close_to(next(n for n in range(len(self._open) - 1, 0, -1) if self._open[n].tag == tag))

    def _close_to(self, depth: int) -> None:
        while len(self._open) > depth:
            tag = self._open[-1].tag
            if tag not in _INLINE_TAGS:
                self._end_block()
            self._open.pop()
            self._open_tags[tag] -= 1
            if tag == "table":
                blocks, headings = self._tables.pop().read()
                self._add(blocks)
                self.left_out += headings
            elif tag in ("td", "th") and self._tables:
                self._tables[-1].close_cell()

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.tag == "style":
            # Unlike a script's, a stylesheet's prose can only be a comment.
            self.leave(self._line, "code", data)
        elif element.aside:
            self._set_apart(data, self._line, element.aside)
        elif element.link:
            line, label = self._line, ""
            if self._pieces and self._pieces[-1][1].link == element.link:
                line, (label, _) = self._pieces.pop()
            self._pieces.append((line, TextRun(label + data.replace("\n", " "), element.link)))
        elif element.tag in ("sup", "sub") and len(data) <= LONGEST_RAISED:
            before = self._pieces[-1][1].text[-1:].strip() if self._pieces else ""
            seen = plain_text(f"{escape(before)}<{element.tag}>{escape(data)}</{element.tag}>")[len(before) :]
            # What a page's reader would drop is a footnote's mark.
            self._pieces.append((self._line, TextRun(seen or f"[{data.strip('[]()')}]")))
        else:
            lines = enumerate(data.splitlines(keepends=True), self._line)
            self._pieces += [(line, TextRun(text)) for line, text in lines]

    def handle_comment(self, data: str) -> None:
        self.leave(self._line, "a comment", data)

    def handle_decl(self, decl: str) -> None:
        self.leave(self._line, "markup", decl)

    def handle_pi(self, data: str) -> None:
        self.leave(self._line, "markup", data)

    def _end_block(self) -> None:
        """Ends the block that is being read. A line that opens a note or a list of sources starts another."""
        kind, blocks, follows_a_label = self._open[-1].kind, list[DraftBlock](), False
        for line, pieces in _lines(self._pieces):
            said = one_line("".join(piece.text for piece in pieces))
            is_a_label = SOURCE_LIST.fullmatch(said) is not None
            if not blocks or _NEW_ITEM.match(said) or is_a_label or follows_a_label:
                blocks.append(DraftBlock(line, kind))
            follows_a_label = is_a_label
            blocks[-1].pieces += pieces
        self._pieces = []
        if blocks and kind == "item":
            blocks[0], self._number = replace(blocks[0], number=self._number), ""
        self._add(blocks)

    def _add(self, blocks: Sequence[DraftBlock]) -> None:
        if self._tables:
            self._tables[-1].add(blocks)
        else:
            self.blocks += blocks


def _lines(pieces: Sequence[tuple[int, TextRun]]) -> Iterator[tuple[int, list[TextRun]]]:
    """Yields the number and the pieces of each line that is not blank."""
    for line, found in groupby(pieces, key=lambda piece: piece[0]):
        own = [piece for _, piece in found]
        if any(piece.link or piece.text.strip() for piece in own):
            yield line, own


def _is_prose(line: str) -> bool:
    return (len(line.split()) >= 4 or reads_as_a_sentence(line)) and not _CODE_SIGNS.search(line.strip())
