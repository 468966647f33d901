"""Recognises an edition's fixed words and dates, in any built-in language, when it comes back as a text."""

import re
from collections.abc import Mapping
from functools import cache

from newsroom.publish.labels import MAX_LABEL_CHARACTERS, PLACEHOLDER, locales

_LINE_KEYS = (
    "date",
    "covering",
    "covering_day",
    "in_excerpts",
    "partial",
    "draft",
    "one_outlet",
    "outlets",
    "story_in_excerpts",
    "update",
    "undated",
)
_TELLING_KEYS = ("covering", "covering_day", "in_excerpts", "one_outlet", "outlets", "story_in_excerpts")
_TIME = re.compile(r", \d\d:\d\d")
_CITATION = re.compile(r"\[\d+\]$", re.MULTILINE)
_REFERENCE = re.compile(r"^.{1,400} — [^,\n]{1,80}, .{1,400}$", re.MULTILINE)
# A language with no labels built in has them from a model, and its dates in figures.
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d, \d\d:\d\d ?\S*")
_ISO_PERIOD = re.compile(rf"{_ISO_MOMENT.pattern} · .{{0,40}}\d{{4}}-\d\d-\d\d")


def is_label(text: str, *keys: str) -> bool:
    """Whether the text is one of these labels, in any built-in language."""
    return _wording(keys).fullmatch(text) is not None


def is_own_line(text: str) -> bool:
    """Whether it is a line that newsroom sets over an edition or a story, such as its date or outlets."""
    parts = text.strip("* ").split(" · ")
    return len(text) < 2 * MAX_LABEL_CHARACTERS and all(is_label(part, *_LINE_KEYS) for part in parts)


def is_a_listing(text: str) -> bool:
    """Tells whether a line ends on a source's outlet and date, as a brief that is only a headline does."""
    _, dash, attribution = text.rpartition(" — ")
    parts = re.split(r", | · | (?=\w+:/)", attribution)
    return bool(dash) and "[" not in attribution and any(is_label(part, "date", "undated") for part in parts)


def is_method_note(text: str) -> bool:
    return _wording(("by_builtin", "by_model")).match(text) is not None


def is_own_edition(text: str) -> bool:
    """Tells whether a text is an edition that newsroom wrote, by any two of the kinds of line that it sets.

    It goes by their wording and not by their place, so an edition is known in any layout and format.
    """
    timed, cited = _TIME.search(text), _CITATION.search(text)
    if not (timed or cited):
        return False
    lines = [line.strip("*_ ") for line in text.splitlines()]
    tags = [tag for line in lines if len(line) < 2 * MAX_LABEL_CHARACTERS for tag in line.split(" · ")]
    dated = any(_TIME.search(tag) and (is_label(tag, "date") or _ISO_MOMENT.fullmatch(tag)) for tag in tags)
    tagged = any(is_label(tag, *_TELLING_KEYS) for tag in tags) or _ISO_PERIOD.search(text) is not None
    explained = any(map(is_method_note, lines))
    # Any report may have a time and footnotes, but not our way of listing their sources as well.
    listed = cited and (tagged or explained or _REFERENCE.search(text))
    return dated + tagged + explained + bool(listed) >= 2


def without_translation_marks(text: str) -> str:
    """Returns the text without the notes that follow its translated quotations, in any built-in language."""
    return re.sub(rf" \((?:{_wording(('translated',)).pattern})\)", "", text) if " (" in text else text


def with_iso_dates(text: str) -> str:
    """The text with each date that is written as an edition writes it, in any language, as 2031-03-09."""
    for locale in locales():
        months = locale["style"]["months"]
        parts = {
            "day": r"(?P<day>\d\d?)",
            "month": f"(?P<month>{'|'.join(months)})",
            "year": r"(?P<year>\d{4})",
        }
        if found := re.search(_as_pattern(locale["style"]["date"], parts), text):
            month = months.index(found["month"]) + 1
            return text.replace(found[0], f"{found['year']}-{month:02}-{found['day']:0>2}")
    return text


@cache
def _wording(keys: tuple[str, ...]) -> re.Pattern[str]:
    patterns = []
    for locale in locales():
        style = locale["style"]
        parts = {"day": r"\d\d?", "month": f"(?:{'|'.join(style['months'])})", "year": r"\d{4}"}
        day = f"(?:{_as_pattern(style['date'], parts)}|{_as_pattern(style['date_in_same_year'], parts)})"
        values = dict.fromkeys(("day", "date", "start", "end"), day) | {"count": r"\d+", "model": r"\S+"}
        patterns += [
            rf"{day}(?:, \d\d:\d\d ?\S*)?" if key == "date" else _as_pattern(locale["labels"][key], values)
            for key in keys
        ]
    return re.compile("|".join(patterns), re.IGNORECASE)


def _as_pattern(template: str, values: Mapping[str, str]) -> str:
    """Any space matches any other, as a draft's no-break spaces are read as plain ones."""
    pieces = PLACEHOLDER.split(template)
    return "".join(
        values.get(piece, ".+") if place % 2 else r"\s".join(map(re.escape, re.split(r"\s", piece)))
        for place, piece in enumerate(pieces)
    )
