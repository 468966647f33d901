"""Code makes up the feature: its headline, the chart's place, and its account of what is missing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from newsroom.agents.bureau import Bureau
from newsroom.agents.feature.proofs import Proof, cited, proofs
from newsroom.agents.feature.space import length
from newsroom.agents.feature.state import Piece, running
from newsroom.agents.makeup import language_of, tally
from newsroom.errors import NoNewsError
from newsroom.evidence.rules import overlap
from newsroom.evidence.salience import repeats
from newsroom.evidence.words import terms
from newsroom.languages import language_name
from newsroom.records import Chart, Edition, Story
from newsroom.text import counted

# Below this share of the length asked for, the reader is told why.
SHORT = 0.5


def make_up(piece: Piece, bureau: Bureau) -> Edition:
    assignment, made = piece["assignment"], proofs(piece)
    if not made:
        raise NoNewsError("No section was left that is fit to print.")
    written_in = language_of(article for proof in made for article in proof.section.cuttings.articles)
    drafts = [section.draft for section in running(piece)]

    shortfalls = sorted(piece["shortfalls"])
    for (reason, ran), count in Counter((d.failure, bool(d.story)) for d in drafts if d.failure).items():
        fate = ("runs as excerpts", "run as excerpts") if ran else ("is left out", "are left out")
        shortfalls.append(f"{counted(count, f'section {fate[0]}', f'sections {fate[1]}')}, because {reason}.")
    notes = sorted(piece["gaps"])
    evidence = sum(length(section.passages) for section in piece["sections"].values())
    printed = sum(length(proof.story.sentences) for proof in made)
    if evidence < assignment.words and printed < SHORT * assignment.words:
        notes.append(f"The sources hold too little for {assignment.words:,} words, so the piece is shorter.")
    if assignment.lang not in ("", written_in) and bureau.staff.model("translator") is None:
        notes.append(f"No model is set to translate into {language_name(assignment.lang)}.")

    headline, (first, *rest) = _headline(piece, made), _with_chart(piece, made)
    if repeats(set(terms(first.headline)), set(terms(headline))):
        # A heading that is the headline is printed once.
        first = replace(first, headline=headline)
    return Edition(
        id=bureau.run_id,
        topic=assignment.topic,
        headline=headline,
        window=assignment.window,
        stories=(first, *rest),
        kind="feature",
        status="partial" if shortfalls else "complete",
        writer=bureau.staff.writer,
        language=assignment.lang or written_in,
        style=assignment.style,
        ads=piece.get("ads", ()),
        gaps=(*shortfalls, *notes, *piece["findings"].gaps),
        checks=tally([draft.copy for draft in drafts if draft.copy]),
        pages_read=piece["findings"].pages_read,
    )


def _headline(piece: Piece, made: Sequence[Proof]) -> str:
    """The editor's, while the piece still cites what it rests on. Otherwise the first section's heading."""
    printed = {passage for proof in made for passage in cited(proof.story)}
    headline = piece.get("headline")
    # A heading that is the headline is not printed, which would run its section into the one before.
    taken = [proof.story.headline for proof in made[1:]]
    if headline and printed.issuperset(headline.citations) and headline.text not in taken:
        return headline.text
    return made[0].story.headline


def _with_chart(piece: Piece, made: Sequence[Proof]) -> tuple[Story, ...]:
    chart = piece.get("chart")
    home = _home_of(chart, piece) if chart else ""
    return tuple(replace(p.story, chart=chart) if p.section.key == home else p.story for p in made)


def _home_of(chart: Chart, piece: Piece) -> str:
    """The key of the section nearest to it. Dropped sections count, as the chart goes with its section."""
    figures = " ".join(point.citation.text for point in chart.points)
    sources = {point.citation.source for point in chart.points}

    def nearness(key: str) -> tuple[bool, float]:
        passages = piece["sections"][key].passages
        return any(p.source in sources for p in passages), overlap(f"{chart.title} {figures}", passages)

    return max((key for key, section in piece["sections"].items() if section.draft.story), key=nearness)
