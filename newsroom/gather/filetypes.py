"""The kinds of file that newsroom reads. Their readers are slow to import, so they are named here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileType:
    reader: str
    """A function of this package, as "module.name", from text and its address to a `Document`."""
    suffixes: tuple[str, ...]
    """A folder's files are opened only if they have one of some type's."""
    roots: tuple[str, ...] = ()
    """First tags that mark it. They overrule the name: servers and files mislabel feeds as often as not."""
    media: str = ""
    """A part of its media type."""
    opening: str = ""
    """A pattern for how it starts, for a file whose name says nothing."""


PAGE = FileType("pages.read_page", (".html", ".htm", ".xhtml"), ("html",), "html")
NOTE = FileType("notes.read_note", (".txt", ".text", ".md", ".markdown"))
FILE_TYPES = (
    FileType("feeds.read_feed", (".rss", ".atom", ".rdf", ".xml"), ("rss", "feed", "rdf")),
    FileType("feeds.read_opml", (".opml",), ("opml",)),
    FileType("feeds.read_json_feed", (".json",), media="json", opening=r"(?s)\{.*jsonfeed\.org"),
    PAGE,
    NOTE,
)
