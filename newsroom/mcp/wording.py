"""Results and errors as text for a model, which has arguments where the user has a command line."""

import re
from dataclasses import replace

from newsroom.errors import NewsroomError
from newsroom.gather.transport import PRIVATE
from newsroom.options import options_of
from newsroom.publish.as_text import to_text
from newsroom.publish.document import Group
from newsroom.publish.layout import lay_out
from newsroom.records import Edition

_ARGUMENTS = {
    flag: f"`{name}`" for name, spec in options_of("caller").items() for flag in spec.flags_for(name)
} | {"--no-ads": "`ads=false`"}
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
_EXAMPLE = re.compile(r'Try: newsroom \w+ (".*")')
_THE_USERS = re.compile(rf"{_FLAG.pattern}|NEWSROOM_|_KEY\b|`newsroom |\.env\b")


def for_caller(text: str) -> str:
    text = text.replace(PRIVATE, "a private address, which a caller may not open")
    return _FLAG.sub(lambda flag: _ARGUMENTS.get(flag[0], flag[0]), text)


def error_for_caller(error: NewsroomError) -> NewsroomError:
    hint = _EXAMPLE.sub(r"Try \1", for_caller(error.hint))
    if _THE_USERS.search(hint):
        hint = f"Only the user who started this server can do this: {hint}"
    return type(error)(for_caller(error.message), hint=hint)


def error_text(error: NewsroomError) -> str:
    lead = "Nothing failed, but there is no news" if error.kind == "no_news" else "Error"
    return f"{lead} ({error.kind}): {error}"


def compact(edition: Edition) -> str:
    """Returns the edition as text, without the list of its own headlines."""
    document = lay_out(edition)
    blocks = (block for block in document.blocks if not (isinstance(block, Group) and block.role == "glance"))
    return to_text(replace(document, blocks=tuple(blocks)))
