"""Puts the engine's advice in the page's terms. The engine words it for the command line.

No hint is known here by its text. Each is a sentence of alternatives, parted by ", or ", and an alternative
is kept if the page has a control for every flag and command that it names.
"""

import re
from collections.abc import Mapping

from newsroom.options import OPTIONS, options_of

_COMMANDS = sorted({command for spec in OPTIONS.values() for command in spec.takers})
# What the user wrote comes back in curly quotes, and another program's command in backticks.
_TERM = re.compile(
    r"“[^”]*”|`(?!newsroom )[^`\s-][^`]*`"
    r"|(?<![^\s(`\"'])(?P<flag>--[a-z][a-z-]*)"
    r"|`newsroom (?P<quoted>[a-z]+)[^`]*`"
    rf"|\bnewsroom (?P<bare>{'|'.join(_COMMANDS)})\b"
)
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z`-])")
_OR = ", or "
_SERVER_OPTIONS = {
    flag: name.replace("_", " ")
    for name, spec in options_of("serve").items()
    for flag in spec.flags_for(name)
}


def renamed(text: str, controls: Mapping[str, str]) -> str:
    """`controls` gives the label that stands for a flag, such as `--since`, or for a command."""
    return _TERM.sub(lambda term: controls.get(_name(term), term[0]), text)


def advice(text: str, controls: Mapping[str, str]) -> str:
    """What a visitor can do of `text`, and then who can do the rest."""
    sentences = [_feasible(sentence, controls) for sentence in _SENTENCE_END.split(text)]
    if fixed := dict.fromkeys(_SERVER_OPTIONS[name] for name in _names(text) if name in _SERVER_OPTIONS):
        sentences.append(f"Whoever starts the server chooses its {' and '.join(fixed)}.")
    return " ".join(filter(None, sentences))


def _feasible(sentence: str, controls: Mapping[str, str]) -> str:
    ways = sentence.split(_OR)
    kept = [way for way in ways if all(name in controls for name in _names(way))]
    text = renamed(_OR.join(kept), controls)
    if not kept or kept == ways:
        return text
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def _names(text: str) -> list[str]:
    return list(filter(None, map(_name, _TERM.finditer(text))))


def _name(term: re.Match[str]) -> str:
    return term["flag"] or term["quoted"] or term["bare"] or ""
