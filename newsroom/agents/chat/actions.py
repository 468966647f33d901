"""What the editor's and the ads writer's models can call in a chat. A docstring is the tool's description."""

from functools import cache

from pydantic import ConfigDict, create_model

from newsroom.agents.chat.roster import ChatAgent
from newsroom.models.schemas import Number, Numbers, Phrase, Schema


class Revise(Schema):
    """Rewrite as the reader asks. stories: their numbers, or none for all. words: the new length in all."""

    model_config = ConfigDict(title="revise")
    stories: Numbers = []
    words: Number = None


class Drop(Schema):
    """Remove the stories with these numbers."""

    model_config = ConfigDict(title="drop")
    stories: Numbers = []


class Translate(Schema):
    """Translate everything into this language."""

    model_config = ConfigDict(title="translate")
    language: Phrase = ""


class Undo(Schema):
    """Take back the last change."""

    model_config = ConfigDict(title="undo")


class WriteAd(Schema):
    """Write the ad. sponsor: what it promotes, copied from the reader word for word, or "" for no change."""

    model_config = ConfigDict(title="write_ad")
    sponsor: Phrase = ""


class RemoveAd(Schema):
    """Take the ad out."""

    model_config = ConfigDict(title="remove_ad")


@cache
def transfer_to(agent: ChatAgent) -> type[Schema]:
    return create_model(f"transfer_to_{agent.key}", __base__=Schema, __doc__=agent.description)
