"""A request that asks a question gets its answer above the stories, written and checked beside them."""

from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.ask.answering import ROLE, Answerer
from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.passages.selection import select_passages
from newsroom.records import Gathered, Passage
from newsroom.research.questions import with_context
from newsroom.text import shorten
from newsroom.writing.pipeline import limits_met

MOST_WORDS = 120
SHARE_OF_THE_LENGTH = 0.3
LEAST_WORDS = 50
WORDS_FROM_A_STORY = 60


def wants_an_answer(state: EditionState, context: RunContext) -> bool:
    """Whether the request has a question, and a model to answer it."""
    return bool(state["assignment"].question) and context.models.model(ROLE) is not None


def answer(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    """Writes the answer on its first visit, and checks it on its second."""
    answerer = _answerer(state, runtime.context)
    if draft := state.get("answer"):
        draft = answerer.settle(draft)
    else:
        runtime.context.say("work", ROLE, f"Answering “{shorten(state['assignment'].question, 120)}”")
        draft = replace(answerer, news=_news(state)).answer_with_tools(state["assignment"].question)
    return {"answer": draft, "shortfalls": limits_met([draft] if draft else [])}


def _answerer(state: EditionState, context: RunContext) -> Answerer:
    assignment = state["assignment"]
    words = int(min(MOST_WORDS, max(LEAST_WORDS, SHARE_OF_THE_LENGTH * assignment.words)))
    return Answerer(
        context,
        context.models.model(ROLE),
        replace(assignment, words=words),
        with_context(assignment.question, assignment.topic),
        Gathered(tuple(state["findings"].articles)),
    )


def _news(state: EditionState) -> tuple[Passage, ...]:
    """It is part of any answer, though it may share no word with the question."""
    focus_of = state["assignment"].focus_of
    return tuple(
        passage
        for dossier in running(state)
        for passage in select_passages(dossier, focus_of(dossier.section), words=WORDS_FROM_A_STORY)
    )
