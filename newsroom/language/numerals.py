"""The vocabulary of figures: number words, scales, units and hedges."""

from typing import Literal, TypeAlias, cast

from newsroom.language.wordlists import spellings

Hedge: TypeAlias = Literal["", "about", "over", "under"]


def _values(table: str) -> dict[str, float]:
    return {word: float(value) for word, value in spellings(table).items()}


CARDINALS = _values("cardinals")
ORDINALS = _values("ordinals")
FOREIGN_NUMBERS = _values("foreign_numbers")
# These may stand behind a figure, but often mean something else, so they never count as one themselves.
LOOSE_NUMBERS = _values("loose_numbers")
FRACTIONS = _values("fractions")
SCALES = _values("scales")
SCALE_LETTERS = _values("scale_letters")
HAN_DIGITS = _values("han_digits")
HAN_SCALES = _values("han_scales")

CURRENCIES = spellings("currencies")
UNITS = CURRENCIES | spellings("units")
MONEY = frozenset(CURRENCIES.values())

# The hedges that also say that the true figure is close by, as "nearly" does and "fewer than" does not.
CLOSE_HEDGES = cast(dict[str, Hedge], spellings("hedges_close"))
# The bounds that the true figure may equal, as it may with "at least" but not with "more than".
INCLUSIVE_HEDGES = cast(dict[str, Hedge], spellings("hedges_inclusive"))
HEDGES = CLOSE_HEDGES | INCLUSIVE_HEDGES | cast(dict[str, Hedge], spellings("hedges_strict"))
