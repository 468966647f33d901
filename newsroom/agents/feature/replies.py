"""What each agent of a feature is asked to reply."""

from typing import Literal

from pydantic import model_validator

from newsroom.models.schemas import Numbers, Phrase, Schema


class PlannedAngle(Schema):
    angle: Phrase = ""
    query: Phrase = ""
    stories: Numbers = []

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: object) -> object:
        return {"angle": given} if isinstance(given, str) else given


class AnglesReply(Schema):
    angles: list[PlannedAngle] = []


class OutlinedSection(Schema):
    angles: Numbers = []
    brief: Phrase = ""
    reports: Numbers = []


class OutlineReply(Schema):
    sections: list[OutlinedSection] = []


class NewWording(Schema):
    section: Numbers = []
    sentence: Phrase = ""
    text: Phrase = ""


class EditReply(Schema):
    headline: Phrase = ""
    order: Numbers = []
    cut: list[Phrase] = []
    rewrite: list[NewWording] = []
    headings: list[NewWording] = []


class WeakSection(Schema):
    section: Numbers = []
    note: Phrase = ""


class WeakSectionsReply(Schema):
    weak: list[WeakSection] = []


class ProposedPoint(Schema):
    label: Phrase = ""
    value: Phrase = ""
    """As text, since it may come as "1,200" or "$3 million"."""
    passage: Numbers = []


class ChartReply(Schema):
    title: Phrase = ""
    unit: Phrase = ""
    kind: Literal["bar", "line"] = "bar"
    points: list[ProposedPoint] = []
    ask: Phrase = ""
