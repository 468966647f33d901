"""Translates an edition that has been checked in its sources' language, then checks the translation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from newsroom.background import side_by_side
from newsroom.checking.drafts import draft_links
from newsroom.checking.translations import figures_differ
from newsroom.errors import LimitError
from newsroom.gaps import Gap
from newsroom.language.codes import language_name
from newsroom.language.injection import addresses_a_model
from newsroom.language.sentences import quotations
from newsroom.language.words import word_count
from newsroom.models.client import Model
from newsroom.models.replies import numbered_lines
from newsroom.publish.labels import ENGLISH, has_labels
from newsroom.records import Edition, Sentence, Story
from newsroom.text import capitalised
from newsroom.writing.assembly import with_gaps
from newsroom.writing.context import WritingContext
from newsroom.writing.proofreading import tokens_for

LINES_PER_CALL = 20
# A translation this many times longer or shorter than its original says something else.
MOST_STRETCH = 3


def needs_translating(context: WritingContext, asked: str, foreign: Sequence[bool]) -> bool:
    """Whether a story, or what code writes in English, is not in the language asked for."""
    return (any(foreign) or asked not in ("", "en")) and context.models.model("translator") is not None


def translate(context: WritingContext, edition: Edition, foreign: Sequence[bool]) -> Edition:
    """Translate the stories marked foreign, and what code wrote in English. What fails stays as it was."""
    model = context.models.require("translator", purpose="Translating")
    language = language_name(edition.language)
    context.say("work", "translator", f"Translating into {language}")
    labels = {} if has_labels(edition.language) else ENGLISH
    # An answer's headline is the reader's question, which stays as they put it.
    titled = edition.kind != "answer"
    batches = [_texts(story, titled) for story, wanted in zip(edition.pieces, foreign, strict=True) if wanted]
    if any(foreign) and edition.kind == "feature":
        batches.append([edition.headline])
    # The topic stands over an edition as its title. A briefing's own title is the user's.
    title = capitalised(edition.topic) if any(foreign) and edition.kind == "edition" else ""
    needed = {text for batch in batches for text in batch}
    promotion = [text for ad in edition.ads for text in (ad.subject, ad.text) if text]
    public = [gap.public_wording for gap in edition.missing]
    fixed = [*dict.fromkeys([*edition.gaps, *public]), *labels.values()] if edition.language != "en" else []
    batches.append(
        [*fixed, *(text for text in (title, *promotion) if text and any(foreign) and text not in needed)]
    )
    calls = [batch[n : n + LINES_PER_CALL] for batch in batches for n in range(0, len(batch), LINES_PER_CALL)]
    passed: dict[str, Sentence] = {}
    for translated in side_by_side(partial(_translate_lines, context, model, language), calls):
        passed |= translated
    done = {original: translation.text for original, translation in passed.items()}

    def into(text: str) -> str:
        return done.get(text, text)

    def story_into(story: Story) -> Story:
        if chart := story.chart:
            points = tuple(replace(point, label=into(point.label)) for point in chart.points)
            chart = replace(chart, title=into(chart.title), unit=into(chart.unit), points=points)
        sentences = tuple(_translated(s, passed.get(s.text)) for s in story.sentences)
        return replace(story, headline=into(story.headline), sentences=sentences, chart=chart)

    gaps = [
        replace(
            gap,
            translation=done.get(str(gap), gap.translation),
            public_translation=done.get(gap.public_wording, gap.public_translation),
        )
        for gap in edition.missing
    ]
    if failed := len(needed - done.keys()):
        gaps.append(Gap("untranslated", count=failed))
    edition = replace(
        edition,
        headline=into(edition.headline),
        title=done.get(title, edition.title),
        answer=edition.answer and story_into(edition.answer),
        stories=tuple(map(story_into, edition.stories)),
        ads=tuple(replace(ad, text=into(ad.text), subject=into(ad.subject)) for ad in edition.ads),
        labels=tuple((name, done[text]) for name, text in labels.items() if text in done),
    )
    return with_gaps(edition, gaps)


def _translated(sentence: Sentence, translation: Sentence | None) -> Sentence:
    """It is `supported` only if its original was, and a judge found that the two mean the same."""
    if sentence.excerpt or translation is None or translation.text == sentence.text:
        return sentence
    if translation.verdict == "supported":
        return replace(sentence, text=translation.text)
    return replace(sentence, text=translation.text, verdict=translation.verdict, reason=translation.reason)


def _texts(story: Story, titled: bool) -> list[str]:
    texts = [
        story.headline if titled else "",
        *(sentence.text for sentence in story.sentences if not sentence.excerpt),
    ]
    if chart := story.chart:
        texts += [chart.title, chart.unit, *(point.label for point in chart.points)]
    return [text for text in texts if any(map(str.isalpha, text))]


def _translate_lines(
    context: WritingContext, model: Model, language: str, lines: list[str]
) -> dict[str, Sentence]:
    """The translations that pass, with their verdicts. Lines that fail get one more try."""
    done: dict[str, Sentence] = {}
    with suppress(LimitError):
        for _ in range(2):
            if not (left := [line for line in lines if line not in done]):
                break
            reply = model.ask(
                "translator",
                max_tokens=2 * tokens_for(sum(map(word_count, left))),
                language=language,
                lines="\n".join(f"{number}. {line}" for number, line in enumerate(left, 1)),
            )
            answers = numbered_lines(reply)
            pairs = {line: answers.get(number, "") for number, line in enumerate(left, 1)}
            for line, checked in _checked(context, pairs, language).items():
                if checked.verdict == "unsupported":
                    context.say("verdict", "fact check", f"Rejected a translation: {checked.reason}")
                else:
                    done[line] = checked
    return done


def _checked(context: WritingContext, pairs: dict[str, str], language: str) -> dict[str, Sentence]:
    """By the rules, and then by the judge. A label such as "Sources" claims nothing, so it needs no judge."""
    checked = {}
    for original, translated in pairs.items():
        fault = _fault(original, translated)
        checked[original] = Sentence(translated, (), "unsupported" if fault else "no_mismatch", fault)
    due = [line for line, one in checked.items() if not one.reason and line not in ENGLISH.values()]
    judged = context.checker.check_translations([(line, pairs[line]) for line in due], language)
    return checked | dict(zip(due, judged, strict=True))


def _fault(original: str, translated: str) -> str:
    length, expected = word_count(translated), word_count(original)
    if not translated or not expected / MOST_STRETCH - 1 <= length <= expected * MOST_STRETCH + 2:
        return "It is missing, or far from the original's length."
    quoted = [original[start + 1 : end - 1].strip(" ,.") for start, end in quotations(original)]
    if any(quote not in translated for quote in quoted) or len(quotations(translated)) > len(quoted):
        return "It does not keep the quotations as they were."
    if draft_links(translated) != draft_links(original):
        return "It changes a link."
    if addresses_a_model(translated):
        return "It gives orders to a model."
    return figures_differ(original, translated)
