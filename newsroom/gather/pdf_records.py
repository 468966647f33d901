"""What the program that opens a PDF hands back, and the limits that it works under."""

import re
from typing import NamedTuple

MAX_PAGES = 300
MAX_CHARACTERS = 3_000_000
MAX_SECONDS = 30
MAX_MEMORY_BYTES = 1024**3

# In a word's text, each of these opens a run of such characters, and END closes it.
RAISED, HIDDEN, STRUCK, END = "\x0e", "\x10", "\x11", "\x0f"
RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0621-\u064a\u066e-\u06d3\u0750-\u077f\ufb1d-\ufdfb\ufe70-\ufefc]")


def is_right_to_left(text: str) -> bool:
    """Tells whether much of the text is in a script such as Arabic or Hebrew, whose words are short."""
    count = len(RIGHT_TO_LEFT.findall(text))
    return count > 0 and count > sum(map(str.isalpha, text)) / 3


class Box(NamedTuple):
    """A rectangle in points, on the page turned so that its text is upright."""

    left: float
    right: float
    bottom: float
    top: float


class PrintedWord(NamedTuple):
    text: str
    left: float
    right: float


class PrintedCell(NamedTuple):
    """Words of one line that no wide gap or rule parts."""

    words: list[PrintedWord]
    height: float
    frame: Box | None
    """The nearest edges around it, if the page has some on all four sides."""


class PrintedLine(NamedTuple):
    cells: list[PrintedCell]
    height: float
    """Of its baseline, in points from the foot of the page."""
    size: float
    bold: bool
    edge: float
    """How far it is from the nearer of the page's head and foot, as a share of the page."""
