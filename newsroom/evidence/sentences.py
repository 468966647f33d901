"""Splits text into sentences, each an exact substring, in scripts without spaces too."""

import re
from collections.abc import Iterator
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]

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
_QUOTE_MARK = re.compile('["“”„«»「」『』]')
_CLOSED_BY = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』"}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These stand before a name, so they never end a sentence.
_TITLES = word_set("""
    Mr Mrs Ms Mx Messrs Dr Drs Prof Sen Sens Rep Reps Gov Govs Pres Gen Lt Col Maj Capt Cmdr Cdr Sgt Cpl Pvt
    Pfc Spc Adm Brig Det Insp Supt Rev Fr Hon Rt Amb Atty Asst Sec Mt Ft v vs cf e.g i.e approx
    Mme Mlle MM Sra Srta Dra Dott Hr bzw ca z.B sog
""")
_BEFORE_A_NUMBER = word_set("no nos nr art vol fig p pp ch sec op est rs tel")
# These may end a sentence, but only a word that often opens one shows that they do.
_ABBREVIATIONS = word_set("""
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Inc Corp Co Cos Ltd Bros Jr Sr St Ave Blvd Rd Dept Univ
    Assn etc Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Ky La Md Mass Mich Minn Miss Mo Mont Neb Nev
    Okla Ore Pa Penn Tenn Tex Va Vt Wash Wis Wisc Wyo Mio Mrd
""")
_OPENERS = word_set("""
    The A An He She It They We I You His Her Its Their Our This That These Those There But And Yet So However
    In On At As For If When While After Before Since Although Though Meanwhile Some Many Most Both Other Now
    What Who Why How With By Still Then Last According Officials Mr Mrs Ms Der Die Das Er Sie Es Le La Les Il
""")
_GERMAN_MONTHS = word_set("""
    Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert
""")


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
    edges = [0, *(edge for span in quotations(text) for edge in span), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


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
        return before.start() > 0 and word not in _GERMAN_MONTHS
    if last in _ABBREVIATIONS or (len(last) == 1 and last.isalpha()) or _DOTTED.fullmatch(last):
        is_initial = len(word) == 1 and paragraph.startswith(".", following.end())
        return (word in _OPENERS and not is_initial) or any(mark in following["marks"] for mark in '"“')
    return True
