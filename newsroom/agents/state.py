"""What the supervisor and the workers share: records, never transcripts."""

from dataclasses import dataclass
from hashlib import sha256
from operator import or_
from typing import Annotated, Literal

from newsroom.agents.closing import SharedState
from newsroom.language.headlines import headline_of
from newsroom.records import Assignment, Dossier, Story
from newsroom.research.service import Findings
from newsroom.text import defused
from newsroom.writing.pipeline import Draft


@dataclass(frozen=True)
class Review:
    move: Literal["publish", "editor", "correspondent"] = "publish"
    note: str = ""
    stories: tuple[str, ...] = ()
    """The keys of those that go back to the editor."""
    by_the_user: bool = False


@dataclass(frozen=True)
class WriteTask:
    """The stories that one editor, or one check, works on."""

    assignment: Assignment
    dossiers: tuple[Dossier, ...]
    words: int
    drafts: tuple[Draft, ...]
    """How each stands now."""
    note: str = ""
    excerpts: bool = False
    """Run them as excerpts, with no model."""
    avoid: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    """The edition's other stories, by headline and date."""


@dataclass(frozen=True)
class ReviewedStory:
    key: str
    urls: frozenset[str]
    byline: str
    headline: str
    lead: str
    """With the headline, its source's own until the editor has written one."""


@dataclass(frozen=True)
class ReviewTask:
    request: str
    words: int
    stories: tuple[ReviewedStory, ...]
    failures: tuple[str, ...]
    moves: tuple[str, ...]
    """The workers that it may send back."""


class EditionState(SharedState, total=False):
    findings: Findings
    lineup: tuple[Dossier, ...]
    set_aside: frozenset[str]
    """Addresses that the correspondent found off topic."""
    dropped: Annotated[frozenset[str], or_]
    """Addresses of stories that the supervisor or the user dropped."""
    drafts: Annotated[dict[str, Draft], or_]
    answer: Draft | None
    """To the question that the request asks. None once the model has declined to give one."""
    review: Review | None
    """Waiting to be acted on."""
    returned_to: tuple[str, ...]


def key_of(dossier: Dossier) -> str:
    """A story that gains a source is a new story to write."""
    return sha256("\n".join(sorted(dossier.urls)).encode()).hexdigest()[:16]


def dated_headline(dossier: Dossier) -> str:
    source = dossier.articles[0].source
    day = f" ({source.published.day:%a %d %b})" if source.published else ""
    return defused(f"“{headline_of(source, '')}”{day}")


def running(state: EditionState) -> list[Dossier]:
    return [dossier for dossier in state.get("lineup", ()) if state["dropped"].isdisjoint(dossier.urls)]


def ready(state: EditionState) -> list[tuple[Dossier, Story]]:
    drafts = [(dossier, state["drafts"].get(key_of(dossier))) for dossier in running(state)]
    return [(dossier, draft.story) for dossier, draft in drafts if draft and draft.story]
