"""What an address or a file turns out to hold. These are cached, so none depends on who asked, or when."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from msgspec import Struct, structs

from newsroom.records import Article, Lead

MAX_MEGABYTES = 10
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
SAME_TITLE_CHARACTERS = 40
TOO_LARGE = f"larger than {MAX_MEGABYTES} MB"
OWN_EDITION = "one of newsroom's own editions, not an outlet"
LONGEST_DATELINE = 300
_TIME_AFTER_A_DAY = re.compile(r", \d\d:\d\d")


def datelines(lines: Iterable[str]) -> str:
    """Returns the first few of these lines that give a time of day after a comma, for `Page.datelines`."""
    timed = [line for line in lines if len(line) < LONGEST_DATELINE and _TIME_AFTER_A_DAY.search(line)]
    return "\n".join(timed[:3])


class Page(Struct, frozen=True, tag=True):
    article: Article
    feeds: tuple[str, ...] = ()
    """The feeds that it advertises."""
    index: bool = False
    """A home or section page, which lists articles and is none itself."""
    thin: bool = False
    """A few words that do not claim to be an article: read only if the user named them."""
    date_is_a_guess: bool = False
    """Neither its markup nor its byline gives one."""
    continued: str = ""
    """The address of a further page of the article, which has not been read."""
    live: bool = False
    """It is a log of updates, dated by the latest."""
    not_news: str = ""
    """Why it may never run, if its markup or the labels around its text say so."""
    datelines: str = ""
    """Lines that give a time of day, which its text may have lost. Our own editions are known by theirs."""

    def joined_by(self, further: "Page") -> "Page":
        """With the next page's text, if that has the same headline and so is not another article."""
        own, theirs = self.article, further.article
        if not theirs.source.title.startswith(own.source.title[:SAME_TITLE_CHARACTERS]):
            return structs.replace(self, continued="")
        text = "\n".join(dict.fromkeys([*own.text.splitlines(), *theirs.text.splitlines()]))
        article = replace(own, text=text, links=own.links + theirs.links)
        return structs.replace(self, article=article, continued=further.continued)


class Feed(Struct, frozen=True, tag=True):
    entries: tuple[Lead, ...]
    older: str = ""
    """The address of its next page, which has earlier entries."""
    cut: str = ""
    """Why its last entries were not read, if they were not."""


class FeedList(Struct, frozen=True, tag=True):
    feeds: tuple[Lead, ...]


class Unreadable(Struct, frozen=True, tag=True):
    reason: str
    shell: bool = False
    """Its site probably answers so at every such address."""
    moved_to: str = ""
    """The address that it sends a browser on to."""


class Bundle(Struct, frozen=True, tag=True):
    parts: tuple[tuple[str, Page | Unreadable], ...]
    """A mailbox's messages, or a message and its attachments, each with an address of its own."""


Document: TypeAlias = Page | Feed | FeedList | Bundle | Unreadable
