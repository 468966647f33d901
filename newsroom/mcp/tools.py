"""The seven tools: what each takes, does and gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeAlias, TypedDict

from msgspec import Meta

from newsroom.api import inspection
from newsroom.archive.store import Archive, Summary
from newsroom.errors import SourceError, UsageError
from newsroom.mcp.arguments import ToolArguments, option_type
from newsroom.mcp.engine import ToolCall
from newsroom.mcp.results import ToolOutput, check_result, edition_result, history_result, reading_result
from newsroom.options import MAX_REQUEST_CHARACTERS, OPTIONS
from newsroom.publish.json_shapes import ArticleJson, CheckJson, EditionJson, Gaps
from newsroom.records import Article, Skipped

MOST_TEXTS = 200
MOST_TEXT_CHARACTERS = 5_000_000
MOST_EDITIONS = 200

Given: TypeAlias = dict[str, Any]


class ReadingJson(TypedDict):
    articles: list[ArticleJson]
    gaps: Gaps


class HistoryJson(TypedDict):
    editions: list[Summary]
    gaps: Gaps


@dataclass(frozen=True)
class ToolSpec:
    title: str
    description: str
    arguments: ToolArguments
    shape: type
    work: Callable[[ToolCall, Given], ToolOutput]
    archives: bool = False
    uses_web: bool = True


def _publish(workflow: str, request_name: str, call: ToolCall, given: Given) -> ToolOutput:
    request = given.pop(request_name, "")
    with call.running(given, workflow=workflow, request=request) as run:
        edition = inspection.wire(run) if workflow == "wire" else run.execute().edition
    return edition_result(edition, passages=workflow == "ask")


def _check(call: ToolCall, given: Given) -> ToolOutput:
    draft, texts = given.pop("draft"), given.pop("texts", [])
    if len(draft) + sum(map(len, texts)) > MOST_TEXT_CHARACTERS:
        raise UsageError(
            f"The draft and texts are over {MOST_TEXT_CHARACTERS:,} characters.", hint="Check it in parts."
        )
    with call.running(given, shared=not texts, workflow="check", search="none") as run:
        return check_result(inspection.check(run, draft, texts, name="draft"))


def _read(call: ToolCall, given: Given) -> ToolOutput:
    offset = given.pop("offset", 0)
    with call.running(given, workflow="wire", search="none") as run:
        if not run.order.sources:
            raise UsageError("There is nothing to read.", hint="Give sources.")
        found = list(inspection.read(run))
    gaps = [f"Cannot read {skip.url}: {skip.reason}." for skip in found if isinstance(skip, Skipped)]
    if not (articles := [item for item in found if isinstance(item, Article)]):
        raise SourceError(" ".join(gaps[:3]))
    return reading_result(articles, gaps, offset)


def _history(call: ToolCall, given: Given) -> ToolOutput:
    return history_result(Archive(call.engine.settings.data_dir).history(given.pop("query", ""), **given))


def _show(call: ToolCall, given: Given) -> ToolOutput:
    return edition_result(call.engine.archived(given.pop("id")), **given)


def _words(description: str) -> Any:
    return Annotated[str, Meta(description=description, max_length=MAX_REQUEST_CHARACTERS)]


_OFFSET = Annotated[int, Meta(description="Where to go on from, as a long result's gaps say.", ge=0)]
_ALL = "Leave it out to take all that the sources carry."
TOOLS = {
    "write": ToolSpec(
        "Write a news report",
        "Research a topic and write a news report of the stories that matter. Every sentence cites a passage "
        "that was read, and is checked against it. The slowest tool: for one fact use ask, and for "
        "headlines alone use wire. show gives the cited passages.",
        ToolArguments("write", {"request": _words(f"A topic, or sentences with instructions. {_ALL}")}),
        EditionJson,
        partial(_publish, "write", "request"),
        archives=True,
    ),
    "wire": ToolSpec(
        "List the news",
        "List the stories on a topic, grouped by event and ranked, with the outlets that carry each. "
        "Nothing is written, and no model is used.",
        ToolArguments("wire", {"topic": _words(f"In the words that a headline would use. {_ALL}")}),
        EditionJson,
        partial(_publish, "wire", "topic"),
    ),
    "ask": ToolSpec(
        "Answer a question",
        "Give a short answer to a question about the news, with the passages that it rests on. The answer "
        "is the one story of the result. If the reports give none, the error's kind is no_news.",
        ToolArguments("ask", {"question": _words("One whole question, with its names.")}, "question"),
        EditionJson,
        partial(_publish, "ask", "question"),
        archives=True,
    ),
    "check": ToolSpec(
        "Check a draft",
        "Check each sentence of a draft, count the verdicts, and list the sentences that failed or are in "
        "doubt, with the reason and the closest passage. The evidence is "
        "texts and sources; with neither, the server's own sources, or if it has none the draft's links. "
        "Supported means that the evidence says it, not that it is true.",
        ToolArguments(
            "check",
            {
                "draft": Annotated[str, Meta(description="The text or Markdown itself, never a path.")],
                "texts": Annotated[
                    list[str], Meta(description="The evidence, each a whole text.", max_length=MOST_TEXTS)
                ],
            },
            "draft",
        ),
        CheckJson,
        _check,
    ),
    "read": ToolSpec(
        "Read pages",
        "Give the text, outlet and date of pages, or the entries of feeds, without following their links. "
        "With no sources, it reads the server's own.",
        ToolArguments(
            "read",
            {
                "sources": option_type("sources", OPTIONS["sources"]),
                "offset": _OFFSET,
            },
        ),
        ReadingJson,
        _read,
    ),
    "history": ToolSpec(
        "Search past editions",
        "List or search the editions and answers in the user's archive, newest first. show opens one.",
        ToolArguments(
            "history",
            {
                "query": _words("Words that an edition must all hold."),
                "briefing": _words("Only this briefing's editions."),
                "limit": Annotated[
                    int, Meta(description="At most so many. Default 20.", ge=1, le=MOST_EDITIONS)
                ],
            },
        ),
        HistoryJson,
        _history,
        uses_web=False,
    ),
    "show": ToolSpec(
        "Open a past edition",
        "Give an edition or answer from the user's archive, as history lists it or as write or ask made it.",
        ToolArguments(
            "show",
            {
                "id": _words("An edition's id, the start of one, or last."),
                "passages": Annotated[bool, Meta(description="True adds the passage behind each citation.")],
                "offset": _OFFSET,
            },
            "id",
        ),
        EditionJson,
        _show,
        uses_web=False,
    ),
}
