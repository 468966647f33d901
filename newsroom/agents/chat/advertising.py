"""The ads writer's desk. An ad may say only what the reader, its advertiser, has typed."""

from dataclasses import replace

from langgraph.types import Command

from newsroom.agents.ads_writer import PROMOTED_STORIES, AdTask, write_ad
from newsroom.agents.chat import intents, remarks
from newsroom.agents.chat.actions import RemoveAd, WriteAd
from newsroom.agents.chat.editing import revised
from newsroom.agents.chat.state import ChatReply, working_copy
from newsroom.agents.chat.turn import AgentTurn
from newsroom.options import MAX_SPONSOR_CHARACTERS
from newsroom.records import Ad, Edition
from newsroom.writing.promotion import with_true_ads


def advertise(turn: AgentTurn) -> Command[str]:
    work = turn.consult("chat_ads", actions=(WriteAd, RemoveAd))
    if instead := turn.unless_mine(work):
        return instead
    if (edition := working_copy(turn.talk)) is None:
        return turn.reply(ChatReply(remarks.NOTHING_TO_CHANGE))
    choice, fresh = (
        work.choice or intents.ad_wanted(turn.message),
        revised(turn, edition, edition.stories),
    )
    if not isinstance(choice, WriteAd):
        gone = ChatReply("The ad is out.", revision=replace(fresh, ads=()))
        return turn.reply(gone if edition.ads else ChatReply("There is no ad to take out."))
    sponsor = _sponsor(turn, choice.sponsor, edition)
    if len(sponsor) > MAX_SPONSOR_CHARACTERS:
        return turn.reply(ChatReply(f"Please give the offer in at most {MAX_SPONSOR_CHARACTERS} characters."))
    ads = _write(turn, edition, sponsor)
    return turn.reply(
        ChatReply("Here it is with the new ad.", revision=with_true_ads(replace(fresh, ads=ads)))
    )


def _sponsor(turn: AgentTurn, proposed: str, edition: Edition) -> str:
    """The ad is checked against this, so it must be the reader's words and not a model's."""
    if proposed and any(proposed.casefold() in typed.casefold() for typed in turn.readers_words):
        return proposed
    standing = [ad.text for ad in edition.ads if ad.sponsored]
    wanted = intents.ad_wanted(turn.message)
    return (isinstance(wanted, WriteAd) and wanted.sponsor) or "".join(standing[:1])


def _write(turn: AgentTurn, edition: Edition, sponsor: str) -> tuple[Ad, ...]:
    news = [" ".join([f"{story.headline}.", *(s.text for s in story.sentences)]) for story in edition.stories]
    leads = tuple(passage for story in edition.stories[:PROMOTED_STORIES] for passage in story.cited[:1])
    return (write_ad(turn.context, sponsor, AdTask(edition.topic, tuple(news), leads), wish=turn.message),)
