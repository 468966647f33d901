"""Takes the wrapping off what a model says, so that none of it can reach a reader."""

import re
from typing import TYPE_CHECKING

from newsroom.text import one_line, printable

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

ENDINGS = ("finish_reason", "stop_reason", "done_reason", "status")
"""Where each provider says why a reply ended."""
_CUT_OFF = {"length", "max_tokens", "incomplete", "model_length", "model_context_window_exceeded"}
_BAD_ENDING = re.compile(r"filter|refusal|safety|prohibited|malformed|error|fail|abort|cancel|insufficient")
_ASIDES = "think|thinking|reasoning|tool_call"
_ASIDE = re.compile(rf"<({_ASIDES})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block themselves, so the reply holds only its end.
_ASIDE_END = re.compile(rf"</(?:{_ASIDES})>", re.IGNORECASE)
_FENCE = re.compile(r"```[a-z]*|<\|\w+\|>")
_REFUSAL = re.compile(
    r"(?:(?:i['’]m|i am) sorry|sorry,|i apologi[sz]e|as an ai\b"
    r"|(?:unfortunately, )?i(?: can(?:not|['’]t| not)| won['’]t| will not"
    r"|(?:['’]m| am) (?:unable|not able)))",
    re.IGNORECASE,
)
_LAST_CITATION = re.compile(r".*\d\][.!?。]?", re.DOTALL)
_NUMBERED_LINE = re.compile(r"\W*(\d{1,3})[.):]\s*(.+)")


def _endings(message: "AIMessage") -> list[str]:
    facts = message.response_metadata
    said = [*map(facts.get, ENDINGS), (facts.get("incomplete_details") or {}).get("reason")]
    blocks = [block.get("type") for block in message.content if isinstance(block, dict)]
    return [str(ending) for ending in said if ending] + (["refusal"] if "refusal" in blocks else [])


def is_cut_off(message: "AIMessage") -> bool:
    return any(ending.lower() in _CUT_OFF for ending in _endings(message))


def bad_ending(message: "AIMessage") -> str:
    """Returns the server's word for a filter or a fault that ended the reply, or "" if none did."""
    return next((ending for ending in _endings(message) if _BAD_ENDING.search(ending.lower())), "")


def clean(reply: str, *, cut_off: bool = False) -> str:
    """The reply proper: "" for a refusal, and only the finished part of one that was cut off."""
    text = _ASIDE_END.split(_ASIDE.sub("", printable(reply)))[-1]
    text = _FENCE.sub("", text).strip()
    if cut_off:
        whole_lines, _, last_line = text.rpartition("\n")
        cited = _LAST_CITATION.match(last_line)
        text = f"{whole_lines}\n{cited[0] if cited else ''}".strip()
    return "" if _REFUSAL.match(text) else text


def numbered_lines(reply: str) -> dict[int, str]:
    """The lines that open with a number, such as "2. …", by their numbers."""
    return {int(line[1]): one_line(line[2]) for line in map(_NUMBERED_LINE.match, reply.splitlines()) if line}
