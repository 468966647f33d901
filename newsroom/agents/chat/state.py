"""What the desks share. `Room` lasts only as long as the process.

A thread stores `Kept` and what it holds by field name. A new field needs a default; any other change
needs a new thread format.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from newsroom.agents.bureau import Bureau
from newsroom.agents.chat.desks import CORRESPONDENT, Desk
from newsroom.agents.chat.library import Library
from newsroom.records import Edition

Status: TypeAlias = Literal["complete", "partial", "not_found"]


@dataclass(frozen=True)
class Reply:
    note: str = ""
    """Code's words, or a question that was vetted. Never a model's statement."""
    answer: Edition | None = None
    revision: Edition | None = None
    status: Status = "complete"
    subject: str = ""
    """What was looked for, to make sense of a next message such as "why?"."""


@dataclass(frozen=True)
class Exchange:
    message: str
    desk: str
    said: str
    subject: str = ""
    asked: bool = False
    """The desk replied with a question."""


@dataclass(frozen=True)
class Scope:
    """Where a conversation may look. It outlasts the command line, so that private work stays private."""

    sources: tuple[str, ...] = ()
    search: str | None = None
    region: str = ""
    allow_outlets: tuple[str, ...] = ()
    block_outlets: tuple[str, ...] = ()


class Kept(TypedDict, total=False):
    active: str
    """The key of the desk that answered last."""
    history: tuple[Exchange, ...]
    scope: Scope
    edition: Edition | None
    answer: Edition | None
    """The latest. With no edition open, it is what the editor works on."""
    previous: Edition | None
    """What the last revision replaced."""


class Talk(Kept, total=False):
    message: str
    route: tuple[str, ...]
    """The desks that have had this message, in order."""
    reply: Reply | None


@dataclass(frozen=True)
class Room:
    bureau: Bureau
    desks: tuple[Desk, ...]
    library: Library


def fresh() -> Kept:
    return Kept(active=CORRESPONDENT.key, history=(), scope=Scope(), edition=None, answer=None, previous=None)


def working_copy(talk: Kept) -> Edition | None:
    return talk.get("edition") or talk.get("answer")
