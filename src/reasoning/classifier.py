"""A text classifier that learns from labelled examples.

It is kernel ridge regression on two sets of features: the local embedder's vector, which captures meaning in many
languages, and character n-grams, which capture endings such as 빼 주세요.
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
from .probabilities import Probabilities

Examples = Sequence[tuple[str, str]]
"""Pairs of a label and an example text."""

# Tuned by leave-one-out cross-validation.
_BUCKETS, _WIDTH, _NGRAM_WEIGHT, _RIDGE, _SOFTENING, _SHARPNESS = 2**13, 1.5, 0.3, 0.2, 0.2, 12.0


class _Fitted(NamedTuple):
    labels: NDArray[np.str_]
    mean: Vectors
    whitening: Vectors
    """Whitening scales up the small differences between vectors, which otherwise differ mostly in topic."""
    examples: Vectors
    example_weights: Vectors
    ngram_weights: Vectors


class Classifier:
    def __init__(self, name: str, examples: Callable[[], Examples], prepare: Callable[[str], str]) -> None:
        """`prepare` is applied to the examples. The caller must apply it to each text to classify."""
        self._name = name
        self._examples = examples
        self._prepare = prepare
        self._loading = threading.Lock()
        self._fitted: _Fitted | None = None

    def probabilities(self, text: str) -> Probabilities[str]:
        """Return the probability of each label. This call blocks."""
        with self._loading:
            fitted = self._fitted = self._fitted or self._load()
        text = text.strip(" ,.")
        vector = unit(_times(np.array(embedder().embed_query(text), np.float32) - fitted.mean, fitted.whitening))
        similarities = _similarity(_times(vector, fitted.examples.T))
        scores = _times(similarities, fitted.example_weights) + _times(_ngram_features(text), fitted.ngram_weights)
        odds = np.exp(_SHARPNESS * (scores - scores.max()))
        return Probabilities(zip(fitted.labels.tolist(), (odds / odds.sum()).tolist(), strict=True))

    def _load(self) -> _Fitted:
        """Load the fitted weights. Fitting takes seconds, so they are cached until an example or the code changes."""
        code = b"".join(Path(file).read_bytes() for file in (__file__, inspect.getfile(self._prepare)))
        digest = hashlib.sha256(json.dumps(self._examples()).encode() + code).hexdigest()[:16]
        path = model_folder().with_name(f"{self._name}-intents-{digest}.npz")
        try:
            if not path.exists():
                self._save(path)
        except OSError:
            return self._train()  # The disk is read-only or full.
        with np.load(path) as saved:
            return _Fitted(*saved.values())

    def _save(self, path: Path) -> None:
        with FileLock(path.with_name(f"{self._name}-intents.lock")):
            if not path.exists():
                notice = f"Learning the {self._name}'s example lines into {path.parent} (once)."
                print(notice, file=sys.stderr, flush=True)
                unfinished = path.with_suffix(".unfinished.npz")
                np.savez(unfinished, *self._train())
                unfinished.rename(path)

    def _train(self) -> _Fitted:
        return _fit([(label, self._prepare(text)) for label, text in self._examples()])


def _fit(examples: Examples) -> _Fitted:
    labels, texts = np.array([label for label, _ in examples]), [text for _, text in examples]
    vectors = np.array(embedder().embed_documents(texts), np.float32)
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    whitening = axes.T / (spreads / spreads[0] + _SOFTENING)
    vectors, ngrams = unit((vectors - mean) @ whitening), np.stack([_ngram_features(text) for text in texts])
    kernel = _similarity(vectors @ vectors.T) + _NGRAM_WEIGHT * ngrams @ ngrams.T
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    distinct = np.unique(labels)
    weights = np.linalg.solve(kernel, labels[:, None] == distinct).astype(np.float32)
    return _Fitted(distinct, mean, whitening, vectors, weights, _NGRAM_WEIGHT * ngrams.T @ weights)


def _times(vector: Vectors, matrix: Vectors) -> Vectors:
    """Return `vector @ matrix`. That operator wakes BLAS's threads, which then spin for longer than a turn takes."""
    return np.asarray(np.einsum("i,ij->j", vector, matrix))


def _similarity(cosines: Vectors) -> Vectors:
    return np.asarray(np.exp(_WIDTH * (cosines - 1)), np.float32)


def _ngram_features(text: str) -> Vectors:
    """Return a hashed vector of the text's words, word pairs and character n-grams."""
    tokens = re.findall(r"[^\W\d]+|[@?#]", re.sub(r"\d+", "#", text))
    grams = {*tokens, *map(" ".join, zip(["^", *tokens], [*tokens, "$"], strict=True))}
    for token in tokens:
        padded, lengths = f"<{token}>", (4,) if token.isascii() else (1, 2, 3)
        grams |= {padded[at : at + length] for length in lengths for at in range(len(padded) - length + 1)}
    vector = np.zeros(_BUCKETS, np.float32)
    vector[[zlib.crc32(gram.encode(errors="replace")) % _BUCKETS for gram in grams]] = 1
    return unit(vector)
