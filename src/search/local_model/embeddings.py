"""The built embedder as LangChain `Embeddings`."""

import re
from functools import lru_cache

import numpy as np
from langchain_core.embeddings import Embeddings

from ..vectors import Vectors, unit
from .encoder import Encoder
from .files import EMBEDDER

# The model was trained on 128 tokens, two of which mark the ends.
_WINDOW = 126
_SENTENCE_END = re.compile(r"(?<=[.?!。])\s+|\n+")


class LocalEmbeddings(Embeddings):
    """Gives unit vectors. A document longer than the model's window is the mean of its windows."""

    def __init__(self) -> None:
        self._encoder = Encoder(EMBEDDER)
        self._recent = lru_cache(maxsize=4096)(self._whole)

    def embed_query(self, text: str) -> list[float]:
        """Embed one window, so that no query is slow. Of a longer query, the start and the end are used."""
        tokens = self._encoder.tokens(text)
        if len(tokens) <= _WINDOW:
            return list(self._recent(text).tolist())
        return list(unit(self._encode(tokens[: _WINDOW // 2] + tokens[-_WINDOW // 2 :])).tolist())

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self._encoder.threads.map(self._recent, texts)]

    def embed_windows(self, texts: list[str]) -> list[Vectors]:
        """For each text, one row for each run of sentences that fits the model's window."""
        return list(self._encoder.threads.map(self._windows, texts))

    def _whole(self, text: str) -> Vectors:
        return unit(self._windows(text).mean(axis=0))

    def _windows(self, text: str) -> Vectors:
        windows: list[list[int]] = [[]]
        for sentence in _SENTENCE_END.split(text):
            tokens = self._encoder.tokens(sentence)
            for at in range(0, len(tokens), _WINDOW):
                part = tokens[at : at + _WINDOW]
                if len(windows[-1]) + len(part) > _WINDOW:
                    windows.append([])
                windows[-1] += part
        return unit(np.stack([self._encode(window) for window in windows]))

    def _encode(self, window: list[int]) -> Vectors:
        return np.asarray(self._encoder.run(window).mean(axis=0))
