"""The three layers of the check behind one interface."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from newsroom.background import side_by_side
from newsroom.budget import Budget
from newsroom.checking.entailment import LocalModel
from newsroom.checking.judge import Answers, judge_sentences
from newsroom.checking.rules import check_headline, check_rules
from newsroom.checking.translations import judge_translations
from newsroom.errors import CallError, ModelError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.language.injection import addresses_a_model
from newsroom.ports import Judge
from newsroom.records import Checked, Layer, Sentence, Verdict
from newsroom.settings import Settings
from newsroom.text import counted

T = TypeVar("T")

BATCH_SENTENCES = 16
BATCH_CHARACTERS = 9_000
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
_TRANSLATION_REASONS = {
    True: "The checking model found that it means what its original does.",
    False: "The checking model found that it does not mean what its original does.",
    None: _REASONS["model", None],
}
_UNREAD_TRANSLATION = "It is a translation, and no model compared it with its original."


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
        self._fooled = False
        self._emit = emit
        self._budget = budget or Budget()
        self._local = LocalModel(settings, emit, self._budget)
        if layer == "local":
            self._local.require()

    def warm(self) -> None:
        """Fetch and load the local model now, if it is the layer, so that the first check need not wait."""
        if self.layer == "local":
            self._local.load()

    def unless_stopped(self, items: Iterable[T]) -> Iterator[T]:
        """For long work that waits on nothing, and so would not notice that the run was stopped."""
        for item in items:
            if self._budget.stopped:
                self._budget.check()
            yield item

    def check(
        self,
        sentences: Sequence[Sentence],
        *,
        headline: str = "",
        passed: Sequence[Sentence] = (),
        cited: bool = True,
    ) -> Checked:
        """In the order given. A headline comes last, and may rest on their passages or on those of `passed`.

        `cited` is False when the passages were found by a search rather than chosen by the writer.
        """
        return self.read(self.by_rules(sentences, headline=headline, passed=passed), cited=cited)

    def by_rules(
        self, sentences: Sequence[Sentence], *, headline: str = "", passed: Sequence[Sentence] = ()
    ) -> list[Sentence]:
        ruled = [check_rules(sentence) for sentence in self.unless_stopped(sentences)]
        if headline:
            passages = dict.fromkeys(passage for one in (*passed, *sentences) for passage in one.citations)
            ruled.append(check_headline(headline, list(passages)))
        return ruled

    def read(self, by_rules: Sequence[Sentence], *, cited: bool = True) -> Checked:
        """The layers after the rules, for what those left open."""
        ruled = list(by_rules)
        reworded = {n: _with_sound_evidence(s) for n, s in enumerate(ruled) if s.verdict == "no_mismatch"}
        if self.layer == "rules" or not reworded:
            return Checked(tuple(_unjudged(sentence, cited=cited) for sentence in ruled))

        layers: list[Layer] = ["rules"]
        gaps: list[str] = []

        def settle(place: int, layer: Layer, verdict: bool | None) -> None:
            del reworded[place]
            layers.extend({layer} - set(layers))
            sentence, reason = ruled[place], _REASONS[layer, verdict]
            # A doubt tells the writer what to mend, which a bare "no" does not.
            if verdict is False and sentence.doubts:
                reason = sentence.doubts[0].reason
            outcome: Verdict = "supported" if verdict else "unsupported"
            ruled[place] = replace(sentence, verdict=outcome, reason=reason, doubts=())

        refusals: list[str] = []
        if self._judge is not None:
            for place, verdict in self._ask(self._judge, dict(reworded), refusals, in_draft=not cited):
                settle(place, "model", verdict)
        refusal = next(iter(refusals), "")
        fault = _not_checked(refusal) if refusal else _NOT_BELIEVED
        readable = [
            place for place in reworded if self.layer == "local" or self._local.reads(reworded[place])
        ]
        if readable and (self.layer == "local" or self._local_stands_in()):
            verdicts = self._local.verdicts([reworded[place] for place in readable], cited=cited)
            for place, verdict in zip(readable, verdicts, strict=True):
                settle(place, "local", verdict)
            if self._judge is not None:
                gaps.append(f"{fault}, so the local model checked in its place.")
        if reworded and refusal:
            gaps.append(f"{fault}. Use --checker local, or another NEWSROOM_CHECKER_MODEL.")
        elif reworded:
            gaps.append(
                f"{_NOT_BELIEVED}, so its verdicts were not used. {_BETTER_JUDGE}"
                if self._judge
                else _no_judge(len(reworded), english=bool(readable))
            )
        settled = tuple(_unjudged(sentence, cited=cited) for sentence in ruled)
        return Checked(settled, tuple(layers), trusted=not reworded, gaps=tuple(gaps), refusal=refusal)

    def check_translations(self, pairs: Sequence[tuple[str, str]], language: str) -> list[Sentence]:
        """Each pair's translation with its verdict, in one call. Only a model reads two languages."""
        if self._judge is None or not pairs:
            return [Sentence(translated, reason=_UNREAD_TRANSLATION) for _, translated in pairs]
        try:
            answers = judge_translations(self._judge, pairs, language)
        except CallError as error:
            reason = f"{_not_checked(error.reason)}."
            return [Sentence(text, verdict="unsupported", reason=reason) for _, text in pairs]
        if not answers.believed:
            return [Sentence(text, verdict="unsupported", reason=f"{_NOT_BELIEVED}.") for _, text in pairs]
        return [
            Sentence(text, (), "supported" if verdict else "unsupported", _TRANSLATION_REASONS[verdict])
            for (_, text), verdict in zip(pairs, answers.verdicts, strict=True)
        ]

    def _ask(
        self, judge: Judge, sentences: dict[int, Sentence], refusals: list[str], *, in_draft: bool
    ) -> Iterator[tuple[int, bool | None]]:
        """Yields the verdicts of the calls in which the judge rejected its controls.

        The reason for each call that is given up goes into `refusals`.
        """

        def ask(batch: list[int]) -> tuple[list[int], Answers]:
            try:
                return batch, judge_sentences(judge, [sentences[place] for place in batch], in_draft=in_draft)
            except CallError as error:
                refusals.append(error.reason)
                return batch, Answers([], believed=False, fooled=False)

        calls = list(side_by_side(ask, _batches(sentences), at_once=CALLS_AT_ONCE))
        if any(answers.fooled for _, answers in calls):
            self._fooled = True
        for batch, answers in calls:
            for place, verdict in zip(batch, answers.verdicts, strict=True) if answers.believed else ():
                # A judge that has been fooled once gets its controls right by luck, and clears no doubt.
                yield place, False if self._fooled and sentences[place].doubts else verdict

    def _local_stands_in(self) -> bool:
        """Whoever installed the extra wants it for this. A download that fails only costs the stand-in."""
        try:
            return self._local.load_if_installed()
        except ModelError as error:
            self._emit(Event("warning", "checker", str(error)))
            return False


