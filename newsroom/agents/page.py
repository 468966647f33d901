"""Makes the edition of what the state holds, with the supervisor's cuts carried out."""

from dataclasses import replace

from newsroom.agents.ads_writer import ad_to_run
from newsroom.agents.answer import answerer_for
from newsroom.agents.ask.answering import written_in
from newsroom.agents.context import RunContext
from newsroom.agents.state import AD, ANSWER, BRIEFS, OPENING, EditionState, key_of, running, written
from newsroom.errors import NoNewsError
from newsroom.gaps import Gap
from newsroom.records import Ad, Dossier, Story, urls_of
from newsroom.research.lineup import also_seen, to_list, without_news
from newsroom.writing.assembly import assemble_edition, main_language
from newsroom.writing.cuts import without
from newsroom.writing.pipeline import Draft
from newsroom.writing.summaries import Summaries, as_a_brief, opening_to_run, passed


def stories_to_run(state: EditionState) -> list[tuple[Dossier, Story]]:
    """Returns the written stories without what the supervisor cut. One that lost its lead does not run."""
    told = [
        (dossier, _after_cuts(story, state["cuts"].get(key_of(dossier)))) for dossier, story in written(state)
    ]
    return [(dossier, story) for dossier, story in told if story]


def _after_cuts(story: Story, cut: frozenset[str] | None) -> Story | None:
    if not cut:
        return story
    return None if story.sentences[0].text in cut else replace(story, sentences=without(story.sentences, cut))


def briefs_to_run(state: EditionState) -> list[tuple[Dossier, Story]]:
    """Returns the briefs. A story with no sentence fit to print is one too, and a cut brief is none."""
    lines, cut = state.get("summaries", Summaries()).briefs, state["cuts"].get(BRIEFS, ())
    gone = {p.source.url for line in lines.sentences if line.text in cut for p in line.citations}
    drafts = [(dossier, state["drafts"].get(key_of(dossier))) for dossier in running(state)]
    untold = [dossier for dossier, draft in drafts if draft and not (draft.story or draft.failure)]
    dossiers = [one for one in (*untold, *state["plan"].briefs) if gone.isdisjoint(one.urls)]
    return [(dossier, as_a_brief(dossier, passed(lines))) for dossier in dossiers]


def assembled(state: EditionState, context: RunContext) -> EditionState:
    assignment, plan, answer = state["assignment"], state["plan"], state.get("answer")
    if answer and answer.story:
        answer = replace(answer, story=_after_cuts(answer.story, state["cuts"].get(ANSWER)))
    stories, briefs = [*plan.corrections, *stories_to_run(state)], briefs_to_run(state)
    if not stories and assignment.question and not context.research.is_briefing:
        return _answer_alone(state, context)
    if not (told := [*stories, *briefs]):
        raise NoNewsError("No story was left that is fit to print.")
    quiet = without_news(assignment.focuses, [*running(state), *plan.briefs]) if plan.stories else ()
    gaps = [*plan.gaps, *([Gap("nothing_on", names=quiet)] if quiet else [])]
    if "answer" in state and not (answer and (answer.story or answer.limit)):
        gaps.append(Gap("no_answer", assignment.question))
    drafts = [(one, state["drafts"].get(key_of(one), Draft())) for one in running(state)]
    failed = [dossier for dossier, draft in drafts if not draft.story]
    left_out = also_seen([*failed, *plan.others], [dossier for dossier, _ in told])
    # With no topic, all that is new in a briefing's sources is news to its reader.
    listed = to_list(left_out, everything=context.research.is_briefing and not assignment.topic)
    short = state.get("summaries", Summaries())
    edition = assemble_edition(
        context,
        assignment,
        [story for _, story in stories],
        kind="edition",
        headline=told[0][1].headline,
        drafts=[draft for _, draft in drafts],
        written_in=main_language(dossier.articles[0] for dossier, _ in told),
        writer=context.models.model("editor"),
        limits=state["shortfalls"],
        gaps=gaps,
        answer=answer if answer and answer.story else None,
        pages_read=plan.pages_read,
        ads=_ads(state),
        also=listed,
        opening=opening_to_run(short.opening, state["cuts"].get(OPENING, ())),
        briefs=[brief for _, brief in briefs],
        summaries=[copy for copy in (short.opening, short.briefs) if copy.judged],
    )
    edition = replace(edition, more=len(left_out) - len(listed))
    languages = [main_language(dossier.articles[:1]) for dossier, _ in stories]
    if edition.answer:
        languages.insert(0, written_in(edition.answer, answerer_for(state, context).shelf.articles))
    return {"edition": edition, "foreign": tuple(code != edition.language for code in languages)}


def _ads(state: EditionState) -> tuple[Ad, ...]:
    """Returns the ad. One that was written from a story which the supervisor then changed gives way."""
    if not (draft := state.get("ad_draft")):
        return ()
    ad, changed = ad_to_run(draft), state["rewritten"].union(state["cuts"])
    sources = urls_of(dossier for dossier in running(state) if key_of(dossier) in changed)
    return (draft.fallback if AD in changed or sources.intersection(ad.about) else ad,)


def _answer_alone(state: EditionState, context: RunContext) -> EditionState:
    """With no story to run, a question gets what `ask` would give it."""
    answerer, draft = answerer_for(state, context), state.get("answer")
    if not (draft and draft.story):
        raise answerer.no_answer(draft.limit if draft else "")
    edition, foreign = answerer.edition(draft, state["assignment"].question)
    return {"edition": edition, "foreign": (foreign,)}
