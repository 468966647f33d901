"""Code, never a model, assembles every edition, with its count of checks and its gaps."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from newsroom.gaps import Gap
from newsroom.language.codes import language_name
from newsroom.models.client import Model
from newsroom.records import (
    Ad,
    AlsoSeen,
    Article,
    Assignment,
    CheckReport,
    Edition,
    Layer,
    Sentence,
    Story,
    sources_of,
)
from newsroom.writing.citations import closest_passages
from newsroom.writing.context import WritingContext
from newsroom.writing.cuts import without
from newsroom.writing.lengths import fitted
from newsroom.writing.pipeline import Draft
from newsroom.writing.promotion import with_true_ads
from newsroom.writing.proofreading import Copy
from newsroom.writing.stories import MOST_HEADLINE_PASSAGES


def main_language(articles: Iterable[Article]) -> str:
    """The language of most of them, counting those that do not say as English."""
    codes = Counter(article.language.split("-")[0].lower() or "en" for article in articles)
    return codes.most_common(1)[0][0] if codes else "en"


def tally(copies: Sequence[Copy], summaries: Sequence[Copy] = ()) -> CheckReport:
    layers: dict[Layer, None] = {"rules": None}
    layers |= {layer: None for copy in copies if copy.trusted for layer in copy.layers}
    ran = [copy for copy in copies if not copy.failure]
    return CheckReport(
        tuple(layers),
        mended=sum(sentence.text in copy.mended for copy in ran for sentence in copy.kept),
        cut=sum(len(copy.sentences) if copy.failure else copy.cut for copy in copies)
        + sum(copy.cut for copy in summaries),
    )


def assemble_edition(
    context: WritingContext,
    assignment: Assignment,
    stories: Sequence[Story],
    *,
    kind: Literal["edition", "feature", "answer"],
    headline: str,
    drafts: Sequence[Draft],
    written_in: str,
    writer: Model | None,
    limits: Iterable[str],
    gaps: Iterable[Gap],
    pages_read: int,
    ads: Sequence[Ad] = (),
    also: Sequence[AlsoSeen] = (),
    answer: Draft | None = None,
    opening: Sequence[Sentence] = (),
    briefs: Sequence[Story] = (),
    summaries: Sequence[Copy] = (),
) -> Edition:
    """Returns the edition, within its length. `summaries` is the copy behind the opening and the briefs."""
    unit = {"edition": "story", "feature": "section", "answer": "answer"}[kind]
    missing = [Gap("limit", limit) for limit in sorted(limits)[:1]] + context.models.gaps
    for (reason, ran), count in Counter((d.failure, bool(d.story)) for d in drafts if d.failure).items():
        missing.append(Gap("excerpts" if ran else "left_out", reason, (unit,), count))
    if answer and answer.failure:
        missing.append(Gap("excerpts", answer.failure, ("answer",), 1))
    for gap in _needing_a_model(context, assignment, written_in, has_writer=writer is not None):
        context.say("warning", "editor", str(gap))
        missing.append(gap)
    if assignment.style == "links" and kind == "edition":
        stories = [story if story.correction else _as_a_link(story) for story in stories]
    edition = Edition(
        id=context.run_id,
        topic=assignment.topic,
        headline=headline,
        window=assignment.window,
        stories=tuple(stories),
        kind=kind,
        writer=writer.name if writer else "builtin",
        language=assignment.lang or written_in,
        style=assignment.style,
        ads=tuple(ads),
        checks=tally([draft.copy for draft in (answer, *drafts) if draft and draft.copy], summaries),
        pages_read=pages_read,
        also=tuple(also),
        answer=answer.story if answer else None,
        opening=tuple(opening),
        briefs=tuple(briefs),
    )
    if kind == "edition" and writer:
        edition = fitted(edition, assignment.words)
    return with_gaps(_in_line(edition), [*missing, *gaps])


def _in_line(edition: Edition) -> Edition:
    """Returns the edition with an opening and an ad that tell only of the stories that run in it."""
    running = {source.url for story in edition.stories for source in sources_of(story)}
    astray = [
        one.text for one in edition.opening if not running.issuperset(p.source.url for p in one.citations)
    ]
    opening = without(edition.opening, astray) if len(edition.stories) > 1 else ()
    return with_true_ads(replace(edition, opening=opening))


def _as_a_link(story: Story) -> Story:
    return replace(
        story, sentences=story.sentences[:1], sources=tuple(p.source for p in story.sentences[0].citations)
    )


def _needing_a_model(
    context: WritingContext, assignment: Assignment, written_in: str, *, has_writer: bool
) -> Iterator[Gap]:
    wishes = [f"“{instruction}”" for instruction in assignment.instructions if instruction]
    if context.house_style:
        wishes.append("the house style")
    if wishes and not has_writer:
        yield Gap("cannot_follow", names=tuple(wishes))
    if assignment.lang not in ("", written_in) and context.models.model("translator") is None:
        yield Gap("cannot_translate", language_name(assignment.lang))


def with_gaps(edition: Edition, gaps: Sequence[Gap]) -> Edition:
    """The edition with these gaps in place of its own, and the status that they call for."""
    # A gap that was stored as a sentence does not say whether it was a shortfall.
    short = any(gap.is_shortfall or (gap.kind == "worded" and edition.status == "partial") for gap in gaps)
    return replace(edition, missing=tuple(gaps), status="partial" if short else "complete")


def with_stories(edition: Edition, stories: Sequence[Story]) -> Edition:
    """The edition after a revision, with its headline and gaps brought into line."""
    titled = edition.kind in ("feature", "answer") or edition.headline != edition.stories[0].headline
    headline = edition.headline if titled else stories[0].headline
    if (
        edition.kind == "feature"
        and len(stories) < len(edition.stories)
        and not _headline_stands(edition, stories)
    ):
        headline = stories[0].headline or edition.topic
    in_excerpts = sum(story.excerpts for story in (edition.answer, *stories) if story)
    gaps = [
        replace(gap, count=min(gap.count, in_excerpts)) if gap.kind == "excerpts" else gap
        for gap in edition.missing
        if in_excerpts or gap.kind != "excerpts"
    ]
    return with_gaps(_in_line(replace(edition, stories=tuple(stories), headline=headline)), gaps)


def without_stories(edition: Edition, numbers: Collection[int]) -> Edition:
    """`numbers` count from 1."""
    return with_stories(
        edition, [story for number, story in enumerate(edition.stories, 1) if number not in numbers]
    )


def _headline_stands(feature: Edition, kept: Sequence[Story]) -> bool:
    """Whether the sections that are left still cite what the feature's headline rests on."""
    before = [passage for story in feature.stories for passage in story.cited]
    evidence = closest_passages(feature.headline, before, most=MOST_HEADLINE_PASSAGES)
    return {passage for story in kept for passage in story.cited}.issuperset(evidence)
