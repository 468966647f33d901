"""Finds the local model's files, in a folder, in the Hugging Face cache or on the hub.

A model that cannot serve raises `ValueError`, with the reason.
"""

import io
import json
import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

from newsroom.events import Emit, Event, ignore

CONFIG, TOKENIZER, SAFETENSORS = "config.json", "tokenizer.json", "model.safetensors"
_ENTAILMENT = ("entailment", "entailed", "entails", "supported", "supports", "consistent")
_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "position_biased_input": False,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
}


def read_config(folder: Path) -> dict[str, Any]:
    config = json.loads((folder / CONFIG).read_text(encoding="utf-8-sig"))
    if not isinstance(config, dict):
        raise ValueError(f"its {CONFIG} is not a model's")
    return config


def entailment_label(config: dict[str, Any]) -> int:
    labels = {str(label).lower(): int(place) for place, label in (config.get("id2label") or {}).items()}
    if known := [labels[label] for label in _ENTAILMENT if label in labels]:
        return known[0]
    found = f"only {', '.join(labels)}" if labels else "nor any other"
    raise ValueError(f"id2label in its {CONFIG} has no label called entailment or supported, {found}")


def weights_among(files: Collection[str], config: dict[str, Any]) -> str:
    """The file to run. DeBERTa-v3's own weights come first, as `deberta.py` makes a fast graph of them."""
    is_deberta = all(config.get(name) == value for name, value in _DEBERTA_V3.items())
    if is_deberta and not config.get("conv_kernel_size") and SAFETENSORS in files:
        return SAFETENSORS
    # The plain export has the shortest name: the others are cut down for one kind of processor.
    if graphs := sorted((len(Path(file).name), file) for file in files if file.endswith(".onnx")):
        return graphs[0][1]
    raise ValueError(f"it has no .onnx file, and is not a DeBERTa-v3 model with {SAFETENSORS}")


def weights_in(folder: Path) -> str:
    config = read_config(folder)
    entailment_label(config)
    paths = (*folder.glob("*"), *folder.glob("*/*.onnx"))
    return weights_among([path.relative_to(folder).as_posix() for path in paths], config)


def on_disk(name: str) -> Path | None:
    """The folder that `name` is, or that holds a finished download of it."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        if not isinstance(tokenizer := try_to_load_from_cache(name, TOKENIZER), str):
            return None
        weights_in(Path(tokenizer).parent)
    except (ValueError, OSError):
        return None
    return Path(tokenizer).parent


def download(name: str, emit: Emit, text: str) -> Path:
    """Only the files that will run, and no weights before the config shows that they can."""
    from huggingface_hub import hf_hub_download, list_repo_files

    def fetch(file: str, report: Emit = ignore) -> Path:
        return Path(hf_hub_download(name, file, tqdm_class=_progress_bar(report, text)))

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    emit(Event("download", "checker", text))
    folder = fetch(CONFIG).parent
    config = read_config(folder)
    entailment_label(config)
    files = list_repo_files(name)
    weights = weights_among(files, config)
    if TOKENIZER not in files:
        raise ValueError(f"it has no {TOKENIZER}")
    fetch(TOKENIZER)
    # A large graph keeps its numbers beside it. It comes last, so that to have it is to have everything.
    for file in (f"{weights}_data", f"{weights}.data", weights):
        if file in files:
            fetch(file, emit)
    emit(Event("download", "checker", "Downloaded the local model", progress=1.0))
    return folder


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
