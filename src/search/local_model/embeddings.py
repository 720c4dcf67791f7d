"""The built model as LangChain `Embeddings`."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
import onnxruntime
from langchain_core.embeddings import Embeddings
from sentencepiece import SentencePieceProcessor

from ..vectors import Vectors, unit
from .files import ENCODER, TOKEN_VECTORS, TOKENIZER, model_folder

# The model was trained on 128 tokens, two of which mark the ends.
_WINDOW = 126
_START, _END, _UNKNOWN = 0, 2, 3
_SENTENCE_END = re.compile(r"(?<=[.?!。])\s+|\n+")


class LocalEmbeddings(Embeddings):
    """Gives unit vectors. A document longer than the model's window is the mean of its windows."""

    def __init__(self) -> None:
        folder = model_folder()
        options = onnxruntime.SessionOptions()
        # One text a thread: nothing is padded, no thread spins, and a vector never depends on its batch.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / ENCODER, options, providers=["CPUExecutionProvider"])
        self._tokenizer = SentencePieceProcessor(model_proto=(folder / TOKENIZER).read_bytes())
        self._token_vectors = np.load(folder / TOKEN_VECTORS, mmap_mode="r")
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 16), "embedding")
        self._recent = lru_cache(maxsize=4096)(self._whole)

    def embed_query(self, text: str) -> list[float]:
        """One window, so that no query takes long: of a longer one, its start and its end."""
        tokens = self._tokens(text)
        if len(tokens) <= _WINDOW:
            return list(self._recent(text).tolist())
        return list(unit(self._encode(tokens[: _WINDOW // 2] + tokens[-_WINDOW // 2 :])).tolist())

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self._threads.map(self._recent, texts)]

    def embed_windows(self, texts: list[str]) -> list[Vectors]:
        """For each text, one row for each run of sentences that fits the model's window."""
        return list(self._threads.map(self._windows, texts))

    def _whole(self, text: str) -> Vectors:
        return unit(self._windows(text).mean(axis=0))

    def _windows(self, text: str) -> Vectors:
        windows: list[list[int]] = [[]]
        for sentence in _SENTENCE_END.split(text):
            tokens = self._tokens(sentence)
            for at in range(0, len(tokens), _WINDOW):
                part = tokens[at : at + _WINDOW]
                if len(windows[-1]) + len(part) > _WINDOW:
                    windows.append([])
                windows[-1] += part
        return unit(np.stack([self._encode(window) for window in windows]))

    def _tokens(self, text: str) -> list[int]:
        # The model's vocabulary is SentencePiece's, moved up by one to make room for padding.
        return [token + 1 if token else _UNKNOWN for token in self._tokenizer.encode(text.encode(errors="replace"))]

    def _encode(self, window: list[int]) -> Vectors:
        tokens = self._token_vectors[[_START, *window, _END]].astype(np.float32)
        positions = np.arange(len(tokens), dtype=np.int64)
        (states,) = self._session.run(None, {"tokens": tokens[None], "positions": positions[None]})
        return np.asarray(states[0].mean(axis=0))
