"""Code makes up the feature: its headline, the chart's place, and its account of what is missing."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.agents.feature.lengths import SHORT, words_that_fit
from newsroom.agents.feature.printing import PrintedSection, printed_sections
from newsroom.agents.feature.state import FeatureState, running
from newsroom.checking.rules import overlap
from newsroom.errors import NoNewsError
from newsroom.gaps import Gap
from newsroom.language.words import terms
from newsroom.passages.repeats import repeats
from newsroom.records import Chart, Story
from newsroom.writing.assembly import assemble_edition, main_language
from newsroom.writing.stories import length


def assembled(piece: FeatureState, context: RunContext) -> FeatureState:
    assignment, made = piece["assignment"], printed_sections(piece)
    if not made:
        raise NoNewsError("No section was left that is fit to print.")
    gaps = [*sorted(piece["gaps"], key=str), *_why_short(piece, made, context)]
    headline, (first, *rest) = _headline(piece, made), _with_chart(piece, made)
    if repeats(set(terms(first.headline)), set(terms(headline))):
        # A heading that is the headline is printed once.
        first = replace(first, headline=headline)
    edition = assemble_edition(
        context,
        assignment,
        (first, *rest),
        kind="feature",
        headline=headline,
        drafts=[section.draft for section in running(piece)],
        written_in=main_language(article for each in made for article in each.section.reports.articles),
        writer=context.models.model("editor"),
        limits=piece["shortfalls"],
        gaps=(*gaps, *piece["findings"].gaps),
        pages_read=piece["findings"].pages_read,
        ads=piece.get("ads", ()),
    )
    return {
        "edition": edition,
        "foreign": tuple(main_language(each.section.reports.articles) != edition.language for each in made),
    }


def _why_short(piece: FeatureState, made: Sequence[PrintedSection], context: RunContext) -> list[Gap]:
    """The sources are blamed only if they are thin. Sections that the user dropped count as written."""
    wanted, sections = piece["assignment"].words, piece["sections"]
    dropped = sum(section.words for key, section in sections.items() if key not in piece["order"])
    written = sum(length(each.story.sentences) for each in made)
    if written + dropped >= SHORT * wanted or piece["shortfalls"]:
        return []
    if sum(section.words for section in sections.values()) >= SHORT * wanted:
        return [Gap("short", "the model wrote no more that passed the check", count=written, total=wanted)]
    if all(length(section.passages) >= SHORT * words_that_fit(context) for section in sections.values()):
        return [Gap("short", "the model's context holds too little evidence", count=written, total=wanted)]
    return [Gap("too_little", count=wanted)]


def _headline(piece: FeatureState, made: Sequence[PrintedSection]) -> str:
    """The editor's, while the piece still cites what it rests on. Otherwise the first section's heading."""
    printed = {passage for printed in made for passage in printed.story.cited}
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
