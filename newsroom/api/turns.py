"""One message of a conversation: the part of it that names a file, and the reply as the reader sees it."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from newsroom.errors import NewsroomError
from newsroom.publish.as_json import edition_data, to_json
from newsroom.publish.as_markdown import to_markdown
from newsroom.publish.as_text import to_text
from newsroom.publish.document import Block, Document, Group, Paragraph, References
from newsroom.publish.formats import SUFFIXES
from newsroom.publish.labels import Labels
from newsroom.publish.layout import lay_out
from newsroom.records import Edition, Usage

_SUFFIX = "|".join(map(re.escape, SUFFIXES))
_FILE = rf"""(?:"(?P<double>[^"]+)"|'(?P<single>[^']+)'|(?P<bare>[^\s"']+(?:{_SUFFIX})))"""
_IT = r"(?:it|this|that|the (?:\w+ )?(?:edition|answer|revision|result|report|story))"
_SAVE = re.compile(
    r"(?:^|(?:[,.;]|(?<=[?!])) (?:and )?(?:then )?| and (?:then )?| then )"
    r"(?:(?:ok|now|please|(?:can|could|would) you),? )*"
    rf"(?:(?:save|export)(?: {_IT})?|(?:write|put|store) {_IT}(?: out)?(?= (?:to|as|in|into) \S+\.\w))"
    rf"(?: (?:(?:to|as|in|into) )?(?:(?:an?|the) file|(?:(?:an?|the) file (?:called |named )?)?{_FILE}))?"
    r"(?:,? please)?[.!?]?$",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|please)\b", re.IGNORECASE)
_COMMAND = re.compile(r"/save(?: (.+))?", re.IGNORECASE)
_ONLY_A_FILE = re.compile(_FILE, re.IGNORECASE)


def split_save(message: str, *, asked: bool = False) -> tuple[str, str | None]:
    """The message without its closing "save it to FILE", and the file: "" if unnamed, None if not wanted.

    This is the only way in which a conversation comes by a path. `asked`: we have just asked for one.
    """
    if command := _COMMAND.fullmatch(message):
        return "", (command[1] or "").strip("\"'")
    if match := (_ONLY_A_FILE.fullmatch(message) if asked else None) or _SAVE.search(message):
        rest = message[: match.start()].strip()
        file = match["double"] or match["single"] or match["bare"] or ""
        # No orders: "List what they import and export", "Will they mill the grain and export it?"
        has_object = file or re.search(_IT, match[0], re.IGNORECASE)
        inquires = message.endswith("?") and not _REQUEST.search(message)
        if not rest or match["bare"] or (has_object and not inquires):
            return rest, file
    return message, None


@dataclass(frozen=True)
class Turn:
    message: str
    desk: str = "newsroom"
    """Who replied, and so takes the next message."""
    route: tuple[str, ...] = ()
    """Every desk that had the message, in order."""
    status: Literal["complete", "partial", "not_found", "failed"] = "complete"
    note: str = ""
    """What the desk says besides: a question back, or what it did. It holds no news."""
    answer: Edition | None = None
    revision: Edition | None = None
    saved: Path | None = None
    usage: Usage = field(default_factory=Usage)

    @classmethod
    def failed(cls, message: str, error: NewsroomError) -> "Turn":
        return cls(message, status="failed", note=str(error))

    def markdown(self) -> str:
        return to_markdown(self._document())

    def text(self) -> str:
        return to_text(self._document())

    def json(self) -> str:
        """One line."""
        data = {
            "message": self.message,
            "desk": self.desk,
            "route": list(self.route),
            "status": self.status,
            "note": self.note,
            "answer": edition_data(self.answer) if self.answer else None,
            "revision": edition_data(self.revision) if self.revision else None,
            "saved": str(self.saved) if self.saved else None,
            "usage": asdict(self.usage),
        }
        return to_json(data, indent=None)

    def _document(self) -> Document:
        blocks: list[Block] = []
        if self.revision:
            blocks += (
                _brief(self.revision) if self.revision.kind == "answer" else lay_out(self.revision).blocks
            )
        blocks += _brief(self.answer) if self.answer else []
        blocks += [Paragraph((self.note,))] if self.note else []
        shown = self.revision or self.answer
        return Document("", tuple(blocks), Labels(shown.language, shown.labels) if shown else Labels())


def _brief(answer: Edition) -> list[Block]:
    """An answer with its sources and gaps, but without the title and headings of a page of its own."""
    blocks: list[Block] = []
    for block in lay_out(replace(answer, style="wire")).blocks:
        if not isinstance(block, Group) or block.role == "story":
            blocks.append(block)
        else:
            blocks += [inner for inner in block.blocks if isinstance(inner, References)]
    return blocks + [Paragraph((gap,), "dateline") for gap in answer.gaps]
