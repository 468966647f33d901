"""What the supervisor and the workers share: records, never transcripts."""

from dataclasses import dataclass
from hashlib import sha256
from operator import or_
from typing import Annotated, Literal, TypedDict

from newsroom.records import Ad, Dossier, Edition, Story, Usage
from newsroom.research.assignment import Assignment
from newsroom.research.service import Findings, urls_of
from newsroom.writing.proofreading import Copy


@dataclass(frozen=True)
class Draft:
    """One story's progress. With `copy` it awaits the check, with `failure` excerpts; `done` ends both."""

    copy: Copy | None = None
    failure: str = ""
    story: Story | None = None
    done: bool = False


@dataclass(frozen=True)
class Review:
    move: Literal["publish", "editor", "correspondent"] = "publish"
    note: str = ""
    stories: tuple[str, ...] = ()
    """The keys of those that go back to the editor."""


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


class EditionState(TypedDict, total=False):
    assignment: Assignment
    findings: Findings
    lineup: tuple[Dossier, ...]
    set_aside: frozenset[str]
    """Addresses that the correspondent found off topic."""
    dropped: Annotated[frozenset[str], or_]
    """Addresses of stories that the supervisor or the user dropped."""
    drafts: Annotated[dict[str, Draft], or_]
    ads: tuple[Ad, ...]
    review: Review | None
    """Waiting to be acted on."""
    returned_to: tuple[str, ...]
    shortfalls: Annotated[frozenset[str], or_]
    edition: Edition | None
    translated: bool
    approved: bool
    usage: Usage


def key_of(dossier: Dossier) -> str:
    """A story that gains a source is a new story to write."""
    return sha256("\n".join(sorted(urls_of(dossier))).encode()).hexdigest()[:16]


def running(state: EditionState) -> list[Dossier]:
    return [dossier for dossier in state.get("lineup", ()) if state["dropped"].isdisjoint(urls_of(dossier))]


def ready(state: EditionState) -> list[tuple[Dossier, Story]]:
    drafts = [(dossier, state["drafts"].get(key_of(dossier))) for dossier in running(state)]
    return [(dossier, draft.story) for dossier, draft in drafts if draft and draft.story]
