"""The local layer: an entailment model on the CPU."""

from newsroom.errors import UsageError
from newsroom.events import Emit
from newsroom.limits import Allowance
from newsroom.records import Sentence
from newsroom.settings import Settings


class LocalModel:
    def __init__(self, settings: Settings, emit: Emit, allowance: Allowance) -> None:
        self._settings = settings

    def require(self) -> None:
        raise UsageError("The local check is not available yet.")

    def load(self) -> None:
        self.require()

    def load_if_present(self) -> bool:
        return False

    def supports(self, sentence: Sentence) -> bool:
        raise UsageError("The local check is not available yet.")
