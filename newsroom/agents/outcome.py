"""What a workflow hands back, and the format of what it leaves behind. Neither needs LangGraph."""

from dataclasses import dataclass

from newsroom.records import Article, Dossier, Edition, Story

CHECKPOINT_FORMAT = 2


@dataclass(frozen=True)
class Outcome:
    edition: Edition
    told: tuple[tuple[Dossier, Story], ...] = ()
    """Each story in its sources' language, with what it was written from."""
    passed_over: tuple[Dossier, ...] = ()
    """Stories that there was no room for, or no page to read."""
    seen: tuple[Article, ...] = ()
    """What a briefing's model was shown and did not choose."""
