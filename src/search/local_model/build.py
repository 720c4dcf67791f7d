"""A BERT encoder's weights, rewritten as an 8-bit ONNX graph."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

LAYERS, HEADS, WIDTH = 12, 12, 384
_RUNTIME_OPERATORS = "com.microsoft"
_ROWS_AT_ONCE = 10_000


def build(weights_file: str, encoder_file: Path, token_vectors_file: Path, *, cross_encoder: bool) -> None:
    """The embedder is a plain BERT. The cross-encoder is an XLM-RoBERTa, which differs only in details."""
    body = "roberta." if cross_encoder else ""
    with safe_open(weights_file, "np") as weights:
        onnx.save(_Encoder(weights, body, cross_encoder).model(), encoder_file)
        _save_token_vectors(weights.get_slice(f"{body}embeddings.word_embeddings.weight"), token_vectors_file)


def _save_token_vectors(matrix: Any, file: Path) -> None:
    """Save them outside the graph. They are mapped from disk, so that only the tokens in use take memory."""
    rows = matrix.get_shape()[0]
    parts = [matrix[at : min(at + _ROWS_AT_ONCE, rows)].astype(np.float16) for at in range(0, rows, _ROWS_AT_ONCE)]
    np.save(file, np.concatenate(parts))


class _Encoder:
    """Takes a text's token vectors and their positions. Gives the last layer's states, or a cross-encoder's logits."""

    def __init__(self, weights: Any, body: str, cross_encoder: bool) -> None:
        self._weight = weights.get_tensor
        self._body = body
        self._cross_encoder = cross_encoder
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        places = self._weight(f"{self._body}embeddings.position_embeddings.weight")
        # RoBERTa counts positions from 2.
        places = places[2:] if self._cross_encoder else places
        places = places + self._weight(f"{self._body}embeddings.token_type_embeddings.weight")[0]
        placed = self._node("Gather", self._constant(places), "positions")
        states = self._add_and_normalize("tokens", placed, f"{self._body}embeddings")
        for layer in range(LAYERS):
            states = self._layer(states, f"{self._body}encoder.layer.{layer}")
        if self._cross_encoder:
            states = self._linear(self._node("Tanh", self._linear(states, "classifier.dense")), "classifier.out_proj")
        inputs = [
            helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, "length", WIDTH]),
            helper.make_tensor_value_info("positions", TensorProto.INT64, [1, "length"]),
        ]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "length", None])
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=8)

    def _layer(self, states: str, name: str) -> str:
        projected = [self._linear(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", *projected, domain=_RUNTIME_OPERATORS, num_heads=HEADS)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalize(states, attended, f"{name}.attention.output")
        widened = self._node("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME_OPERATORS)
        return self._add_and_normalize(states, self._linear(widened, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, states: str, name: str) -> str:
        matrix = self._weight(f"{name}.weight").T
        # Seven bits, because products of eight overflow on CPUs without VNNI.
        scale = np.abs(matrix).max(axis=0) / 63
        arrays = np.round(matrix / scale).astype(np.int8), scale, np.zeros(len(scale), np.int8)
        constants = map(self._constant, (*arrays, self._weight(f"{name}.bias")))
        return self._node("DynamicQuantizeMatMul", states, *constants, domain=_RUNTIME_OPERATORS)

    def _add_and_normalize(self, first: str, second: str, name: str) -> str:
        scale, bias = (self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        epsilon = 1e-5 if self._cross_encoder else 1e-12
        return self._node("LayerNormalization", self._node("Add", first, second), scale, bias, epsilon=epsilon)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
