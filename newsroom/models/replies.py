"""Takes the wrapping off what a model says, so that none of it can reach a reader."""

import json
import re
from typing import Any

from newsroom.text import printable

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
JSON_STARTS_TRIED = 5


def clean(reply: str, *, cut_off: bool = False) -> str:
    """The reply proper: "" for a refusal, and only the finished part of one that was cut off."""
    text = _ASIDE_END.split(_ASIDE.sub("", printable(reply)))[-1]
    text = _FENCE.sub("", text).strip()
    if cut_off:
        whole_lines, _, last_line = text.rpartition("\n")
        cited = _LAST_CITATION.match(last_line)
        text = f"{whole_lines}\n{cited[0] if cited else ''}".strip()
    return "" if _REFUSAL.match(text) else text


def json_object(reply: str) -> dict[str, Any]:
    """The first JSON object in the reply, with lower-case keys. Empty if it has none that parses."""
    for start in [match.start() for match in re.finditer(r"\{", reply)][:JSON_STARTS_TRIED]:
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(reply, start)
        except (ValueError, RecursionError):
            continue
        return {key.lower(): value for key, value in found.items()}
    return {}


def whole_numbers(value: object, *, most: int) -> list[int]:
    """The distinct numbers from 1 to `most` in a JSON value, however the model chose to write them."""
    found = map(int, re.findall(r"(?<![\d.-])\d{1,6}(?!\d)", json.dumps(value)))
    return list(dict.fromkeys(number for number in found if 1 <= number <= most))


def string(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
