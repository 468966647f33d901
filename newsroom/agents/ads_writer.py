"""The ads writer promotes the sponsor, or else the edition, and says nothing that their text does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from langgraph.runtime import Runtime

from newsroom.agents.closing import SharedState
from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.checking.ads import ad_fault, is_grim
from newsroom.checking.drafts import draft_links
from newsroom.checking.rules import overlap
from newsroom.errors import LimitError
from newsroom.language.sentences import split_sentences
from newsroom.language.words import word_count
from newsroom.records import Ad, Assignment, Dossier, Passage, Sentence, Source, Window
from newsroom.text import one_line
from newsroom.writing.proofreading import LEAST_OVERLAP, tokens_for

AD_WORDS = 45
OPENING_CHARACTERS = 300
_LABEL = re.compile(r"^(?:here[\w'’ ]{0,30}|ad|advert[\w'’ ]{0,20}) ?: ?", re.IGNORECASE)


@dataclass(frozen=True)
class AdTask:
    topic: str
    news: tuple[str, ...]
    """How the stories beside the ad open."""


def ad_task(assignment: Assignment, dossiers: Sequence[Dossier]) -> AdTask:
    return AdTask(
        assignment.topic, tuple(f"{d.headline}. {d.articles[0].text[:OPENING_CHARACTERS]}" for d in dossiers)
    )


def ads_writer(task: AdTask, runtime: Runtime[RunContext]) -> SharedState:
    return {"ads": (write_ad(runtime.context, runtime.context.order.sponsor, task.topic, task.news),)}


def write_ad(context: RunContext, sponsor: str, topic: str, news: Sequence[str], *, wish: str = "") -> Ad:
    """An ad that fails a check gives way to its evidence, word for word."""
    text = evidence = one_line(sponsor or context.models.prompts.render("house_ad"))
    if context.models.model("ads_writer"):
        context.say("work", "ads writer", "Writing the ad")
        grave = "The news beside it is grave: be plain and sober."
        setting = grave if is_grim(news) else f"Its readers follow: {topic or 'the news'}."
        try:
            written = _write(context, evidence, f"{setting} The advertiser asks: {wish}" if wish else setting)
            fault = _fault(context, written, evidence, news)
        except LimitError as error:
            fault = error.message
        if fault:
            context.say("verdict", "fact check", f"Rejected the ad: {fault}")
        else:
            text = written
    context.say("done", "ads writer", f"One ad, for {'the sponsor' if sponsor else 'the edition'}")
    return Ad(text, sponsored=bool(sponsor))


def _write(context: RunContext, evidence: str, setting: str) -> str:
    context.gatherer.allow(draft_links(evidence))
    words = max(AD_WORDS, word_count(evidence))
    prompt = context.models.prompts.prompt("ads_writer", words=words, setting=setting, text=evidence)
    scope = ToolScope(context.order.focus(""), Window(None, context.now), evidence, news=False)
    reply = work_on(
        context, AgentTask("ads_writer", prompt, tokens_for(words), scope, shared_tools(context))
    ).text
    return _LABEL.sub("", one_line(reply.replace("**", ""))).strip('"“”')


def _fault(context: RunContext, text: str, evidence: str, news: Sequence[str]) -> str:
    passage = Passage(Source("", "", "the advertiser"), evidence)
    too_long = word_count(text) > 1.5 * max(AD_WORDS, word_count(evidence))
    if too_long or set(text) & set("{}[]<>#") - set(evidence) or overlap(text, [passage]) < LEAST_OVERLAP:
        return "It is not an ad for this text."
    if fault := ad_fault(text, sponsor=evidence, news=news):
        return fault
    checked = context.checker.check([Sentence(sentence, (passage,)) for sentence in split_sentences(text)])
    if not checked.trusted:
        return "It could not be checked."
    return next((sentence.reason for sentence in checked.sentences if sentence.verdict == "unsupported"), "")
