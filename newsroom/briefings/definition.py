"""A `[briefing.NAME]` table, checked, and freed from the working folder."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from newsroom.config import Table
from newsroom.errors import UsageError
from newsroom.gather.files import named_files
from newsroom.gather.search import search_services, services_of
from newsroom.options import STYLES, Order, options_of
from newsroom.publish.files import format_of, is_dated, is_stream, output_path, refuse_to_replace
from newsroom.publish.formats import find_format
from newsroom.records import Edition
from newsroom.settings import Settings
from newsroom.text import likely, shorten

MAX_TOPICS = 20
MAX_DESTINATIONS = 50
STDOUT = "-"
MAX_TITLE_CHARACTERS = 120
KEYS = (
    "title",
    "topic",
    "topics",
    "sections",
    *options_of("briefing"),
    "format",
    "output",
    "atom",
    "deliver",
    "all_clear",
)
_READERS: dict[str, Callable[[Table, str], object]] = {
    "whole": Table.number,
    "switch": Table.switch,
    "texts": Table.texts,
    "paths": Table.texts,
}
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_FLAG = re.compile(r"--([a-z-]+)")


@dataclass(frozen=True)
class Briefing:
    name: str
    config: Path
    order: Order = field(repr=False)
    format: str = "md"
    """For standard output."""
    prints: bool = True
    outputs: tuple[str, ...] = ()
    """Patterns, relative to the config file."""
    atom: Path | None = None
    deliver: tuple[str, ...] = field(default=(), repr=False)
    all_clear: bool = False
    title: str = ""
    sections: Mapping[str, str] = field(default_factory=dict)
    """For each topic of a named section, that name."""

    def dressed(self, edition: Edition) -> Edition:
        """The edition under this briefing's title and section names."""
        only_topic = self.order.topics[0] if len(self.order.topics) == 1 else ""
        stories = (
            replace(s, section=self.sections.get(s.section or only_topic, s.section)) for s in edition.stories
        )
        return replace(edition, kind="briefing", title=self.title, stories=tuple(stories))


def read_briefing(table: Table, settings: Settings) -> Briefing:
    table.only(KEYS)
    outputs, atom = table.texts("output"), table.text("atom")
    deliver = _expanded(table, "deliver", settings)
    if len(outputs) + len(deliver) > MAX_DESTINATIONS:
        raise table.mistake(f"a briefing can have at most {MAX_DESTINATIONS} destinations.")
    try:
        format = find_format(table.text("format") or "md").name
    except UsageError as error:
        raise table.mistake(error.message[0].lower() + error.message[1:], error.hint) from None
    if len(title := table.text("title") or "") > MAX_TITLE_CHARACTERS:
        raise table.mistake(f"title can have at most {MAX_TITLE_CHARACTERS} characters.")
    sections = _sections(table)
    order = _order(table, settings, tuple(sections))
    for path in filter(Path.is_file, replaced_files(table)):
        try:
            refuse_to_replace(
                path, [table.path, table.path.with_name(".env"), *named_files([*order.sources, order.style])]
            )
        except UsageError as error:
            raise table.mistake(error.message, error.hint) from None
    return Briefing(
        table.name,
        table.path,
        order,
        format,
        prints=STDOUT in outputs or not (outputs or atom or deliver),
        outputs=tuple(_pattern(table, output) for output in outputs if output != STDOUT),
        atom=_beside(table, atom) if atom else None,
        deliver=deliver,
        all_clear=bool(table.switch("all_clear")),
        title=title,
        sections=sections,
    )


def replaced_files(table: Table) -> list[Path]:
    """Returns the files that each edition of a briefing replaces: its undated outputs and its feed."""
    paths = [
        table.path.parent / output_path(_pattern(table, output), when=datetime.now(UTC), name=table.name)
        for output in dict.fromkeys(table.texts("output"))
        if output != STDOUT and not is_dated(output)
    ]
    paths += [_beside(table, atom)] if (atom := table.text("atom")) else []
    return [path for path in paths if not is_stream(path)]


def writers_by_file(tables: Iterable[Table]) -> dict[str, list[str]]:
    """Returns the names of the briefings that replace each file, by its real path."""
    writers = defaultdict(list)
    for table in tables:
        # A table with a mistake never runs, so it overwrites nothing.
        with suppress(UsageError):
            for path in replaced_files(table):
                writers[os.path.realpath(path)].append(table.name)
    return writers


def refuse_shared_files(table: Table, writers: Mapping[str, list[str]]) -> None:
    """Raises if an edition of this briefing would replace another's, or its own feed."""
    for path in replaced_files(table):
        others = list(writers[os.path.realpath(path)])
        others.remove(table.name)
        if others:
            whose = "it twice" if others[0] == table.name else f"[briefing.{others[0]}] too"
            raise table.mistake(
                f"{path} is written by {whose}, and one edition would replace the other.",
                "Give each its own path. An output may hold {name}.",
            )


