"""The local layer: fetches an entailment model, keeps it loaded, and turns its scores into verdicts."""

import io
import logging
import threading
from concurrent.futures import Future
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from newsroom.background import in_background
from newsroom.budget import Budget
from newsroom.errors import ModelError, UsageError
from newsroom.events import Emit, Event, ignore
from newsroom.language.identify import language_of
from newsroom.language.words import terms
from newsroom.records import Passage, Sentence
from newsroom.settings import Settings
from newsroom.text import shorten

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
PREMISE_CHARACTERS = 900
PASS_MARK = -2.5
"""In log-odds, from benchmarks/fit_local.py, for evidence that was searched for and may be incomplete."""
CITED_PASS_MARK = 0.0
"""A writer who chose the passages gets no benefit of the doubt."""

_PACKAGES = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")


class Scorer(Protocol):
    def log_odds(self, premise: str, claim: str) -> float: ...


_loaded: dict[str, Future[Scorer]] = {}
_loading = threading.Lock()


class LocalModel:
    def __init__(self, settings: Settings, emit: Emit, budget: Budget) -> None:
        self._name = settings.get("NEWSROOM_LOCAL_MODEL", DEFAULT_MODEL)
        self._emit = emit
        self._budget = budget

    def require(self) -> None:
        """Fails at once on whatever can be known without the network."""
        if not _is_installed():
            raise UsageError(
                "The local check needs the local extra.",
                hint='In the newsroom folder, run: uv sync --extra local (or pip install ".[local]")',
            )
        folder = Path(self._name).expanduser()
        is_a_path = folder.is_dir() or self._name.startswith(("/", ".", "~")) or "\\" in self._name
        if is_a_path and (missing := [name for name in FILES if not (folder / name).is_file()]):
            raise UsageError(
                f"NEWSROOM_LOCAL_MODEL names {self._name}, which has no {missing[0]}.",
                hint=f"The folder must hold {', '.join(FILES)}.",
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
        """The default model knows only English. One that the user chose is taken to know their language."""
        texts = (sentence.text, premise(sentence))
        return self._name != DEFAULT_MODEL or all(language_of(text) in ("en", "") for text in texts)

    def supports(self, sentence: Sentence, *, cited: bool) -> bool:
        self._budget.check()
        return self.score(sentence) > (CITED_PASS_MARK if cited else PASS_MARK)

    def score(self, sentence: Sentence) -> float:
        return self.load().log_odds(premise(sentence), sentence.text)


def premise(sentence: Sentence) -> str:
    """The cited passages in order, less those that add least, when they are too long to read quickly."""
    own = set(terms(sentence.text))
    shared = {passage: own.intersection(terms(passage.text)) for passage in sentence.citations}

    def worth(passage: Passage) -> tuple[int, int]:
        others = (found for other, found in shared.items() if other != passage)
        return len(shared[passage].difference(*others)), len(shared[passage])

    while len(shared) > 1 and sum(len(passage.text) for passage in shared) > PREMISE_CHARACTERS:
        del shared[min(shared, key=worth)]
    return " ".join(_attributed(passage, sentence.text) for passage in shared)


def _attributed(passage: Passage, claim: str) -> str:
    """A sentence may credit the outlet, which the passage itself never names."""
    source = passage.source
    named = [name for name in (source.credit, source.outlet) if name and name.lower() in claim.lower()]
    # A headline has no full stop to keep it apart from the next passage.
    text = f"{passage.text}." if passage.text[-1:].isalnum() else passage.text
    return f"{' and '.join(named)} reported: {text}" if named else text


def _is_installed() -> bool:
    return all(map(find_spec, _PACKAGES))


def _on_disk(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        paths = [try_to_load_from_cache(name, file) for file in FILES]
    except ValueError:
        return None
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _open(name: str, emit: Emit) -> Scorer:
    folder = _on_disk(name) or _download(name, emit)
    from newsroom.checking.deberta import Deberta

    try:
        return Deberta(folder)
    # Four libraries read these files, and their errors share no other base.
    except Exception as error:
        raise ModelError(
            f"Cannot load the local model {name}: {shorten(str(error), 160).rstrip('.')}.",
            hint=f"It must be a DeBERTa-v3 entailment model. If its files are damaged, delete {folder}.",
        ) from error


def _download(name: str, emit: Emit) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    text = f"Downloading the local model, {name}" + (" (370 MB, once)" if name == DEFAULT_MODEL else "")
    emit(Event("download", "checker", text))
    try:
        # Only the weights take long enough to report on.
        for file in FILES:
            bar = _progress_bar(emit if file == FILES[-1] else ignore, text)
            path = hf_hub_download(name, file, tqdm_class=bar)
    except Exception as error:
        raise ModelError(
            f"Cannot download the local model {name}: {shorten(str(error), 160).rstrip('.')}.",
            hint="Check the network, name its folder in NEWSROOM_LOCAL_MODEL, or use --checker rules.",
        ) from error
    emit(Event("download", "checker", "Downloaded the local model", progress=1.0))
    return Path(path).parent


def _progress_bar(emit: Emit, text: str) -> Any:
    """The kind of bar that the hub's client wants, which prints nothing and emits each whole percent."""
    from tqdm import tqdm  # type: ignore[import-untyped,unused-ignore]

    class Progress(tqdm):  # type: ignore[misc,type-arg,unused-ignore]
        def __init__(self, **options: Any) -> None:
            self._percent = 0
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self._percent < (percent := int(100 * self.n / self.total)) < 100:
                self._percent = percent
                emit(Event("download", "checker", text, progress=percent / 100))

    return Progress
