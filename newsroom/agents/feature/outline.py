"""The outliner turns angles into sections. Code gives each the length that its evidence can bear."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.evidence import everything_read, passages_for
from newsroom.agents.feature.planning import consult, wishes
from newsroom.agents.feature.replies import OutlineReply
from newsroom.agents.feature.state import Angle, FeatureState, Section, WritingOutput
from newsroom.interleave import in_turn
from newsroom.language.words import word_count
from newsroom.models.schemas import picked
from newsroom.records import Article, Dossier, Passage
from newsroom.research.questions import pages_of
from newsroom.research.service import distinct
from newsroom.text import counted, defused, one_line, shorten
from newsroom.writing.citations import byline

OPENING_CHARACTERS = 240
WORDS_PER_ENTRY = 70
TOKENS_PER_SECTION = 80
MOST_BRIEF_CHARACTERS = 200
MOST_ANGLES_JOINED = 2
LEAST_WORDS = 20


def draw_up(piece: FeatureState, context: RunContext) -> WritingOutput:
    """Returns the sections as the outliner orders them, each with the reports that it picks."""
    assignment, angles = piece["assignment"], piece["angles"]
    if len(angles) == 1:
        return as_researched(piece, context)
    context.say("work", "outliner", f"Outlining {counted(len(angles), 'angle')}")
    reports = distinct([*in_turn([angle.reports for angle in angles]), *everything_read(piece["findings"])])
    # A small model is shown one report of each angle.
    room = lengths.words_that_fit(context) // WORDS_PER_ENTRY if lengths.writer(context).is_roomy else 0
    reports = reports[: max(len(angles), room)]
    said, shortfalls = consult(
        context,
        "outliner",
        "feature_outline",
        OutlineReply,
        max_tokens=TOKENS_PER_SECTION * (len(angles) + 1),
        leaving=lengths.worth_planning(context, assignment),
        topic=assignment.topic_in_prompts,
        notes=wishes(assignment.instructions),
        angles="\n".join(f"{n}. {_with_numbers(angle, reports)}" for n, angle in enumerate(angles, 1)),
        reports="\n".join(f"Report {n}: {_entry(report)}" for n, report in enumerate(reports, 1)),
    )
    left = dict(enumerate(angles, 1))
    outlined = []
    for item in said.sections:
        numbers = [n for n in dict.fromkeys(item.angles) if n in left][:MOST_ANGLES_JOINED]
        if joined := [left.pop(number) for number in numbers]:
            chosen = picked(reports, item.reports) if room else []
            brief = shorten(item.brief, MOST_BRIEF_CHARACTERS) or joined[0].name
            own = distinct(chosen or in_turn([angle.reports for angle in joined]))
            outlined.append(replace(joined[0], name=brief, reports=tuple(own)))
    # An angle that the model forgot was still researched, and runs last.
    return _sections([*outlined, *left.values()], piece, context) | {"shortfalls": shortfalls}


def as_researched(piece: FeatureState, context: RunContext) -> WritingOutput:
    """Returns the outline that needs no model: a section for each angle."""
    return _sections(piece["angles"], piece, context)


def _with_numbers(angle: Angle, reports: Sequence[Article]) -> str:
    numbers = [str(number) for number, report in enumerate(reports, 1) if report in angle.reports]
    return f"{defused(angle.name)} (reports {', '.join(numbers)})"


def _entry(report: Article) -> str:
    opening = shorten(one_line(report.text[: 2 * OPENING_CHARACTERS]), OPENING_CHARACTERS)
    return defused(f"{shorten(report.source.title, 160)} ({byline(report.source)}): {opening}")


def _sections(angles: Sequence[Angle], piece: FeatureState, context: RunContext) -> WritingOutput:
    assignment, model = piece["assignment"], lengths.writer(context)
    words = lengths.evidence_for_one(context, assignment, len(angles))
    taken: list[Passage] = []
    shares = []
    for angle in angles:
        if share := passages_for(angle, model, assignment.focuses[0], words=words, taken=taken):
            shares.append((angle, share))
            taken += share
    # A passage that two sections are shown can be told only once.
    readers = Counter(taken)
    evidence = [sum(word_count(one.text) // readers[one] for one in share) for _, share in shares]
    sizes = lengths.divide(assignment.words, evidence)
    sections = {}
    for number, ((angle, share), size) in enumerate(zip(shares, sizes, strict=True), 1):
        shown = pages_of(share, angle.reports)
        reports = Dossier(tuple(report for report in angle.reports if report in shown))
        sections[str(number)] = Section(
            str(number), angle.name, tuple(share), reports, max(LEAST_WORDS, size)
        )
    return {"sections": sections, "order": tuple(sections)}
