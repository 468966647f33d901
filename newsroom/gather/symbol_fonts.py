"""Gives the characters that the Symbol and Wingdings fonts show, in which "m" is "µ" and "³" is "≥"."""

import re

_SYMBOL = dict(
    zip(
        (*range(0x20, 0x7F), *range(0xA0, 0xE6)),
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        strict=True,
    )
) | {0xF1: "⟩", 0xF2: "∫"}
# The pictures that say something in a sentence or a table. Any other is read as a bullet.
_PICTURES = {
    "wingdings": dict(zip(b"JKLo\xa8\xfb\xfc\xfd\xfe", "☺😐☹☐☐✗✓☒☑", strict=True))
    | dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xef\xf0\xf1\xf2", "←→↑↓" * 3, strict=True)),
    "wingdings2": dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐", strict=True)),
    "wingdings3": dict(zip(b"fghipqrs", "←→↑↓▲▼△▽", strict=True)),
    "webdings": dict(zip(b"56ar", "▲▼✓✗", strict=True)),
}
# A PDF names the part of a font that it embeds like "ABCDEF+SymbolMT".
_FONT = re.compile(r"(?:\w{6}\+)?(symbol|wingdings[23]?|webdings)(?:mt|-regular)?")
PRIVATE_CODES = range(0xF020, 0xF100)
"""Where files keep such a font's characters, when not at the codes of ordinary letters."""


def as_shown(text: str, font: str) -> str:
    """Returns the characters that the font shows for this text. Most fonts show the text itself."""
    if not (known := _FONT.fullmatch(font.lower().replace(" ", ""))):
        return text
    table = _PICTURES.get(known[1], _SYMBOL)
    codes = (code & 0xFF if code in PRIVATE_CODES else code for code in map(ord, text))
    return "".join(chr(code) if code > 0xFF or code <= 0x20 else table.get(code, "•") for code in codes)
