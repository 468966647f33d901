"""The records as JSON has them. mypy holds `as_json` to these, and the published schema is made from them.

Their docstrings and notes are that schema's descriptions.
"""

from typing import Annotated, Literal, NotRequired, TypeAlias, TypedDict

from msgspec import Meta

from newsroom.errors import ErrorKind
from newsroom.records import ArticleKind, EditionKind, EditionStatus, Layer, Verdict

Timestamp: TypeAlias = Annotated[str, Meta(description="An ISO 8601 time, with its zone.")]
PublishedAt: TypeAlias = Annotated[str | None, Meta(description="An ISO 8601 time, or a bare date.")]
SourceId: TypeAlias = Annotated[int, Meta(ge=1, description="The `id` of one of the `sources`.")]
Gaps: TypeAlias = Annotated[list[str], Meta(description="What is missing and why, a sentence each.")]


class SourceJson(TypedDict):
    url: str
    title: str
    outlet: str
    published: PublishedAt
    credit: Annotated[str | None, Meta(description="Whose copy a reprint is.")]
    portal: Annotated[
        str | None, Meta(description="The site that carried the outlet's report, if another did.")
    ]
    read: Annotated[bool, Meta(description="False if only its headline was seen.")]


class NumberedSourceJson(SourceJson):
    id: int


class AlsoSeenJson(SourceJson):
    """A page that did not run."""

    headline: str
    kind: ArticleKind


class ArticleJson(SourceJson):
    """A page, file or feed entry, as newsroom reads it."""

    byline: str | None
    language: str | None
    text: str


class CitationJson(TypedDict):
    source: SourceId
    passage: Annotated[str, Meta(description="The source's own words.")]


class SentenceJson(TypedDict):
    text: str
    verdict: Annotated[
        Verdict, Meta(description="`no_mismatch`: only the rules saw it, and they found nothing wrong.")
    ]
    reason: str
    excerpt: Annotated[bool, Meta(description="The text, or its `original`, is its source's own.")]
    opens_paragraph: bool
    original: Annotated[str | None, Meta(description="The text before it was translated, if it was.")]
    translated_quotation: bool
    citations: list[CitationJson]


class PointJson(CitationJson):
    label: str
    value: float


class ChartJson(TypedDict):
    title: str
    unit: str
    kind: Literal["bar", "line"]
    points: list[PointJson]


class StepJson(TypedDict):
    """An earlier edition that told the story."""

    edition: str
    at: Timestamp
    headline: str


class CorrectionJson(TypedDict):
    """What a story takes back from the edition that it follows."""

    was: Annotated[list[str], Meta(description="The source's sentences that no longer stand.")]
    withdrawn: Annotated[bool, Meta(description="The source took back the whole report.")]


class StoryJson(TypedDict):
    """One event. From `wire`, it has no `excerpts`, `sentences` or `chart`."""

    headline: str
    section: str | None
    outlets: Annotated[int, Meta(description="How many independent outlets report it.")]
    kind: ArticleKind
    sources: list[SourceId]
    published: PublishedAt
    follows: StepJson | None
    timeline: list[StepJson]
    background: Annotated[list[SourceJson], Meta(description="A report of each earlier step, oldest first.")]
    other_headlines: Annotated[list[SourceJson], Meta(description="How other outlets headlined it.")]
    correction: CorrectionJson | None
    excerpts: NotRequired[bool]
    sentences: NotRequired[list[SentenceJson]]
    chart: NotRequired[ChartJson | None]


class PeriodJson(TypedDict):
    """The first and last days covered."""

    start: str
    end: str


class AdJson(TypedDict):
    text: str
    sponsored: bool
    subject: str | None


class ChecksJson(TypedDict):
    """The layers of the check, and how many sentences were mended, cut, or seen by the rules alone."""

    layers: list[Layer]
    mended: int
    cut: int
    rules_only: int


class UsageJson(TypedDict):
    model_calls: int
    tokens_in: int
    tokens_out: int
    seconds: float
    cost_usd: Annotated[float | None, Meta(description="At list prices, if every call's is known.")]
    pages_read: int


class EditionJson(TypedDict):
    """An edition, answer, feature, briefing or wire list."""

    id: str
    kind: EditionKind
    status: EditionStatus
    topic: str
    title: str | None
    headline: str
    date: Timestamp
    period: PeriodJson | None
    language: str
    writer: str
    answer: Annotated[StoryJson | None, Meta(description="To a question in a request for an edition.")]
    opening: Annotated[list[SentenceJson], Meta(description="What the period amounts to. It may be empty.")]
    stories: list[StoryJson]
    briefs: Annotated[list[StoryJson], Meta(description="Lesser stories, each with one sentence or none.")]
    sources: list[NumberedSourceJson]
    also: list[AlsoSeenJson]
    more: Annotated[int, Meta(description="How many more stories were seen than ran or are in `also`.")]
    ads: list[AdJson]
    gaps: Gaps
    checks: ChecksJson
    usage: UsageJson


class DraftSentenceJson(SentenceJson):
    line: int
    column: int
    closest: CitationJson | None
    contradicted: Annotated[bool, Meta(description="The closest passage says otherwise.")]


class LeftOutJson(TypedDict):
    """A part of the draft that was not checked."""

    line: int
    why: str
    text: str


class CheckJson(TypedDict):
    """A verdict for each sentence of a draft."""

    passed: bool
    layers: list[Layer]
    trusted: Annotated[bool, Meta(description="False if reworded sentences had no sound judge.")]
    summary: dict[Verdict, int]
    sentences: list[DraftSentenceJson]
    sources: list[NumberedSourceJson]
    gaps: Gaps
    left_out: list[LeftOutJson]


class ErrorJson(TypedDict):
    kind: Annotated[ErrorKind, Meta(description="`no_news`: the search worked, and there is nothing.")]
    message: str
    hint: Annotated[str, Meta(description="What to do next. It may be empty.")]


class FailureJson(TypedDict):
    """Why there is no result."""

    error: ErrorJson
