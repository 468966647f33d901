"""Two readers may send an edition back: the supervisor's model, and the user under `--review`."""

from collections.abc import Collection

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, Review, ReviewedStory, ReviewTask, key_of, ready, running
from newsroom.errors import LimitError
from newsroom.models.schemas import Numbers, Phrase, Schema, picked
from newsroom.options import Decision
from newsroom.passages.openings import lead_of
from newsroom.records import Dossier, urls_of
from newsroom.text import defused, shorten
from newsroom.writing.citations import byline
from newsroom.writing.early_check import Opening

REPLY_TOKENS = 150
MOST_NOTE_CHARACTERS = 400
MOVES = {
    "editor": '"editor" (rewrite the listed stories)',
    "correspondent": '"correspondent" (search for important news that is missing, and run that too)',
}


class ReviewReply(Schema):
    move: Phrase = "publish"
    stories: Numbers = []
    reason: Phrase = ""


def legal_returns(state: EditionState, context: RunContext) -> list[str]:
    """Each worker can be sent back once, so even a supervisor who is never satisfied publishes."""
    if context.models.model("supervisor") is None or state["shortfalls"]:
        return []
    able = (
        ["editor", "correspondent"]
        if context.order.searches and context.models.model("correspondent")
        else ["editor"]
    )
    return [move for move in able if move not in state.get("returned_to", ())]


def review_task(state: EditionState, context: RunContext, writing: Collection[Dossier]) -> ReviewTask | None:
    """None if there is nothing that a review could ask for."""
    if not (moves := legal_returns(state, context)):
        return None
    assignment, stories = state["assignment"], []
    for dossier in running(state):
        draft = None if dossier in writing else state["drafts"].get(key_of(dossier))
        if draft and draft.story:
            opening = Opening(draft.story.headline, draft.story.sentences[0].text)
        else:
            lead = lead_of(dossier, assignment.focus_of(dossier.section))
            opening = Opening(dossier.headline, lead.text if lead else "")
        stories.append(
            ReviewedStory(key_of(dossier), dossier.urls, byline(dossier.articles[0].source), *opening)
        )
    return ReviewTask(
        context.order.request or assignment.topic,
        assignment.story_words(len(state["lineup"])),
        tuple(stories),
        tuple(f"Research: {defused(str(gap))}" for gap in state["findings"].gaps),
        tuple(moves),
    )


def review(task: ReviewTask, runtime: Runtime[RunContext]) -> EditionState:
    """It reads each headline and lead as soon as it is written, so no edition waits for its verdict."""
    context = runtime.context
    if (model := context.models.model("supervisor")) is None:
        return {}
    try:
        reply = model.ask(
            "supervisor_review",
            max_tokens=REPLY_TOKENS,
            request=task.request,
            today=context.today,
            words=task.words,
            failures="".join(f"{line}\n" for line in task.failures),
            stories="\n".join(f"{n}. {_summary(context, story)}" for n, story in enumerate(task.stories, 1)),
            moves=", ".join(MOVES[move] for move in task.moves),
        )
    except LimitError:
        return {}
    said = context.read_reply("supervisor", reply, ReviewReply)
    move, note, named = (
        said.move.lower(),
        shorten(said.reason, MOST_NOTE_CHARACTERS),
        picked(task.stories, said.stories),
    )
    if move == "drop" and named and task.stories[0] not in named:
        context.say("decision", "supervisor", f"Dropping “{shorten(named[0].headline, 80)}”: {note}")
        return {"dropped": frozenset().union(*(story.urls for story in named))}
    if move in task.moves and note:
        keys = tuple(story.key for story in named or task.stories)
        return {"review": Review("editor" if move == "editor" else "correspondent", note, keys)}
    context.say(
        "decision",
        "supervisor",
        f"The draft stands: {note if move == 'publish' and note else 'no objection'}",
    )
    return {}


def _summary(context: RunContext, story: ReviewedStory) -> str:
    progress = context.early_check.stories.get(story.key)
    written = context.budget.wait(progress.opening) if progress else Opening()
    return defused(f"{written.headline or story.headline} ({story.byline}): {written.lead or story.lead}")


def revise(state: EditionState, decision: Decision) -> EditionState:
    dossiers = [dossier for dossier, _ in ready(state)]
    named = picked(dossiers, decision.stories) or dossiers
    if decision.action == "note":
        return {"review": Review("editor", decision.note, tuple(map(key_of, named)), by_the_user=True)}
    return {"dropped": urls_of(named)}
