"""Runs any ready ONNX classifier of text pairs that has a label for entailment."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, Truncation

from newsroom.checking.model_files import entailment_label, read_config

MAX_TOKENS = 512


class Classifier:
    def __init__(self, folder: Path, graph: str) -> None:
        config = read_config(folder)
        self._entailment = entailment_label(config)
        self._tokenizer = PairTokenizer(folder, config.get("max_position_embeddings", MAX_TOKENS))
        self._session = open_session(str(folder / graph))
        self._inputs = {
            one.name: np.int32 if "int32" in one.type else np.int64 for one in self._session.get_inputs()
        }
        # A graph that is no classifier must fail now, not in the middle of a check.
        self.log_odds("It rained.", "It was wet.")

    def log_odds(self, premise: str, claim: str) -> float:
        """That the premise entails the claim."""
        pair = self._tokenizer.encode(premise, claim)
        given = {
            "input_ids": pair.ids,
            "attention_mask": pair.attention_mask,
            "token_type_ids": pair.type_ids,
        }
        if unknown := self._inputs.keys() - given.keys():
            raise ValueError(f"it wants the input {min(unknown)}, so it is no classifier of text pairs")
        feed = {name: np.array([given[name]], kind) for name, kind in self._inputs.items()}
        logits = self._session.run(None, feed)[0][0]
        if logits.ndim != 1 or len(logits) <= self._entailment:
            raise ValueError("it does not give a score for each label")
        return log_odds_of(logits, self._entailment)


class PairTokenizer:
    def __init__(self, folder: Path, most_tokens: int = MAX_TOKENS) -> None:
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(min(most_tokens, MAX_TOKENS))
        self._tokenizer = tokenizer.compile()

    def encode(self, premise: str, claim: str) -> Encoding:
        """A "[SEP]" in either text is only text."""
        return self._tokenizer.encode((premise, claim), encode_special_tokens=True)


def open_session(graph: str | bytes, threads: int = 0) -> Any:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def log_odds_of(logits: NDArray[Any], label: int) -> float:
    others = np.delete(logits, label)
    return float(logits[label] - (np.logaddexp.reduce(others) if len(others) else 0))
