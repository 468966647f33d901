"""The text of a draft's file."""

from typing import BinaryIO

from newsroom.errors import UsageError
from newsroom.gather.decoding import decoded, not_text, other_format
from newsroom.gather.filetypes import MAX_DOCUMENT_MEGABYTES, WORD

MOST_TEXT_BYTES = 5_000_000
MOST_WORD_BYTES = MAX_DOCUMENT_MEGABYTES * 1024**2


def draft_in(file: BinaryIO, name: str) -> str:
    """Returns the draft's text. A Word file becomes Markdown."""
    content = file.read(MOST_WORD_BYTES + 1)
    is_word = WORD.opens(content) or (name.lower().endswith(WORD.suffixes) and not other_format(content))
    if len(content) > (most := MOST_WORD_BYTES if is_word else MOST_TEXT_BYTES):
        raise UsageError(f"The draft is over {most:,} bytes.", hint="Check it in parts.")
    if is_word:
        from newsroom.gather.word import word_as_markdown
        from newsroom.gather.word_blocks import WordFileError
        from newsroom.gather.word_margins import with_margins

        try:
            return with_margins(word_as_markdown(content), content)
        except WordFileError as error:
            raise UsageError(f"The draft {name} is {error}.") from error
    if kind := not_text(content):
        what = kind.partition(" (save it as")[0]
        raise UsageError(f"The draft {name} is {what}.", hint="Save it as text, Markdown or .docx.")
    return decoded(content)