def _sections(table: Table) -> dict[str, str]:
    named = table.values.get("sections", {})
    if not isinstance(named, dict):
        raise table.mistake(
            "sections must give each section's name and topics.",
            'Write it like sections = { Markets = ["stock market", "the Fed"], Space = "SpaceX" }.',
        )
    sections: dict[str, str] = {}
    for name in named:
        if not (topics := replace(table, values=named).texts(name)):
            raise table.mistake(f"the section {shorten(name, 40)} has no topics.")
        if twice := sections.keys() & topics:
            raise table.mistake(f"the topic {shorten(min(twice), 40)} is in two sections.")
        sections |= dict.fromkeys(topics, str(name))
    return sections


def _order(table: Table, settings: Settings, in_sections: tuple[str, ...]) -> Order:
    loose = [topic for topic in table.texts("topic") + table.texts("topics") if topic not in in_sections]
    topics = tuple(dict.fromkeys((*loose, *in_sections)))
    sources = _expanded(table, "sources", settings)
    if not topics and not sources:
        raise table.mistake("it has no topic and no sources.", 'Add a line like topic = "SpaceX".')
    if len(topics) > MAX_TOPICS:
        raise table.mistake(f"a briefing can have at most {MAX_TOPICS} topics.", "Split it in two.")
    sponsor, ads = table.text("sponsor"), table.switch("ads")
    if ads and not sponsor:
        raise table.mistake("a briefing carries ads only with a sponsor.", "Add sponsor, or leave out ads.")

    options: dict[str, Any] = {
        key: _READERS.get(spec.kind, Table.text)(table, key)
        for key, spec in options_of("briefing").items()
        if key != "search"
    }
    options["sources"] = [source if "://" in source else _beside(table, source) for source in sources]
    options["search"] = _search(table, settings, has_topics=bool(topics), has_sources=bool(sources))
    options["sponsor"] = None if ads is False else sponsor
    if style := table.text("style"):
        options["style"] = style.lower() if style.lower() in STYLES else _style_file(table, style)
    try:
        order = Order.of(**options | {"topics": topics, "ads": bool(options["sponsor"])})
        services_of(order, settings)
        return order
    except UsageError as error:
        as_key = _FLAG.sub(lambda flag: flag[1].replace("-", "_"), error.message)
        raise table.mistake(as_key, error.hint) from error


def _search(table: Table, settings: Settings, *, has_topics: bool, has_sources: bool) -> str:
    value = table.values.get("search", not has_sources)
    services = (str(value) if isinstance(value, bool) else " ".join(table.texts("search"))).lower()
    if services == "true":
        services = " ".join(search_services(settings.get("NEWSROOM_SEARCH")))
    if services in ("false", "none", ""):
        if not has_sources:
            raise table.mistake("with search off and no sources, there is nothing to read.", "Add sources.")
        return "none"
    if not has_topics:
        raise table.mistake("there is no topic to search for.", "Add a topic, or leave out search.")
    return services


def _pattern(table: Table, pattern: str) -> str:
    try:
        format_of(output_path(pattern, when=datetime.now(UTC)))
    except UsageError as error:
        raise table.mistake(f"output: {error.message}", error.hint) from error
    return pattern


def _style_file(table: Table, style: str) -> Path:
    if not (path := _beside(table, style)).is_file():
        raise table.mistake(f"style is neither a built-in style nor a file at {path}.", likely(style, STYLES))
    return path


def _beside(table: Table, path: str) -> Path:
    try:
        return table.path.parent / Path(path).expanduser()
    except RuntimeError:
        raise table.mistake(f"{path} is in the home of an unknown user.", "Write the path in full.") from None


def _expanded(table: Table, key: str, settings: Settings) -> tuple[str, ...]:
    """The key's texts, with each ${NAME} filled from the environment or the `.env` beside the file."""

    def fill(variable: re.Match[str]) -> str:
        if not (value := settings.get(variable[1]) or settings.get(variable[1].upper())):
            raise table.mistake(
                f"{key} uses {variable[0]}, which is not set.", f"Set it in {table.path.parent / '.env'}."
            )
        return value

    return tuple(dict.fromkeys(_VARIABLE.sub(fill, text) for text in table.texts(key)))


def variables(table: Table) -> list[str]:
    """The names that the table takes from the environment."""
    return [
        name
        for key in ("sources", "deliver")
        for text in table.texts(key)
        for name in _VARIABLE.findall(text)
    ]
