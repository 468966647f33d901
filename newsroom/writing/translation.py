"""Translates an edition that has been checked in its sources' language, then checks the translation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from newsroom.background import side_by_side
from newsroom.checking.drafts import draft_links
from newsroom.checking.quotes import quoted_spans
from newsroom.checking.translations import figures_differ
from newsroom.errors import LimitError
from newsroom.gaps import Gap
from newsroom.language.codes import language_name
from newsroom.language.identify import language_of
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
# A capable model takes all of an edition's headlines, briefs and notes in one call.
ROOMY_LINES_PER_CALL = 60
# A translation this many times longer or shorter than its original says something else.
MOST_STRETCH = 3


def needs_translating(context: WritingContext, asked: str, foreign: Sequence[bool]) -> bool:
    """Tells whether a language was asked for or a story is in another, and a model can translate."""
    return (any(foreign) or bool(asked)) and context.models.model("translator") is not None


def translate(
    context: WritingContext, edition: Edition, foreign: Sequence[bool], *, whole: bool = True
) -> Edition:
    """Returns the edition in its language. A line whose translation fails stays as it was.

    `foreign` marks the pieces that are in another. Unless `whole`, all else has been translated before.
    """
    model = context.models.require("translator", purpose="Translating")
    # An answer's headline is the reader's question, which stays as they put it.
    titled = edition.kind != "answer"
    pieces = [_texts(story, titled) for story, wanted in zip(edition.pieces, foreign, strict=True) if wanted]
    front, rest = _outside_the_pieces(edition, foreign) if whole else ([], [])
    needed = {text for batch in (*pieces, front) for text in batch}
    # A call for each piece keeps its sentences together, and the wait short.
    batches = [*pieces, [*front, *(text for text in rest if text not in needed)]]
    passed = _translated_batches(context, model, edition.language, batches)
    edition = _in_translation(edition, passed)
    failed = len(needed - passed.keys())
    return with_gaps(edition, [*edition.missing, *([Gap("untranslated", count=failed)] if failed else [])])


def _outside_the_pieces(edition: Edition, foreign: Sequence[bool]) -> tuple[list[str], list[str]]:
    """Returns the news that no piece holds, and then the titles, listed headlines, ads and notes."""
    first = any(foreign[bool(edition.answer) :][:1])

    def is_foreign(text: str) -> bool:
        # A text too short to tell is taken to be in the first story's language.
        return code != edition.language.partition("-")[0] if (code := language_of(text)) else first

    opening = [Story("", edition.opening)] if edition.opening else []
    told = (_texts(story, titled=True) for story in (*opening, *edition.briefs))
    front = [text for texts in told if is_foreign(" ".join(texts)) for text in texts]
    listed = [seen.headline for seen in edition.also]
    for story in edition.stories:
        listed += [step.headline for step in story.timeline]
        listed += [source.title for source in (*story.background, *story.other_headlines)]
    rest = list(filter(is_foreign, listed))
    if any(foreign):
        front += [edition.headline] if edition.kind == "feature" else []
        rest += [_title(edition), *(text for ad in edition.ads for text in (ad.subject, ad.text))]
    if edition.language != "en":
        rest += [*edition.gaps, *(gap.public_wording for gap in edition.missing), *_labels(edition).values()]
    return front, rest


def _title(edition: Edition) -> str:
    """Returns the topic, if that stands over the edition. A briefing's own title is the user's."""
    return capitalised(edition.topic) if edition.kind == "edition" else ""


def _labels(edition: Edition) -> Mapping[str, str]:
    return {} if has_labels(edition.language) else ENGLISH


def _texts(story: Story, titled: bool) -> list[str]:
    texts = [story.headline if titled else "", *(one.original or one.text for one in story.sentences)]
    if chart := story.chart:
        texts += [chart.title, chart.unit, *(point.label for point in chart.points)]
    texts += story.correction.was if story.correction else ()
    return [text for text in texts if any(map(str.isalpha, text))]


def _in_translation(edition: Edition, passed: Mapping[str, Sentence]) -> Edition:
    """Returns the edition with each text that has a translation replaced by it."""

    def into(text: str, otherwise: str | None = None) -> str:
        return passed[text].text if text in passed else text if otherwise is None else otherwise

    def sentences_into(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
        return tuple(_translated(one, passed.get(one.original or one.text)) for one in sentences)

    def story_into(story: Story) -> Story:
        if chart := story.chart:
            points = tuple(replace(point, label=into(point.label)) for point in chart.points)
            chart = replace(chart, title=into(chart.title), unit=into(chart.unit), points=points)
        if (correction := story.correction) and not passed.keys().isdisjoint(correction.was):
            was = tuple(map(into, correction.was))
            correction = replace(correction, translated=was if was != correction.was else ())
        steps = tuple(replace(step, headline=into(step.headline)) for step in story.timeline)
        return replace(
            story,
            headline=into(story.headline),
            sentences=sentences_into(story.sentences),
            chart=chart,
            correction=correction,
            follows=steps[-1] if steps else None,
            before=steps[:-1],
            background=tuple(replace(one, title=into(one.title)) for one in story.background),
            other_headlines=tuple(replace(one, title=into(one.title)) for one in story.other_headlines),
        )

    labels = tuple((name, into(text)) for name, text in _labels(edition).items() if text in passed)
    return replace(
        edition,
        headline=into(edition.headline),
        title=into(_title(edition), edition.title),
        answer=edition.answer and story_into(edition.answer),
        opening=sentences_into(edition.opening),
        stories=tuple(map(story_into, edition.stories)),
        briefs=tuple(map(story_into, edition.briefs)),
        also=tuple(replace(seen, headline=into(seen.headline)) for seen in edition.also),
        ads=tuple(replace(ad, text=into(ad.text), subject=into(ad.subject)) for ad in edition.ads),
        labels=labels or edition.labels,
        missing=tuple(
            replace(
                gap,
                translation=into(str(gap), gap.translation),
                public_translation=into(gap.public_wording, gap.public_translation),
            )
            for gap in edition.missing
        ),
    )


def _translated(sentence: Sentence, translation: Sentence | None) -> Sentence:
    """It is `supported` only if its original was, and a judge found that the two mean the same."""
    if translation is None:
        return sentence
    original, text = sentence.original or sentence.text, translation.text
    if text == original:
        return replace(sentence, text=text, original="", translated_quotation=False)
    quoted = (original[start + 1 : end - 1].strip(" ,.") for start, end in quoted_spans(original))
    is_reworded = sentence.excerpt or any(words not in text for words in quoted)
    sentence = replace(sentence, text=text, original=original, translated_quotation=is_reworded)
    if translation.verdict == "supported":
        return sentence
    return replace(sentence, verdict=translation.verdict, reason=translation.reason)


def _translated_batches(
    context: WritingContext, model: Model, code: str, batches: Sequence[Sequence[str]]
) -> dict[str, Sentence]:
    language, size = language_name(code), ROOMY_LINES_PER_CALL if model.is_roomy else LINES_PER_CALL
    distinct = [list(filter(None, dict.fromkeys(batch))) for batch in batches]
    calls = [lines[start : start + size] for lines in distinct for start in range(0, len(lines), size)]
    if calls:
        context.say("work", "translator", f"Translating into {language}")
    passed: dict[str, Sentence] = {}
    for translated in side_by_side(partial(_translate_lines, context, model, language), calls):
        passed |= translated
    return passed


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
    if len(quotations(translated)) > len(quoted_spans(original)):
        return "It puts words in quotation marks that the original does not."
    if draft_links(translated) != draft_links(original):
        return "It changes a link."
    if addresses_a_model(translated):
        return "It gives orders to a model."
    return figures_differ(original, translated)
