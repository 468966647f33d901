"""Finds the figures in a text, however they are written, and says when two are the same."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

from newsroom.language import numerals
from newsroom.language.numerals import Hedge
from newsroom.language.spans import without_spans
from newsroom.language.wordlists import any_of

CLOCK = "clock"
MAX_ROUNDING = 0.1
# How far off a bound may be: "more than 20,000" is fair for 23,941, and "more than 10,000" is not.
MAX_BOUND = 0.25


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    """With its scale applied. A time of day is in hours."""
    unit: str
    """"%", a currency sign, a measure such as "km" or "days", `CLOCK`, or "" for a plain count."""
    start: int
    end: int
    step: float = 1.0
    """The place of its last significant digit: 100 for "300", 100,000 for "1.2 million"."""
    other: float | None = None
    """A second reading: "1.500" is also 1,500, and "5m" is also 5."""
    hedge: Hedge = ""
    hedge_words: str = ""
    """The hedge as it is written, in lower case."""
    noun: str = ""
    """The word that follows it, in lower case."""
    scale: float = 1.0
    spelled: bool = False
    ordinal: bool = False
    is_year: bool = False
    """It is four plain digits that could be one, with no unit."""

    @property
    def is_amount(self) -> bool:
        """False for a year, a rank, a time of day, and the "one" of "one of them"."""
        return not (self.is_year or self.ordinal or self.unit == CLOCK or (self.spelled and self.value == 1))

    @property
    def readings(self) -> tuple[float, ...]:
        return (self.value,) if self.other is None else (self.value, self.other)


# Not `\b`: in Chinese and Japanese a figure touches the words around it.
_LETTER = "a-zà-öø-ÿа-я"
_START, _END = f"(?<![{_LETTER}])", f"(?![{_LETTER}])"
_SPELLED = numerals.CARDINALS | numerals.ORDINALS | numerals.FOREIGN_NUMBERS
_ENGLISH_SCALE = "dozen|hundred|thousand|million|billion|trillion"
_HAN_DIGIT, _HAN_SCALE = "".join(numerals.HAN_DIGITS), "".join(numerals.HAN_SCALES)
_DIGITS = (
    r"\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?"
    r"|\d{1,2}(?:,\d\d){1,4},\d{3}(?!\d)"
    r"|\d{1,3}(?:[.,]\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?"
    r"|\d{1,30}(?:[.,]\d{1,12})?|(?<![\w.])\.\d{1,9}"
)
_WORD = any_of(numerals.CARDINALS)
_FIGURE = re.compile(
    rf"""(?P<clock>(?<![\d.,:])(?P<hour>[01]?\d|2[0-4])
           (?:(?:[:.](?P<minute>[0-5]\d))?\ ?(?P<half>[ap])(?:\.m\.?|m){_END}
             |(?::|\ ?h\ ?|\.(?=\d\d\ Uhr))(?P<minutes>[0-5]\d)(?!\d)|\ Uhr\b))
      |(?P<han>(?:\d{{1,9}}(?:[.,]\d{{1,3}})?[{_HAN_SCALE}]{{1,2}}){{1,4}}(?:\d{{1,4}}(?!\d))?
             |[{_HAN_DIGIT}十][{_HAN_DIGIT}{_HAN_SCALE}]{{1,15}}(?<=[{_HAN_DIGIT}{_HAN_SCALE}])(?!分)
             |[二两三四五六七八九十](?=[人名个件]))
      |(?P<digits>{_DIGITS})(?P<plus_half>\ ?½|[ -]1/2(?![\d/]))?(?P<nth>(?:st|nd|rd|th){_END})?
      |{_START}(?:
         (?P<share>(?:a|one|two|three|four|nine)[ -](?:{any_of(numerals.FRACTIONS)})(?=\ of\b)
                  |(?:one|two|three)-(?:thirds?|quarters?)|half(?=\ of\b))
        |(?P<words>(?:(?:half\ )?a\ (?:{_ENGLISH_SCALE})|{any_of(_SPELLED)}){_END}
           (?:(?:[ -]|(?<=hundred)\ and\ |(?<=thousand)\ and\ )
              (?:{_WORD}|{_ENGLISH_SCALE}|{any_of(numerals.ORDINALS)}){_END}){{0,12}}
           (?P<and_half>[ -]and[ -]a[ -]half)?)
      ){_END}""",
    re.IGNORECASE | re.VERBOSE,
)
_SCALE = re.compile(rf"[ \xa0-]?({any_of(numerals.SCALES)}){_END}|([kmbt]){_END}", re.IGNORECASE)
_UNIT = re.compile(
    rf"(?:\.?[ \xa0\u202f-](?:de |d['’]|di |US )?)?({any_of(numerals.UNITS)}){_END}(?!\d)", re.I
)
_CURRENCY = re.compile(r"(us\$|[acr]\$|[$€£¥₹]|\b(?:usd|eur|gbp|chf|rs)\.?)[ \xa0]?$", re.IGNORECASE)
_HEDGE = re.compile(rf"\b({any_of(numerals.HEDGES)}) $", re.IGNORECASE)
_HEDGES_AFTER = {"+": "at least", "-plus": "at least", " or more": "at least", " or so": "about"}
_HEDGE_AFTER = re.compile(rf"(?:{any_of(_HEDGES_AFTER)})(?!\w)")
_MINUS = re.compile(r"(?:(?<![^\s(])[-−]|\bminus )$")
_POWER = re.compile("⁻?[²³¹⁰⁴-⁹]{1,2}")
_PERIODS = ("minutes", "hours", "days", "weeks", "months", "years", "decades")
_YEARS = range(1800, 2101)
_NOUN = re.compile(r"[ -]([^\W\d]{2,30})")
_RANGE = re.compile(r" ?[-–] ?| (?:to|and|or|bis|à) ")
_LOOSE = re.compile(rf"\b(?:{any_of(numerals.LOOSE_NUMBERS)})\b", re.IGNORECASE)
_HAN_PART = re.compile(r"[\d.,]+|.")


def figures(text: str) -> list[Figure]:
    """In order of appearance. Years, and the days of dates, are figures too."""
    found: list[Figure] = []
    position = 0
    while match := _FIGURE.search(text, position):
        figure = _in_context(_bare(match), text)
        if found and _RANGE.fullmatch(text, found[-1].end, max(found[-1].end, figure.start)):
            found[-1], figure = _as_range(found[-1], figure)
        found.append(figure)
        position = figure.end
    return found


def implied_figures(text: str) -> Iterator[Figure]:
    """What words such as "both", "twice" and "decade" would let a writer say."""
    for match in _LOOSE.finditer(text):
        if (value := numerals.LOOSE_NUMBERS.get(match[0].lower())) is not None:
            yield Figure(value, "", match.start(), match.end(), spelled=True)


def hedge_before(text: str, start: int) -> Hedge:
    return numerals.HEDGES.get(_hedge_words(text, start, len(text)), "")


def _hedge_words(text: str, start: int, end: int) -> str:
    """Returns the words that hedge the figure in that span, with "at least" for the plus of "300+"."""
    if before := _HEDGE.search(text, max(0, start - 20), start):
        return before[1].lower()
    return _HEDGES_AFTER[after[0]] if (after := _HEDGE_AFTER.match(text, end)) else ""


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and int(word) in _YEARS


def same_value(one: Figure, other: Figure) -> bool:
    return any(math.isclose(a, b, rel_tol=1e-12) for a in one.readings for b in other.readings)


def same_unit(claimed: Figure, given: Figure) -> bool:
    units = {claimed.unit, given.unit}
    if len(units) == 1 or units == {"£", "lb"}:
        return True
    if claimed.unit and given.unit:
        return False
    if units & {"%", *numerals.MONEY}:
        # "45 to 40" may be percentages, but "45 people" is not.
        bare = given if claimed.unit else claimed
        return bare is claimed and not bare.noun
    return True


def rounds_to(given: Figure, claimed: Figure) -> bool:
    """Says whether `claimed` is a fair rounding or bound, as "nearly 300" and "over 250" are of 297."""
    if given.is_year and (not given.noun or given.noun != claimed.noun):
        return False
    # People round to fives as well as to tens: 25,000 is a rounder figure than 24,000.
    grain = claimed.step * (5 if claimed.step and round(claimed.value / claimed.step) % 5 == 0 else 1)
    excess = given.value - claimed.value
    is_a_bound = claimed.hedge in ("over", "under") and claimed.hedge_words not in numerals.CLOSE_HEDGES
    reach = (
        MAX_BOUND if is_a_bound and abs(excess) < grain and not _may_be_a_period(claimed) else MAX_ROUNDING
    )
    if grain <= given.step or abs(excess) > reach * abs(given.value):
        return False
    if claimed.hedge in ("over", "under"):
        on_its_side = excess >= 0 if claimed.hedge == "over" else excess <= 0
        # "At least 23,941" is nearly 24,000, but nothing shows that it is fewer than 24,000.
        is_open = given.hedge not in ("", claimed.hedge) and given.hedge_words not in numerals.CLOSE_HEDGES
        return on_its_side and (not is_open if is_a_bound else abs(excess) < grain)
    if claimed.hedge == "about":
        return abs(excess) <= grain / 2
    return given.scale < claimed.scale > claimed.step > given.step and abs(excess) <= claimed.step / 2


def misstates_bound(claimed: Figure, given: Figure) -> bool:
    """Says whether a hedge makes an equal figure untrue, as "more than 812" is of "812" or "nearly 812"."""
    if _may_be_a_period(claimed) or _may_be_a_period(given):
        return False
    if {claimed.hedge, given.hedge} == {"over", "under"}:
        return True
    excludes_it = claimed.hedge in ("over", "under") and claimed.hedge_words not in numerals.INCLUSIVE_HEDGES
    return excludes_it and not given.hedge


def _may_be_a_period(figure: Figure) -> bool:
    """Says whether its "over" may mean "during", as in "a rise over three years"."""
    return figure.hedge_words == "over" and figure.unit in _PERIODS


def _bare(match: re.Match[str]) -> Figure:
    start, end = match.span()
    if match["clock"]:
        hours = int(match["hour"]) + int(match["minute"] or match["minutes"] or 0) / 60
        if half := (match["half"] or "").lower():
            return Figure(hours % 12 + 12 * (half == "p"), CLOCK, start, end, step=0)
        return Figure(hours, CLOCK, start, end, step=0, other=hours + 12 if hours < 12 else None)
    if match["digits"]:
        value, other, step = _read_digits(match["digits"])
        value += 0.5 if match["plus_half"] else 0
        return Figure(value, "", start, end, step, other, ordinal=bool(match["nth"]))
    if match["han"]:
        value = _read_han(match["han"])
        return Figure(value, "", start, end, _step(value), spelled=not match["han"][0].isdigit())
    parts = re.split("[ -]", match[0].lower())
    if match["share"]:
        share = 100 * numerals.CARDINALS.get(parts[0], 1) / numerals.FRACTIONS.get(parts[-1], 2)
        return Figure(share, "%", start, end, step=10, spelled=True)
    value, count = _read_words(parts[:-3] if match["and_half"] else parts)
    if count < len(parts) and not match["and_half"]:
        end = start + len(" ".join(parts[:count]).removesuffix(" and"))
    value += 0.5 if match["and_half"] else 0
    ordinal = parts[count - 1] in numerals.ORDINALS
    return Figure(value, "", start, end, _step(value), spelled=True, ordinal=ordinal)


def _read_digits(digits: str) -> tuple[float, float | None, float]:
    """The value, its reading in the other convention if there is one, and its step."""
    digits = re.sub(r"[^\d.,]", "", digits)
    marks = re.findall("[.,]", digits)
    whole = float(re.sub("[.,]", "", digits))
    places = len(re.split("[.,]", digits)[-1])
    if not marks or (len(marks) > 1 and marks[-1] == marks[0]):
        return whole, None, _step(whole)
    decimal = whole / 10**places
    if len(marks) > 1 or places != 3 or digits[0] in "0.":
        return decimal, None, 10.0**-places
    return (whole, None, _step(whole)) if marks == [","] else (decimal, whole, 0.001)


def _read_words(parts: list[str]) -> tuple[float, int]:
    """The value and how many of the words make it: "two three-day strikes" starts with just two."""
    total, group, room = 0.0, 0.0, math.inf
    for count, word in enumerate(parts):
        if word in numerals.SCALES and word not in _SPELLED:
            scale = numerals.SCALES[word]
            group, room = (group or 1) * scale, scale
            if scale >= 1000:
                total, group = total + group, 0
        elif word == "half":
            group = 0.5
        elif word in _SPELLED:
            value = _SPELLED[word]
            if value >= room:
                return total + group, count
            group += value
            room = 10 if value >= 20 and word not in numerals.ORDINALS else 0
    return total + group, len(parts)


def _read_han(text: str) -> float:
    total = group = digit = 0.0
    for part in _HAN_PART.findall(text):
        if part not in numerals.HAN_SCALES:
            known = numerals.HAN_DIGITS.get(part)
            digit = _read_digits(part)[0] if known is None else digit * 10 + known
        elif (scale := numerals.HAN_SCALES[part]) < 1e4:
            group, digit = group + (digit or 1) * scale, 0
        else:
            total = total + (group + digit) * scale if group or digit else total * scale
            group = digit = 0
    return total + group + digit


def _step(value: float) -> float:
    digits = f"{value:.0f}"
    return 10.0 ** (len(digits) - len(digits.rstrip("0"))) if value >= 1 else 1.0


def _in_context(figure: Figure, text: str) -> Figure:
    """Adds the sign, currency, scale, unit, hedge and noun that stand around the number."""
    start, end, unit, sign = figure.start, figure.end, figure.unit, 1
    if currency := _CURRENCY.search(text, max(0, start - 5), start):
        start, unit = currency.start(), numerals.CURRENCIES.get(currency[1].lower().rstrip("."), "")
    if figure.value == 10 and (power := _POWER.match(text, end)):
        exponent = int(unicodedata.normalize("NFKC", power[0]).replace("−", "-"))
        figure, end = replace(figure, value=10.0**exponent, step=10.0**exponent), power.end()
    if minus := _MINUS.search(text, max(0, start - 6), start):
        start, sign = minus.start(), -1
    if not figure.unit and not figure.ordinal and (scale := _SCALE.match(text, end)):
        factor = (numerals.SCALES | numerals.SCALE_LETTERS).get((scale[1] or scale[2]).lower(), 1)
        unscaled = figure.value if scale[2] and not unit else None
        figure, end = _scaled(figure, factor), scale.end()
        figure = replace(figure, other=unscaled or figure.other)
    if not unit and not figure.ordinal and (named := _UNIT.match(text, end)):
        unit, end = numerals.UNITS.get(named[1].lower(), ""), named.end()
    noun, hedge = _NOUN.match(text, end), _hedge_words(text, start, end)
    return replace(
        figure,
        value=sign * figure.value,
        unit=unit,
        start=start,
        end=end,
        hedge=numerals.HEDGES.get(hedge, ""),
        hedge_words=hedge,
        noun=noun[1].lower() if noun else "",
        is_year=not unit and is_year(text[start:end]),
    )


def _scaled(figure: Figure, factor: float) -> Figure:
    other = None if figure.other is None else figure.other * factor
    value = round(figure.value * factor, 6)
    return replace(figure, value=value, other=other, step=figure.step * factor, scale=factor)


def _as_range(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """In "$5 to 10 million" the two ends share a currency and a scale."""
    if low.is_year:
        if low.value % 100 < high.value < 100 and not high.unit and high.start == low.end + 1:
            high = replace(high, other=low.value // 100 * 100 + high.value)
        return low, high
    if low.scale == 1 < high.scale and low.value * high.scale < high.value:
        low = replace(_scaled(low, high.scale), other=low.value)
    if low.unit in numerals.MONEY and not high.unit:
        high = replace(high, unit=low.unit)
    if not low.unit and high.unit != CLOCK:
        low = replace(low, unit=high.unit)
    return replace(low, noun=high.noun), high


def agrees(claimed: Figure, given: Figure) -> bool:
    """It has the given figure's unit, and its value or a rounding of it."""
    return same_unit(claimed, given) and (same_value(claimed, given) or rounds_to(given, claimed))


def without_figures(text: str) -> str:
    return without_spans(text, ((figure.start, figure.end) for figure in figures(text)))
