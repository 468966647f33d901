"""Reads the request: by code, and by the supervisor's model where code finds more than it can read."""

from contextlib import suppress
from dataclasses import replace

from newsroom.agents.context import RunContext
from newsroom.errors import LimitError
from newsroom.language.codes import known_code
from newsroom.language.words import terms
from newsroom.models.schemas import Number, Phrase, Schema
from newsroom.options import span_seconds
from newsroom.records import Assignment
from newsroom.research.assignment import assign
from newsroom.research.request import ParsedRequest, read_request

READING_TOKENS = 200
MOST_STORIES = 50
MOST_WORDS = 5_000


class RequestReply(Schema):
    subject: Phrase = ""
    since: Phrase = ""
    stories: Number = None
    words: Number = None
    no_ads: bool = False
    language: Phrase = ""


def read_assignment(context: RunContext) -> Assignment:
    request = context.order.request
    parsed = read_request(request)
    if not parsed.plain and (model := context.models.model("supervisor")):
        with suppress(LimitError):
            reply = model.ask("supervisor_request", max_tokens=READING_TOKENS, request=request)
            parsed = _improved(parsed, context.read_reply("supervisor", reply, RequestReply), request)
    return assign(context.order, parsed, context.now)


def _improved(parsed: ParsedRequest, said: RequestReply, request: str) -> ParsedRequest:
    """What code understood stands. The model adds the rest. Its subject must use a word of the request."""
    subject, since, language = said.subject, said.since, said.language
    chosen = set(terms(subject))
    # The same words in another order would only repeat the search that is under way.
    if chosen & set(terms(request)) and chosen != set(terms(parsed.subject)):
        # The request may hold more than its subject, and the writers must still hear that.
        other = parsed.other or (() if parsed.question else (request,))
        parsed = replace(parsed, subject=subject, other=other)
    return replace(
        parsed,
        since=parsed.since or (since if span_seconds(since) else None),
        stories=parsed.stories or (said.stories if (said.stories or 0) <= MOST_STORIES else None),
        words=parsed.words or (said.words if (said.words or 0) <= MOST_WORDS else None),
        ads=False if said.no_ads else parsed.ads,
        lang=parsed.lang or (language.lower() in request.lower() and known_code(language)) or "",
    )
