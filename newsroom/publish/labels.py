"""An edition's fixed words, dates and numbers, in its language."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Any

from newsroom.language.codes import known_code
from newsroom.text import one_line

MAX_LABEL_CHARACTERS = 240
_LOCALES = files("newsroom.publish") / "locales"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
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
_NOT_A_WORD = re.compile(r"\{\w*\}|[{}\[\]<>]|://|www\.")


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((_LOCALES / f"{name}.toml").read_text(encoding="utf-8"))


ENGLISH: Mapping[str, str] = MappingProxyType(_load("en")["labels"])
"""Every label by its key. A translation must keep each `{placeholder}` as it is."""


def has_labels(language: str) -> bool:
    code = known_code(language)
    return code is not None and (_LOCALES / f"{code}.toml").is_file()


def is_label(text: str, *keys: str) -> bool:
    """Whether the text is one of these labels, in any built-in language."""
    return _wording(keys).fullmatch(text) is not None


def is_own_line(text: str) -> bool:
    """Whether it is a line that newsroom sets over an edition or a story, such as its date or outlets."""
    parts = text.strip("* ").split(" · ")
    return len(text) < 2 * MAX_LABEL_CHARACTERS and all(is_label(part, *_LINE_KEYS) for part in parts)


def is_method_note(text: str) -> bool:
    return _wording(("by_builtin", "by_model")).match(text) is not None


def with_iso_dates(text: str) -> str:
    """The text with each date that is written as an edition writes it, in any language, as 2031-03-09."""
    for locale in _locales():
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
def _locales() -> list[dict[str, Any]]:
    return [_load(code) for file in _LOCALES.iterdir() if has_labels(code := file.name.removesuffix(".toml"))]


@cache
def _wording(keys: tuple[str, ...]) -> re.Pattern[str]:
    patterns = []
    for locale in _locales():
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
    pieces = _PLACEHOLDER.split(template)
    return "".join(
        values.get(piece, ".+") if place % 2 else r"\s".join(map(re.escape, re.split(r"\s", piece)))
        for place, piece in enumerate(pieces)
    )


def _fill(template: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)


def _can_stand_for(key: str, translation: str) -> bool:
    """A model's label must have words, the original's placeholders, and no link or markup."""
    return (
        key in ENGLISH
        and len(translation) <= MAX_LABEL_CHARACTERS
        and any(map(str.isalpha, translation))
        and sorted(_NOT_A_WORD.findall(translation)) == sorted(_NOT_A_WORD.findall(ENGLISH[key]))
    )


class Labels:
    """A language with none built in gets the usable `translated` labels, and dates in figures."""

    def __init__(self, language: str = "en", translated: Iterable[tuple[str, str]] = ()) -> None:
        self.language = known_code(language) or "und"
        self.right_to_left = self.language in _load("languages")["right_to_left"]
        if has_labels(language):
            locale = _load(self.language)
            self._labels, self._style = locale["labels"], locale["style"]
        else:
            cleaned = ((key, one_line(text)) for key, text in translated)
            self._labels = {**ENGLISH, **{key: text for key, text in cleaned if _can_stand_for(key, text)}}
            self._style = {**_load("en")["style"], **_load("languages")["neutral_style"]}
        self.colon: str = self._style["colon"]

    def say(self, key: str, **values: object) -> str:
        return _fill(self._labels[key], values)

    def quoted(self, text: str) -> str:
        return _fill(self._style["quotation"], {"text": text})

    def day(self, day: date, form: str = "date") -> str:
        month = self._style["months"][day.month - 1]
        parts = {"day": day.day, "month": month, "year": day.year, "iso": day.isoformat()}
        return _fill(self._style[form], parts)

    def moment(self, at: datetime) -> str:
        return f"{self.day(at.date())}, {at:%H:%M %Z}".strip()

    def period(self, first: date, last: date) -> str:
        if first == last:
            return self.say("covering_day", day=self.day(last))
        start = self.day(first, "date_in_same_year" if first.year == last.year else "date")
        return self.say("covering", start=start, end=self.day(last))

    def number(self, value: float) -> str:
        marks = {ord(","): self._style["thousands"], ord("."): self._style["decimal"]}
        return f"{value:,.15g}".translate(marks)
