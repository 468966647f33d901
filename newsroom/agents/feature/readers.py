"""Two readers may send sections back: the reviewer's model, and the user under `--review`."""

from dataclasses import replace

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from newsroom.agents.bureau import Bureau
from newsroom.agents.feature.advice import consult, objects
from newsroom.agents.feature.proofs import galley, proofs
from newsroom.agents.feature.space import words_that_fit
from newsroom.agents.feature.state import Piece
from newsroom.agents.review import MOST_NOTE_CHARACTERS
from newsroom.models.replies import string, whole_numbers
from newsroom.orders import Decision
from newsroom.text import shorten

MOST_RETURNS = 2
REPLY_TOKENS = 250


def due_for_review(piece: Piece, bureau: Bureau) -> bool:
    """So many returns and no more: even a reviewer who is never satisfied lets the piece go."""
    if piece.get("reviewed") or piece["shortfalls"] or piece.get("returns", 0) >= MOST_RETURNS:
        return False
    return bureau.staff.model("supervisor") is not None and not all(p.story.excerpts for p in proofs(piece))


def reviewer(piece: Piece, runtime: Runtime[Bureau]) -> Piece:
    bureau, made = runtime.context, proofs(piece)
    bureau.say("work", "reviewer", "Reading the piece")
    said, shortfalls = consult(
        bureau,
        "reviewer",
        "feature_review",
        max_tokens=REPLY_TOKENS,
        request=bureau.order.request or "a feature from their own sources",
        piece=galley(made, words=words_that_fit(bureau, "supervisor")),
    )
    returned = {}
    for item in objects(said.get("weak")):
        note = shorten(string(item.get("note")), MOST_NOTE_CHARACTERS)
        for number in whole_numbers(item.get("section"), most=len(made)):
            # Excerpts stand where the writer has already failed, with its mending spent.
            if note and not (proof := made[number - 1]).story.excerpts:
                bureau.say("decision", "reviewer", f"Section {number} goes back: {note}")
                returned[proof.section.key] = replace(proof.section, note=note)
    if returned:
        return {"sections": returned, "returns": piece.get("returns", 0) + 1}
    bureau.say("done", "reviewer", "No section goes back")
    return {"reviewed": True, "shortfalls": shortfalls}


def approval(piece: Piece, runtime: Runtime[Bureau]) -> Piece:
    decision: Decision = interrupt("approval")
    if decision.action == "approve":
        return {"approved": True}
    sections = [proof.section for proof in proofs(piece)]
    named = {sections[number - 1].key for number in decision.stories}
    update: Piece = {"edition": None, "translated": False, "reviewed": True}
    if decision.action == "drop":
        return update | {"order": tuple(key for key in piece["order"] if key not in named)}
    returned = {s.key: replace(s, note=decision.note) for s in sections if s.key in named or not named}
    return update | {"sections": returned, "reader_note": decision.note}
