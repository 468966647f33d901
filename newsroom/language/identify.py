"""Which language a text is in."""

import pycld2

from newsroom.text import printable

SAMPLE_CHARACTERS = 2_000


def language_of(text: str) -> str:
    """Its code, or "" where the text is too short or mixed to tell."""
    try:
        reliable, _, (best, *_) = pycld2.detect(printable(text[:SAMPLE_CHARACTERS]), isPlainText=True)
    except pycld2.error:
        return ""
    code: str = best[1].partition("-")[0]
    return code if reliable and code not in ("un", "xx") else ""
