"""The blocks that a draft is read as: its paragraphs, headings, items and cells."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from newsroom.checking.mastheads import may_be_a_verb
from newsroom.language.words import word_count, words
from newsroom.text import one_line

ADDRESS = r"(?:https?|file)://(?:[^\s<>`\"“”\[\]()]|\([^\s()]{0,200}\)){1,2000}(?<![.,;:!?*_])"
LEAST_SENTENCE_WORDS = 3

Kind: TypeAlias = Literal["paragraph", "heading", "title", "item", "quote", "cell"]


class TextRun(NamedTuple):
    text: str
    link: str = ""


@dataclass(slots=True)
class DraftBlock:
    line: int
    kind: Kind
    """A "title" is one that is given outside the text, as in front matter."""
    pieces: list[TextRun] = field(default_factory=list)
    number: str = ""
    """That of an item in a numbered list."""
    about: list[TextRun] = field(default_factory=list)
    """The names of a cell's row and column, which each of its claims opens with."""

    @property
    def text(self) -> str:
        return one_line("".join(piece.text for piece in self.pieces))

    @property
    def addresses(self) -> list[str]:
        """The pages and files that it links to or spells out."""
        found = ([link] if link else re.findall(ADDRESS, text) for text, link in self.pieces)
        return [address for some in found for address in some if re.match(ADDRESS, address)]


def reads_as_a_sentence(text: str) -> bool:
    """Says whether text from outside the draft's prose, such as an image's description, tells something."""
    if word_count(text) < LEAST_SENTENCE_WORDS:
        return False
    return text.rstrip(" \"'”").endswith((".", "!", "?", "。")) or any(map(may_be_a_verb, words(text)[1:]))
