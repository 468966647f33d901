"""The local layer: keeps an entailment model loaded, and turns its scores into verdicts."""

import atexit
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from newsroom.background import in_background, side_by_side, usable_cores
from newsroom.budget import Budget
from newsroom.checking import model_files
from newsroom.checking.controls import twins_of
from newsroom.checking.premises import premise
from newsroom.checking.tables import as_a_phrase, cells_in
from newsroom.errors import ModelError, UsageError
from newsroom.events import Emit
from newsroom.extras import missing_extra
from newsroom.language.identify import language_of
from newsroom.language.words import word_count
from newsroom.records import Sentence
from newsroom.settings import Settings
from newsroom.text import shorten

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
PASS_MARK = -2.0
"""In log-odds, from benchmarks/fit_local.py, for evidence that was searched for and may be incomplete."""
CITED_PASS_MARK = 0.0
"""A writer who chose the passages gets no benefit of the doubt."""
FEW_WORDS = 5
SENTENCES_AT_ONCE = min(usable_cores(), 8)

_PACKAGES = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")
_NEEDS = "NEWSROOM_LOCAL_MODEL must name an ONNX entailment classifier, with config.json and tokenizer.json."


class Scorer(Protocol):
    def log_odds(self, premise: str, claim: str) -> float: ...


_loaded: dict[str, Future[Scorer]] = {}
_loading = threading.Lock()
_cores = threading.Semaphore(SENTENCES_AT_ONCE)


class LocalModel:
    def __init__(self, settings: Settings, emit: Emit, budget: Budget) -> None:
        self._name = settings.get("NEWSROOM_LOCAL_MODEL", DEFAULT_MODEL)
        self._emit = emit
        self._budget = budget

    def require(self) -> None:
        """Fails at once on whatever can be known without the network."""
        if not _is_installed():
            raise missing_extra("local", "The local check")
        folder = Path(self._name).expanduser()
        is_a_path = folder.is_dir() or self._name.startswith(("/", ".", "~")) or "\\" in self._name
        missing = [
            name for name in (model_files.CONFIG, model_files.TOKENIZER) if not (folder / name).is_file()
        ]
        if is_a_path and missing:
            raise UsageError(
                f"NEWSROOM_LOCAL_MODEL names {self._name}, which has no {missing[0]}.", hint=_NEEDS
            )

    def load(self) -> Scorer:
        """Once in a process. A failure is not kept, so a later run can try again."""
        with _loading:
            future = _loaded.get(self._name)
            if future is None or (future.done() and future.exception()):
                future = _loaded[self._name] = in_background(lambda: _open(self._name, self._emit))
        return self._budget.wait(future)

    def load_if_installed(self) -> bool:
        if present := self._name in _loaded or _is_installed():
            self.load()
        return present

    def reads(self, sentence: Sentence) -> bool:
        """Says whether the model knows the language. The default knows English; any other is trusted to."""
        # A table's row or a few words are too little to tell a language by.
        texts = [" ".join(passage.text for passage in sentence.citations if not cells_in(passage.text))]
        if not sentence.text.isascii() or (
            word_count(sentence.text) > FEW_WORDS and not cells_in(sentence.text)
        ):
            texts.append(sentence.text)
        return self._name != DEFAULT_MODEL or all(language_of(text) in ("en", "") for text in texts)

    def verdicts(self, sentences: Sequence[Sentence], *, cited: bool) -> list[bool]:
        """Whether each is supported."""
        return side_by_side(
            lambda one: self._supports(one, cited=cited), sentences, at_once=SENTENCES_AT_ONCE
        )

    def _supports(self, sentence: Sentence, *, cited: bool) -> bool:
        self._budget.check()
        if self.score(sentence, cited) <= (CITED_PASS_MARK if cited else PASS_MARK):
            return False
        # The model overlooks about one invented name in eight, and then it overlooks the twin's too.
        return all(self.score(twin, cited) <= PASS_MARK for twin in twins_of(sentence))

    def score(self, sentence: Sentence, cited: bool) -> float:
        scorer, evidence = self.load(), premise(sentence, cited=cited)
        with _cores:
            return scorer.log_odds(evidence, as_a_phrase(sentence.text))


@atexit.register
def _let_scoring_end() -> None:
    """ONNX Runtime aborts the process if Python exits, as after Ctrl-C, while a thread is inside it."""
    for _ in range(SENTENCES_AT_ONCE):
        _cores.acquire()


def _is_installed() -> bool:
    return all(map(find_spec, _PACKAGES))


def _open(name: str, emit: Emit) -> Scorer:
    folder = model_files.on_disk(name) or _download(name, emit)
    from newsroom.checking.classifier import Classifier
    from newsroom.checking.deberta import Deberta

    try:
        weights = model_files.weights_in(folder)
        if weights != model_files.SAFETENSORS:
            return Classifier(folder, weights)
        return Deberta(folder, narrows=name == DEFAULT_MODEL)
    # Four libraries read these files, and their errors share no other base.
    except Exception as error:
        raise ModelError(
            f"Cannot load the local model {name}: {_brief(error)}.",
            hint=f"{_NEEDS} If its files are damaged, replace {folder}.",
        ) from error


def _download(name: str, emit: Emit) -> Path:
    text = f"Downloading the local model, {name}" + (" (370 MB, once)" if name == DEFAULT_MODEL else "")
    try:
        return model_files.download(name, emit, text)
    except Exception as error:
        # The hub's own errors are of other types.
        if type(error) is ValueError:
            raise ModelError(f"Cannot use the local model {name}: {_brief(error)}.", hint=_NEEDS) from error
        raise ModelError(
            f"Cannot download the local model {name}: {_brief(error)}.",
            hint="Check the network, name its folder in NEWSROOM_LOCAL_MODEL, or use --checker rules.",
        ) from error


def _brief(error: Exception) -> str:
    return shorten(str(error), 160).rstrip(".")
