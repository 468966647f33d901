"""The vocabulary of figures: number words, scales, units and hedges."""

from typing import Literal, TypeAlias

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

HEDGES: dict[str, Hedge] = {
    **dict.fromkeys(("about", "around", "roughly", "approximately", "some", "estimated"), "about"),
    **dict.fromkeys(("close to", "rund", "etwa", "environ", "unos", "cerca de"), "about"),
    **dict.fromkeys(("more than", "over", "at least", "above", "upwards of", "no fewer than"), "over"),
    **dict.fromkeys(("no less than", "mehr als", "mindestens", "plus de", "más de"), "over"),
    **dict.fromkeys(("nearly", "almost", "less than", "fewer than", "under", "up to", "below"), "under"),
    **dict.fromkeys(("no more than", "at most", "knapp", "weniger als", "moins de", "casi"), "under"),
}
