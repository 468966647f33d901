"""The context of a run: everything that agents use and that must stay out of checkpoints."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from newsroom.gather.gatherer import Gatherer
from newsroom.options import Order
from newsroom.records import Edition
from newsroom.research.service import Research
from newsroom.settings import Settings
from newsroom.text import shorten
from newsroom.writing.context import WritingContext

if TYPE_CHECKING:
    from newsroom.models.schemas import Schema

S = TypeVar("S", bound="Schema")


@dataclass(frozen=True)
class RunContext(WritingContext):
    settings: Settings
    research: Research
    about: Edition | None = None
    """The edition that a question follows up."""

    @property
    def order(self) -> Order:
        return self.research.order

    @property
    def gatherer(self) -> Gatherer:
        return self.research.gatherer

    def read_reply(self, agent: str, reply: str, schema: type[S]) -> S:
        """A reply that does not fit its schema gives the schema's defaults, and the trace says so."""
        from newsroom.models.schemas import read_reply

        if (read := read_reply(reply, schema)) is None:
            self.say(
                "verdict",
                agent,
                f"Its reply was not the JSON asked for: {shorten(reply, 80) or 'it was empty'}",
            )
        return read or schema()
