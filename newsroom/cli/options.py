"""The options that commands share."""

from typing import Annotated

from typer import Option

from newsroom.errors import UsageError
from newsroom.options import DEFAULT_SINCE, DEFAULT_STORIES, DEFAULT_WORDS
from newsroom.records import Format
from newsroom.settings import likely

_FORMATS: dict[str, Format] = {"md": "md", "json": "json", "html": "html", "text": "text"}
_FORMAT_ALIASES: dict[str, Format] = {"markdown": "md", "txt": "text"}


def format_named(name: str | None) -> Format | None:
    if name is None:
        return None
    if found := (_FORMATS | _FORMAT_ALIASES).get(name.strip().lower()):
        return found
    raise UsageError(f"There is no format called {name}.", hint=likely(name, tuple(_FORMATS)))


Since = Annotated[
    str | None,
    Option(metavar="WHEN", help=f"How far back: 24h, 3d or a date. Default {DEFAULT_SINCE} for an edition."),
]
Stories = Annotated[
    int | None, Option(metavar="N", help=f"At most so many stories. Default {DEFAULT_STORIES}.")
]
Words = Annotated[
    int | None, Option(metavar="N", help=f"Length in all. Default {DEFAULT_WORDS} for an edition.")
]
Sources = Annotated[
    list[str] | None,
    Option("--source", metavar="X", help="A page, feed, OPML list, file or folder. Repeatable."),
]
Search = Annotated[
    str | None, Option(metavar="NAMES", help="duckduckgo, tavily or searxng; or several, to try in order.")
]
NoAds = Annotated[bool, Option("--no-ads", help="Leave the ad out.")]
Sponsor = Annotated[str | None, Option(metavar="TEXT", help="What the ad promotes, with its link and offer.")]
Lang = Annotated[
    str | None, Option(metavar="LANGUAGE", help="The language to write in, such as fr or French.")
]
Region = Annotated[str | None, Option(metavar="CODE", help="Where to search, such as uk-en or de-de.")]
Style = Annotated[
    str | None, Option(metavar="NAME", help="wire, bulletin, newsletter, or the path of a house style file.")
]
Model = Annotated[str | None, Option(metavar="NAME", help="builtin, or provider:name.")]
Checker = Annotated[
    str | None, Option(metavar="LAYER", help="rules, model or local. Default: the best at hand.")
]
RecursionLimit = Annotated[
    int, Option(metavar="N", help="Most steps for the graph, and for each agent in it.")
]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Most tokens, in and out, for the whole run.")]
Deadline = Annotated[
    str | None, Option(metavar="TIME", help="Most time for the whole run, such as 90s or 5m.")
]
Review = Annotated[bool, Option("--review", help="Wait for your approval before publishing.")]
FormatName = Annotated[
    str | None,
    Option("--format", metavar="FORMAT", help="md, json, html or text. Default: by -o's suffix, or md."),
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write here, not to stdout. Takes {date} and {time}."),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
NoColor = Annotated[bool, Option("--no-color", help="Use no colour.")]
