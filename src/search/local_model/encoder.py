"""Running a built model. The embedder and the reranker have one shape and one vocabulary."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from sentencepiece import SentencePieceProcessor

from ..vectors import Vectors
from .files import ENCODER, TOKEN_VECTORS, TOKENIZER, LocalModel, model_folder

START, END = 0, 2
_UNKNOWN = 3


class Encoder:
    def __init__(self, model: LocalModel, disabled_optimizers: Sequence[str] = ()) -> None:
        folder = model_folder(model)
        options = onnxruntime.SessionOptions()
        # One text a thread: nothing is padded, no thread spins, and a result never depends on its batch.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / ENCODER, options, providers=["CPUExecutionProvider"], disabled_optimizers=list(disabled_optimizers)
        )
        self._tokenizer = SentencePieceProcessor(model_proto=(folder / TOKENIZER).read_bytes())
        self._token_vectors = np.load(folder / TOKEN_VECTORS, mmap_mode="r")
        self.threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 16), model.role)

    def tokens(self, text: str) -> list[int]:
        # The model's vocabulary is SentencePiece's, moved up by one to make room for padding.
        return [token + 1 if token else _UNKNOWN for token in self._tokenizer.encode(text.encode(errors="replace"))]

    def run(self, tokens: list[int]) -> Vectors:
        """A row for each token, and for the marks that are put at both ends."""
        vectors = self._token_vectors[[START, *tokens, END]].astype(np.float32)
        positions = np.arange(len(vectors), dtype=np.int64)
        (rows,) = self._session.run(None, {"tokens": vectors[None], "positions": positions[None]})
        return np.asarray(rows[0])
