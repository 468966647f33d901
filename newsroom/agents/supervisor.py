"""The supervisor reads the request and picks who works next. Its model is asked only if there is a choice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.assignment import Assignment, assign
from newsroom.agents.bureau import Bureau
from newsroom.agents.copydesk import LIMIT_REACHED
from newsroom.agents.editor import story_cost
from newsroom.agents.makeup import make_up
from newsroom.agents.request import Reading, read_request
from newsroom.agents.review import legal_returns
from newsroom.agents.state import Commission, Desk, Draft, Review, key_of, ready, running
from newsroom.agents.translator import needs_translating
from newsroom.errors import LimitError
from newsroom.evidence.words import terms
from newsroom.languages import known_code
from newsroom.models.replies import json_object, string, whole_numbers
from newsroom.orders import span_seconds
from newsroom.records import Dossier
from newsroom.text import counted

Desks: TypeAlias = Literal[
    "correspondent", "editor", "ads_writer", "fact_check", "review", "translator", "approval", "__end__"
]
READING_TOKENS = 200


def supervisor(state: Desk, runtime: Runtime[Bureau]) -> Command[Desks]:
    bureau = runtime.context
    reason, goto, update = _next_move(state, bureau)
    bureau.say("decision", "supervisor", reason)
    return Command(goto=goto, update=update | {"usage": bureau.allowance.usage})


def _next_move(desk: Desk, bureau: Bureau) -> tuple[str, Desks | list[Send], Desk]:
    if "assignment" not in desk:
        assignment = read_assignment(bureau)
        subject = f"“{assignment.topic}”" if assignment.topic else "the sources"
        return (
            f"Correspondent first: nothing is known of {subject} yet",
            "correspondent",
            {"assignment": assignment},
        )

    if (review := desk.get("review")) and review.move != "publish":
        return _send_back(desk, bureau, review)

    dossiers, drafts = running(desk), desk["drafts"]
    if unwritten := [dossier for dossier in dossiers if key_of(dossier) not in drafts]:
        return _commission(desk, bureau, unwritten)

    waiting = [dossier for dossier in dossiers if not drafts[key_of(dossier)].done]
    if unchecked := [dossier for dossier in waiting if not drafts[key_of(dossier)].failure]:
        sends = [Send("fact_check", commission_for(desk, [dossier])) for dossier in unchecked]
        reviews = [Send("review", desk)] if legal_returns(desk, bureau) else []
        reason = f"Fact check: {counted(len(sends), 'draft')} in" + ", which I review meanwhile" * bool(
            reviews
        )
        return reason, sends + reviews, {}
    if waiting:
        reason = f"Editor: {counted(len(waiting), 'story', 'stories')} must run as excerpts"
        return reason, [Send("editor", commission_for(desk, waiting, excerpts=True))], {}

    edition = desk.get("edition") or make_up(desk, bureau)
    if not desk.get("translated") and needs_translating(edition, desk, bureau):
        return "Translator: the stories are checked", "translator", {"edition": edition}
    if bureau.order.review and not desk.get("approved"):
        return "Holding the edition for your approval", "approval", {"edition": edition}
    return (
        f"Publish: {counted(len(edition.stories), 'story', 'stories')} checked",
        "__end__",
        {"edition": edition},
    )


def commission_for(
    desk: Desk, dossiers: Sequence[Dossier], *, note: str = "", excerpts: bool = False
) -> Commission:
    return Commission(
        desk["assignment"],
        tuple(dossiers),
        desk["assignment"].story_words(len(desk["lineup"])),
        tuple(desk["drafts"].get(key_of(dossier), Draft()) for dossier in dossiers),
        note,
        excerpts,
        tuple(sentence.text for _, story in ready(desk) for sentence in story.sentences) if excerpts else (),
    )


def _commission(desk: Desk, bureau: Bureau, dossiers: list[Dossier]) -> tuple[str, list[Send], Desk]:
    update: Desk = {}
    if bureau.staff.model("editor") is None:
        sends = [Send("editor", commission_for(desk, dossiers, excerpts=True))]
    else:
        # A small budget buys a few checked stories, rather than many that it cannot pay to check.
        cost = story_cost(desk["assignment"].story_words(len(desk["lineup"])))
        afforded = int(min(len(dossiers), max(1, bureau.allowance.tokens_left / cost)))
        sends = [Send("editor", commission_for(desk, [dossier])) for dossier in dossiers[:afforded]]
        if unpaid := dossiers[afforded:]:
            update["drafts"] = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unpaid}
            update["shortfalls"] = frozenset({"The token budget was too small to write every story."})
    advertise = desk["assignment"].ads and "ads" not in desk
    who = "Editor and ads writer" if advertise else "Editor"
    reason = f"{who}: {counted(len(dossiers), 'story', 'stories')} chosen"
    return reason, sends + [Send("ads_writer", desk)] * advertise, update


def _send_back(desk: Desk, bureau: Bureau, review: Review) -> tuple[str, Desks | list[Send], Desk]:
    update: Desk = {
        "returned_to": (*desk.get("returned_to", ()), review.move),
        "edition": None,
        "translated": False,
    }
    if review.move == "correspondent":
        return f"Back to the correspondent: {review.note}", "correspondent", update
    returned = [dossier for dossier in running(desk) if key_of(dossier) in review.stories]
    sends = [Send("editor", commission_for(desk, [dossier], note=review.note)) for dossier in returned]
    return f"Back to the editor: {review.note}", sends, update | {"review": None}


def read_assignment(bureau: Bureau) -> Assignment:
    request = bureau.order.request
    reading = read_request(request)
    if not reading.plain and (model := bureau.staff.model("supervisor")):
        with suppress(LimitError):
            reply = model.ask("supervisor_request", max_tokens=READING_TOKENS, request=request)
            reading = _improved(reading, json_object(reply), request)
    return assign(bureau.order, reading, bureau.now)


def _improved(reading: Reading, said: dict[str, Any], request: str) -> Reading:
    """What code understood stands. The model fills in the rest, but only with the request's own words."""
    subject, since, language = (string(said.get(key)) for key in ("subject", "since", "language"))
    chosen = set(terms(subject))
    # The same words in another order would only repeat the search that is under way.
    if chosen and chosen <= set(terms(request)) and chosen != set(terms(reading.subject)):
        reading = replace(reading, subject=subject, other=reading.other or (request,))
    return replace(
        reading,
        since=reading.since or (since if span_seconds(since) else None),
        stories=reading.stories or next(iter(whole_numbers(said.get("stories"), most=50)), None),
        words=reading.words or next(iter(whole_numbers(said.get("words"), most=5_000)), None),
        ads=False if said.get("no_ads") is True else reading.ads,
        lang=reading.lang or (language.lower() in request.lower() and known_code(language)) or "",
    )
