"""Makes outside text safe (no terminal escapes, hidden reordering or secrets), and words messages."""

import re
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from urllib.parse import unquote

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?)")
# Controls, bidirectional overrides, invisible tag characters, lone surrogates and what XML forbids.
# Joiners stay: Persian and emoji need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff"
    "\U000e0000-\U000e007f]"
)
_URL_PASSWORD = re.compile(r"(?<=://)[^/\s@]+@")
# A `key` that is only digits is how some sites number their articles.
_SECRET_PARAMETER = re.compile(
    r"([?&;#](?:[\w.-]{0,30}(?:token|secret|password|passwd|signature|credential|(?:api|auth|access|pass|feed|[_-])key)"
    r"|key(?!=\d+\b)|auth|pass|pwd|sig|jwt|session(?:_?id)?)=)([^&#\s\"'<>()]*[^&#\s\"'<>().,:;])",
    re.IGNORECASE,
)


def printable(text: str) -> str:
    """The text with its lines and tabs, less everything that could command a terminal."""
    return _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", "\n".join(text.splitlines())))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shorten(text: str, limit: int) -> str:
    line = one_line(text)
    if len(line) <= limit:
        return line
    whole_words = line[:limit].rpartition(" ")[0]
    return (whole_words if len(whole_words) > 0.7 * limit else line[: limit - 1]).rstrip(" ,;") + "…"


def defused(text: str) -> str:
    """Returns page text that can pass for neither a number in a prompt nor the end of its block."""
    return one_line(text).translate(str.maketrans("[]<>", "()‹›"))


def spelt_out(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """The text without the given secrets, or the passwords and tokens of any address in it."""
    for secret in sorted(secrets, key=len, reverse=True):
        # Local servers take stand-in keys such as "x", which would blank ordinary words.
        if len(secret) >= 8:
            text = text.replace(secret, "***")
    return _SECRET_PARAMETER.sub(r"\1***", _URL_PASSWORD.sub("***@", text))


def secrets_in(url: str) -> set[str]:
    """The password and tokens of an address, as written and decoded."""
    found = [login.rstrip("@").rpartition(":")[2] for login in _URL_PASSWORD.findall(url)]
    found += [value for _, value in _SECRET_PARAMETER.findall(url)]
    return {*found, *map(unquote, found)}


def capitalised(text: str) -> str:
    """A topic typed in lower case gets a capital; "iPhone" is left alone."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def likely(word: str, choices: frozenset[str] | tuple[str, ...]) -> str:
    """A hint that names the choice which a mistyped word probably meant."""
    close = get_close_matches(word, sorted(choices), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(sorted(choices))}."
