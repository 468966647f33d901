"""The one schema of options, behind the command line, the Python API, briefings, the page and MCP."""

import re
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeAlias

from newsroom.errors import UsageError
from newsroom.records import Focus, Layer, Window
from newsroom.text import likely

DEFAULT_SINCE = "7d"
FEATURE_SINCE = "30d"
FEATURE_WORDS = 1_600
ANSWER_WORDS = 120
DEFAULT_STORIES = 5
DEFAULT_WORDS = 800
DEFAULT_RECURSION_LIMIT = 40
MAX_REQUEST_CHARACTERS = 2_000
MAX_SPONSOR_CHARACTERS = 600
# As an order's `search`, it names no service: a Python caller brought their own.
OWN_SEARCH = ""
STYLES = ("wire", "bulletin", "newsletter", "links")
CHECKERS: tuple[Layer, ...] = ("rules", "model", "local")
_WRITING = "write feature briefing"
_WORDING = f"{_WRITING} ask chat"
_RESEARCH = f"{_WORDING} wire"
_FILTERED = f"{_RESEARCH} serve caller"
_MODELLED = f"{_WORDING} check serve mcp"

ValueKind: TypeAlias = Literal["text", "texts", "whole", "switch", "path", "paths", "since", "deadline"]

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
    start = start if start.tzinfo else start.astimezone(UTC)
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
class OptionSpec:
    kind: ValueKind
    takers: frozenset[str]
    """The commands and Python calls that take it; "briefing" is a table in the config file.

    With "caller", an MCP caller may set it, in the tools that are named after those commands.
    """
    metavar: str
    help: str
    flags: tuple[str, ...] = ()
    """Where they are not its name with hyphens. A switch whose flag begins --no- is turned off by it."""
    bounds: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    """The values that have names. A path may be given in place of one, if that is its kind."""

    def flags_for(self, name: str) -> tuple[str, ...]:
        return self.flags or (f"--{name.replace('_', '-')}",)


