"""The supervisor's router: it picks who works next from the state alone, and changes nothing else."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.ads_writer import ad_task
from newsroom.agents.answer import words_for_the_answer
from newsroom.agents.closing import closing_move
from newsroom.agents.context import RunContext
from newsroom.agents.editor import StoryTask, matter_of
from newsroom.agents.excerpts import ExcerptsTask
from newsroom.agents.page import assembled
from newsroom.agents.request import read_assignment
from newsroom.agents.review import awaits_review
from newsroom.agents.short_pieces import awaiting_check, to_sum_up
from newsroom.agents.state import EditionState, SentBack, key_of, running
from newsroom.records import Dossier
from newsroom.text import counted
from newsroom.writing.lengths import BRIEF_WORDS, OPENING_WORDS, story_words
from newsroom.writing.pipeline import LIMIT_REACHED, story_cost

MOST_BESIDE = 9
# Of what is left of the budget. The rest is for the short pieces and the review.
STORIES_SHARE = 0.75

Move: TypeAlias = Literal[
    "correspondent",
    "editor",
    "excerpts",
    "summaries",
    "answer",
    "ads_writer",
    "fact_check",
    "review",
    "translator",
    "approval",
    "__end__",
]
Turn: TypeAlias = tuple[str, Move | Sequence[Move | Send], EditionState]
"""The reason for a move, the move, and what it changes."""


def supervisor(state: EditionState, runtime: Runtime[RunContext]) -> Command[Move]:
    context = runtime.context
    reason, goto, update = _next_move(state, context)
    context.say("decision", "supervisor", reason)
    return Command(goto=goto, update=update | {"usage": context.budget.usage})


def _next_move(state: EditionState, context: RunContext) -> Turn:
    if "assignment" not in state:
        assignment = read_assignment(context)
        subject = f"“{assignment.topic}”" if assignment.topic else "the sources"
        reason = f"Correspondent first: nothing is known of {subject} yet"
        return reason, "correspondent", {"assignment": assignment}

    # Excerpts take no time, so the stories can wait to see how many words the answer leaves them.
    if _is_unanswered(state) and (not running(state) or context.models.model("correspondent") is None):
        return "Correspondent: the question comes first", "answer", {}
    if unwritten := [dossier for dossier in running(state) if key_of(dossier) not in state["drafts"]]:
        return _assign(state, context, unwritten)

    readers: dict[Move, bool] = {
        "fact_check": bool(awaiting_check(state)),
        "review": awaits_review(state, context),
    }
    if due := [node for node, is_due in readers.items() if is_due]:
        return "Last reading: the stories are checked", due, {}
    if sent_back := state.get("sent_back"):
        return _send_back(state, context, sent_back[0])

    update: EditionState = {} if state.get("edition") else assembled(state, context)
    edition = (state | update)["edition"]
    assert edition is not None
    checked = "the answer" if edition.kind == "answer" else counted(len(edition.stories), "story", "stories")
    reason, move = closing_move(state | update, context, checked)
    return reason, move, update


def _is_unanswered(state: EditionState) -> bool:
    return bool(state["assignment"].question) and "answer" not in state


def task_for(state: EditionState, context: RunContext, dossier: Dossier, note: str = "") -> StoryTask:
    stories, (summed_up, briefs) = state["plan"].stories, to_sum_up(state, context)
    taken = words_for_the_answer(state, context) + OPENING_WORDS * bool(summed_up) + BRIEF_WORDS * len(briefs)
    draft = state["drafts"].get(key_of(dossier))
    return StoryTask(
        state["assignment"],
        dossier,
        story_words(state["assignment"], dossier, stories, taken=taken),
        context.budget.tokens_left * STORIES_SHARE / len(stories),
        tuple(matter_of(other) for other in running(state) if other != dossier)[:MOST_BESIDE],
        note,
        draft.story if draft else None,
    )


def _assign(state: EditionState, context: RunContext, dossiers: Sequence[Dossier]) -> Turn:
    tasks = [task_for(state, context, dossier) for dossier in dossiers]
    has_model = context.models.model("editor") is not None
    afforded = _afforded(tasks, context.budget.tokens_left) if has_model else 0
    sends: list[Move | Send] = [Send("editor", {"task": task}) for task in tasks[:afforded]]
    update: EditionState = {}
    if rest := tuple(tasks[afforded:]):
        sends.append(Send("excerpts", ExcerptsTask(rest, LIMIT_REACHED if has_model else "")))
    if rest and has_model:
        update["shortfalls"] = frozenset({"The token budget was too small to write every story."})
    elif "summaries" not in state and any(to_sum_up(state, context)):
        sends.append("summaries")
    if _is_unanswered(state):
        sends.append("answer")
    who = "Editor"
    if state["assignment"].ads and "ad_draft" not in state:
        who = "Editor and ads writer"
        sends.append(Send("ads_writer", ad_task(state["assignment"], state["plan"].stories)))
    return f"{who}: {counted(len(dossiers), 'story', 'stories')} chosen", sends, update


def _afforded(tasks: Sequence[StoryTask], tokens: float) -> int:
    """Returns how many stories the model writes. A small budget buys a few checked ones, not many drafts."""
    costs = accumulate(story_cost(task.words) for task in tasks)
    return max(1, sum(cost <= tokens for cost in costs))


def _send_back(state: EditionState, context: RunContext, work: SentBack) -> Turn:
    reason = f"Back to the {work.to}: {' '.join(dict.fromkeys(note for _, note in work.notes))}"
    if work.to == "correspondent":
        return reason, "correspondent", {}
    notes = dict(work.notes)
    tasks = [
        task_for(state, context, one, notes[key_of(one)]) for one in running(state) if key_of(one) in notes
    ]
    update: EditionState = {"sent_back": state["sent_back"][1:], "rewritten": frozenset(notes)}
    return reason, [Send("editor", {"task": task}) for task in tasks], update
