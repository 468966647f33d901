"""The supervisor reads the request and picks who works next. Its model is asked only if there is a choice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.context import RunContext
from newsroom.agents.editor import story_cost
from newsroom.agents.review import legal_returns
from newsroom.agents.state import Draft, EditionState, Review, WriteTask, key_of, ready, running
from newsroom.errors import LimitError
from newsroom.language.codes import known_code
from newsroom.language.words import terms
from newsroom.models.replies import json_object, string, whole_numbers
from newsroom.options import span_seconds
from newsroom.records import Dossier
from newsroom.research.assignment import Assignment, assign
from newsroom.research.request import ParsedRequest, read_request
from newsroom.text import counted
from newsroom.writing.assembly import assemble_edition
from newsroom.writing.proofreading import LIMIT_REACHED
from newsroom.writing.translation import needs_translating

Move: TypeAlias = Literal[
    "correspondent", "editor", "ads_writer", "fact_check", "review", "translator", "approval", "__end__"
]
READING_TOKENS = 200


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

    if (review := state.get("review")) and review.move != "publish":
        return _send_back(state, context, review)

    dossiers, drafts = running(state), state["drafts"]
    if unwritten := [dossier for dossier in dossiers if key_of(dossier) not in drafts]:
        return _assign_stories(state, context, unwritten)

    waiting = [dossier for dossier in dossiers if not drafts[key_of(dossier)].done]
    if unchecked := [dossier for dossier in waiting if not drafts[key_of(dossier)].failure]:
        sends = [Send("fact_check", task_for(state, [dossier])) for dossier in unchecked]
        reviews = [Send("review", state)] if legal_returns(state, context) else []
        reason = f"Fact check: {counted(len(sends), 'draft')} in" + ", which I review meanwhile" * bool(
            reviews
        )
        return reason, sends + reviews, {}
    if waiting:
        reason = f"Editor: {counted(len(waiting), 'story', 'stories')} must run as excerpts"
        return reason, [Send("editor", task_for(state, waiting, excerpts=True))], {}

    edition = state.get("edition") or assemble_edition(state, context)
    if not state.get("translated") and needs_translating(edition, state, context):
        return "Translator: the stories are checked", "translator", {"edition": edition}
    if context.order.review and not state.get("approved"):
        return "Holding the edition for your approval", "approval", {"edition": edition}
    return (
        f"Publish: {counted(len(edition.stories), 'story', 'stories')} checked",
        "__end__",
        {"edition": edition},
    )


def task_for(
    state: EditionState, dossiers: Sequence[Dossier], *, note: str = "", excerpts: bool = False
) -> WriteTask:
    return WriteTask(
        state["assignment"],
        tuple(dossiers),
        state["assignment"].story_words(len(state["lineup"])),
        tuple(state["drafts"].get(key_of(dossier), Draft()) for dossier in dossiers),
        note,
        excerpts,
        tuple(sentence.text for _, story in ready(state) for sentence in story.sentences) if excerpts else (),
    )


def _assign_stories(
    state: EditionState, context: RunContext, dossiers: list[Dossier]
) -> tuple[str, list[Send], EditionState]:
    update: EditionState = {}
    if context.models.model("editor") is None:
        sends = [Send("editor", task_for(state, dossiers, excerpts=True))]
    else:
        # A small budget buys a few checked stories, rather than many that it cannot pay to check.
        cost = story_cost(state["assignment"].story_words(len(state["lineup"])))
        afforded = int(min(len(dossiers), max(1, context.budget.tokens_left / cost)))
        sends = [Send("editor", task_for(state, [dossier])) for dossier in dossiers[:afforded]]
        if unpaid := dossiers[afforded:]:
            update["drafts"] = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unpaid}
            update["shortfalls"] = frozenset({"The token budget was too small to write every story."})
    advertise = state["assignment"].ads and "ads" not in state
    who = "Editor and ads writer" if advertise else "Editor"
    reason = f"{who}: {counted(len(dossiers), 'story', 'stories')} chosen"
    return reason, sends + [Send("ads_writer", state)] * advertise, update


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
    sends = [Send("editor", task_for(state, [dossier], note=review.note)) for dossier in returned]
    return f"Back to the editor: {review.note}", sends, update | {"review": None}


def read_assignment(context: RunContext) -> Assignment:
    request = context.order.request
    parsed = read_request(request)
    if not parsed.plain and (model := context.models.model("supervisor")):
        with suppress(LimitError):
            reply = model.ask("supervisor_request", max_tokens=READING_TOKENS, request=request)
            parsed = _improved(parsed, json_object(reply), request)
    return assign(context.order, parsed, context.now)


def _improved(parsed: ParsedRequest, said: dict[str, Any], request: str) -> ParsedRequest:
    """What code understood stands. The model fills in the rest, but only with the request's own words."""
    subject, since, language = (string(said.get(key)) for key in ("subject", "since", "language"))
    chosen = set(terms(subject))
    # The same words in another order would only repeat the search that is under way.
    if chosen and chosen <= set(terms(request)) and chosen != set(terms(parsed.subject)):
        parsed = replace(parsed, subject=subject, other=parsed.other or (request,))
    return replace(
        parsed,
        since=parsed.since or (since if span_seconds(since) else None),
        stories=parsed.stories or next(iter(whole_numbers(said.get("stories"), most=50)), None),
        words=parsed.words or next(iter(whole_numbers(said.get("words"), most=5_000)), None),
        ads=False if said.get("no_ads") is True else parsed.ads,
        lang=parsed.lang or (language.lower() in request.lower() and known_code(language)) or "",
    )
