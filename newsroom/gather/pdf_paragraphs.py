"""Joins a PDF's lines into paragraphs, across line ends, hyphens, columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from statistics import median

from newsroom.gather.line_ends import UNSPACED, LineJoiner
from newsroom.gather.manuscripts import TypesetParagraph
from newsroom.gather.markup import plain_text
from newsroom.gather.omissions import is_blank, without_blanks
from newsroom.gather.pdf_layout import BULLET, TextLine
from newsroom.gather.pdf_records import END, RAISED, is_right_to_left
from newsroom.language.sentences import sentence_spans
from newsroom.language.wordlists import word_list

LOOK_BACK = 12
"""How many captions, footnotes and the like may stand between the halves of a paragraph."""
_FINISHED = re.compile(r"[.!?:…。！？؟][\"'”’»)\]」』]*(?:\x0e[^\x0f]*\x0f)?$")
_LABELLED = re.compile(r"[A-Z]\w{1,11}: ")
_OPEN_ENDS = word_list("pdf_open_ends")


def paragraphs_of(lines: Sequence[TextLine]) -> list[TypesetParagraph]:
    usual = Counter[float]()
    for line in lines:
        usual[line.size] += len(line.text)
    body_size, pitches = usual.most_common(1)[0][0], _pitches(lines)
    usual_width = median(line.right - line.left for line in lines)
    paragraphs: list[list[TextLine]] = []
    # Those that reach the foot of a column, or the top of a picture, in mid-sentence.
    unfinished: list[list[TextLine]] = []
    for column in _columns(lines):
        left, right = min(line.left for line in column), max(line.right for line in column)
        for place, line in enumerate(column):
            near = column[max(0, place - 3) : place + 2]
            if place and _runs_on(column[place - 1], line, near, (left, right), pitches, body_size):
                paragraphs[-1].append(line)
            elif not place and (earlier := _resumed(paragraphs, unfinished, line)):
                earlier.append(line)
                # What stood in its way now goes before it, so that the next line finds it last.
                paragraphs[-LOOK_BACK:] = sorted(paragraphs[-LOOK_BACK:], key=lambda one: one is earlier)
            else:
                paragraphs.append([line])
        last = column[-1]
        reaches = len(column) > 1 or right - left > 0.8 * usual_width
        if reaches and not last.is_row and _room(last, left, right) < max(8 * last.size, (right - left) / 4):
            unfinished.append(paragraphs[-1])
    joiner = LineJoiner([line.text for line in lines])
    return [
        TypesetParagraph(text, first.size / body_size + 0.1 * first.bold, first.is_row)
        for first, text in (
            (own[0], _as_seen(joiner.joined([line.text for line in own]))) for own in paragraphs
        )
        if text
    ]


def _same_size(one: TextLine, other: TextLine) -> bool:
    return abs(one.size - other.size) <= 0.06 * one.size


def _is_under(above: TextLine, line: TextLine) -> bool:
    overlaps = line.left < above.right + 3 * line.size and above.left < line.right + 4 * line.size
    return line.page == above.page and overlaps and 0 < above.height - line.height < 4 * line.size


def _columns(lines: Sequence[TextLine]) -> Iterator[list[TextLine]]:
    """Runs of lines of one size, each under the last."""
    column = [lines[0]]
    for above, line in pairwise(lines):
        is_close = above.height - line.height < 1.5 * above.size and 0.8 < line.size / above.size < 1.25
        alike = _same_size(above, line) or (is_close and _must_go_on(above, line))
        if not (_is_under(above, line) and alike):
            yield column
            column = []
        column.append(line)
    yield column


def _pitches(lines: Sequence[TextLine]) -> dict[float, float]:
    """For each size of type, the usual step between two lines of one sentence."""
    steps = Counter(
        (line.size, round(above.height - line.height))
        for above, line in pairwise(lines)
        if _is_under(above, line)
        and (line.text[0].islower() or (is_right_to_left(line.text) and not _FINISHED.search(above.text)))
    )
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def _room(line: TextLine, left: float, right: float) -> float:
    return line.left - left if is_right_to_left(line.text) else right - line.right


def _must_go_on(above: TextLine, line: TextLine) -> bool:
    """By its words alone."""
    last = above.text.rpartition(" ")[2]
    starts_small = line.text.lstrip("\"“‘'(")[:1].islower() and "@" not in line.text.partition(" ")[0]
    is_one_gap = is_blank(above.text[-1]) and is_blank(line.text[0])
    return not _FINISHED.search(last) and (
        starts_small or is_one_gap or last in _OPEN_ENDS or last.endswith(("-", "‐", "\xad"))
    )


def _is_an_item(above: TextLine, line: TextLine) -> bool:
    """A dash or a number opens a line by chance, too."""
    if not (bullet := BULLET.match(line.text)):
        return False
    return not re.match(r"[-–\w(]", bullet[0]) or bool(
        _FINISHED.search(above.text) or BULLET.match(above.text)
    )


def _runs_on(
    above: TextLine,
    line: TextLine,
    near: Sequence[TextLine],
    sides: tuple[float, float],
    pitches: dict[float, float],
    body_size: float,
) -> bool:
    if above.is_row or line.is_row or _is_an_item(above, line):
        return False
    if above.height - line.height > 1.15 * pitches.get(line.size, 1.7 * line.size) + 0.5:
        return False
    if _must_go_on(above, line):
        return True
    if above.bold != line.bold and (line.bold or not above.text.endswith(",")):
        return False
    if line.size > 1.15 * body_size or (above.bold and line.bold and len(above.text.split()) > 5):
        return not _FINISHED.search(above.text) or above.text.endswith(":")
    needed = (2 * line.size if UNSPACED.match(line.text) else line.first_word) + line.size
    if _FINISHED.search(above.text):
        indented = line.left > above.left + line.size / 2 and not BULLET.match(above.text)
        return _room(above, *sides) < needed and not (indented and not is_right_to_left(line.text))
    if _LABELLED.match(line.text) and _LABELLED.match(above.text):
        return False
    # Beside a picture or in a quotation, the lines around it show how wide the text may be.
    if any(other.text[0].islower() for other in near) and len(above.text.split()) > 3:
        sides = min(other.left for other in near), max(other.right for other in near)
    return _room(above, *sides) < needed and sides[1] - sides[0] > 10 * line.size


def _resumed(
    paragraphs: Sequence[list[TextLine]], unfinished: Sequence[list[TextLine]], line: TextLine
) -> list[TextLine] | None:
    """The paragraph that this line, at the top of a column, goes on with."""
    for earlier in reversed(paragraphs[-LOOK_BACK:]):
        last = earlier[-1]
        if last.size > 1.15 * line.size and not line.text[0].islower():
            # A heading has come between.
            return None
        if not _same_size(last, line) or (last.bold != line.bold and not line.text[0].islower()):
            continue
        if line.is_row or last.is_row or _is_an_item(last, line):
            return None
        was_full = any(earlier is one for one in unfinished[-LOOK_BACK:])
        moved_on = line.page > last.page or line.height > last.height
        # "Mr." and "U.S." end no sentence, and neither does a stop inside a quotation.
        text = " ".join(one.text for one in earlier)
        is_open = not _FINISHED.search(text) or _is_mid_sentence(text, line.text)
        if _must_go_on(last, line) or (was_full and moved_on and is_open):
            return earlier
        if len(earlier) > 1 or not line.text[0].islower():
            return None
    return None


def _is_mid_sentence(text: str, following: str) -> bool:
    in_quotation = text.count("“") > text.count("”") or text.count('"') % 2
    whole = f"{text[-200:]} {following}"
    ends = [end for _, end in sentence_spans(whole)]
    return bool(in_quotation and following[0] not in '"“') or len(text[-200:]) not in ends


def _as_seen(text: str) -> str:
    """Returns a paragraph without its bullet, footnote marks or blanks, and with its powers raised."""
    bullet = BULLET.match(text)
    text = text[bullet.end() :] if bullet and not bullet[0][0].isalnum() else text
    # After a word, a raised number is a footnote's mark. After a unit or a digit it is a power.
    text = re.sub(r"(?:^|(?<=[^\W\d]{3})|(?<=\b[12]\d{3})|(?<=%)) ?\x0e(?![-−])[^\x0f]*\x0f", "", text)
    return without_blanks(plain_text(escape(text).replace(RAISED, "<sup>").replace(END, "</sup>")))
