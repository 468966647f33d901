"""What the desks share. `ChatContext` lasts only as long as the process.

A thread stores `StoredChat` and what it holds by field name. A new field needs a default; any other change
needs a new thread format.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from newsroom.agents.chat.roster import CORRESPONDENT, ChatAgent
from newsroom.agents.context import RunContext
from newsroom.records import Edition
from newsroom.research.library import Library

Status: TypeAlias = Literal["complete", "partial", "not_found"]


@dataclass(frozen=True)
class ChatReply:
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
class ChatScope:
    """Where a conversation may look. It outlasts the command line, so that private work stays private."""

    sources: tuple[str, ...] = ()
    search: str | None = None
    region: str = ""
    allow_outlets: tuple[str, ...] = ()
    block_outlets: tuple[str, ...] = ()


class StoredChat(TypedDict, total=False):
    active: str
    """The key of the desk that answered last."""
    history: tuple[Exchange, ...]
    scope: ChatScope
    edition: Edition | None
    answer: Edition | None
    """The latest. With no edition open, it is what the editor works on."""
    previous: Edition | None
    """What the last revision replaced."""


class ChatState(StoredChat, total=False):
    message: str
    route: tuple[str, ...]
    """The desks that have had this message, in order."""
    reply: ChatReply | None


@dataclass(frozen=True)
class ChatContext:
    context: RunContext
    desks: tuple[ChatAgent, ...]
    library: Library


def fresh() -> StoredChat:
    return StoredChat(
        active=CORRESPONDENT.key, history=(), scope=ChatScope(), edition=None, answer=None, previous=None
    )


def working_copy(talk: StoredChat) -> Edition | None:
    return talk.get("edition") or talk.get("answer")
