"""Splits text into sentences, each an exact substring, in scripts without spaces too."""

import re
from collections.abc import Iterator

from newsroom.language.spans import Span, without_spans
from newsroom.language.wordlists import word_list

# Past this many characters, a quotation is split like any other text.
LONGEST_QUOTATION = 450

_CLOSERS = "\"'”’»)\\]）」』*_"
_ENDING = re.compile(
    rf"(?P<stop>[.!?…؟।۔։።][.!?…]{{0,5}})(?:[{_CLOSERS}“«]| [”»]| \"(?= )){{0,4}}"
    r"(?: ?\[\^?\d[\d, ]{0,20}\]){0,9}(?=\s)"
    r"|[。！？｡]{1,5}[”’」』）)]{0,3}"
)
_NEXT_WORD = re.compile(r"\s*(?P<marks>[\"'“‘„«»(\[¿¡*_ ]{0,4})(?P<word>\w{1,20}|\S)")
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.'’]+$")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
# German, as in "in der 2. Bundesliga".
_BEFORE_AN_ORDINAL = re.compile(r"\b(?:[Dd]e[mnrs]|[Dd]as|[Dd]ie|(?<!I )[AaIi]m|[Zz]u[mr]) $")
_QUOTE_MARK = re.compile('["“”„«»「」『』]')
_CLOSED_BY = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』"}


# These stand before a name, so they never end a sentence.
_TITLES = word_list("abbreviated_titles")
_BEFORE_A_NUMBER = word_list("sentences_before_a_number")
# These may end a sentence, but only a word that often opens one shows that they do.
_ABBREVIATIONS = word_list("sentences_abbreviations")
_OPENERS = word_list("sentences_openers")
_GERMAN_MONTHS = word_list("sentences_german_months")


def split_sentences(text: str) -> list[str]:
    """No sentence crosses a line. A quotation stays whole, and with the words that name its speaker."""
    return [line[start:end] for line in text.splitlines() for start, end in sentence_spans(line)]


def sentence_spans(paragraph: str) -> list[Span]:
    quoted = [span for span in quotations(paragraph) if span[1] - span[0] <= LONGEST_QUOTATION]
    closing = dict(quoted)
    spans: list[Span] = []
    start = 0
    for cut in (*_cuts(paragraph, quoted), len(paragraph)):
        piece = paragraph[start:cut]
        first, end = cut - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut
        if first >= end:
            continue
        only_quotation = closing.get(first, -1) >= end - 1
        if spans and only_quotation and end - spans[-1][0] <= LONGEST_QUOTATION:
            first = spans.pop()[0]
        spans.append((first, end))
    return spans


def quotations(text: str) -> list[Span]:
    """Where the outermost closed quotations are, marks included."""
    spans: list[Span] = []
    start = -1
    for mark in _QUOTE_MARK.finditer(text):
        at = mark.start()
        if start >= 0 and mark[0] in _CLOSED_BY[text[start]]:
            spans.append((start, at + 1))
            start = -1
        elif mark[0] in _CLOSED_BY and (start < 0 or mark[0] == text[start]):
            # After a digit, a straight mark means inches.
            start = start if mark[0] == '"' and text[at - 1 : at].isdigit() else at
    return spans


def outside_quotations(text: str) -> str:
    """The writer's own words. A quotation mark that remains has no partner."""
    if not _QUOTE_MARK.search(text):
        return text
    return without_spans(text, quotations(text))


def has_half_quotation(text: str) -> bool:
    return _QUOTE_MARK.search(outside_quotations(text)) is not None


def is_only_quotation(text: str) -> bool:
    return not any(map(str.isalpha, outside_quotations(text)))


def _cuts(paragraph: str, quoted: list[Span]) -> Iterator[int]:
    ahead = quoted[::-1]
    for ending in _ENDING.finditer(paragraph):
        while ahead and ahead[-1][1] <= ending.end():
            ahead.pop()
        if not (ahead and ahead[-1][0] < ending.end()) and _ends_sentence(paragraph, ending):
            yield ending.end()


def _ends_sentence(paragraph: str, ending: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(paragraph, ending.end())
    if following is None:
        return False
    word = following["word"]
    if ending["stop"] is None:
        # 「…。」と述べた: the particle ties the quotation to its speaker.
        return not (ending[0][-1] in "」』" and word[0] in "とっ")
    if word.islower() or word in ",;:.)":
        return False
    before = _LAST_WORD.search(paragraph, max(0, ending.start() - 12), ending.start())
    if ending[0] != "." or before is None:
        return True
    last = before[0]
    if last in _TITLES or (last.lower() in _BEFORE_A_NUMBER and word[0].isdigit()):
        return False
    if last.isdigit() and len(last) <= 2:
        is_ordinal = _BEFORE_AN_ORDINAL.search(paragraph, max(0, before.start() - 8), before.start())
        return before.start() > 0 and word not in _GERMAN_MONTHS and not is_ordinal
    if last in _ABBREVIATIONS or (len(last) == 1 and last.isalpha()) or _DOTTED.fullmatch(last):
        is_initial = len(word) == 1 and paragraph.startswith(".", following.end())
        return (word in _OPENERS and not is_initial) or any(mark in following["marks"] for mark in '"“')
    return True
