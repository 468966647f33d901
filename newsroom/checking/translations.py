"""Checks that a translation keeps its original's figures."""

from newsroom.language.dates import dates
from newsroom.language.figures import CLOCK, Figure, figures, implied_figures, same_value
from newsroom.language.numerals import MONEY


def figures_differ(original: str, translated: str) -> str:
    """A figure in words must have a partner only if the other side has a figure left over for it."""
    spelled: dict[str, str] = {}
    for text, other, fault in ((original, translated, "loses"), (translated, original, "adds")):
        months = [Figure(found.month, "", 0, 0) for found in (*dates(text), *dates(other))]
        given = [*figures(other), *implied_figures(other), *months]
        for figure in figures(text):
            if any(_translates(figure, partner) for partner in given):
                continue
            reason = f"The translation {fault} the figure {text[figure.start : figure.end]}."
            if not figure.spelled:
                return reason
            if figure.value > 1 and not figure.ordinal and figure.unit != "%":
                spelled[fault] = reason
    return spelled["loses"] if len(spelled) == 2 else ""


def _translates(figure: Figure, partner: Figure) -> bool:
    """Units have too many names to compare, but a share or a currency that both sides show must agree."""
    units = {figure.unit, partner.unit}
    if len(units) == 2 and units <= {"%", *MONEY}:
        return False
    if CLOCK in units and figure.value % 12 == partner.value % 12:
        return len(units) == 2 or same_value(figure, partner)
    # "1,500" is one and a half in most of Europe, but a translator who keeps it has changed nothing.
    return same_value(figure, partner)
