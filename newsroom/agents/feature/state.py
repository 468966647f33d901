"""What the chief and the teams share."""

from dataclasses import dataclass, field
from operator import or_
from typing import Annotated

from newsroom.agents.closing import SharedState, Shortfalls
from newsroom.gaps import Gap
from newsroom.records import Article, Chart, Dossier, Passage, Sentence
from newsroom.research.service import Findings
from newsroom.writing.pipeline import Draft


@dataclass(frozen=True)
class Angle:
    name: str
    """A model's working title, which nothing has checked."""
    question: str = ""
    """Its keywords, without the subject's own."""
    stories: tuple[Dossier, ...] = ()
    """Those of the first search that the angle starts from."""
    reports: tuple[Article, ...] = ()
    """What its writer is to read, most important first."""


@dataclass(frozen=True)
class Section:
    key: str
    brief: str
    passages: tuple[Passage, ...]
    reports: Dossier
    """The articles that its passages are from."""
    words: int
    draft: Draft = field(default_factory=Draft)
    note: str = ""
    """It has been sent back with this, and is waiting for its writer."""


class ResearchOutput(Shortfalls, total=False):
    """What the research team hands in."""

    findings: Findings
    angles: tuple[Angle, ...]
    gaps: Annotated[frozenset[Gap], or_]


class WritingOutput(Shortfalls, total=False):
    """What the writing team hands in."""

    sections: Annotated[dict[str, Section], or_]
    order: tuple[str, ...]
    """The keys of the sections that are to run."""
    headline: Sentence


class ChartOutput(Shortfalls, total=False):
    """What the chart team hands in."""

    chart: Chart


class FeatureState(SharedState, ResearchOutput, WritingOutput, ChartOutput, total=False):
    returns: int
    """How often the reviewer has sent sections back."""
    reviewed: bool
    reader_note: str


def running(piece: WritingOutput) -> list[Section]:
    return [piece["sections"][key] for key in piece.get("order", ())]
