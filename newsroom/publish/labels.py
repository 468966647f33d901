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
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NOT_A_WORD = re.compile(r"\{\w*\}|[{}\[\]<>]|://|www\.")


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((_LOCALES / f"{name}.toml").read_text(encoding="utf-8"))


ENGLISH: Mapping[str, str] = MappingProxyType(_load("en")["labels"])
"""Every label by its key. A translation must keep each `{placeholder}` as it is."""


def has_labels(language: str) -> bool:
    code = known_code(language)
    return code is not None and (_LOCALES / f"{code}.toml").is_file()


@cache
def locales() -> list[dict[str, Any]]:
    """The labels and style of every built-in language."""
    return [_load(code) for file in _LOCALES.iterdir() if has_labels(code := file.name.removesuffix(".toml"))]


def _fill(template: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)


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
        """Words a time as the reader's own clock shows it."""
        local = at.astimezone()
        return f"{self.day(local.date())}, {local:%H:%M %Z}".strip()

    def period(self, first: date, last: date) -> str:
        if first == last:
            return self.say("covering_day", day=self.day(last))
        start = self.day(first, "date_in_same_year" if first.year == last.year else "date")
        return self.say("covering", start=start, end=self.day(last))

    def number(self, value: float) -> str:
        marks = {ord(","): self._style["thousands"], ord("."): self._style["decimal"]}
        return f"{value:,.15g}".translate(marks)
