"""The context of a run: everything that agents use and that must stay out of checkpoints."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.events import Emit, Event, Kind
from newsroom.gather.gatherer import Gatherer
from newsroom.models.roles import Models
from newsroom.options import Order
from newsroom.research.service import Research
from newsroom.settings import Settings


@dataclass(frozen=True)
class RunContext:
    run_id: str
    order: Order
    now: datetime
    settings: Settings
    budget: Budget
    emit: Emit
    gatherer: Gatherer
    research: Research
    models: Models
    checker: Checker
    house_style: str
    missing_labels: Callable[[str], Mapping[str, str]]
    """The fixed labels, in English, that a language has no translation of."""

    def say(self, kind: Kind, agent: str, text: str) -> None:
        self.emit(Event(kind, agent, text))

    def voice(self, style: str) -> str:
        return self.house_style or self.models.prompts.render(f"style_{style}")
