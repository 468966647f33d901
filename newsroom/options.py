"""What the user asked for: the options that the command line, the API and briefings share."""

import re
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from newsroom.errors import UsageError
from newsroom.records import Focus, Format, Layer, Window
from newsroom.settings import likely, search_services

DEFAULT_SINCE = "7d"
FEATURE_SINCE = "30d"
DEFAULT_STORIES = 5
DEFAULT_WORDS = 800
DEFAULT_RECURSION_LIMIT = 40
MAX_REQUEST_CHARACTERS = 2_000
MAX_SPONSOR_CHARACTERS = 600
# As an order's `search`, it names no service: a Python caller brought their own.
OWN_SEARCH = ""
CHECKERS: tuple[Layer, ...] = ("rules", "model", "local")
RANGES = {
    "stories": (1, 10_000),
    "words": (50, 20_000),
    "recursion_limit": (1, 10_000),
    "max_tokens": (1, 100_000_000),
    "deadline": (0.1, 86_400),
}
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_SPAN = re.compile(r"(\d{1,6}(?:\.\d+)?) ?(s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hrs?|hours?|d|days?|w|weeks?)")


def span_seconds(text: str) -> float | None:
    """Seconds in "90s", "24h" or "3 days"."""
    match = _SPAN.fullmatch(text.strip().lower())
    return float(match[1]) * _SECONDS[match[2][0]] if match else None


def window_start(since: str, now: datetime) -> datetime:
    try:
        if (seconds := span_seconds(since)) is not None:
            start = now - timedelta(seconds=seconds)
        else:
            start = datetime.fromisoformat(since.strip())
    except (ValueError, OverflowError):
        raise UsageError(
            f"Cannot read {since!r} as a time for --since.", hint="Write it like 24h, 3d, 2w or 2026-12-31."
        ) from None
    start = start if start.tzinfo else start.replace(tzinfo=UTC)
    if start >= now:
        raise UsageError(f"--since {since} is not in the past.")
    return start


def deadline_seconds(deadline: str | float | None) -> float | None:
    if not isinstance(deadline, str):
        return deadline
    if (seconds := span_seconds(deadline) or span_seconds(deadline + "s")) is None:
        raise UsageError(f"Cannot read {deadline!r} as a deadline.", hint="Write it like 90, 90s or 5m.")
    return seconds


@dataclass(frozen=True)
class Order:
    """None means "not given": the request's own words, then the default, decide."""

    request: str = ""
    workflow: Literal["write", "wire", "ask", "feature", "chat", "check"] = "write"
    topics: tuple[str, ...] = ()
    """Plain subjects, a section each, in place of a request."""
    since: str | None = None
    stories: int | None = None
    words: int | None = None
    sources: tuple[str, ...] = ()
    search: str | None = None
    """Services to try in order, or "none". Unset, there is a search only if there are no sources."""
    ads: bool | None = None
    sponsor: str = ""
    lang: str = ""
    region: str = ""
    style: str = "wire"
    """wire, bulletin, newsletter, or the path of a house style file."""
    model: str | None = None
    checker: Layer | None = None
    recursion_limit: int = DEFAULT_RECURSION_LIMIT
    max_tokens: int | None = None
    deadline: float | None = None
    review: bool = False
    require: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    allow_outlets: tuple[str, ...] = ()
    block_outlets: tuple[str, ...] = ()
    output: str = ""
    format: Format = "md"
    """With `output`, how the command line was to print it, so that `resume` does the same."""

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise UsageError(f"--{name.replace('_', '-')} must be from {least:,} to {most:,}.")
        if len(self.request) > MAX_REQUEST_CHARACTERS:
            raise UsageError(f"The request is over {MAX_REQUEST_CHARACTERS:,} characters long.")
        if len(self.sponsor) > MAX_SPONSOR_CHARACTERS:
            raise UsageError(f"The sponsor's text is over {MAX_SPONSOR_CHARACTERS:,} characters long.")
        if self.sponsor and not self.sponsor.strip():
            raise UsageError("The sponsor's text is blank.")
        if self.sponsor and self.ads is False:
            raise UsageError("--sponsor and --no-ads contradict each other.", hint="Leave one out.")
        if self.checker is not None and self.checker not in CHECKERS:
            raise UsageError(
                f"There is no checker called {self.checker}.", hint=likely(self.checker, CHECKERS)
            )
        if self.search and self.searches:
            search_services(self.search)
        if self.since is not None:
            window_start(self.since, datetime.now(UTC))

    @classmethod
    def of(cls, **options: Any) -> "Order":
        """An order from options as people give them: one item or many, a path or text, "5m" or 300."""
        defaults = {field.name: field.default for field in fields(cls)}
        given = {name: value for name, value in options.items() if value is not None}
        for name, value in given.items():
            if name not in defaults:
                raise UsageError(f"There is no option called {name}.", hint=likely(name, tuple(defaults)))
            if defaults[name] == ():
                given[name] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
            elif name == "deadline":
                given[name] = deadline_seconds(value)
            elif name in ("since", "style"):
                given[name] = str(value)
            elif name == "checker":
                given[name] = value.strip().lower()
        return cls(**given)

    @property
    def searches(self) -> bool:
        return self.search.strip().lower() != "none" if self.search is not None else not self.sources

    def focus(self, subject: str) -> Focus:
        return Focus(subject, self.require, self.exclude, self.allow_outlets, self.block_outlets)

    def window(self, now: datetime) -> Window:
        if self.since is not None:
            return Window(window_start(self.since, now), now, chosen=True)
        if self.workflow in ("ask", "chat"):
            return Window(None, now)
        return Window(window_start(FEATURE_SINCE if self.workflow == "feature" else DEFAULT_SINCE, now), now)


@dataclass(frozen=True)
class Decision:
    """The user's word on a draft that waits for approval."""

    action: Literal["approve", "drop", "note"] = "approve"
    stories: tuple[int, ...] = ()
    """Numbered from 1. A note with none is for all."""
    note: str = ""
