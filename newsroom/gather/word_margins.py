"""Adds to a Word draft the text that is not in its body, so that a check passes over none of it."""

import re
from collections.abc import Iterator
from html import escape
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from lxml import etree

from newsroom.gather.word_blocks import WordFileError
from newsroom.text import one_line

NEARBY = 2_000
_PRINTED = re.compile(r"word/(?:header|footer|charts/chart|diagrams/data)\d*\.xml")
_WRITTEN = re.compile(r"word/(?:document|footnotes|endnotes|comments)\d*\.xml")
_NOT_LETTERS = re.compile(r"<su[bp]>|</su[bp]>|[\W_]")


def with_margins(markdown: str, body: bytes) -> str:
    """Returns the Markdown of a Word file with the rest of the file's text after it.

    Headers, footers, charts and diagrams become paragraphs, and a picture's description an image.
    Other text that the Markdown lacks, such as a comment or a deleted or hidden run, becomes a comment.
    """
    read, added, at = _NOT_LETTERS.sub("", markdown), [], 0
    for is_printed, part in _parts(body):
        for paragraph in part.iter("{*}p"):
            unread = ""
            for run in paragraph.iter("{*}r"):
                text = "".join(one.text or " " for one in run.iterchildren("{*}t", "{*}delText", "{*}tab"))
                letters = _NOT_LETTERS.sub("", text)
                # Runs come in the Markdown's order, so the search seldom has to start again.
                found = read.find(letters, at, at + len(letters) + NEARBY)
                found = -1 if is_printed else found if found >= 0 else read.find(letters)
                at, unread = (found, f"{unread} ") if letters and found >= 0 else (at, unread + text)
            if any(map(str.isalpha, unread)):
                added.append(f"<p>{_inert(unread)}</p>" if is_printed else f"<!-- {_inert(unread)} -->")
        if values := " ".join(value.text or "" for value in part.iter("{*}v")):
            added.append(f"<!-- A chart's data: {_inert(values)} -->")
        described = (
            picture.get(name, "") for picture in part.iter("{*}docPr") for name in ("title", "descr")
        )
        added += (f'<img alt="{_inert(text)}">' for text in described if text.strip())
    return markdown + "".join(f"\n{block}\n" for block in dict.fromkeys(added))


def _parts(body: bytes) -> Iterator[tuple[bool, etree._Element]]:
    """Yields each part that holds text, and whether all its text prints outside the body."""
    archive, parser = ZipFile(BytesIO(body)), etree.XMLParser(resolve_entities=False)
    for name in sorted(archive.namelist()):
        if _PRINTED.fullmatch(name) or _WRITTEN.fullmatch(name):
            try:
                yield _PRINTED.fullmatch(name) is not None, etree.fromstring(archive.read(name), parser)
            except (BadZipFile, ZlibError, etree.XMLSyntaxError) as error:
                raise WordFileError("a damaged Word file (open it and save it again)") from error


def _inert(text: str) -> str:
    return escape(one_line(text)).replace("%%", "%&#37;")