def option(
    default: Any,
    kind: ValueKind,
    takers: str,
    metavar: str,
    help: str,
    *flags: str,
    bounds: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
) -> Any:
    spec = OptionSpec(kind, frozenset(takers.split()), metavar, help, flags, bounds, choices)
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Order:
    """What the user asked for. None means "not given": the request's own words, then the default, decide.

    The archive stores it by field name, so a new field needs a default.
    """

    request: str = ""
    workflow: Literal["write", "wire", "ask", "feature", "chat", "check"] = "write"
    topics: tuple[str, ...] = ()
    """Plain subjects, a section each, in place of a request."""
    since: str | None = option(
        None,
        "since",
        f"{_RESEARCH} caller",
        "WHEN",
        f"How far back: 24h, 3d or a date. Default {DEFAULT_SINCE}; feature {FEATURE_SINCE}; ask no limit.",
    )
    stories: int | None = option(
        None,
        "whole",
        "write wire briefing caller",
        "N",
        f"At most so many stories. Default {DEFAULT_STORIES}.",
        bounds=(1, 10_000),
    )
    words: int | None = option(
        None,
        "whole",
        f"{_WORDING} caller",
        "N",
        f"Length in all. Default {DEFAULT_WORDS}; feature {FEATURE_WORDS:,}; ask {ANSWER_WORDS}.",
        bounds=(50, 20_000),
    )
    sources: tuple[str, ...] = option(
        (),
        "paths",
        f"{_RESEARCH} check serve mcp caller",
        "X",
        "A page, feed, OPML list, file or folder. Repeatable.",
        "--source",
    )
    search: str | None = option(
        None,
        "text",
        f"{_RESEARCH} serve mcp",
        "NAMES",
        "duckduckgo, tavily, searxng or hackernews, several to try in order, or none.",
    )
    """Or "none". Unset, there is a search only if there are no sources."""
    ads: bool | None = option(
        None, "switch", f"{_WRITING} serve mcp caller", "", "Leave the ad out.", "--no-ads"
    )
    sponsor: str = option(
        "", "text", f"{_WRITING} serve mcp caller", "TEXT", "What the ad promotes, with its link and offer."
    )
    lang: str = option(
        "", "text", f"{_RESEARCH} mcp caller", "LANGUAGE", "The language to write in, such as fr or French."
    )
    region: str = option(
        "", "text", f"{_RESEARCH} serve mcp caller", "CODE", "Where to search, such as uk-en or de-de."
    )
    style: str = option(
        "wire",
        "path",
        f"{_WRITING} mcp caller",
        "NAME",
        f"{', '.join(STYLES)}, or the path of a house style file.",
        choices=STYLES,
    )
    model: str | None = option(
        None, "text", f"{_MODELLED} brief resume", "NAME", "builtin, or provider:name."
    )
    checker: Layer | None = option(
        None,
        "text",
        _MODELLED,
        "LAYER",
        "rules, model or local. Default: the best at hand.",
        choices=CHECKERS,
    )
    review: bool = option(False, "switch", "write feature", "", "Wait for your approval before publishing.")
    require: tuple[str, ...] = option(
        (), "texts", _FILTERED, "TERM", "Only articles with this term. Repeatable."
    )
    exclude: tuple[str, ...] = option(
        (), "texts", _FILTERED, "TERM", "No articles with this term. Repeatable."
    )
    allow_outlets: tuple[str, ...] = option(
        (),
        "texts",
        _FILTERED,
        "NAME",
        "Only this outlet or domain. Repeatable.",
        "--allow-outlet",
        "--allow-outlets",
    )
    block_outlets: tuple[str, ...] = option(
        (),
        "texts",
        _FILTERED,
        "NAME",
        "Never this outlet or domain. Repeatable.",
        "--block-outlet",
        "--block-outlets",
    )
    recursion_limit: int = option(
        DEFAULT_RECURSION_LIMIT,
        "whole",
        f"{_WORDING} mcp",
        "N",
        f"Most steps for the graph, and for each agent in it. Default {DEFAULT_RECURSION_LIMIT}.",
        bounds=(1, 10_000),
    )
    max_tokens: int | None = option(
        None,
        "whole",
        f"{_MODELLED} brief resume",
        "N",
        "Most tokens, in and out, for a run or a chat message.",
        bounds=(1, 100_000_000),
    )
    deadline: float | None = option(
        None,
        "deadline",
        f"{_MODELLED} wire read brief resume",
        "TIME",
        "Most time for a run or a chat message, such as 90s or 5m.",
        bounds=(0.1, 86_400),
    )
    output: str = ""
    format: str = "md"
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
        if self.since is not None:
            window_start(self.since, datetime.now(UTC))

    @classmethod
    def of(cls, **options: Any) -> "Order":
        """An order from options as people give them: one item or many, a path or text, "5m" or 300."""
        defaults = {each.name: each.default for each in fields(cls)}
        given = {name: value for name, value in options.items() if value is not None}
        for name, value in given.items():
            if name not in defaults:
                raise UsageError(f"There is no option called {name}.", hint=likely(name, tuple(defaults)))
            kind = OPTIONS[name].kind if name in OPTIONS else ""
            if defaults[name] == ():
                given[name] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
            elif kind == "deadline":
                given[name] = deadline_seconds(value)
            elif kind in ("since", "path"):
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


OPTIONS: dict[str, OptionSpec] = {each.name: each.metadata["spec"] for each in fields(Order) if each.metadata}
RANGES = {name: spec.bounds for name, spec in OPTIONS.items() if spec.bounds}


def options_of(taker: str) -> dict[str, OptionSpec]:
    return {name: spec for name, spec in OPTIONS.items() if taker in spec.takers}


@dataclass(frozen=True)
class Decision:
    """The user's word on a draft that waits for approval."""

    action: Literal["approve", "drop", "note"] = "approve"
    stories: tuple[int, ...] = ()
    """Numbered from 1. A note with none is for all."""
    note: str = ""
