"""Numbered passages go to a model, and sentences that cite them by number come back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from newsroom.checking.judge import MOST_HEADLINE_CHARACTERS
from newsroom.checking.rules import overlap
from newsroom.language.injection import addresses_a_model
from newsroom.language.sentences import quotations, split_sentences
from newsroom.language.words import word_count
from newsroom.records import Passage, Sentence, Source
from newsroom.text import defused, one_line, shorten, spelt_out

MOST_HEADLINE_WORDS = 20
LEAST_SENTENCE_WORDS = 4
# The share of an uncited sentence's words that its closest passages must hold to become its citations.
OBVIOUS_MATCH = 0.6

_MARK = r"[\[【] ?(?:(?:passages?|sources?) )?\d{1,4}(?: ?[,;–-] ?\d{1,4})* ?[\]】]"
_MARKS = re.compile(rf" ?{_MARK}(?:,? ?{_MARK})*", re.IGNORECASE)
_LAYOUT = re.compile(
    r"^(?:#+ |[-*•>] |\d{1,2}[.)] |"
    r"(?:headline|title|story|lead|body|answer|summary) ?:|the headline is:?)+",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\*\*|__|`|(?<!\w)\*(?=\w)|(?<=[\w.])\*(?!\w)")
_CHATTER = re.compile(r"(?:sure|certainly|okay|of course)\b[,!.]|here(?:['’]s| is| are)\b.*:$", re.IGNORECASE)
_BACK_MATTER = re.compile(
    r"(?:sources?|references?|citations?|passages?|notes?|word count) ?(?::|$)", re.IGNORECASE
)
_ECHOED_BYLINE = re.compile(
    r"\bFrom [^,.\n]{1,60}(?:\.\w+)*, (?:undated|\w+day \d\d? \w+ \d{4})[:,] ?|\bFrom [A-Z][\w.]+: "
)
_ENDS = re.compile(r"[.!?。！？؟।][\"“”‘’'«»」)]*$")
_DATA = re.compile(r'^[{}\[\]]+,?$|^\{|^"\w+" ?:|</?\w+>')


def byline(source: Source) -> str:
    when = spelt_out(source.published.day) if source.published else "undated"
    return f"{shorten(source.credit or source.outlet, 60)}, {when}"


def numbered(
    passages: Sequence[Passage], among: Sequence[Passage] | None = None, *, headlines: bool = False
) -> str:
    """Each passage under its source and date, numbered by its place `among` all that the agent has seen."""
    numbers = {passage: number for number, passage in enumerate(among or passages, 1)}
    lines, source = [], None
    for passage in passages:
        if passage.source != source:
            source = passage.source
            lines.append(f"From {defused(byline(source))}:")
            if headlines and source.title and not addresses_a_model(source.title):
                lines.append(f"Headline: {defused(shorten(source.title, MOST_HEADLINE_CHARACTERS))}")
        lines.append(f"[{numbers[passage]}] {defused(passage.text)}")
    return "\n".join(lines)


def read_copy(
    reply: str, passages: Sequence[Passage], *, titled: bool = True
) -> tuple[str, tuple[Sentence, ...]]:
    """The headline, if one is due and the reply has it, and the sentences. Layout and chatter are dropped."""
    headline = ""
    sentences: list[Sentence] = []
    for raw in reply.splitlines():
        line = _LAYOUT.sub("", _ECHOED_BYLINE.sub("", _EMPHASIS.sub("", one_line(raw)))).strip()
        if sentences and _BACK_MATTER.match(line):
            break
        if not line or _CHATTER.match(line) or _DATA.search(line):
            continue
        bare = _MARKS.sub("", line).strip()
        finished = bool(_ENDS.search(bare))
        like_a_title = not finished or (bare == line and len(split_sentences(bare)) == 1)
        if (
            titled
            and like_a_title
            and not (headline or sentences)
            and word_count(bare) <= MOST_HEADLINE_WORDS
        ):
            headline = (bare[1:-1] if quotations(bare) == [(0, len(bare))] else bare).removesuffix(".")
        elif finished or bare != line:
            sentences += read_paragraph(line, passages)
    # In an answer, models echo the question and close by offering more.
    return headline, tuple(s for s in sentences if titled or not s.text.endswith(("?", "？")))


def read_paragraph(line: str, passages: Sequence[Passage]) -> list[Sentence]:
    line = _ECHOED_BYLINE.sub("", line)
    text, marks, position = "", [], 0
    for mark in _MARKS.finditer(line):
        text += line[position : mark.start()]
        marks.append((len(text), _numbers(mark[0])))
        position = mark.end()
    text += line[position:]

    sentences, start = [], 0
    for sentence in split_sentences(text):
        end = text.index(sentence, start) + len(sentence)
        cited = [
            number for at, numbers in marks if start < at <= end or at == start == 0 for number in numbers
        ]
        start = end
        if word_count(sentence) >= LEAST_SENTENCE_WORDS:
            sentences.append(_cite(sentence if _ENDS.search(sentence) else f"{sentence}.", cited, passages))
    return [replace(sentence, opens_paragraph=place == 0) for place, sentence in enumerate(sentences)]


def _numbers(marks: str) -> list[int]:
    found: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", marks):
        found += range(int(first), int(last or first) + 1)
    return found


def _cite(text: str, numbers: Sequence[int], passages: Sequence[Passage]) -> Sentence:
    if invented := [number for number in numbers if not 1 <= number <= len(passages)]:
        return Sentence(text, verdict="unsupported", reason=f"There is no passage {invented[0]}.")
    if numbers:
        return Sentence(text, tuple(passages[number - 1] for number in dict.fromkeys(numbers)))
    closest = closest_passages(text, passages)
    if overlap(text, closest) >= OBVIOUS_MATCH:
        return Sentence(text, tuple(closest))
    return Sentence(text, verdict="unsupported", reason="It cites no passage.")


def closest_passages(
    text: str, passages: Sequence[Passage], cited: Sequence[Passage] = (), *, most: int = 2
) -> list[Passage]:
    """Those cited, and up to `most` more that each hold words of the text which the others lack."""
    chosen = list(cited)
    for _ in range(most if passages else 0):
        best = max(passages, key=lambda passage: overlap(text, [*chosen, passage]))
        if overlap(text, [*chosen, best]) > overlap(text, chosen):
            chosen.append(best)
    return chosen
