"""The ads writer promotes the sponsor, or else the edition, and says nothing that their text does not."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from langgraph.runtime import Runtime

from newsroom.agents.closing import SharedState
from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.checking.ads import ad_fault, is_grim
from newsroom.checking.drafts import draft_links
from newsroom.checking.rules import LEAST_OVERLAP, check_rules, overlap
from newsroom.errors import LimitError
from newsroom.language.sentences import split_sentences
from newsroom.language.words import word_count
from newsroom.models.schemas import Phrase, Schema
from newsroom.passages.candidates import passage_of
from newsroom.passages.openings import lead_of
from newsroom.records import Ad, Assignment, Dossier, Passage, Sentence, Source, Window
from newsroom.text import one_line
from newsroom.writing.citations import numbered
from newsroom.writing.promotion import POST_CHARACTERS
from newsroom.writing.proofreading import Copy, judged, tokens_for

AD_WORDS = 45
OPENING_CHARACTERS = 300
PROMOTED_STORIES = 3
_MARKS = re.compile(r" ?\[[\d, ]+\]")
_LABEL = re.compile(r"^(?:here[\w'’ ]{0,30}|ad|advert[\w'’ ]{0,20}) ?: ?", re.IGNORECASE)


class EditionAdReply(Schema):
    subject: Phrase = ""
    post: Phrase = ""


@dataclass(frozen=True)
class AdTask:
    topic: str
    news: tuple[str, ...]
    """How the stories beside the ad open."""
    leads: tuple[Passage, ...] = ()
    """Those of the top stories, which are the evidence for the edition's own ad."""


@dataclass(frozen=True)
class AdDraft:
    fallback: Ad
    """The sponsor's own words, or an empty ad that assembly fills with the edition's."""
    written: Ad | None = None
    copy: Copy | None = None
    """What `written` claims, for the judge."""


def ad_task(assignment: Assignment, dossiers: Sequence[Dossier]) -> AdTask:
    leads = (
        lead_of(dossier, assignment.focus_of(dossier.section)) for dossier in dossiers[:PROMOTED_STORIES]
    )
    return AdTask(
        assignment.topic,
        tuple(f"{d.headline}. {d.articles[0].text[:OPENING_CHARACTERS]}" for d in dossiers),
        tuple(passage_of([lead]) for lead in leads if lead),
    )


def ads_writer(task: AdTask, runtime: Runtime[RunContext]) -> SharedState:
    return {"ads": (write_ad(runtime.context, runtime.context.order.sponsor, task),)}


def write_ad(context: RunContext, sponsor: str, task: AdTask, *, wish: str = "") -> Ad:
    """Returns an ad that has been written and checked, or else the fallback."""
    draft = draft_ad(context, sponsor, task, wish=wish)
    with suppress(LimitError):
        if draft.copy:
            draft = replace(draft, copy=judged(context, [draft.copy])[0])
    return ad_to_run(draft)


def draft_ad(context: RunContext, sponsor: str, task: AdTask, *, wish: str = "") -> AdDraft:
    """Returns the model's ad if the rules pass it. The judge has yet to read it."""
    draft = AdDraft(Ad(one_line(sponsor), sponsored=bool(sponsor)))
    if context.models.model("ads_writer"):
        context.say("work", "ads writer", "Writing the ad")
        grave = "The news beside it is grave: be plain and sober."
        setting = grave if is_grim(task.news) else f"Its readers follow: {task.topic or 'the news'}."
        setting += f" The advertiser asks: {wish}" if wish else ""
        offer = Passage(Source("", "", "the advertiser"), draft.fallback.text)
        try:
            if sponsor:
                written = replace(draft.fallback, text=_write(context, offer.text, setting))
                fault = _fault(written.text, offer, task.news)
            else:
                written = _promote(context, task.leads, setting)
                fault = _fault_in_promotion(written, task.leads)
            copy = _claims(written, (offer,) if sponsor else task.leads)
            fault = fault or next((one.reason for one in copy.sentences if one.verdict == "unsupported"), "")
        except LimitError as error:
            fault = error.message
        if fault:
            context.say("verdict", "fact check", f"Rejected the ad: {fault}")
        else:
            draft = replace(draft, written=written, copy=copy)
    context.say("done", "ads writer", f"One ad, for {'the sponsor' if sponsor else 'the edition'}")
    return draft


def ad_to_run(draft: AdDraft) -> Ad:
    """Returns the model's ad only if the judge has passed all of it."""
    ad, copy = draft.written, draft.copy
    if ad and copy and copy.judged and copy.trusted and not copy.cut and copy.headline == ad.subject:
        return ad
    return draft.fallback


def _claims(ad: Ad, evidence: tuple[Passage, ...]) -> Copy:
    sentences = (check_rules(Sentence(text, evidence)) for text in split_sentences(ad.text))
    return Copy(ad.subject, tuple(sentences), evidence, news=False)


def _promote(context: RunContext, leads: Sequence[Passage], setting: str) -> Ad:
    prompt = context.models.prompts.prompt(
        "edition_ad", characters=POST_CHARACTERS, setting=setting, passages=numbered(leads)
    )
    scope = ToolScope(context.order.focus(""), Window(None, context.now), "")
    reply = work_on(context, AgentTask("ads_writer", prompt, tokens_for(2 * AD_WORDS), scope, ())).text
    said = context.read_reply("ads writer", reply, EditionAdReply)
    subject, post = (_MARKS.sub("", text) for text in (said.subject, said.post))
    return Ad(post, subject=subject, about=tuple(lead.source.url for lead in leads))


def _fault_in_promotion(ad: Ad, leads: Sequence[Passage]) -> str:
    if not (ad.subject and leads and 0 < len(ad.text) <= POST_CHARACTERS and len(ad.subject) < len(ad.text)):
        return f"It is not a subject line and a post of up to {POST_CHARACTERS} characters."
    if min(overlap(text, leads) for text in (ad.subject, ad.text)) < LEAST_OVERLAP:
        return "It is not about this edition."
    return ""


def _write(context: RunContext, evidence: str, setting: str) -> str:
    context.gatherer.allow(draft_links(evidence))
    words = max(AD_WORDS, word_count(evidence))
    prompt = context.models.prompts.prompt("ads_writer", words=words, setting=setting, text=evidence)
    scope = ToolScope(context.order.focus(""), Window(None, context.now), evidence, news=False)
    reply = work_on(
        context, AgentTask("ads_writer", prompt, tokens_for(words), scope, shared_tools(context))
    ).text
    return _LABEL.sub("", one_line(reply.replace("**", ""))).strip('"“”')


def _fault(text: str, offer: Passage, news: Sequence[str]) -> str:
    too_long = word_count(text) > 1.5 * max(AD_WORDS, word_count(offer.text))
    if too_long or set(text) & set("{}[]<>#") - set(offer.text) or overlap(text, [offer]) < LEAST_OVERLAP:
        return "It is not an ad for this text."
    return ad_fault(text, sponsor=offer.text, news=news)
