"""What writing needs of a run."""

from dataclasses import dataclass
from datetime import datetime

from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.events import Emit, Event, Kind
from newsroom.models.client import Model
from newsroom.models.roles import Models
from newsroom.options import STYLES
from newsroom.text import spelt_out


@dataclass(frozen=True)
class WritingContext:
    run_id: str
    now: datetime
    budget: Budget
    emit: Emit
    models: Models
    checker: Checker
    house_style: str

    @property
    def today(self) -> str:
        return spelt_out(self.now.astimezone().date())

    def capable(self, role: str) -> Model | None:
        """Returns the role's model if it has the room to read a whole search or a whole edition."""
        model = self.models.model(role)
        return model if model and model.is_roomy else None

    def say(self, kind: Kind, agent: str, text: str) -> None:
        self.emit(Event(kind, agent, text))

    def voice(self, style: str) -> str:
        """The style, described for a model."""
        return self.house_style or self.models.prompts.render(f"style_{style if style in STYLES else 'wire'}")
