"""What a workflow hands back."""

from dataclasses import dataclass

from newsroom.records import Dossier, Edition, Story


@dataclass(frozen=True)
class Outcome:
    edition: Edition
    told: tuple[tuple[Dossier, Story], ...] = ()
    """Each story in its sources' language, with what it was written from."""
    passed_over: tuple[Dossier, ...] = ()
    """Stories that there was no room for."""
