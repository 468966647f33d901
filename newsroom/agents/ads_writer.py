"""The ads writer promotes the sponsor, or else the edition, and says nothing that their text does not."""

import re

from langgraph.runtime import Runtime

from newsroom.agents.bureau import Bureau
from newsroom.agents.copydesk import LEAST_OVERLAP, tokens_for
from newsroom.agents.loop import Job, work_on
from newsroom.agents.state import Desk
from newsroom.agents.tools import Beat, shared_tools
from newsroom.errors import LimitError
from newsroom.evidence.ads import ad_fault, is_grim
from newsroom.evidence.drafts import draft_links
from newsroom.evidence.rules import overlap
from newsroom.evidence.sentences import split_sentences
from newsroom.evidence.words import word_count
from newsroom.records import Ad, Passage, Sentence, Source, Window
from newsroom.text import one_line

AD_WORDS = 45
OPENING_CHARACTERS = 300
_LABEL = re.compile(r"^(?:here[\w'’ ]{0,30}|ad|advert[\w'’ ]{0,20}) ?: ?", re.IGNORECASE)


def ads_writer(desk: Desk, runtime: Runtime[Bureau]) -> Desk:
    bureau = runtime.context
    news = [f"{d.headline}. {d.articles[0].text[:OPENING_CHARACTERS]}" for d in desk["lineup"]]
    return {"ads": (write_ad(bureau, bureau.order.sponsor, desk["assignment"].topic, news),)}


def write_ad(bureau: Bureau, sponsor: str, topic: str, news: list[str], *, wish: str = "") -> Ad:
    """An ad that fails a check gives way to its evidence, word for word."""
    text = evidence = one_line(sponsor or bureau.staff.prompts.render("house_ad"))
    if bureau.staff.model("ads_writer"):
        bureau.say("work", "ads writer", "Writing the ad")
        grave = "The news beside it is grave: be plain and sober."
        setting = grave if is_grim(news) else f"Its readers follow: {topic or 'the news'}."
        try:
            written = _write(bureau, evidence, setting + f" The advertiser asks: {wish}" * bool(wish))
            fault = _fault(bureau, written, evidence, news)
        except LimitError as error:
            fault = error.message
        if fault:
            bureau.say("verdict", "fact check", f"Rejected the ad: {fault}")
        else:
            text = written
    bureau.say("done", "ads writer", f"One ad, for {'the sponsor' if sponsor else 'the edition'}")
    return Ad(text, sponsored=bool(sponsor))


def _write(bureau: Bureau, evidence: str, setting: str) -> str:
    bureau.gatherer.allow(draft_links(evidence))
    words = max(AD_WORDS, word_count(evidence))
    prompt = bureau.staff.prompts.render("ads_writer", words=words, setting=setting, text=evidence)
    beat = Beat(bureau.order.focus(""), Window(None, bureau.now), evidence, news=False)
    reply = work_on(bureau, Job("ads_writer", prompt, tokens_for(words), beat, shared_tools(bureau))).text
    return _LABEL.sub("", one_line(reply.replace("**", ""))).strip('"“”')


def _fault(bureau: Bureau, text: str, evidence: str, news: list[str]) -> str:
    passage = Passage(Source("", "", "the advertiser"), evidence)
    too_long = word_count(text) > 1.5 * max(AD_WORDS, word_count(evidence))
    if too_long or set(text) & set("{}[]<>#") - set(evidence) or overlap(text, [passage]) < LEAST_OVERLAP:
        return "It is not an ad for this text."
    if fault := ad_fault(text, sponsor=evidence, news=news):
        return fault
    checked = bureau.checker.check([Sentence(sentence, (passage,)) for sentence in split_sentences(text)])
    if not checked.trusted:
        return "It could not be checked."
    return next((sentence.reason for sentence in checked.sentences if sentence.verdict == "unsupported"), "")