def _not_checked(reason: str) -> str:
    return f"The checking model gave no verdicts because {reason}"


def _unjudged(sentence: Sentence, *, cited: bool) -> Sentence:
    """With no judge to clear them, doubts cut a writer's sentence. In a draft, only a conflict fails one."""
    if not sentence.doubts:
        return sentence
    if standing := [doubt for doubt in sentence.doubts if cited or doubt.kind == "conflict"]:
        return replace(sentence, verdict="unsupported", reason=standing[0].reason, doubts=())
    return replace(sentence, reason=sentence.doubts[0].reason)


def _no_judge(count: int, *, english: bool) -> str:
    local = " or --checker local" if english else ", as the local model reads only English"
    return (
        f"Nothing read the meaning of {counted(count, 'reworded sentence')}: give --model{local}. "
        "--checker rules passes them unread."
    )


def _with_sound_evidence(sentence: Sentence) -> Sentence:
    return replace(sentence, citations=tuple(p for p in sentence.citations if not addresses_a_model(p.text)))


def _batches(sentences: dict[int, Sentence]) -> Iterator[list[int]]:
    batch: list[int] = []
    printed: set[str] = set()
    for place, sentence in sentences.items():
        own = {sentence.text, *(line for p in sentence.citations for line in (p.text, *p.context))}
        size = sum(map(len, printed | own))
        if batch and (len(batch) == BATCH_SENTENCES or size > BATCH_CHARACTERS):
            yield batch
            batch, printed = [], set()
        batch.append(place)
        printed |= own
    yield batch
