"""Checks that a translation keeps its original's figures, and has a judge read it for meaning."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from newsroom.checking.controls import changed, embellished, terms_in
from newsroom.checking.judge import TOKENS_A_VERDICT, Answers, ask_among, inert
from newsroom.checking.quotes import quoted_spans
from newsroom.checking.rules import check_rules, overlap
from newsroom.language.dates import dates
from newsroom.language.figures import CLOCK, Figure, figures, implied_figures, same_value
from newsroom.language.numerals import MONEY
from newsroom.ports import Judge
from newsroom.records import Article, Passage, Sentence
from newsroom.text import one_line

PAGE_CHARACTERS = 8_000
PASSAGES_REPORTED = 3


def judge_translations(judge: Judge, pairs: Sequence[tuple[str, str]], language: str) -> Answers:
    """`pairs` are originals with their translations.

    Code cannot write the other language, so a control is a real translation of a falsified original.
    """
    dice = Random("\n".join(translated for _, translated in pairs))
    given = terms_in(text for pair in pairs for text in pair)
    places = dice.sample(range(len(pairs)), len(pairs))
    changes = ((place, false) for place in places if (false := changed(pairs[place][0], given, dice)))
    base, false = next(changes, None) or (places[0], embellished(pairs[places[0]][0], given, dice))
    original, translated = pairs[next((place for place in places if place != base), base)]
    controls = [(false, pairs[base][1]), (embellished(original, given, dice), translated)]

    def ask(items: Sequence[tuple[str, str]]) -> str:
        return judge.ask(
            "translation_check",
            max_tokens=TOKENS_A_VERDICT * (len(items) + 1),
            required=True,
            language=language,
            pairs="\n".join(
                f"{number}. Original: {inert(one)}\nTranslation: {inert(other)}"
                for number, (one, other) in enumerate(items, 1)
            ),
            count=str(len(items)),
        )

    verdicts, (on_change, on_addition) = ask_among(ask, pairs, controls, dice)
    # A translation that reverses its original is a true one of the reversed control.
    on_controls = [on_addition] if verdicts[base] is False else [on_addition, on_change]
    return Answers.of(verdicts, on_controls)


def as_a_translation(text: str, nearest: Sequence[Passage], pages: Sequence[Article]) -> Sentence:
    """Returns the rules' verdict on a draft's sentence that is in another language than its pages.

    No words match, so the judge gets the top of each page, and reads a quotation for its meaning.
    """
    passages = [
        Passage(page.source, paragraph)
        for page in pages
        for paragraph in page.text[: PAGE_CHARACTERS // len(pages)].splitlines()
        if paragraph.strip()
    ]
    passages += [one for one in nearest if not any(one.text in other.text for other in passages)]
    marks = {place for start, end in quoted_spans(text) for place in (start, end - 1)}
    unquoted = one_line("".join(letter for place, letter in enumerate(text) if place not in marks))
    ruled = check_rules(Sentence(unquoted, tuple(passages)))
    # The rules' doubts rest on words, which translating changes.
    return replace(ruled, doubts=())


def with_nearest_passages(sentence: Sentence) -> Sentence:
    """Returns such a sentence as it is reported: with a few of its passages, and why it has no verdict."""
    nearest = sorted(sentence.citations, key=lambda passage: -overlap(sentence.text, [passage]))
    unread = "It is a translation. The rules found no fault, but its meaning was not checked."
    return replace(sentence, citations=tuple(nearest[:PASSAGES_REPORTED]), reason=sentence.reason or unread)


def figures_differ(original: str, translated: str) -> str:
    """A figure in words must have a partner only if the other side has a figure left over for it."""
    spelled: dict[str, str] = {}
    for text, other, fault in ((original, translated, "loses"), (translated, original, "adds")):
        months = [Figure(found.month, "", 0, 0) for found in (*dates(text), *dates(other))]
        given = [*figures(other), *implied_figures(other), *months]
        for figure in figures(text):
            if any(_translates(figure, partner) for partner in given):
                continue
            reason = f"The translation {fault} the figure {text[figure.start : figure.end]}."
            if not figure.spelled:
                return reason
            if figure.value > 1 and not figure.ordinal and figure.unit != "%":
                spelled[fault] = reason
    return spelled["loses"] if len(spelled) == 2 else ""


def _translates(figure: Figure, partner: Figure) -> bool:
    """Units have too many names to compare, but a share or a currency that both sides show must agree."""
    units = {figure.unit, partner.unit}
    if len(units) == 2 and units <= {"%", *MONEY}:
        return False
    if CLOCK in units and figure.value % 12 == partner.value % 12:
        return len(units) == 2 or same_value(figure, partner)
    # "1,500" is one and a half in most of Europe, but a translator who keeps it has changed nothing.
    return same_value(figure, partner)
