"""A request that asks a question gets its answer above the stories, written and checked beside them."""

from concurrent.futures import Future
from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.ask.answering import ROLE, Answerer
from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.passages.selection import select_passages
from newsroom.records import Assignment, Gathered, Passage
from newsroom.research.questions import Question, first_look, joined
from newsroom.text import shorten
from newsroom.writing.pipeline import Draft, limits_met
from newsroom.writing.stories import length

MOST_WORDS = 120
SHARE_OF_THE_LENGTH = 0.3
LEAST_WORDS = 50
WORDS_FROM_A_STORY = 60


def look_into(assignment: Assignment, context: RunContext) -> Future[tuple[Assignment, Question, Gathered]]:
    """Starts, or joins, the search that `ask` would make for the request's question."""
    order = replace(context.order, workflow="ask", request=assignment.question, topics=())
    return first_look(replace(context.research, order=order), None, assignment.topic)


def answer(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    """Writes the answer and checks it."""
    context, question = runtime.context, state["assignment"].question
    answerer = answerer_for(state, context)
    context.say("work", ROLE, f"Answering “{shorten(question, 120)}”")
    draft: Draft | None = Draft()
    if answerer.model:
        answerer = replace(answerer, news=_news(state))
        draft = answerer.answer_with_tools(question)
    if draft:
        draft = answerer.settle(draft)
    return {"answer": draft, "shortfalls": limits_met([draft] if draft else [])}


def answerer_for(state: EditionState, context: RunContext) -> Answerer:
    assignment = state["assignment"]
    asked, question, shelf = look_into(assignment, context).result()
    return Answerer(
        context,
        context.models.model(ROLE),
        replace(assignment, words=_allowance(state, context), window=asked.window),
        replace(question, text=assignment.question),
        joined(Gathered(tuple(state["plan"].articles)), shelf),
    )


def words_for_the_answer(state: EditionState, context: RunContext) -> int:
    """What it takes of the edition's length or, until it is ready, the most that it may."""
    draft = state.get("answer", Draft())
    if not state["assignment"].question or draft is None:
        return 0
    return length(draft.story.sentences) if draft.story else 0 if draft.done else _allowance(state, context)


def _allowance(state: EditionState, context: RunContext) -> int:
    words = state["assignment"].words
    share = int(min(MOST_WORDS, max(LEAST_WORDS, SHARE_OF_THE_LENGTH * words)))
    # A model writes to any length, beside the editor. An excerpt cannot be cut to fit.
    if not state["plan"].stories or context.models.model(ROLE) is None:
        return min(words, MOST_WORDS)
    return min(share, words // 2)


def _news(state: EditionState) -> tuple[Passage, ...]:
    """It is part of any answer, though it may share no word with the question."""
    focus_of = state["assignment"].focus_of
    return tuple(
        passage
        for dossier in running(state)
        for passage in select_passages(dossier, focus_of(dossier.section), words=WORDS_FROM_A_STORY)
    )
