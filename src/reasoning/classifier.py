"""Telling what kind of thing a line says, from example lines.

It is kernel ridge regression on two views of a line: the local embedder's vector, which knows meanings in many
languages, and runs of letters, which know endings such as 빼 주세요.
"""

import hashlib
import inspect
import json
import re
import sys
import threading
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from ..search.embedders import embedder
from ..search.local_model.files import model_folder
from ..search.vectors import Vectors, unit
from .chances import Chances

Examples = Sequence[tuple[str, str]]
"""Each is a label and a line."""

# Chosen by leaving out one example at a time.
_BUCKETS, _WIDTH, _LETTERS, _RIDGE, _SOFTENING, _SHARPNESS = 2**13, 1.5, 0.3, 0.2, 0.2, 12.0


class _Fitted(NamedTuple):
    labels: NDArray[np.str_]
    mean: Vectors
    whitening: Vectors
    """The embedder's vectors differ most in topic. This lets the lesser differences count too."""
    examples: Vectors
    example_weights: Vectors
    letter_weights: Vectors


class Classifier:
    def __init__(self, name: str, examples: Callable[[], Examples], prepare: Callable[[str], str]) -> None:
        """`prepare` is applied to the examples. A line to classify must have had the same done to it."""
        self._name = name
        self._examples = examples
        self._prepare = prepare
        self._loading = threading.Lock()
        self._fitted: _Fitted | None = None

    def chances(self, line: str) -> Chances[str]:
        """Blocks."""
        with self._loading:
            fitted = self._fitted = self._fitted or self._loaded()
        line = line.strip(" ,.")
        vector = unit((np.array(embedder().embed_query(line), np.float32) - fitted.mean) @ fitted.whitening)
        scores = _likeness(fitted.examples @ vector) @ fitted.example_weights + _letters(line) @ fitted.letter_weights
        odds = np.exp(_SHARPNESS * (scores - scores.max()))
        return Chances(zip(fitted.labels.tolist(), (odds / odds.sum()).tolist(), strict=True))

    def _loaded(self) -> _Fitted:
        """Fitting takes some seconds, so it is kept beside the embedder until an example or the code changes."""
        code = b"".join(Path(file).read_bytes() for file in (__file__, inspect.getfile(self._prepare)))
        edition = hashlib.sha256(json.dumps(self._examples()).encode() + code).hexdigest()[:16]
        path = model_folder().with_name(f"{self._name}-intents-{edition}.npz")
        try:
            if not path.exists():
                self._save(path)
        except OSError:
            return self._learnt()  # The disk is read-only or full.
        with np.load(path) as saved:
            return _Fitted(*saved.values())

    def _save(self, path: Path) -> None:
        with FileLock(path.with_name(f"{self._name}-intents.lock")):
            if not path.exists():
                notice = f"Learning the {self._name}'s example lines into {path.parent} (once)."
                print(notice, file=sys.stderr, flush=True)
                unfinished = path.with_suffix(".unfinished.npz")
                np.savez(unfinished, *self._learnt())
                unfinished.rename(path)

    def _learnt(self) -> _Fitted:
        return _fit([(label, self._prepare(line)) for label, line in self._examples()])


def _fit(examples: Examples) -> _Fitted:
    labels, lines = np.array([label for label, _ in examples]), [line for _, line in examples]
    vectors = np.array(embedder().embed_documents(lines), np.float32)
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    whitening = axes.T / (spreads / spreads[0] + _SOFTENING)
    vectors, letters = unit((vectors - mean) @ whitening), np.stack([_letters(line) for line in lines])
    kernel = _likeness(vectors @ vectors.T) + _LETTERS * letters @ letters.T
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    distinct = np.unique(labels)
    weights = np.linalg.solve(kernel, labels[:, None] == distinct).astype(np.float32)
    return _Fitted(distinct, mean, whitening, vectors, weights, _LETTERS * letters.T @ weights)


def _likeness(cosines: Vectors) -> Vectors:
    return np.asarray(np.exp(_WIDTH * (cosines - 1)), np.float32)


def _letters(line: str) -> Vectors:
    """Which words, pairs of words and runs of letters it has, hashed."""
    tokens = re.findall(r"[^\W\d]+|[@?#]", re.sub(r"\d+", "#", line))
    grams = {*tokens, *map(" ".join, zip(["^", *tokens], [*tokens, "$"], strict=True))}
    for token in tokens:
        padded, lengths = f"<{token}>", (4,) if token.isascii() else (1, 2, 3)
        grams |= {padded[at : at + length] for length in lengths for at in range(len(padded) - length + 1)}
    vector = np.zeros(_BUCKETS, np.float32)
    vector[[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS for gram in grams]] = 1
    return unit(vector)
