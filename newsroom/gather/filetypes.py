"""The kinds of file that newsroom reads. Their readers are slow to import, so they are named here."""

import re
from dataclasses import dataclass

MAX_DOCUMENT_MEGABYTES = 50


@dataclass(frozen=True)
class FileType:
    reader: str
    """A function of this package, as "module.name", from its content and address to a `Document`."""
    suffixes: tuple[str, ...]
    """A folder's files are opened only if they have one of some type's."""
    roots: tuple[str, ...] = ()
    """First tags that mark it. They overrule the name: servers and files mislabel feeds as often as not."""
    media: str = ""
    """A part of its media type."""
    opening: str = ""
    """A pattern for how it starts, for a file whose name says nothing."""

    def opens(self, body: bytes) -> bool:
        return re.match(self.opening.encode(), body) is not None


PAGE = FileType("pages.read_page", (".html", ".htm", ".xhtml"), ("html",), "html")
NOTE = FileType("notes.read_note", (".txt", ".text", ".md", ".markdown"))
FILE_TYPES = (
    FileType("feeds.read_feed", (".rss", ".atom", ".rdf", ".xml"), ("rss", "feed", "rdf")),
    FileType("feeds.read_opml", (".opml",), ("opml",)),
    FileType(
        "feeds.read_json_feed", (".json",), media="json", opening=r'(?s)\{.*(?:jsonfeed\.org|"writer":)'
    ),
    PAGE,
    NOTE,
)

PDF = FileType("pdf.read_pdf", (".pdf",), opening=r"(?:\xef\xbb\xbf)?\s*%PDF-")
WORD = FileType("word.read_word", (".docx",), opening=r"(?s)PK\x03\x04.*word/document")
MAIL = FileType(
    "mail.read_mail",
    (".eml", ".mbox", ".mbx"),
    opening=r"From (?:\S+ .*\d:\d\d.*|-? *\r?)\n(?:>From .*\n)?[\w-]+:"
    r"|(?i:(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:message-id|mime-version|received):)",
)
DOCUMENT_TYPES = (PDF, WORD, MAIL)
"""Their readers take bytes, not text, and are imported only when such a file is met."""
