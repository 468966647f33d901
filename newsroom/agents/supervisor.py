"""The supervisor reads the request and picks who works next. Its model is asked only if there is a choice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.ads_writer import ad_task
from newsroom.agents.answer import answerer_for, words_for_the_answer
from newsroom.agents.ask.answering import written_in
from newsroom.agents.closing import closing_move
from newsroom.agents.context import RunContext
from newsroom.agents.request import read_assignment
from newsroom.agents.review import review_task
from newsroom.agents.state import EditionState, Review, WriteTask, dated_headline, key_of, ready, running
from newsroom.errors import NoNewsError
from newsroom.gaps import Gap
from newsroom.records import Dossier
from newsroom.research.lineup import also_seen, to_list, without_news
from newsroom.text import counted
from newsroom.writing.assembly import assemble_edition, main_language
from newsroom.writing.pipeline import LIMIT_REACHED, Draft, story_cost

MOST_BESIDE = 9
MOST_UNREAD = 4

Move: TypeAlias = Literal[
    "correspondent",
    "editor",
    "answer",
    "ads_writer",
    "fact_check",
    "review",
    "translator",
    "approval",
    "__end__",
]


def supervisor(state: EditionState, runtime: Runtime[RunContext]) -> Command[Move]:
    context = runtime.context
    reason, goto, update = _next_move(state, context)
    context.say("decision", "supervisor", reason)
    return Command(goto=goto, update=update | {"usage": context.budget.usage})


def _next_move(state: EditionState, context: RunContext) -> tuple[str, Move | list[Send], EditionState]:
    if "assignment" not in state:
        assignment = read_assignment(context)
        subject = f"“{assignment.topic}”" if assignment.topic else "the sources"
        return (
            f"Correspondent first: nothing is known of {subject} yet",
            "correspondent",
            {"assignment": assignment},
        )

    dossiers, drafts = running(state), state["drafts"]
    # Excerpts take no time, so the stories can wait to see how many words the answer leaves them.
    if _is_unanswered(state) and (not dossiers or context.models.model("correspondent") is None):
        return "Correspondent: the question comes first", "answer", {}
    if unwritten := [dossier for dossier in dossiers if key_of(dossier) not in drafts]:
        return _assign_stories(state, context, unwritten)

    waiting = [dossier for dossier in dossiers if not drafts[key_of(dossier)].done]
    unchecked = [dossier for dossier in waiting if not drafts[key_of(dossier)].failure]
    sends = [Send("fact_check", task_for(state, context, [dossier])) for dossier in unchecked]
    if (answer := state.get("answer")) and not answer.done:
        sends.append(Send("answer", state))
    if sends:
        return f"Fact check: {counted(len(sends), 'draft')} in", sends, {}
    if (review := state.get("review")) and review.move != "publish":
        return _send_back(state, context, review)
    if waiting:
        reason = f"Editor: {counted(len(waiting), 'story', 'stories')} must run as excerpts"
        return reason, [Send("editor", task_for(state, context, waiting, excerpts=True))], {}

    update: EditionState = {} if state.get("edition") else assembled(state, context)
    checked = counted(len(told), "story", "stories") if (told := ready(state)) else "the answer"
    reason, move = closing_move(state | update, context, checked)
    return reason, move, update


def assembled(state: EditionState, context: RunContext) -> EditionState:
    assignment, told, findings = state["assignment"], ready(state), state["findings"]
    answer = state.get("answer")
    drafts = [state["drafts"][key_of(dossier)] for dossier, _ in told]
    told = [*findings.corrections, *told]
    if not told and assignment.question and context.research.only_new is None:
        return _answer_alone(state, context)
    if not told:
        raise NoNewsError("No story was left that is fit to print.")
    quiet = without_news(assignment.focuses, running(state)) if drafts else ()
    others = [dossier for dossier in findings.dossiers if state["set_aside"].isdisjoint(dossier.urls)]
    gaps = [*findings.gaps, *([Gap("nothing_on", names=quiet)] if quiet else [])]
    if "answer" in state and (answer is None or (answer.done and not answer.story)):
        gaps.append(Gap("no_answer", assignment.question))
    left_out = also_seen([*findings.unread[:MOST_UNREAD], *others], [dossier for dossier, _ in told])
    # With no topic, all that is new in a briefing's sources is news to its reader.
    listed = to_list(left_out, everything=context.research.only_new is not None and not assignment.topic)
    edition = assemble_edition(
        context,
        assignment,
        [story for _, story in told],
        kind="edition",
        headline=told[0][1].headline,
        drafts=drafts,
        written_in=main_language(dossier.articles[0] for dossier, _ in told),
        writer=context.models.model("editor"),
        limits=state["shortfalls"],
        gaps=gaps,
        answer=answer if answer and answer.story else None,
        pages_read=findings.pages_read,
        ads=state.get("ads", ()),
        also=listed,
    )
    edition = replace(edition, more=len(left_out) - len(listed))
    languages = [main_language(dossier.articles[:1]) for dossier, _ in told]
    if edition.answer:
        languages.insert(0, written_in(edition.answer, answerer_for(state, context).shelf.articles))
    return {"edition": edition, "foreign": tuple(code != edition.language for code in languages)}


def _answer_alone(state: EditionState, context: RunContext) -> EditionState:
    """With no story to run, a question gets what `ask` would give it."""
    answerer, draft = answerer_for(state, context), state.get("answer")
    if not (draft and draft.story):
        raise answerer.no_answer(draft.limit if draft else "")
    edition, foreign = answerer.edition(draft, state["assignment"].question)
    return {"edition": edition, "foreign": (foreign,)}


def _is_unanswered(state: EditionState) -> bool:
    return bool(state["assignment"].question) and "answer" not in state


def _story_words(state: EditionState, context: RunContext) -> int:
    assignment = state["assignment"]
    left = assignment.words - words_for_the_answer(state, context)
    return replace(assignment, words=left).story_words(len(state["lineup"]))


def task_for(
    state: EditionState,
    context: RunContext,
    dossiers: Sequence[Dossier],
    *,
    note: str = "",
    excerpts: bool = False,
) -> WriteTask:
    return WriteTask(
        state["assignment"],
        tuple(dossiers),
        _story_words(state, context),
        tuple(state["drafts"].get(key_of(dossier), Draft()) for dossier in dossiers),
        note,
        excerpts,
        tuple(sentence.text for _, story in ready(state) for sentence in story.sentences) if excerpts else (),
        tuple(dated_headline(other) for other in running(state) if other not in dossiers)[:MOST_BESIDE],
    )


def _assign_stories(
    state: EditionState, context: RunContext, dossiers: list[Dossier]
) -> tuple[str, list[Send], EditionState]:
    update: EditionState = {}
    if context.models.model("editor") is None:
        sends = [Send("editor", task_for(state, context, dossiers, excerpts=True))]
    else:
        # A small budget buys a few checked stories, rather than many that it cannot pay to check.
        cost = story_cost(_story_words(state, context))
        afforded = int(min(len(dossiers), max(1, context.budget.tokens_left / cost)))
        if unpaid := dossiers[afforded:]:
            update["drafts"] = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unpaid}
            update["shortfalls"] = frozenset({"The token budget was too small to write every story."})
        sends = _to_the_editor(state, context, dossiers[:afforded], reviewed=not unpaid)
    if _is_unanswered(state):
        sends.append(Send("answer", state))
    who = "Editor"
    if state["assignment"].ads and "ads" not in state:
        who = "Editor and ads writer"
        sends.append(Send("ads_writer", ad_task(state["assignment"], state["lineup"])))
    reason = f"{who}: {counted(len(dossiers), 'story', 'stories')} chosen"
    return reason, sends, update


def _send_back(
    state: EditionState, context: RunContext, review: Review
) -> tuple[str, Move | list[Send], EditionState]:
    update: EditionState = {
        "returned_to": (*state.get("returned_to", ()), review.move),
        "edition": None,
        "translated": False,
    }
    if review.move == "correspondent":
        return f"Back to the correspondent: {review.note}", "correspondent", update
    returned = [dossier for dossier in running(state) if key_of(dossier) in review.stories]
    sends = _to_the_editor(
        state | update, context, returned, note=review.note, reviewed=not review.by_the_user
    )
    return f"Back to the editor: {review.note}", sends, update | {"review": None}


def _to_the_editor(
    state: EditionState,
    context: RunContext,
    dossiers: list[Dossier],
    *,
    note: str = "",
    reviewed: bool = True,
) -> list[Send]:
    """A task for each story, and last the review, which waits for their openings."""
    context.early_check.expect(map(key_of, dossiers))
    sends = [Send("editor", task_for(state, context, [dossier], note=note)) for dossier in dossiers]
    if reviewed and dossiers and (task := review_task(state, context, dossiers)):
        sends.append(Send("review", task))
    return sends
