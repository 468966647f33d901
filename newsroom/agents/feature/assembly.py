"""Code makes up the feature: its headline, the chart's place, and its account of what is missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.agents.feature.lengths import length
from newsroom.agents.feature.printing import PrintedSection, cited, printed_sections
from newsroom.agents.feature.state import FeatureState, running
from newsroom.checking.rules import overlap
from newsroom.errors import NoNewsError
from newsroom.language.codes import language_name
from newsroom.language.words import terms
from newsroom.passages.salience import repeats
from newsroom.records import Chart, Edition, Story
from newsroom.text import counted
from newsroom.writing.assembly import main_language, tally

# Below this share of the length asked for, the reader is told why.
SHORT = 0.5


def assemble_edition(piece: FeatureState, context: RunContext) -> Edition:
    assignment, made = piece["assignment"], printed_sections(piece)
    if not made:
        raise NoNewsError("No section was left that is fit to print.")
    written_in = main_language(article for printed in made for article in printed.section.cuttings.articles)
    drafts = [section.draft for section in running(piece)]

    shortfalls = sorted(piece["shortfalls"])
    for (reason, ran), count in Counter((d.failure, bool(d.story)) for d in drafts if d.failure).items():
        fate = ("runs as excerpts", "run as excerpts") if ran else ("is left out", "are left out")
        shortfalls.append(f"{counted(count, f'section {fate[0]}', f'sections {fate[1]}')}, because {reason}.")
    notes = sorted(piece["gaps"])
    evidence = sum(length(section.passages) for section in piece["sections"].values())
    printed = sum(length(printed.story.sentences) for printed in made)
    if evidence < assignment.words and printed < SHORT * assignment.words:
        notes.append(f"The sources hold too little for {assignment.words:,} words, so the piece is shorter.")
    if assignment.lang not in ("", written_in) and context.models.model("translator") is None:
        notes.append(f"No model is set to translate into {language_name(assignment.lang)}.")

    headline, (first, *rest) = _headline(piece, made), _with_chart(piece, made)
    if repeats(set(terms(first.headline)), set(terms(headline))):
        # A heading that is the headline is printed once.
        first = replace(first, headline=headline)
    return Edition(
        id=context.run_id,
        topic=assignment.topic,
        headline=headline,
        window=assignment.window,
        stories=(first, *rest),
        kind="feature",
        status="partial" if shortfalls else "complete",
        writer=context.models.writer,
        language=assignment.lang or written_in,
        style=assignment.style,
        ads=piece.get("ads", ()),
        gaps=(*shortfalls, *notes, *piece["findings"].gaps),
        checks=tally([draft.copy for draft in drafts if draft.copy]),
        pages_read=piece["findings"].pages_read,
    )


def _headline(piece: FeatureState, made: Sequence[PrintedSection]) -> str:
    """The editor's, while the piece still cites what it rests on. Otherwise the first section's heading."""
    printed = {passage for printed in made for passage in cited(printed.story)}
    headline = piece.get("headline")
    # A heading that is the headline is not printed, which would run its section into the one before.
    taken = [printed.story.headline for printed in made[1:]]
    if headline and printed.issuperset(headline.citations) and headline.text not in taken:
        return headline.text
    return made[0].story.headline


def _with_chart(piece: FeatureState, made: Sequence[PrintedSection]) -> tuple[Story, ...]:
    chart = piece.get("chart")
    home = _home_of(chart, piece) if chart else ""
    return tuple(replace(p.story, chart=chart) if p.section.key == home else p.story for p in made)


def _home_of(chart: Chart, piece: FeatureState) -> str:
    """The key of the section nearest to it. Dropped sections count, as the chart goes with its section."""
    figures = " ".join(point.citation.text for point in chart.points)
    sources = {point.citation.source for point in chart.points}

    def nearness(key: str) -> tuple[bool, float]:
        passages = piece["sections"][key].passages
        return any(p.source in sources for p in passages), overlap(f"{chart.title} {figures}", passages)

    return max((key for key, section in piece["sections"].items() if section.draft.story), key=nearness)
