"""The editor reads the whole piece. Nothing that it writes goes in before it has passed the check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import consult, language_of_sources, wishes
from newsroom.agents.feature.printing import PrintedSection, labelled_text, printed_sections, without
from newsroom.agents.feature.replies import EditReply
from newsroom.agents.feature.state import FeatureState, Section, WritingOutput
from newsroom.errors import LimitError
from newsroom.models.schemas import picked
from newsroom.records import Sentence, Story
from newsroom.text import counted, shorten
from newsroom.writing import proofreading
from newsroom.writing.citations import MOST_HEADLINE_WORDS, closest_passages, read_copy, read_paragraph
from newsroom.writing.mending import MOST_LOST
from newsroom.writing.stories import MOST_HEADLINE_PASSAGES, length

REPLY_TOKENS = 500
MOST_REWRITES = 4


@dataclass(frozen=True)
class Change:
    new: Sentence
    section: str = ""
    """Its key. With none, this is the piece's headline."""
    old: str = ""
    """The sentence that it replaces. With none, this is a heading."""


def read_whole(piece: FeatureState, context: RunContext) -> tuple[WritingOutput, tuple[Change, ...]]:
    """The piece with its new order and cuts, which add no words, and the changes that await the check."""
    made, assignment = printed_sections(piece), piece["assignment"]
    if all(printed.story.excerpts for printed in made):
        return {}, ()
    context.say("work", "editor", f"Reading the whole piece: {counted(len(made), 'section')}")
    said, shortfalls = consult(
        context,
        "editor",
        "feature_edit",
        EditReply,
        max_tokens=REPLY_TOKENS,
        topic=assignment.topic_in_prompts,
        piece=labelled_text(made, words=lengths.words_that_fit(context)),
        language=language_of_sources(printed.section for printed in made),
        most=MOST_REWRITES,
        style=context.voice(assignment.style),
        notes=wishes((*assignment.instructions, piece.get("reader_note", ""))),
    )
    labelled = {
        f"{number}.{place}": (printed, sentence)
        for number, printed in enumerate(made, 1)
        for place, sentence in enumerate(printed.story.sentences, 1)
    }
    cuts = [labelled[label][1] for label in said.cut if label in labelled]
    order = [printed.section.key for printed in picked(made, said.order)]
    update: WritingOutput = {
        "sections": {printed.section.key: _trimmed(printed.section, cuts) for printed in made},
        # A list that leaves sections out is a slip, not an order.
        "order": tuple(dict.fromkeys([*(order if len(order) == len(made) else ()), *piece["order"]])),
        "shortfalls": shortfalls,
    }
    return update, (*_titles(said, made), *_rewrites(said, labelled))


def _trimmed(section: Section, cuts: Sequence[Sentence]) -> Section:
    story = _story(section)
    own = [sentence for sentence in dict.fromkeys(cuts) if sentence in story.sentences]
    allowed = own[: max(1, int(len(story.sentences) * MOST_LOST))]
    return _retold(section, without(story, lambda sentence: sentence in allowed))


def _titles(said: EditReply, made: Sequence[PrintedSection]) -> list[Change]:
    wanted = {"": (said.headline, made)}
    for item in said.headings:
        for printed in picked(made, item.section)[:1]:
            if item.text != printed.story.headline:
                wanted[printed.section.key] = (item.text, [printed])
    changes = []
    for key, (text, over) in wanted.items():
        passages = [passage for printed in over for passage in printed.story.cited]
        title, _ = read_copy(text, passages)
        # Against a whole feature's passages, almost any name would pass. A title often rewords the lead.
        closest = closest_passages(title, passages, most=MOST_HEADLINE_PASSAGES)
        evidence = tuple(dict.fromkeys([*closest, *over[0].story.sentences[0].citations]))
        if proofreading.proofread(title, (), evidence, words=MOST_HEADLINE_WORDS).headline:
            changes.append(Change(Sentence(title, evidence), key))
    return changes


def _rewrites(said: EditReply, labelled: Mapping[str, tuple[PrintedSection, Sentence]]) -> list[Change]:
    changes = {}
    for item in said.rewrite[:MOST_REWRITES]:
        if (label := item.sentence) not in labelled:
            continue
        printed, old = labelled[label]
        written = read_paragraph(item.text.replace("**", ""), old.citations)
        if len(written) == 1 and written[0].text != old.text and not old.excerpt:
            new = Sentence(written[0].text, old.citations)
            (ruled,) = proofreading.proofread("", [new], old.citations, words=length([new])).sentences
            changes[label] = Change(ruled, printed.section.key, old.text)
    return list(changes.values())


def recheck(piece: FeatureState, changes: Sequence[Change], context: RunContext) -> WritingOutput:
    """One call judges them all. Where a change fails, what had passed before stays."""
    due = [change for change in changes if change.new.verdict != "unsupported"]
    try:
        checked = context.checker.check([change.new for change in due])
    except LimitError as error:
        return {"shortfalls": frozenset({error.message})}
    if not checked.trusted:
        context.say("verdict", "fact check", "The editor's changes could not be checked, so none was made")
        return {}
    verdicts = dict(zip(due, checked.sentences, strict=True))
    sections = dict(piece["sections"])
    update: WritingOutput = {"sections": sections}
    passed = 0
    for change in changes:
        new = verdicts.get(change, change.new)
        if new.verdict == "unsupported":
            context.say(
                "verdict", "fact check", f"Rejected the edit “{shorten(new.text, 160)}”: {new.reason}"
            )
            continue
        passed += 1
        if change.section:
            sections[change.section] = _changed(sections[change.section], change.old, new)
        else:
            update["headline"] = new
    context.say("verdict", "fact check", f"{passed} of the editor's {counted(len(changes), 'change')} passed")
    return update


def _changed(section: Section, old: str, new: Sentence) -> Section:
    story = _story(section)
    if not old:
        return _retold(section, replace(story, headline=new.text))
    sentences = tuple(
        replace(new, opens_paragraph=sentence.opens_paragraph) if sentence.text == old else sentence
        for sentence in story.sentences
    )
    return _retold(section, replace(story, sentences=sentences))


def _story(section: Section) -> Story:
    assert section.draft.story is not None
    return section.draft.story


def _retold(section: Section, story: Story) -> Section:
    return replace(section, draft=replace(section.draft, story=story))
