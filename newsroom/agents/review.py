"""Two readers may send an edition back: the supervisor's model, and the user under `--review`."""

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, Review, key_of, ready, running
from newsroom.errors import LimitError
from newsroom.language.words import word_count
from newsroom.models.schemas import Numbers, Phrase, Schema, picked
from newsroom.options import Decision
from newsroom.text import shorten
from newsroom.writing.citations import defused
from newsroom.writing.pipeline import Draft

REPLY_TOKENS = 150
MOST_NOTE_CHARACTERS = 400
MOVES = {
    "editor": '"editor" (rewrite the listed stories)',
    "correspondent": '"correspondent" (research something that is missing)',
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


def review(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, dossiers = runtime.context, state["assignment"], running(state)
    moves = legal_returns(state, context)
    words = assignment.story_words(len(state["lineup"]))
    try:
        reply = context.models.require("supervisor", purpose="Reviewing").ask(
            "supervisor_review",
            max_tokens=REPLY_TOKENS,
            request=context.order.request or assignment.topic,
            words=words,
            stories="\n".join(
                f"{number}. {_summary(state['drafts'][key_of(dossier)], dossier.headline)}"
                for number, dossier in enumerate(dossiers, 1)
            ),
            moves=", ".join(MOVES[move] for move in moves),
        )
    except LimitError:
        return {}
    said = context.read_reply("supervisor", reply, ReviewReply)
    move, note, named = (
        said.move.lower(),
        shorten(said.reason, MOST_NOTE_CHARACTERS),
        picked(dossiers, said.stories),
    )
    if move == "drop" and named and dossiers[0] not in named:
        context.say("decision", "supervisor", f"Dropping “{shorten(named[0].headline, 80)}”: {note}")
        return {"dropped": frozenset().union(*(each.urls for each in named))}
    if move in moves and note:
        keys = tuple(map(key_of, named or dossiers))
        return {"review": Review("editor" if move == "editor" else "correspondent", note, keys)}
    context.say(
        "decision",
        "supervisor",
        f"The draft stands: {note if move == 'publish' and note else 'no objection'}",
    )
    return {}


def _summary(draft: Draft, headline: str) -> str:
    copy, story = draft.copy, draft.story
    sentences = story.sentences if draft.done and story else copy.kept if copy else ()
    headline = (copy and copy.headline) or headline
    length = sum(word_count(sentence.text) for sentence in sentences)
    lead = sentences[0].text if sentences else ""
    return defused(f"{headline} ({length} words, {copy.cut if copy else 0} sentences cut): {lead}")


def revise(state: EditionState, decision: Decision) -> EditionState:
    dossiers = [dossier for dossier, _ in ready(state)]
    named = picked(dossiers, decision.stories) or dossiers
    if decision.action == "note":
        return {"review": Review("editor", decision.note, tuple(map(key_of, named)))}
    return {"dropped": frozenset().union(*(dossier.urls for dossier in named))}
