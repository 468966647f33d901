"""Runs a DeBERTa-v3 entailment model on ONNX Runtime, straight from its published weights.

The usual way needs PyTorch, which is gigabytes. This lays the same network out as an ONNX graph with
integer weights, which also makes it faster on a CPU.
"""

import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

Array: TypeAlias = NDArray[Any]

MAX_TOKENS = 512
# Seven bits, since eight can overflow on processors without VNNI.
WEIGHT_STEPS = 63
_LAYOUT = {
    "model_type": "deberta-v2",
    "position_biased_input": False,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
}


class Deberta:
    """Raises `ValueError` for a model of another kind."""

    def __init__(self, folder: Path, *, threads: int = 0) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8-sig"))
        if any(config.get(name) != value for name, value in _LAYOUT.items()) or config.get(
            "conv_kernel_size"
        ):
            raise ValueError("it is not a DeBERTa-v3 model")
        labels = {label.lower(): int(place) for place, label in config.get("id2label", {}).items()}
        if "entailment" not in labels:
            raise ValueError("it has no label called entailment")
        self._entailment = labels["entailment"]
        self._buckets: int = config["position_buckets"]
        self._heads: int = config["num_attention_heads"]
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        weights: Any = safe_open(folder / "model.safetensors", "np")
        # Read row by row: the table is half of the model, and a sentence needs a sliver of it.
        self._embeddings = weights.get_slice("deberta.embeddings.word_embeddings.weight")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        graph = _Graph(weights, config).serialised()
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def log_odds(self, premise: str, claim: str) -> float:
        """That the premise entails the claim."""
        ids = self._tokenizer.encode((premise, claim), encode_special_tokens=True).ids
        distances = _bucketed(np.subtract.outer(np.arange(len(ids)), np.arange(len(ids))), self._buckets)
        lowest = distances.min()
        feed = {
            "tokens": np.concatenate([self._embeddings[n : n + 1] for n in ids]).astype(np.float32),
            "window": np.array([lowest, distances.max() + 1]),
            "distances": np.tile(distances - lowest, (self._heads, 1, 1)),
            "distances_back": np.tile(distances.T - lowest, (self._heads, 1, 1)),
        }
        logits = self._session.run(None, feed)[0][0]
        return float(logits[self._entailment] - np.logaddexp.reduce(np.delete(logits, self._entailment)))


def _bucketed(distances: Array, buckets: int) -> Array:
    """Rows of the table of relative positions: one each for near tokens, shared for far ones."""
    near = buckets // 2
    far = np.log(np.maximum(np.abs(distances), near) / near) / np.log((MAX_TOKENS - 1) / near)
    signed = np.where(
        np.abs(distances) <= near, distances, (np.ceil(far * (near - 1)) + near) * np.sign(distances)
    )
    return np.clip(signed.astype(np.int64) + buckets, 0, 2 * buckets - 1)


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._heads: int = config["num_attention_heads"]
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialised(self) -> bytes:
        table = self._weight("deberta.encoder.rel_embeddings.weight")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + self._config["layer_norm_eps"]
        )
        table = table * self._weight("deberta.encoder.LayerNorm.weight")
        table += self._weight("deberta.encoder.LayerNorm.bias")
        state = self._normalised("tokens", "deberta.embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"deberta.encoder.layer.{number}"
            attended = self._attention(state, layer, table)
            if number == self._config["num_hidden_layers"] - 1:
                # Only the first token reaches the classifier.
                state, attended = (self._node("Gather", rows, np.array([0])) for rows in (state, attended))
            state = self._added(state, attended, f"{layer}.attention.output")
            inner = self._node("Gelu", self._linear(state, f"{layer}.intermediate.dense"))
            state = self._added(state, inner, f"{layer}.output")
        pooled = self._node("Gelu", self._linear(state, "pooler.dense"))
        logits = self._node(
            "Gemm", pooled, self._weight("classifier.weight"), self._weight("classifier.bias"), transB=1
        )
        declare = helper.make_tensor_value_info
        inputs = [
            declare("tokens", TensorProto.FLOAT, ["n", self._config["hidden_size"]]),
            declare("window", TensorProto.INT64, [2]),
            *(
                declare(name, TensorProto.INT64, [self._heads, "n", "n"])
                for name in ("distances", "distances_back")
            ),
        ]
        graph = helper.make_graph(
            self._nodes, "deberta", inputs, [declare(logits, TensorProto.FLOAT, None)], self._constants
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _attention(self, state: str, layer: str, table: Array) -> str:
        """Each score adds content to content, content to position and position to content."""
        name = f"{layer}.attention.self"
        query, key, value = (
            self._by_head(state, f"{name}.{part}_proj") for part in ("query", "key", "value")
        )
        content = self._node("MatMul", query, self._node("Transpose", key, perm=[0, 2, 1]))
        forth = self._positional(query, table, f"{name}.key_proj", "distances")
        back = self._positional(key, table, f"{name}.query_proj", "distances_back")
        scores = self._node("Sum", content, forth, self._node("Transpose", back, perm=[0, 2, 1]))
        scale = np.array((3 * table.shape[1] / self._heads) ** -0.5, np.float32)
        mixed = self._node("MatMul", self._node("Softmax", self._node("Mul", scores, scale)), value)
        return self._node("Reshape", self._node("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))

    def _positional(self, content: str, table: Array, name: str, distances: str) -> str:
        projected = table @ self._weight(f"{name}.weight").T + self._weight(f"{name}.bias")
        by_head = projected.reshape(len(table), self._heads, -1).transpose(1, 2, 0)
        start, end = (self._node("Gather", "window", np.array([side])) for side in (0, 1))
        needed = self._node("Slice", by_head, start, end, np.array([2]))
        return self._node("GatherElements", self._node("MatMul", content, needed), distances, axis=2)

    def _by_head(self, state: str, name: str) -> str:
        split = self._node("Reshape", self._linear(state, name), np.array([0, self._heads, -1]))
        return self._node("Transpose", split, perm=[1, 0, 2])

    def _added(self, state: str, change: str, name: str) -> str:
        return self._normalised(self._node("Add", state, self._linear(change, f"{name}.dense")), name)

    def _normalised(self, state: str, name: str) -> str:
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", state, scale, shift, epsilon=self._config["layer_norm_eps"])

    def _linear(self, state: str, name: str) -> str:
        """In integers. Each token is scaled on its own, or one outlier would flatten all the others."""
        weight = self._weight(f"{name}.weight").T
        scales = np.maximum(np.abs(weight).max(0), 1e-9) / WEIGHT_STEPS
        peaks = self._node("ReduceMax", self._node("Abs", state), np.array([1]))
        levelled, packed = self._node("Div", state, peaks), np.round(weight / scales).astype(np.int8)
        product = self._node("DynamicQuantizeMatMul", levelled, packed, scales, domain="com.microsoft")
        return self._node("Add", self._node("Mul", product, peaks), self._weight(f"{name}.bias"))

    def _weight(self, name: str) -> Array:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def _node(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                self._constants.append(numpy_helper.from_array(given, f"constant{len(self._constants)}"))
            names.append(given if isinstance(given, str) else self._constants[-1].name)
        result = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result
