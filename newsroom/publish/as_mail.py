"""Writes an edition as mail that Gmail shows whole. It hides whatever comes after 102 KB."""

import quopri
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from newsroom.publish.as_html import Passages, to_html
from newsroom.publish.formats import render
from newsroom.publish.layout import lay_out
from newsroom.publish.parts import length_of, part_of
from newsroom.records import Edition

# Of the page and its plain text together, as sent. The rest is for the headers that servers add.
MOST_BYTES = 94_000


class Mail(str):
    """An edition's HTML, with the text that its mail carries as the plain part."""

    plain: str


def to_mail(edition: Edition, *, passages: Passages = "cards") -> Mail:
    mail = Mail(to_html(lay_out(edition), passages=passages))
    mail.plain = render(edition, "text")
    return mail


def unclipped_mails(edition: Edition) -> list[Mail]:
    """Returns one mail if it fits, if need be without the cited passages, and else the fewest that do."""
    if _fits(whole := to_mail(edition)):
        return [whole]
    total, mails, start = length_of(edition), [], 0
    story_ends = list(accumulate(len(story.sentences) or 1 for story in (*edition.stories, *edition.briefs)))
    while start < total:
        # A story is cut only if it does not fit alone.
        ends = [end for end in story_ends if end > start]
        end = (
            _furthest(edition, start, ends)
            or _furthest(edition, start, range(start + 1, ends[0]))
            or start + 1
        )
        mails.append(to_mail(part_of(edition, start, end), passages="none"))
        start = end
    return mails or [whole]


def _furthest(edition: Edition, start: int, ends: Sequence[int]) -> int:
    """Returns the last of the ends up to which the edition fits in a mail, or 0."""
    fitting = bisect_left(
        ends, True, key=lambda end: not _fits(to_mail(part_of(edition, start, end), passages="none"))
    )
    return ends[fitting - 1] if fitting else 0


def _fits(mail: Mail) -> bool:
    # Apprise sends quoted-printable, in which a byte outside ASCII takes three.
    sent = quopri.encodestring((mail + mail.plain).encode(errors="replace"))
    return len(sent) + sent.count(b"\n") <= MOST_BYTES
