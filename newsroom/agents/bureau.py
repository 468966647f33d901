"""The context of a run: everything that agents use and that must stay out of checkpoints."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from newsroom.agents.research import Research
from newsroom.events import Emit, Event, Kind
from newsroom.evidence.checker import Checker
from newsroom.gather.gatherer import Gatherer
from newsroom.limits import Allowance
from newsroom.models.staff import Staff
from newsroom.orders import Order
from newsroom.settings import Settings


@dataclass(frozen=True)
class Bureau:
    run_id: str
    order: Order
    now: datetime
    settings: Settings
    allowance: Allowance
    emit: Emit
    gatherer: Gatherer
    research: Research
    staff: Staff
    checker: Checker
    house_style: str
    missing_labels: Callable[[str], Mapping[str, str]]
    """The fixed labels, in English, that a language has no translation of."""

    def say(self, kind: Kind, agent: str, text: str) -> None:
        self.emit(Event(kind, agent, text))

    def voice(self, style: str) -> str:
        return self.house_style or self.staff.prompts.render(f"style_{style}")
