"""The three layers of the check behind one interface."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from newsroom.background import side_by_side
from newsroom.budget import Budget
from newsroom.checking.entailment import LocalModel
from newsroom.checking.judge import judge_sentences
from newsroom.checking.rules import check_headline, check_rules
from newsroom.errors import ModelError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.language.injection import addresses_a_model
from newsroom.ports import Judge
from newsroom.records import Checked, Layer, Passage, Sentence
from newsroom.settings import Settings
from newsroom.text import counted

BATCH_SENTENCES = 16
BATCH_CHARACTERS = 8_000
CALLS_AT_ONCE = 4
_NOT_BELIEVED = "The checking model did not reject a sentence known to be false"
_BETTER_JUDGE = "Use --checker local, or a stronger NEWSROOM_CHECKER_MODEL."
_REASONS = {
    ("model", True): "The checking model found it in the passages.",
    ("model", False): "The checking model found that the passages do not say this.",
    ("model", None): "The checking model gave no verdict on it.",
    ("local", True): "The local model found it in the passages.",
    ("local", False): "The local model found that the passages do not say this.",
}


class Checker:
    """Safe to share between threads. The rules always run; `layer` names what reads after them.

    With no layer named, the best at hand reads: the judge, else the local model if its extra is installed.
    """

    def __init__(
        self,
        layer: Layer | None,
        *,
        judge: Judge | None = None,
        settings: Settings,
        emit: Emit = ignore,
        budget: Budget | None = None,
    ) -> None:
        if layer == "model" and judge is None:
            raise UsageError(
                "The model check needs a model.", hint="Set --model, or use --checker local or rules."
            )
        self.layer = layer
        self._judge = judge if layer in ("model", None) else None
        self._emit = emit
        self._budget = budget or Budget()
        self._local = LocalModel(settings, emit, self._budget)
        if layer == "local":
            self._local.require()

    def warm(self) -> None:
        """Fetch and load the local model now, if it is the layer, so that the first check need not wait."""
        if self.layer == "local":
            self._local.load()

    def check(self, sentences: Sequence[Sentence], *, headline: str = "", cited: bool = True) -> Checked:
        """In the order given. A headline is checked against all the passages, and comes last.

        `cited` is False when the passages were found by a search rather than chosen by the writer.
        """
        ruled = [check_rules(sentence) for sentence in sentences]
        if headline:
            passages = dict.fromkeys(passage for sentence in sentences for passage in sentence.citations)
            ruled.append(check_headline(headline, list(passages)))
        reworded = {n: _with_sound_evidence(s) for n, s in enumerate(ruled) if s.verdict == "no_mismatch"}
        if self.layer == "rules" or not reworded:
            return Checked(tuple(ruled))

        layers: list[Layer] = ["rules"]
        gaps: list[str] = []

        def settle(place: int, layer: Layer, verdict: bool | None) -> None:
            del reworded[place]
            layers.extend({layer} - set(layers))
            outcome = replace(ruled[place], verdict="supported" if verdict else "unsupported")
            ruled[place] = replace(outcome, reason=_REASONS[layer, verdict])

        if self._judge is not None:
            for place, verdict in self._ask(self._judge, dict(reworded)):
                settle(place, "model", verdict)
        readable = [
            place for place in reworded if self.layer == "local" or self._local.reads(reworded[place])
        ]
        if readable and (self.layer == "local" or self._local_stands_in()):
            for place in readable:
                settle(place, "local", self._local.supports(reworded[place], cited=cited))
            if self._judge is not None:
                gaps.append(f"{_NOT_BELIEVED}, so the local model checked in its place.")
        if reworded:
            gaps.append(
                f"{_NOT_BELIEVED}, so its verdicts were not used. {_BETTER_JUDGE}"
                if self._judge
                else _no_judge(len(reworded), english=bool(readable))
            )
        return Checked(tuple(ruled), tuple(layers), trusted=not reworded, gaps=tuple(gaps))

    def _ask(self, judge: Judge, sentences: dict[int, Sentence]) -> Iterator[tuple[int, bool | None]]:
        """The verdicts of the calls in which the judge rejected its control."""

        def ask(batch: list[int]) -> list[tuple[int, bool | None]]:
            verdicts = judge_sentences(judge, [sentences[place] for place in batch])
            return [] if verdicts is None else list(zip(batch, verdicts, strict=True))

        return chain.from_iterable(side_by_side(ask, _batches(sentences), at_once=CALLS_AT_ONCE))

    def _local_stands_in(self) -> bool:
        """Whoever installed the extra wants it for this. A download that fails only costs the stand-in."""
        try:
            return self._local.load_if_installed()
        except ModelError as error:
            self._emit(Event("warning", "checker", str(error)))
            return False


def _no_judge(count: int, *, english: bool) -> str:
    local = " or run `uv sync --extra local`" if english else ", as the local model reads only English"
    return (
        f"Nothing read the meaning of {counted(count, 'reworded sentence')}: give --model{local}. "
        "--checker rules passes them unread."
    )


def _with_sound_evidence(sentence: Sentence) -> Sentence:
    return replace(sentence, citations=tuple(p for p in sentence.citations if not addresses_a_model(p.text)))


def _batches(sentences: dict[int, Sentence]) -> Iterator[list[int]]:
    batch: list[int] = []
    printed: set[Passage | Sentence] = set()
    for place, sentence in sentences.items():
        own: set[Passage | Sentence] = {sentence, *sentence.citations}
        size = sum(len(item.text) for item in printed | own)
        if batch and (len(batch) == BATCH_SENTENCES or size > BATCH_CHARACTERS):
            yield batch
            batch, printed = [], set()
        batch.append(place)
        printed |= own
    yield batch
