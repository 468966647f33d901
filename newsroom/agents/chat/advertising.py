"""The ads writer's desk. An ad may say only what the reader, its advertiser, has typed."""

from dataclasses import replace

from langgraph.types import Command

from newsroom.agents.ads_writer import write_ad
from newsroom.agents.chat import remarks, wishes
from newsroom.agents.chat.editing import revised
from newsroom.agents.chat.handoffs import Sitting
from newsroom.agents.chat.state import Reply, working_copy
from newsroom.agents.tools import Action
from newsroom.models.replies import string
from newsroom.orders import MAX_SPONSOR_CHARACTERS
from newsroom.records import Ad, Edition

ACTIONS = (
    Action(
        "write_ad",
        'Write the ad. sponsor: what it promotes, copied from the reader word for word, or "" for no change.',
        ("sponsor",),
    ),
    Action("remove_ad", "Take the ad out."),
)


def advertise(sitting: Sitting) -> Command[str]:
    work = sitting.consult(sitting.prompt("chat_ads"), actions=ACTIONS)
    if instead := sitting.unless_mine(work):
        return instead
    if (edition := working_copy(sitting.talk)) is None:
        return sitting.reply(Reply(remarks.NOTHING_TO_CHANGE))
    choice, fresh = (
        work.choice or wishes.ad_wanted(sitting.message),
        revised(sitting, edition, edition.stories),
    )
    if choice.name == "remove_ad":
        gone = Reply("The ad is out.", revision=replace(fresh, ads=()))
        return sitting.reply(gone if edition.ads else Reply("There is no ad to take out."))
    sponsor = _sponsor(sitting, string(choice.arguments.get("sponsor")), edition)
    if len(sponsor) > MAX_SPONSOR_CHARACTERS:
        return sitting.reply(Reply(f"Please give the offer in at most {MAX_SPONSOR_CHARACTERS} characters."))
    ads = _write(sitting, edition, sponsor)
    return sitting.reply(Reply("Here it is with the new ad.", revision=replace(fresh, ads=ads)))


def _sponsor(sitting: Sitting, proposed: str, edition: Edition) -> str:
    """The ad is checked against this, so it must be the reader's words and not a model's."""
    if proposed and any(proposed.casefold() in typed.casefold() for typed in sitting.readers_words):
        return proposed
    standing = [ad.text for ad in edition.ads if ad.sponsored]
    return string(wishes.ad_wanted(sitting.message).arguments.get("sponsor")) or "".join(standing[:1])


def _write(sitting: Sitting, edition: Edition, sponsor: str) -> tuple[Ad, ...]:
    news = [" ".join([f"{story.headline}.", *(s.text for s in story.sentences)]) for story in edition.stories]
    return (write_ad(sitting.bureau, sponsor, edition.topic, news, wish=sitting.message),)
