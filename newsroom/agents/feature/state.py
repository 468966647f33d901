"""What the chief and the teams share."""

from dataclasses import dataclass, field
from operator import or_
from typing import Annotated, TypedDict

from newsroom.agents.state import Draft
from newsroom.records import Ad, Chart, Dossier, Edition, Passage, Sentence, Usage
from newsroom.research.assignment import Assignment
from newsroom.research.service import Findings


@dataclass(frozen=True)
class Angle:
    name: str
    """A model's working title, which nothing has checked."""
    query: str = ""
    stories: tuple[Dossier, ...] = ()
    """Those of the first search that the angle starts from."""
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Section:
    key: str
    brief: str
    passages: tuple[Passage, ...]
    """No other section has these."""
    cuttings: Dossier
    """Their articles, cut down to them, so that excerpts too stay within the section."""
    words: int
    draft: Draft = field(default_factory=Draft)
    note: str = ""
    """It has been sent back with this, and is waiting for its writer."""


class Shortfalls(TypedDict, total=False):
    shortfalls: Annotated[frozenset[str], or_]
    """The limits that were reached. Any makes the piece partial."""


class ResearchOutput(Shortfalls, total=False):
    """What the research team hands in."""

    findings: Findings
    angles: tuple[Angle, ...]
    gaps: Annotated[frozenset[str], or_]


class WritingOutput(Shortfalls, total=False):
    """What the writing team hands in."""

    sections: Annotated[dict[str, Section], or_]
    order: tuple[str, ...]
    """The keys of the sections that are to run."""
    headline: Sentence


class ChartOutput(Shortfalls, total=False):
    """What the chart team hands in."""

    chart: Chart


class FeatureState(ResearchOutput, WritingOutput, ChartOutput, total=False):
    assignment: Assignment
    ads: tuple[Ad, ...]
    returns: int
    """How often the reviewer has sent sections back."""
    reviewed: bool
    reader_note: str
    edition: Edition | None
    translated: bool
    approved: bool
    usage: Usage


def running(piece: WritingOutput) -> list[Section]:
    return [piece["sections"][key] for key in piece.get("order", ())]
