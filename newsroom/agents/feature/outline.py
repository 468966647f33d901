"""The outliner turns angles into sections. Code gives each the length that its evidence can bear."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import consult, wishes
from newsroom.agents.feature.replies import OutlineReply
from newsroom.agents.feature.state import Angle, FeatureState, Section, WritingOutput
from newsroom.interleave import in_turn
from newsroom.records import Article, Dossier, Passage
from newsroom.text import counted, defused, shorten
from newsroom.writing.stories import length

PREVIEW_CHARACTERS = 900
CHARACTERS_PER_WORD = 4
TOKENS_PER_SECTION = 50
MOST_BRIEF_CHARACTERS = 200
MOST_ANGLES_JOINED = 2
LEAST_WORDS = 20


def draw_up(piece: FeatureState, context: RunContext) -> WritingOutput:
    assignment, angles = piece["assignment"], piece["angles"]
    if len(angles) == 1:
        return as_researched(piece, context)
    context.say("work", "outliner", f"Outlining {counted(len(angles), 'angle')}")
    shown = min(PREVIEW_CHARACTERS, CHARACTERS_PER_WORD * lengths.words_that_fit(context) // len(angles))
    said, shortfalls = consult(
        context,
        "outliner",
        "feature_outline",
        OutlineReply,
        max_tokens=TOKENS_PER_SECTION * (len(angles) + 1),
        leaving=lengths.worth_planning(context, assignment),
        topic=assignment.topic_in_prompts,
        notes=wishes(assignment.instructions),
        angles="\n".join(f"{number}. {_preview(angle, shown)}" for number, angle in enumerate(angles, 1)),
    )
    left = dict(enumerate(angles, 1))
    outlined = []
    for item in said.sections:
        numbers = [n for n in dict.fromkeys(item.angles) if n in left]
        if joined := [left.pop(number) for number in _joinable(numbers, left, context)]:
            brief = shorten(item.brief, MOST_BRIEF_CHARACTERS) or joined[0].name
            outlined.append(Angle(brief, passages=tuple(in_turn([angle.passages for angle in joined]))))
    # An angle that the model forgot was still researched, and runs last.
    return _sections([*outlined, *left.values()], piece, context) | {"shortfalls": shortfalls}


def _joinable(numbers: Sequence[int], angles: Mapping[int, Angle], context: RunContext) -> Sequence[int]:
    """Only the first, if one prompt could not hold the evidence of both."""
    joined = numbers[:MOST_ANGLES_JOINED]
    fitting = sum(length(angles[number].passages) for number in joined) <= lengths.words_that_fit(context)
    return joined if fitting else joined[:1]


def as_researched(piece: FeatureState, context: RunContext) -> WritingOutput:
    """The outline that needs no model: a section for each angle."""
    return _sections(piece["angles"], piece, context)


def _preview(angle: Angle, characters: int) -> str:
    opening = shorten(" ".join(passage.text for passage in angle.passages), characters)
    return defused(f"{angle.name} ({length(angle.passages)} words of evidence): {opening}")


def _sections(angles: Sequence[Angle], piece: FeatureState, context: RunContext) -> WritingOutput:
    shares = [lengths.within(angle.passages, lengths.words_that_fit(context)) for angle in angles]
    sizes = lengths.divide(piece["assignment"].words, [length(share) for share in shares])
    read = {article.source.url: article for article in piece["findings"].articles}
    sections = {}
    for number, (angle, share, size) in enumerate(zip(angles, shares, sizes, strict=True), 1):
        passages, cuttings = _by_source(share, read)
        sections[str(number)] = Section(str(number), angle.name, passages, cuttings, max(LEAST_WORDS, size))
    return {"sections": sections, "order": tuple(sections)}


def _by_source(share: Sequence[Passage], read: Mapping[str, Article]) -> tuple[tuple[Passage, ...], Dossier]:
    """Each source's passages together, in the order that it told them, which a writer can follow."""
    passages: list[Passage] = []
    cuttings = []
    for source in dict.fromkeys(passage.source for passage in share):
        whole = read.get(source.url) or Article(source, "")
        own = sorted((p for p in share if p.source == source), key=lambda p: whole.text.find(p.text))
        passages += own
        cuttings.append(replace(whole, source=source, text="\n".join(p.text for p in own), links=()))
    return tuple(passages), Dossier(tuple(cuttings))
