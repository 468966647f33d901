"""What an address or a file turns out to hold. These are cached, so none depends on who asked, or when."""

from typing import TypeAlias

from msgspec import Struct

from newsroom.records import Article, Lead

MAX_MEGABYTES = 10
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
TOO_LARGE = f"larger than {MAX_MEGABYTES} MB"


class Page(Struct, frozen=True, tag=True):
    article: Article
    feeds: tuple[str, ...] = ()
    """The feeds that it advertises."""
    index: bool = False
    """A home or section page, which lists articles and is none itself."""
    thin: bool = False
    """A few words that do not claim to be an article: read only if the user named them."""


class Feed(Struct, frozen=True, tag=True):
    entries: tuple[Lead, ...]


class FeedList(Struct, frozen=True, tag=True):
    feeds: tuple[Lead, ...]


class Unreadable(Struct, frozen=True, tag=True):
    reason: str


Document: TypeAlias = Page | Feed | FeedList | Unreadable
