"""Two readers may send sections back: the reviewer's model, and the user under `--review`."""

from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.feature.lengths import words_that_fit
from newsroom.agents.feature.planning import consult
from newsroom.agents.feature.printing import labelled_text, printed_sections
from newsroom.agents.feature.replies import WeakSectionsReply
from newsroom.agents.feature.state import FeatureState
from newsroom.agents.review import MOST_NOTE_CHARACTERS
from newsroom.models.schemas import picked
from newsroom.options import Decision
from newsroom.text import shorten

MOST_RETURNS = 2
REPLY_TOKENS = 250


def due_for_review(piece: FeatureState, context: RunContext) -> bool:
    """So many returns and no more: even a reviewer who is never satisfied lets the piece go."""
    if piece.get("reviewed") or piece["shortfalls"] or piece.get("returns", 0) >= MOST_RETURNS:
        return False
    return context.models.model("supervisor") is not None and not all(
        p.story.excerpts for p in printed_sections(piece)
    )


def reviewer(piece: FeatureState, runtime: Runtime[RunContext]) -> FeatureState:
    context, made = runtime.context, printed_sections(piece)
    context.say("work", "reviewer", "Reading the piece")
    said, shortfalls = consult(
        context,
        "reviewer",
        "feature_review",
        WeakSectionsReply,
        max_tokens=REPLY_TOKENS,
        request=context.order.request or "a feature from their own sources",
        piece=labelled_text(made, words=words_that_fit(context, "supervisor")),
    )
    returned = {}
    for item in said.weak:
        note = shorten(item.note, MOST_NOTE_CHARACTERS)
        for number in picked(range(1, len(made) + 1), item.section):
            # Excerpts stand where the writer has already failed, with its mending spent.
            if note and not (printed := made[number - 1]).story.excerpts:
                context.say("decision", "reviewer", f"Section {number} goes back: {note}")
                returned[printed.section.key] = replace(printed.section, note=note)
    if returned:
        return {"sections": returned, "returns": piece.get("returns", 0) + 1}
    context.say("done", "reviewer", "No section goes back")
    return {"reviewed": True, "shortfalls": shortfalls}


def revise(piece: FeatureState, decision: Decision) -> FeatureState:
    sections = [printed.section for printed in printed_sections(piece)]
    named = {sections[number - 1].key for number in decision.stories}
    update: FeatureState = {"reviewed": True}
    if decision.action == "drop":
        return update | {"order": tuple(key for key in piece["order"] if key not in named)}
    returned = {s.key: replace(s, note=decision.note) for s in sections if s.key in named or not named}
    return update | {"sections": returned, "reader_note": decision.note}
