"""Two readers may send an edition back: the supervisor's model, and the user under `--review`."""

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, Review, key_of, ready, running
from newsroom.errors import LimitError
from newsroom.models.schemas import Numbers, Phrase, Schema, picked
from newsroom.options import Decision
from newsroom.records import Dossier, urls_of
from newsroom.text import counted, shorten
from newsroom.writing.citations import byline, defused
from newsroom.writing.pipeline import Draft
from newsroom.writing.stories import length

REPLY_TOKENS = 150
MOST_CUTS_SHOWN = 2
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


def review(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, dossiers = runtime.context, state["assignment"], running(state)
    moves = legal_returns(state, context)
    words = assignment.story_words(len(state["lineup"]))
    try:
        reply = context.models.require("supervisor", purpose="Reviewing").ask(
            "supervisor_review",
            max_tokens=REPLY_TOKENS,
            request=context.order.request or assignment.topic,
            today=context.today,
            words=words,
            failures="".join(f"{line}\n" for line in _what_failed(state)),
            stories="\n".join(
                f"{number}. {_summary(state['drafts'][key_of(dossier)], dossier)}"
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
        return {"dropped": urls_of(named)}
    if move in moves and note:
        keys = tuple(map(key_of, named or dossiers))
        return {"review": Review("editor" if move == "editor" else "correspondent", note, keys)}
    context.say(
        "decision",
        "supervisor",
        f"The draft stands: {note if move == 'publish' and note else 'no objection'}",
    )
    return {}


def _summary(draft: Draft, dossier: Dossier) -> str:
    copy, story = draft.copy, draft.story
    sentences = story.sentences if draft.done and story else copy.kept if copy else ()
    headline = (copy and copy.headline) or dossier.headline
    facts = [byline(dossier.articles[0].source), counted(length(sentences), "word")]
    lines = [f"{headline} ({'; '.join(facts)}): {sentences[0].text if sentences else ''}"]
    cut = [one for one in copy.sentences if one.verdict == "unsupported"] if copy else []
    lines += [f"Cut by the check: “{shorten(one.text, 160)}” {one.reason}" for one in cut[:MOST_CUTS_SHOWN]]
    if failure := draft.failure or (copy and copy.failure):
        lines.append(f"It cannot run as written: {failure}")
    return "\n   ".join(map(defused, lines))


def _what_failed(state: EditionState) -> list[str]:
    return [f"Research: {defused(str(gap))}" for gap in state["findings"].gaps]


def revise(state: EditionState, decision: Decision) -> EditionState:
    dossiers = [dossier for dossier, _ in ready(state)]
    named = picked(dossiers, decision.stories) or dossiers
    if decision.action == "note":
        return {"review": Review("editor", decision.note, tuple(map(key_of, named)))}
    return {"dropped": urls_of(named)}
