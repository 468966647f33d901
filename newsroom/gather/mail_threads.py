"""Parts a mail's lines among the people who wrote them, at any depth of forward and reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from newsroom.gather.mail_headers import (
    EarlierMessage,
    next_text,
    opening_at,
    purpose_of,
    with_headers_apart,
    without_prefixes,
)
from newsroom.gather.mail_lines import Line

INTRODUCTION_WORDS = 5


@dataclass
class Message:
    """One person's part of a mail. A line with any depth is something that they quote."""

    sender: str
    """Empty if the mail does not say who wrote what it forwards."""
    date: str
    subject: str
    answers: bool = False
    """It is a reply, so what it quotes is the earlier message."""
    wanted: bool = True
    """False for a message that is there only because another answers it."""
    depth: int = 0
    """Its lines are quoted at least this deeply in the mail."""
    indent: int = 0
    """Those that are quoted no deeper are indented at least this far."""
    lines: list[Line] = field(default_factory=list)
    has_text: bool = False
    forwards: bool = False


def messages_in(lines: Sequence[Line], mail: Message) -> list[Message]:
    """Returns the mail with its sender's own lines, and then each message that it forwards."""
    lines = with_headers_apart(lines)
    found, open_messages = [mail], [mail]
    place = 0
    while place < len(lines):
        line = lines[place]
        while line.text and (line.depth, line.indent) < (open_messages[-1].depth, open_messages[-1].indent):
            open_messages.pop()
        outer = open_messages[-1]
        if line.text and (opening := opening_at(lines, place, outer.subject)):
            inner, place = _opened(outer, opening, lines, place), opening.end
        elif line.text and line.depth > outer.depth and not _quotes_in_passing(outer):
            inner = _quoted(outer)
            _drop_introduction(outer.lines)
        else:
            outer.lines.append(replace(line, depth=max(0, line.depth - outer.depth)))
            outer.has_text = outer.has_text or bool(line.text)
            place += 1
            continue
        outer.lines.append(Line())
        outer.forwards = outer.forwards or inner.wanted
        outer.answers = outer.answers or not inner.wanted
        found.append(inner)
        open_messages.append(inner)
    return [message for message in found if message.wanted]


def _opened(outer: Message, opening: EarlierMessage, lines: Sequence[Line], start: int) -> Message:
    """Returns the message that an opening starts. It is wanted unless it is surely the one being answered."""
    purpose = purpose_of(outer.subject)
    subject = opening.subject or without_prefixes(outer.subject, 1)
    answers = purpose_of(subject) == "reply"
    last, first = lines[opening.end - 1], lines[min(next_text(lines, opening.end), len(lines) - 1)]
    # Below its headers, a reply may itself begin with a quotation.
    set_in = first.depth > last.depth and (opening.introduces or not answers)
    indented = opening.introduces and first.depth == last.depth and first.indent > lines[start].indent + 1
    if opening.forwarded:
        wanted = True
    elif opening.introduces and (set_in or last.depth > outer.depth):
        wanted = _is_yet_to_forward(outer)
    else:
        wanted = purpose != "reply"
    depth = last.depth + set_in
    indent = first.indent if indented else outer.indent if depth == outer.depth else 0
    return Message(opening.sender, opening.date, subject, answers, outer.wanted and wanted, depth, indent)


def _is_yet_to_forward(message: Message) -> bool:
    return purpose_of(message.subject) == "forward" and not message.forwards


def _quotes_in_passing(message: Message) -> bool:
    """Tells whether a quotation here is a part of the writer's text, as a statement in a report is."""
    return message.has_text and not (message.answers or _is_yet_to_forward(message))


def _quoted(outer: Message) -> Message:
    """Returns the message that a quotation starts, where nothing says whose it is."""
    subject = without_prefixes(outer.subject, 1)
    wanted = outer.wanted and _is_yet_to_forward(outer)
    return Message("", "", subject, purpose_of(subject) == "reply", wanted, outer.depth + 1)


def _drop_introduction(lines: list[Line]) -> None:
    """Removes a last line such as "Bob said:", which would seem to introduce the answer to what he said."""
    for place in range(max(0, len(lines) - 2), len(lines)):
        text = lines[place].text
        if (
            text.endswith(":")
            and text.count(" ") < INTRODUCTION_WORDS
            and not any(one.text for one in lines[place + 1 :])
        ):
            lines[place] = Line()
