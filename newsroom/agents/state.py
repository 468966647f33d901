"""What the supervisor and the workers share: records, never transcripts."""

from dataclasses import dataclass
from hashlib import sha256
from operator import or_
from typing import Annotated, Literal

from newsroom.agents.ads_writer import AdDraft
from newsroom.agents.closing import SharedState
from newsroom.records import Dossier, Story
from newsroom.research.plan import Plan
from newsroom.writing.pipeline import Draft
from newsroom.writing.summaries import Summaries

OPENING, ANSWER, BRIEFS, AD = "Opening", "Answer", "In brief", "The edition's own ad"


@dataclass(frozen=True)
class SentBack:
    """Work that the supervisor or the user wants done again."""

    to: Literal["editor", "correspondent"]
    notes: tuple[tuple[str, str], ...]
    """Each story's key with the note on it. A note to the correspondent has no key."""


class EditionState(SharedState, total=False):
    plan: Plan
    drafts: Annotated[dict[str, Draft], or_]
    """By their stories' keys."""
    summaries: Summaries
    ad_draft: AdDraft
    answer: Draft | None
    """To the question that the request asks. None if the model has declined to give one."""
    reviewed: bool
    cuts: Annotated[dict[str, frozenset[str]], or_]
    """The texts of the sentences that the supervisor took out, by their story's key or their part's name."""
    dropped: Annotated[frozenset[str], or_]
    """The keys of the stories that the supervisor or the user dropped."""
    rewritten: Annotated[frozenset[str], or_]
    """The keys of the stories that went back to the editor."""
    sent_back: tuple[SentBack, ...]
    """What has yet to be done again."""


def key_of(dossier: Dossier) -> str:
    return sha256("\n".join(sorted(dossier.urls)).encode()).hexdigest()[:16]


def running(state: EditionState) -> list[Dossier]:
    """Returns the planned stories that nobody has dropped."""
    return [dossier for dossier in state["plan"].stories if key_of(dossier) not in state["dropped"]]


def written(state: EditionState) -> list[tuple[Dossier, Story]]:
    """Returns the running stories that have passed the check, each with what it was written from."""
    drafts = [(dossier, state["drafts"].get(key_of(dossier))) for dossier in running(state)]
    return [(dossier, draft.story) for dossier, draft in drafts if draft and draft.story]
